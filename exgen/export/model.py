"""What goes into an export, and what comes out."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from exgen.narrate.solution import Posed


class Variants(Protocol):
    def __iter__(self) -> Iterator[Posed]: ...
    def __len__(self) -> int: ...


class Pool(NamedTuple):
    """One question of an exam: its variants, of which each student gets `pick`."""

    name: str
    variants: Variants
    pick: int = 1


class Export(NamedTuple):
    files: dict[str, bytes]
    notes: tuple[str, ...]  # every conversion, and last how to import the files
