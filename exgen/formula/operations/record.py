"""All that the engine knows about one operation. A rule takes the node that it is asked about."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from exgen.formula.dimensions import Index, Shape
from exgen.formula.operations.contexts import Arguments, Derivation, Differentiation, Namer, WorkedGradient
from exgen.formula.tree import Node
from exgen.words import Sentence

if TYPE_CHECKING:  # these modules look operations up, so they import this one
    from exgen.formula.error_bounds import Follower
    from exgen.formula.evaluate import Calculator, Values
    from exgen.formula.latex import Printer

Fragment = tuple[str, int]  # printed text, and how tightly it binds
Shares = list[tuple[Node, Node]]  # operands, each with its share of a gradient
PullbackRule = Callable[[Node, Node, Differentiation], Shares | None]


class MissingRule(LookupError):
    """The engine asked for an operation, or a rule of one, that does not exist. No input should cause this."""


def lacking(rule: str) -> Callable[..., NoReturn]:
    """Stands in for a rule that an operation has no use for, so that using it anyway cannot pass in silence."""

    def refuse(node: Node, *_: object) -> NoReturn:
        raise MissingRule(f"the operation '{node.op}' has no {rule}")

    return refuse


def flat(node: Node, gradient: Node, context: Differentiation) -> Shares:
    """The derivative of an operation whose slope is 0 wherever it has one."""
    return []


def entry_by_entry(node: Node, gradient: Node, context: Differentiation) -> None:
    """The derivative of an operation with no matrix rule: its entries are written out, and each is differentiated."""


def never(node: Node) -> bool:
    return False


def always(node: Node) -> bool:
    return True


class Signature(NamedTuple):
    """How an author calls an operation by name."""

    operands: int = 1
    # Whole numbers that are known when the file is read, with their defaults.
    options: Mapping[str, int | None] = {}
    read: Callable[[Arguments], Node] | None = None  # needed if there are options, to store them in the node
    name: str = ""  # if it is not the operation's
    aliases: tuple[str, ...] = ()
    with_several: str = ""  # the operation that is meant when there are several operands, as in max(a, b)
    fixed_option: str = ""  # what to call an option that may also be the name of a fixed given
    when_squared: Callable[[Node], Node] | None = None  # a better formula for the parsed call's square


class Notation(NamedTuple):
    latex: Callable[[Node, "Printer"], Fragment] = lacking("LaTeX")
    plain: Callable[[Node], Fragment] = lacking("plain text")
    # How it reads with index letters, given those and the shape that it fills. By default it takes a subscript.
    general_entry: Callable[[Node, str, Shape], Node | None] | None = None
    needs_letters: bool = False  # an equation that holds it is written for a general entry
    is_open_ended: Callable[[Node], bool] = never  # a factor after it would seem to be part of it: ln x, Σ
    is_array_product: bool = False  # it prints as arrays side by side
    reads_as_matrix_algebra: Callable[[Node], bool] = never  # as A², 1/A and |A| do


class Slope(NamedTuple):
    """The derivative of an operation that works entry by entry, which SymPy takes."""

    formula: str = ""  # in `x` and the function's value `f`; empty where SymPy knows the operation
    # For one that SymPy cannot hold: the same in conditionals, given the course's slope at ReLU's kink.
    as_conditional: Callable[[Node, int], Node] | None = None
    reads_output: bool = False  # the branch can be told from the value, which matters when that is pinned


class SymPyForm(NamedTuple):
    """A scalar function in exact answers and limits. With none of the first three, it stays as it is written."""

    name: str = ""  # of SymPy's own function
    formula: str = ""  # in `x` and other functions
    # From the argument and the unworked function, both as SymPy's.
    rule: Callable[[Any, Callable[[Any], Any]], Any] | None = None
    negated: Callable[[Node], Node | None] | None = None  # a neater form of its negation, if there is one
    extra_length: int = 0  # counted against a form that still holds it


class BranchKind(Enum):
    CHOICE = auto()  # the first operand only selects one of the others
    KINK = auto()  # continuous, with another formula on each side
    STEP = auto()  # constant between jumps


class Branches(NamedTuple):
    """How a piecewise operation divides into smooth pieces."""

    kind: BranchKind
    taken: Callable[[Node, "Values"], Node]  # the piece in force at these values
    # A kink as an explicit choice, given the course's slope at ReLU's kink. Only the cross-check uses it, and it
    # shares nothing with `Slope`, so that a wrong rule for a tie is caught.
    as_choice: Callable[[Node, int], Node] = lacking("explicit choice")


class Steps(NamedTuple):
    """For an operation that is worked by hand in several lines."""

    # Names the inner quantities, and gives the formula of the last line.
    expand: Callable[[Node, Namer], Node]
    letters: str  # for its own value, when that is part of a larger formula; with none it prints as itself
    differentiated_whole: bool = True  # by its own rule, and not back through its steps
    # From its value, that value's gradient by name, and the same written out.
    gradient: Callable[[Node, Node, Node, Derivation], WorkedGradient] | None = None
    too_long_in_one: bool = False  # it takes steps even to find the value of a formula answer
    shows_call: bool = False  # the last line begins with the operation as written


class Confusion(NamedTuple):
    """A common mistake, in which an operation is taken for another throughout a formula."""

    id: str
    taken_for: str
    says: Sentence
    forward_only: bool = False  # it is made in working out a value, and not in differentiating


class Teaching(NamedTuple):
    """How a teacher works it."""

    steps: Steps | None = None
    # An operand as it should stand, named or not, given its position. None leaves it to the rule in `plan/calls.py`.
    operand: Callable[[Node, int, Namer], Node | None] | None = None
    is_costly: bool = False  # one entry takes many operations
    sets_costly_apart: bool = False  # a costly operand is worked first, even if it has the result's shape
    is_activation: bool = False  # its value is a layer's output, which has a name
    needs_calculator: bool = False  # so that the terms of a sum of these are worth listing
    spelt_out: str = ""  # a formula in `x`, shown as a stage of its line
    # Whether its operand, which has this formula, holds the examples of a batch. The flag is that no layers are about.
    pools_examples: Callable[[Node, Node, bool], bool] | None = None

    # How a student might get it wrong, each with a sentence that says how, and the operands that may be wrong too.
    mistakes: Callable[[Node, "Printer"], Iterable[tuple[Node, Sentence]]] | None = None
    fallible_operands: slice = slice(None)
    confusion: Confusion | None = None
    without_transpose: Callable[[Node], Node] | None = None  # what a student who misses its transpose writes


class Usage(NamedTuple):
    """How a question uses an operation."""

    differentiated: bool  # whether a gradient goes through it
    kink: int  # the course's slope at ReLU's kink


class Title(NamedTuple):
    """The ids of a step's title, and of its title within an iteration of a repeat."""

    id: str
    in_iteration: str


class RowEntry(NamedTuple):
    """A general entry of an operation's value, in LaTeX, and the letter that runs along its row."""

    tex: str
    letter: str


JacobianRule = Callable[[RowEntry, RowEntry], tuple[str, Sentence]]


class OwnStep(NamedTuple):
    title: Title
    reason: Callable[[Node, Node, "Printer"], Sentence]  # from the operation and the name of its value


class Wording(NamedTuple):
    """What is said about it, as sentences of the words file."""

    # What the question must say, where a student could read the operation in two ways.
    definition: Callable[[Node, Usage], Sentence | None] | None = None
    gradient_convention: str = ""  # the course convention that decides its slope
    title: Title | None = None  # for all the lines of a formula that is this operation
    own_step: OwnStep | None = None  # for one of `Steps` that is set apart under its own title
    # Why its gradient has its form: from the operation, the name of its value, and whether stages are shown.
    gradient_reason: Callable[[Node, Node, bool, "Printer"], Sentence | None] | None = None
    sharing_reason: str = ""  # the id of why an {input}'s gradient collects terms from all over the {output}
    # If it acts on each row: LaTeX for the slope of one entry by another's input, and how that was found.
    jacobian: JacobianRule | None = None


class Operation(NamedTuple):
    name: str
    signature: Signature | None = None  # None for an operator, and for one that only the engine writes
    shape: Callable[[Node], Shape] = lacking("shape")  # of a node whose own shape is not yet set
    notation: Notation = Notation()
    teaching: Teaching = Teaching()
    wording: Wording = Wording()

    # Value. Every operation is lowered to scalar entries, and those that remain in an entry can be computed.
    entrywise: bool = False  # each entry comes from the same entry of each operand
    lower: Callable[[Node, Index], Node] = lacking("rule for its entries")
    length: Callable[[Node], int] | None = None  # a bound on the nodes in one entry, if it takes in several
    repeats_operands: bool = False  # when spelt out, so that a formula doubles in length with each one nested
    compute: Callable[[Node], "Calculator"] = lacking("scalar value")
    has_pole: bool = False  # it can be infinite, as ln 0 is
    grows_fast: bool = False  # a tower of these on constants must be tried before SymPy sees it
    branches: Branches | None = None

    # Rounding
    error: Callable[[Node], "Follower"] = lacking("rule for rounding errors")
    # The pairs of values whose order decides its own, so that rounding either could make it jump.
    close_calls: Callable[[Node], Iterable[tuple[Node, ...]]] | None = None

    # Calculus. A pullback gives each operand's share of a gradient, or None to go entry by entry after all.
    derivative: Slope | PullbackRule = lacking("derivative")
    at_sloping_kink: str = ""  # the operation to use instead where the course gives ReLU's kink a slope of 1
    sympy: SymPyForm | None = None

    # Pinned values
    value_range: tuple[float, float] = (-inf, inf)  # with its ends, for the limiting case of a sigmoid of 1
    # A formula in `x`, which traces a pinned value back to its input. Only for a slope that is written in `f` alone.
    inverse: str = ""

    # What its value is
    is_function: bool = False  # a function of one number, such as ln or ReLU
    is_logarithm: bool = False
    gives_truth: bool = False
    opposite: str = ""  # for a comparison, the one that holds whenever it does not
    gives_class: bool = False  # the number of an entry
    marks_class: bool = False  # a 1 at the class that it is given, and 0 elsewhere
    normalises: bool = False  # it scales each row to sum to 1
