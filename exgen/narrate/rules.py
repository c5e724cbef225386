"""The sentences that pin down whatever a student could read in two ways."""

from collections.abc import Iterable, Iterator

from exgen.document import Text
from exgen.formula.operations.record import Usage
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, names, owner, walk
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.question import conventions
from exgen.words import Sentence, Words


@memoised
def rules_in_force(plan: Plan, words: Words) -> list[Text]:
    return [rule.text(words) for rule in (*conventions_in_force(plan), *definitions_in_force(plan))]


@memoised
def conventions_in_force(plan: Plan) -> list[Sentence]:
    """The course's conventions that can change this question's answers."""
    scenario, catalogue = plan.scenario, conventions.catalogue()
    differentiated = [node for node, crossed in _operations(plan) if crossed]
    used = {*scenario.used, *(operation_of(node).wording.gradient_convention for node in differentiated)}
    return _once_each(
        conventions.sentence(name, scenario.conventions[name]) for name in catalogue if name in used
    )


@memoised
def definitions_in_force(plan: Plan) -> list[Sentence]:
    """How this question's own functions behave: strides, ties and kinks."""
    return _once_each(
        definition(node, Usage(crossed, plan.scenario.relu_slope_at_zero))
        for node, crossed in _operations(plan)
        if (definition := operation_of(node).wording.definition)
    )


def _operations(plan: Plan) -> Iterator[tuple[Node, bool]]:
    """Each operation in the author's formulas that the answers rest on, and whether a gradient goes through it."""
    model, requests, involved = plan.model, plan.requested_gradients, plan.involved()
    crossed = [
        name for g in involved if g in requests for name in model.between(requests[g].by, requests[g].of)
    ]
    for name in dict.fromkeys([*involved, *crossed]):
        if (rule := model[name].formula_to_differentiate) and model[name].role not in (
            "shift",
            "gradient",
            "local",
        ):
            for node in walk(rule):
                yield node, name in crossed and any(owner(entry) in crossed for entry in names(node))


def _once_each(sentences: Iterable[Sentence | None]) -> list[Sentence]:
    return list(dict.fromkeys(filter(None, sentences)))
