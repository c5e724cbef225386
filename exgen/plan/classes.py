"""A class that is set by hand is numbered the course's way, and must then exist."""

from exgen.errors import ExgenError
from exgen.formula.numbers import brief
from exgen.formula.operations.logic import tests_equality
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, walk
from exgen.plan.resolve import Resolver
from exgen.question import labels


def check_set_classes(resolver: Resolver) -> None:
    """Otherwise a range of 1 to 3 in a course that counts from 0 would lose class 3 in silence."""
    scenario, first = resolver.scenario, resolver.scenario.first_class
    if not (given_by_hand := scenario.options.values.keys() & scenario.givens.keys()):
        return
    nodes = (
        node
        for quantity in resolver.model.values()
        if quantity.formula_to_differentiate
        for node in walk(quantity.formula_to_differentiate)
    )
    for chosen, count in (pair for node in nodes for pair in _choices(resolver, node)):
        if not chosen.is_name or chosen.value not in given_by_hand:
            continue
        for value in sorted(labels.values(scenario.givens[chosen.value])):
            if value not in range(first, first + count):
                raise ExgenError(
                    f"there is no class {brief(value)}",
                    f"In this course they are numbered {first} to {first + count - 1}.",
                    scenario.question.file,
                    scenario.fields[chosen.value],
                )


def _choices(resolver: Resolver, node: Node) -> list[tuple[Node, int]]:
    """What this operation takes to be a class, and how many classes it has."""
    if node.is_index:
        return list(zip(node.args[1:], node.args[0].shape, strict=False))
    if operation_of(node).marks_class:
        return [(node.args[0], node.shape[-1])]
    if not tests_equality(node):
        return []
    sides = [
        resolver.model[s.value].formula_to_differentiate or s
        if s.is_name and s.value in resolver.model
        else s
        for s in node.args
    ]
    return [
        (other, side.args[0].shape[-1])
        for side, other in zip(sides, reversed(node.args), strict=True)
        if operation_of(side).gives_class
    ]
