"""What a build wrote and changed, and the sentences that tell the instructor what to do about it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from exgen.english import counted
from exgen.exam.issuing.changes import ANSWERS, POINTS, KeyChange
from exgen.exam.roster.recipients import Recipient

_MOST_NAMES = 20
_ALL_BUT = 4  # "all but" is said where over so many times more are meant than are not


class BuiltPaper(NamedTuple):
    code: str
    student_id: str | None
    name: str
    version: int | None
    stem: str  # of its files


@dataclass(frozen=True, kw_only=True)
class BuildReport:
    """The lists of text name students and versions, and compare their papers with those of the last build."""

    out: Path
    record: Path
    papers: list[BuiltPaper]
    points: float
    files: list[Path]
    only_exports: bool  # if so, any papers in the folder were left as they were
    rebuilt: bool
    changed: list[str]  # whose paper now reads differently, and so has a new code
    renumbered: list[str]  # those of `changed` who have other numbers or questions
    keys_fit: bool  # whether each new key also marks the paper that it replaces
    added: list[str]
    removed: list[str]
    corrections: Mapping[str, set[KeyChange]]  # what changed in the key of any paper that each has had
    notes: list[str]
    skipped: Sequence[str] = ()  # rows of the roster

    @property
    def headline(self) -> str:
        if not self.papers:
            return "Built a practice page."
        verb, noun = ("Exported", "version") if self.only_exports else ("Built", "paper")
        return f"{verb} {counted(len(self.papers), noun)} worth {counted(self.points, 'point')}."

    @property
    def corrected(self) -> list[str]:
        return list(self.corrections)

    @property
    def same_answers(self) -> bool:
        """Whether some papers changed, yet each has the answers and points of the one that it replaces."""
        aspects = {change.what for changes in self.corrections.values() for change in changes}
        return bool(self.changed) and self.keys_fit and aspects.isdisjoint((ANSWERS, POINTS))

    def changes(self) -> list[str]:
        """Which keys changed, and whether papers must be printed again."""
        return [*self._about_keys(), *self._about_papers()]

    def _about_keys(self) -> Iterable[str]:
        if not self.corrections:
            return ["No key changed."] if self.rebuilt and not self.renumbered else []
        counts = Counter(change for changes in self.corrections.values() for change in sorted(changes))
        return [
            f"Keys changed for {self._who(self.corrected)}. exgen key has the corrected key for their old codes too.",
            *(f"In {one.question}, {one.what} for {counted(n, 'paper')}." for one, n in counts.items()),
        ]

    def _about_papers(self) -> Iterable[str]:
        if self.renumbered:
            yield f"Changed since the last build, so print again: {self._who(self.renumbered)}."
        if reworded := [name for name in self.changed if name not in set(self.renumbered)]:
            yield (
                f"Changed since the last build, with the same numbers: {self._who(reworded)}. "
                + ("Every answer is as it was. " if self.same_answers else "")
                + "Print again only if students are still to see the change; the old codes stay valid."
            )
        for what, names in (("Added", self.added), ("Removed", self.removed)):
            if names:
                yield f"{what}: {_listed(names)}."
        if self.rebuilt and not self.changed:
            other = "other " if self.added or self.removed else ""
            yield f"No {other}paper changed, so none need be printed again."

    def _who(self, names: Sequence[str]) -> str:
        """Those who are meant, or the few who are not."""
        everyone = [str(Recipient(one.student_id or "", one.name, one.version or 0)) for one in self.papers]
        meant, in_build = set(names), set(everyone)
        others = [name for name in everyone if name not in meant]
        if len(meant & in_build) <= max(len(others) * _ALL_BUT, 1):
            return ", ".join(names)
        most = f"all but {', '.join(others)}" if others else f"all {len(everyone):,} papers"
        gone = [name for name in names if name not in in_build]
        return f"{most}, and the earlier {_listed(gone)}" if gone else most


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more
