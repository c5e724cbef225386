"""How far a student who rounds along the way can stray.

Rounding to s significant figures moves a value by at most 5·10⁻ˢ of itself. We follow that through every
operation, to first order, in units of 5·10⁻ˢ. One pass then gives a bound for every s, and it holds wherever the
student rounds and however many more figures they keep.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import gmpy2
from gmpy2 import mpq

from exgen.formula.evaluate import Line, Values, calculator
from exgen.formula.functions import FUNCTIONS, power
from exgen.formula.numbers import EXACT_ZERO, DomainError, Number, Pole, difference, precisely, ten
from exgen.formula.tree import COMPARISONS, Node, walk
from exgen.plan.plan import Plan
from exgen.variant.exact_working import irrational_givens

Follower = Callable[[Values, Values], tuple[Number, Number]]  # values and errors → a value and its error
HALF_DIGIT = 5  # the 5 of 5·10⁻ˢ
_SHORT = 10**6  # nobody rounds an exact value of up to six digits
_CLOSEST = "closest call"


class Errors(NamedTuple):
    bounds: list[
        list[Number]
    ]  # for each part and entry, over both routes: with factors cancelled and without
    closest: (
        Number  # the largest ratio of an error to the gap in a comparison, since a flipped branch is a jump
    )


def rounding_errors(plan: Plan, values: Values) -> Errors:
    errors = line_errors(plan, values, {})
    bounds = [[errors.get(key, 0) for key in part.keys] for part in plan.parts]
    if patched := plan.uncancelled:
        with suppress(DomainError):  # 0/0, which only cancelling gets round
            errors = precisely(_follow, patched.changed.values(), dict(values), errors, True)
            for mine, part in zip(bounds, patched.parts, strict=True):
                mine[:] = [max(bound, errors.get(key, 0)) for bound, key in zip(mine, part.keys, strict=True)]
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
    for key, formula, inputs, compute in lines:
        for left, right in _comparisons(formula):
            _note_margin(left, right, values, errors)
        if not any(map(errors.get, inputs)) and _is_short(value := compute(values) if anew else values[key]):
            errors[key] = 0
        else:
            value, errors[key] = _follower(formula)(values, errors)
        if anew:
            values[key] = value
        if at_least:
            errors[key] = max(errors[key], at_least.get(key, 0))
    return errors


@lru_cache(maxsize=50_000)
def _comparisons(formula: Node) -> list[tuple[Follower, Follower]]:
    pairs: list[tuple[Node, ...]] = []
    for node in walk(formula):
        if node.op in COMPARISONS:
            pairs.append(node.args)
        elif node.op == "which":
            pairs += [(node.args[0], item) for item in node.args[1:]]
        elif node.op in ("floor", "ceil"):
            pairs += [(node.args[0], Node(op, node.args)) for op in ("floor", "ceil")]
    return [(_follower(left), _follower(right)) for left, right in dict.fromkeys(pairs)]


def _note_margin(left: Follower, right: Follower, values: Values, errors: Values) -> None:
    with suppress(DomainError):  # on a branch that is not taken
        (a, error_a), (b, error_b) = left(values, errors), right(values, errors)
        if (error_a or error_b) and (gap := difference(a, b)):
            errors[_CLOSEST] = max(errors[_CLOSEST], (error_a + error_b) / abs(gap))


def _is_short(value: Number) -> bool:
    if type(value) is not mpq or 10**12 % value.denominator:
        return False
    return not value or abs(gmpy2.remove(value.numerator * 10**12 // value.denominator, 10)[0]) < _SHORT


@lru_cache(maxsize=50_000)
def _follower(node: Node) -> Follower:
    op = node.op
    if op == "name":
        key = node.value
        return lambda values, errors: (values[key], errors.get(key, 0))
    if op in ("num", "which"):
        exact = calculator(node)
        return lambda values, _: (exact(values), 0)
    if op == "pi":
        return lambda *_: _own(gmpy2.const_pi(), 0)
    if op in ("if", "pick"):
        select, branches = calculator(node.args[0]), [_follower(arg) for arg in node.args[1:]]
        if op == "if":
            return lambda values, errors: branches[not select(values)](values, errors)
        return lambda values, errors: branches[int(select(values)) - node.value](values, errors)
    parts = [_follower(arg) for arg in node.args]
    combine = _RULES.get(op) or _function_rule(op)
    exact_zero = calculator(node)

    def follow(values: Values, errors: Values) -> tuple[Number, Number]:
        try:
            return combine(*[part(values, errors) for part in parts])
        except Pole:  # either a zero factor removes it, as in 0·ln 0, or this raises it again
            return exact_zero(values), 0

    return follow


Pair = tuple[Number, Number]


def _own(value: Number, error: Number) -> Pair:
    """Add the rounding of this result itself."""
    return (value, error + abs(value)) if error or not _is_short(value) else (value, 0)


def _add(*terms: Pair) -> Pair:
    value, error = terms[0]
    for term, term_error in terms[1:]:
        value, error = _own(value + term, error + term_error)
    return value, error


def _multiply(*factors: Pair) -> Pair:
    value, error = factors[0]
    for factor, factor_error in factors[1:]:
        value, error = _own(value * factor, error * abs(factor) + factor_error * abs(value))
    return (value, error) if value or error else (EXACT_ZERO, 0)


def _divide(top: Pair, bottom: Pair) -> Pair:
    if not bottom[0]:
        raise Pole("division by zero")
    value = top[0] / bottom[0]
    return _own(value, (top[1] + bottom[1] * abs(value)) / abs(bottom[0]))


def _power(base: Pair, exponent: Pair) -> Pair:
    value = power(base[0], exponent[0])
    if not base[0]:
        return value, base[1]
    relative = base[1] * abs(exponent[0] / base[0]) + (
        exponent[1] and exponent[1] * abs(gmpy2.log(abs(base[0])))
    )
    return _own(value, relative * abs(value))


def _function_rule(op: str) -> Callable[..., Pair]:
    apply, gain = FUNCTIONS[op].apply, FUNCTIONS[op].gain
    # These are keyed in as several operations, each of which may be rounded.
    roundings = (
        3 if FUNCTIONS[op].spelt_out or op == "tanh" else 0 if op in ("relu", "abs", "floor", "ceil") else 1
    )

    def rule(argument: Pair) -> Pair:
        value = apply(argument[0])
        error = argument[1] and argument[1] * abs(gain(argument[0], value))
        return (value, error + roundings * abs(value)) if error or not _is_short(value) else (value, 0)

    return rule


_RULES: dict[str, Callable[..., Pair]] = {
    "add": _add,
    "mul": _multiply,
    "div": _divide,
    "pow": _power,
    "neg": lambda term: (-term[0], term[1]),
    "max": lambda *items: (max(value for value, _ in items), max(error for _, error in items)),
    "min": lambda *items: (min(value for value, _ in items), max(error for _, error in items)),
}
