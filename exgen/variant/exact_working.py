"""The part of a working that is never rounded: the givens, and the lines that lead to an exact answer."""

from collections.abc import Iterable

import gmpy2
from gmpy2 import mpq

from exgen.errors import CheckFailed
from exgen.formula.branches import smooth
from exgen.formula.evaluate import Line, Values, calculator
from exgen.formula.numbers import exact_places
from exgen.formula.tree import name, number, owner, position, replace
from exgen.plan.plan import Plan
from exgen.variant.exact import closed_form
from exgen.variant.working import LineResult, WorkedValues

_IN_FULL = LineResult(places=None, equal=True, rounded=False)
# A closed form must match its decimal value to one part in this. Both have over 50 digits, so only a wrong form fails.
_AGREEMENT = 10**20


def exact_working(plan: Plan, lines: Iterable[Line], truth: Values) -> WorkedValues:
    """These lines as fractions or closed forms. `truth` has every line's true value."""
    lines = [*irrational_givens(plan, truth), *lines]
    working = WorkedValues(dict(truth), fractions=_givens_beside_fractions(plan, truth))
    in_fractions = _start_from_whole_numbers(lines, truth)
    for line in lines:
        working.results[line.name] = _IN_FULL
        if type(truth[line.name]) is not mpq:
            _add_closed_form(working, line, truth, in_fractions)
        if in_fractions:
            working.fractions.add(line.name)
    return working


def irrational_givens(plan: Plan, values: Values) -> list[Line]:
    """Such as a logit of ln 3, which is printed in that form."""
    return [line for line in plan.conditions.given_lines if type(values[line.name]) is not mpq]


def _givens_beside_fractions(plan: Plan, values: Values) -> set[str]:
    """The entries of a computed given that print as fractions because another must: (1/12, 1/4), not 0.25."""
    lines = plan.conditions.given_lines
    entries = [line.name for line in lines if position(line.name) and type(values[line.name]) is mpq]
    with_fractions = {owner(entry) for entry in entries if exact_places(values[entry]) is None}
    return {entry for entry in entries if owner(entry) in with_fractions}


def _start_from_whole_numbers(lines: list[Line], truth: Values) -> bool:
    """If so, a quarter reads best as 1/4. Beside givens such as 0.5, it reads best as 0.25."""
    computed = {line.name for line in lines}
    return all(truth[used].denominator == 1 for line in lines for used in line.inputs if used not in computed)


def _add_closed_form(working: WorkedValues, line: Line, truth: Values, in_fractions: bool) -> None:
    true = truth[line.name]
    inputs = {name(used): working.closed.get(used) or number(working.values[used]) for used in line.inputs}
    with gmpy2.context(precision=true.precision):
        form = closed_form(replace(smooth(line.formula, truth), inputs), in_fractions)
        value = calculator(form)({})
    if abs(value - true) > abs(value) / _AGREEMENT:
        raise CheckFailed("an exact form disagrees with its decimal value", "Ask for a decimal answer.")
    if type(value) is mpq:  # it is rational after all, as exp(−ln 3) is
        working.values[line.name] = value
    else:
        working.closed[line.name] = form
