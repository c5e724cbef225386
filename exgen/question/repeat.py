"""Unrolling `[repeat]`: its formulas run top to bottom like assignments, and step k's results end in _k."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.formula.naming import step_name
from exgen.formula.options import Call
from exgen.formula.parse import parse
from exgen.formula.tree import Node, name, names, number, rewrite


class RepeatStep(NamedTuple):
    stem: str  # the name under [repeat.each]
    number: int  # from 1


def steps_by_name(stems: Iterable[str], times: int) -> dict[str, RepeatStep]:
    return {step_name(stem, step): RepeatStep(stem, step) for stem in stems for step in range(1, times + 1)}


def with_model_formulas(each: Mapping[str, str], model: Mapping[str, str]) -> dict[str, str]:
    """Draw in the formulas of [model] that the repeat uses and changes: a loss there, with its update here."""
    repeated: dict[str, str] = {}
    changes: dict[str, bool] = dict.fromkeys(each, True)

    def visit(key: str) -> bool:
        if key not in changes:
            changes[key] = False
            if key in model and sum(visit(used) for used in names(parse(model[key]))):
                changes[key], repeated[key] = True, model[key]
        return changes[key]

    for key, text in each.items():
        for used in names(parse(text)):
            visit(used)
        repeated[key] = text
    return repeated


def unroll(each: dict[str, Node], times: int, outside: Collection[str]) -> dict[str, Node]:
    current: dict[str, Node] = {}
    unrolled = {}

    def renamed(node: Node) -> Node:
        if node.calls("at"):  # at(L, w=…) moves this step's w
            labels = tuple(
                str(current[key].value) if key in current else key for key in node.options.keywords
            )
            return Node(node.op, node.args, Call("at", labels))
        return current.get(node.value, node) if node.is_name else node

    for step in range(1, times + 1):
        if "t" not in outside and "t" not in each:
            current["t"] = number(step)
        for target, formula in each.items():
            for used in names(formula):
                if used in each and used not in outside and used not in current:
                    raise ExgenError(
                        f"'{used}' is used before it has a value",
                        f"Give its starting value under [given], or move {used} further up.",
                        field=f"repeat.each.{target}",
                    )
            if (fresh := step_name(target, step)) in outside:
                raise ExgenError(f"'{fresh}' is already a name", "Rename it.", field=f"repeat.each.{target}")
            unrolled[fresh] = rewrite(formula, renamed)
            current[target] = name(fresh)
    return unrolled
