"""Closed forms such as ln 2 and e²/(e² + e + 1), for working that needs no calculator."""

from contextlib import suppress
from functools import lru_cache
from math import prod

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.evaluate import calculator
from exgen.formula.numbers import Number, Pole
from exgen.formula.operations.registry import is_function, operation_of
from exgen.formula.parse import instantiate
from exgen.formula.tree import (
    PI,
    Node,
    constant,
    minus,
    nesting,
    number,
    quotient,
    rewrite,
    size,
    times,
    total,
    walk,
)
from exgen.plan.work_limit import work_limit

_MOST_NODES = 90  # in an answer
_MOST_NODES_BEFORE = 4 * _MOST_NODES  # nothing longer is likely to shrink enough
_MOST_NESTING = 6  # SymPy takes twice as long to order a sum with each function round it
# Combining logarithms makes exponents of their factors, so those must be small.
_FACTORS_BELOW, _MOST_DENOMINATOR = 10, 1000
_TOO_LONG = (
    "the exact answer is too long to write down",
    "Ask for this part as a decimal or a formula, or let it assume an earlier value.",
)


@lru_cache(maxsize=4096)
def closed_form(formula: Node, fractions: bool) -> Node:
    """The shortest of a few equal forms of a formula in numbers alone, with 3/5 or else 0.6."""
    small = size(formula) <= _MOST_NODES_BEFORE and nesting(formula, is_function) <= _MOST_NESTING
    if small and size(best := _shortest(rewrite(formula, _folded))) <= _MOST_NODES:
        return rewrite(best, _as_fraction) if fractions else best
    raise ExgenError(*_TOO_LONG)


def _shortest(formula: Node) -> Node:
    import sympy

    from exgen.plan.sympy_convert import Converter

    with work_limit(*_TOO_LONG):
        converter = Converter(literal=True)
        expr = converter.to_sympy(formula)
        fraction = sympy.together(expr)
        forms = [expr, fraction, sympy.factor_terms(fraction)]
        if expr.has(sympy.log):
            split = sympy.expand_log(expr, force=False)
            forms += [split, sympy.expand_mul(split), sympy.expand_log(expr, factor=True)]
            factors = (k for k in expr.atoms(sympy.Rational) if not expr.has(sympy.log(k)))
            if all(abs(k) < _FACTORS_BELOW and k.q <= _MOST_DENOMINATOR for k in factors):
                forms.append(sympy.logcombine(expr))
        if size(formula) <= _MOST_NODES:
            top, bottom = sympy.fraction(fraction)
            forms.append(sympy.expand_mul(top) / bottom)
        # On a tie the formula stays as it is, rather than come back reordered.
        return min([formula, *map(converter.to_node, forms)], key=_length)


def _length(formula: Node) -> tuple[int, Number]:
    """√3/2 is preferred to sin(π/3), and 2π/3 to 4π/6."""
    nodes = list(walk(formula))
    numbers = sum(node.value for node in nodes if node.is_number) if PI in nodes else 0
    extra = sum(form.extra_length for node in nodes if (form := operation_of(node).sympy))
    return len(nodes) + extra, numbers


def _as_fraction(node: Node) -> Node:
    if node.is_number and node.value.denominator > 1:
        return quotient(number(node.value.numerator), number(node.value.denominator))
    return node


def _folded(node: Node) -> Node:
    """Work out whatever is rational, and leave the rest in its order."""
    operation = operation_of(node)
    if operation.teaching.spelt_out and operation.sympy and not operation.sympy.name:
        return rewrite(instantiate(operation.teaching.spelt_out, x=node.args[0]), _folded)
    rational = [value for arg in node.args if (value := constant(arg)) is not None]
    rest = [arg for arg in node.args if constant(arg) is None]
    if node.is_product:
        return times(number(prod(rational)), *rest)
    if node.is_sum:
        return total(node.args if len(rational) < 2 else [*rest, number(sum(rational))])
    if node.is_negation:
        (inner,) = node.args
        form = operation_of(inner).sympy
        neater = form.negated(inner) if form and form.negated else None
        return neater or minus(inner)
    if node.args and not rest:
        with suppress(Pole):  # the factor of zero beside it will remove it
            return number(value) if type(value := calculator(node)({})) is mpq else node
    return node
