"""Checking a derived gradient by nudging the input and running the forward formulas again.

Nothing here uses the calculus. Every entry of the input moves at once, each by its own amount, so a whole
gradient costs one forward pass. Conditions read the unmoved values, which keeps a kink on its branch.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gmpy2 import mpfr, mpq
from msgspec import Struct

from exgen.formula.evaluate import Line, Values, make_line
from exgen.formula.lower import lower
from exgen.formula.naming import unmoved_name
from exgen.formula.numbers import MOST_BITS, USUAL_BITS, Number, at_most_precision
from exgen.formula.operations.record import BranchKind
from exgen.formula.operations.registry import operation_of, rebuilt
from exgen.formula.parse import instantiate
from exgen.formula.tree import (
    Node,
    entry_name,
    name,
    negation,
    owner,
    position,
    rewrite,
    sum_of,
)
from exgen.plan.model import Model
from exgen.plan.quantity import Quantity

# At each precision: the nudge, and the rounding error and curvature that it may leave.
_USUAL_NUDGE = mpfr(2, USUAL_BITS) ** -80, mpq(1, 2**60)
_FINEST_NUDGE = mpfr(mpq(1, 2**2000), MOST_BITS), mpq(1, 2**1800)
_AGREEING_PARTS = 10**11  # the two rates may differ by one part in so many
# Stepping by the golden ratio of a prime scatters the shares, so that errors in two entries do not cancel.
_SCATTER_STEP, _SCATTER_PRIME = 618, 997


class Nudged(NamedTuple):
    """One entry of the input."""

    gradient: str  # the name of its entry in the gradient
    input: str
    share: Number  # of the nudge, from 1 to 2


class GradientCheck(Struct, frozen=True):
    gradient: str
    of: str
    entries: tuple[Nudged, ...]
    lines: tuple[Line, ...]  # with every branch held where it is
    free: tuple[Line, ...]  # the same, as the function really behaves
    unmoved: Mapping[str, str]  # each copy that is held still, with the entry that it copies
    inputs: tuple[str, ...]

    def moved(self, values: Values, nudges: dict[str, Number], free: bool = False) -> Number:
        moved = values | {copy: values[entry] for copy, entry in self.unmoved.items()}
        for entry, nudge in nudges.items():
            moved[entry] = values[entry] + nudge
        for line in self.free if free else self.lines:
            moved[line.name] = line.compute(moved)
        return moved[self.of]

    def agrees(self, values: Values) -> bool:
        step, noise = _FINEST_NUDGE if at_most_precision() else _USUAL_NUDGE
        rate = (
            self.moved(values, {by: step * share for _, by, share in self.entries}) - values[self.of]
        ) / step
        terms = [values[name] * share for name, _, share in self.entries]
        return bool(
            abs(rate - sum(terms))
            <= sum(map(abs, terms)) / _AGREEING_PARTS + noise * (1 + abs(values[self.of]))
        )


class _Copies:
    """The copies of values that a nudge leaves where they are."""

    def __init__(self) -> None:
        self._originals: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return owner(name) in self._originals

    def original(self, name: str) -> str:
        return entry_name(self._originals[owner(name)], position(name))

    def unmoved(self, formula: Node) -> Node:
        return rewrite(formula, self._copy)

    def _copy(self, node: Node) -> Node:
        if not node.is_name or node.value in self:
            return node
        copy = unmoved_name(owner(node.value))
        self._originals[copy] = owner(node.value)
        return name(entry_name(copy, position(node.value)), node.shape)


def gradient_check(model: Model, of: str, by: str, gradient_keys: Sequence[str], kink: int) -> GradientCheck:
    entries = tuple(
        Nudged(name, entry_name(by, position(name)), 1 + mpq(k * _SCATTER_STEP % _SCATTER_PRIME, 1000))
        for k, name in enumerate(gradient_keys)
    )
    moving = {name for _, name, _ in entries}
    lines, free, copies = [], [], _Copies()
    for line in model.lines(
        [of], source=lambda name: None if owner(name) == by else _forward(model, name, copies)
    ):
        if not moving.isdisjoint(line.inputs):
            moving.add(line.name)
            free.append(line)
            lines.append(make_line(line.name, _frozen(line.formula, kink, copies)))
    inputs = dict.fromkeys(name for line in lines for name in line.inputs)
    unmoved = {name: copies.original(name) for name in inputs if name in copies}
    needs = (of, *(name for _, name, _ in entries), *(unmoved.get(name, name) for name in inputs))
    return GradientCheck(owner(gradient_keys[0]), of, entries, tuple(lines), tuple(free), unmoved, needs)


def _forward(model: Model, name: str, copies: _Copies) -> Line | None:
    if name in copies:
        return None
    quantity = model[owner(name)]
    if quantity.pinned:
        return make_line(name, lower(_about_the_pin(quantity, copies), position(name)))
    return None if quantity.role == "given" else model.line(name)


def _about_the_pin(quantity: Quantity, copies: _Copies) -> Node:
    """A pinned value moves as its formula does, starting from the input that would have given the pin."""
    formula, pin = quantity.defining_formula, copies.unmoved(quantity.node)
    assert formula
    if not (inverse := operation_of(formula).inverse):
        return sum_of(pin, formula, negation(copies.unmoved(formula)))
    start = rewrite(
        instantiate(inverse, x=pin), lambda node: rebuilt(node, *node.args) if node.args else node
    )
    (operand,) = formula.args
    return rebuilt(formula, sum_of(start, operand, negation(copies.unmoved(operand))))


def _frozen(node: Node, kink: int, copies: _Copies) -> Node:
    """The formula with whatever chooses a branch reading the unmoved values."""
    if not (branches := operation_of(node).branches):
        return node.with_args([_frozen(arg, kink, copies) for arg in node.args])
    match branches.kind:
        case BranchKind.STEP:
            return copies.unmoved(node)
        case BranchKind.KINK:
            return _frozen(branches.as_choice(node, kink), kink, copies)
        case BranchKind.CHOICE:
            selector, *choices = node.args
            return node.with_args(
                [copies.unmoved(selector), *(_frozen(arg, kink, copies) for arg in choices)]
            )
