"""The chain rule for one requested gradient: a sentence about its paths, and their products if they are few."""

from collections.abc import Collection
from typing import NamedTuple

from exgen.formula.naming import gradient_name
from exgen.formula.tree import product_of, total
from exgen.narrate.steps.lines import WorkedLine, formula_sides
from exgen.narrate.steps.reasons import symbol, symbols
from exgen.plan.plan import Plan
from exgen.plan.quantity import Gradient
from exgen.words import Sentence

# A longer sum of products runs over several lines, and says less than the sentence does.
_MOST_PATHS, _MOST_FACTORS = 4, 16


class _Paths(NamedTuple):
    total: int
    factors: list[list[str]]  # the local derivatives along the first few; "" where one has no name
    starts: list[str]  # the known gradients that they start from


def chain_rule(plan: Plan, request: Gradient, known: Collection[str]) -> list[Sentence | WorkedLine]:
    """The paths from the input to the output, or as far as the gradients that are already `known`."""
    model = plan.model
    between = model.between(request.by, request.of)
    paths = _paths(plan, request, between, known)
    is_short = paths.total <= _MOST_PATHS and sum(map(len, paths.factors)) <= _MOST_FACTORS
    is_scalar = not any(model[name].shape for name in between)
    with_products = is_short and is_scalar and all(map(all, paths.factors))
    sentence = _sentence(plan, request, paths, between[1:-1], with_products)
    if not with_products:
        return [sentence]
    products = [product_of(*(model[local].node for local in path)) for path in paths.factors]
    left = model[gradient_name(request.of, request.by)].node
    return [sentence, WorkedLine(left, formula_sides([total(products)]))]


def _paths(plan: Plan, request: Gradient, between: list[str], known: Collection[str]) -> _Paths:
    """Their number can grow exponentially, so all are counted but only a few are listed."""
    counts = {request.of: 1}
    factors: dict[str, list[list[str]]] = {request.of: [[]]}
    reached: dict[str, None] = {}
    for value in reversed(between[:-1]):
        name = gradient_name(request.of, value)
        edges = [(request.of, name)]  # each is a consumer, and the factor that leads to it
        if name not in known:
            edges = [(link.consumer, link.local or "") for link in plan.gradients[name].links] or edges
            reached |= dict.fromkeys(gradient_name(request.of, consumer) for consumer, _ in edges)
        counts[value] = sum(counts[consumer] for consumer, _ in edges)
        longer = [[*path, factor] for consumer, factor in edges for path in factors[consumer]]
        factors[value] = longer[:_MOST_PATHS]
    return _Paths(counts[request.by], factors[request.by], [name for name in reached if name in known])


def _sentence(
    plan: Plan, request: Gradient, paths: _Paths, through: list[str], with_products: bool
) -> Sentence:
    if paths.starts:
        id = "chain_rule.carry_on_to_products" if with_products else "chain_rule.carry_on"
        return Sentence(id, gradients=symbols(plan, paths.starts), count=paths.total)
    return Sentence(
        "chain_rule.reaches_to_products" if with_products else "chain_rule.reaches",
        input=symbol(plan, request.by),
        output=symbol(plan, request.of),
        values=symbols(plan, through),
        count=paths.total,
    )
