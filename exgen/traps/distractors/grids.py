"""Making a wrong value as round as the key. Beside 5/12 stand twelfths, and beside 0.36 (9/25) stand 0.28 and 0.44."""

from enum import IntEnum
from math import gcd, lcm

from gmpy2 import mpq

from exgen.formula.numbers import Number, exact_places, rounded, ten
from exgen.traps.distractors.row_sums import rows_of
from exgen.variant.answer import Answer


class Fineness(IntEnum):
    """A finer grid is for when the one before it has too few values near the key."""

    OWN = 0
    FINE = 1
    FINER = 2
    FINEST = 3


# By fineness, into how many steps each of these is divided.
_STEPS_OF_FRACTION = (1, 2, 6, 12)  # 1 over the key's denominator, so that denominators stay small
_STEPS_OF_LAST_PLACE = (1, 1, 2, 10)  # one unit in the key's last decimal place
_STEPS_OF_SHARED_DECIMAL = (1, 2, 10, 100)  # 1 over the common denominator of the key's decimals
_LARGE = 100  # from here on a whole key's trailing zeros are kept, so that 300 stands beside 400


def on_grid(answer: Answer, values: list[Number], fineness: Fineness, total: int | None) -> list[Number]:
    """`total` is the sum that each row must keep, if there is one."""
    if total is None or (answer.part.is_rounded and answer.exact != answer.key):
        return [snapped(answer, position, value, fineness) for position, value in enumerate(values)]
    found = _on_shared_grid(answer, values, fineness, total)
    keeps_signs = all(new * old > 0 or not old for old, new in zip(values, found, strict=True))
    return found if keeps_signs else list(answer.key)  # which no selection takes


def _on_shared_grid(answer: Answer, values: list[Number], fineness: Fineness, total: int) -> list[Number]:
    """The largest entries of each row make up its sum."""
    steps = _STEPS_OF_SHARED_DECIMAL if answer.part.is_rounded else _STEPS_OF_FRACTION
    denominator = lcm(*(int(entry.denominator) for entry in answer.exact)) * steps[fineness]
    found = []
    for row in rows_of(answer, values):
        nearest, largest = [rounded(value * denominator, 0) / denominator for value in row], max(row, key=abs)
        share = (total - sum(nearest)) / row.count(largest)
        found += [new + share if old == largest else new for old, new in zip(row, nearest, strict=True)]
    return found


def snapped(answer: Answer, position: int, value: Number, fineness: Fineness) -> Number:
    """A value for one entry, on the grid of the key's entry there."""
    exact = answer.exact[position]
    if answer.part.is_rounded and exact != answer.key[position]:
        return value  # a key that is rounded has no grid
    if fineness is not Fineness.OWN:
        denominator = _finer_denominator(answer, exact, fineness)
        nearest = rounded(value * denominator, 0) / denominator
    elif exact.denominator == 1 and abs(exact) >= _LARGE:
        trailing_zeros = len(str(exact)) - len(str(exact).rstrip("0"))
        return rounded(value, -trailing_zeros)
    else:
        nearest = _in_lowest_terms(value, int(exact.denominator))
    if 0 < exact < 1 and 0 < value < 1 < nearest:  # the grid has nothing left below 1
        return exact
    can_be_printed = not answer.part.is_rounded or not nearest % ten(-answer.places[position])
    return nearest if can_be_printed else value


def _finer_denominator(answer: Answer, exact: Number, fineness: Fineness) -> int:
    places = exact_places(exact)
    if places is not None and (answer.part.is_rounded or exact.denominator == 1):
        return int(10**places * _STEPS_OF_LAST_PLACE[fineness])
    return int(exact.denominator) * _STEPS_OF_FRACTION[fineness]


def _in_lowest_terms(value: Number, denominator: int) -> Number:
    """The nearest fraction with this denominator, moved away from 0 until it does not cancel to a rounder one."""
    numerator = int(rounded(value * denominator, 0))
    while value and (gcd(numerator, denominator) > 1 or not numerator):
        numerator += 1 if value > 0 else -1
    return mpq(numerator, denominator)
