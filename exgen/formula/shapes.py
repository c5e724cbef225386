"""Building trees whose every node knows its shape. Arrays broadcast as they do in NumPy."""

from collections.abc import Iterable
from math import prod
from typing import Any

from exgen.errors import ExgenError
from exgen.formula.functions import FUNCTIONS, STEPS
from exgen.formula.tree import ONE, REDUCTIONS, TESTS, WINDOWS, ZERO, Node, Shape, constant

MAX_ENTRIES = 400
ARITHMETIC = {"add", "neg", "mul", "div", "pow"}
ELEMENTWISE = {*ARITHMETIC, "if", "max", "min", "pick", "which", "struck", *TESTS, *FUNCTIONS, *STEPS}


def describe(shape: Shape) -> str:
    if len(shape) == 2:
        return f"a {shape[0]}×{shape[1]} matrix"
    return f"a vector of {shape[0]}" if shape else "a single number"


def checked(shape: Shape) -> Shape:
    if len(shape) > 2 or not 0 < prod(shape) <= MAX_ENTRIES or any(side < 1 for side in shape):
        raise ExgenError(
            f"the shape {list(shape)} is out of range",
            f"Use a vector or matrix of 1 to {MAX_ENTRIES} entries.",
        )
    return shape


def build(op: str, *args: Node, value: Any = None) -> Node:
    return Node(op, args, value, checked(_shape(op, args, value)))


def broadcast(a: Shape, b: Shape) -> Shape:
    long, short = (a, b) if len(a) >= len(b) else (b, a)
    pairs = list(zip(long, (1,) * (len(long) - len(short)) + short, strict=True))
    if any(x != y and 1 not in (x, y) for x, y in pairs):
        raise ExgenError(
            f"cannot combine {describe(a)} with {describe(b)} entry by entry",
            "Give them the same shape, or use @ for a matrix product.",
        )
    return tuple(max(pair) for pair in pairs)


def _shape(op: str, args: tuple[Node, ...], value: Any) -> Shape:
    shapes = [arg.shape for arg in args]
    first = shapes[0]
    if op in ELEMENTWISE:
        for other in shapes[1:]:
            first = broadcast(first, other)
        return first
    if op in REDUCTIONS:
        return _reduced(first, *value)
    if op in WINDOWS:
        return _windows(first, shapes[1] if op == "conv" else (value[2],) * len(first), *value[:2])
    match op:
        case "matmul":
            if not first or not shapes[1] or first[-1] != shapes[1][0]:
                raise ExgenError(
                    f"cannot multiply {describe(first)} by {describe(shapes[1])} with @",
                    "The inner sizes must agree: check the order, or transpose one. Use * for a single number.",
                )
            return first[:-1] + shapes[1][1:]
        case "outer" if len(first) == len(shapes[1]) == 1:
            return first + shapes[1]
        case "transpose":
            return first[::-1]
        case "softmax" | "inv" | "matpow" | "cofactors" if first:
            return first
        case "det":
            return ()
        case "argmax" | "argmin" if first:
            return first[:-1]
        case "onehot":
            return (*first, value[0])
        case "flatten":
            return (prod(first),)
        case "column":
            return (*first, 1)
        case "spread":
            return broadcast(first, value)
        case "index":
            return _indexed(first, args[1:])
        case "array":
            if odd := [shape for shape in shapes if shape != first]:
                raise ExgenError(
                    f"the list mixes {describe(first)} with {describe(odd[0])}",
                    "Give all rows the same length.",
                )
            return (len(args), *first)
    raise ExgenError(f"{op} cannot take {' and '.join(map(describe, shapes))}", "Give it a vector.")


def _reduced(shape: Shape, axis: int | None, keep: bool) -> Shape:
    if axis is None:
        return ()
    if not 0 <= axis < len(shape):
        raise ExgenError(
            f"{describe(shape)} has no axis {axis}", "axis=0 works down each column, axis=1 along each row."
        )
    return shape[:axis] + (1,) * keep + shape[axis + 1 :]


def _windows(image: Shape, window: Shape, stride: int, padding: int) -> Shape:
    fits = image and len(image) == len(window) and stride > 0 and padding >= 0 and min(window) > 0
    if not fits or any(side + 2 * padding < width for side, width in zip(image, window, strict=True)):
        raise ExgenError(
            f"cannot slide {describe(window)} over {describe(image)}",
            "Use two vectors or two matrices, a window that fits, and a stride of at least 1.",
        )
    return tuple(
        (side + 2 * padding - width) // stride + 1 for side, width in zip(image, window, strict=True)
    )


def _indexed(shape: Shape, subscripts: tuple[Node, ...]) -> Shape:
    if any(subscript.shape for subscript in subscripts):
        remedy = "To keep the entries where a condition holds, multiply by it: sum(w*(y != h))."
        raise ExgenError("a subscript is a single number, not an array", remedy)
    if len(subscripts) > len(shape):
        raise ExgenError(f"this subscript does not fit {describe(shape)}", "Write v[1], M[1, 2] or M[:, 2].")
    for subscript, side in zip(subscripts, shape, strict=False):
        if (at := constant(subscript)) is not None and not (1 <= at <= side and at.denominator == 1):
            raise ExgenError(f"{describe(shape)} has no entry {at}", f"Entries are numbered 1 to {side}.")
    kept = [side for subscript, side in zip(subscripts, shape, strict=False) if subscript.op == "every"]
    return (*kept, *shape[len(subscripts) :])


def minus(node: Node) -> Node:
    if node == ZERO:
        return node
    return node.args[0] if node.op == "neg" else build("neg", node)


def total(terms: Iterable[Node]) -> Node:
    """A sum with no zeros and no needless brackets."""
    flat = [t for term in terms for t in (term.args if term.op == "add" else [term]) if t != ZERO]
    return build("add", *flat) if len(flat) > 1 else flat[0] if flat else ZERO


def times(*factors: Node) -> Node:
    """A product with no factors of 1 and its sign in front."""
    if ZERO in factors:
        return ZERO
    negative = sum(factor.op == "neg" for factor in factors) % 2
    unsigned = [factor.args[0] if factor.op == "neg" else factor for factor in factors]
    flat = [f for factor in unsigned for f in (factor.args if factor.op == "mul" else [factor]) if f != ONE]
    product = build("mul", *flat) if len(flat) > 1 else flat[0] if flat else ONE
    return minus(product) if negative else product
