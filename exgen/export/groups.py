"""Pools as the groups that a platform draws from, and the record of what had to change."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from exgen.english import counted
from exgen.errors import ExgenError
from exgen.export.model import Pool
from exgen.narrate.solution import Posed
from exgen.render.html import printable

T = TypeVar("T")
_LONGEST_NAME = 240  # both platforms keep 255 characters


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
    """Each conversion once, with every question and part where it was made."""

    def __init__(self) -> None:
        self._made: dict[tuple[str, str, str], None] = {}

    def add(self, name: str, label: str, note: str) -> None:
        self._made[note, name, label] = None

    def lines(self, platform: str) -> list[str]:
        places: dict[str, dict[str, list[str]]] = {}
        for note, name, label in self._made:
            places.setdefault(note, {}).setdefault(name, []).extend([label] if label else [])
        return [
            f"{platform}, {'; '.join(named(name, ', '.join(sorted(labels))) for name, labels in made.items())}: {note}"
            for note, made in places.items()
        ]


def named(name: str, labels: str) -> str:
    return f"{name} ({labels})" if labels else name


def one_line(name: str) -> str:
    return printable(name).strip()


def shortened(name: str, notes: Notes) -> str:
    """The middle goes, since the end tells parts and versions apart."""
    if len(name) <= _LONGEST_NAME:
        return name
    notes.add(f"{name[:40]}…", "", f"the name is shortened to {_LONGEST_NAME} characters.")
    return f"{name[: _LONGEST_NAME - 41]}…{name[-40:]}"


def checked(pools: Sequence[Pool]) -> Iterator[tuple[Pool, Iterator[Posed]]]:
    """Each pool with its variants. Refuses what an importer would take in silence, or stop at midway."""
    if not pools:
        raise ExgenError("there are no questions", "Add a [[question]] to the exam.")
    for pool in pools:
        if not 1 <= pool.pick <= len(pool.variants):
            cause = f"cannot pick {pool.pick} of {len(pool.variants)} variants"
            raise ExgenError(cause, "Build more versions, or pick fewer.", field=pool.name)
        yield pool, (_markable(posed, pool.name) for posed in pool.variants)


def _markable(posed: Posed, name: str) -> Posed:
    for part, solved in zip(posed.problem.parts, posed.solution.parts, strict=True):
        if not part.response.endswith(("option", "options")):
            continue
        place = named(name, part.label)
        if len(part.options) < 2:
            raise ExgenError("a choice needs two options", "Add one, or ask it openly.", field=place)
        if not solved.correct or (part.response == "one-option" and len(solved.correct) > 1):
            cause = f"{len(solved.correct)} of its options are right, so it cannot be marked"
            raise ExgenError(cause, "Change the options, or ask it openly.", field=place)
    return posed


def grouped(
    pools: Sequence[Pool], items_of: Callable[[str, Posed], list[Item[T]]], notes: Notes
) -> list[Group[T]]:
    groups: list[Group[T]] = []
    seen = Counter[str]()
    for pool, variants in checked(pools):
        name = one_line(pool.name) or "Question"
        seen[name] += 1
        # Groups of one name would be merged.
        name += f" #{seen[name]}" if seen[name] > 1 else ""
        digits = len(str(len(pool.variants)))
        versions = [(f"v{n:0{digits}}", items_of(name, posed)) for n, posed in enumerate(variants, 1)]
        if pool.pick == 1 or not (draws := _draws(pool)):
            groups += _groups(name, pool.pick, versions, notes)
            continue
        notes.add(name, "", f"the questions are dealt into {pool.pick} draws, so that nobody gets one twice.")
        for number, places in enumerate(draws, 1):
            groups += _groups(f"{name}, draw {number}", 1, [versions[place] for place in places], notes)
    return [
        group._replace(
            name=shortened(group.name, notes),
            items=[(shortened(name, notes), item) for name, item in group.items],
        )
        for group in groups
    ]


def _draws(pool: Pool) -> list[list[int]]:
    """The variants for each pick, such that no two picks share a question, or failing that a cell."""
    for keys in (["question"], ["question", "cell"]):
        kinds = [str([posed.data.get(key) for key in keys]) for posed in pool.variants]
        draw_of = {kind: place % pool.pick for place, kind in enumerate(sorted(set(kinds)))}
        if len(draw_of) >= pool.pick:
            return [
                [at for at, kind in enumerate(kinds) if draw_of[kind] == draw] for draw in range(pool.pick)
            ]
    return []


def _groups(name: str, pick: int, versions: list[tuple[str, list[Item[T]]]], notes: Notes) -> list[Group[T]]:
    """One for each item of a variant. A variant with more items than the others puts several in one group."""
    variants = [items for _, items in versions]
    count = min(map(len, variants))
    if len(variants) > 1 and count > 1:
        notes.add(name, "", "parts are drawn apart, so a student may get other numbers in each.")
    columns: list[list[tuple[str, T]]] = [[] for _ in range(count)]
    for version, items in versions:
        for place, item in enumerate(items):
            columns[place * count // len(items)].append(
                (f"{named(name, item.labels)} {version}", item.content)
            )
    if len({tuple((item.labels, item.points) for item in items) for items in variants}) == 1:
        pairs = zip(variants[0], columns, strict=True)
        return [Group(named(name, item.labels), column, pick, item.points) for item, column in pairs]
    points = round(max(sum(item.points for item in items) for items in variants) / count, 4)
    drawn = f"a student draws {pick * count} of their parts, at {counted(points, 'point')} each"
    notes.add(name, "", f"the variants differ in their parts or points, so {drawn}.")
    names = [named(name, f"{number} of {count}" * (count > 1)) for number in range(1, count + 1)]
    return [Group(title, column, pick, points) for title, column in zip(names, columns, strict=True)]
