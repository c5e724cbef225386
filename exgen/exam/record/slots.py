"""Who has which slot and which codes. The record stores these, so their fields are a stored format."""

import re
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from exgen.errors import ExgenError
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.record.issued import Givens, IssuedGiven
from exgen.exam.record.recipients import Recipient, holder_of
from exgen.question.load import Question


class RecipientHistory(Struct):
    """One holder's history."""

    slot: int
    name: str = ""
    codes: list[str] = []  # the most recently built last
    latest: str = ""  # the code in the last build of papers that had one for this holder; an export is none
    current: bool = False  # whether the last build of papers had one


class DefaultCell(Struct, frozen=True):
    """The cell that a question took where the exam file named none."""

    id: str
    title: str  # by which a copy or a renamed file is known
    cell: str | None


class Practised(Struct):
    """The numbers that a question has had on any practice page."""

    id: str
    source: str  # the name in the record of its file
    sets: list[dict[str, IssuedGiven]]


class RecordIndex(Struct):
    format: int
    seed: str = ""  # the secret one; a seed in the exam file comes first
    slots: int = 0  # how many were ever given out
    holders: dict[str, RecipientHistory] = {}
    default_cells: list[DefaultCell] = []
    practice: list[Practised] = []


class Turnover(NamedTuple):
    """How the papers of a build differ from those of the last."""

    rebuilt: bool = False
    changed: Sequence[Recipient] = ()
    added: Sequence[Recipient] = ()
    removed: Sequence[Recipient] = ()


def secret_seed(state: RecordIndex) -> str:
    state.seed = state.seed or secrets.token_hex(16)
    return state.seed


def kept_cells(state: RecordIndex, question: Question) -> list[str | None]:
    """The default cell that a question was issued in, if any. An edit must not move its papers to another."""
    if state.format == 1:  # which always took the first of several
        return [next(iter(question.content.cells)) if len(question.content.cells) > 1 else None]
    by_id = [kept.cell for kept in state.default_cells if kept.id == question.id]
    return by_id or [kept.cell for kept in state.default_cells if kept.title == question.title]


def keep_default_cells(state: RecordIndex, sources: Sequence[ExamQuestion]) -> None:
    now = {
        s.question.id: DefaultCell(s.question.id, s.question.title, s.identity.cell)
        for s in sources
        if s.by_default
    }
    state.default_cells = list(({kept.id: kept for kept in state.default_cells} | now).values())


def keep_practice(state: RecordIndex, practised: Sequence[tuple[ExamQuestion, Sequence[Givens]]]) -> None:
    """File every set under its question as that is now, so that it follows the question through any edits."""
    questions = {source.question.id: source.question for source, _ in practised}
    state.practice = [one for one in state.practice if one.id not in questions]
    for known_as, question in questions.items():
        mine = (givens for source, sets in practised if source.question.id == known_as for givens in sets)
        if distinct := {repr(givens): dict(givens) for givens in mine}:
            state.practice.append(Practised(known_as, question.digest, list(distinct.values())))


def follow_renamed_students(state: RecordIndex, among: Sequence[Recipient]) -> None:
    """A student whose ID has changed is known by their name, if nobody else could be meant.

    So students keep their papers when an ID is mended, two are swapped, or a name with no ID grows longer.
    """
    listed = {(holder.key, holder.name) for holder in among}
    before = {(holder.key, holder.name): holder for holder in current_holders(state)}
    left = [holder for pair, holder in before.items() if pair not in listed and not holder.version]
    joined = [holder for holder in among if (holder.key, holder.name) not in before and not holder.version]
    pairs = [(old, new) for new in joined for old in left if _is_same_student(old, new)]
    olds, news = Counter(old for old, _ in pairs), Counter(new for _, new in pairs)
    moves = [(old.key, new.key) for old, new in pairs if olds[old] == news[new] == 1]
    moved = {new: state.holders.pop(old) for old, new in moves}
    for key in moved.keys() & state.holders.keys():  # its former holder's papers must not be lost
        state.holders[f"{key}, formerly, in slot {state.holders[key].slot}"] = state.holders[key]
    state.holders |= moved


def _is_same_student(old: Recipient, new: Recipient) -> bool:
    if _without_zeros(old.key) == _without_zeros(new.key):  # damage, which `seat` refuses
        return False
    before, now = (set(holder.name.casefold().split()) for holder in (old, new))
    return bool(before) and (before == now or (not old.printed_id and before < now))


def seat(
    state: RecordIndex, among: Sequence[Recipient], redrawn: Sequence[Recipient] = ()
) -> list[Recipient]:
    """Give each holder a slot. No slot is given out twice, so nobody inherits numbers that another has seen."""
    keys, anew = {holder.key for holder in among}, {holder.key for holder in redrawn}
    dropped = {
        (_without_zeros(key), mine.name): key for key, mine in state.holders.items() if key not in keys
    }
    for holder in among:
        if holder.key not in state.holders and (
            old := dropped.get((_without_zeros(holder.key), holder.name))
        ):
            raise ExgenError(
                f"the roster has {holder}, but the record has {old}",
                "A spreadsheet has changed the leading zeros. Export the roster again, with IDs as text.",
            )
        if holder.key not in state.holders or holder.key in anew:
            state.holders.setdefault(holder.key, RecipientHistory(state.slots)).slot = state.slots
            state.slots += 1
    return [holder._replace(slot=state.holders[holder.key].slot) for holder in among]


def _without_zeros(key: str) -> str:
    return re.sub(r"^student 0+", "student ", key)


def current_holders(state: RecordIndex) -> list[Recipient]:
    """Those of the last build of papers."""
    return [holder_of(key, mine.name) for key, mine in state.holders.items() if mine.current]


def add_codes(state: RecordIndex, codes: Mapping[Recipient, str]) -> None:
    for holder, code in codes.items():
        mine = state.holders[holder.key]
        mine.name, mine.codes = holder.name, [*(old for old in mine.codes if old != code), code]


def hand_out(state: RecordIndex, codes: Mapping[Recipient, str]) -> Turnover:
    """Note that these papers are now the ones in the output folder."""
    keys = {holder.key for holder in codes}
    rebuilt = any(mine.latest for mine in state.holders.values())
    removed = [holder for holder in current_holders(state) if holder.key not in keys]
    changed, added = [], []
    for holder, code in codes.items():
        mine = state.holders[holder.key]
        if mine.latest not in ("", code):
            changed.append(holder)
        elif rebuilt and not mine.current:
            added.append(holder)
        mine.latest = code
    for key, mine in state.holders.items():
        mine.current = key in keys
    return Turnover(rebuilt, changed, added, removed)
