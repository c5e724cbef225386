"""Posed questions on disk between drawing and printing, so that memory does not grow with the class."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from exgen.document import Problem, Solution
from exgen.exam.dealing import Poser
from exgen.exam.entries import Source
from exgen.exam.needs import Need, needs
from exgen.narrate.solution import Posed

T = TypeVar("T")


class Place(NamedTuple):
    file: str
    start: int
    length: int


class Drawn(NamedTuple):
    places: dict[int, Place]  # by slot
    needs: list[Need]
    distinct: int


class Spooled(msgspec.Struct):
    """A `Posed` whose data stays JSON, since most of it is only copied."""

    problem: Problem
    solution: Solution
    data: msgspec.Raw


def draw(source: Source, seed: object, slots: Sequence[int], exam: str, paged: bool, file: Path) -> Drawn:
    poser, places = Poser(source, seed, exam), {}
    with file.open("wb") as spool:
        for slot in slots:
            start = spool.tell()
            places[slot] = Place(str(file), start, spool.write(msgspec.json.encode(poser[slot])))
    return Drawn(places, needs(poser.pilot(), source.space) if paged else [], poser.distinct(slots))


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
