"""Which questions a slot gets, and in which order."""

from collections.abc import Sequence
from typing import NamedTuple

from exgen.document import Block
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.identity import QuestionIdentity
from exgen.exam.file.load import Exam, ExamSection, PickGroup
from exgen.variant.draws import below, shuffled

_RANKS = 2**64  # so many that no two questions tie


class DealtQuestion(NamedTuple):
    exam_question: ExamQuestion
    group: PickGroup
    opens: ExamSection | None  # the section whose first question this is

    @property
    def opening(self) -> tuple[str, tuple[Block, ...]]:
        return (self.opens.heading, self.opens.intro) if self.opens else ("", ())


def deal(exam: Exam, seed: object, slot: int, had: Sequence[QuestionIdentity] = ()) -> list[DealtQuestion]:
    """`had` are the questions that the slot was issued, the latest first. It keeps them where there is a choice."""
    dealt: list[DealtQuestion] = []
    for section in exam.sections:
        picked = [(one, group) for group in section.groups for one in _picked(group, seed, slot, had)]
        if section.shuffle:
            # Each question draws its own rank, so that adding one keeps the others in their order.
            picked.sort(key=lambda pair: _rank(pair[0], seed, "order", slot))
        dealt += [DealtQuestion(*pair, None if position else section) for position, pair in enumerate(picked)]
    return dealt


def _picked(group: PickGroup, seed: object, slot: int, had: Sequence[QuestionIdentity]) -> list[ExamQuestion]:
    if len(group.questions) == 1:
        return group.questions

    def age(exam_question: ExamQuestion) -> int:
        return had.index(exam_question.identity) if exam_question.identity in had else len(had)

    def cell(cells: tuple[ExamQuestion, ...]) -> ExamQuestion:
        # Cells are dealt in rounds, so that each goes to as many students.
        in_turn = shuffled(cells, _rank(cells[0], seed, "cell", slot // len(cells)))[slot % len(cells)]
        return min((in_turn, *cells), key=age)

    ranked = sorted(
        group.choices, key=lambda cells: (min(map(age, cells)), _rank(cells[0], seed, "pick", slot))
    )
    return [cell(cells) for cells in group.choices if cells in ranked[: group.pick]]


def _rank(exam_question: ExamQuestion, *seed: object) -> int:
    return below(_RANKS, *seed, exam_question.name, exam_question.occurrence)
