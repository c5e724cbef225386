"""A scalar formula's value, with a bound on how far rounding along the way can move it.

Rounding to s significant figures moves a value by at most 5·10⁻ˢ of itself. Each operation's rule follows that to
first order, in units of 5·10⁻ˢ, so one pass gives a bound for every s.
"""

from collections.abc import Callable
from functools import lru_cache

import gmpy2
from gmpy2 import mpq

from exgen.formula.evaluate import Values, calculator
from exgen.formula.numbers import Number, Pole
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node

Estimate = tuple[Number, Number]  # a value and its error
Follower = Callable[[Values, Values], Estimate]  # from the values and the errors of the names

# Nobody rounds an exact value of up to six digits, unless they lie beyond the twelfth decimal place.
_SHORT_BELOW, _SHORT_SCALE = 10**6, 10**12


@lru_cache(maxsize=50_000)
def follower(node: Node) -> Follower:
    return operation_of(node).error(node)


def is_short(value: Number) -> bool:
    if type(value) is not mpq or _SHORT_SCALE % value.denominator:
        return False
    if not value:
        return True
    digits, _ = gmpy2.remove(value.numerator * _SHORT_SCALE // value.denominator, 10)
    return bool(abs(digits) < _SHORT_BELOW)


def with_own_rounding(value: Number, error: Number) -> Estimate:
    """Add the rounding of this result itself."""
    return (value, error + abs(value)) if error or not is_short(value) else (value, 0)


def exact(node: Node) -> Follower:
    """The rule of an operation whose value is never rounded."""
    compute = calculator(node)
    return lambda values, _: (compute(values), 0)


def propagated(combine: Callable[..., Estimate]) -> Callable[[Node], Follower]:
    """The rule that combines the estimates of a node's operands."""

    def rule(node: Node) -> Follower:
        operands, compute = [follower(arg) for arg in node.args], calculator(node)

        def follow(values: Values, errors: Values) -> Estimate:
            try:
                return combine(*[operand(values, errors) for operand in operands])
            except Pole:  # either a zero factor removes it, as in 0·ln 0, or this raises it again
                return compute(values), 0

        return follow

    return rule
