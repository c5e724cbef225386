"""Answers that are formulas: "derive ∂L/∂w in terms of ŷ, y and x"."""

from collections.abc import Collection
from typing import NamedTuple

from exgen.errors import ExgenError, located
from exgen.formula.operations.registry import has_slope, operation_of
from exgen.formula.tree import Node, entry_names, name, names, owner, replace, rewrite, size, widened
from exgen.plan import calculus
from exgen.plan.introduced import introduced
from exgen.plan.jacobians import as_one_matrix
from exgen.plan.model import Model
from exgen.plan.model_builder import ModelBuilder
from exgen.plan.parts import PlannedPart
from exgen.plan.quantity import Origin
from exgen.plan.resolve import Resolver

_MOST_NODES = 250


class Symbolic(NamedTuple):
    """A part's answer as a formula, with the keys of its value, which must equal the part's."""

    formula: Node
    entry_names: list[str]
    terms: list[str]
    substituted: Node  # before tidying
    withheld: Collection[str] = ()  # the author's names whose formulas the displayed model leaves out


def symbolic_answer(resolver: Resolver, part: PlannedPart) -> Symbolic:
    with resolver.model.reading(Origin("field", f"ask[{part.position + 1}].find")):
        return _symbolic_answer(resolver, part)


def _symbolic_answer(resolver: Resolver, part: PlannedPart) -> Symbolic:
    with located(resolver.scenario.question.file, f"ask[{part.position + 1}].in_terms_of"):
        listed = [
            resolver.read(term, scope=resolver.assuming(part.position)) for term in part.ask.in_terms_of
        ]
        if any(not term.is_name for term in listed):
            raise ExgenError(
                "only names, gradients and earlier parts can be listed", "Name the formula in [model]."
            )
        stems = introduced(resolver.scenario, resolver.model)
        known = {name for name in resolver.scenario.names if resolver.scenario.stem(name) in stems}
        substituted = written_out(resolver.model, part.node, [term.value for term in listed], known)
    formula = tidied(substituted)
    value = resolver.model.named(_in_steps(resolver.model, formula), role="unlettered")
    terms = [term.value for term in listed] or list(dict.fromkeys(map(owner, names(formula))))
    return Symbolic(formula, entry_names(value.value, value.shape), terms, substituted)


def _in_steps(model: ModelBuilder, formula: Node) -> Node:
    """With its inverses and matrix powers named, since written out they run to thousands of terms."""

    def named(node: Node) -> Node:
        steps = operation_of(node).teaching.steps
        if not steps or not steps.too_long_in_one:
            return node
        return model.named(node.with_args((model.named(node.args[0], role="unlettered"),)), steps.letters)

    return rewrite(formula, named)


def written_out(model: Model, node: Node, terms: Collection[str], introduced: Collection[str]) -> Node:
    """The formula in these `terms` alone or, with none listed, in the givens and the `introduced` names."""
    asked = set(map(owner, names(node)))

    def stays(name: str) -> bool:
        quantity = model[name]
        if terms or quantity.role == "given":
            return name in terms or quantity.role == "given"
        derived = any(
            model[used].role in ("local", "gradient")
            for used in model.ancestors([name], lambda q: q.value_inputs)
        )
        return (
            quantity.role == "formula"
            and not quantity.at_scope
            and quantity.origin.name in introduced
            and not derived
            and (name not in asked or not (node.is_name or node.is_index))
        )

    formula = node
    for used in reversed(
        model.ancestors(asked, lambda quantity: [*quantity.value_inputs, *quantity.gradient_inputs])
    ):
        quantity = model[used]
        if used in map(owner, names(formula)) and not stays(used):
            assert quantity.formula
            # The language has no name for a determinant or cofactors, so those are spelt out.
            rule = quantity.call if quantity.call and quantity.role != "stage" else quantity.formula
            entries = {
                name(k): line.formula
                for k in quantity.entry_names
                if k in names(formula) and (line := model.line(k))
            }
            formula = replace(formula, entries | {quantity.node: rule})
        if size(formula) > _MOST_NODES:
            raise ExgenError("the answer is too long as one formula", "List more names under in_terms_of.")
    if terms and (
        missing := [model[owner(entry)].origin.text for entry in names(formula) if owner(entry) not in terms]
    ):
        raise ExgenError(
            f"the answer also depends on {', '.join(dict.fromkeys(missing))}", "Add to in_terms_of."
        )
    return as_one_matrix(formula)


def tidied(formula: Node) -> Node:
    """Tidy each elementwise stretch, from the inside out."""

    def tidy_operands(node: Node) -> Node:
        if has_slope(node) or not node.args:
            return node
        operands = tuple(
            widened(calculus.tidy(arg), arg.shape) if has_slope(arg) else arg for arg in node.args
        )
        return node.with_args(operands)

    return widened(calculus.tidy(rewrite(formula, tidy_operands)), formula.shape)
