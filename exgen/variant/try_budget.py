"""How long to go on drawing without finding a new variant.

The budget stands for time, but is counted in tries, so that every machine gives up at the same draw. One try is a
draw that fails a condition, which is the cheapest way to fail. Every other way is charged more.
"""

from exgen.errors import CheckFailed, ExgenError
from exgen.plan.plan import Plan
from exgen.variant.rejections import BeyondCalculator
from exgen.variant.variant import Unmet

_MOST_LINES = 400_000  # to compute between two variants, which takes a second or two
_MOST_TRIES = 20_000  # for a small model, where drawing takes longer than computing
_FEWEST_TRIES = 100  # for a large one, so that plain bad luck does not end the search
_LINES_A_TRY = 2  # of a whole solution, that are charged as one try
_FEWEST_SOLUTIONS = 20  # that the budget pays for, however long they are
_MOST_FAILED_CHECKS = 50  # in a row, which show that the fault is in the model and not in the numbers
_MOST_BEYOND_CALCULATOR = 500  # in a row, which show the same of the ranges


class TryBudget:
    def __init__(self, plan: Plan) -> None:
        lines_a_draw = 1 + len(plan.conditions.computation.lines) + len(plan.scenario.givens)
        self.size = max(_FEWEST_TRIES, min(_MOST_TRIES, _MOST_LINES // lines_a_draw))
        solution = min(len(plan.correct_lines) // _LINES_A_TRY, self.size // _FEWEST_SOLUTIONS)
        self._solution_cost = max(solution, 1)
        self._spent = 0

    @property
    def is_spent(self) -> bool:
        return self._spent > self.size

    def refill(self) -> None:
        self._spent = 0

    def charge_repeat(self) -> None:
        """For a variant that was found before."""
        self._spent += self._solution_cost

    def charge_rejection(self, error: ExgenError) -> None:
        if isinstance(error, Unmet):
            self._spent += 1
        elif isinstance(error, CheckFailed):
            self._spent += self.size // _MOST_FAILED_CHECKS
        elif isinstance(error, BeyondCalculator):
            self._spent += max(self._solution_cost, self.size // _MOST_BEYOND_CALCULATOR)
        else:
            self._spent += self._solution_cost
