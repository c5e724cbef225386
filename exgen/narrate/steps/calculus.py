"""The symbolic lines of a solution: the forms that a formula goes through, and local derivatives."""

from collections.abc import Callable, Iterable

from exgen.formula import notation
from exgen.formula.indexed import entrywise, equation_sides, with_letters
from exgen.formula.operations.record import JacobianRule, RowEntry
from exgen.formula.operations.registry import operation_of
from exgen.formula.options import QUIET
from exgen.formula.tree import (
    ONE,
    Node,
    constant,
    product_of,
    replace,
    size,
    total,
    typeset,
    walk,
    widened,
)
from exgen.narrate.steps.lines import SlopeSymbol, WorkedLine, formula_sides
from exgen.plan import calculus
from exgen.plan.parts import PlannedPart
from exgen.plan.plan import Plan
from exgen.plan.quantity import Gradient, Link, Quantity

_LONGEST_ARRAY = 40  # nodes in a matrix of formulas that is still worth printing


def look_alike(plan: Plan, first: Node, second: Node) -> bool:
    """Different trees can be one formula to a reader, as (ab)c and a(bc) are. Only the printer knows which."""
    return plan.printer(first) == plan.printer(second)


def distinct(plan: Plan, formulas: Iterable[Node]) -> list[Node]:
    kept: list[Node] = []
    for formula in formulas:
        if not any(look_alike(plan, formula, earlier) for earlier in kept):
            kept.append(formula)
    return kept


def lists_entries(formula: Node) -> bool:
    """Whether it holds an array that is written out entry by entry."""
    return any(node.is_array for node in walk(formula))


def forms(plan: Plan, quantity: Quantity, brief: bool, numeric: bool, whole: bool) -> list[Node]:
    """What a quantity's line goes through before any numbers.

    It is `brief` if the formula needs no deriving, `numeric` if numbers follow, and `whole` if they do for every entry.
    """
    formula, gradient = quantity.formula, plan.gradients.get(quantity.name)
    assert formula
    if formula.options == QUIET or (quantity.role == "stage" and quantity.shape):
        return []  # a softmax's shift needs no formula, and each cofactor has a line of its own
    if not gradient:
        if formula.is_conditional and numeric and not quantity.shape:
            return []  # the line shows the branch taken
        call = quantity.call
        steps = operation_of(call).teaching.steps if call else None
        return [call, formula] if call and steps and steps.shows_call and quantity.symbol else [formula]
    if brief and quantity.shape and not whole:
        return []  # each entry's line shows its own formula
    if lists_entries(formula) and size(formula) > _LONGEST_ARRAY:
        return []
    found = [formula] if brief else _derivation(plan, gradient, formula)
    if not numeric and not quantity.shape:
        # Over one denominator, ready to cancel.
        found.append(
            plan.model.with_local_derivatives(quantity.node) if gradient.links else calculus.tidy(formula)
        )
    return found


def _derivation(plan: Plan, gradient: Gradient, formula: Node) -> list[Node]:
    """The chain rule's products, the stages of working them out, and then the formula."""
    links, found = gradient.links, []
    if links and all(link.local for link in links):
        found.append(total(_product(plan, link) for link in links))
    for stage in range(max((len(link.stages) for link in links), default=0)):
        found.append(total(link.stages[stage] if stage < len(link.stages) else link.term for link in links))
    found.append(formula)
    if len(links) == 1 and _has_short_upstream(plan, links[0]):
        upstream = links[0].upstream
        found.append(replace(formula, {upstream: plan.model[upstream.value].formula or upstream}))
    return found


def _product(plan: Plan, link: Link) -> Node:
    local = plan.model[link.local or ""].node
    return local if link.upstream == ONE else product_of(link.upstream, local)


def _has_short_upstream(plan: Plan, link: Link) -> bool:
    """Whether δxᵀ is worth showing as (p − y)xᵀ too, since cancelling has given δ such a short form."""
    if not link.upstream.shape or link.slope:
        return False
    return any(above.cancelled for above in plan.gradients[link.upstream.value].links)


def equation(plan: Plan, quantity: Quantity, forms: list[Node]) -> list[Node]:
    """A quantity's symbol, then its forms."""
    sides = equation_sides(quantity.node, *(widened(form, quantity.shape) for form in forms))
    return distinct(plan, sides) if quantity.name in plan.gradients else sides


def conclusion(plan: Plan, part: PlannedPart, is_known: Callable[[Node], bool]) -> list[Node]:
    """The sides that lead from a part's symbol to its formula answer. Its own formula is one if `is_known`."""
    formula = plan.model[part.node.value].formula if part.node.is_name else None
    own = [formula] if formula and not lists_entries(formula) and is_known(formula) else []
    return distinct(plan, equation_sides(part.node, *own, *part.final_formulas))


def entrywise_slopes(plan: Plan, gradient: Gradient) -> list[WorkedLine]:
    """Between arrays, the local derivative of a general entry."""
    lines: list[WorkedLine] = []
    for link in gradient.links:
        consumer, value = plan.model[link.consumer], plan.model[gradient.by]
        formula = consumer.formula_to_differentiate
        if formula and (jacobian := operation_of(formula).wording.jacobian):
            lines += _row_slopes(plan, gradient, link, jacobian)
        elif link.slope and not link.local and constant(link.slope) is None and consumer.shape == value.shape:
            letters = "ij"[: len(value.shape)]
            slopes = [link.slope, calculus.tidy(link.slope)] if link.cancelled else [link.slope]
            sides = distinct(plan, (entrywise(slope, letters) for slope in slopes))
            left = SlopeSymbol(with_letters(consumer.node, letters), with_letters(value.node, letters))
            lines.append(WorkedLine(left, formula_sides(sides)))
    return lines


def _row_slopes(plan: Plan, gradient: Gradient, link: Link, jacobian: JacobianRule) -> list[WorkedLine]:
    """An operation's Jacobian, and then the sum over it, if that sum is the whole gradient and is worked out."""
    output, operand, loss = (plan.model[name].node for name in (link.consumer, gradient.by, gradient.of))
    row, own, other = ("i", "j", "k") if len(output.shape) == 2 else ("", "i", "j")
    own_output, other_output = with_letters(output, row + own), with_letters(output, row + other)
    own_input = with_letters(operand, row + own)

    def slope(of: Node, by: Node) -> str:
        return notation.derivative(plan.printer(of), notation.custom(plan.printer(by))).whole

    tex, how = jacobian(RowEntry(plan.printer(other_output), other), RowEntry(plan.printer(own_output), own))
    lines = [WorkedLine(SlopeSymbol(other_output, own_input), formula_sides([typeset(tex)]), how)]
    if link.stages and len(gradient.links) == 1:
        paths = typeset(
            rf"\sum_{{{other}}} {slope(loss, other_output)} \cdot {slope(other_output, own_input)}"
        )
        lines.append(WorkedLine(SlopeSymbol(loss, own_input), formula_sides([paths])))
    return lines
