"""The parts of a formula that a person works out first, as 3 − 1 is in (3 − 1)² = 2²."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from gmpy2 import mpq

from exgen.formula.evaluate import Calculator, Values, calculator
from exgen.formula.numbers import precisely
from exgen.formula.operations.record import BranchKind
from exgen.formula.operations.registry import branch_kind, is_function
from exgen.formula.printed import Printed, as_fraction, literal
from exgen.formula.tree import Node, unsigned, walk

_AWKWARD_DENOMINATOR = 100  # from here on, a fraction is no easier to read than the sum that it came from
_LONGEST_NUMBER = 24  # characters; a longer one makes the stage longer than the substitution
_LONGEST_PRODUCT = 8  # products of rounded values run to ten digits, which nobody would write down


class InnerBracket(NamedTuple):
    tree: Node
    compute: Calculator


def find_brackets(formula: Node) -> list[InnerBracket]:
    trees = _products(formula) or list(_inner_sums(formula))
    return [InnerBracket(tree, calculator(tree)) for tree in dict.fromkeys(trees)]


def _products(formula: Node) -> list[Node]:
    """The terms of a sum of several products, such as each path's share of a gradient."""
    if not formula.is_sum or not _is_by_hand(formula):
        return []
    terms = map(unsigned, formula.args)
    products = [term for term in terms if term.is_product]
    return products if len(products) > 1 else []


def _inner_sums(node: Node) -> Iterator[Node]:
    for arg in node.args:
        if _is_rounding(arg) or (arg.is_sum and _is_by_hand(arg)):
            yield arg
        else:
            yield from _inner_sums(arg)


def _is_rounding(node: Node) -> bool:
    return is_function(node) and branch_kind(node) is BranchKind.STEP


def _is_by_hand(node: Node) -> bool:
    return all(
        part.is_sum or part.is_negation or part.is_product or part.is_name or part.is_number
        for part in walk(node)
    )


def bracket_values(
    brackets: Sequence[InnerBracket], values: Values, hidden: Container[str], as_fractions: bool
) -> list[Printed | None]:
    """None for each that is not worked out. Of several products, all are or none is."""
    shown = [
        None if hidden and _needs_hidden(tree, values, hidden) else _value(compute, values, as_fractions)
        for tree, compute in brackets
    ]
    are_products = brackets[0].tree.is_product
    if are_products and not all(value and len(value.text.lstrip("-")) <= _LONGEST_PRODUCT for value in shown):
        return [None] * len(shown)
    return shown


def _value(compute: Calculator, values: Values, as_fractions: bool) -> Printed | None:
    value = precisely(compute, values)
    if type(value) is not mpq:
        return None
    is_simple = value.denominator < _AWKWARD_DENOMINATOR
    shown = as_fraction(value) if as_fractions and is_simple else literal(value)
    is_awkward = shown.form == "fraction" and not is_simple
    return None if is_awkward or len(shown.unsigned) > _LONGEST_NUMBER else shown


def _needs_hidden(node: Node, values: Values, hidden: Container[str]) -> bool:
    """Whether its value would tell of a hidden one, as that of (? − 0) does and that of 0 · ? does not."""
    if node.is_name:
        return node.value in hidden
    if _is_rounding(node):  # it is shown all the same, since it gives only a range for what is inside
        return False
    in_sight = [arg for arg in node.args if not _needs_hidden(arg, values, hidden)]
    if node.is_product and any(_is_exactly_zero(factor, values) for factor in in_sight):
        return False
    return len(in_sight) < len(node.args)


def _is_exactly_zero(node: Node, values: Values) -> bool:
    value = precisely(calculator(node), values)
    return type(value) is mpq and not value
