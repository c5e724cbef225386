"""How far a student who rounds along the way can stray.

Errors are followed from line to line, in the units of `formula/error_bounds.py`. The bound holds wherever the
student rounds, and however many more significant figures they keep.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct

from exgen.formula.error_bounds import Follower, follower, is_short
from exgen.formula.evaluate import Line, Values
from exgen.formula.numbers import DomainError, Number, difference, precisely, ten
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, walk
from exgen.plan.plan import Plan
from exgen.variant.exact_working import irrational_givens

HALF_DIGIT = 5  # the 5 of 5·10⁻ˢ
_CLOSEST = "closest call"


class Errors(Struct, frozen=True):
    bounds: list[list[Number]]  # for each part and entry, whether or not the student cancels factors
    closest: Number  # the largest ratio of an error to the gap in a comparison; a flipped branch is a jump


def rounding_errors(plan: Plan, values: Values) -> Errors:
    errors = line_errors(plan, values, {})
    bounds = [[errors.get(name, 0) for name in part.entry_names] for part in plan.parts]
    if patched := plan.uncancelled:
        with suppress(DomainError):  # 0/0, which only cancelling gets round
            errors = precisely(_follow, patched.changed.values(), dict(values), errors, True)
            for entries, part in zip(bounds, patched.parts, strict=True):
                entries[:] = [
                    max(bound, errors.get(name, 0))
                    for bound, name in zip(entries, part.entry_names, strict=True)
                ]
    return Errors(bounds, errors[_CLOSEST])


def in_figures(error: Number, figures: int) -> Number:
    """The size of an error for a student who keeps so many significant figures."""
    return HALF_DIGIT * error * ten(-figures)


def line_errors(plan: Plan, values: Values, at_least: Values) -> Values:
    """The bound for each line of the working. `at_least` has the errors that some lines start with."""
    lines = [*irrational_givens(plan, values), *plan.working]
    return precisely(_follow, lines, values, {_CLOSEST: 0}, False, at_least)


def _follow(
    lines: Iterable[Line], values: Values, known: Values, anew: bool = False, at_least: Values | None = None
) -> Values:
    errors = dict(known)
    for name, formula, inputs, compute in lines:
        for left, right in _comparisons(formula):
            _note_margin(left, right, values, errors)
        if not any(map(errors.get, inputs)) and is_short(value := compute(values) if anew else values[name]):
            errors[name] = 0
        else:
            value, errors[name] = follower(formula)(values, errors)
        if anew:
            values[name] = value
        if at_least:
            errors[name] = max(errors[name], at_least.get(name, 0))
    return errors


@lru_cache(maxsize=50_000)
def _comparisons(formula: Node) -> list[tuple[Follower, Follower]]:
    pairs = [
        pair for node in walk(formula) if (rule := operation_of(node).close_calls) for pair in rule(node)
    ]
    return [(follower(left), follower(right)) for left, right in dict.fromkeys(pairs)]


def _note_margin(left: Follower, right: Follower, values: Values, errors: Values) -> None:
    with suppress(DomainError):  # on a branch that is not taken
        (a, error_a), (b, error_b) = left(values, errors), right(values, errors)
        if (error_a or error_b) and (gap := difference(a, b)):
            errors[_CLOSEST] = max(errors[_CLOSEST], (error_a + error_b) / abs(gap))
