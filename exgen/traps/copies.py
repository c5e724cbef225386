"""Which entries give one another away, so that to hide one is to hide them all."""

from collections.abc import Iterable

from gmpy2 import mpq

from exgen.formula.evaluate import Line, Values
from exgen.formula.numbers import DomainError, Number, precisely
from exgen.formula.tree import owner
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.variant.variant import Variant

_SAME_DIGITS = 1e-12  # values that differ by a smaller share print alike, however they were computed
_MANY_DIGITS = 1000  # a fraction whose top and bottom add up to more does not turn up twice by luck
_NUDGE = mpq(1025, 1024)  # too small to cross into another branch, as a rule


def with_copies(variant: Variant, entries: Iterable[str]) -> list[str]:
    """These entries and those that only pass them on, but for a sign: z and ReLU(z), or δ and δ · 1.

    A value of many digits would be recognised wherever it stands, so its equals count too.
    """
    plan, values = variant.plan, variant.values
    found = dict.fromkeys(entry for entry in entries if _is_worked(plan, entry))
    pairs = [(line.name, source) for line, source in _worked_inputs(plan) if _passes_on(line, source, values)]
    pairs += [
        (entry, line.name)
        for entry in found
        if _is_recognisable(values[entry])
        for line in plan.working
        if _has_same_digits(values[line.name], values[entry])
    ]
    while more := [entry for pair in pairs if (pair[0] in found) != (pair[1] in found) for entry in pair]:
        found |= dict.fromkeys(more)
    return list(found)


@memoised
def _worked_inputs(plan: Plan) -> list[tuple[Line, str]]:
    return [(line, source) for line in plan.working for source in line.inputs if _is_worked(plan, source)]


def _is_worked(plan: Plan, entry: str) -> bool:
    return plan.model[owner(entry)].role != "given"


def _is_recognisable(value: Number) -> bool:
    return bool(value) and (type(value) is not mpq or abs(value.numerator) + value.denominator > _MANY_DIGITS)


def _has_same_digits(value: Number, other: Number) -> bool:
    return bool(abs(abs(value / other) - 1) < _SAME_DIGITS)


def _passes_on(line: Line, source: str, values: Values) -> bool:
    """Equal values may be luck, so the line must also follow its source when that moves."""
    if not values[source] or values[line.name] not in (values[source], -values[source]):
        return False
    moved = mpq(values[source]) * _NUDGE
    try:
        return _has_same_digits(precisely(line.compute, values | {source: moved}), moved)
    except DomainError:
        return False
