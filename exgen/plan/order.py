"""Which of the author's names rest on which."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from exgen.errors import ExgenError
from exgen.formula.tree import Node, names
from exgen.question.scenario import Scenario


def upstream(known: list[str], formulas: Mapping[str, Node], scenario: Scenario) -> dict[str, set[str]]:
    """Each name with all those that it rests on, itself included."""
    sources = (formulas, scenario.computed)
    graph = {
        name: [used for source in sources if name in source for used in names(source[name])] for name in known
    }
    found: dict[str, set[str]] = {}
    try:
        for name in TopologicalSorter(graph).static_order():
            found[name] = {name}.union(*(found[used] for used in graph.get(name, ())))
    except CycleError as error:
        circle = error.args[1][::-1]
        raise ExgenError(
            f"the formulas go round in a circle: {' uses '.join(circle)}",
            f"Give an updated value a new name, such as {circle[0]}_new, or use [repeat].",
            scenario.question.file,
            scenario.fields[circle[0]],
        ) from None
    return found


def in_order(known: list[str], rests_on: Mapping[str, set[str]]) -> list[str]:
    """The author's order, except that a name comes after those it uses."""
    ordered: dict[str, None] = {}

    def visit(name: str) -> None:
        for used in known:
            if used != name and used in rests_on[name] and used not in ordered:
                visit(used)
        ordered[name] = None

    for name in known:
        visit(name)
    return list(ordered)
