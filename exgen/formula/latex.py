"""A tree as LaTeX, bracketed and spaced as a teacher writes it. Each operation's own rule is in its record."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from exgen.formula.dimensions import Index, Shape, printable
from exgen.formula.indexed import entrywise, equation_sides, needs_entries
from exgen.formula.notation import Symbol
from exgen.formula.operations.record import Fragment
from exgen.formula.operations.registry import is_test, operation_of
from exgen.formula.tree import ONE, ZERO, Node, owner, position

LOGIC, TEST, SUM, SIGN, PRODUCT, CALL, POWER, ATOM = range(8)  # how tightly a fragment binds

# Control characters mark the slots for numbers, since no formula can hold one.
SLOT_START, SLOT_END, FRACTION_SLOT = "\x00", "\x01", "\x02"
_TALL = re.compile(rf"\\(frac|sum|prod|begin|left)|{FRACTION_SLOT}")


def is_tall(tex: str) -> bool:
    return bool(_TALL.search(tex))


def fence(tex: str, left: str = "(", right: str = ")") -> str:
    if is_tall(tex):
        return rf"\left{left} {tex} \right{right}"
    return f"{left} {tex} {right}" if left.startswith("\\") else f"{left}{tex}{right}"


def matrix(rows: list[list[str]]) -> str:
    gap = r" \\[6pt] " if any(r"\frac" in cell for row in rows for cell in row) else r" \\ "
    return rf"\begin{{bmatrix}} {gap.join(' & '.join(row) for row in rows)} \end{{bmatrix}}"


def indicator(test: str) -> str:
    """A test that is used as a number."""
    return rf"\mathbf{{1}}{fence(test, '[', ']')}"


def prints_as_cases(node: Node) -> bool:
    """A conditional does, unless it is only the indicator of its test."""
    return node.is_conditional and node.args[1:] != (ONE, ZERO)


def symbol_fragment(tex: str) -> Fragment:
    """An author's symbol may hold a sign or a superscript, and then needs brackets where a letter would not."""
    bare = tex
    while (inner := re.sub(r"\{[^{}]*\}", "", bare)) != bare:
        bare = inner
    if re.search(r"[+-]", bare):
        return tex, SUM
    return tex, POWER if re.search(r"\^|'|\\frac", bare) else ATOM


@dataclass(frozen=True, eq=False)
class Printer:
    symbol: Callable[[str], Symbol]
    rows: bool = False  # whether vectors are rows
    first: int = 1  # the number of the first entry
    e_is_taken: bool = False  # then exp(x) is not written as a power of e
    lists: bool = False  # with no matrix about, a vector is a list in brackets, which takes less space
    # Every variant asks again, and so may each level of a nested formula.
    _pieces: dict[Node, Fragment] = field(default_factory=dict, init=False)
    _entries: dict[str, str] = field(default_factory=dict, init=False)
    memo: dict[object, Any] = field(default_factory=dict, init=False)

    def __call__(self, node: Node) -> str:
        return (self._pieces.get(node) or self.piece(node))[0]  # a call fewer, for every side of every line

    def piece(self, node: Node) -> Fragment:
        if (known := self._pieces.get(node)) is None:
            known = self._pieces[node] = self._new_piece(node)
        return known

    def _new_piece(self, node: Node) -> Fragment:
        if needs_entries(node):
            return f"{fence(self(entrywise(node, 'ij')), '[', ']')}_{{ij}}", ATOM
        return operation_of(node).notation.latex(node, self)

    def parts(self, node: Node) -> list[Node]:
        """The formulas that are printed within one. Those of Σ e are the sum and eᵢ, but not the vector e."""
        afresh = replace(self)
        afresh(node)
        return list(afresh._pieces)

    def equation(self, left: Node, *forms: Node) -> list[str]:
        return [self(side) for side in equation_sides(left, *forms)]

    def entry(self, name: str) -> str:
        if name not in self._entries:
            symbol, index = self.symbol(owner(name)), position(name)
            self._entries[name] = symbol.entry(self.subscripts(index[:1] if symbol.column else index))
        return self._entries[name]

    def subscripts(self, index: Index) -> str:
        labels = [str(i + self.first) for i in index]
        return ("," if any(len(label) > 1 for label in labels) else "").join(labels)

    def array(self, cells: list[str], shape: Shape, inline: bool = False) -> str:
        if not shape:
            return cells[0]
        if len(shape) > 1:
            width = printable(shape)[1]
        elif self.lists or inline:
            return fence(", ".join(cells)) + ("" if self.lists or self.rows else r"^\top")
        else:
            width = len(cells) if self.rows else 1
        return matrix([cells[i : i + width] for i in range(0, len(cells), width)])

    # For the operations' rules

    def operand(self, node: Node, tightness: int) -> str:
        """In brackets, unless it binds at least this tightly."""
        if node.is_struck:  # the brackets are struck out with it
            return rf"\cancel{{{self.operand(node.args[0], tightness)}}}"
        tex, binds = self.piece(node)
        if is_test(node) and not needs_entries(node):
            return indicator(tex)
        return fence(tex) if binds < tightness else tex

    def after_sign(self, node: Node) -> str:
        return fence(self(node)) if node.is_negation else self.operand(node, SIGN)

    def exponent(self, node: Node) -> str:
        """With a slash for a fraction, which would be too small to read."""
        if node.is_negation and node.args[0].is_quotient:
            tex = self.exponent(node.args[0])
            return f"-{fence(tex) if tex.startswith('-') else tex}"
        if node.is_quotient:
            top, bottom = node.args
            if top.is_negation and not top.args[0].is_negation:
                return f"-{self.exponent(node.with_args((top.args[0], bottom)))}"
            return "/".join(self.operand(arg, POWER if arg.is_power else ATOM) for arg in node.args)
        return self.operand(node, SUM)

    def with_subscript(self, array: Node, subscript: str) -> Fragment:
        if array.is_name:
            return symbol_fragment(self.symbol(array.value).entry(subscript))
        return f"{fence(self(array))}_{{{subscript}}}", ATOM

    def call(self, label: str, args: tuple[Node, ...]) -> Fragment:
        return label + fence(", ".join(self.operand(arg, SUM) for arg in args)), CALL


def labelled(label: str) -> Callable[[Node, Printer], Fragment]:
    """The rule that prints a label, and then the operands in brackets."""
    return lambda node, printer: printer.call(label, node.args)


def by_name(node: Node, printer: Printer) -> Fragment:
    """The rule that prints the operation's name upright, and then the operands in brackets."""
    return printer.call(rf"\mathrm{{{node.op}}}", node.args)


def between(left: str, right: str) -> Callable[[Node, Printer], Fragment]:
    """The rule that prints the operand between two delimiters."""
    return lambda node, printer: (fence(printer.operand(node.args[0], SUM), left, right), ATOM)
