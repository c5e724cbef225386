"""Scalar formulas as Python closures, built once and then called for each draw."""

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from gmpy2 import const_pi, mpq

from exgen.formula.functions import FUNCTIONS, power
from exgen.formula.numbers import (
    EXACT_ONE,
    EXACT_ZERO,
    DomainError,
    Number,
    Pole,
    brief,
    cleaned,
    difference,
    settle,
)
from exgen.formula.tree import COMPARISONS, Node, contains, names

Values = dict[str, Number]
Calculator = Callable[[Values], Number]

DERIVED = "derived"  # marks a quotient from the calculus, where 0/0 is the slope of a term that vanished
BY_DETERMINANT = "by determinant"  # marks the quotient that gives an entry of an inverse

_POLES = {"ln", "log2", "log10", "div", "pow"}


class Line(NamedTuple):
    """The formula of one scalar."""

    key: str
    formula: Node
    inputs: tuple[str, ...]
    compute: Calculator


@lru_cache(maxsize=50_000)
def make_line(key: str, formula: Node) -> Line:
    return Line(key, formula, tuple(names(formula)), calculator(formula))


def run(lines: Iterable[Line], start: Values) -> Values:
    """The starting values with every line's value added."""
    values = dict(start)
    for key, _, _, compute in lines:
        try:
            values[key] = settle(compute(values))
        except DomainError as error:
            error.field = key
            raise
    return values


@lru_cache(maxsize=100_000)
def calculator(node: Node) -> Calculator:
    if node.op == "name":
        return operator.itemgetter(node.value)
    if node.op == "num":
        value = node.value
        return lambda _: value
    if node.op == "pi":
        return lambda _: const_pi()
    parts = [calculator(arg) for arg in node.args]
    if node.op in FUNCTIONS:
        apply, (argument,) = FUNCTIONS[node.op].apply, parts
        return lambda v: apply(argument(v))
    if node.op in COMPARISONS:
        holds, (left, right) = getattr(operator, node.op), parts
        if node.op in ("eq", "ne"):  # a check that two routes agree need not look past the usual precision
            return lambda v: holds(cleaned(difference(left(v), right(v))), 0)
        return lambda v: holds(cleaned(left(v) - right(v)), 0)
    if node.op in _BUILDERS:
        return _BUILDERS[node.op](parts, node)
    return _simple(node.op, parts)


def _simple(op: str, parts: list[Calculator]) -> Calculator:
    first, last = parts[0], parts[-1]
    simple: dict[str, Calculator] = {
        "neg": lambda v: -first(v),
        "pow": lambda v: power(first(v), last(v)),
        "if": lambda v: parts[1](v) if first(v) else last(v),
        "max": lambda v: max([part(v) for part in parts]),
        "min": lambda v: min([part(v) for part in parts]),
        "and": lambda v: all(part(v) for part in parts),
        "or": lambda v: any(part(v) for part in parts),
        "not": lambda v: not first(v),
    }
    return simple[op]


def _add(parts: list[Calculator], node: Node) -> Calculator:
    if len(parts) == 2:
        a, b = parts
        if node.args[1].op == "neg":
            b = calculator(node.args[1].args[0])
            return lambda v: a(v) - b(v)
        return lambda v: a(v) + b(v)
    return lambda v: sum([part(v) for part in parts], EXACT_ZERO)


def _multiply(parts: list[Calculator], node: Node) -> Calculator:
    def compute(values: Values) -> Number:
        result, pole = EXACT_ONE, None
        for part in parts:
            try:
                factor = part(values)
            except Pole as error:
                pole = error
                continue
            if _is_nought(factor):
                result = EXACT_ZERO
            elif result is not EXACT_ZERO:  # an exact zero stays exact, whatever it multiplies
                result = result * factor
        if pole and result is not EXACT_ZERO:
            raise pole
        return result

    if len(parts) == 2 and not contains(node, _POLES):
        a, b = parts

        def quickly(values: Values) -> Number:
            x, y = a(values), b(values)
            return x * y or (EXACT_ZERO if _is_nought(x) or _is_nought(y) else x * y)

        return quickly
    return compute


def _is_nought(value: Number) -> bool:
    return not value and type(value) is mpq


def _divide(parts: list[Calculator], node: Node) -> Calculator:
    top, bottom = parts
    derived = node.value == DERIVED

    def compute(values: Values) -> Number:
        a, b = top(values), bottom(values)
        if _is_nought(a) and (b or derived):
            return a
        if not b and node.value == BY_DETERMINANT:
            raise DomainError(
                "the matrix has no inverse, since its determinant is 0",
                "Change its entries, so that no row is a combination of the others.",
            )
        if not b:
            error = Pole if derived or type(b) is not mpq else DomainError
            raise error("division by zero", "Keep the denominator away from 0.")
        return a / b

    return compute


def _pick(parts: list[Calculator], node: Node) -> Calculator:
    selector, *choices = parts
    first = node.value

    def compute(values: Values) -> Number:
        at = selector(values)
        if at != int(at) or not 0 <= at - first < len(choices):
            last = first + len(choices) - 1
            raise DomainError(f"there is no entry {brief(at)}", f"Entries are numbered {first} to {last}.")
        return choices[int(at) - first](values)

    return compute


def _which(parts: list[Calculator], node: Node) -> Calculator:
    extreme, *items = parts

    def compute(values: Values) -> Number:
        best = extreme(values)
        return mpq(
            next(k for k, item in enumerate(items, node.value) if not cleaned(difference(item(values), best)))
        )

    return compute


_BUILDERS: dict[str, Callable[[list[Calculator], Node], Calculator]] = {
    "add": _add,
    "mul": _multiply,
    "div": _divide,
    "pick": _pick,
    "which": _which,
}
