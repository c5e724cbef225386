"""The trees of a line's substitution and of its simpler stage, with slots where the numbers go.

They depend only on the numbers' signs and forms. So each such pattern is built and typeset once, and a variant
only fills the slots.
"""

from collections.abc import Collection, Mapping

from msgspec import Struct

from exgen.formula.latex import FRACTION_SLOT, SLOT_END, SLOT_START
from exgen.formula.operations.order import is_contest
from exgen.formula.operations.registry import is_function, operation_of
from exgen.formula.options import DERIVED
from exgen.formula.parse import instantiate
from exgen.formula.plain import plain
from exgen.formula.tree import ONE, ZERO, Node, negation, rewrite, slot, struck, walk

# What a pattern knows of a number: whether it is negative, its form, and its value if that is 0 or 1.
NumberKind = tuple[bool, str, int | None]


class Pattern(Struct, frozen=True):
    substitution: Node
    stage: Node | None  # None if there is nothing to add
    for_calculator: str  # a format string; empty if a calculator has no such function
    has_struck_terms: bool


def make_pattern(
    formula: Node, known: Mapping[Node, NumberKind | Node | None], brackets: Collection[Node]
) -> Pattern:
    """`known` has the inputs and the brackets, in the order of their slots.

    Each is a number of some kind, an exact form, or None for a bracket that is not worked out.
    """
    slots = _Slots(known)
    substitution = slots.filled(formula)
    has_struck_terms = any(node.is_struck for node in walk(substitution))
    reduced = slots.reduced(formula, in_full=True)
    spelt = _spelt_out(reduced)
    stage = rewrite(spelt, _without_double_sign)
    helps = (
        has_struck_terms
        or spelt is not reduced
        or (stage != spelt and any(map(is_function, walk(stage))))  # e^{−(−3)} is e³
        or any(known[bracket] for bracket in brackets)
    )
    typed = "" if any(map(is_contest, walk(formula))) else plain(slots.reduced(formula, in_full=False))
    return Pattern(
        substitution,
        stage if helps and not _is_a_number(stage) else None,
        format_string(typed),
        has_struck_terms,
    )


def format_string(printed: str) -> str:
    """A printed tree, with a field for `str.format` in place of each slot's mark."""
    escaped = printed.replace("{", "{{").replace("}", "}}")
    return escaped.replace(SLOT_START, "{").replace(SLOT_END, "}").replace(FRACTION_SLOT, "")


def _spelt_out(node: Node) -> Node:
    """σ(2) as 1/(1 + e⁻²), which a calculator can take."""
    if formula := operation_of(node).teaching.spelt_out:
        return instantiate(formula, x=node.args[0])
    return node


def _without_double_sign(node: Node) -> Node:
    return node.args[0].args[0] if node.is_negation and node.args[0].is_negation else node


def _is_a_number(node: Node) -> bool:
    return all(part.is_slot or part.is_number or part.is_negation for part in walk(node))


class _Slots:
    """What stands in place of each input and bracket. A 0 or a 1 stands as itself, so that it can be dropped."""

    def __init__(self, known: Mapping[Node, NumberKind | Node | None]) -> None:
        self._trees: dict[Node, Node] = {}
        self._zero_or_one: dict[Node, int | None] = {ZERO: 0, ONE: 1}
        for position, (node, kind) in enumerate(known.items()):
            if isinstance(kind, Node):
                self._trees[node] = kind
            elif kind:
                is_negative, form, value = kind
                size = slot(position, form) if value is None else (ZERO, ONE)[value]
                self._trees[node] = negation(size) if is_negative else size
                self._zero_or_one[node] = value

    def filled(self, node: Node) -> Node:
        """With its inputs put in, and the terms that vanish struck out."""
        if node.is_name:
            return self._trees[node]
        args = [self._struck(arg) if self._drops_out(arg, node) else self.filled(arg) for arg in node.args]
        return node.with_args(args)

    def reduced(self, node: Node, in_full: bool) -> Node:
        """With its inputs put in, and without the terms that vanish.

        `in_full`, its brackets are worked out too, and factors of 1 are dropped.
        """
        if self._vanishes(node):
            return ZERO
        if node in self._trees and (in_full or node.is_name):
            return self._trees[node]
        kept = [arg for arg in node.args if not self._drops_out(arg, node)]
        if in_full and node.is_product:
            kept = [arg for arg in kept if self._zero_or_one.get(arg) != 1] or kept[:1]
        args = tuple(self.reduced(arg, in_full) for arg in kept)
        if (node.is_sum or node.is_product) and len(args) < 2:
            return args[0] if args else ZERO
        return node.with_args(args)

    def _struck(self, term: Node) -> Node:
        if term.is_negation:  # the sign stays, to join the term to the sum
            return negation(self._struck(term.args[0]))
        return struck(self.filled(term))

    def _drops_out(self, term: Node, parent: Node) -> bool:
        return parent.is_sum and self._vanishes(term)

    def _vanishes(self, node: Node) -> bool:
        """Zero times something that would need a calculator, or that has no value at all."""
        return (
            bool(node.args)
            and self._is_zero(node)
            and any(is_function(n) or n.is_quotient or n.is_power for n in walk(node))
        )

    def _is_zero(self, node: Node) -> bool:
        if node.is_product:
            return any(map(self._is_zero, node.args))
        if node.is_negation or node.options == DERIVED:
            return self._is_zero(node.args[0])
        return self._zero_or_one.get(node) == 0
