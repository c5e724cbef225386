"""How far from its key an answer may be, for a student who keeps so many significant figures.

A unit is one in the last decimal place of the key. `error` is a bound from rounding_error.py.
"""

import gmpy2

from exgen.formula.numbers import EXACT_ZERO, Number, rounded, ten
from exgen.variant.answer import Answer
from exgen.variant.rounding_error import in_figures

_SHORTEST_FORGIVEN_KEY = 100  # units. 10.4 may pass for 10.3, but 0.4 is a different answer from 0.3


def tolerances(answer: Answer, errors: list[Number], figures: int, lenient: bool) -> list[Number]:
    """One for each entry. `lenient` ones may be wider than rounding needs, to be kinder and easier to mark by."""
    entries = zip(answer.exact, answer.key, answer.places, errors, strict=True)
    each = [
        _tolerance(exact, key, ten(-places), in_figures(error, figures), lenient)
        for exact, key, places, error in entries
    ]
    if lenient and len(each) > 1 and not answer.part.ask.figures:  # the entries have the same places
        return [max(each)] * len(each)
    return each


def _tolerance(exact: Number, key: Number, unit: Number, drift: Number, lenient: bool) -> Number:
    """`drift` is how far a student's unrounded result can be from the exact value."""
    if not drift:
        return EXACT_ZERO if exact == key else unit / 2
    units_off = (abs(exact - key) + drift) / unit
    rounds_to_key = 2 * units_off < 1
    forgives_a_unit = lenient and abs(key) >= _SHORTEST_FORGIVEN_KEY * unit
    if rounds_to_key and not forgives_a_unit:
        return unit / 2
    return unit * int(gmpy2.ceil(units_off))


def halved_beside_zero(answer: Answer) -> list[Number]:
    """The tolerances, without 0 in the range of a tie such as 0.00005. No count of figures would keep it out."""
    entries = zip(answer.exact, answer.key, answer.tolerance, strict=True)
    return [
        tolerance / 2 if tolerance == abs(key) == 2 * abs(exact) else tolerance
        for exact, key, tolerance in entries
    ]


def widened_to_places(answer: Answer, errors: list[Number], figures: int, places: int) -> list[Number]:
    """The tolerances, holding too what a student gets by rounding to the `places` on a paper, even if that is 0."""
    widened = []
    for exact, key, tolerance, error in zip(answer.exact, answer.key, answer.tolerance, errors, strict=True):
        drift = in_figures(error, figures)
        lowest, highest = rounded(exact - drift, places), rounded(exact + drift, places)
        widened.append(max(tolerance, abs(lowest - key), abs(highest - key)))
    return widened
