"""Why draws are turned down, and which reason to give the author when none is left."""

from collections import Counter

from exgen.errors import CheckFailed, ExgenError
from exgen.formula.evaluate import Values
from exgen.formula.naming import assumed_name
from exgen.formula.numbers import DomainError
from exgen.plan.plan import Plan
from exgen.variant.kept_figures import CALCULATOR_FIGURES
from exgen.variant.variant import Unmet, Variant, solve
from exgen.variant.visible_givens import has_fixed_numbers

_FAILED_CHECKS_KEPT = 10  # enough for `exgen check` to show numbers for each kind
_WIDEN = "Widen the ranges or loosen the condition. To reach an equality, compute one given from others."


class BeyondCalculator(ExgenError):
    """The numbers make a right variant, but a student with a calculator could not reach its answers."""


# The errors that other numbers may avoid. Any other is a fault in the question.
REJECTIONS = (Unmet, DomainError, CheckFailed, BeyondCalculator)


def usable_variant(plan: Plan, drawn: Values) -> Variant:
    """Raises one of the `REJECTIONS` unless the numbers are fit to give to a student.

    Fixed numbers have no alternative, so they are refused only where they would be marked unfairly.
    """
    variant = solve(plan, drawn)
    can_redraw = not has_fixed_numbers(plan)
    if can_redraw and (name := _assumed_answer(variant)):
        raise Unmet(f"the value assumed for {name} is an earlier answer", "Assume other values.", plan.file)
    if variant.beyond_calculator and (can_redraw or plan.scenario.options.marked):
        raise BeyondCalculator(
            f"the working needs more than the {CALCULATOR_FIGURES} significant figures of a calculator",
            "Use less extreme numbers, write the formula so that it subtracts no nearly equal values, "
            'or set answer = "exact".',
            plan.file,
            "given",
        )
    for check, held in variant.checks:
        if can_redraw and not held:
            raise CheckFailed(f"the check {check.holds} fails", "Mend it or the model.", plan.file, "check")
    return variant


def _assumed_answer(variant: Variant) -> str | None:
    """A name whose assumed value would tell the student what another part asks for."""
    for part in variant.plan.parts:
        for name in filter(variant.plan.model.__contains__, part.ask.assume):
            names = variant.plan.model[name].entry_names
            told = variant.givens[assumed_name(name, part.position)]
            if any(answer.part.entry_names == names and answer.accepts(told) for answer in variant.answers):
                return name
    return None


class Rejections:
    """A tally of the draws of one plan that were turned down."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._fixed = plan, has_fixed_numbers(plan)
        self.counts: Counter[str] = Counter()  # by cause
        self.first_errors: dict[str, ExgenError] = {}  # by cause
        self.failed_checks: list[tuple[ExgenError, Values]] = []

    def add(self, error: ExgenError, drawn: Values) -> None:
        cause = f"{error.field} has no value" if isinstance(error, DomainError) else error.cause
        self.counts[cause] += 1
        self.first_errors.setdefault(cause, error)
        if isinstance(error, CheckFailed) and len(self.failed_checks) < _FAILED_CHECKS_KEPT:
            self.failed_checks.append((error, drawn))

    def explain(self, tries: int) -> ExgenError:
        """The error for a search that has run out of tries."""
        cause = self._cause_to_blame()
        error, cell = self.first_errors[cause], self._plan.scenario.options.cell
        if self._fixed:
            return error
        return type(error)(
            f"no usable numbers in {tries:,} draws: in {self.counts[cause]:,} of them {error.cause}",
            error.remedy or _WIDEN,
            self._plan.file,
            f"cells.{cell}.where" if cell and isinstance(error, Unmet) else error.field,
        )

    def _cause_to_blame(self) -> str:
        """The commonest cause, allowing for the fact that each test hides those that come after it."""
        cause, _ = self.counts.most_common(1)[0]
        if isinstance(self.first_errors[cause], Unmet):
            cause = self._last_condition_reached() or cause
        # Draws that meet every condition and still fail are to blame once they are over half as many.
        later = [other for other, error in self.first_errors.items() if not isinstance(error, Unmet)]
        if sum(self.counts[other] for other in later) > self.counts[cause] / 2:
            return max(later, key=self.counts.__getitem__)
        return cause

    def _last_condition_reached(self) -> str | None:
        """Its cause. Every condition before it was met by some draw."""
        causes = {
            error.condition: cause for cause, error in self.first_errors.items() if isinstance(error, Unmet)
        }
        reached = [causes[text] for text in self._plan.conditions.texts.values() if text in causes]
        return reached[-1] if reached else None
