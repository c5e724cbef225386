"""Fitting an answer into what a platform's number box can hold."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from exgen.export.marking import EXACT, NumberEntry, distance

PLACES = 4  # Canvas rounds what a student types to so many, and scaled answers have so many everywhere
LEAST_TOLERANCE = Decimal(1).scaleb(-PLACES)
# Both platforms mark in binary floating point, and Moodle adds a relative slack of 1e-14.
MOST_DIGITS = 13
_SURELY_HELD = 6  # digits before the point, which with the places after it are well within those
_SMALLEST_KEY = 100 * LEAST_TOLERANCE  # beside which the least tolerance is still within 1%


class Scaled(NamedTuple):
    entries: list[NumberEntry]
    power: int  # the student types the answer times ten to this power
    widened: bool = False


def scaled(entries: Sequence[NumberEntry], most_places: int) -> Scaled | None:
    """In units that need at most so many places, or None if the answer has too many digits for any."""
    places = max(entry.places for entry in entries)
    size = max(entry.key.adjusted() for entry in entries)
    if places > most_places:
        power = places - PLACES
    elif size >= MOST_DIGITS:
        power = PLACES - size
    else:
        power = 0
    moved = [entry.shifted(power) for entry in entries] if power else list(entries)
    return Scaled(moved, power) if all(map(_held, moved)) else None


def for_canvas(entry: NumberEntry) -> Scaled | None:
    """As `scaled`, with a range of at least ±0.0001. If that would let in a wrong answer, the unit shrinks."""
    if (
        entry.tolerance >= LEAST_TOLERANCE
        and entry.key.adjusted() < _SURELY_HELD
        and not (_too_fine(entry.tolerance) or entry.places > PLACES or _crowded(entry))
    ):
        return Scaled([entry], 0)  # nearly every answer
    if not (first := scaled([entry], PLACES)):
        return None
    (entry,), power = first.entries, first.power
    while (
        _too_fine(entry.key)
        or (_too_fine(entry.tolerance) and entry.tolerance > LEAST_TOLERANCE)
        or _crowded(entry)
    ):
        entry, power = entry.shifted(1), power + 1
    fitted = entry._replace(tolerance=max(entry.tolerance, LEAST_TOLERANCE))
    return Scaled([fitted], power, entry.tolerance < LEAST_TOLERANCE) if _held(entry) else None


def _too_fine(number: Decimal) -> bool:
    return bool(EXACT.remainder(number, LEAST_TOLERANCE))


def _crowded(entry: NumberEntry) -> bool:
    """Whether a mistake would be rounded into the range, or ±0.0001 be over 1% of the answer."""
    reach = EXACT.add(max(entry.tolerance, LEAST_TOLERANCE), LEAST_TOLERANCE / 2)
    return any(distance(value, entry.key) <= reach for _, value in entry.mistakes) or (
        entry.tolerance < LEAST_TOLERANCE and 0 < entry.key.copy_abs() < _SMALLEST_KEY
    )


def _held(entry: NumberEntry) -> bool:
    """Whether floating point holds the edge of its range exactly."""
    edge = EXACT.add(entry.key.copy_abs(), entry.tolerance)
    return len(EXACT.normalize(edge).as_tuple().digits) <= MOST_DIGITS
