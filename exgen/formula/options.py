"""What a node can say about its operation besides the operands. One of these is a node's `options`."""

from enum import Enum, auto
from typing import NamedTuple

from exgen.formula.dimensions import Shape


class Call(NamedTuple):
    """A function call as it was parsed. The last arguments are the values of the `keywords`."""

    function: str
    keywords: tuple[str, ...] = ()


class Flag(Enum):
    DERIVED = auto()  # a quotient from the calculus, where 0/0 is the slope of a term that vanished
    BY_DETERMINANT = auto()  # the quotient that gives an entry of an inverse
    QUIET = auto()  # a conditional whose branch is bookkeeping, not worth a remark

    __hash__ = object.__hash__  # trees are hashed for every variant, and an Enum's own hash is slow


DERIVED, BY_DETERMINANT, QUIET = Flag.DERIVED, Flag.BY_DETERMINANT, Flag.QUIET


class Numbering(NamedTuple):
    """For an operation that takes or gives the number of an entry."""

    first: int


FROM_ONE = Numbering(1)  # the engine's own subscripts, whatever the course's numbering


class Classes(NamedTuple):
    size: int
    first: int


class Along(NamedTuple):
    """What a reduction runs over: one axis, or with None the whole array."""

    axis: int | None = None
    keep: bool = False  # whether the axis stays, with a length of 1


WHOLE = Along()


class Sliding(NamedTuple):
    stride: int
    padding: int = 0
    width: int = 0  # of a pooling window; a convolution's is its kernel's


class MatrixPower(NamedTuple):
    exponent: int


class Filling(NamedTuple):
    """The shape that a smaller value is repeated to fill."""

    shape: Shape


class NewAxis(NamedTuple):
    position: int


class Subscript(NamedTuple):
    """What is printed below an array, as in Wᵢⱼ."""

    text: str


class BigSign(NamedTuple):
    """A sign such as Σ, the letters that it runs over, and what the result is divided by, if anything."""

    tex: str
    letters: str
    divisor: int | None
