"""Which variants of a pool a platform may draw from together.

A platform draws each of its items apart. So where a variant takes several items, only variants with the same
parts can stand in for it: otherwise a student would get some parts of one question and some of another.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.export.model import PlatformItem
from exgen.narrate.solution import Posed


class Version(NamedTuple):
    """One variant, as the platform's items."""

    name: str  # such as v07
    question: str
    cell: str | None
    setting: str | None
    finds: tuple[str, ...]  # what each part asks for
    items: list[PlatformItem]


class Draw(NamedTuple):
    """Each student gets `pick` of these versions, which all have the same number of items."""

    versions: list[Version]
    pick: int = 1


def version(name: str, posed: Posed, items: list[PlatformItem]) -> Version:
    data = posed.data
    finds = tuple(answer.get("find", "") for answer in data["answers"])
    return Version(name, data.get("question", ""), data.get("cell"), data.get("setting"), finds, items)


def draws(versions: list[Version], pick: int, name: str) -> list[Draw]:
    """One for each pick, such that no two share a question, or failing that a cell. Some versions may be in none."""
    for subject in (_question, _cell):
        if len(_by(subject, versions)) >= pick:
            return [Draw(group) for group in _apart(versions, pick, subject)]
    if len(alike := _best_alike(versions)) < pick:
        cause = f"cannot pick {pick} of the {len(alike)} variants that have the same parts"
        raise ExgenError(cause, "Build more versions, or pick fewer.", field=name)
    return [Draw(alike, pick)]


def _apart(versions: list[Version], pick: int, subject: Callable[[Version], Hashable]) -> list[list[Version]]:
    """As many sets of alike versions as there are picks. With too few, the subjects of a set are dealt out."""
    sets: list[list[list[Version]]] = []
    while versions and len(sets) < pick:
        subjects = _by(subject, _best_alike(versions))
        sets.append(list(subjects.values()))
        versions = [one for one in versions if subject(one) not in subjects]
    shares = [1] * len(
        sets
    )  # into how many each set is divided. Each further one goes where they stay largest.
    while sum(shares) < pick:
        shares[max(range(len(sets)), key=lambda at: len(sets[at]) / (shares[at] + 1))] += 1
    return [
        sorted((one for same in group[share::count] for one in same), key=lambda one: one.name)
        for group, count in zip(sets, shares, strict=True)
        for share in range(count)
    ]


def _best_alike(versions: list[Version]) -> list[Version]:
    """The set with the most variety, then with the least to mark by hand, then with the most versions."""

    def merit(alike: list[Version]) -> tuple[int, int, float, int]:
        by_hand = sum(item.points for item in alike[0].items if item.question.question_type == "essay")
        cases = {(one.question, one.cell, one.setting) for one in alike}
        return len(_by(_question, alike)), len(cases), -by_hand, len(alike)

    return max(_by(_outline, versions).values(), key=merit)


def _outline(version: Version) -> Hashable:
    """What versions must share to be alike. An essay never stands in for an item that marks itself."""
    essays = tuple(item.question.question_type == "essay" for item in version.items)
    if len(version.items) == 1:
        return essays
    return (
        essays,
        version.question,
        version.finds,
        tuple((item.labels, item.points) for item in version.items),
    )


def _question(version: Version) -> Hashable:
    return version.question


def _cell(version: Version) -> Hashable:
    return version.question, version.cell


def _by(key: Callable[[Version], Hashable], versions: Sequence[Version]) -> dict[Hashable, list[Version]]:
    found: dict[Hashable, list[Version]] = {}
    for one in versions:
        found.setdefault(key(one), []).append(one)
    return found
