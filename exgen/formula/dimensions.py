"""Shapes, and positions within them. Arrays have any number of dimensions, and broadcast as they do in NumPy."""

from itertools import product
from math import prod
from typing import Any

from exgen.errors import ExgenError

Shape = tuple[int, ...]
Index = tuple[int, ...]

MAX_ENTRIES = 400
MAX_PRINTED_DIMENSIONS = 2


def describe(shape: Shape) -> str:
    match shape:
        case ():
            return "a single number"
        case (length,):
            return f"a vector of {length}"
    return f"a {'×'.join(map(str, shape))} {'matrix' if len(shape) == 2 else 'array'}"


def checked(shape: Shape) -> Shape:
    """The shape, if an array of it is neither empty nor too large to work with."""
    if shape and (prod(shape) > MAX_ENTRIES or min(shape) < 1):
        raise _out_of_range(shape)
    return shape


def printable(shape: Shape) -> Shape:
    """The shape, if a page can show an array of it. Nothing else limits the number of dimensions."""
    if len(shape) > MAX_PRINTED_DIMENSIONS:
        raise _out_of_range(shape)
    return checked(shape)


def _out_of_range(shape: Shape) -> ExgenError:
    return ExgenError(
        f"the shape {list(shape)} is out of range", f"Use a vector or matrix of 1 to {MAX_ENTRIES} entries."
    )


def broadcast(*shapes: Shape) -> Shape:
    """The shape of a result that is worked entry by entry from operands of these shapes."""
    result: Shape = ()
    for shape in shapes:
        if shape and shape != result:
            result = _broadcast_pair(result, shape)
    return result


def _broadcast_pair(a: Shape, b: Shape) -> Shape:
    long, short = (a, b) if len(a) >= len(b) else (b, a)
    pairs = list(zip(long, (1,) * (len(long) - len(short)) + short, strict=True))
    if any(x != y and 1 not in (x, y) for x, y in pairs):
        raise ExgenError(
            f"cannot combine {describe(a)} with {describe(b)} entry by entry",
            "Give them the same shape, or use @ for a matrix product.",
        )
    return tuple(max(pair) for pair in pairs)


def before_broadcast(index: Index, shape: Shape) -> Index:
    """Which entry of an operand of this shape lands at this position of the result."""
    own = index[len(index) - len(shape) :]
    return tuple([i if side > 1 else 0 for i, side in zip(own, shape, strict=True)])


def stacked(shapes: list[Shape]) -> Shape:
    """The shape of a list of items."""
    first = shapes[0]
    if odd := [shape for shape in shapes if shape != first]:
        raise ExgenError(
            f"the list mixes {describe(first)} with {describe(odd[0])}", "Give all rows the same length."
        )
    return (len(shapes), *first)


def indices(shape: Shape) -> list[Index]:
    """Every position, in reading order."""
    return list(product(*map(range, shape)))


def nest(flat: list[Any], shape: Shape) -> Any:
    """Entries in reading order, as a scalar, a list, a list of rows, and so on."""
    if not shape:
        return flat[0]
    for side in reversed(shape[1:]):
        flat = [flat[start : start + side] for start in range(0, len(flat), side)]
    return flat
