"""The computation graph and the layered network, read off the model."""

from typing import NamedTuple

from exgen.document import Figure
from exgen.errors import ExgenError
from exgen.formula.naming import gradient_name
from exgen.formula.numbers import DomainError
from exgen.formula.tree import Node, entry_name, names, owner, walk
from exgen.memo import memoised
from exgen.narrate.definitions import definition
from exgen.narrate.numbers import quoted, worked_tex
from exgen.plan.plan import Plan
from exgen.plan.quantity import Quantity
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words, listed


@memoised
def _graph(plan: Plan) -> tuple[str | None, dict[str, list[str]]]:
    """What is differentiated, if anything, and each of the author's names with the names that it uses."""
    model, requests = plan.model, plan.requested_gradients
    losses = [
        requests[name].of
        for name in plan.involved()
        if name in requests and requests[name].of in plan.scenario.names
    ]
    ends = losses[-1:] or [name for part in plan.parts for name in part.quantities]

    def uses(quantity: Quantity) -> list[str]:
        written = (
            plan.as_written(quantity.formula_to_differentiate)
            if quantity.formula_to_differentiate and not quantity.pinned
            else None
        )
        return list(dict.fromkeys(map(owner, names(written)))) if written else []

    return losses[-1] if losses else None, {name: uses(model[name]) for name in model.ancestors(ends, uses)}


@memoised
def _with_gradients(plan: Plan) -> Plan:
    """A plan that can compute every number on the graph. An array shows only its shape."""
    loss, uses = _graph(plan)
    scalars = [name for name in uses if name in plan.scenario.names and not plan.model[name].shape]
    return plan.extended(*scalars, *(gradient_name(loss, name) for name in scalars if loss))


def computation_graph(variant: Variant, words: Words, blank: bool) -> Figure:
    from exgen.figures.graph import Vertex, graph

    plan = variant.plan
    loss, uses = _graph(plan)

    def number(formula: str, name: str) -> str:
        if shape := plan.model[name].shape:
            return r" \times ".join(map(str, shape if len(shape) == 2 else (*shape, 1)))
        try:
            extra = _with_gradients(plan).extra_value(formula)
            result = extra.computation.entry_names[0]
            if result in variant.working.results:
                return worked_tex(variant, result)
            return quoted(extra.computation(variant.values)[result]).tex
        except DomainError:
            return ""

    vertices = []
    for name, inputs in uses.items():
        label, formula = (
            definition(plan, name)
            if inputs and name in plan.scenario.written
            else (plan.printer.entry(name), "")
        )
        known = not blank and name in plan.scenario.names
        value = number(name, name) if known else ""
        gradient = number(gradient_name(loss, name), name) if known and loss else ""
        vertices.append(Vertex(name, label, tuple(inputs), formula, value, gradient))
    edges = [
        Sentence("figures.edge", name=name, inputs=listed(inputs, "list.comma"))
        for name, inputs in uses.items()
        if inputs
    ]
    id = "figures.blank_graph" if blank else "figures.graph"
    alt = words.plain(id, edges=listed(edges, "list.semicolon", "list.semicolon"))
    return Figure(graph(vertices, blank, words), alt)


class _Dense(NamedTuple):
    source: Node
    weights: Node
    bias: Node | None
    output: Node
    by_rows: bool  # whether weights[i, j] runs from unit i to unit j


@memoised
def _dense_layers(plan: Plan) -> list[_Dense]:
    model = plan.model
    layers: list[_Dense] = []

    def is_given(node: Node) -> bool:
        return node.is_name and model[node.value].role == "given"

    for quantity in (model[name] for name in model.ancestors(plan.involved(), lambda q: q.gradient_inputs)):
        rule = quantity.formula_to_differentiate
        if (
            not rule
            or quantity.role not in ("formula", "inner")
            or len(quantity.shape) > 1
            or quantity.assumed_scope
        ):
            continue
        product = next((node for node in walk(rule) if node.is_matrix_product), None)
        if not product or any(not arg.is_name for arg in product.args):
            continue
        left, right = product.args
        by_rows = len(right.shape) == 2 or not is_given(left)
        weights, source = (right, left) if by_rows else (left, right)
        if is_given(weights) and len(source.shape) == 1 and (not layers or not is_given(source)):
            bias = next((term for term in rule.args if is_given(term)), None) if rule.is_sum else None
            layers.append(_Dense(source, weights, bias, quantity.node, by_rows))
    if not layers:
        raise ExgenError(
            "the model has no layers to draw", 'Write them as W @ x + b, or use diagram = "graph".'
        )
    return layers


def layered_network(variant: Variant, words: Words) -> Figure:
    from exgen.figures.network import Layer, network

    plan, dense = variant.plan, _dense_layers(variant.plan)

    def units(node: Node) -> tuple[str, ...]:
        return tuple(map(plan.printer.entry, plan.model[node.value].entry_names))

    def entry(node: Node, *index: int) -> str:
        shown = node.value in plan.statement.givens  # a question that wants a formula gives no numbers
        name = entry_name(
            node.value, index[len(index) - len(node.shape) :] if len(index) > len(node.shape) else index
        )
        return worked_tex(variant, name) if shown else plan.printer.entry(name)

    layers = [Layer(units(dense[0].source))]
    for layer, following in zip(dense, [*dense[1:], None], strict=True):
        labels = units(
            following.source if following and following.source.shape == layer.output.shape else layer.output
        )
        flipped = layer.by_rows and len(layer.weights.shape) == 2
        weights = tuple(
            tuple(
                entry(layer.weights, *((j, i) if flipped else (i, j))) for j in range(layer.source.shape[0])
            )
            for i in range(len(labels))
        )
        biases = tuple(entry(layer.bias, i) for i in range(len(labels))) if layer.bias else ()
        layers.append(Layer(labels, weights=weights, biases=biases))
    sizes = "-".join(str(len(layer.labels)) for layer in layers)
    return Figure(network(layers), words.plain("figures.network", sizes=sizes))
