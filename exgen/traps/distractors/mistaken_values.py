"""The answers of students who make one of the named mistakes, or two at once."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice

from exgen.errors import ExgenError
from exgen.formula.tree import number
from exgen.memo import memoised
from exgen.plan.mistakes import PlannedMistake
from exgen.plan.patched_model import PatchedModel
from exgen.plan.plan import Plan
from exgen.traps.distractors.nearby_forms import names_its_mistake
from exgen.traps.distractors.option_value import OptionValue
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.exact_working import exact_working
from exgen.variant.variant import Variant

_MOST_PAIRS = 3  # since each needs a model of its own, and that many can fill every option


class MistakenValues:
    """The author's mistakes come first, then the common ones, and then the pairs. Each is worked out once."""

    def __init__(self, variant: Variant, answer: Answer, right: OptionValue, rng: SeededRandom) -> None:
        self._variant, self._answer, self._right = variant, answer, right
        self._mistakes = rng.shuffled([m for m in variant.plan.mistakes if m.name in answer.mistakes])
        self._mistakes.sort(key=lambda mistake: not mistake.authored)
        self._results: dict[tuple[str, ...], OptionValue | None] = {}

    def __iter__(self) -> Iterator[OptionValue]:
        answer = self._answer
        for mistake in self._mistakes:
            if answer.part.is_rounded:
                yield OptionValue(answer.mistakes[mistake.name], (mistake,))
            elif value := self._result(mistake.patched, (mistake,)):
                yield value
        for pair, patched in _pairs(self._variant.plan, answer.part.position):
            if all(m.name in answer.mistakes for m in pair) and (value := self._result(patched, pair)):
                yield value

    def named(self, value: OptionValue) -> OptionValue:
        """The result of a mistake that prints as this value does, or else the value itself."""
        printed = self._answer.round(value.entries)
        return next((result for result in self if self._answer.round(result.entries) == printed), value)

    def _result(self, patched: PatchedModel, mistakes: tuple[PlannedMistake, ...]) -> OptionValue | None:
        if (names := tuple(mistake.name for mistake in mistakes)) not in self._results:
            try:
                self._results[names] = self._worked(patched, mistakes)
            except ExgenError:  # this student would get no answer that can be written down
                self._results[names] = None
        return self._results[names]

    def _worked(self, patched: PatchedModel, mistakes: tuple[PlannedMistake, ...]) -> OptionValue | None:
        """None if it would not look like the key: irrational beside a fraction, or with a telltale logarithm."""
        names = patched.parts[self._answer.part.position].entry_names
        values = patched(self._variant.values)
        if self._answer.part.is_rounded:
            return OptionValue(self._answer.round([values[name] for name in names]), mistakes)
        model = patched.model
        working = exact_working(self._variant.plan, model.lines(names, model.worked), values)
        entries = [working.values[name] for name in names]
        if not self._right.forms:
            return OptionValue(entries, mistakes) if working.closed.keys().isdisjoint(names) else None
        forms = [working.closed.get(name) or number(working.values[name]) for name in names]
        return None if names_its_mistake(forms, self._right.forms) else OptionValue(entries, mistakes, forms)


@memoised
def _pairs(plan: Plan, part: int) -> list[tuple[tuple[PlannedMistake, ...], PatchedModel]]:
    """Two mistakes at once, made in different formulas."""
    changed = [(m, {*m.patched.changes, *m.patched.edits}) for m in plan.mistakes if part in m.part_positions]
    apart = ((a, b) for (a, here), (b, there) in combinations(changed, 2) if here.isdisjoint(there))
    found: list[tuple[tuple[PlannedMistake, ...], PatchedModel]] = []
    for a, b in islice(apart, _MOST_PAIRS):
        with suppress(ExgenError):
            changes, edits = a.patched.changes | b.patched.changes, a.patched.edits | b.patched.edits
            patched = plan.patched(changes, edits)
            if patched.reaches(plan.parts[part]):
                found.append(((a, b), patched))
    return found
