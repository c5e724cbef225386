"""The start of a build: who gets which questions, given what the record says they had."""

from collections.abc import Sequence
from typing import NamedTuple

from exgen.exam.build.request import BuildRequest
from exgen.exam.file.dealing import Dealt, deal
from exgen.exam.file.load import Exam
from exgen.exam.issuing.assigning import Seed
from exgen.exam.issuing.history import History, read_stored
from exgen.exam.record import slots
from exgen.exam.record.issued import FORMAT
from exgen.exam.record.recipients import Recipient
from exgen.exam.record.store import Record


class Hand(NamedTuple):
    holder: Recipient
    seed: str  # the one that the holder's slot was first dealt with
    questions: list[Dealt]


class Seating(NamedTuple):
    seed: Seed  # for numbers that are still to be drawn
    hands: list[Hand]
    history: History
    not_found: Sequence[str]  # the codes of the papers that a migration could not wholly match


def seating(exam: Exam, order: BuildRequest, record: Record, state: slots.RecordIndex) -> Seating:
    """Gives out slots in the `state`, and first migrates a record of an earlier format."""
    in_file = exam.content.seed
    seed = Seed(slots.secret_seed(state), secret=True) if in_file is None else Seed(in_file, secret=False)
    slots.follow_renamed_students(state, order.holders)
    not_found: Sequence[str] = ()
    if state.format != FORMAT:
        from exgen.exam.issuing.migration import migrate

        staying = [*order.holders, *(slots.current_holders(state) if order.only_exports else ())]
        keeping = {holder.key for holder in staying} - {holder.key for holder in order.redrawn}
        not_found = migrate(record, state, exam, seed.value, keeping)
    stored = read_stored(record, state)
    history, hands = History(exam.path, state, stored, exam.sources), []
    for holder in slots.seat(state, order.holders, order.redrawn):
        first_seed = stored.seeds.get(holder.slot, str(seed.value))
        hands.append(Hand(holder, first_seed, deal(exam, first_seed, holder.slot, history.hand(holder.slot))))
    return Seating(seed, hands, history, not_found)
