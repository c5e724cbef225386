"""What an operation's rules may ask of the planner, which this package cannot import."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol

from exgen.formula.dimensions import Shape
from exgen.formula.tree import Node


class Arguments(NamedTuple):
    """One call of a function in an author's formula."""

    op: str
    operands: tuple[Node, ...]
    options: Mapping[str, int | None]
    first_class: int
    # Checks one operation's shapes, and names any operand that needs a line of its own.
    combine: Callable[[Node], Node]

    def with_options(self, options: Any) -> Node:
        """The node for this call."""
        return self.combine(Node(self.op, self.operands, options))


class Namer(Protocol):
    """Gives part of a formula a name, and so a line of its own. It takes the first free one of the `letters`."""

    def named(self, formula: Node, letters: str = ...) -> Node: ...

    def shift(self, formula: Node, letters: str) -> Node:
        """An amount that only keeps numbers in range, and is not shown while it is zero."""

    def stage(self, call: Node, formula: Node, letters: str) -> Node:
        """A step that is an operation of its own, such as a determinant. With no letters it prints as the `call`."""

    def terms(self, formula: Node, letters: str) -> Node:
        """The terms of a sum, named only so as to list their values. The calculus sees the sum as written."""

    def is_one_hot(self, node: Node) -> bool:
        """Whether it is a given with a single 1 in each row."""

    def is_in_a_loss(self) -> bool:
        """Whether the formula being read is a loss, to judge by its name."""


class Differentiation(Protocol):
    """For a rule that carries a gradient back through one operation."""

    @property
    def first_class(self) -> int: ...

    def value_of(self, node: Node) -> Node:
        """The name that holds this node's value, or the node itself if none does."""

    @property
    def is_normalised(self) -> Callable[[Node], bool]:
        """Whether a node names the result of an operation that `normalises`."""

    def tidy(self, formula: Node) -> Node: ...

    def summed_to(self, share: Node, shape: Shape, target: Shape) -> Node:
        """Sum over whatever was repeated to take a value from the `target` shape to `shape`."""


class Cancellation(NamedTuple):
    """Two factors with what they share struck out, what they share, and what is left of their product."""

    left: Node
    right: Node
    factor: Node
    product: Node


class Derivation(Protocol):
    """For a rule that derives a gradient in several stages."""

    @property
    def first_class(self) -> int: ...

    def named(self, formula: Node, letters: str) -> Node: ...

    def cancel(self, left: Node, right: Node) -> Cancellation | None: ...

    def scaled(self, factor: Node, formula: Node) -> Node:
        """Their product, tidied."""

    def multiples_of_distributions(self, formula: Node) -> Iterable[tuple[Node, Node]]:
        """Each k and y for which the formula is k·y, where the rows of y sum to 1."""


class WorkedGradient(NamedTuple):
    """What an operation adds to its operand's gradient, and how that was reached."""

    term: Node
    stages: tuple[Node, ...] = ()
    cancelled: Node | None = None  # the factor that was struck out
    distribution: Node | None = None  # the labels whose sum of 1 was used
