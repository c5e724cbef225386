"""Closed forms such as ln 2 and e²/(e² + e + 1), for working that needs no calculator."""

from functools import lru_cache

from exgen.errors import ExgenError
from exgen.formula.tree import Node, size

_MOST_NODES = 90


@lru_cache(maxsize=4096)
def closed_form(formula: Node) -> Node:
    """The shortest of a few equal forms of a formula in numbers alone."""
    import sympy

    from exgen.plan.bridge import Bridge

    if size(formula) <= 4 * _MOST_NODES:
        bridge = Bridge(literal=True)
        expr = bridge.to_sympy(formula)
        forms = [expr, sympy.together(expr), sympy.factor_terms(sympy.together(expr))]
        if expr.has(sympy.log):
            split = sympy.expand_log(expr, force=False)
            forms += [split, sympy.expand_mul(split), sympy.expand_log(expr, factor=True)]
        if size(formula) <= _MOST_NODES:
            top, bottom = sympy.fraction(forms[1])
            forms.append(sympy.expand_mul(top) / bottom)
        if size(best := min(map(bridge.to_node, forms), key=size)) <= _MOST_NODES:
            return best
    raise ExgenError(
        "the exact answer is too long to write down",
        "Ask for this part as a decimal or a formula, or let it assume an earlier value.",
    )
