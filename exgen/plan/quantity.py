"""A quantity: one named value of a model, with fields that say what it is."""

from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from exgen.formula.dimensions import Shape
from exgen.formula.notation import Symbol
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, entry_names, name, names, owner, walk
from exgen.plan.scope import AssumedScope, AtScope
from exgen.question.repeat import RepeatStep

Role = Literal[
    "given",
    "formula",  # one of the author's, or a Jacobian
    "inner",  # part of a formula, under a letter of its own
    "unlettered",  # the same, but printed as its formula
    "shift",  # what a softmax subtracts from large logits
    "stage",  # a step of an operation that is an operation itself, such as the determinant for an inverse
    "local",  # the derivative of one formula by one of its inputs
    "gradient",  # a product of those, summed over paths
    "stand_in",  # differentiated in place of a loss whose gradients a part assumes
]


class Origin(NamedTuple):
    """What the author wrote that a quantity is, or is a part of. `text` is how a message refers to it.

    kind        text
    name        y_hat
    gradient    grad(L, w)
    field       ask[1].find
    formula     2*w + 1, from a placeholder or a figure
    """

    kind: Literal["name", "gradient", "field", "formula"]
    text: str
    step: RepeatStep | None = None  # for a name that is one step of a repeat

    @property
    def name(self) -> str:
        """The author's name, or nothing if the origin is of another kind."""
        return self.text if self.kind == "name" else ""

    @property
    def stem(self) -> str:
        """The same, without its step: `w` for the repeated `w_2`."""
        return self.step.stem if self.step else self.name

    @property
    def text_without_step(self) -> str:
        return self.stem or self.text


class Link(NamedTuple):
    """What one consumer of a value adds to that value's gradient."""

    consumer: str
    term: Node
    upstream: Node  # the consumer's own gradient
    slope: Node | None = None  # the local derivative, where it is taken entry by entry
    local: str | None = None  # the local derivative's name, between scalars
    stages: tuple[Node, ...] = ()  # how the term was reached, for display
    cancelled: Node | None = None
    distribution: Node | None = None  # the labels whose sum of 1 was used


class Gradient(NamedTuple):
    """The derivative of one quantity by another."""

    of: str
    by: str
    links: tuple[Link, ...] = ()  # one for each path that leaves `by`, if the chain rule gave it
    direct: bool = False  # it leaves out the longer ways round


class Quantity(Struct, frozen=True, dict=True):
    name: str  # unique, and otherwise meaningless
    shape: Shape
    role: Role
    origin: Origin
    symbol: Symbol | None = None  # None prints as its formula
    formula: Node | None = None  # what gives the value; None for a drawn given
    defining_formula: Node | None = None  # what the author defined it as, if that is not `formula`
    call: Node | None = None  # the function that `formula` is the last step of, such as inv(A)
    pinned: bool = False  # its value does not come from its defining formula
    made_up: bool = False  # the working named it, and not the author
    derivative: Gradient | None = None  # also for a Jacobian, and for a gradient that a part assumes
    # The scope that it is defined again in. A derivative is in the scopes of its two ends.
    at_scope: AtScope | None = None
    assumed_scope: AssumedScope | None = None

    @cached_property
    def node(self) -> Node:
        return name(self.name, self.shape)

    @cached_property
    def entry_names(self) -> list[str]:
        return entry_names(self.name, self.shape)

    @property
    def formula_to_differentiate(self) -> Node | None:
        return self.defining_formula or (None if self.role == "given" else self.formula)

    @cached_property
    def entrywise(self) -> bool:
        """Whether each entry comes from the same entry of its inputs."""
        return self.formula is not None and all(
            operation_of(n).entrywise or not n.args for n in walk(self.formula)
        )

    @cached_property
    def gradient_inputs(self) -> list[str]:
        """The quantities that a gradient flows back to."""
        return _quantities_in(self.formula_to_differentiate)

    @cached_property
    def value_inputs(self) -> list[str]:
        """The quantities that a student needs for its value."""
        return [] if self.role == "given" else _quantities_in(self.formula)


def _quantities_in(formula: Node | None) -> list[str]:
    return list(dict.fromkeys(map(owner, names(formula)))) if formula else []
