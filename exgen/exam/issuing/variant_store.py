"""Posed questions on disk between drawing and printing, so that memory does not grow with the class."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from exgen.document import Problem, Solution
from exgen.exam.record.issued import IssuedQuestion, Marking
from exgen.narrate.solution import Posed

T = TypeVar("T")


class Place(NamedTuple):
    file: str
    start: int
    length: int


class Spooled(msgspec.Struct):
    """One paper's question. Its data stays JSON, since most of it is only copied."""

    problem: Problem
    solution: Solution
    data: msgspec.Raw
    question: IssuedQuestion
    marking: Marking


def write(file: Path, questions: Iterable[Spooled | Posed]) -> list[Place]:
    places = []
    with file.open("wb") as spool:
        for question in questions:
            places.append(Place(str(file), spool.tell(), spool.write(msgspec.json.encode(question))))
    return places


def read(places: Iterable[Place], kind: type[T]) -> Iterator[T]:
    with ExitStack() as stack:
        opened = cache(lambda name: stack.enter_context(Path(name).open("rb")))
        for name, start, length in places:
            (file := opened(name)).seek(start)
            yield msgspec.json.decode(file.read(length), type=kind)


@dataclass(frozen=True)
class Variants:
    """Read as they are needed, since a large class's would not fit in memory together."""

    places: Sequence[Place]

    def __iter__(self) -> Iterator[Posed]:
        return read(self.places, Posed)

    def __len__(self) -> int:
        return len(self.places)
