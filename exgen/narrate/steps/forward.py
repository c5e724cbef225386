"""The section that computes one value."""

from exgen.formula.operations.registry import operation_of
from exgen.memo import memoised
from exgen.narrate.steps import kinds
from exgen.narrate.steps.kinds import StepHeading, StepKind, iteration_of
from exgen.narrate.steps.progress import WorkingProgress
from exgen.narrate.steps.sections import Section, slight_section
from exgen.plan.plan import Plan
from exgen.plan.quantity import Quantity


def forward_section(progress: WorkingProgress, quantity: Quantity) -> Section:
    plan, origin = progress.plan, quantity.origin
    iteration = iteration_of(origin)
    if quantity.call and (step := operation_of(quantity.call).wording.own_step):
        kind, reason = StepKind(*step.title), step.reason(quantity.call, quantity.node, plan.printer)
        # The author's reason is about the whole formula, so it waits for the last of its steps.
        why = progress.explain([quantity]) if quantity.role == "formula" else ()
        return Section(
            StepHeading(kind, iteration=iteration), tuple(progress.work(quantity.name)), why, reason
        )
    why = progress.explain([quantity])
    items = tuple(progress.work(quantity.name))
    if _is_another_name(quantity) and not why:
        return slight_section(items)
    called = plan.content.names.get(origin.stem, "")
    if iteration is not None:
        # An iteration is one step, but for the values that the author has both named and explained.
        kind, subject = (kinds.NAMED_VALUE, called) if called and why else (kinds.COMPUTE, "")
        heading = StepHeading(kind, subject, iteration)
        return Section(heading, items, why, group=heading, origin=origin.text)
    if called:
        return Section(
            StepHeading(kinds.NAMED_VALUE, called), items, why, group=origin.text, origin=origin.text
        )
    heading = StepHeading(_kind(plan, quantity))
    return Section(heading, items, why, group=heading, origin=origin.text)


def _is_another_name(quantity: Quantity) -> bool:
    return quantity.formula is not None and quantity.formula.is_name


def _kind(plan: Plan, quantity: Quantity) -> StepKind:
    whole = plan.model.get(quantity.origin.name)
    if whole and whole.defining_formula and (title := operation_of(whole.defining_formula).wording.title):
        return StepKind(*title)
    if _is_update(plan, quantity):
        return kinds.UPDATE
    return kinds.FORWARD_PASS if quantity.name in _differentiated(plan) else kinds.COMPUTE


def _is_update(plan: Plan, quantity: Quantity) -> bool:
    """A sum with a gradient somewhere behind it, such as w − ηg."""
    if not quantity.formula or not quantity.formula.is_sum:
        return False
    behind = plan.model.ancestors([quantity.name], lambda other: other.value_inputs)
    return any(name in plan.gradients for name in behind)


@memoised
def _differentiated(plan: Plan) -> set[str]:
    """The outputs whose gradients are asked for, and all that they are computed from."""
    outputs = (gradient.of for gradient in plan.requested_gradients.values())
    return set(plan.model.ancestors(outputs, lambda quantity: quantity.value_inputs))
