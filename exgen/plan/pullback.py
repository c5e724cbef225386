"""Carrying a gradient back through one formula over arrays, by the rules in its operations' records."""

from collections.abc import Callable
from math import prod
from typing import Any

from msgspec import Struct

from exgen.formula.dimensions import Shape, indices, nest
from exgen.formula.lower import lower
from exgen.formula.operations.record import Shares, Slope
from exgen.formula.operations.reductions import summed
from exgen.formula.operations.registry import operation_of
from exgen.formula.options import Along
from exgen.formula.tree import (
    ONE,
    ZERO,
    Node,
    array_of,
    entry_names,
    minus,
    name,
    names,
    number,
    owner,
    times,
    total,
    widened,
)
from exgen.plan import calculus


class Pullback(Struct, frozen=True):
    """Finds what `formula` adds to the gradient of `target`. It is the `Differentiation` that rules are given."""

    formula: Node
    output: Node  # the name of the formula's value
    target: Node
    kink: int
    first_class: int
    is_normalised: Callable[[Node], bool]

    def of(self, gradient: Node) -> Node:
        """`gradient` is that of the formula's value. If it is smaller, it stands for itself repeated."""
        try:
            return total(self._matrix_form(self.formula, gradient))
        except _NoMatrixForm:
            return self._entry_by_entry(widened(gradient, self.formula.shape))

    def _matrix_form(self, node: Node, gradient: Node) -> list[Node]:
        if node == self.target:
            return [gradient]
        if gradient == ZERO or not self._reaches_target(node):
            return []
        rule = operation_of(node).derivative
        shares = self._by_slopes(node, gradient) if isinstance(rule, Slope) else rule(node, gradient, self)
        if shares is None:
            raise _NoMatrixForm
        return [term for operand, share in shares for term in self._matrix_form(operand, share)]

    def _reaches_target(self, node: Node) -> bool:
        return self.target.value in map(owner, names(node))

    def _by_slopes(self, node: Node, gradient: Node) -> Shares:
        output = self.output if node == self.formula else None
        shares = []
        for operand in filter(self._reaches_target, calculus.operands(node)):
            slope = calculus.partial(node, operand, self.kink, output)
            shares.append((operand, summed_to(scaled(gradient, slope), node.shape, operand.shape)))
        return shares

    def _entry_by_entry(self, gradient: Node) -> Node:
        """Each entry of the target sums over the outputs that it feeds."""
        terms: dict[str, list[Node]] = {
            entry: [] for entry in entry_names(self.target.value, self.target.shape)
        }
        for index in indices(self.formula.shape):
            scalar = lower(self.formula, index)
            for entry in names(scalar):
                if entry in terms:
                    slope = calculus.partial(scalar, name(entry), self.kink)
                    terms[entry].append(times(lower(gradient, index), slope))
        return _array(nest([total(parts) for parts in terms.values()], self.target.shape))

    def value_of(self, node: Node) -> Node:
        return self.output if node == self.formula else node

    def tidy(self, formula: Node) -> Node:
        return calculus.tidy(formula)

    def summed_to(self, share: Node, shape: Shape, target: Shape) -> Node:
        return summed_to(share, shape, target)


class _NoMatrixForm(Exception):
    pass


def _array(entries: Node | list[Any]) -> Node:
    return array_of(map(_array, entries)) if isinstance(entries, list) else entries


def scaled(gradient: Node, slope: Node) -> Node:
    """Their product, with a constant such as 1/3 worked into it."""
    product = times(gradient, slope)
    return product if gradient.is_name or gradient == ONE else calculus.tidy(product)


def summed_to(share: Node, shape: Shape, target: Shape) -> Node:
    """What was repeated on the way forward is summed on the way back."""
    if shape == target or share == ZERO:
        return share
    if share.is_negation:
        return minus(summed_to(share.args[0], shape, target))
    if not share.shape:  # the same term each time
        return scaled(number(prod(shape) // prod(target)), share)
    share = widened(share, shape)
    if not target:
        return summed(share)
    while len(share.shape) > len(target):
        share = summed(share, Along(axis=0))
    for axis, side in enumerate(target):
        if share.shape[axis] != side:
            share = summed(share, Along(axis, keep=True))
    return share
