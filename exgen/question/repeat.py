"""Unrolling `[repeat]`: its formulas run top to bottom like assignments, and step k's results get the suffix _k."""

from collections.abc import Collection

from exgen.errors import ExgenError
from exgen.formula.tree import Node, name, names, number, replace


def unroll(each: dict[str, Node], times: int, outside: Collection[str]) -> dict[str, Node]:
    current: dict[Node, Node] = {}
    unrolled = {}
    for step in range(1, times + 1):
        if "t" not in outside and "t" not in each:
            current[name("t")] = number(step)
        for target, formula in each.items():
            for used in names(formula):
                if used in each and used not in outside and name(used) not in current:
                    raise ExgenError(
                        f"'{used}' is used before it has a value",
                        f"Give its starting value under [given], or move {used} further up.",
                        field=f"repeat.each.{target}",
                    )
            if (fresh := f"{target}_{step}") in outside:
                raise ExgenError(f"'{fresh}' is already a name", "Rename it.", field=f"repeat.each.{target}")
            unrolled[fresh] = replace(formula, current)
            current[name(target)] = name(fresh)
    return unrolled
