"""From record format 1, which holds each paper's text but not its givens or which file a question came from.

The givens are found by drawing again, and are taken only if the stored paper shows them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from exgen.document import Problem, Solution
from exgen.errors import ExgenError
from exgen.exam.file.dealing import deal
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.load import Exam
from exgen.exam.issuing.issued_question import issued_question
from exgen.exam.issuing.kept_numbers import givens_of, solve_issued
from exgen.exam.issuing.printed_text import (
    has_same_answers,
    names_givens,
    numbers_in,
    printed_marking,
    printed_precision,
    shows,
)
from exgen.exam.issuing.samples import stream_of
from exgen.exam.record.issued import FORMAT, IssuedPaper, IssuedQuestion, Marking
from exgen.exam.record.slots import RecordIndex, keep_default_cells
from exgen.exam.record.store import Record
from exgen.exam.roster.recipients import Recipient, recipient_of
from exgen.narrate.statement import problem
from exgen.variant.search import Search
from exgen.variant.stream import SettingStream
from exgen.variant.variant import Variant

# A stream may put off ten draws for each that it issues, and a few dozen at its start.
_DRAWS_A_SLOT, _DRAWS_BESIDE = 12, 200


class _Found(NamedTuple):
    exam_question: ExamQuestion
    variant: Variant


def migrate(
    record: Record, index: RecordIndex, exam: Exam, seed: object, keeping: Collection[str]
) -> list[str]:
    """Store the papers again in this format. Returns the codes of those that corrections cannot wholly reach.

    `keeping` are the record's IDs of the recipients whose numbers must be found.
    """
    not_found = []
    finders = {one: _Finder(one, seed, index.slots) for one in exam.questions}
    for record_id, history in index.recipients.items():
        in_slot = [dealt.exam_question for dealt in deal(exam, seed, history.slot)]
        papers = [paper for paper in map(record.paper, history.codes) if paper.format != FORMAT]
        for paper in papers:
            found = _questions(paper, history.slot, in_slot, finders)
            is_latest = paper.key.paper.code == history.latest
            if is_latest and record_id in keeping:
                _refuse_lost(exam, recipient_of(record_id, history.name), paper, found, in_slot)
            own = is_latest or all(
                one and finders[one.exam_question].is_usual(one.variant, history.slot) for one in found
            )
            migrated = _migrated(paper, found, history.slot if own else None, seed, finders)
            record.draft(migrated)
            if None in migrated.markings:
                not_found.append(paper.key.paper.code)
    index.format = FORMAT
    keep_default_cells(index, exam.questions)
    record.commit(index, {one.question.digest: one.question.source for one in exam.questions})
    return not_found


def _questions(
    paper: IssuedPaper, slot: int, in_slot: Sequence[ExamQuestion], finders: dict[ExamQuestion, "_Finder"]
) -> list[_Found | None]:
    """Each question is looked for where it would be dealt now, and then under its title."""
    found: list[_Found | None] = []
    for at, (item, solution) in enumerate(zip(paper.key.paper.items, paper.key.solutions, strict=True)):
        titled = [one for one in (*in_slot, *finders) if one.printed_title == item.problem.title]
        dealt = [one for one in in_slot[at : at + 1] if one in titled or not titled]
        taken = {one.exam_question for one in found if one}
        exam_questions = [one for one in dict.fromkeys([*dealt, *titled]) if one not in taken]
        variants = ((one, finders[one].find(item.problem, solution, slot)) for one in exam_questions)
        found.append(next((_Found(one, variant) for one, variant in variants if variant), None))
    return found


def _refuse_lost(
    exam: Exam,
    recipient: Recipient,
    paper: IssuedPaper,
    found: Sequence[_Found | None],
    in_slot: Sequence[ExamQuestion],
) -> None:
    """A question that is only added, or only removed, loses nobody's numbers."""
    known = {one.exam_question for one in found if one}
    lost = [item for item, one in zip(paper.key.paper.items, found, strict=True) if not one]
    if lost and (unknown := [one for one in in_slot if one not in known]):
        exam_question = next(
            (one for one in unknown if one.printed_title == lost[0].problem.title), unknown[0]
        )
        raise ExgenError(
            f"an earlier exgen built these papers, and {exam_question.name} no longer draws the numbers of question "
            f"{lost[0].number} on the paper of {recipient}, code {paper.key.paper.code}",
            "If the exam or the question was edited since, undo that, build once, and edit it again. If the exam is "
            "still to come, --redraw all makes new papers. exgen key still prints the keys as they were.",
            str(exam.path),
            exam_question.field,
        )


def _migrated(
    paper: IssuedPaper,
    found: Sequence[_Found | None],
    slot: int | None,
    seed: object,
    finders: dict[ExamQuestion, "_Finder"],
) -> IssuedPaper:
    questions: list[IssuedQuestion | None] = []
    markings: list[Marking | None] = []
    for item, solution, one in zip(paper.key.paper.items, paper.key.solutions, found, strict=True):
        question, marking = None, None
        if one:
            exam_question, variant = one
            form_seed = finders[exam_question].stream.form_seed(slot)
            with suppress(ExgenError):
                variant = solve_issued(
                    variant.plan, givens_of(variant), {}, printed_precision(variant, item.problem)
                )
                marking = printed_marking(variant, exam_question.form, form_seed, item.problem, solution)
            # With no recipe, the next correction is sure to look at it.
            question = structs.replace(
                issued_question(exam_question, variant, form_seed), recipe="", wording=""
            )
        questions.append(question)
        markings.append(marking)
    return IssuedPaper(FORMAT, paper.key, slot, str(seed), tuple(questions), tuple(markings))


class _Finder:
    def __init__(self, exam_question: ExamQuestion, seed: object, slots: int) -> None:
        self.stream = stream_of(exam_question, seed)
        most = _DRAWS_A_SLOT * slots + _DRAWS_BESIDE
        self._unread = (variant for draws in self.stream.settings for variant in _valid(draws, most))
        self._by_statement: defaultdict[tuple[str, ...], list[Variant]] = defaultdict(list)

    def is_usual(self, variant: Variant, slot: int) -> bool:
        return variant is self._usual(slot)

    def _usual(self, slot: int) -> Variant | None:
        with suppress(ExgenError):
            return self.stream[slot]
        return None

    def find(self, printed: Problem, solution: Solution, slot: int) -> Variant | None:
        """The slot's own draw, or else any that the stream might have given it before an edit."""
        usual = self._usual(slot)
        if usual and (
            shows(printed, usual)
            or names_givens(printed, usual)
            or has_same_answers(printed, solution, usual)
        ):
            return usual
        wanted = numbers_in(printed.statement)
        for variant in self._by_statement[wanted]:
            if shows(printed, variant):
                return variant
        for variant in self._unread:
            self._by_statement[statement := numbers_in(problem(variant).statement)].append(variant)
            if statement == wanted and shows(printed, variant):
                return variant
        return None


def _valid(draws: SettingStream, most: int) -> Iterator[Variant]:
    with suppress(ExgenError):
        yield from islice(Search(draws.plan, draws.seed).variants(), most)
