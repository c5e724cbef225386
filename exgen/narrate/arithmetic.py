"""One line of arithmetic as it prints: the substitution, a simpler stage if that helps, and the result.

A line's layout depends only on its numbers' signs and forms, so it is typeset once for each such pattern, with
slots, and a variant only fills the slots.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from gmpy2 import mpq

from exgen.formula.branches import chosen
from exgen.formula.evaluate import DERIVED, Calculator, Values, calculator
from exgen.formula.functions import FUNCTIONS
from exgen.formula.latex import Printer
from exgen.formula.numbers import precisely
from exgen.formula.parse import instantiate
from exgen.formula.plain import plain
from exgen.formula.printed import Printed, as_fraction, literal
from exgen.formula.tree import ONE, ZERO, Node, contains, name, names, rewrite, walk
from exgen.memo import memoised
from exgen.variant.working import WorkedValues

_SPECIAL = {"0": 0, "1": 1}
_EXACT = {"add", "neg", "mul", "name", "num"}
# A number's part in the layout: (negative, form, its value if that is 0 or 1); or a closed form; or unknown.
Kind = tuple[bool, str, int | None] | Node | None


class Sum(NamedTuple):
    """The numeric side of a line."""

    formula: Node  # with only the branches taken
    tests: tuple[tuple[Node, bool], ...]  # what chose them
    substitution: str
    stage: str  # empty if there is nothing to add
    calc: str
    vanishes: bool


class _Layout(NamedTuple):
    substitution: str
    stage: str
    calc: str
    vanishes: bool


def substitute(formula: Node, working: WorkedValues, printer: Printer) -> Sum:
    tests: list[tuple[Node, bool]] = []
    branching, inputs, brackets = _outline(formula)
    if branching:
        formula = precisely(chosen, formula, working.values, tests)
        _, inputs, brackets = _outline(formula)
    closed = working.closed
    numbers: list[Printed | None] = [None if key in closed else working.printed(key) for key in inputs]
    if brackets:
        fractions = any(number and number.form == "fraction" for number in numbers)
        inner = [_bracket(compute, working.values, fractions) for _, compute in brackets]
        # Products of rounded values run to ten digits, which nobody would write down.
        if brackets[0][0].op == "mul" and not all(
            share and len(share.text.lstrip("-")) <= 8 for share in inner
        ):
            inner = [None] * len(inner)
        numbers += inner
    kinds: list[Kind] = [_kind(number) for number in numbers]
    if closed:
        kinds[: len(inputs)] = [closed.get(key, kind) for key, kind in zip(inputs, kinds, strict=False)]
    layout = _layout(printer, formula, tuple(kinds))
    texs = [number and number.unsigned for number in numbers]
    calc = layout.calc.format(*[number and number.text.lstrip("-") for number in numbers])
    return Sum(
        formula,
        tuple(tests),
        layout.substitution.format(*texs),
        layout.stage.format(*texs),
        calc,
        layout.vanishes,
    )


def _kind(number: Printed | None) -> Kind:
    if number is None:
        return None
    return number.text[0] == "-", number.form, _SPECIAL.get(number.text)


def _bracket(compute: Calculator, values: Values, fractions: bool) -> Printed | None:
    value = precisely(compute, values)
    if type(value) is not mpq:
        return None
    shown = as_fraction(value) if fractions and value.denominator < 100 else literal(value)
    awkward = shown.form == "fraction" and value.denominator >= 100
    return None if awkward or len(shown.unsigned) > 24 else shown


@lru_cache(maxsize=50_000)
def _outline(formula: Node) -> tuple[bool, list[str], list[tuple[Node, Calculator]]]:
    """Whether it branches, its inputs, and the inner sums that a person would work out first."""
    brackets: dict[Node, None] = {}

    def exact(node: Node) -> bool:
        return all(part.op in _EXACT for part in walk(node))

    def search(node: Node) -> None:
        for arg in node.args:
            if arg.op in ("floor", "ceil") or (arg.op == "add" and exact(arg)):
                brackets[arg] = None
            else:
                search(arg)

    products = (
        [term.args[0] if term.op == "neg" else term for term in formula.args] if formula.op == "add" else []
    )
    products = [term for term in products if term.op == "mul"]
    if len(products) > 1 and exact(formula):  # each path's share of the sum
        brackets = dict.fromkeys(products)
    else:
        search(formula)
    return contains(formula, ["if", "pick"]), names(formula), [(node, calculator(node)) for node in brackets]


@memoised
def _layout(printer: Printer, formula: Node, kinds: tuple[Kind, ...]) -> _Layout:
    _, inputs, brackets = _outline(formula)
    slots: dict[Node, Node] = {}
    special: dict[Node, int | None] = {ZERO: 0, ONE: 1}
    for place, (node, kind) in enumerate(
        zip([*map(name, inputs), *(b for b, _ in brackets)], kinds, strict=True)
    ):
        if isinstance(kind, Node):
            slots[node] = kind
        elif kind:
            slot = Node("slot", value=(place, kind[1])) if kind[2] is None else ONE if kind[2] else ZERO
            slots[node], special[node] = Node("neg", (slot,)) if kind[0] else slot, kind[2]

    def is_zero(node: Node) -> bool:
        if node.op == "mul":
            return any(map(is_zero, node.args))
        return is_zero(node.args[0]) if node.op == "neg" or node.value == DERIVED else special.get(node) == 0

    def vanishes(node: Node) -> bool:
        """Zero times something that would need a calculator, or that has no value at all."""
        return bool(node.args) and is_zero(node) and contains(node, [*FUNCTIONS, "div", "pow"])

    def filled(node: Node) -> Node:
        if node.op == "name":
            return slots[node]
        args = [struck(arg) if node.op == "add" and vanishes(arg) else filled(arg) for arg in node.args]
        return node._replace(args=tuple(args))

    def struck(term: Node) -> Node:
        return Node("neg", (struck(term.args[0]),)) if term.op == "neg" else Node("struck", (filled(term),))

    def reduced(node: Node, further: bool) -> Node:
        if vanishes(node):
            return ZERO
        if node in slots and (further or node.op == "name"):
            return slots[node]
        kept = [arg for arg in node.args if not (node.op == "add" and vanishes(arg))]
        if further and node.op == "mul":
            kept = [arg for arg in kept if special.get(arg) != 1] or kept[:1]
        args = tuple(reduced(arg, further) for arg in kept)
        if node.op in ("add", "mul") and len(args) < 2:
            return args[0] if args else ZERO
        return node._replace(args=args)

    substitution = filled(formula)
    gone = contains(substitution, ["struck"])
    stage = reduced(formula, True)
    spelt = stage.op in FUNCTIONS and FUNCTIONS[stage.op].spelt_out and stage.op != "log10"
    if spelt:
        stage = instantiate(FUNCTIONS[stage.op].spelt_out, x=stage.args[0])
    signed = stage
    stage = rewrite(stage, lambda n: n.args[0].args[0] if n.op == "neg" and n.args[0].op == "neg" else n)
    bare = all(node.op in ("slot", "num", "neg") for node in walk(stage))
    signs = stage != signed and contains(stage, FUNCTIONS)  # e^{−(−3)} is e³
    helps = (gone or spelt or signs or any(node in slots for node, _ in brackets)) and not bare
    return _Layout(
        _template(printer.piece(substitution)[0]),
        _template(printer.piece(stage)[0]) if helps else "",
        "" if contains(formula, ["which"]) else _template(plain(reduced(formula, False))),
        gone,
    )


def _template(text: str) -> str:
    return re.sub("\x00(\\d+)\x01", r"{\1}", text.replace("{", "{{").replace("}", "}}")).replace("\x02", "")
