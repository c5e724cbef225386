"""Functions of one number that have a kink or a jump."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Any

import gmpy2
from gmpy2 import mpq

from exgen.document import Math
from exgen.formula import latex, plain
from exgen.formula.evaluate import Values, calculator
from exgen.formula.latex import Printer, between, labelled
from exgen.formula.lower import operand_entries
from exgen.formula.numbers import EXACT_ZERO, Number, settle
from exgen.formula.operations.constructors import LatexRule, entrywise, scalar_function, spelt_as
from exgen.formula.operations.logic import JUMPS
from exgen.formula.operations.order import greater_of
from exgen.formula.operations.record import (
    Branches,
    BranchKind,
    Notation,
    Operation,
    Signature,
    Slope,
    SymPyForm,
    Teaching,
    Usage,
    Wording,
    flat,
)
from exgen.formula.operations.registry import build
from exgen.formula.parse import instantiate
from exgen.formula.tree import ZERO, Node, negation
from exgen.words import Sentence


def _kink(at_or_below_zero: Callable[[Node], Node], as_choice: Callable[[Node], Node]) -> Branches:
    """For a function that is its argument above zero. Both rules take the argument."""

    def taken(node: Node, values: Values) -> Node:
        (x,) = node.args
        return x if calculator(x)(values) > 0 else at_or_below_zero(x)

    return Branches(BranchKind.KINK, taken, lambda node, kink: as_choice(node.args[0]))


def _negative_unchanged(node: Node, printer: Printer) -> Iterator[tuple[Node, Sentence]]:
    yield node.args[0], Sentence("formula_mistakes.negative_unchanged", call=Math(printer(node)))


def _slope_of_abs_at_zero(node: Node, usage: Usage) -> Sentence | None:
    return Sentence("definitions.kink_of_abs") if usage.differentiated else None


def _to_whole(
    op: str, divide: Callable[[Number, Number], Number], tex: LatexRule, **fields: Any
) -> Operation:
    return scalar_function(
        op,
        lambda x: mpq(divide(*mpq(settle(x)).as_integer_ratio())),
        slope="0",
        notation=Notation(tex, plain.as_call),
        gain=lambda x, f: 0,
        roundings=0,
        branches=JUMPS,
        close_calls=lambda node: [(node.args[0], build(side, *node.args)) for side in ("floor", "ceil")],
        **fields,
    )


def _step(op: str, formula: str, notation: Notation, **fields: Any) -> Operation:
    """It becomes a conditional before it is evaluated, so that the working can name the branch taken."""
    return entrywise(
        op,
        notation,
        lower=lambda node, index: instantiate(formula, x=operand_entries(node, index)[0]),
        derivative=flat,
        sympy=SymPyForm(),
        **fields,
    )


def _relu_slope(op: str, formula: str, **fields: Any) -> Operation:
    return _step(op, formula, Notation(labelled(r"\mathrm{ReLU}'"), spelt_as(formula)), **fields)


OPERATIONS = [
    scalar_function(
        "relu",
        lambda x: x if x > 0 else EXACT_ZERO,
        signature=Signature(aliases=("ReLU",)),
        notation=Notation(labelled(r"\mathrm{ReLU}"), plain.as_call),
        teaching=Teaching(sets_costly_apart=True, is_activation=True, mistakes=_negative_unchanged),
        wording=Wording(gradient_convention="relu_at_zero"),
        repeats_operands=True,
        branches=_kink(lambda x: ZERO, lambda x: greater_of(ZERO, x)),
        gain=lambda x, f: int(x >= 0),
        roundings=0,
        derivative=Slope("relu_slope(x)", reads_output=True),
        value_range=(0, inf),
        inverse="x",
    ),
    scalar_function(
        "abs",
        abs,
        slope="sign(x)",
        tex=between(r"\lvert", r"\rvert"),
        teaching=Teaching(sets_costly_apart=True, mistakes=_negative_unchanged),
        wording=Wording(definition=_slope_of_abs_at_zero),
        repeats_operands=True,
        branches=_kink(negation, lambda x: instantiate("x if x > 0 else -x if x < 0 else 0", x=x)),
        gain=lambda x, f: 1,
        roundings=0,
        value_range=(0, inf),
    ),
    _to_whole("floor", gmpy2.f_div, between(r"\lfloor", r"\rfloor")),
    _to_whole("ceil", gmpy2.c_div, between(r"\lceil", r"\rceil"), signature=Signature(aliases=("ceiling",))),
    _step(
        "sign",
        "1 if x > 0 else -1 if x < 0 else 0",
        Notation(latex.by_name, plain.as_call),
        signature=Signature(),
        repeats_operands=True,
    ),
    _relu_slope("relu_slope", "1 if x > 0 else 0", at_sloping_kink="relu_slope_one"),
    _relu_slope("relu_slope_one", "1 if x >= 0 else 0"),
]
