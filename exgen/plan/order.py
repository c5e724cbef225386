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
        key: [used for source in sources if key in source for used in names(source[key])] for key in known
    }
    found: dict[str, set[str]] = {}
    try:
        for key in TopologicalSorter(graph).static_order():
            found[key] = {key}.union(*(found[used] for used in graph.get(key, ())))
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

    def place(key: str) -> None:
        for used in known:
            if used != key and used in rests_on[key] and used not in ordered:
                place(used)
        ordered[key] = None

    for key in known:
        place(key)
    return list(ordered)
