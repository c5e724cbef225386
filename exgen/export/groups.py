"""Pools as the groups that a platform draws from, and the record of what had to change."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from exgen.answers import input_for
from exgen.errors import ExgenError
from exgen.export.draws import Draw, Version, draws, version
from exgen.export.model import PlatformItem, PlatformQuestion, Pool
from exgen.inputs import OptionInput
from exgen.narrate.solution import Posed
from exgen.render.html import printable
from exgen.words import Words

_LONGEST_NAME = 240  # both platforms keep 255 characters


class Group(NamedTuple):
    name: str
    items: list[tuple[str, PlatformQuestion]]  # each with its name
    pick: int
    points: float  # for each item drawn


class Notes:
    """Each conversion once, with every question and part where it was made."""

    def __init__(self) -> None:
        self._made: dict[tuple[str, str, str], None] = {}

    def add(self, name: str, label: str, note: str) -> None:
        self._made[note, name, label] = None

    def update(self, other: "Notes") -> None:
        self._made |= other._made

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
    for part, solved, scheme in zip(posed.problem.parts, posed.solution.parts, posed.scheme, strict=True):
        if not isinstance(entered := input_for(scheme), OptionInput):
            continue
        where = named(name, part.label)
        if len(part.options) < 2:
            raise ExgenError("a choice needs two options", "Add one, or ask it openly.", field=where)
        if not solved.correct or (not entered.several and len(solved.correct) > 1):
            cause = f"{len(solved.correct)} of its options are right, so it cannot be marked"
            raise ExgenError(cause, "Change the options, or ask it openly.", field=where)
    return posed


def grouped(
    pools: Sequence[Pool],
    items_of: Callable[[str, Posed, Notes], list[PlatformItem]],
    notes: Notes,
    words: Words,
) -> list[Group]:
    groups: list[Group] = []
    seen = Counter[str]()
    for pool, variants in checked(pools):
        name = one_line(pool.name) or words.plain("titles.question")
        seen[name] += 1
        # Groups of one name would be merged.
        name += f" #{seen[name]}" if seen[name] > 1 else ""
        digits = len(str(len(pool.variants)))
        versions, made = [], {}
        for number, posed in enumerate(variants, 1):
            variant_notes = Notes()  # which count only if the variant is exported
            versions.append(version(f"v{number:0{digits}}", posed, items_of(name, posed, variant_notes)))
            made[versions[-1].name] = variant_notes
        found = draws(versions, pool.pick, name)
        kept = [one for draw in found for one in draw.versions]
        if len(kept) < len(versions):
            notes.add(name, "", _left_out(versions, kept))
        for one in kept:
            notes.update(made[one.name])
        if len(found) > 1:
            notes.add(
                name, "", f"the questions are dealt into {len(found)} draws, so that nobody gets one twice."
            )
        for number, draw in enumerate(found, 1):
            title = words.plain("titles.draw", title=name, number=number) if len(found) > 1 else name
            groups += _groups(title, draw, notes)
    return [
        group._replace(
            name=shortened(group.name, notes),
            items=[(shortened(name, notes), item) for name, item in group.items],
        )
        for group in groups
    ]


def _left_out(versions: Sequence[Version], kept: Sequence[Version]) -> str:
    questions = {one.question for one in kept}
    cells = {(one.question, one.cell) for one in kept}
    lost = dict.fromkeys(
        one.question if one.question not in questions else f"{one.question} in the cell {one.cell}"
        for one in versions
        if (one.question, one.cell) not in cells
    )
    return (
        f"only {len(kept):,} of {len(versions):,} variants are exported{', and none of ' * bool(lost)}"
        f"{', '.join(lost)}. The others differ in their parts, and a student must get all the parts of one "
        "question. To choose for yourself, export from an exam file that uses only the one you want."
    )


def _groups(name: str, draw: Draw, notes: Notes) -> list[Group]:
    """One for each item of a variant."""
    columns = list(zip(*(one.items for one in draw.versions), strict=True))
    if len(draw.versions) > 1 and len(columns) > 1:
        notes.add(name, "", "parts are drawn apart, so a student may get other numbers in each.")
    return [
        Group(
            named(name, items[0].labels),
            [
                (f"{named(name, item.labels)} {one.name}", item.question)
                for one, item in zip(draw.versions, items, strict=True)
            ],
            draw.pick,
            max(item.points for item in items),
        )
        for items in columns
    ]
