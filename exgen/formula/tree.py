"""The expression tree. It is our own because SymPy reorders and collapses what it prints."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from gmpy2 import mpq

Shape = tuple[int, ...]
Index = tuple[int, ...]


class Node(NamedTuple):
    """One operation. Sums and products take any number of terms, and `a - b` is `add(a, neg(b))`.

    `value` holds a leaf's number or name, or an operation's options. A number is never negative.
    """

    op: str
    args: tuple[Node, ...] = ()
    value: Any = None
    shape: Shape = ()


COMPARISONS = {
    "lt": "ge",
    "le": "gt",
    "gt": "le",
    "ge": "lt",
    "eq": "ne",
    "ne": "eq",
}  # each with its opposite
TESTS = {*COMPARISONS, "and", "or", "not"}
REDUCTIONS = {"sum", "mean", "prod", "largest", "smallest", "all", "any"}
WINDOWS = {"conv", "maxpool", "avgpool"}


def number(value: Any) -> Node:
    node = Node("num", value=abs(mpq(value)))
    return Node("neg", (node,)) if value < 0 else node


def name(text: str, shape: Shape = ()) -> Node:
    return Node("name", value=text, shape=shape)


ZERO, ONE, PI = number(0), number(1), Node("pi")


def constant(node: Node) -> Any:
    """The value of a plain signed number, or None for anything else."""
    if node.op == "neg" and node.args[0].op == "num":
        return -node.args[0].value
    return node.value if node.op == "num" else None


def walk(node: Node) -> Iterator[Node]:
    """Every node, in reading order."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.args))


def names(node: Node) -> list[str]:
    return list(dict.fromkeys(n.value for n in walk(node) if n.op == "name"))


def contains(node: Node, ops: Iterable[str]) -> bool:
    return not {n.op for n in walk(node)}.isdisjoint(ops)


def size(node: Node) -> int:
    return sum(1 for _ in walk(node))


def nesting(node: Node, ops: Container[str]) -> int:
    """How many of these operations lie inside one another."""
    return (node.op in ops) + max((nesting(arg, ops) for arg in node.args), default=0)


def rewrite(node: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply a rule to every node, leaves first."""
    if node.args:
        node = Node(node.op, tuple([rewrite(arg, rule) for arg in node.args]), node.value, node.shape)
    return rule(node)


def replace(node: Node, changes: Mapping[Node, Node]) -> Node:
    """Swap whole subtrees, outermost first."""
    if node in changes:
        return changes[node]
    return node._replace(args=tuple(replace(arg, changes) for arg in node.args)) if node.args else node


def indices(shape: Shape) -> list[Index]:
    return list(product(*map(range, shape)))


def entry_key(array: str, index: Index) -> str:
    """Each entry of an array is a scalar with a name of its own, such as `W[1,2]`."""
    return f"{array}[{','.join(str(i + 1) for i in index)}]" if index else array


def entry_keys(array: str, shape: Shape) -> list[str]:
    return [entry_key(array, index) for index in indices(shape)]


def owner(key: str) -> str:
    return key[: key.rindex("[")] if key.endswith("]") else key


@lru_cache(maxsize=4096)
def position(key: str) -> Index:
    return tuple(int(i) - 1 for i in key[key.rindex("[") + 1 : -1].split(",")) if key.endswith("]") else ()


def nest(flat: list[Any], shape: Shape) -> Any:
    """Entries in reading order, as a scalar, a list or a list of rows."""
    if len(shape) == 2:
        return [flat[row : row + shape[1]] for row in range(0, len(flat), shape[1])]
    return flat if shape else flat[0]
