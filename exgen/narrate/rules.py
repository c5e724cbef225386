"""The sentences that pin down whatever a student could read in two ways."""

from collections.abc import Iterable, Iterator

from exgen.document import Paragraph, Text
from exgen.formula.tree import Node, constant, names, owner, walk
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.question import conventions
from exgen.question.prose import read_prose


@memoised
def conventions_in_force(plan: Plan) -> list[Text]:
    """The course's conventions that can change this question's answers."""
    scenario, catalogue = plan.scenario, conventions.catalogue()
    used = {
        *scenario.used,
        *("relu_at_zero" for node, crossed in _operations(plan) if crossed and node.op == "relu"),
    }
    return _texts(catalogue[name][scenario.conventions[name]].says for name in catalogue if name in used)


@memoised
def definitions_in_force(plan: Plan) -> list[Text]:
    """How this question's own functions behave: strides, ties and kinks."""
    side = "sloping" if plan.scenario.conventions["relu_at_zero"] == "1" else "flat"
    return _texts(_definition(node, crossed, side) for node, crossed in _operations(plan))


def _definition(node: Node, differentiated: bool, side: str) -> str:
    match node.op:
        case "conv":
            stride, padding = node.value
            return f"The convolution has stride {stride} and padding {padding}, and does not flip its kernel."
        case "maxpool" | "avgpool":
            tie = " At a tie, the gradient goes to the first of the equal values." * differentiated
            return f"Pooling windows are {node.value[2]} wide, with stride {node.value[0]}." + tie * (
                node.op == "maxpool"
            )
        case "sin" | "cos":
            return "Angles are in radians."
        case "softmax" if len(node.shape) == 2:
            return "Softmax acts on each row."
        case "argmax" | "argmin":
            return "A tie goes to the first of the equal entries."
        case "abs" if differentiated:
            return "At its kink, the absolute value has slope $0$."
        case "max" | "min" if (
            differentiated and len(node.args) == 2 and any(constant(a) is not None for a in node.args)
        ):
            return rf"At the kink of $\{node.op}$, take the slope of the {side} side."
        case "max" | "min" | "largest" | "smallest" if differentiated:
            return "At a tie, the gradient goes to the first of the equal values."
    return ""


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


def _texts(sentences: Iterable[str]) -> list[Text]:
    blocks = [block for sentence in dict.fromkeys(sentences) for block in read_prose(sentence).blocks]
    return [block.text for block in blocks if isinstance(block, Paragraph)]
