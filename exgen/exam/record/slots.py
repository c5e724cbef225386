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
from exgen.exam.roster.recipients import Recipient, recipient_of
from exgen.question.load import Question


class RecipientHistory(Struct):
    """The slot and the papers that one recipient has had."""

    slot: int
    name: str = ""
    codes: list[str] = []  # the most recently built last
    latest: str = ""  # the code in the last build of papers that had one for them; an export is none
    current: bool = False  # whether the last build of papers had one


class DefaultCell(Struct, frozen=True):
    """The cell that a question took where the exam file named none."""

    id: str
    title: str  # by which a copy or a renamed file is known
    cell: str | None


class PractisedNumbers(Struct):
    """The numbers that a question has had on any practice page."""

    id: str
    source: str  # the name in the record of its file
    sets: list[dict[str, IssuedGiven]]


class RecordIndex(Struct, rename={"recipients": "holders"}):
    """What record.json holds."""

    format: int
    seed: str = ""  # the secret one; a seed in the exam file comes first
    slots: int = 0  # how many were ever given out
    recipients: dict[str, RecipientHistory] = {}  # by their ID in the record
    default_cells: list[DefaultCell] = []
    practice: list[PractisedNumbers] = []


class Turnover(NamedTuple):
    """How the papers of a build differ from those of the last."""

    rebuilt: bool = False
    changed: Sequence[Recipient] = ()
    added: Sequence[Recipient] = ()
    removed: Sequence[Recipient] = ()


def secret_seed(index: RecordIndex) -> str:
    index.seed = index.seed or secrets.token_hex(16)
    return index.seed


def kept_cells(index: RecordIndex, question: Question) -> list[str | None]:
    """The default cell that a question was issued in, if any. An edit must not move its papers to another."""
    if index.format == 1:  # which always took the first of several
        return [next(iter(question.content.cells)) if len(question.content.cells) > 1 else None]
    by_id = [kept.cell for kept in index.default_cells if kept.id == question.id]
    return by_id or [kept.cell for kept in index.default_cells if kept.title == question.title]


def keep_default_cells(index: RecordIndex, exam_questions: Sequence[ExamQuestion]) -> None:
    now = {
        one.question.id: DefaultCell(one.question.id, one.question.title, one.identity.cell)
        for one in exam_questions
        if one.by_default
    }
    index.default_cells = list(({kept.id: kept for kept in index.default_cells} | now).values())


def keep_practice(index: RecordIndex, practised: Sequence[tuple[ExamQuestion, Sequence[Givens]]]) -> None:
    """File every set under its question as that is now, so that it follows the question through any edits."""
    questions = {one.question.id: one.question for one, _ in practised}
    index.practice = [one for one in index.practice if one.id not in questions]
    for known_as, question in questions.items():
        its_sets = (givens for one, sets in practised if one.question.id == known_as for givens in sets)
        if distinct := {repr(givens): dict(givens) for givens in its_sets}:
            index.practice.append(PractisedNumbers(known_as, question.digest, list(distinct.values())))


def follow_renamed_students(index: RecordIndex, among: Sequence[Recipient]) -> None:
    """A student whose ID has changed is known by their name, if nobody else could be meant.

    So students keep their papers when an ID is mended, two are swapped, or a name with no ID grows longer.
    """
    listed = {(recipient.record_id, recipient.name) for recipient in among}
    before = {(recipient.record_id, recipient.name): recipient for recipient in current_recipients(index)}
    left = [recipient for pair, recipient in before.items() if pair not in listed and not recipient.version]
    joined = [
        recipient
        for recipient in among
        if (recipient.record_id, recipient.name) not in before and not recipient.version
    ]
    pairs = [(old, new) for new in joined for old in left if _is_same_student(old, new)]
    olds, news = Counter(old for old, _ in pairs), Counter(new for _, new in pairs)
    moves = [(old.record_id, new.record_id) for old, new in pairs if olds[old] == news[new] == 1]
    moved = {new: index.recipients.pop(old) for old, new in moves}
    for record_id in moved.keys() & index.recipients.keys():  # its former recipient's papers must not be lost
        former = index.recipients[record_id]
        index.recipients[f"{record_id}, formerly, in slot {former.slot}"] = former
    index.recipients |= moved


def _is_same_student(old: Recipient, new: Recipient) -> bool:
    if _without_zeros(old.record_id) == _without_zeros(new.record_id):  # damage, which `give_slots` refuses
        return False
    before, now = (set(recipient.name.casefold().split()) for recipient in (old, new))
    return bool(before) and (before == now or (not old.printed_id and before < now))


def give_slots(
    index: RecordIndex, among: Sequence[Recipient], redrawn: Sequence[Recipient] = ()
) -> list[Recipient]:
    """Give each recipient a slot. No slot is given out twice, so nobody inherits numbers that another has seen."""
    record_ids = {recipient.record_id for recipient in among}
    anew = {recipient.record_id for recipient in redrawn}
    dropped = {
        (_without_zeros(record_id), history.name): record_id
        for record_id, history in index.recipients.items()
        if record_id not in record_ids
    }
    for recipient in among:
        if recipient.record_id not in index.recipients and (
            old := dropped.get((_without_zeros(recipient.record_id), recipient.name))
        ):
            raise ExgenError(
                f"the roster has {recipient}, but the record has {old}",
                "A spreadsheet has changed the leading zeros. Export the roster again, with IDs as text.",
            )
        if recipient.record_id not in index.recipients or recipient.record_id in anew:
            index.recipients.setdefault(recipient.record_id, RecipientHistory(index.slots)).slot = index.slots
            index.slots += 1
    return [recipient._replace(slot=index.recipients[recipient.record_id].slot) for recipient in among]


def _without_zeros(record_id: str) -> str:
    return re.sub(r"^student 0+", "student ", record_id)


def current_recipients(index: RecordIndex) -> list[Recipient]:
    """Those of the last build of papers."""
    return [
        recipient_of(record_id, history.name)
        for record_id, history in index.recipients.items()
        if history.current
    ]


def add_codes(index: RecordIndex, codes: Mapping[Recipient, str]) -> None:
    for recipient, code in codes.items():
        history = index.recipients[recipient.record_id]
        history.name, history.codes = recipient.name, [*(old for old in history.codes if old != code), code]


def hand_out(index: RecordIndex, codes: Mapping[Recipient, str]) -> Turnover:
    """Note that these papers are now the ones in the output folder."""
    record_ids = {recipient.record_id for recipient in codes}
    rebuilt = any(history.latest for history in index.recipients.values())
    removed = [recipient for recipient in current_recipients(index) if recipient.record_id not in record_ids]
    changed, added = [], []
    for recipient, code in codes.items():
        history = index.recipients[recipient.record_id]
        if history.latest not in ("", code):
            changed.append(recipient)
        elif rebuilt and not history.current:
            added.append(recipient)
        history.latest = code
    for record_id, history in index.recipients.items():
        history.current = record_id in record_ids
    return Turnover(rebuilt, changed, added, removed)
