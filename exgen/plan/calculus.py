"""Calculus on shaped trees. Whatever is not elementwise is opaque, so SymPy sees a small scalar pattern.

Patterns repeat (every sigmoid layer has the same one), so each is worked out once. SymPy is imported only here.
"""

from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.formula.functions import FUNCTIONS
from exgen.formula.shapes import ARITHMETIC, build
from exgen.formula.tree import (
    COMPARISONS,
    ONE,
    ZERO,
    Node,
    constant,
    contains,
    name,
    names,
    number,
    replace,
    rewrite,
    size,
)

SMOOTH = {*ARITHMETIC, *FUNCTIONS, "if", "max", "min", "pick"}
_MOST_NODES = 600


class Cancellation(NamedTuple):
    left: Node
    right: Node
    factor: Node
    product: Node


class _Pattern:
    """Swaps each opaque part of a formula for a numbered name, and back."""

    def __init__(self, kink: int = 0) -> None:
        self.kink = kink
        self.parts: dict[Node, Node] = {}

    def hide(self, node: Node) -> Node:
        if node.op in ("num", "pi"):
            return node
        if node.op == "spread":
            return self.hide(node.args[0])
        if node.op in ("max", "min", "pick"):
            return self.hide(self._branches(node))
        if node.op not in SMOOTH:
            return self.opaque(node)
        if node.op == "if":
            return Node("if", (self.opaque(node.args[0]), *map(self.hide, node.args[1:])))
        return Node(node.op, tuple(map(self.hide, node.args)), node.value)

    def opaque(self, node: Node) -> Node:
        return self.parts.setdefault(node, name(f"x{len(self.parts):04}"))

    def reveal(self, pattern: Node) -> Node:
        parts = {hidden: node for node, hidden in self.parts.items()}

        def restore(node: Node) -> Node:
            op = "relu_slope_one" if node.op == "relu_slope" and self.kink else node.op
            if op == "if" and node.args[1:] == (ZERO, ONE) and (test := node.args[0]).op in COMPARISONS:
                return build("if", test._replace(op=COMPARISONS[test.op]), ONE, ZERO)
            return build(op, *node.args, value=node.value) if node.args else parts.get(node, node)

        return rewrite(pattern, restore)

    def _branches(self, node: Node) -> Node:
        """A tie goes to the first argument, except that max(0, z) follows ReLU's convention."""
        if node.op == "pick":
            selector, choices, first = node.args[0], node.args[1:], node.value
        elif len(node.args) > 2:
            selector, choices, first = build("which", node, *node.args, value=1), node.args, 1
        else:
            a, b = node.args[::-1] if constant(node.args[0]) is not None else node.args
            strict = constant(b) is not None and not self.kink
            return build(
                "if", build(("g" if node.op == "max" else "l") + ("t" if strict else "e"), a, b), a, b
            )
        tests = [build("eq", selector, number(first + k)) for k in range(len(choices))]
        terms = [build("if", test, choice, ZERO) for test, choice in zip(tests, choices, strict=True)]
        return build("add", *terms)


def operands(node: Node) -> list[Node]:
    """The opaque parts that an elementwise formula varies with."""
    if node.op not in SMOOTH:
        return [] if node.op in ("num", "pi") else [node]
    varying = node.args[1:] if node.op in ("if", "pick") else node.args
    return list(dict.fromkeys(operand for arg in varying for operand in operands(arg)))


def partial(formula: Node, by: Node, kink: int = 0, output: Node | None = None) -> Node:
    """The derivative by one operand, entry by entry. `output` is the name that the formula's value has."""
    from exgen.plan import algebra

    if by not in operands(formula):
        return ZERO
    if formula == by:
        return ONE
    output = output if formula.op in FUNCTIONS else None
    if formula.op == "add":  # so that a long sum costs one small derivative, not a long one
        terms = [term for term in formula.args if by in operands(term)]
        formula = build("add", *terms) if len(terms) > 1 else terms[0]
    pattern = _Pattern(kink)
    hidden = pattern.hide(formula)
    if size(hidden) > _MOST_NODES:  # as after several derivatives of derivatives
        raise ExgenError("a formula is too long to differentiate", "Name some of its parts under [model].")
    named = pattern.opaque(output).value if output else None
    return pattern.reveal(algebra.differentiate(hidden, pattern.opaque(by).value, named))


def tidy(formula: Node) -> Node:
    from exgen.plan import algebra

    if contains(formula, ["max", "min", "pick"]):  # they would come back as conditionals
        return formula
    pattern = _Pattern()
    return pattern.reveal(algebra.tidy(pattern.hide(formula)))


def cancel(left: Node, right: Node) -> Cancellation | None:
    from exgen.plan import algebra

    if not contains(Node("mul", (left, right)), ["div"]) or set(names(left)).isdisjoint(names(right)):
        return None
    pattern = _Pattern()
    found = algebra.cancel(pattern.hide(left), pattern.hide(right))
    return Cancellation(*map(pattern.reveal, found)) if found else None


def coefficient(formula: Node, of: Node) -> Node | None:
    """k, if the formula is k times one of its operands."""
    slope = partial(formula, of)
    return slope if of not in operands(slope) and tidy(replace(formula, {of: ZERO})) == ZERO else None
