"""What a student can read off the side of a line."""

from collections.abc import Iterable, Iterator

from exgen.formula import notation
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, owner, unsigned, walk
from exgen.memo import memoised
from exgen.narrate.steps.lines import (
    AnyBox,
    ArrayValue,
    EveryBranch,
    ExampleTable,
    Expression,
    LimitOf,
    ResultList,
    Substitution,
    WithUnit,
    WorkedLine,
    WorkedStep,
)
from exgen.narrate.steps.writer import unstruck_appearance
from exgen.plan.plan import Plan
from exgen.variant.variant import Variant

# A gap holds no more terms than this, as a rule, and a sum of hundreds has too many longer runs to print them all.
_LONGEST_RUN = 12


def has_derivatives(plan: Plan, expression: Expression) -> bool:
    """Whether it is a formula in the symbols of derivatives, as the chain rule's product is."""
    if not isinstance(expression, Node):
        return False
    symbols = [plan.symbol(owner(node.value)) for node in walk(expression) if node.is_name]
    symbols += [notation.custom(node.value) for node in walk(expression) if node.is_typeset]
    return any(symbol.is_derivative for symbol in symbols)


def boxes_in(step: WorkedStep) -> Iterator[AnyBox]:
    for item in step.items:
        if isinstance(item, WorkedLine):
            shown = [side.expression for side in item.sides]
        elif isinstance(item, ExampleTable):
            shown = [side.expression for row in item.rows for side in row.sides]
        elif isinstance(item, ResultList):
            shown = [value for _, value in item.results]
        else:
            continue
        for expression in shown:
            yield from _boxes(expression)


def _boxes(expression: Expression) -> list[AnyBox]:
    match expression:
        case WithUnit(amount):
            return _boxes(amount)
        case EveryBranch(_, boxes):
            return [box for _, box in boxes]
        case Substitution(_, values) | ArrayValue(values):
            return [value for value in values if isinstance(value, AnyBox)]
        case _:
            return [expression] if isinstance(expression, AnyBox) else []


def spells_out(variant: Variant, side: Expression, formula: Expression) -> bool:
    """Whether the formula can be read off the side, as ŷ − y can off (ŷ − y)x, even where it is struck out."""
    wanted = unstruck_appearance(variant, formula)
    if _is_lone(formula):
        return wanted in unstruck_appearance(variant, side)
    return any(unstruck_appearance(variant, piece) == wanted for piece in _pieces(variant.plan, side))


def _is_lone(formula: Expression) -> bool:
    """A lone number or symbol counts as shown even within another, as 1 does in 12.25 and y in ŷ.

    That is more careful than it need be, but it decides which gaps are drawn, and so the codes of issued papers.
    """
    return isinstance(formula, Node) and not unsigned(formula).args


def _pieces(plan: Plan, expression: Expression) -> Iterable[Expression]:
    match expression:
        case Node():
            return _stretches(plan, expression)
        case Substitution(tree, numbers):
            return (Substitution(stretch, numbers) for stretch in _stretches(plan, tree))
        case LimitOf(_, tree):
            return _stretches(plan, tree)
        case ArrayValue(entries):
            return expression, *(piece for entry in entries for piece in _pieces(plan, entry))
        case WithUnit(amount):
            return _pieces(plan, amount)
        case _:
            return [expression]


@memoised
def _stretches(plan: Plan, formula: Node) -> list[Node]:
    """Each formula that stands unbroken in this one as it is printed."""
    found = []
    for part in plan.printer.parts(formula):
        found += [part, *_runs(part)]
        if part.is_name and not plan.model[owner(part.value)].symbol:  # it is printed as its formula
            quantity = plan.model[owner(part.value)]
            assert quantity.formula
            found += _stretches(plan, plan.as_written(quantity.call or quantity.formula))
    return found


def _runs(node: Node) -> Iterator[Node]:
    """Neighbouring terms or factors, which are printed with no brackets of their own."""
    if node.is_sum or node.is_product:
        for length in range(1, min(len(node.args), _LONGEST_RUN + 1)):
            for start in range(len(node.args) - length + 1):
                yield node.with_args(node.args[start : start + length])
    if node.is_negation and (product := node.args[0]).is_product:  # −y stands in −yx
        for end in range(1, len(product.args)):
            yield node.with_args([product.with_args(product.args[:end])])
    if node.is_quotient and (product := node.args[1]).is_product:  # a/3 stands in a/(3b)
        for end in range(1, len(product.args)):
            yield node.with_arg(1, product.with_args(product.args[:end]))
    for arg in node.args:
        if arg.is_negation or operation_of(arg).notation.is_array_product:
            yield from (arg, *_runs(arg))
