"""Which questions a slot gets, in which order, and with which numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from exgen.document import Block
from exgen.errors import CheckFailed, ExgenError
from exgen.exam.entries import Source
from exgen.exam.load import Exam, Group, Run
from exgen.narrate.solution import Posed
from exgen.plan.plan import Plan
from exgen.question.scenario import Scenario
from exgen.variant.draws import below, shuffled
from exgen.variant.stream import Stream
from exgen.variant.variant import Variant


class Dealt(NamedTuple):
    source: Source
    group: Group
    opens: Run | None  # the section whose first question this is

    @property
    def opening(self) -> tuple[str, tuple[Block, ...]]:
        return (self.opens.heading, self.opens.intro) if self.opens else ("", ())


def deal(exam: Exam, seed: object, slot: int) -> list[Dealt]:
    hand: list[Dealt] = []
    for run in exam.runs:
        mine = [(source, group) for group in run.groups for source in _picked(group, seed, slot)]
        if run.shuffle:
            # Each question draws its own rank, so that adding one keeps the others in their order.
            mine.sort(key=lambda pair: _rank(pair[0], seed, "order", slot))
        hand += [Dealt(*pair, None if place else run) for place, pair in enumerate(mine)]
    return hand


def _picked(group: Group, seed: object, slot: int) -> list[Source]:
    if len(group.sources) == 1:
        return group.sources
    chosen = sorted(group.choices, key=lambda cells: _rank(cells[0], seed, "pick", slot))[: group.pick]
    # Cells are dealt in rounds, so that each goes to as many students.
    return [
        shuffled(cells, _rank(cells[0], seed, "cell", slot // len(cells)))[slot % len(cells)]
        for cells in group.choices
        if cells in chosen
    ]


def _rank(source: Source, *key: object) -> int:
    return below(2**64, *key, source.name, source.occurrence)


@dataclass(frozen=True)
class _Recipe:
    text: str  # all that a source's plans depend on
    source: Source = field(compare=False)


@lru_cache(maxsize=64)  # someone composing an exam previews it after every edit, and most questions stay
def _plans(recipe: _Recipe) -> list[Plan]:
    source = recipe.source
    return [Plan(Scenario(source.question, options, setting)) for setting, options in source.options.items()]


class Poser:
    """The variants of one source, in its form."""

    def __init__(self, source: Source, seed: object, exam: str) -> None:
        self.source, self.exam = source, exam
        recipe = _Recipe(repr((source.question.file, source.question.source, source.options)), source)
        self.stream = Stream(_plans(recipe), seed, source.occurrence)

    def __getitem__(self, slot: int) -> Posed:
        from exgen.traps import pose

        source, variant = self.source, self.stream[slot]
        try:
            posed = pose(variant, source.form, f"{self.stream.key}:{slot}")
        except ExgenError as error:
            if source.form and not isinstance(error, CheckFailed):
                error.cause = ", ".join(filter(None, (source.name, error.field))) + f": {error.cause}"
                error.file, error.field = self.exam, f"{source.field}.form"
            raise
        if source.title is None:
            return posed
        return structs.replace(posed, problem=structs.replace(posed.problem, title=source.title))

    def distinct(self, slots: Iterable[int]) -> int:
        variants: set[Variant] = {self.stream[slot] for slot in slots}
        return len(variants)

    def pilot(self) -> Iterator[Posed]:
        """The variants by which pages are laid out. They are the same whoever sits the exam."""
        return (self[slot] for slot in range(max(3, len(self.source.options))))
