"""The smooth functions of one number."""

from collections.abc import Callable, Iterator
from math import inf, pi
from typing import Any

import gmpy2
from gmpy2 import mpq

from exgen.document import Math
from exgen.formula import latex, plain
from exgen.formula.latex import Printer, fence, labelled
from exgen.formula.numbers import EXACT_ONE, EXACT_ZERO, DomainError, Number, Pole, brief, cleaned
from exgen.formula.operations.constructors import ON_A_CALCULATOR, scalar_function, spelt_as
from exgen.formula.operations.record import (
    Confusion,
    Fragment,
    Notation,
    Operation,
    Signature,
    SymPyForm,
    Wording,
    always,
)
from exgen.formula.operations.registry import build
from exgen.formula.printed import literal
from exgen.formula.tree import ONE, Node, constant, minus, number
from exgen.words import Sentence

MAX_EXPONENT, MAX_ANGLE = 2000, 1_000_000
_KEYED_IN_THREE = 3  # roundings, for a function that a student builds from several operations
_MOST_INVERTED = 50  # the denominator below which a ratio under a logarithm reads as well upside down
_MOST_FACTORISED = 10**9
_ANGLE_LENGTH = 2  # so that √3/2 is preferred to sin(π/3)
_ARC_LENGTH = 4  # so that −π/4 is preferred to arctan(−1)
_IN_RADIANS = Wording(definition=lambda node, usage: Sentence("definitions.radians"))

_SIGMOID, _SOFTPLUS, _LOG10 = "1/(1 + exp(-x))", "ln(1 + exp(x))", "ln(x)/ln(10)"
_COSH, _SINH = "(exp(x) + exp(-x))/2", "(exp(x) - exp(-x))/2"


def exponential(exponent: Node) -> Node:
    return build("exp", exponent)


def is_exponential(node: Node) -> bool:
    return node.op == "exp"


def square_root(node: Node) -> Node:
    return build("sqrt", node)


def as_sigmoid(formula: Node | None) -> Node | None:
    """1/(1 + exp(−z)) typed out is still the sigmoid, with its neat slope."""
    if not formula or not formula.is_quotient or formula.args[0] != ONE or not formula.args[1].is_sum:
        return None
    match formula.args[1].args:
        case (one, Node("exp", (exponent,))) | (Node("exp", (exponent,)), one) if one == ONE:
            return build("sigmoid", exponent.args[0]) if exponent.is_negation else None
    return None


def _exp(x: Number) -> Number:
    if abs(x) > MAX_EXPONENT:
        raise DomainError(f"exp({brief(x)}) is out of range", f"Keep exponents within ±{MAX_EXPONENT}.")
    return gmpy2.exp(x) if x else EXACT_ONE


def _power_of_e(node: Node, printer: Printer) -> Fragment:
    if not printer.e_is_taken:
        if node.args[0] == ONE:
            return "e", latex.ATOM
        if not latex.is_tall(exponent := printer.exponent(node.args[0])):
            return f"e^{{{exponent}}}", latex.POWER
    return printer.call(r"\exp", node.args)


def _sqrt(x: Number) -> Number:
    if (x := cleaned(x)) < 0:
        raise DomainError(
            f"the square root of {brief(x)} is undefined", "A root needs a number of at least 0."
        )
    if type(x) is mpq and gmpy2.is_square(x.numerator) and gmpy2.is_square(x.denominator):
        return mpq(gmpy2.isqrt(x.numerator), gmpy2.isqrt(x.denominator))
    return gmpy2.sqrt(x)


def _root_sign(node: Node, printer: Printer) -> Fragment:
    return rf"\sqrt{{{printer.operand(node.args[0], latex.SUM)}}}", latex.POWER


def _of_positives(log: Callable[[Number], Number]) -> Callable[[Number], Number]:
    def apply(x: Number) -> Number:
        if (x := cleaned(x)) <= 0:
            error = DomainError if x else Pole
            raise error(f"the logarithm of {brief(x)} is undefined", "A logarithm needs a positive number.")
        return log(x) if x != 1 or type(x) is not mpq else EXACT_ZERO

    return apply


_ln = _of_positives(gmpy2.log)


def _logarithm(
    op: str,
    log: Callable[[Number], Number],
    label: str,
    text: Callable[[Node], Fragment] = plain.as_call,
    **fields: Any,
) -> Operation:
    def tex(node: Node, printer: Printer) -> Fragment:
        argument = printer.operand(node.args[0], latex.SUM)
        return (f"{label} {argument}" if _needs_no_brackets(node) else label + fence(argument)), latex.CALL

    notation = Notation(tex, text, is_open_ended=_needs_no_brackets, reads_as_matrix_algebra=always)
    return scalar_function(
        op, _of_positives(log), notation=notation, has_pole=True, is_logarithm=True, **fields
    )


def _needs_no_brackets(logarithm: Node) -> bool:
    """As in ln p and ln 2."""
    argument = logarithm.args[0]
    if argument.is_number:
        return literal(argument.value).form == "digits"
    if argument.is_slot:
        _, form = argument.value
        return bool(form == "digits")
    return argument.is_name or argument.is_index or argument.op == "entry"


def _of_the_reciprocal(logarithm: Node) -> Node | None:
    """ln(5/3) for −ln(3/5)."""
    ratio = constant(logarithm.args[0])
    if ratio is not None and 0 < ratio < 1 and ratio.denominator < _MOST_INVERTED:
        return logarithm.with_args([number(1 / ratio)])
    return None


def _exact_log2(x: Any, unworked: Callable[[Any], Any]) -> Any:
    """log₂ 6 is 1 + log₂ 3, where SymPy would write ln 6/ln 2."""
    import sympy

    if not (x.is_Rational and x > 0 and max(x.p, x.q) < _MOST_FACTORISED):
        return sympy.log(x, 2)
    factors = sympy.factorrat(x).items()
    return sum((times * (1 if prime == 2 else unworked(prime)) for prime, times in factors), sympy.S.Zero)


def _other_base(node: Node, printer: Printer) -> Iterator[tuple[Node, Sentence]]:
    yield node._replace(op="log10"), Sentence("formula_mistakes.log10_for_ln")


def _root_left_out(node: Node, printer: Printer) -> Iterator[tuple[Node, Sentence]]:
    yield node.args[0], Sentence("formula_mistakes.root_left_out")


def _sign_lost(node: Node, printer: Printer) -> Iterator[tuple[Node, Sentence]]:
    says = Sentence("formula_mistakes.sign_inside", call=Math(printer(node)))
    yield node.with_args([minus(node.args[0])]), says


def _hyperbolic(op: str, apply: Callable[[Number], Number], formula: str, **fields: Any) -> Operation:
    return scalar_function(
        op,
        apply,
        notation=Notation(labelled(rf"\{op}"), spelt_as(formula), reads_as_matrix_algebra=always),
        teaching=ON_A_CALCULATOR._replace(spelt_out=formula),
        roundings=_KEYED_IN_THREE,
        repeats_operands=True,
        grows_fast=True,
        sympy=SymPyForm(op),
        **fields,
    )


def _wave(op: str, wave: Callable[[Number], Number], at_zero: Number) -> Operation:
    def apply(x: Number) -> Number:
        if abs(x) > MAX_ANGLE:
            raise DomainError(f"the angle {brief(x)} is out of range", f"Keep angles within ±{MAX_ANGLE:,}.")
        return cleaned(wave(x)) if x else at_zero  # sin π is exactly 0

    return scalar_function(
        op,
        apply,
        tex=labelled(rf"\{op}"),
        wording=_IN_RADIANS,
        gain=lambda x, f: 1,
        sympy=SymPyForm(op, extra_length=_ANGLE_LENGTH),
    )


# Of a matrix, exp is the matrix exponential. An activation is always taken by entries, so its notation leaves
# `reads_as_matrix_algebra` off.
OPERATIONS = [
    _logarithm(
        "ln",
        gmpy2.log,
        r"\ln",
        signature=Signature(aliases=("log",)),
        teaching=ON_A_CALCULATOR._replace(
            mistakes=_other_base,
            confusion=Confusion(
                "log10-for-ln", "log10", Sentence("mistakes.log10_for_ln"), forward_only=True
            ),
        ),
        gain=lambda x, f: 1 / x,
        sympy=SymPyForm("log", negated=_of_the_reciprocal),
    ),
    _logarithm(
        "log2",
        gmpy2.log2,
        r"\log_2",
        slope="1/(x*ln(2))",
        teaching=ON_A_CALCULATOR._replace(
            confusion=Confusion("ln-for-log2", "ln", Sentence("mistakes.ln_for_log2"), forward_only=True)
        ),
        gain=lambda x, f: 1.45 / x,  # 1/ln 2, rounded up
        sympy=SymPyForm(rule=_exact_log2, negated=_of_the_reciprocal),
    ),
    _logarithm(
        "log10",
        gmpy2.log10,
        r"\log_{10}",
        spelt_as(_LOG10),
        slope="1/(x*ln(10))",
        gain=lambda x, f: 0.44 / x,  # 1/ln 10, rounded up
        roundings=_KEYED_IN_THREE,
        sympy=SymPyForm(formula=_LOG10),
    ),
    scalar_function(
        "exp",
        _exp,
        tex=_power_of_e,
        teaching=ON_A_CALCULATOR._replace(mistakes=_sign_lost),
        gain=lambda x, f: f,
        grows_fast=True,
        sympy=SymPyForm("exp"),
        value_range=(0, inf),
        inverse="ln(x)",
    ),
    scalar_function(
        "sqrt",
        _sqrt,
        slope="1/(2*f)",
        tex=_root_sign,
        teaching=ON_A_CALCULATOR._replace(mistakes=_root_left_out),
        gain=lambda x, f: 1 / (2 * f) if f else 0,
        sympy=SymPyForm("sqrt"),
        value_range=(0, inf),
        inverse="x^2",
    ),
    scalar_function(
        "sigmoid",
        lambda x: 1 / (1 + _exp(-x)),
        slope="f*(1 - f)",
        notation=Notation(labelled(r"\sigma"), plain.as_call),
        teaching=ON_A_CALCULATOR._replace(is_activation=True, mistakes=_sign_lost, spelt_out=_SIGMOID),
        gain=lambda x, f: f * (1 - f),
        roundings=_KEYED_IN_THREE,
        sympy=SymPyForm(formula=_SIGMOID),
        value_range=(0, 1),
        inverse="ln(x/(1 - x))",
    ),
    scalar_function(
        "tanh",
        lambda x: 1 - 2 / (_exp(2 * x) + 1),
        notation=Notation(labelled(r"\tanh"), plain.as_call),
        teaching=ON_A_CALCULATOR._replace(is_activation=True, mistakes=_sign_lost),
        gain=lambda x, f: 1 - f * f,
        roundings=_KEYED_IN_THREE,
        sympy=SymPyForm("tanh"),
        value_range=(-1, 1),
        inverse="ln((1 + x)/(1 - x))/2",
    ),
    _hyperbolic("cosh", lambda x: (_exp(x) + _exp(-x)) / 2, _COSH, gain=lambda x, f: f),
    _hyperbolic("sinh", lambda x: (_exp(x) - _exp(-x)) / 2, _SINH, gain=lambda x, f: 1 + abs(f)),
    _wave("sin", gmpy2.sin, at_zero=EXACT_ZERO),
    _wave("cos", gmpy2.cos, at_zero=EXACT_ONE),
    scalar_function(
        "atan",
        lambda x: gmpy2.atan(x) if x else EXACT_ZERO,
        slope="1/(1 + x^2)",
        tex=labelled(r"\arctan"),
        signature=Signature(aliases=("arctan",)),
        wording=_IN_RADIANS,
        sympy=SymPyForm("atan", extra_length=_ARC_LENGTH),
        value_range=(-pi / 2, pi / 2),
    ),
    scalar_function(
        "softplus",
        lambda x: _ln(1 + _exp(x)),
        slope="sigmoid(x)",
        notation=Notation(latex.by_name, spelt_as(_SOFTPLUS)),
        teaching=ON_A_CALCULATOR._replace(spelt_out=_SOFTPLUS),
        gain=lambda x, f: 1,
        roundings=_KEYED_IN_THREE,
        sympy=SymPyForm(formula=_SOFTPLUS),
        value_range=(0, inf),
    ),
]
