"""The start of a build: who gets which questions, given what the record says they had."""

from typing import NamedTuple

from exgen.exam import slots
from exgen.exam.assigning import Seed
from exgen.exam.correcting import Current, current_questions, has_changed
from exgen.exam.dealing import Dealt, deal
from exgen.exam.history import History, read_stored
from exgen.exam.holders import Holder
from exgen.exam.issued import FORMAT, Identity
from exgen.exam.load import Exam
from exgen.exam.order import Order
from exgen.exam.record import Record


class Hand(NamedTuple):
    holder: Holder
    seed: str  # the one that the holder's slot was first dealt with
    questions: list[Dealt]


class Seating(NamedTuple):
    seed: Seed  # for numbers that are still to be drawn
    hands: list[Hand]
    history: History
    current: dict[Identity, Current]  # the questions of earlier papers, as they are now
    outdated: set[str]  # the codes of the papers whose questions have changed since their keys were made


def seating(exam: Exam, order: Order, record: Record, state: slots.State) -> Seating:
    """Gives out slots in the `state`, and first migrates a record of an earlier format."""
    in_file = exam.content.seed
    seed = Seed(slots.secret_seed(state), secret=True) if in_file is None else Seed(in_file, secret=False)
    slots.follow_renamed_students(state, order.holders)
    if state.format != FORMAT:
        from exgen.exam.migration import migrate

        staying = [*order.holders, *(slots.current_holders(state) if order.only_exports else ())]
        keeping = {holder.key for holder in staying} - {holder.key for holder in order.redrawn}
        migrate(record, state, exam, seed.value, keeping)
    stored = read_stored(record, state)
    history, hands = History(record, state, stored, exam.sources), []
    for holder in slots.seat(state, order.holders, order.redrawn):
        first_seed = stored.seeds.get(holder.slot, str(seed.value))
        hands.append(Hand(holder, first_seed, deal(exam, first_seed, holder.slot, history.hand(holder.slot))))
    issued = [earlier.question for _, earlier in stored.questions]
    current = current_questions(issued, exam.sources, history.renamed, exam.path.parent)
    outdated = {earlier.code for _, earlier in stored.questions if has_changed(earlier.question, current)}
    return Seating(seed, hands, history, current, outdated)
