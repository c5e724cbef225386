"""Pools as the groups that a platform draws from, and the record of what had to change."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from exgen.errors import ExgenError
from exgen.export.model import Pool
from exgen.narrate.solution import Posed
from exgen.render.html import printable

T = TypeVar("T")


class Item(NamedTuple, Generic[T]):
    """One question on the platform."""

    labels: str  # of the parts that it asks, as in "a, b"; empty if it asks them all
    points: float
    content: T


class Group(NamedTuple, Generic[T]):
    name: str
    items: list[tuple[str, T]]  # each with its name
    pick: int
    points: float  # for each item drawn


class Notes:
    """Each conversion once, with every place where it was made."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, place: str, note: str) -> None:
        self._places.setdefault(note, {})[place] = None

    def lines(self, platform: str) -> list[str]:
        return [f"{platform}, {'; '.join(places)}: {note}" for note, places in self._places.items()]


def named(name: str, labels: str) -> str:
    return f"{name} ({labels})" if labels else name


def one_line(name: str) -> str:
    return printable(name).strip()


def points_text(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def check(pools: Sequence[Pool]) -> None:
    """Refuse what an importer would take in silence, or stop at midway."""
    if not pools:
        raise ExgenError("there are no questions", "Add a [[question]] to the exam.")
    for pool in pools:
        if not 1 <= pool.pick <= len(pool.variants):
            cause = f"cannot pick {pool.pick} of {len(pool.variants)} variants"
            raise ExgenError(cause, "Build more versions, or pick fewer.", field=pool.name)
        for posed in pool.variants:
            for part, solved in zip(posed.problem.parts, posed.solution.parts, strict=True):
                if not part.response.endswith(("option", "options")):
                    continue
                place = named(pool.name, part.label)
                if len(part.options) < 2:
                    raise ExgenError("a choice needs two options", "Add one, or ask it openly.", field=place)
                if not solved.correct or (part.response == "one-option" and len(solved.correct) > 1):
                    cause = f"{len(solved.correct)} of its options are right, so it cannot be marked"
                    raise ExgenError(cause, "Change the options, or ask it openly.", field=place)


def grouped(
    pools: Sequence[Pool], items_of: Callable[[str, Posed], list[Item[T]]], notes: Notes
) -> list[Group[T]]:
    groups: list[Group[T]] = []
    seen = Counter[str]()
    for pool in pools:
        name = one_line(pool.name) or "Question"
        seen[name] += 1
        # Groups of one name would be merged.
        name += f" #{seen[name]}" if seen[name] > 1 else ""
        groups += _groups(name, pool.pick, [items_of(name, posed) for posed in pool.variants], notes)
    return groups


def _groups(name: str, pick: int, variants: list[list[Item[T]]], notes: Notes) -> list[Group[T]]:
    digits = len(str(len(variants)))
    titled = [
        [(f"{named(name, item.labels)} v{number:0{digits}}", item.content) for item in items]
        for number, items in enumerate(variants, 1)
    ]
    shapes = {tuple((item.labels, item.points) for item in items) for items in variants}
    if len(shapes) == 1:
        if len(variants[0]) > 1 and len(variants) > 1:
            notes.add(name, "parts are drawn apart, so a student may get other numbers in each.")
        return [
            Group(named(name, item.labels), list(column), pick, item.points)
            for item, column in zip(variants[0], zip(*titled, strict=True), strict=True)
        ]
    count = min(map(len, variants))
    points = round(max(sum(item.points for item in items) for items in variants) / count, 4)
    notes.add(
        name,
        "the variants differ in their parts or points, so all share one group, "
        f"from which a student draws {pick * count} at {points_text(points)} each.",
    )
    return [Group(name, [item for items in titled for item in items], pick * count, points)]
