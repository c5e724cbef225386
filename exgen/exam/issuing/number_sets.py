"""Telling whether a variant shows the same numbers as a paper or a practice page has."""

from collections.abc import Iterable
from typing import NamedTuple

from exgen.exam.issuing.kept_numbers import givens_of
from exgen.exam.record.issued import Givens
from exgen.formula.naming import plain_name
from exgen.formula.tree import owner
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.variant.draws import combinations
from exgen.variant.sample_draws import PLENTY
from exgen.variant.variant import Variant
from exgen.variant.visible_givens import shown_givens


class NumberSets:
    """Sets of givens, which tell whether a variant's page would show the same numbers as one of them."""

    def __init__(self, sets: Iterable[Givens] = ()) -> None:
        self._sets = list(sets)
        self._by_names: dict[tuple[str, ...], set[object]] = {}

    def add(self, givens: Givens) -> None:
        self._sets.append(givens)
        for names, known in self._by_names.items():
            known.add(_shown(givens, names))

    def __contains__(self, variant: Variant) -> bool:
        return bool(self._sets) and self._agrees(variant, _shown_names(variant.plan))

    def shares_a_part(self, variant: Variant) -> bool:
        """Whether one of them has all the numbers that some part needs, where the part has plenty of others."""
        parts = narrow_parts(variant.plan) if self._sets else []
        return any(self._agrees(variant, part.givens) for part in parts if part.has_plenty)

    def _agrees(self, variant: Variant, names: tuple[str, ...]) -> bool:
        if names not in self._by_names:
            self._by_names[names] = {_shown(givens, names) for givens in self._sets}
        return _shown(givens_of(variant), names) in self._by_names[names]


class NarrowPart(NamedTuple):
    """A part that needs only some of the drawn givens, so that different numbers can give it the same answer."""

    label: str
    givens: tuple[str, ...]
    has_plenty: bool  # of sets of those


@memoised
def narrow_parts(plan: Plan) -> list[NarrowPart]:
    givens = plan.scenario.givens

    def drawn_for(names: Iterable[str]) -> set[str]:
        behind = plan.model.ancestors(map(owner, names), lambda quantity: quantity.value_inputs)
        computed = (
            entry
            for name in behind
            if name in plan.scenario.computed
            for entry in plan.model[name].entry_names
        )
        inputs = (owner(entry) for line in plan.model.lines(computed) for entry in line.inputs)
        return {name for name in (*behind, *inputs) if name in givens and givens[name].size > 1}

    everything = drawn_for(shown_givens(plan))
    needs = ((part.label, drawn_for(part.entry_names)) for part in plan.parts if part.worked_entries)
    return [
        NarrowPart(label, tuple(sorted(map(plain_name, needed))), combinations(givens, needed) >= PLENTY)
        for label, needed in needs
        if needed < everything
    ]


def shown_numbers(variant: Variant) -> object:
    """Equal for two variants of one plan whose pages show the same numbers."""
    return _shown(givens_of(variant), _shown_names(variant.plan))


def _shown_names(plan: Plan) -> tuple[str, ...]:
    return tuple(map(plain_name, shown_givens(plan)))


def _shown(givens: Givens, names: tuple[str, ...]) -> object:
    return tuple([givens[name].entries if name in givens else None for name in names])
