"""Limits, found by SymPy and confirmed by walking towards the point."""

from functools import lru_cache

import gmpy2
from gmpy2 import mpq
from msgspec import Struct

from exgen.errors import CheckFailed, ExgenError
from exgen.formula.branches import smooth
from exgen.formula.evaluate import Values, calculator
from exgen.formula.numbers import MOST_BITS, Number
from exgen.formula.tree import Node, constant, name, names, negation, number, replace, size, typeset
from exgen.plan.calls import require_scalar
from exgen.plan.resolve import Resolver
from exgen.plan.work_limit import work_limit

_MOST_NODES = 80
_SMALLER = "Take the limit of a smaller part."
INFINITY = typeset(r"\infty")


class Limit(Struct, frozen=True):
    of: Node  # as the author named it
    formula: Node  # written out down to the givens
    variable: str
    point: Number  # ±inf as a float

    def side(self, values: Values) -> int:
        """The limit is approached from where the variable now stands."""
        return -1 if values[self.variable] < self.point else 1

    def substituted(self, values: Values) -> Node:
        others = {
            name(entry): number(values[entry]) for entry in names(self.formula) if entry != self.variable
        }
        return replace(self.formula, others)

    def value(self, values: Values) -> Node:
        """A closed form, or ±`INFINITY`."""
        return _limit(self.substituted(values), self.variable, self.point, self.side(values))


def read_limit(resolver: Resolver, call: Node) -> Limit | None:
    if not call.calls("limit"):
        return None
    points = {name("inf"): float("inf"), negation(name("inf")): float("-inf")}
    point = points.get(call.args[2], constant(call.args[2])) if len(call.args) == 3 else None
    if point is None or not call.args[1].is_name:
        raise ExgenError(
            "limit takes a formula, a name and a number", "Write limit(L, p, 0) or limit(L, z, -inf)."
        )
    of, variable = (require_scalar(resolver.whole(arg), "this side of the limit") for arg in call.args[:2])
    formula = name(resolver.entries(of)[0])
    for line in reversed(resolver.model.lines(names(formula), resolver.model.worked)):
        if line.name != variable.value:
            formula = replace(formula, {name(line.name): line.formula})
        if size(formula) > _MOST_NODES:
            raise ExgenError("the formula is too long to take its limit", _SMALLER)
    return Limit(of, formula, variable.value, point)


@lru_cache(maxsize=1024)
def _limit(formula: Node, variable: str, point: Number, side: int) -> Node:
    import sympy

    from exgen.plan.sympy_convert import Converter

    endless = isinstance(point, float)
    far, near = (
        -side * mpq(d) if endless else point + side * mpq(1, 10**d)
        for d in ((100, 200) if endless else (20, 60))
    )
    with gmpy2.context(precision=MOST_BITS), work_limit("this limit takes too long to find", _SMALLER):
        first, second = (calculator(formula)({variable: x}) for x in (far, near))
        converter = Converter(literal=True)
        expr = converter.to_sympy(smooth(formula, {variable: near}))
        target = -side * sympy.oo if endless else converter.to_sympy(number(point))
        try:
            found = sympy.limit(expr, converter.to_sympy(name(variable)), target, "+" if side > 0 else "-")
        except (NotImplementedError, ValueError, sympy.PoleError):
            found = sympy.nan
        if found.has(sympy.AccumBounds):
            raise ExgenError(
                "there is no limit, since the formula keeps oscillating", "Ask for its value at a point."
            )
        if found in (sympy.oo, -sympy.oo):
            result = INFINITY if found > 0 else negation(INFINITY)
            confirmed = (second - first) * (1 if found > 0 else -1) > 0
        elif confirmed := bool(found.is_real):
            result = converter.to_node(found)
            value = calculator(result)({})
            confirmed = abs(second - value) <= min(
                abs(first - value) + mpq(1, 10**100), (1 + abs(value)) / 10
            )
    if not confirmed:
        raise CheckFailed(
            "the limit could not be found and confirmed", "Ask for the value near the point instead."
        )
    return result
