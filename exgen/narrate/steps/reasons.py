"""The engine's own reason for a gradient's step, and the note on its line."""

from collections.abc import Iterable

from exgen.document import Math
from exgen.formula.indexed import entrywise
from exgen.formula.naming import gradient_name
from exgen.formula.operations.logic import equal
from exgen.formula.operations.reductions import is_summation, summed
from exgen.formula.operations.registry import operation_of
from exgen.formula.options import Along
from exgen.formula.tree import ONE, Node, walk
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
        return equal(entrywise(summed(labels, Along(axis=1)), "i"), ONE)
    return equal(summed(labels), ONE)


def gradient_reason(plan: Plan, gradient: Gradient) -> Sentence | None:
    """Something true of this very step, or nothing."""
    by, links = symbol(plan, gradient.by), gradient.links
    if not plan.model.between(gradient.by, gradient.of):
        return Sentence("reason.no_path", input=by, output=symbol(plan, gradient.of))
    for link in links:
        if reason := _operation_reason(plan, link) or _cancelling_reason(plan, link):
            return reason
    if len(links) > 1:
        return Sentence("reason.paths", input=by, outputs=symbols(plan, (link.consumer for link in links)))
    return _sharing_reason(plan, gradient, links[0]) if links else None


def _operation_reason(plan: Plan, link: Link) -> Sentence | None:
    consumer = plan.model[link.consumer]
    formula = consumer.formula_to_differentiate
    if formula and (reason := operation_of(formula).wording.gradient_reason):
        return reason(formula, consumer.node, bool(link.stages), plan.printer)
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
    for node in walk(forward) if forward else ():
        if id := operation_of(node).wording.sharing_reason:
            return Sentence(id, input=by, output=consumer)
    if is_summation(formula) and link.slope:
        return Sentence("reason.used_in_several", input=by, output=consumer)
    return None
