"""Answers that a student could get by copying a given, as when a tiny step leaves a weight almost where it was."""

from gmpy2 import mpq

from exgen.formula.evaluate import Values, run
from exgen.formula.numbers import (
    EXACT_ZERO,
    DomainError,
    Number,
    difference,
    magnitude,
    places_for,
    precisely,
    rounded,
    ten,
)
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.variant.answer import Answer, make_answer
from exgen.variant.kept_figures import CALCULATOR_FIGURES, enough_figures
from exgen.variant.rounding_error import Errors

_CLOSE = mpq(1, 100)  # of the answer. A given that is further off is accepted only by coarse rounding
_NUDGE = ten(-9)  # small enough that the answer moves in proportion to it


def places_against_copying(plan: Plan, values: Values, answer: Answer, errors: Errors) -> int | None:
    """Decimal places that show two figures of the change from a given, or as many as a calculator can.

    None if copying earns nothing as it is, or if the answer equals the given for all that a calculator can tell.
    """
    part = answer.part
    if not (part.worked_entries and part.amounts) or not (change := _change(plan, values, answer)):
        return None
    own = Errors([errors.bounds[part.position]], 0)
    for places in range(places_for(change, 2), min(answer.places), -1):
        finer = make_answer(part, answer.exact, places)
        digits = max((magnitude(value) + 1 + places for value in finer.key if value), default=0)
        if max(digits, enough_figures([finer], own)) <= CALCULATOR_FIGURES:
            return places if change >= ten(-places) else None
    return None


def _change(plan: Plan, values: Values, answer: Answer) -> Number:
    """The most that an entry differs from its given, if a copy of the givens would pass, and else 0."""
    largest = EXACT_ZERO
    for entry in range(len(answer.key)):
        if not (gaps := _gaps_to_copies(plan, values, answer, entry)):
            return EXACT_ZERO
        largest = max(largest, min(gaps))
    return largest


def _gaps_to_copies(plan: Plan, values: Values, answer: Answer, entry: int) -> list[Number]:
    """How far one entry of the answer is from each given that would pass for it."""
    exact, key, tolerance, places = (
        each[entry] for each in (answer.exact, answer.key, answer.tolerance, answer.places)
    )
    unit = ten(-places)
    low, high = key - tolerance - 2 * unit, key + tolerance + 2 * unit
    gaps = []
    for given in (given for given in _stated_entries(plan) if low < values[given] < high):
        value = values[given]
        gap = abs(difference(exact, value))
        # Under a unit, a mistake such as half the step rounds to the given, and the copy would get its credit.
        passes = gap < unit or abs(value - key) <= tolerance or abs(rounded(value, places) - key) <= tolerance
        if passes and (
            gap <= _CLOSE * abs(exact) or _follows(plan, values, answer.part.entry_names[entry], given)
        ):
            gaps.append(gap)
    return gaps


def _follows(plan: Plan, values: Values, answer: str, given: str) -> bool:
    """Whether the answer moves with the given, as an updated weight does. If not, they are close by chance."""
    try:
        nudged = precisely(run, plan.working, values | {given: values[given] + _NUDGE})
    except DomainError:
        return False
    return bool(abs(nudged[answer] - values[answer] - _NUDGE) < _NUDGE / 2)


@memoised
def _stated_entries(plan: Plan) -> list[str]:
    return [name for given in plan.statement.givens for name in plan.model[given].entry_names]
