"""Carrying a gradient back through one formula over arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any

from exgen.formula.functions import STEPS
from exgen.formula.lower import lower
from exgen.formula.shapes import ARITHMETIC, build, minus, times, total
from exgen.formula.tree import (
    ONE,
    TESTS,
    ZERO,
    Node,
    Shape,
    constant,
    entry_keys,
    indices,
    name,
    names,
    nest,
    number,
    owner,
)
from exgen.plan import calculus
from exgen.plan.model import widened

_FLAT = {*TESTS, *STEPS, "argmax", "argmin", "which", "onehot", "all", "any"}  # their slope is 0


@dataclass(frozen=True)
class Pullback:
    """Finds what a formula adds to the gradient of `target`, given the gradient of the formula's value."""

    target: Node
    kink: int
    first_class: int
    is_softmax: Callable[[str], bool]

    def through(self, formula: Node, gradient: Node, output: Node | None = None) -> Node:
        try:
            return total(self._matrix_form(formula, gradient, output))
        except _NoMatrixForm:
            return self._entry_by_entry(formula, widened(gradient, formula.shape))

    def _matrix_form(self, node: Node, g: Node, output: Node | None = None) -> list[Node]:
        """`g` may be smaller than the node, and then stands for itself repeated."""
        if node == self.target:
            return [g]
        if g == ZERO or node.op in _FLAT or self.target.value not in map(owner, names(node)):
            return []
        if node.op in calculus.SMOOTH:
            slopes = [
                (operand, calculus.partial(node, operand, self.kink, output))
                for operand in calculus.operands(node)
                if self.target.value in map(owner, names(operand))
            ]
            passed = [
                (operand, summed_to(scaled(g, slope), node.shape, operand.shape)) for operand, slope in slopes
            ]
        elif node.op == "inv":  # d(A⁻¹) = −A⁻¹ dA A⁻¹
            flipped = transposed(output or node)
            inner = build("matmul", flipped, widened(g.args[0] if g.op == "neg" else g, node.shape))
            share = build("matmul", inner, flipped)
            passed = [(node.args[0], share if g.op == "neg" else minus(share))]
        else:
            passed = self._structural(node, g)
        return [term for operand, share in passed for term in self._matrix_form(operand, share)]

    def _structural(self, node: Node, g: Node) -> list[tuple[Node, Node]]:
        if not node.args:
            raise _NoMatrixForm
        first = node.args[0]
        if node.op in ("sum", "mean"):
            axis, keep = node.value
            if axis == 1 and not keep and g.shape:
                g = build("column", g)
            if node.op == "mean":
                count = len(indices(first.shape)) if axis is None else first.shape[axis]
                g = calculus.tidy(times(g, build("div", ONE, number(count))))
            return [(first, g)]
        if node.op == "spread":
            return [(first, summed_to(g, node.shape, first.shape))]
        if g.op == "neg":
            return [(operand, minus(share)) for operand, share in self._structural(node, g.args[0])]
        g = widened(g, node.shape)
        if node.op == "transpose":
            return [(first, transposed(g))]
        if node.op == "matmul":
            return list(zip(node.args, _product_rule(first, node.args[1], g), strict=True))
        if node.op == "outer":
            return [
                (first, build("matmul", g, node.args[1])),
                (node.args[1], build("matmul", transposed(g), first)),
            ]
        if node.op == "index" and first.op == "name" and len(first.shape) == 1 and not node.shape:
            chosen = build("onehot", node.args[1], value=(first.shape[0], self.first_class))
            if self.is_softmax(first.value):  # only the chosen entry counts, so p may stand for it
                return [(first, calculus.tidy(times(chosen, _widened_at(g, node, first))))]
            if constant(node.args[1]) is None:
                return [(first, times(g, chosen))]
        raise _NoMatrixForm

    def _entry_by_entry(self, formula: Node, g: Node) -> Node:
        """For convolutions, pooling and picked entries: each entry sums over the outputs that it feeds."""
        terms: dict[str, list[Node]] = {key: [] for key in entry_keys(self.target.value, self.target.shape)}
        for index in indices(formula.shape):
            scalar = lower(formula, index)
            for key in names(scalar):
                if key in terms:
                    terms[key].append(times(lower(g, index), calculus.partial(scalar, name(key), self.kink)))
        return _array(nest([total(parts) for parts in terms.values()], self.target.shape))


class _NoMatrixForm(Exception):
    pass


def _array(entries: Node | list[Any]) -> Node:
    return build("array", *map(_array, entries)) if isinstance(entries, list) else entries


def _widened_at(formula: Node, entry: Node, array: Node) -> Node:
    """The formula with the whole array wherever it uses the entry directly, which is not inside a sum."""
    if formula.op not in ARITHMETIC:
        return array if formula == entry else formula
    return build(formula.op, *(_widened_at(arg, entry, array) for arg in formula.args), value=formula.value)


def transposed(node: Node) -> Node:
    return node.args[0] if node.op == "transpose" else build("transpose", node)


def _product_rule(a: Node, b: Node, g: Node) -> tuple[Node, Node]:
    match len(a.shape), len(b.shape):
        case 1, 1:
            return times(g, b), times(g, a)
        case 2, 1:
            return build("outer", g, b), build("matmul", transposed(a), g)
        case 1, 2:
            return build("matmul", g, transposed(b)), build("outer", a, g)
    return build("matmul", g, transposed(b)), build("matmul", transposed(a), g)


def scaled(g: Node, slope: Node) -> Node:
    """Their product, with a constant such as 1/3 worked into it."""
    product = times(g, slope)
    return product if g.op == "name" or g == ONE else calculus.tidy(product)


def summed_to(share: Node, shape: Shape, target: Shape) -> Node:
    """What was repeated on the way forward is summed on the way back."""
    if shape == target or share == ZERO:
        return share
    if share.op == "neg":
        return minus(summed_to(share.args[0], shape, target))
    if not share.shape:  # the same term each time
        return scaled(number(prod(shape) // prod(target)), share)
    share = widened(share, shape)
    if not target:
        return build("sum", share, value=(None, False))
    if len(shape) > len(target):
        share = build("sum", share, value=(0, False))
    for axis, side in enumerate(target):
        if share.shape[axis] != side:
            share = build("sum", share, value=(axis, True))
    return share
