"""Checking a derived gradient by nudging the input and running the forward formulas again.

Nothing here uses the calculus. Every entry of the input moves at once, each by its own amount, so a whole
gradient costs one forward pass. Conditions read the unmoved values, which keeps a kink on its branch.
"""

from collections.abc import Sequence
from typing import NamedTuple

from gmpy2 import mpfr, mpq

from exgen.formula.evaluate import Line, Values, make_line
from exgen.formula.functions import FUNCTIONS
from exgen.formula.lower import lower
from exgen.formula.numbers import MOST_BITS, USUAL_BITS, Number, at_most_precision
from exgen.formula.parse import instantiate
from exgen.formula.shapes import build
from exgen.formula.tree import ZERO, Node, constant, entry_key, name, owner, position, rewrite
from exgen.plan.model import Model, Quantity

UNMOVED = "°"
_ARRAY_INVERSES = {"softmax": "ln(x)", "inv": "inv(x)"}
# For each precision: the nudge, and the rounding error and curvature that it may leave.
_NUDGES = {
    False: (mpfr(2, USUAL_BITS) ** -80, mpq(1, 2**60)),
    True: (mpfr(mpq(1, 2**2000), MOST_BITS), mpq(1, 2**1800)),
}


class GradientCheck(NamedTuple):
    gradient: str
    of: str
    entries: tuple[
        tuple[str, str, Number], ...
    ]  # the gradient's key, the input's key, and its share of the nudge
    lines: tuple[Line, ...]  # with every branch held where it is
    free: tuple[Line, ...]  # the same, as the function really behaves
    unmoved: tuple[str, ...]
    inputs: tuple[str, ...]

    def moved(self, values: Values, nudges: dict[str, Number], free: bool = False) -> Number:
        moved = values | {key: values[key[1:]] for key in self.unmoved}
        for key, nudge in nudges.items():
            moved[key] = values[key] + nudge
        for line in self.free if free else self.lines:
            moved[line.key] = line.compute(moved)
        return moved[self.of]

    def agrees(self, values: Values) -> bool:
        step, noise = _NUDGES[at_most_precision()]
        rate = (
            self.moved(values, {by: step * share for _, by, share in self.entries}) - values[self.of]
        ) / step
        terms = [values[key] * share for key, _, share in self.entries]
        return bool(
            abs(rate - sum(terms)) <= sum(map(abs, terms)) / 10**11 + noise * (1 + abs(values[self.of]))
        )


def gradient_check(model: Model, of: str, by: str, gradient_keys: Sequence[str], kink: int) -> GradientCheck:
    entries = tuple(
        (key, entry_key(by, position(key)), mpq(1000 + place * 618 % 997, 1000))
        for place, key in enumerate(gradient_keys)
    )
    moving = {key for _, key, _ in entries}
    lines, free = [], []
    for line in model.lines([of], source=lambda key: None if owner(key) == by else _forward(model, key)):
        if not moving.isdisjoint(line.inputs):
            moving.add(line.key)
            free.append(line)
            lines.append(make_line(line.key, _frozen(line.formula, kink)))
    inputs = dict.fromkeys(key for line in lines for key in line.inputs)
    needs = (of, *(key for _, key, _ in entries), *(key.removeprefix(UNMOVED) for key in inputs))
    unmoved = tuple(key for key in inputs if key.startswith(UNMOVED))
    return GradientCheck(owner(gradient_keys[0]), of, entries, tuple(lines), tuple(free), unmoved, needs)


def _forward(model: Model, key: str) -> Line | None:
    if key.startswith(UNMOVED):
        return None
    quantity = model[owner(key)]
    if quantity.pinned:
        return make_line(key, lower(_about_the_pin(quantity), position(key)))
    return None if quantity.role == "given" else model.line(key)


def _about_the_pin(quantity: Quantity) -> Node:
    """A pinned value moves as its law does, starting from the input that would have given the pin."""
    law, pin = quantity.defining_formula, _unmoved(quantity.node)
    assert law
    inverse = FUNCTIONS[law.op].inverse if law.op in FUNCTIONS else _ARRAY_INVERSES.get(law.op)
    if not inverse:
        return build("add", pin, law, build("neg", _unmoved(law)))
    start = rewrite(
        instantiate(inverse, x=pin), lambda node: build(node.op, *node.args) if node.args else node
    )
    return build(law.op, build("add", start, law.args[0], build("neg", _unmoved(law.args[0]))))


def _unmoved(node: Node) -> Node:
    return rewrite(
        node, lambda n: name(UNMOVED + n.value.removeprefix(UNMOVED), n.shape) if n.op == "name" else n
    )


def _frozen(node: Node, kink: int) -> Node:
    if node.op in ("floor", "ceil", "which"):
        return _unmoved(node)
    if node.op in ("if", "pick"):
        return node._replace(args=(_unmoved(node.args[0]), *(_frozen(arg, kink) for arg in node.args[1:])))
    if node.op == "abs":
        return _frozen(instantiate("x if x > 0 else -x if x < 0 else 0", x=node.args[0]), kink)
    if node.op == "relu":
        return _frozen(Node("max", (ZERO, *node.args)), kink)
    if node.op in ("max", "min"):
        # The first of equals wins. Against a constant, that is the side which the convention at a kink takes.
        args = node.args
        if len(args) == 2:
            args = tuple(sorted(args, key=lambda arg: (constant(arg) is None) != bool(kink)))
        return _frozen(Node("pick", (Node("which", (node, *args), 1), *args), 1), kink)
    return node._replace(args=tuple(_frozen(arg, kink) for arg in node.args))
