"""Posed questions on disk between drawing and printing, so that memory does not grow with the class."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from exgen.document import Problem, Solution
from exgen.exam.dealing import Poser
from exgen.exam.entries import Source
from exgen.exam.needs import Need, needs
from exgen.narrate.solution import Posed


class Place(NamedTuple):
    file: str
    start: int
    length: int

    def read(self) -> bytes:
        with Path(self.file).open("rb") as file:
            file.seek(self.start)
            return file.read(self.length)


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


def spooled(place: Place) -> Spooled:
    return msgspec.json.decode(place.read(), type=Spooled)


def posed(place: Place) -> Posed:
    return msgspec.json.decode(place.read(), type=Posed)
