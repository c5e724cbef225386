"""The start of a build: who gets which questions, given what the record says they had."""

from collections.abc import Sequence
from typing import NamedTuple

from exgen.exam.build.request import BuildRequest
from exgen.exam.file.dealing import DealtQuestion, deal
from exgen.exam.file.load import Exam
from exgen.exam.issuing.assigning import ExamSeed
from exgen.exam.issuing.history import ExamHistory, read_stored
from exgen.exam.record import slots
from exgen.exam.record.issued import FORMAT
from exgen.exam.record.store import Record
from exgen.exam.roster.recipients import Recipient


class DealtPaper(NamedTuple):
    recipient: Recipient
    seed: str  # the one that the recipient's slot was first dealt with
    questions: list[DealtQuestion]


class Allocation(NamedTuple):
    seed: ExamSeed  # for numbers that are still to be drawn
    dealt_papers: list[DealtPaper]
    history: ExamHistory
    not_found: Sequence[str]  # the codes of the papers that a migration could not wholly match


def allocate(exam: Exam, request: BuildRequest, record: Record, index: slots.RecordIndex) -> Allocation:
    """Gives out slots in the `index`, and first migrates a record of an earlier format."""
    in_file = exam.content.seed
    seed = (
        ExamSeed(slots.secret_seed(index), secret=True)
        if in_file is None
        else ExamSeed(in_file, secret=False)
    )
    slots.follow_renamed_students(index, request.recipients)
    not_found: Sequence[str] = ()
    if index.format != FORMAT:
        from exgen.exam.issuing.migration import migrate

        staying = [*request.recipients, *(slots.current_recipients(index) if request.only_exports else ())]
        keeping = {one.record_id for one in staying} - {one.record_id for one in request.redrawn}
        not_found = migrate(record, index, exam, seed.value, keeping)
    stored = read_stored(record, index)
    history, dealt_papers = ExamHistory(exam.path, index, stored, exam.questions), []
    for recipient in slots.give_slots(index, request.recipients, request.redrawn):
        first_seed = stored.seeds.get(recipient.slot, str(seed.value))
        questions = deal(exam, first_seed, recipient.slot, history.dealt_before(recipient.slot))
        dealt_papers.append(DealtPaper(recipient, first_seed, questions))
    return Allocation(seed, dealt_papers, history, not_found)
