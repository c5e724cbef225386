"""Records with the usual rules filled in, so that an entry states only what is its own.

Each constructor passes any other field of `Operation` through, in place of its default.
"""

from collections.abc import Callable
from functools import wraps
from math import prod
from typing import Any

from exgen.errors import ExgenError
from exgen.formula import latex, plain
from exgen.formula.dimensions import Index, Shape, broadcast, describe
from exgen.formula.error_bounds import Estimate, Follower, is_short, propagated
from exgen.formula.evaluate import Calculator, calculator
from exgen.formula.lower import entry_by_position, lower, taking_in
from exgen.formula.numbers import Number
from exgen.formula.operations.contexts import Differentiation, Namer
from exgen.formula.operations.record import (
    Fragment,
    Notation,
    Operation,
    PullbackRule,
    Shares,
    Signature,
    Slope,
    SymPyForm,
    Teaching,
    always,
    entry_by_entry,
)
from exgen.formula.parse import instantiate
from exgen.formula.tree import Node, minus, name, widened

Gain = Callable[[Number, Number], Number]
LatexRule = Callable[[Node, latex.Printer], Fragment]

# Letters for inner quantities, in order of preference.
SCORE_LETTERS, ACTIVATION_LETTERS = "zsuv", "ahuvs"

BY_NAME = Notation(latex.by_name, plain.as_call)
ON_A_CALCULATOR = Teaching(sets_costly_apart=True, needs_calculator=True)
COSTLY = Teaching(is_costly=True, sets_costly_apart=True)


def entrywise(op: str, notation: Notation, **fields: Any) -> Operation:
    """An operation whose operands broadcast, and that works on one entry of each."""
    usual = Operation(
        op,
        shape=lambda node: broadcast(*[arg.shape for arg in node.args]),
        notation=notation,
        entrywise=True,
        lower=entry_by_position,
    )
    return usual._replace(**fields)


def scalar_function(
    op: str,
    apply: Callable[[Number], Number],
    *,
    slope: str = "",
    tex: LatexRule = latex.by_name,
    gain: Gain | None = None,
    roundings: int = 1,
    **fields: Any,
) -> Operation:
    """A function of one number, such as `scalar_function("erf", gmpy2.erf, slope="2/sqrt(pi)*exp(-x^2)")`.

    `slope` is a formula in `x` and the function's value `f`. It can be left out if `sympy` names the function.
    `gain` bounds the slope's size from `x` and `f`, for following rounding errors, and is the slope by default.
    `roundings` is how many operations a student keys in, each of which may be rounded.
    """

    def compute(node: Node) -> Calculator:
        argument = calculator(node.args[0])
        return lambda values: apply(argument(values))

    def error(node: Node) -> Follower:
        bound = gain or _slope_at(op, slope)

        def estimate(argument: Estimate) -> Estimate:
            x, x_error = argument
            value = apply(x)
            carried = x_error and x_error * abs(bound(x, value))
            return (value, carried + roundings * abs(value)) if carried or not is_short(value) else (value, 0)

        return propagated(estimate)(node)

    usual = entrywise(
        op,
        Notation(tex, plain.as_call, reads_as_matrix_algebra=always),
        signature=Signature(),
        teaching=ON_A_CALCULATOR,
        compute=compute,
        error=error,
        derivative=Slope(slope),
        sympy=SymPyForm(),
        is_function=True,
    )
    return usual._replace(**fields)


def _slope_at(op: str, slope: str) -> Gain:
    if not slope:
        raise ValueError(f"'{op}' needs a slope or a gain")
    compute = calculator(lower(instantiate(slope, x=name("x"), f=name("f"))))
    return lambda x, f: compute({"x": x, "f": f})


def spelt_as(formula: str) -> Callable[[Node], Fragment]:
    """The plain text of a function that a calculator lacks, from a formula in `x`."""
    return lambda node: plain.fragment(instantiate(formula, x=node.args[0]))


def array_function(
    op: str, shape: Callable[[Node], Shape], entry: Callable[[Node, Index], Node], **fields: Any
) -> Operation:
    """A function of one array, given its shape and the scalar formula of each entry.

    It prints by name, is differentiated entry by entry, and has its operand worked on a line of its own.
    """
    usual = Operation(
        op,
        signature=Signature(),
        shape=shape,
        notation=BY_NAME,
        teaching=COSTLY._replace(operand=operand_named),
        lower=entry,
        length=taking_in(lambda node: max(prod(arg.shape) for arg in node.args)),
        derivative=entry_by_entry,
    )
    return usual._replace(**fields)


def operand_named(node: Node, position: int, namer: Namer) -> Node:
    return namer.named(node.args[position], SCORE_LETTERS)


def operand_in_place(node: Node, position: int, namer: Namer) -> Node:
    return node.args[position]


def same_shape(node: Node) -> Shape:
    """The shape of the first operand, which must be an array."""
    if not node.args[0].shape:
        raise unfit(node)
    return node.args[0].shape


def unfit(node: Node) -> ExgenError:
    operands = " and ".join(describe(arg.shape) for arg in node.args)
    return ExgenError(f"{node.op} cannot take {operands}", "Give it a vector.")


def with_whole_gradient(rule: PullbackRule) -> PullbackRule:
    """For a pullback that needs a gradient of its node's full shape. A sign is kept in front of each share."""

    @wraps(rule)
    def pullback(node: Node, gradient: Node, context: Differentiation) -> Shares | None:
        if not gradient.is_negation:
            return rule(node, widened(gradient, node.shape), context)
        shares = pullback(node, gradient.args[0], context)
        return shares and [(operand, minus(share)) for operand, share in shares]

    return pullback
