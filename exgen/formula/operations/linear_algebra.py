"""Matrix products, inverses and powers."""

from functools import lru_cache

from exgen.document import Math
from exgen.errors import ExgenError
from exgen.formula import latex, matrices, orientation, plain
from exgen.formula.dimensions import Index, Shape, before_broadcast, broadcast, describe
from exgen.formula.latex import Printer
from exgen.formula.lower import entry, length, taking_in
from exgen.formula.operations.arithmetic_notation import plain_product
from exgen.formula.operations.constructors import (
    ACTIVATION_LETTERS,
    BY_NAME,
    COSTLY,
    array_function,
    operand_named,
    same_shape,
    unfit,
    with_whole_gradient,
)
from exgen.formula.operations.contexts import Arguments, Differentiation, Namer
from exgen.formula.operations.record import (
    Fragment,
    Notation,
    Operation,
    OwnStep,
    Shares,
    Signature,
    Steps,
    Teaching,
    Title,
    Wording,
)
from exgen.formula.operations.registry import build, is_function
from exgen.formula.options import BY_DETERMINANT, MatrixPower
from exgen.formula.tree import (
    Node,
    minus,
    product_of,
    quotient,
    sum_of,
    times,
    total,
    transposed,
    unsigned,
    walk,
    widened,
)
from exgen.words import Sentence

MAX_INVERSE_SIDE = 4  # the 25 cofactors of a 5×5 matrix have 24 terms each
MAX_MATRIX_POWER = 100
_INVERSE_LETTERS, _COFACTOR_LETTERS = "vmbq", "ckm"


# Products


def matrix_product(left: Node, right: Node) -> Node:
    return build("matmul", left, right)


def _outer_product(left: Node, right: Node) -> Node:
    return build("outer", left, right)


def _product_shape(node: Node) -> Shape:
    """As in NumPy: a vector has no rows or columns to keep, and any axes before the last two are broadcast."""
    left, right = (arg.shape for arg in node.args)
    if not left or not right or left[-1] != right[-2:][0]:
        raise ExgenError(
            f"cannot multiply {describe(left)} by {describe(right)} with @",
            "The inner sizes must agree: check the order, or transpose one. Use * for a single number.",
        )
    return broadcast(left[:-2], right[:-2]) + left[-2:-1] + right[-2:][1:]


def _product_entry(node: Node, index: Index) -> Node:
    left, right = node.args
    stacked = max(len(left.shape[:-2]), len(right.shape[:-2]))
    stack, within = index[:stacked], index[stacked:]
    row, column = (within[:1], within[1:]) if len(left.shape) > 1 else ((), within)
    in_left, in_right = (before_broadcast(stack, arg.shape[:-2]) for arg in node.args)
    terms = [
        product_of(entry(left, (*in_left, *row, k)), entry(right, (*in_right, k, *column)))
        for k in range(left.shape[-1])
    ]
    return sum_of(*terms)


@with_whole_gradient
def _product_pullback(node: Node, g: Node, context: Differentiation) -> Shares | None:
    a, b = node.args
    match len(a.shape), len(b.shape):
        case 1, 1:
            return [(a, times(g, b)), (b, times(g, a))]
        case 2, 1:
            return [(a, _outer_product(g, b)), (b, matrix_product(transposed(a), g))]
        case 1, 2:
            return [(a, matrix_product(g, transposed(b))), (b, _outer_product(a, g))]
        case 2, 2:
            return [(a, matrix_product(g, transposed(b))), (b, matrix_product(transposed(a), g))]
    return None


def _outer_shape(node: Node) -> Shape:
    left, right = (arg.shape for arg in node.args)
    if len(left) != 1 or len(right) != 1:
        raise unfit(node)
    return left + right


@with_whole_gradient
def _outer_pullback(node: Node, g: Node, context: Differentiation) -> Shares:
    a, b = node.args
    return [(a, matrix_product(g, b)), (b, matrix_product(transposed(g), a))]


def _side_by_side(factors: list[Node], printer: Printer) -> Fragment:
    return " ".join(printer.operand(factor, latex.CALL) for factor in factors), latex.PRODUCT


def _functions_first(node: Node, position: int, namer: Namer) -> Node | None:
    """Each entry of a factor is used several times, so a function in it is worked once, beforehand."""
    factor = node.args[position]
    return namer.named(factor, ACTIVATION_LETTERS) if any(map(is_function, walk(factor))) else None


# Inverses and powers


def _read_power(call: Arguments, exponent: int | None) -> Node:
    (matrix,) = call.operands
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ExgenError(
            f"{call.op} needs a square matrix, not {describe(matrix.shape)}",
            "Give it one, such as transpose(X) @ X. To work entry by entry, write 1/x or x^2.",
        )
    if exponent is None or abs(exponent) > MAX_MATRIX_POWER:
        raise ExgenError(
            f"matpow needs a whole power within ±{MAX_MATRIX_POWER}", "Write, say, matpow(A, 3)."
        )
    if exponent < 0 and matrix.shape[0] > MAX_INVERSE_SIDE:
        raise ExgenError(
            f"{describe(matrix.shape)} is too large to invert by hand",
            f"Use up to {MAX_INVERSE_SIDE}×{MAX_INVERSE_SIDE}, or state the inverse under [given].",
        )
    if exponent == 1:
        return matrix
    if exponent == -1:
        return call.combine(build("inv", matrix))
    return call.combine(_raised(matrix, exponent))


def _raised(matrix: Node, exponent: int) -> Node:
    return matrix if exponent == 1 else build("matpow", matrix, options=MatrixPower(exponent))


def _halves(matrix: Node, exponent: int) -> list[Node]:
    """The two lower powers whose product is this one: A⁴ = A²A², and A⁵ = A⁴A."""
    first = exponent - 1 if exponent % 2 else exponent // 2
    return [_raised(matrix, first), _raised(matrix, exponent - first)]


@lru_cache(maxsize=256)
def _inverse_in_one(node: Node) -> Node:
    rows = matrices.entries(node.args[0])
    return quotient(matrices.adjugate(rows), matrices.determinant(rows), BY_DETERMINANT)


def _inverse_by_hand(node: Node, namer: Namer) -> Node:
    """The adjugate over the determinant. Past 2×2, both come from a matrix of cofactors."""
    (matrix,) = node.args
    rows = matrices.entries(matrix)
    if len(rows) <= 2:
        adjugate, expansion = matrices.adjugate(rows), matrices.determinant(rows)
    else:
        cofactors = namer.stage(build("cofactors", matrix), matrices.cofactors(rows), _COFACTOR_LETTERS)
        adjugate = transposed(cofactors)
        expansion = total(map(product_of, rows[0], matrices.entries(cofactors)[0]))
    return quotient(adjugate, namer.stage(build("det", matrix), expansion, ""), BY_DETERMINANT)


def _inverse_pullback(node: Node, g: Node, context: Differentiation) -> Shares:
    """d(A⁻¹) = −A⁻¹ dA A⁻¹"""
    flipped = transposed(context.value_of(node))
    share = matrix_product(matrix_product(flipped, widened(unsigned(g), node.shape)), flipped)
    return [(node.args[0], share if g.is_negation else minus(share))]


def _how_to_invert(node: Node, value: Node, printer: Printer) -> Sentence:
    return Sentence("reason.invert_two_by_two" if node.shape[0] == 2 else "reason.invert")


def _how_to_find_cofactors(node: Node, value: Node, printer: Printer) -> Sentence:
    cofactor = Math(printer.symbol(value.value).entry("ij"))
    return Sentence("reason.cofactors", cofactor=cofactor, matrix=Math(printer(node.args[0])))


def _how_to_find_determinant(node: Node, value: Node, printer: Printer) -> Sentence:
    return Sentence("reason.determinant_by_row" if node.args[0].shape[0] > 2 else "reason.determinant")


def _why_on_both_sides(node: Node, inverse: Node, in_stages: bool, printer: Printer) -> Sentence:
    return Sentence("reason.inverse_slope", product=Math(printer(matrix_product(node.args[0], inverse))))


@lru_cache(maxsize=256)
def _power_in_one(node: Node) -> Node:
    (matrix,), exponent = node.args, node.options.exponent
    if exponent < 0:
        return _raised(build("inv", matrix), -exponent)
    return matrix_product(*_halves(matrix, exponent)) if exponent else matrices.identity(node.shape[0])


def _power_by_hand(node: Node, namer: Namer) -> Node:
    (matrix,), exponent = node.args, node.options.exponent
    if exponent == 0:
        return matrices.identity(node.shape[0])
    if exponent < 0:
        matrix = namer.named(build("inv", matrix), _INVERSE_LETTERS)
    return matrix_product(*map(namer.named, _halves(matrix, abs(exponent))))


def _superscript(matrix: Node, exponent: int, printer: Printer) -> Fragment:
    return f"{printer.operand(matrix, latex.ATOM)}^{{{exponent}}}", latex.POWER


OPERATIONS = [
    array_function(
        "matmul",
        _product_shape,
        _product_entry,
        signature=Signature(2, aliases=("dot",)),
        notation=Notation(
            lambda node, printer: _side_by_side(orientation.factors(node, printer.rows), printer),
            lambda node: plain_product(node, " @ "),
            is_array_product=True,
        ),
        teaching=COSTLY._replace(operand=_functions_first),
        length=taking_in(lambda node: node.args[0].shape[-1]),
        derivative=_product_pullback,
    ),
    array_function(
        "outer",
        _outer_shape,
        lambda node, index: product_of(entry(node.args[0], index[:1]), entry(node.args[1], index[1:])),
        signature=Signature(2),
        notation=Notation(
            lambda node, printer: _side_by_side(orientation.outer_factors(node, printer.rows), printer),
            plain.as_call,
            is_array_product=True,
        ),
        teaching=COSTLY._replace(
            operand=_functions_first, without_transpose=lambda node: node.with_args(node.args[::-1])
        ),
        length=None,
        derivative=_outer_pullback,
    ),
    array_function(
        "inv",
        same_shape,
        lambda node, index: entry(_inverse_in_one(node), index),
        signature=Signature(read=lambda call: _read_power(call, -1)),
        notation=Notation(lambda node, printer: _superscript(node.args[0], -1, printer), plain.as_call),
        teaching=Teaching(
            Steps(_inverse_by_hand, _INVERSE_LETTERS, too_long_in_one=True, shows_call=True), operand_named
        ),
        wording=Wording(
            own_step=OwnStep(Title("title.invert", "title.iteration.invert"), _how_to_invert),
            gradient_reason=_why_on_both_sides,
        ),
        length=lambda node: length(_inverse_in_one(node)),
        derivative=_inverse_pullback,
        inverse="inv(x)",
    ),
    array_function(
        "matpow",
        same_shape,
        lambda node, index: entry(_power_in_one(node), index),
        signature=Signature(
            options={"k": None},
            read=lambda call: _read_power(call, call.options["k"]),
            fixed_option="power",
        ),
        notation=Notation(
            lambda node, printer: _superscript(node.args[0], node.options.exponent, printer),
            lambda node: plain.as_call(node, node.options.exponent),
        ),
        teaching=Teaching(
            Steps(_power_by_hand, "", differentiated_whole=False, too_long_in_one=True), operand_named
        ),
        length=lambda node: length(_power_in_one(node)),
    ),
    # These two only label the steps of an inverse.
    Operation(
        "det",
        shape=lambda node: (),
        wording=Wording(
            own_step=OwnStep(
                Title("title.determinant", "title.iteration.determinant"), _how_to_find_determinant
            )
        ),
        notation=Notation(lambda node, printer: (rf"\det{latex.fence(printer(node.args[0]))}", latex.CALL)),
    ),
    Operation(
        "cofactors",
        shape=same_shape,
        notation=BY_NAME,
        wording=Wording(
            own_step=OwnStep(Title("title.cofactors", "title.iteration.cofactors"), _how_to_find_cofactors)
        ),
    ),
]
