"""The sentences that pin down whatever a student could read in two ways."""

from collections.abc import Iterable, Iterator

from exgen.document import Math, Text
from exgen.formula.tree import Node, constant, names, owner, walk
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
    used = {
        *scenario.used,
        *("relu_at_zero" for node, crossed in _operations(plan) if crossed and node.op == "relu"),
    }
    return _once_each(
        conventions.sentence(name, scenario.conventions[name]) for name in catalogue if name in used
    )


@memoised
def definitions_in_force(plan: Plan) -> list[Sentence]:
    """How this question's own functions behave: strides, ties and kinks."""
    sloping = plan.scenario.conventions["relu_at_zero"] == "1"
    return _once_each(_definition(node, crossed, sloping) for node, crossed in _operations(plan))


def _definition(node: Node, differentiated: bool, sloping: bool) -> Sentence | None:
    """`sloping` is whether a kink takes the slope of its sloping side."""
    match node.op:
        case "conv":
            stride, padding = node.value
            return Sentence("definitions.convolution", stride=stride, padding=padding)
        case "maxpool" if differentiated:
            return Sentence("definitions.pooling_with_tie", width=node.value[2], stride=node.value[0])
        case "maxpool" | "avgpool":
            return Sentence("definitions.pooling", width=node.value[2], stride=node.value[0])
        case "sin" | "cos":
            return Sentence("definitions.radians")
        case "softmax" if len(node.shape) == 2:
            return Sentence("definitions.softmax_rows")
        case "argmax" | "argmin":
            return Sentence("definitions.tie")
        case "abs" if differentiated:
            return Sentence("definitions.kink_of_abs")
        case "max" | "min" if (
            differentiated and len(node.args) == 2 and any(constant(a) is not None for a in node.args)
        ):
            id = "definitions.kink_sloping" if sloping else "definitions.kink_flat"
            return Sentence(id, function=Math(rf"\{node.op}"))
        case "max" | "min" | "largest" | "smallest" if differentiated:
            return Sentence("definitions.tie_in_gradient")
    return None


def _operations(plan: Plan) -> Iterator[tuple[Node, bool]]:
    """Each operation in the author's formulas that the answers rest on, and whether a gradient goes through it."""
    model, requests, involved = plan.model, plan.requested_gradients, plan.involved()
    crossed = [
        key for g in involved if g in requests for key in model.between(requests[g].by, requests[g].of)
    ]
    for key in dict.fromkeys([*involved, *crossed]):
        if (rule := model[key].formula_to_differentiate) and model[key].role not in (
            "shift",
            "gradient",
            "local",
        ):
            for node in walk(rule):
                yield node, key in crossed and any(owner(name) in crossed for name in names(node))


def _once_each(sentences: Iterable[Sentence | None]) -> list[Sentence]:
    return list(dict.fromkeys(filter(None, sentences)))
