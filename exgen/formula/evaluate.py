"""Scalar formulas as Python closures, built once and then called for each draw."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from exgen.formula.numbers import DomainError, Number, settle
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, names

Values = dict[str, Number]
Calculator = Callable[[Values], Number]


class Line(NamedTuple):
    """The formula of one scalar."""

    name: str
    formula: Node
    inputs: tuple[str, ...]
    compute: Calculator


@lru_cache(maxsize=50_000)
def make_line(name: str, formula: Node) -> Line:
    return Line(name, formula, tuple(names(formula)), calculator(formula))


def run(lines: Iterable[Line], start: Values) -> Values:
    """The starting values with every line's value added."""
    values = dict(start)
    for name, _, _, compute in lines:
        try:
            values[name] = settle(compute(values))
        except DomainError as error:
            error.field = name
            raise
    return values


@lru_cache(maxsize=100_000)
def calculator(node: Node) -> Calculator:
    return operation_of(node).compute(node)


def calculators(node: Node) -> list[Calculator]:
    """One for each operand."""
    return [calculator(arg) for arg in node.args]
