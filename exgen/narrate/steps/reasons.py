"""The engine's own reason for a gradient's step, and the note on its line."""

from collections.abc import Iterable

from exgen.document import Math
from exgen.formula.indexed import entrywise
from exgen.formula.naming import gradient_name
from exgen.formula.operations.registry import build
from exgen.formula.options import WHOLE, Along
from exgen.formula.tree import ONE, WINDOWS, Node, contains, walk
from exgen.narrate.steps import inverses
from exgen.plan.plan import Plan
from exgen.plan.quantity import Gradient, Link, Quantity
from exgen.words import Argument, Sentence, listed


def symbol(plan: Plan, name: str) -> Math:
    return Math(plan.symbol(name).whole)


def symbols(plan: Plan, names: Iterable[str]) -> Argument:
    return listed([symbol(plan, name) for name in names])


def formula_note(plan: Plan, quantity: Quantity) -> Sentence | None:
    """What a gradient's last form rests on."""
    if not (gradient := plan.gradients.get(quantity.name)):
        return None
    if gradient.direct:
        return Sentence("note.direct")
    for link in gradient.links:
        if link.distribution:
            return Sentence("note.since", facts=Math(plan.printer(_sums_to_one(link.distribution))))
    return None


def _sums_to_one(labels: Node) -> Node:
    if len(labels.shape) == 2:
        total = entrywise(build("sum", labels, options=Along(axis=1)), "i")
    else:
        total = build("sum", labels, options=WHOLE)
    return build("eq", total, ONE)


def gradient_reason(plan: Plan, gradient: Gradient) -> Sentence | None:
    """Something true of this very step, or nothing."""
    by, links = symbol(plan, gradient.by), gradient.links
    if not plan.model.between(gradient.by, gradient.of):
        return Sentence("reason.no_path", input=by, output=symbol(plan, gradient.of))
    for link in links:
        if reason := _operation_reason(plan, gradient, link) or _cancelling_reason(plan, link):
            return reason
    if len(links) > 1:
        return Sentence("reason.paths", input=by, outputs=symbols(plan, (link.consumer for link in links)))
    return _sharing_reason(plan, gradient, links[0]) if links else None


def _operation_reason(plan: Plan, gradient: Gradient, link: Link) -> Sentence | None:
    consumer = plan.model[link.consumer]
    formula = consumer.formula_to_differentiate
    if formula and formula.op == "softmax" and link.stages:
        return Sentence(
            "reason.shared_denominator", output=symbol(plan, link.consumer), input=symbol(plan, gradient.by)
        )
    if formula and formula.op == "inv":
        return inverses.slope_reason(plan, consumer)
    return None


def _cancelling_reason(plan: Plan, link: Link) -> Sentence | None:
    if not link.cancelled:
        return None
    remains = link.cancelled in walk(link.term)  # as one T does of T²/T
    id = "reason.cancels" if remains else "reason.cancels_wholly"
    return Sentence(id, factor=Math(plan.printer(link.cancelled)))


def _sharing_reason(plan: Plan, gradient: Gradient, link: Link) -> Sentence | None:
    """Why a gradient with one consumer is a sum all the same."""
    formula = plan.model[gradient_name(gradient.of, gradient.by)].formula
    if not formula:
        return None
    forward = plan.model[link.consumer].formula_to_differentiate
    by, consumer = symbol(plan, gradient.by), symbol(plan, link.consumer)
    if forward and contains(forward, WINDOWS):
        return Sentence("reason.windows", input=by, output=consumer)
    if formula.op == "sum" and link.slope:
        return Sentence("reason.used_in_several", input=by, output=consumer)
    return None
