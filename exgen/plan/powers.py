"""Refusing a `^` that was surely meant as matrix algebra. It works entry by entry, so the key would be wrong."""

from collections.abc import Callable

from exgen.errors import ExgenError, located
from exgen.formula.tree import ONE, Node, owner, walk
from exgen.plan.resolve import Resolver

_REMEDY = (
    "Write inv(A) for the inverse, or matpow(A, 2) for the product A @ A. "
    "If you do mean each entry, write 1/A, A*A or sqrt(A)."
)


def check_model(resolver: Resolver) -> None:
    """An author's mistakes are left alone, since a student may well square a matrix entry by entry."""
    scenario = resolver.scenario
    for name in scenario.names:
        quantity = resolver.model[name]
        with located(scenario.question.file, scenario.fields[name]):
            for formula in filter(None, (quantity.defining_formula, quantity.formula)):
                check_formula(resolver, formula)


def check_formula(resolver: Resolver, formula: Node) -> None:
    for node in walk(resolver.symbols.as_written(formula)):
        if _is_power(node) and _may_be_negative(resolver, node.args[1]):
            raise _refusal("has a negative exponent")
        if node.is_matrix_product and any(_comes_from_power(resolver, arg, _is_linear) for arg in node.args):
            raise _refusal("feeds @")


def check_answer(resolver: Resolver, answer: Node) -> None:
    """Adam's v = (1 − β)g² is more than a power, and stays legal."""
    check_formula(resolver, answer)
    if _comes_from_power(resolver, answer, _only_rearranges):
        raise _refusal("is the whole answer")


def _refusal(use: str) -> ExgenError:
    return ExgenError(f"^ works entry by entry, but this power of a square matrix {use}", _REMEDY)


def _is_power(node: Node) -> bool:
    if not node.is_power or node.args[1].shape or node.args[1] == ONE:
        return False
    return len(node.shape) == 2 and node.shape[0] == node.shape[1] > 1


def _only_rearranges(node: Node) -> bool:
    return node.is_negation or node.is_transpose or node.is_index


def _is_linear(node: Node) -> bool:
    """As in (2A² + A)x. A product of two arrays shows that the author thinks in entries."""
    if node.is_product:
        return sum(bool(arg.shape) for arg in node.args) == 1
    if node.is_quotient:
        return not node.args[1].shape
    return node.is_sum or _only_rearranges(node)


def _comes_from_power(resolver: Resolver, node: Node, passes: Callable[[Node], bool]) -> bool:
    """Whether only names, and operations that `passes` lets through, stand between a power and this node."""
    seen, stack = set(), [node]
    while stack:
        if (node := stack.pop()) in seen:
            continue
        seen.add(node)
        if _is_power(node):
            return True
        if node.is_name:
            stack += filter(None, [_authored(resolver, node)])
        elif passes(node):
            stack += node.args
    return False


def _authored(resolver: Resolver, name: Node) -> Node | None:
    """The author's formula for a name. The powers in a derived gradient are exgen's own."""
    quantity = resolver.model[owner(name.value)]
    if quantity.role in ("local", "gradient"):
        return None
    return quantity.call or quantity.defining_formula or quantity.formula


def _may_be_negative(resolver: Resolver, exponent: Node) -> bool:
    """As far as can be told before any numbers are drawn: −1, −k/2, or a k that can be below zero."""
    if not exponent.is_name:
        return exponent.is_negation or (
            (exponent.is_product or exponent.is_quotient)
            and any(_may_be_negative(resolver, arg) for arg in exponent.args)
        )
    if given := resolver.scenario.givens.get(exponent.value):
        return bool(given.least < 0)
    formula = _authored(resolver, exponent)
    return formula is not None and _may_be_negative(resolver, formula)
