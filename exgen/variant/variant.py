"""A variant: one plan with one set of numbers, solved and checked."""

from dataclasses import dataclass
from functools import cached_property

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.evaluate import Values
from exgen.formula.numbers import DomainError, Number, exact_places, rounded, usual_precision
from exgen.formula.tree import size
from exgen.plan.computation import Computation
from exgen.plan.plan import Plan
from exgen.question.schema import Check
from exgen.variant.answer import Answer
from exgen.variant.exact_working import exact_working, irrational_givens
from exgen.variant.precision import Precision as Precision
from exgen.variant.precision import with_ranges
from exgen.variant.rounded_working import rounded_working
from exgen.variant.working import WorkedValues


class Unmet(ExgenError):
    """The numbers do not meet one of the cell's conditions."""

    condition = ""  # as the author wrote it, unless it is one of exgen's own


@dataclass(eq=False)
class Variant:
    plan: Plan
    values: Values  # the true value of every given and every line that the answers need
    answers: list[Answer]
    working: WorkedValues
    significant_figures: int  # that the student is told to keep; 0 if the question names none
    hidden: list[tuple[str, int]]  # the mistakes that these numbers can't show, each with its part
    checks: list[tuple[Check, bool]]  # the author's checks that apply, and whether each held
    beyond_calculator: int = 0  # the figures that the working needs, where a calculator has too few

    @property
    def precision(self) -> Precision:
        """Solving the same numbers again with this as `stated` gives the same variant."""
        return Precision(self.significant_figures, tuple(answer.asked_places for answer in self.answers))

    @cached_property
    def givens(self) -> dict[str, list[Number]]:
        """Rounded to 20 places where a given, such as ln 3, is irrational."""
        values = self.values | {
            line.name: rounded(self.values[line.name], 20)
            for line in irrational_givens(self.plan, self.values)
        }
        return {
            name: [values[k] for k in self.plan.model[name].entry_names]
            for name in self.plan.statement.consistent_givens
        }


def admit(plan: Plan, drawn: Values) -> Values:
    """The drawn values with the computed givens, if they meet the conditions."""
    values = plan.conditions.computation(drawn)
    for name, text in plan.conditions.texts.items():
        if not values[name]:
            unmet = Unmet(f"the condition {text} does not hold", file=plan.file, field="where")
            unmet.condition = text
            raise unmet
    for given in plan.scenario.computed:
        for name in plan.model[given].entry_names if given in plan.model else ():
            if not _is_short(plan, name, values):
                raise DomainError(
                    f"{given} does not come to a short decimal, fraction or logarithm",
                    "A given is printed exactly. Put this formula under [model].",
                    plan.file,
                    plan.scenario.fields[given],
                )
    plan.conditions.pins.check(values)
    return values


def _is_short(plan: Plan, name: str, values: Values) -> bool:
    if type(values[name]) is not mpq:
        line = plan.correct_lines[name]
        return size(line.formula) <= 8 and all(type(values[used]) is mpq for used in line.inputs)
    places = exact_places(values[name])
    return bool(values[name].denominator < 1000 if places is None else places <= 12)


def solve(plan: Plan, drawn: Values, stated: Precision | None = None) -> Variant:
    """Raises `Unmet`, `DomainError` or `CheckFailed` where the numbers make no variant.

    `stated` is what a paper that is already printed says. The marking then keeps to it.
    """
    try:
        with usual_precision():
            return _variant(plan, plan.computation(admit(plan, drawn)), stated)
    except ExgenError as error:
        error.file = error.file or plan.file
        raise


def _variant(plan: Plan, values: Values, stated: Precision | None) -> Variant:
    answers, wrong, figures = with_ranges(plan, values, stated)
    for answer in answers:
        answer.part.finish(answer, values)
    hidden = []
    for mistake in plan.mistakes:
        for position in mistake.part_positions:
            answer, result = answers[position], wrong[position].get(mistake.name)
            if result is None or answer.accepts(result):
                hidden.append((mistake.name, position))
            elif mistake.authored or result not in answer.mistakes.values():
                answer.mistakes[mistake.name] = result
    working = rounded_working(exact_working(plan, plan.exact_lines, values), plan.working, answers)
    checks = [
        (planned.check, holds(planned.holds, values))
        for planned in plan.commentary.checks
        if not planned.when or holds(planned.when, values)
    ]
    return Variant(plan, values, answers, working, figures.to_keep, hidden, checks, figures.beyond_calculator)


def holds(test: Computation, values: Values) -> bool:
    try:
        return bool(test(values)[test.entry_names[0]])
    except DomainError:
        return False
