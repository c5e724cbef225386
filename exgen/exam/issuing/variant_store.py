"""Posed questions on disk between drawing and printing, so that memory does not grow with the class."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from exgen.document import Problem, Solution
from exgen.exam.record.issued import IssuedQuestion, Marking
from exgen.narrate.solution import Posed
from exgen.scheme import PartScheme

T = TypeVar("T")


class StoreAddress(NamedTuple):
    file: str
    start: int
    length: int


class StoredQuestion(msgspec.Struct):
    """One paper's question. It can also be read as a `Posed`. Its data stays JSON, since most of it is only copied."""

    problem: Problem
    solution: Solution
    data: msgspec.Raw
    scheme: tuple[PartScheme, ...]
    question: IssuedQuestion
    form_data: tuple[dict[str, Any], ...]

    @property
    def marking(self) -> Marking:
        return Marking(self.scheme, self.form_data)


def write(file: Path, questions: Iterable[StoredQuestion | Posed]) -> list[StoreAddress]:
    addresses = []
    with file.open("wb") as store:
        for question in questions:
            addresses.append(
                StoreAddress(str(file), store.tell(), store.write(msgspec.json.encode(question)))
            )
    return addresses


def read(addresses: Iterable[StoreAddress], kind: type[T]) -> Iterator[T]:
    with ExitStack() as stack:
        opened = cache(lambda name: stack.enter_context(Path(name).open("rb")))
        for name, start, length in addresses:
            (file := opened(name)).seek(start)
            yield msgspec.json.decode(file.read(length), type=kind)


@dataclass(frozen=True)
class StoredVariants:
    """Read as they are needed, since a large class's would not fit in memory together."""

    addresses: Sequence[StoreAddress]

    def __iter__(self) -> Iterator[Posed]:
        return read(self.addresses, Posed)

    def __len__(self) -> int:
        return len(self.addresses)
