"""Operations that reduce a whole array, or one axis of it, to single numbers, and the running sum."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

from exgen.document import Math
from exgen.errors import ExgenError
from exgen.formula import latex, parse, plain
from exgen.formula.dimensions import Index, Shape, describe, indices
from exgen.formula.indexed import entrywise, is_one_column, own_letters
from exgen.formula.latex import Printer, fence
from exgen.formula.lower import entry, taking_in, truth
from exgen.formula.operations.arrays import with_new_axis
from exgen.formula.operations.constructors import COSTLY, array_function, same_shape
from exgen.formula.operations.contexts import Arguments, Differentiation, Namer
from exgen.formula.operations.functions import is_exponential, square_root
from exgen.formula.operations.logic import denied, equal
from exgen.formula.operations.order import greater_of, lesser_of, tie_in_gradient
from exgen.formula.operations.record import (
    Confusion,
    Fragment,
    Notation,
    Operation,
    Shares,
    Signature,
    Usage,
    Wording,
    always,
    flat,
)
from exgen.formula.operations.registry import build, is_test, operation_of
from exgen.formula.options import WHOLE, Along, BigSign, Subscript
from exgen.formula.tree import (
    ONE,
    TWO,
    ZERO,
    Node,
    conditional,
    number,
    power,
    product_of,
    quotient,
    size,
    sum_of,
    times,
    walk,
)
from exgen.words import Sentence

_TERM_LETTERS, _LOSS_TERM_LETTERS = "quvs", "ℓquvs"
_MOST_NODES_IN_A_SHORT_TERM = 6
_LAST_AXIS = -1


def summed(array: Node, along: Along = WHOLE) -> Node:
    return build("sum", array, options=along)


def is_summation(node: Node) -> bool:
    return node.op == "sum"


def largest(array: Node, along: Along = WHOLE) -> Node:
    return build("largest", array, options=along)


def everywhere(test: Node) -> Node:
    """Whether a test holds for every entry."""
    return build("all", test, options=WHOLE)


def average_of(*items: Node) -> Node:
    return quotient(sum_of(*items), number(len(items)))


def _axis(call: Arguments) -> int | None:
    axis = call.options["axis"]
    return len(call.operands[0].shape) - 1 if axis == _LAST_AXIS else axis


def _check_axis(shape: Shape, axis: int) -> None:
    if not 0 <= axis < len(shape):
        raise ExgenError(
            f"{describe(shape)} has no axis {axis}", "axis=0 works down each column, axis=1 along each row."
        )


def _shape(node: Node) -> Shape:
    shape, (axis, keep) = node.args[0].shape, node.options
    if axis is None:
        return ()
    _check_axis(shape, axis)
    kept = (1,) if keep else ()
    return shape[:axis] + kept + shape[axis + 1 :]


def _count(node: Node) -> int:
    """How many entries go into each result."""
    return prod(node.args[0].shape) // prod(node.shape)


def _positions(node: Node, index: Index) -> list[Index]:
    """Where the entries are that go into this one."""
    shape, (axis, keep) = node.args[0].shape, node.options
    if axis is None:
        return indices(shape)
    after = index[axis + 1 :] if keep else index[axis:]
    return [(*index[:axis], k, *after) for k in range(shape[axis])]


def _reduction(
    op: str,
    fold: Callable[..., Node],
    notation: Notation,
    function: str = "",
    item: Callable[[Node, Index], Node] = entry,
    **fields: Any,
) -> Operation:
    """`fold` joins two or more scalars, each of which `item` finds. `function` is as in `_extreme`."""

    def read(call: Arguments) -> Node:
        (array,), along = call.operands, Along(_axis(call), bool(call.options["keepdims"]))
        return call.with_options(along) if array.shape else array

    def lower(node: Node, index: Index) -> Node:
        items = [item(node.args[0], position) for position in _positions(node, index)]
        return fold(*items) if len(items) > 1 else items[0]

    signature = Signature(1, {"axis": None, "keepdims": 0}, read, function, with_several=function)
    usual = array_function(
        op, _shape, lower, signature=signature, notation=notation, teaching=COSTLY, length=taking_in(_count)
    )
    return usual._replace(**fields)


def _free_letter(node: Node, letters: str) -> str:
    """That of the axis which a reduction leaves."""
    return letters[-1] if node.options.axis == 0 else letters[0]


def _letters_along(axis: int, free: str) -> tuple[str, str]:
    """The letters of a general entry of a matrix, and the one of them that runs along the axis."""
    bound = "k" if "ij"[axis] == free else "ij"[axis]
    return (free + bound if axis else bound + free), bound


def _big_sign(sign: str, function: str = "", averages: bool = False) -> Notation:
    """The notation of a reduction that prints as Σᵢ xᵢ does."""

    def under_the_sign(node: Node, free: str) -> Node:
        """`free` is the letter of the axis that is left, if one is."""
        array, axis = node.args[0], node.options.axis
        if free:
            (letters, bound), count = _letters_along(axis, free), array.shape[axis]
        else:
            letters, count = "ij"[: len(array.shape)], prod(array.shape)
            bound = "i" if is_one_column(array.shape) else ",".join(letters)
        return Node("over", (entrywise(array, letters),), BigSign(sign, bound, count if averages else None))

    def tex(node: Node, printer: Printer) -> Fragment:
        if not node.args[0].shape:
            return latex.by_name(node, printer)
        if not node.shape:
            return printer.piece(under_the_sign(node, ""))
        free = _free_letter(node, "ij")
        return f"{fence(printer(under_the_sign(node, free)), '[', ']')}_{{{free}}}", latex.ATOM

    def general_entry(node: Node, letters: str, within: Shape) -> Node:
        return under_the_sign(node, _free_letter(node, own_letters(node, letters)))

    return Notation(
        tex, partial(_with_axis, function=function), general_entry, needs_letters=True, is_open_ended=always
    )


def _with_axis(node: Node, function: str = "") -> Fragment:
    axis, keep = node.options
    options = [] if axis is None else [f"axis={axis}"]
    if options and keep:
        options.append("keepdims=1")
    return plain.as_call(node, *options, function=function)


def _extreme(op: str, fold: Callable[..., Node], function: str) -> Operation:
    """An author calls it by the name of the operation that compares several operands."""
    wording = Wording(definition=tie_in_gradient)
    return _reduction(op, fold, _big_sign(rf"\{function}", function), function, wording=wording)


def _quantifier(op: str, connective: str, word: str) -> Operation:
    def in_words(node: Node, letters: str, bound: str) -> Node:
        """The test of a general entry, with the letters that it runs over in place of an axis."""
        general = entrywise(node.args[0], letters)
        test = general if is_test(general) else denied(equal(general, ZERO))
        return Node(op, (test,), Subscript(bound))

    def tex(node: Node, printer: Printer) -> Fragment:
        test = node.args[0]
        if isinstance(node.options, Subscript):
            return rf"{printer(test)}\text{{ for {word} }}{node.options.text}", latex.LOGIC
        if node.shape and len(test.shape) > 1:
            free = _free_letter(node, "ij")
            general = in_words(node, *_letters_along(node.options.axis, free))
            return f"{fence(printer(general), '[', ']')}_{{{free}}}", latex.ATOM
        if node.shape or not is_test(test):
            return latex.by_name(node, printer)
        letters = "ij"[: len(test.shape)]
        return printer.piece(in_words(node, letters, ",".join(letters)))

    def general_entry(node: Node, letters: str, within: Shape) -> Node | None:
        if len(node.args[0].shape) == 1:
            return None
        free = _free_letter(node, own_letters(node, letters))
        return conditional(in_words(node, *_letters_along(node.options.axis, free)), ONE, ZERO)

    return _reduction(
        op,
        lambda *tests: Node(connective, tests),
        Notation(tex, _with_axis, general_entry, is_open_ended=always),
        item=truth,
        derivative=flat,
        gives_truth=True,
    )


def _sum_pullback(node: Node, gradient: Node, context: Differentiation) -> Shares:
    """Every term has the gradient of its sum. An axis that was dropped is put back, unless broadcasting does so."""
    axis, keep = node.options
    if axis and not keep:
        position = len(gradient.shape) - len(node.shape[axis:])
        if position > 0:
            gradient = with_new_axis(gradient, position)
    return [(node.args[0], gradient)]


def _mean_pullback(node: Node, gradient: Node, context: Differentiation) -> Shares:
    ((array, share),) = _sum_pullback(node, gradient, context)
    return [(array, context.tidy(times(share, quotient(ONE, number(_count(node))))))]


def _long_terms_listed(node: Node, position: int, namer: Namer) -> Node | None:
    """Terms that need a calculator are worth listing, unless a one-hot factor leaves only one of them."""
    (terms,) = node.args
    if terms.is_product and any(operation_of(f).marks_class or namer.is_one_hot(f) for f in terms.args):
        return None
    needs_calculator = any(operation_of(inner).teaching.needs_calculator for inner in walk(terms))
    is_long = size(terms) > _MOST_NODES_IN_A_SHORT_TERM and not terms.is_product
    return namer.terms(terms, _TERM_LETTERS) if needs_calculator or is_long else None


def _terms_listed(node: Node, position: int, namer: Namer) -> Node:
    return namer.terms(node.args[0], _LOSS_TERM_LETTERS if namer.is_in_a_loss() else _TERM_LETTERS)


def _sums_examples(node: Node, terms: Node, without_layers: bool) -> bool:
    """It could as well be a sum over a layer's units, a dot product, or a softmax's denominator."""
    return without_layers and not node.args[0].is_product and not is_exponential(terms)


def _read_running_sum(call: Arguments) -> Node:
    """NumPy flattens a matrix that has no axis, while other tools run down its columns, so the author must say."""
    (array,), axis = call.operands, _axis(call)
    if axis is None and len(array.shape) > 1:
        raise ExgenError(
            "cumsum of a matrix needs an axis",
            "axis=0 works down each column, axis=1 along each row. For one long vector, write cumsum(flatten(A)).",
        )
    return call.with_options(Along(axis or 0))


def _running_shape(node: Node) -> Shape:
    shape = same_shape(node)
    _check_axis(shape, node.options.axis)
    return shape


def _running_entry(node: Node, index: Index) -> Node:
    axis = node.options.axis
    terms = [entry(node.args[0], (*index[:axis], k, *index[axis + 1 :])) for k in range(index[axis] + 1)]
    return sum_of(*terms) if len(terms) > 1 else terms[0]


def _running_label(node: Node) -> str:
    """On a matrix, an arrow shows which way the sum runs."""
    arrow = (r"\downarrow", r"\to")[node.options.axis]
    return rf"\mathrm{{cumsum}}_{{{arrow}}}" if len(node.shape) > 1 else r"\mathrm{cumsum}"


def _running_sum_defined(node: Node, usage: Usage) -> Sentence:
    on_a_matrix = ("definitions.cumsum_columns", "definitions.cumsum_rows")
    id = on_a_matrix[node.options.axis] if len(node.shape) > 1 else "definitions.cumsum"
    return Sentence(id, function=Math(_running_label(node)))


def _read_norm(call: Arguments) -> Node:
    squares = call.combine(power(call.operands[0], TWO))
    return call.combine(square_root(call.combine(summed(squares)) if squares.shape else squares))


def _sum_of_squares(norm: Node) -> Node:
    """No root is taken only to be squared, and so there is a slope at 0."""
    return parse.call("sum", *(power(arg, TWO) for arg in norm.args))


OPERATIONS = [
    _reduction(
        "sum",
        sum_of,
        _big_sign(r"\sum"),
        teaching=COSTLY._replace(operand=_long_terms_listed, pools_examples=_sums_examples),
        derivative=_sum_pullback,
    ),
    _reduction(
        "mean",
        average_of,
        _big_sign(r"\sum", averages=True),
        teaching=COSTLY._replace(
            operand=_terms_listed,
            pools_examples=lambda *_: True,
            confusion=Confusion("sum-for-mean", "sum", Sentence("mistakes.sum_for_mean")),
        ),
        derivative=_mean_pullback,
    ),
    _reduction("prod", product_of, _big_sign(r"\prod")),
    _extreme("largest", greater_of, "max"),
    _extreme("smallest", lesser_of, "min"),
    _quantifier("all", "and", "every"),
    _quantifier("any", "or", "some"),
    array_function(
        "cumsum",
        _running_shape,
        _running_entry,
        signature=Signature(options={"axis": None}, read=_read_running_sum),
        notation=Notation(
            lambda node, printer: printer.call(_running_label(node), node.args),
            lambda node: _with_axis(node) if len(node.shape) > 1 else plain.as_call(node),
        ),
        wording=Wording(definition=_running_sum_defined),
    ),
    # It is written in other operations as soon as it is read.
    Operation("norm", Signature(read=_read_norm, when_squared=_sum_of_squares)),
]
