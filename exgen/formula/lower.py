"""From a formula over arrays to the scalar formula of one entry: (Wx)₁ is W₁₁x₁ + W₁₂x₂."""

from functools import lru_cache
from math import prod

from exgen.errors import ExgenError
from exgen.formula import matrices
from exgen.formula.functions import STEPS
from exgen.formula.parse import instantiate
from exgen.formula.shapes import ELEMENTWISE, build
from exgen.formula.tree import (
    ONE,
    REDUCTIONS,
    TESTS,
    WINDOWS,
    ZERO,
    Index,
    Node,
    Shape,
    constant,
    entry_key,
    indices,
    name,
    number,
)

QUIET = "quiet"  # marks a conditional whose branch is bookkeeping, not worth a remark
_FOLDS = {"sum": "add", "prod": "mul", "largest": "max", "smallest": "min", "all": "and", "any": "or"}
# Spelling these out repeats their operands, so a formula doubles in length with each one nested.
REPEATING = {"sign", "abs", "relu", "max", "min", "cosh", "sinh", "index", "onehot"}
_MOST_NODES = 1_000_000


@lru_cache(maxsize=50_000)
def lower(node: Node, index: Index = ()) -> Node:
    if _length(node) > _MOST_NODES:
        raise ExgenError("written out, the formula is too long", "Name some of its parts under [model].")
    return _entry(node, index)


@lru_cache(maxsize=4096)
def _length(node: Node) -> int:
    """A bound on the nodes in one entry's formula."""
    if node.op in ("inv", "matpow"):
        return _length(_written_out(node))
    copies, shape = 1 + (node.op in REPEATING), node.args[0].shape if node.args else ()
    if node.op in REDUCTIONS or node.op == "index":
        copies = 1 if _is_fixed_entry(node) else prod(shape) // prod(node.shape)
    elif node.op in WINDOWS:
        copies = prod(node.args[1].shape) if node.op == "conv" else node.value[2] ** len(shape)
    elif node.op in ("matmul", "softmax", "argmax", "argmin"):
        copies = shape[-1] * (1 if node.op == "matmul" else 2)
    lengths = list(map(_length, node.args))
    return 1 + copies * (max(lengths) if node.op == "array" else sum(lengths))


def _is_fixed_entry(node: Node) -> bool:
    return node.op == "index" and all(arg.op in ("num", "every") for arg in node.args[1:])


@lru_cache(maxsize=256)
def _written_out(node: Node) -> Node:
    """An inverse or a matrix power as one formula. The working has `Model` take it in steps instead."""
    (matrix,), side = node.args, node.shape[0]
    if node.op == "inv":
        rows = matrices.entries(matrix)
        adjugate = [[matrices.cofactor(rows, j, i) for j in range(side)] for i in range(side)]
        return matrices.over_determinant(matrices.from_rows(adjugate), matrices.determinant(rows))
    if node.value < 0:
        return matrices.raised(build("inv", matrix), -node.value)
    if node.value == 0:
        return matrices.identity(side)
    return build("matmul", *(matrices.raised(matrix, power) for power in matrices.halves(node.value)))


def _entry(node: Node, index: Index) -> Node:
    """A test that is used as a number counts 1 or 0."""
    scalar = _scalar(node, index)
    return Node("if", (scalar, ONE, ZERO)) if scalar.op in TESTS else scalar


def _narrow(index: Index, shape: Shape) -> Index:
    """Where an entry of a broadcast result comes from."""
    return tuple(
        i if side > 1 else 0 for i, side in zip(index[len(index) - len(shape) :], shape, strict=True)
    )


def _fold(op: str, items: list[Node]) -> Node:
    return Node(op, tuple(items)) if len(items) > 1 else items[0]


def _scalar(node: Node, index: Index) -> Node:
    op, args = node.op, node.args
    if op == "name":
        return name(entry_key(node.value, index))
    if op in ("num", "pi"):
        return node
    if op in ELEMENTWISE:
        tests = len(args) if op in ("and", "or", "not") else int(op == "if")
        scalars = [(_scalar if i < tests else _entry)(a, _narrow(index, a.shape)) for i, a in enumerate(args)]
        if op in STEPS:
            return instantiate(STEPS[op][1], x=scalars[0])
        if op == "add":  # Wx + b is one sum, with no brackets that the author did not write
            spliced = [s.args if s.op == "add" != a.op else (s,) for s, a in zip(scalars, args, strict=True)]
            scalars = [term for terms in spliced for term in terms]
        return Node(op, tuple(scalars), node.value)
    if op in REDUCTIONS:
        return _reduction(node, index)
    if op in WINDOWS:
        return _window(node, index)
    first = args[0]
    match op:
        case "matmul":
            row, column = index[: len(first.shape) - 1], index[len(first.shape) - 1 :]
            pairs = [
                (_entry(first, (*row, k)), _entry(args[1], (k, *column))) for k in range(first.shape[-1])
            ]
            return _fold("add", [Node("mul", pair) for pair in pairs])
        case "outer":
            return Node("mul", (_entry(first, index[:1]), _entry(args[1], index[1:])))
        case "inv" | "matpow":
            return _entry(_written_out(node), index)
        case "transpose":
            return _entry(first, index[::-1])
        case "array":
            return _entry(args[index[0]], index[1:])
        case "flatten":
            return _entry(first, indices(first.shape)[index[0]])
        case "column":
            return _entry(first, index[:1])
        case "spread":
            return _entry(first, _narrow(index, first.shape))
        case "index":
            return _subscripted(node, args[1:], index, ())
        case "onehot":
            marks = [ONE if k == index[-1] else ZERO for k in range(node.shape[-1])]
            return _pick(_entry(first, index[:-1]), marks, node.value[1])
        case "softmax":
            powers = [Node("exp", (_entry(first, (*index[:-1], k)),)) for k in range(first.shape[-1])]
            return Node("div", (powers[index[-1]], _fold("add", powers)))
    # argmax or argmin: the first entry that equals the extreme.
    items = [_entry(first, (*index, k)) for k in range(first.shape[-1])]
    return Node("which", (_fold(op.removeprefix("arg"), items), *items), node.value)


def _pick(selector: Node, choices: list[Node], first: int) -> Node:
    if (at := constant(selector)) is not None and 1 <= at <= len(choices):
        return choices[int(at) - 1]
    return Node("pick", (selector, *choices), first)


def _subscripted(node: Node, subscripts: tuple[Node, ...], rest: Index, chosen: Index) -> Node:
    array = node.args[0]
    if not subscripts:
        return _entry(array, chosen + rest)
    head, tail = subscripts[0], subscripts[1:]
    if head.op == "every":
        return _subscripted(node, tail, rest[1:], (*chosen, rest[0]))
    if (at := constant(head)) is not None:
        return _subscripted(node, tail, rest, (*chosen, int(at) - 1))
    choices = [_subscripted(node, tail, rest, (*chosen, k)) for k in range(array.shape[len(chosen)])]
    return _pick(_entry(head, ()), choices, node.value)


def _reduction(node: Node, index: Index) -> Node:
    array, (axis, keep) = node.args[0], node.value
    if axis is None:
        places = indices(array.shape)
    else:
        places = [(*index[:axis], k, *index[axis + keep :]) for k in range(array.shape[axis])]
    items = [(_scalar if node.op in ("all", "any") else _entry)(array, place) for place in places]
    if node.op == "mean":
        return Node("div", (_fold("add", items), number(len(items)))) if len(items) > 1 else items[0]
    return _fold(_FOLDS[node.op], items)


def _window(node: Node, index: Index) -> Node:
    """Convolution is cross-correlation, as in every deep-learning library. Padded zeros are left out."""
    image, (stride, padding) = node.args[0], node.value[:2]
    window = node.args[1].shape if node.op == "conv" else (node.value[2],) * len(image.shape)
    items = []
    for offset in indices(window):
        place = tuple(i * stride + k - padding for i, k in zip(index, offset, strict=True))
        if all(0 <= i < side for i, side in zip(place, image.shape, strict=True)):
            pixel = _entry(image, place)
            items.append(Node("mul", (pixel, _entry(node.args[1], offset))) if node.op == "conv" else pixel)
    folded = _fold("max" if node.op == "maxpool" else "add", items or [ZERO])
    return Node("div", (folded, number(prod(window)))) if node.op == "avgpool" else folded
