"""Which questions a slot gets, and in which order."""

from collections.abc import Sequence
from typing import NamedTuple

from exgen.document import Block
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.load import Exam, ExamSection, PickGroup
from exgen.exam.record.issued import QuestionIdentity
from exgen.variant.draws import below, shuffled


class Dealt(NamedTuple):
    source: ExamQuestion
    group: PickGroup
    opens: ExamSection | None  # the section whose first question this is

    @property
    def opening(self) -> tuple[str, tuple[Block, ...]]:
        return (self.opens.heading, self.opens.intro) if self.opens else ("", ())


def deal(exam: Exam, seed: object, slot: int, had: Sequence[QuestionIdentity] = ()) -> list[Dealt]:
    """`had` are the questions that the slot was issued, the latest first. It keeps them where there is a choice."""
    hand: list[Dealt] = []
    for run in exam.runs:
        mine = [(source, group) for group in run.groups for source in _picked(group, seed, slot, had)]
        if run.shuffle:
            # Each question draws its own rank, so that adding one keeps the others in their order.
            mine.sort(key=lambda pair: _rank(pair[0], seed, "order", slot))
        hand += [Dealt(*pair, None if place else run) for place, pair in enumerate(mine)]
    return hand


def _picked(group: PickGroup, seed: object, slot: int, had: Sequence[QuestionIdentity]) -> list[ExamQuestion]:
    if len(group.sources) == 1:
        return group.sources

    def age(source: ExamQuestion) -> int:
        return had.index(source.identity) if source.identity in had else len(had)

    def cell(cells: tuple[ExamQuestion, ...]) -> ExamQuestion:
        # Cells are dealt in rounds, so that each goes to as many students.
        in_turn = shuffled(cells, _rank(cells[0], seed, "cell", slot // len(cells)))[slot % len(cells)]
        return min((in_turn, *cells), key=age)

    ranked = sorted(
        group.choices, key=lambda cells: (min(map(age, cells)), _rank(cells[0], seed, "pick", slot))
    )
    return [cell(cells) for cells in group.choices if cells in ranked[: group.pick]]


def _rank(source: ExamQuestion, *key: object) -> int:
    return below(2**64, *key, source.name, source.occurrence)
