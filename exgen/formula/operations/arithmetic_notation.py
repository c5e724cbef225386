"""How names, numbers and arithmetic print: where the brackets, dots and signs go."""

import re
from itertools import pairwise

from exgen.formula import latex, plain
from exgen.formula.dimensions import Shape
from exgen.formula.indexed import is_stretched
from exgen.formula.latex import FRACTION_SLOT, SLOT_END, SLOT_START, Printer, fence
from exgen.formula.naming import plain_name
from exgen.formula.operations.record import Fragment, Notation, always
from exgen.formula.operations.registry import operation_of
from exgen.formula.options import BY_DETERMINANT
from exgen.formula.printed import literal
from exgen.formula.tree import ONE, ZERO, Node, negation, position, spread

# How tightly a number binds, by its form.
NUMBER_BINDS = {
    "digits": latex.ATOM,
    "fraction": latex.POWER,
    "scientific": latex.SIGN,
    "near-one": latex.SUM,
}

_MOST_TERMS_OVER_A_BAR = 4  # a line cannot break inside a fraction
_BRACKETED_NUMBER = re.compile(rf"\((-|[\d.{SLOT_START}{SLOT_END}]+\)$)")
_STARTS_AS_A_NUMBER = re.compile(rf"[\d{SLOT_START}{FRACTION_SLOT}]|\\frac|\\mathbf\{{1\}}")
_WORD = re.compile(r"\\(mathrm|text|mathbf)\{\w\w[^(]*$")


def _name(node: Node, printer: Printer) -> Fragment:
    tex = printer.entry(node.value)
    binds = None if position(node.value) else printer.symbol(node.value).binds
    return latex.symbol_fragment(tex) if binds is None else (tex, binds)


def _number(node: Node, printer: Printer) -> Fragment:
    shown = literal(node.value)
    return shown.unsigned, NUMBER_BINDS[shown.form]


def _plain_number(node: Node) -> Fragment:
    text = literal(node.value).text
    return text, plain.SIGN if "/" in text else plain.ATOM


def _negation(node: Node, printer: Printer) -> Fragment:
    if node.args[0] == ZERO:
        return "0", latex.ATOM
    tex = printer.after_sign(node.args[0])
    starts_with_zero = tex.startswith(("0 ", "0^"))
    return f"-{fence(tex) if starts_with_zero else tex}", latex.SIGN


def _plain_negation(node: Node) -> Fragment:
    if node.args[0] == ZERO:
        return "0", plain.ATOM
    return f"-{plain.plain(node.args[0], plain.PRODUCT)}", plain.SIGN


def _signed(term: Node) -> tuple[str, Node]:
    return ("-", term.args[0]) if term.is_negation else ("+", term)


def _sum(node: Node, printer: Printer) -> Fragment:
    head, *rest = (_filling(term, node.shape) if is_stretched(term, node) else term for term in node.args)
    terms = [f"{sign} {printer.after_sign(term)}" for sign, term in map(_signed, rest)]
    return " ".join([printer.operand(head, latex.SIGN), *terms]), latex.SUM


def _filling(term: Node, shape: Shape) -> Node:
    """A term repeated to fill a matrix, with its sign kept in front."""
    return negation(_filling(term.args[0], shape)) if term.is_negation else spread(term, shape)


def _plain_sum(node: Node) -> Fragment:
    head, *rest = node.args
    terms = [f"{sign} {plain.plain(term, plain.PRODUCT)}" for sign, term in map(_signed, rest)]
    return " ".join([plain.plain(head, plain.SIGN), *terms]), plain.SUM


def _product(node: Node, printer: Printer) -> Fragment:
    texs = _bracketed_factors(node.args, printer)
    joined = texs[0]
    for i, (left, right) in enumerate(pairwise(texs), 1):
        between_arrays = node.args[i].shape and any(arg.shape for arg in node.args[:i])
        joined += (r" \odot " if between_arrays else _joiner(left, right)) + right
    return joined, latex.PRODUCT


def _bracketed_factors(factors: tuple[Node, ...], printer: Printer) -> list[str]:
    arrays = sum(bool(factor.shape) for factor in factors)
    texs: list[str] = []
    for i, factor in enumerate(factors, 1):
        notation = operation_of(factor).notation
        # Beside another array, a matrix product keeps its brackets: (Wx) ⊙ m, and (aᵀb)a.
        beside_an_array = arrays > bool(factor.shape)
        tex = printer.operand(
            factor, latex.CALL if beside_an_array and _is_of_arrays(factor) else latex.PRODUCT
        )
        is_number = factor.is_number or factor.is_slot
        follows_bracket = texs and _BRACKETED_NUMBER.match(texs[-1])
        pairs_up = is_number and follows_bracket and not _opens(tex)  # (-2)(3)
        would_run_on = i < len(factors) and notation.is_open_ended(factor)  # (ln x)y
        texs.append(fence(tex) if pairs_up or would_run_on else tex)
    return texs


def _is_of_arrays(factor: Node) -> bool:
    return (
        _is_of_arrays(factor.args[0]) if factor.is_struck else operation_of(factor).notation.is_array_product
    )


def ends_open(node: Node) -> bool:
    """Whether a node is open-ended because its last operand is."""
    last = node.args[-1]
    return operation_of(last).notation.is_open_ended(last)


def _opens(tex: str) -> bool:
    return tex.startswith(("(", r"\left("))


def _joiner(left: str, right: str) -> str:
    if _needs_dot(left, right):
        return r" \cdot "
    if _opens(right):
        return ""
    return r"\," if right.startswith(r"\mathrm") else " "


def _needs_dot(left: str, right: str) -> bool:
    if r"\partial" in left or r"\partial" in right or r"\cancel" in left + right:
        return True
    if _STARTS_AS_A_NUMBER.match(right) or left in ("0", "1") or _WORD.match(left) or _WORD.match(right):
        return True
    return left.endswith(SLOT_END) and not _opens(right)


def plain_product(node: Node, sign: str = "*") -> Fragment:
    head, *rest = node.args
    factors = [plain.plain(head, plain.PRODUCT), *(plain.plain(factor, plain.POWER) for factor in rest)]
    return sign.join(factors), plain.PRODUCT


def _quotient(node: Node, printer: Printer) -> Fragment:
    top, bottom = node.args
    if top.is_name and bottom.is_name and all(printer(side).startswith(r"\frac") for side in node.args):
        return rf"{printer(top)} \Big/ {printer(bottom)}", latex.SIGN
    if top.is_sum and len(top.args) > _MOST_TERMS_OVER_A_BAR and not bottom.is_sum:
        return rf"\frac{{1}}{{{printer(bottom)}}}{fence(printer(top))}", latex.PRODUCT
    if top.is_array or (node.options == BY_DETERMINANT and top.shape):
        return rf"\frac{{1}}{{{printer(bottom)}}} {printer(top)}", latex.PRODUCT
    return rf"\frac{{{printer.operand(top, latex.SUM)}}}{{{printer.operand(bottom, latex.SUM)}}}", latex.POWER


def _plain_quotient(node: Node) -> Fragment:
    return plain_product(node, "/")


def _power(node: Node, printer: Printer) -> Fragment:
    base, exponent = node.args
    if exponent == ONE and (base.is_name or base.is_slot):
        return printer.piece(base)
    return f"{printer.operand(base, latex.ATOM)}^{{{printer.exponent(exponent)}}}", latex.POWER


def _plain_power(node: Node) -> Fragment:
    return "^".join(plain.plain(arg, plain.ATOM) for arg in node.args), plain.POWER


NAME = Notation(_name, lambda node: (plain_name(node.value), plain.ATOM))
NUMBER = Notation(_number, _plain_number)
PI = Notation(lambda node, printer: (r"\pi", latex.ATOM), lambda node: (node.op, plain.ATOM))
SUM = Notation(_sum, _plain_sum)
NEGATION = Notation(_negation, _plain_negation)
PRODUCT = Notation(_product, plain_product, is_open_ended=ends_open)
QUOTIENT = Notation(_quotient, _plain_quotient, reads_as_matrix_algebra=lambda node: bool(node.args[1].shape))
POWER = Notation(_power, _plain_power, reads_as_matrix_algebra=always)
