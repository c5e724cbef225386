"""A worked step as data. In z = wx + b = 2(−3) − 1 = −7 the line is about z, and has three sides."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NewType

from msgspec import Struct

from exgen.formula.dimensions import Index, Shape
from exgen.formula.printed import Printed
from exgen.formula.tree import Node
from exgen.narrate.introductions import Introduction
from exgen.narrate.steps.kinds import StepHeading
from exgen.plan.limits import Limit
from exgen.plan.parts import PlannedPart
from exgen.words import Sentence

# How an expression looks on the page, from `writer.appearance`. It is only ever compared whole.
Appearance = NewType("Appearance", str)


class GapBox(Struct, frozen=True):
    """A numbered gap for the student to fill."""

    number: int


class SymbolBox(Struct, frozen=True):
    """Stands for a value from another part. It holds no entry name, since a wrong working may renumber those."""

    symbol: Appearance
    negated: bool = False


class PartBox(Struct, frozen=True):
    """Stands for a result of another part that has no symbol."""

    label: str
    negated: bool = False


AnyBox = GapBox | SymbolBox | PartBox
Value = Printed | Node | AnyBox  # a tree is an exact form, such as √2


class Substitution(Struct, frozen=True):
    """A formula with numbers in it. Each slot of the tree refers to one of the `numbers`, without its sign."""

    tree: Node
    numbers: tuple[Printed | AnyBox | None, ...]  # None where no slot refers


class EveryBranch(Struct, frozen=True):
    """A piecewise formula with numbers in it, and boxes for the names that are left."""

    tree: Node
    boxes: tuple[tuple[str, AnyBox], ...]


class ArrayValue(Struct, frozen=True):
    entries: tuple[Value, ...]
    shape: Shape


class WithUnit(Struct, frozen=True):
    amount: "Expression"
    unit: str


class SlopeSymbol(Struct, frozen=True):
    """The symbol of a derivative that the model has no name for, such as ∂aᵢ/∂zᵢ."""

    of: Node
    by: Node


class PartSymbol(Struct, frozen=True):
    """What a part asks for."""

    part: PlannedPart


class LimitOf(Struct, frozen=True):
    limit: Limit
    tree: Node


class LimitValue(Struct, frozen=True):
    tree: Node


Expression = (
    Value
    | Substitution
    | EveryBranch
    | ArrayValue
    | WithUnit
    | SlopeSymbol
    | PartSymbol
    | LimitOf
    | LimitValue
)


class SideKind(Enum):
    """In the order that a line has them."""

    FORMULA = auto()
    BRANCH = auto()  # what is left of a piecewise formula, with these numbers
    SUBSTITUTION = auto()
    STAGE = auto()  # the substitution, partly worked out
    RESULT = auto()  # as later lines use it
    ROUNDED = auto()  # as the part asks for it


class Side(Struct, frozen=True):
    kind: SideKind
    expression: Expression
    approximate: bool = False  # whether ≈ stands before it, in place of =


class ComparedValue(Struct, frozen=True):
    """The fact z = −1.2 ≤ 0."""

    name: Node
    approximate: bool
    comparison: Substitution


class ComparedFormulas(Struct, frozen=True):
    """The fact a > b, as 3 > 2."""

    condition: Node
    comparison: Substitution


BranchFact = Node | ComparedValue | ComparedFormulas


class Since(Struct, frozen=True):
    """Why a line takes its branch."""

    facts: tuple[BranchFact, ...]
    has_more: bool


class MatrixSize(Struct, frozen=True):
    rows: int
    columns: int


LineNote = Sentence | Since | MatrixSize


class WorkedLine(Struct, frozen=True):
    left: Expression  # usually the name of a quantity or of an entry
    sides: tuple[Side, ...]
    note: LineNote | None = None


class ExampleRow(Struct, frozen=True):
    position: Index
    sides: tuple[Side, ...]
    note: LineNote | None


class ExampleTable(Struct, frozen=True):
    """A vector that is worked for each example of a batch."""

    general_entry: tuple[Node, ...]  # the symbol and the formula of entry i
    rows: tuple[ExampleRow, ...]


class ResultList(Struct, frozen=True):
    """Some entries of an array, with no working."""

    results: tuple[tuple[str, Value], ...]
    approximate: bool


StepItem = WorkedLine | ExampleTable | ResultList | Sentence | Introduction


class WorkedStep(Struct, frozen=True):
    heading: StepHeading
    items: tuple[StepItem, ...]
    why: tuple[str, ...] = ()  # the author's reasons, with their placeholders
    reason: Sentence | None = None  # the engine's, for where the author's say nothing
    section: int | None = None  # its position in the part's outline, which has no step for a limit


def formula_sides(formulas: Iterable[Node]) -> tuple[Side, ...]:
    return tuple([Side(SideKind.FORMULA, formula) for formula in formulas])
