"""From a formula over arrays to the scalar formula of one entry: (Wx)₁ is W₁₁x₁ + W₁₂x₂."""

from collections.abc import Callable
from functools import lru_cache

from exgen.errors import ExgenError
from exgen.formula.dimensions import Index, before_broadcast
from exgen.formula.operations.registry import is_test, operation_of
from exgen.formula.tree import ONE, ZERO, Node, conditional

_MOST_NODES = 1_000_000


@lru_cache(maxsize=50_000)
def lower(node: Node, index: Index = ()) -> Node:
    if length(node) > _MOST_NODES:
        raise ExgenError("written out, the formula is too long", "Name some of its parts under [model].")
    return entry(node, index)


@lru_cache(maxsize=4096)
def length(node: Node) -> int:
    """A bound on the nodes in one entry's formula."""
    operation = operation_of(node)
    if operation.length:
        return operation.length(node)
    return _length_with(2 if operation.repeats_operands else 1, node)


def taking_in(copies: Callable[[Node], int]) -> Callable[[Node], int]:
    """The length of an operation of which one entry takes in so many entries of each operand."""
    return lambda node: _length_with(copies(node), node)


def _length_with(copies: int, node: Node) -> int:
    return 1 + copies * sum(map(length, node.args))


def entry(node: Node, index: Index) -> Node:
    """One entry as a number, for an operation's rule to build on. A test counts 1 or 0."""
    scalar = operation_of(node).lower(node, index)
    return conditional(scalar, ONE, ZERO) if is_test(scalar) else scalar


def truth(node: Node, index: Index) -> Node:
    """One entry where a test is wanted, so that a test stays one."""
    return operation_of(node).lower(node, index)


def operand_entries(node: Node, index: Index) -> tuple[Node, ...]:
    """The entry of each operand that goes into this entry of an entrywise operation."""
    return tuple([entry(arg, before_broadcast(index, arg.shape)) for arg in node.args])


def entry_by_position(node: Node, index: Index) -> Node:
    """The rule of most entrywise operations: the same operation, on one entry of each operand."""
    return Node(node.op, operand_entries(node, index), node.options)


def last_axis(array: Node, row: Index) -> list[Node]:
    """The entries of one row, which for a vector is the whole of it."""
    return [entry(array, (*row, k)) for k in range(array.shape[-1])]
