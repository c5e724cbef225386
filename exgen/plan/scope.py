"""Other worlds, in which some names have other values: `at(L, w=0)`, or a part that assumes a value."""

from collections.abc import Mapping
from dataclasses import dataclass

from exgen.errors import ExgenError
from exgen.formula.shapes import build, total
from exgen.formula.tree import Node
from exgen.plan.model import Model, Quantity


@dataclass(frozen=True)
class Scope:
    """Whatever depends on a changed name is defined again, under its name plus the `tag`."""

    tag: str
    values: Mapping[str, Node | None]  # None for a value that is itself a given
    outer: "Scope | None" = None
    mark: str = ""  # a superscript that tells its symbols apart
    gradients: tuple[tuple[str, str], ...] = ()  # the (of, by) whose values it is told


def stand_in_loss(model: Model, key: str, loss: Quantity, by: str, told: Mapping[Node, Node]) -> Node:
    """Told that ∂L/∂h is g, the chain rule goes on just as it would for the loss g·h. `told` maps h to g."""
    stops = {value.value for value in told}
    if by not in stops and by in model.ancestors(
        [loss.name], lambda q: [] if q.name in stops else q.gradient_inputs
    ):
        raise ExgenError(
            f"{model[by].origin} also reaches {loss.origin} by a path whose gradient is not assumed",
            "Assume a gradient on every path, or none.",
        )
    if key not in model:
        terms = [build("mul", gradient, value) for value, gradient in told.items()]
        formula = total(build("sum", term, value=(None, False)) if term.shape else term for term in terms)
        model.add(Quantity(key, (), "unlettered", loss.symbol, formula, origin=loss.origin))
    return model[key].node
