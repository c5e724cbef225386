"""Operations that only arrange entries: lists, subscripts, transposes and repeats."""

from math import prod

from exgen.formula import latex, orientation, plain
from exgen.formula.dimensions import Index, Shape, before_broadcast, broadcast, indices, printable, stacked
from exgen.formula.indexed import entrywise, own_letters
from exgen.formula.latex import Printer
from exgen.formula.lower import entry, length, taking_in
from exgen.formula.operations.constructors import (
    array_function,
    operand_in_place,
    operand_named,
    with_whole_gradient,
)
from exgen.formula.operations.contexts import Arguments, Differentiation, Namer
from exgen.formula.operations.logic import picked
from exgen.formula.operations.record import (
    Fragment,
    Notation,
    Operation,
    Shares,
    Signature,
    Teaching,
    entry_by_entry,
    flat,
)
from exgen.formula.operations.registry import build, rebuilt
from exgen.formula.options import Classes, NewAxis, Numbering
from exgen.formula.tree import (
    EVERY,
    ONE,
    ZERO,
    Node,
    array_of,
    constant,
    number,
    product_of,
    subscripted,
    subscripted_shape,
    times,
    transposed,
    typeset,
)


def with_new_axis(array: Node, position: int) -> Node:
    """The same entries, with an axis of length 1 put in. At position 1, a vector becomes a column."""
    return build("new_axis", array, options=NewAxis(position))


def _written_list(node: Node, printer: Printer) -> Fragment:
    if len(printable(node.shape)) < 2:
        return printer.array([printer(arg) for arg in node.args], node.shape), latex.ATOM
    if all(row.is_array for row in node.args):
        return latex.matrix([[printer(cell) for cell in row.args] for row in node.args]), latex.ATOM
    rows = node.args if printer.rows else map(transposed, node.args)
    return latex.matrix([[printer(row)] for row in rows]), latex.ATOM


def _subscripted_entry(node: Node, index: Index) -> Node:
    array = node.args[0]

    def follow(subscripts: tuple[Node, ...], chosen: Index, free: Index) -> Node:
        """`chosen` is the start of a position in the array, and `free` what is left of the one in the result."""
        if not subscripts:
            return entry(array, chosen + free)
        head, tail = subscripts[0], subscripts[1:]
        if head == EVERY:
            return follow(tail, (*chosen, free[0]), free[1:])
        if (at := constant(head)) is not None:
            return follow(tail, (*chosen, int(at) - 1), free)
        choices = [follow(tail, (*chosen, k), free) for k in range(array.shape[len(chosen)])]
        return picked(entry(head, ()), choices, node.options)

    return follow(node.args[1:], (), index)


def _entries_in_reach(node: Node) -> int:
    if all(subscript.is_number or subscript == EVERY for subscript in node.args[1:]):
        return 1
    return prod(node.args[0].shape) // prod(node.shape)


def _subscripts(node: Node, printer: Printer) -> Fragment:
    if orientation.is_slice(node):
        return printer.piece(*orientation.factors(node, printer.rows))
    array, *subscripts = node.args
    subscripts += [EVERY] * (len(array.shape) - len(subscripts))
    labels = [printer(s if constant(s) is None else number(s.value - 1 + printer.first)) for s in subscripts]
    joiner = "" if EVERY not in subscripts and all(len(label) == 1 for label in labels) else ","
    return printer.with_subscript(array, joiner.join(labels))


def _plain_subscripts(node: Node) -> Fragment:
    return plain.plain(node.args[0], plain.ATOM) + plain.listed(node.args[1:]), plain.ATOM


def _entry_of_a_slice(node: Node, letters: str, within: Shape) -> Node | None:
    """Entry i of the first row is X₁ᵢ."""
    if not orientation.is_slice(node):
        return None
    letter = typeset(own_letters(node, letters))
    row, column = (letter if subscript == EVERY else subscript for subscript in (*node.args[1:], EVERY)[:2])
    return subscripted(node.args[0], row, column, numbering=node.options)


def _array_named(node: Node, position: int, namer: Namer) -> Node | None:
    return operand_named(node, position, namer) if position == 0 else None


@with_whole_gradient
def _subscripted_pullback(node: Node, gradient: Node, context: Differentiation) -> Shares | None:
    """One entry of a named vector passes its gradient back through a one-hot vector."""
    vector, subscript = node.args[:2]
    if not vector.is_name or len(vector.shape) != 1 or node.shape:
        return None
    chosen = build("onehot", subscript, options=Classes(vector.shape[0], context.first_class))
    if context.is_normalised(vector):  # only the chosen entry counts, so the whole vector may stand for it
        return [(vector, context.tidy(times(chosen, _with_whole_array(gradient, node))))]
    return [(vector, times(gradient, chosen))] if constant(subscript) is None else None


def _with_whole_array(formula: Node, one_entry: Node) -> Node:
    """The formula with the whole array wherever it uses the entry directly, which is not inside a reduction."""
    if formula.is_arithmetic:
        return rebuilt(formula, *(_with_whole_array(arg, one_entry) for arg in formula.args))
    return one_entry.args[0] if formula == one_entry else formula


def chosen_entry(array: Node, one_hot: Node, first_class: int) -> Node:
    """The entry that a one-hot vector marks."""
    return subscripted(array, one_hot.args[0], numbering=Numbering(first_class))


def _repeat(node: Node, printer: Printer) -> Fragment:
    (inner,) = node.args
    if inner.is_negation:
        return f"-{printer.after_sign(node.with_args(inner.args))}", latex.SIGN
    if inner == ZERO or (inner == ONE and len(node.shape) < 2):
        return rf"\mathbf{{{printer(inner)}}}", latex.ATOM
    if len(node.shape) == 2 and inner.op == "new_axis":
        return printer.piece(inner)
    if len(node.shape) == 2 and (inner.shape or inner == ONE):
        return printer.piece(orientation.repeated(inner))
    return rf"{printer.operand(inner, latex.SIGN)} \cdot {printer(node.with_args([ONE]))}", latex.SIGN


def _plain_repeat(node: Node) -> Fragment:
    ones = ONE
    for side in reversed(node.shape):
        ones = array_of([ones] * side)
    return plain.fragment(ones if node.args[0] == ONE else product_of(node.args[0], ones))


def _new_axis_shape(node: Node) -> Shape:
    shape, position = node.args[0].shape, node.options.position
    return (*shape[:position], 1, *shape[position:])


def _new_axis_entry(node: Node, index: Index) -> Node:
    position = node.options.position
    return entry(node.args[0], index[:position] + index[position + 1 :])


def _read_transpose(call: Arguments) -> Node:
    (array,) = call.operands
    return orientation.turned(array) if len(array.shape) < 2 else call.with_options(None)


def _read_one_hot(call: Arguments) -> Node:
    return call.with_options(Classes(call.options["classes"] or 0, call.first_class))


def _one_hot_entry(node: Node, index: Index) -> Node:
    marks = [ONE if k == index[-1] else ZERO for k in range(node.options.size)]
    return picked(entry(node.args[0], index[:-1]), marks, Numbering(node.options.first))


OPERATIONS = [
    Operation(
        "array",
        shape=lambda node: stacked([arg.shape for arg in node.args]),
        notation=Notation(_written_list, lambda node: (plain.listed(node.args), plain.ATOM)),
        teaching=Teaching(operand=operand_in_place),
        lower=lambda node, index: entry(node.args[index[0]], index[1:]),
        length=lambda node: 1 + max(map(length, node.args)),
        derivative=entry_by_entry,
    ),
    Operation(
        "index",
        shape=lambda node: subscripted_shape(node.args[0].shape, node.args[1:]),
        notation=Notation(_subscripts, _plain_subscripts, _entry_of_a_slice),
        teaching=Teaching(operand=_array_named, fallible_operands=slice(1)),
        lower=_subscripted_entry,
        length=taking_in(_entries_in_reach),
        repeats_operands=True,
        derivative=_subscripted_pullback,
    ),
    Operation(
        "every", notation=Notation(lambda node, printer: (":", latex.ATOM), lambda node: (":", plain.ATOM))
    ),
    array_function(
        "transpose",
        lambda node: node.args[0].shape[::-1],
        lambda node, index: entry(node.args[0], index[::-1]),
        signature=Signature(read=_read_transpose),
        notation=Notation(
            lambda node, printer: (rf"{printer.operand(node.args[0], latex.ATOM)}^\top", latex.POWER),
            plain.as_call,
        ),
        teaching=Teaching(sets_costly_apart=True, without_transpose=lambda node: node.args[0]),
        length=None,
        derivative=with_whole_gradient(lambda node, gradient, _: [(node.args[0], transposed(gradient))]),
    ),
    array_function(
        "flatten",
        lambda node: (prod(node.args[0].shape),),
        lambda node, index: entry(node.args[0], indices(node.args[0].shape)[index[0]]),
        teaching=Teaching(),
        length=None,
    ),
    # It is a plain number as soon as it is read.
    Operation("len", Signature(read=lambda call: number((*call.operands[0].shape, 1)[0]))),
    array_function(
        "onehot",
        lambda node: (*node.args[0].shape, node.options.size),
        _one_hot_entry,
        signature=Signature(options={"classes": None}, read=_read_one_hot),
        notation=Notation(latex.by_name, lambda node: plain.as_call(node, node.options.size)),
        teaching=Teaching(fallible_operands=slice(0)),
        length=None,
        repeats_operands=True,
        derivative=flat,
        marks_class=True,
    ),
    Operation(
        "spread",
        shape=lambda node: broadcast(node.args[0].shape, node.options.shape),
        notation=Notation(
            _repeat,
            _plain_repeat,
            lambda node, letters, within: entrywise(node.args[0], letters, within),
            needs_letters=True,
            is_array_product=True,
        ),
        lower=lambda node, index: entry(node.args[0], before_broadcast(index, node.args[0].shape)),
        derivative=lambda node, gradient, context: [
            (node.args[0], context.summed_to(gradient, node.shape, node.args[0].shape))
        ],
    ),
    # On a page this can only be a vector stood up as a column, to be repeated along each row.
    Operation(
        "new_axis",
        shape=_new_axis_shape,
        notation=Notation(
            lambda node, printer: printer.piece(orientation.in_every_column(node.args[0])),
            lambda node: (f"transpose({plain.listed(node.args)})", plain.ATOM),
            lambda node, letters, within: entrywise(node.args[0], letters[:1]),
        ),
        lower=_new_axis_entry,
        derivative=entry_by_entry,
    ),
]
