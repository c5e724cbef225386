"""The numbers that the solution prints. Each line is computed from the printed numbers before it.

So every line survives a calculator, and we search for the fewest guard digits that still reach the right answers.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import gmpy2
from gmpy2 import mpq

from exgen.errors import CheckFailed
from exgen.formula.branches import smooth
from exgen.formula.evaluate import Line, Values, calculator
from exgen.formula.numbers import (
    DomainError,
    Number,
    exact_places,
    magnitude,
    places_for,
    precisely,
    rounded,
    settle,
    ten,
)
from exgen.formula.printed import Printed, as_fraction, in_places, literal
from exgen.formula.tree import Node, name, number, owner, position, replace
from exgen.plan.plan import Plan
from exgen.variant.answer import Answer
from exgen.variant.exact import closed_form

# Fractions are the last resort but for absurd guard digits: 1/3 × 0.165 is a tie that no digits reach.
_ATTEMPTS = [(guard, False) for guard in range(7)] + [(guard, True) for guard in (*range(9), 12, 16, 24, 40)]
_SMALL, _NEAR_ONE, _HUGE = ten(-1), 1 - ten(-3), ten(18)


class LineResult(NamedTuple):
    """How one line's value is printed."""

    places: int | None  # None for an exact value that is printed in full
    equal: bool  # whether it is exactly what the line's printed numbers give
    rounded: bool  # whether it differs from the true value


@dataclass
class WorkedValues:
    values: Values  # as printed
    guard: int = 0
    results: dict[str, LineResult] = field(default_factory=dict)
    closed: dict[str, Node] = field(default_factory=dict)  # irrational values that are kept exact
    fractions: set[str] = field(default_factory=set)  # exact values that print as 1/4 rather than 0.25

    def printed(self, key: str) -> Printed:
        result, value = self.results.get(key), self.values[key]
        if result and result.places is not None:
            return in_places(value, result.places)
        return as_fraction(value) if key in self.fractions else literal(value)

    def is_rounded(self, key: str) -> bool:
        return key in self.results and self.results[key].rounded


def carry(
    lines: list[Line], exact: list[Line], truth: Values, answers: list[Answer], least_guard: int = 0
) -> WorkedValues:
    """The `exact` lines are never rounded. `truth` has every line's true value."""
    start = _exactly(exact, truth)
    lines = [line for line in lines if line.key not in start.results]
    decimal = [answer for answer in answers if answer.part.kind == "decimal"]
    targets = [target for a in decimal for target in zip(a.part.keys, a.places, a.key, strict=True)]
    asked: dict[str, int] = {}
    for key, places, _ in targets:
        asked[key] = max(places, asked.get(key, places))
    base = max([2, *(answer.part.ask.figures or answer.part.decimals for answer in decimal)])
    reused = {key for line in lines for key in line.inputs}
    for guard, fractions in _ATTEMPTS:
        if guard < least_guard:
            continue
        working = WorkedValues(dict(start.values), guard, dict(start.results), start.closed, start.fractions)
        try:
            _work(working, lines, base + guard, fractions, asked, reused)
        except DomainError:  # such as 1 − ŷ rounded away to nothing
            continue
        if all(rounded(working.values[key], places) == right for key, places, right in targets):
            return working
    raise CheckFailed(
        "no rounding of the working reaches the right answer", "Ask for other decimals, or an exact answer."
    )


def _work(
    working: WorkedValues,
    lines: list[Line],
    places: int,
    fractions: bool,
    asked: Mapping[str, int],
    reused: set[str],
) -> None:
    values, results, truth = working.values, working.results, dict(working.values)
    rational = all(type(truth[line.key]) is mpq for line in lines)
    for key, formula, inputs, compute in lines:
        if formula.op == "name" and inputs[0] in results:  # another name for a value, printed the same way
            values[key], results[key] = values[inputs[0]], results[inputs[0]]._replace(equal=True)
            continue
        inherited = any(results[source].rounded for source in inputs if source in results)
        value = _settled(compute, values) if inherited else truth[key]
        needed = exact_places(value)
        last = key in asked and key not in reused
        if last and inherited and position(key):  # the entries of an answer all get the same places
            whole = False
        elif needed is not None:
            whole = needed <= (places if inherited else max(places + 2, 8))
        else:
            whole = (
                type(value) is mpq
                and not inherited
                and key in reused
                and _is_simple(value, inputs, values, rational)
            )
        if whole or (fractions and type(value) is mpq and value.denominator < 10**15):
            values[key], results[key] = value, LineResult(None, True, value != truth[key])
        else:
            kept = asked[key] if last else _places(value, places)
            kept = max(kept, asked.get(key, kept))
            values[key] = rounded(value, kept)
            equal = values[key] == value
            results[key] = LineResult(kept, equal, values[key] != truth[key])


def _is_simple(fraction: Number, inputs: tuple[str, ...], values: Values, rational: bool) -> bool:
    """A small ratio of whole numbers, such as 3/7, reads better than its digits. So does any small
    fraction in a `rational` working, which then stays exact to the end."""
    small = fraction.denominator < 50 and abs(fraction.numerator) < 50
    return bool(small and (rational or all(values[key] == int(values[key]) for key in inputs)))


def _settled(compute: Callable[[Values], Number], values: Values) -> Number:
    return precisely(lambda: settle(compute(values)))


def _places(value: Number, places: int) -> int:
    """Tiny values keep significant figures, and so does the gap between 1 and a value next to it."""
    size = abs(mpq(value))
    if size > _HUGE:
        return places_for(value, places + 1)
    if 0 < size < _SMALL:
        return max(places, places - 2 - magnitude(size), 1 - magnitude(size))
    if _NEAR_ONE < size < 2 - _NEAR_ONE and size != 1:
        return max(places, max(places - 3, 1) - magnitude(size - 1))
    return places


def irrational_givens(plan: Plan, values: Values) -> list[Line]:
    """Such as a logit of ln 3, which is printed in that form."""
    lines = (line for line in plan.conditions.computation.lines if type(values[line.key]) is not mpq)
    return [line for line in lines if plan.model[owner(line.key)].role == "given"]


def beside_fractions(plan: Plan, values: Values) -> set[str]:
    """The entries of a computed given that print as fractions because another must: (1/12, 1/4), not 0.25."""
    keys = [
        line.key
        for line in plan.conditions.computation.lines
        if position(line.key) and type(values[line.key]) is mpq
    ]
    arrays = {owner(key) for key in keys if exact_places(values[key]) is None}
    return {key for key in keys if owner(key) in arrays and plan.model[owner(key)].role == "given"}


def _exactly(lines: list[Line], truth: Values) -> WorkedValues:
    working = WorkedValues(dict(truth))
    computed = {line.key for line in lines}
    whole = all(truth[key].denominator == 1 for line in lines for key in line.inputs if key not in computed)
    for line in lines:
        working.results[line.key] = LineResult(None, True, False)
        if type(truth[line.key]) is not mpq:
            inputs = {
                name(key): working.closed.get(key) or number(working.values[key]) for key in line.inputs
            }
            with gmpy2.context(precision=truth[line.key].precision):
                form = closed_form(replace(smooth(line.formula, truth), inputs), whole)
                value = calculator(form)({})
            if abs(value - truth[line.key]) > abs(value) / 10**20:
                raise CheckFailed(
                    "an exact form disagrees with its decimal value", "Ask for a decimal answer."
                )
            if type(value) is mpq:
                working.values[line.key] = value
            else:
                working.closed[line.key] = form
        if whole:
            working.fractions.add(line.key)
    return working
