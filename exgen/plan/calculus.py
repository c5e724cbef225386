"""Calculus on shaped trees. Whatever is not elementwise is opaque, so SymPy sees a small scalar pattern.

Patterns repeat (every sigmoid layer has the same one), so each is worked out once. SymPy is imported only here.
"""

from exgen.errors import ExgenError
from exgen.formula.operations.contexts import Cancellation
from exgen.formula.operations.logic import denied
from exgen.formula.operations.record import Slope
from exgen.formula.operations.registry import (
    build,
    has_slope,
    is_choice,
    is_comparison,
    is_function,
    operation_of,
    rebuilt,
)
from exgen.formula.tree import (
    ONE,
    PI,
    ZERO,
    Node,
    conditional,
    name,
    names,
    replace,
    rewrite,
    size,
    sum_of,
    walk,
)

_MOST_NODES = 600


class _Pattern:
    """Swaps each opaque part of a formula for a numbered name, and back."""

    def __init__(self, kink: int = 0) -> None:
        self.kink = kink
        self.parts: dict[Node, Node] = {}

    def hide(self, node: Node) -> Node:
        if _is_constant(node):
            return node
        if node.is_spread:
            return self.hide(node.args[0])
        if not isinstance(slope := operation_of(node).derivative, Slope):
            return self.opaque(node)
        if slope.as_conditional:
            return self.hide(slope.as_conditional(node, self.kink))
        if is_choice(node):
            return Node(node.op, (self.opaque(node.args[0]), *map(self.hide, node.args[1:])))
        return Node(node.op, tuple(map(self.hide, node.args)), node.options)

    def opaque(self, node: Node) -> Node:
        return self.parts.setdefault(node, name(f"x{len(self.parts):04}"))

    def reveal(self, pattern: Node) -> Node:
        parts = {hidden: node for node, hidden in self.parts.items()}

        def restore(node: Node) -> Node:
            if not node.args:
                return parts.get(node, node)
            if node.is_conditional and node.args[1:] == (ZERO, ONE) and is_comparison(node.args[0]):
                return conditional(denied(node.args[0]), ONE, ZERO)
            if self.kink and (sloping := operation_of(node).at_sloping_kink):
                return build(sloping, *node.args)
            return rebuilt(node, *node.args)

        return rewrite(pattern, restore)


def _is_constant(node: Node) -> bool:
    return node.is_number or node == PI


def _is_rewritten(node: Node) -> bool:
    slope = operation_of(node).derivative
    return isinstance(slope, Slope) and slope.as_conditional is not None


def operands(node: Node) -> list[Node]:
    """The opaque parts that an elementwise formula varies with."""
    if not has_slope(node):
        return [] if _is_constant(node) else [node]
    varying = node.args[1:] if is_choice(node) else node.args
    return list(dict.fromkeys(operand for arg in varying for operand in operands(arg)))


def partial(formula: Node, by: Node, kink: int = 0, output: Node | None = None) -> Node:
    """The derivative by one operand, entry by entry. `output` is the name that the formula's value has."""
    from exgen.plan import algebra

    if by not in operands(formula):
        return ZERO
    if formula == by:
        return ONE
    output = output if is_function(formula) else None
    if formula.is_sum:  # so that a long sum costs one small derivative, not a long one
        terms = [term for term in formula.args if by in operands(term)]
        formula = sum_of(*terms)
    pattern = _Pattern(kink)
    hidden = pattern.hide(formula)
    if size(hidden) > _MOST_NODES:  # as after several derivatives of derivatives
        raise ExgenError("a formula is too long to differentiate", "Name some of its parts under [model].")
    named = pattern.opaque(output).value if output else None
    return pattern.reveal(algebra.differentiate(hidden, pattern.opaque(by).value, named))


def tidy(formula: Node) -> Node:
    from exgen.plan import algebra

    if any(map(_is_rewritten, walk(formula))):  # they would come back as conditionals
        return formula
    pattern = _Pattern()
    return pattern.reveal(algebra.tidy(pattern.hide(formula)))


def cancel(left: Node, right: Node) -> Cancellation | None:
    from exgen.plan import algebra

    divides = any(node.is_quotient for factor in (left, right) for node in walk(factor))
    if not divides or set(names(left)).isdisjoint(names(right)):
        return None
    pattern = _Pattern()
    found = algebra.cancel(pattern.hide(left), pattern.hide(right))
    return Cancellation(*map(pattern.reveal, found)) if found else None


def coefficient(formula: Node, of: Node) -> Node | None:
    """k, if the formula is k times one of its operands."""
    slope = partial(formula, of)
    return slope if of not in operands(slope) and tidy(replace(formula, {of: ZERO})) == ZERO else None
