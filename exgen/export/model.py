"""What goes into an export, and what comes out."""

from typing import NamedTuple

from exgen.narrate.solution import Posed


class Pool(NamedTuple):
    """One question of an exam: its variants, of which each student gets `pick`."""

    name: str
    variants: tuple[Posed, ...]
    pick: int = 1


class Export(NamedTuple):
    files: dict[str, bytes]
    notes: tuple[str, ...]  # every conversion, and last how to import the files
