"""Trying one draw after another, to find those that make usable variants."""

from collections.abc import Callable, Iterator

from exgen.errors import ExgenError
from exgen.formula.evaluate import Values
from exgen.plan.plan import Plan
from exgen.question.givens import Given
from exgen.variant.draws import draws
from exgen.variant.rejections import REJECTIONS, Rejections, usable_variant
from exgen.variant.try_budget import TryBudget
from exgen.variant.variant import Variant
from exgen.variant.visible_givens import shown_givens, varied_givens

# Variants are rare if each has cost a third of the budget on average. Running out is then no sign that all are found.
_RARE_SHARE = 3

# For a plan and a seed, the runs of draws to try. The next run starts when one ends or has spent its budget.
Candidates = Callable[[Plan, str], list[Iterator[Values]]]


def usual_candidates(plan: Plan, seed: str) -> list[Iterator[Values]]:
    """Round numbers come first where the arithmetic is done by hand."""
    givens = plan.scenario.givens
    spaces = [coarse_givens(plan), givens] if plan.exact_lines else [givens]
    return [draws(space, varied_givens(plan), seed) for space in spaces]


def coarse_givens(plan: Plan) -> dict[str, Given]:
    return {name: given.coarse() for name, given in plan.scenario.givens.items()}


class Search:
    def __init__(self, plan: Plan, seed: str, candidates: Candidates = usual_candidates) -> None:
        self._plan, self._seed, self._candidates = plan, seed, candidates
        self.tries = 0
        self.rejections = Rejections(plan)

    def variants(self) -> Iterator[Variant]:
        """The usable variants in the order drawn, no two of which show the same numbers.

        It ends when there seem to be no more, and raises `failure()` if there may be more but they are too rare.
        """
        plan, budget = self._plan, TryBudget(self._plan)
        shown = [entry for given in shown_givens(plan) for entry in plan.model[given].entry_names]
        seen: set[object] = set()
        runs = self._candidates(plan, self._seed)
        for run in runs:
            budget.refill()
            for drawn in run:
                outcome = self._attempt(drawn)
                if isinstance(outcome, ExgenError):
                    budget.charge_rejection(outcome)
                    if budget.is_spent and run is runs[-1] and self._are_rare(len(seen), budget):
                        raise self.failure()
                elif (numbers := tuple([outcome.values[entry] for entry in shown])) in seen:
                    budget.charge_repeat()
                else:
                    seen.add(numbers)
                    budget.refill()
                    yield outcome
                if budget.is_spent:
                    break

    def failure(self) -> ExgenError:
        return self.rejections.explain(self.tries)

    def _attempt(self, drawn: Values) -> Variant | ExgenError:
        self.tries += 1
        try:
            return usable_variant(self._plan, drawn)
        except REJECTIONS as error:
            self.rejections.add(error, drawn)
            return error

    def _are_rare(self, found: int, budget: TryBudget) -> bool:
        return _RARE_SHARE * self.tries > found * budget.size
