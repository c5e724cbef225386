"""The expression tree, and its grammar: the few kinds of node that algebra everywhere matches on and builds.

The tree is our own because SymPy reorders and collapses what it prints. What each operation does is in its record,
under `operations/`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.dimensions import Index, Shape, broadcast, checked, describe, indices, stacked
from exgen.formula.options import FROM_ONE, Filling, Flag, Numbering


class Node(NamedTuple):
    """One operation. Sums and products take any number of terms, and `a - b` is the sum of `a` and `-b`.

    Only a leaf has a `value`: its name, or its number, which is never negative. Whatever else an operation needs
    to know is in its `options`, which are one of the types in `options.py`.
    """

    op: str
    args: tuple[Node, ...] = ()
    options: Any = None
    shape: Shape = ()
    value: Any = None

    def with_args(self, args: Iterable[Node]) -> Node:
        """The same operation and shape, on other operands."""
        return Node(self.op, tuple(args), self.options, self.shape, self.value)

    def with_arg(self, position: int, arg: Node) -> Node:
        return self.with_args((*self.args[:position], arg, *self.args[position + 1 :]))

    @property
    def is_name(self) -> bool:
        return self.op == "name"

    @property
    def is_number(self) -> bool:
        return self.op == "num"

    @property
    def is_sum(self) -> bool:
        return self.op == "add"

    @property
    def is_negation(self) -> bool:
        return self.op == "neg"

    @property
    def is_product(self) -> bool:
        return self.op == "mul"

    @property
    def is_quotient(self) -> bool:
        return self.op == "div"

    @property
    def is_power(self) -> bool:
        return self.op == "pow"

    @property
    def is_arithmetic(self) -> bool:
        return self.op in ("add", "neg", "mul", "div", "pow")

    @property
    def is_conditional(self) -> bool:
        """Its operands are a test, the value if that holds, and the value otherwise."""
        return self.op == "if"

    @property
    def is_index(self) -> bool:
        """Its operands are an array and its subscripts."""
        return self.op == "index"

    @property
    def is_array(self) -> bool:
        """Whether it is a list of items, written out."""
        return self.op == "array"

    @property
    def is_spread(self) -> bool:
        """Whether it is a smaller value, repeated to fill its shape."""
        return self.op == "spread"

    @property
    def is_matrix_product(self) -> bool:
        return self.op == "matmul"

    @property
    def is_transpose(self) -> bool:
        return self.op == "transpose"

    @property
    def is_call(self) -> bool:
        """Only a formula that has been parsed, but not yet resolved, holds calls."""
        return self.op == "call"

    def calls(self, function: str) -> bool:
        return self.is_call and self.options.function == function

    @property
    def is_typeset(self) -> bool:
        return self.op == "tex"

    @property
    def is_slot(self) -> bool:
        return self.op == "slot"

    @property
    def is_struck(self) -> bool:
        return self.op == "struck"


# Leaves


def number(value: Any) -> Node:
    node = Node("num", value=abs(mpq(value)))
    return Node("neg", (node,)) if value < 0 else node


def name(text: str, shape: Shape = ()) -> Node:
    return Node("name", value=text, shape=shape)


def typeset(tex: str, shape: Shape = ()) -> Node:
    """Finished LaTeX, which can only be printed."""
    return Node("tex", value=tex, shape=shape)


def slot(position: int, form: str) -> Node:
    """Stands for a number that is filled in later. Its form, as in `Printed`, decides where brackets go."""
    return Node("slot", value=(position, form))


ZERO, ONE, TWO, PI = number(0), number(1), number(2), Node("pi")
EVERY = Node("every")  # the colon of W[:, 2]


def constant_named(text: str) -> Node | None:
    """What a name means if nothing else defines it."""
    return PI if text in ("pi", "π") else None


def constant(node: Node) -> Any:
    """The value of a plain signed number, or None for anything else."""
    if node.op == "neg" and node.args[0].op == "num":
        return -node.args[0].value
    return node.value if node.op == "num" else None


# Constructors that build exactly what they are told


def _entrywise(op: str, args: tuple[Node, ...], options: Any = None) -> Node:
    return Node(op, args, options, checked(broadcast(*[arg.shape for arg in args])))


def sum_of(*terms: Node) -> Node:
    return _entrywise("add", terms) if len(terms) > 1 else terms[0]


def product_of(*factors: Node) -> Node:
    return _entrywise("mul", factors) if len(factors) > 1 else factors[0]


def negation(node: Node) -> Node:
    return Node("neg", (node,), shape=node.shape)


def quotient(top: Node, bottom: Node, flag: Flag | None = None) -> Node:
    return _entrywise("div", (top, bottom), flag)


def power(base: Node, exponent: Node) -> Node:
    return _entrywise("pow", (base, exponent))


def conditional(test: Node, then: Node, otherwise: Node, flag: Flag | None = None) -> Node:
    return _entrywise("if", (test, then, otherwise), flag)


def struck(node: Node) -> Node:
    """Printed with a line through it."""
    return Node("struck", (node,), shape=node.shape)


def array_of(items: Iterable[Node]) -> Node:
    args = tuple(items)
    return Node("array", args, shape=checked(stacked([arg.shape for arg in args])))


def subscripted(array: Node, *subscripts: Node, numbering: Numbering = FROM_ONE) -> Node:
    """A subscript that is a plain number counts from 1. Any other counts as `numbering` says."""
    return Node("index", (array, *subscripts), numbering, subscripted_shape(array.shape, subscripts))


def subscripted_shape(shape: Shape, subscripts: tuple[Node, ...]) -> Shape:
    if any(subscript.shape for subscript in subscripts):
        remedy = "To keep the entries where a condition holds, multiply by it: sum(w*(y != h))."
        raise ExgenError("a subscript is a single number, not an array", remedy)
    if len(subscripts) > len(shape):
        raise ExgenError(f"this subscript does not fit {describe(shape)}", "Write v[1], M[1, 2] or M[:, 2].")
    for subscript, side in zip(subscripts, shape, strict=False):
        if (at := constant(subscript)) is not None and not (1 <= at <= side and at.denominator == 1):
            raise ExgenError(f"{describe(shape)} has no entry {at}", f"Entries are numbered 1 to {side}.")
    kept = [side for subscript, side in zip(subscripts, shape, strict=False) if subscript == EVERY]
    return (*kept, *shape[len(subscripts) :])


def spread(node: Node, shape: Shape) -> Node:
    return Node("spread", (node,), Filling(shape), shape)


# Constructors that leave out what a person would not write


def unsigned(node: Node) -> Node:
    return node.args[0] if node.is_negation else node


def minus(node: Node) -> Node:
    if node == ZERO:
        return node
    return node.args[0] if node.is_negation else negation(node)


def total(terms: Iterable[Node]) -> Node:
    """A sum with no zeros and no needless brackets."""
    flat = [t for term in terms for t in (term.args if term.is_sum else [term]) if t != ZERO]
    return sum_of(*flat) if flat else ZERO


def times(*factors: Node) -> Node:
    """A product with no factors of 1 and its sign in front."""
    if ZERO in factors:
        return ZERO
    negative = sum(factor.is_negation for factor in factors) % 2
    flat = [
        inner
        for factor in map(unsigned, factors)
        for inner in (factor.args if factor.is_product else [factor])
        if inner != ONE
    ]
    product = product_of(*flat) if flat else ONE
    return minus(product) if negative else product


def transposed(node: Node) -> Node:
    return node.args[0] if node.is_transpose else Node("transpose", (node,), shape=node.shape[::-1])


def widened(formula: Node, shape: Shape) -> Node:
    """A formula repeated to fill a shape."""
    if formula.shape == shape:
        return formula
    if broadcast(formula.shape, shape) != shape:
        raise ExgenError(
            f"this gives {describe(formula.shape)} where {describe(shape)} belongs", "Make the shapes agree."
        )
    return spread(formula, shape)


# Going through a tree


def walk(node: Node) -> Iterator[Node]:
    """Every node, in reading order."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.args))


def names(node: Node) -> list[str]:
    return list(dict.fromkeys(n.value for n in walk(node) if n.op == "name"))


def size(node: Node) -> int:
    return sum(1 for _ in walk(node))


def nesting(node: Node, counts: Callable[[Node], bool]) -> int:
    """How many of the nodes that count lie inside one another."""
    return counts(node) + max((nesting(arg, counts) for arg in node.args), default=0)


def rewrite(node: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply a rule to every node, leaves first."""
    if node.args:
        node = node.with_args([rewrite(arg, rule) for arg in node.args])
    return rule(node)


def replace(node: Node, changes: Mapping[Node, Node]) -> Node:
    """Swap whole subtrees, outermost first."""
    if node in changes:
        return changes[node]
    return node.with_args([replace(arg, changes) for arg in node.args]) if node.args else node


# The names of an array's entries


def entry_name(array: str, index: Index) -> str:
    """Each entry of an array is a scalar with a name of its own, such as `W[1,2]`."""
    return f"{array}[{','.join(str(i + 1) for i in index)}]" if index else array


def entry_names(array: str, shape: Shape) -> list[str]:
    return [entry_name(array, index) for index in indices(shape)]


def owner(name: str) -> str:
    return name[: name.rindex("[")] if name.endswith("]") else name


@lru_cache(maxsize=4096)
def position(name: str) -> Index:
    return tuple(int(i) - 1 for i in name[name.rindex("[") + 1 : -1].split(",")) if name.endswith("]") else ()
