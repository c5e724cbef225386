"""Fitting an answer into what a platform's number box can hold."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from exgen.export.marking import EXACT, Entry, distance

PLACES = 4  # Canvas rounds what a student types to so many, and scaled answers have so many everywhere
LEAST_ROOM = Decimal(1).scaleb(-PLACES)
# Both platforms mark in binary floating point, and Moodle adds a relative slack of 1e-14.
MOST_DIGITS = 13


class Scaled(NamedTuple):
    entries: list[Entry]
    power: int  # the student types the answer times ten to this power
    widened: bool = False


def scaled(entries: Sequence[Entry], most_places: int) -> Scaled | None:
    """In units that need at most so many places, or None if the answer has too many digits for any."""
    places = max(entry.places for entry in entries)
    size = max(entry.key.adjusted() for entry in entries)
    power = places - PLACES if places > most_places else PLACES - size if size >= MOST_DIGITS else 0
    moved = [entry.shifted(power) for entry in entries] if power else list(entries)
    return Scaled(moved, power) if all(map(_held, moved)) else None


def for_canvas(entry: Entry) -> Scaled | None:
    """As `scaled`, with a range of at least ±0.0001. If that would let in a wrong answer, the unit shrinks."""
    if (
        entry.room >= LEAST_ROOM
        and entry.key.adjusted() < 6
        and not (_too_fine(entry.room) or entry.places > PLACES or _crowded(entry))
    ):
        return Scaled([entry], 0)  # nearly every answer
    if not (first := scaled([entry], PLACES)):
        return None
    (entry,), power = first.entries, first.power
    while _too_fine(entry.key) or (_too_fine(entry.room) and entry.room > LEAST_ROOM) or _crowded(entry):
        entry, power = entry.shifted(1), power + 1
    fitted = entry._replace(room=max(entry.room, LEAST_ROOM))
    return Scaled([fitted], power, entry.room < LEAST_ROOM) if _held(entry) else None


def _too_fine(number: Decimal) -> bool:
    return bool(EXACT.remainder(number, LEAST_ROOM))


def _crowded(entry: Entry) -> bool:
    """Whether a mistake would be rounded into the range, or ±0.0001 be over 1% of the answer."""
    reach = EXACT.add(max(entry.room, LEAST_ROOM), LEAST_ROOM / 2)
    return any(distance(value, entry.key) <= reach for _, value in entry.mistakes) or (
        entry.room < LEAST_ROOM and 0 < entry.key.copy_abs() < 100 * LEAST_ROOM
    )


def _held(entry: Entry) -> bool:
    edge = EXACT.add(entry.key.copy_abs(), entry.room)
    return len(EXACT.normalize(edge).as_tuple().digits) <= MOST_DIGITS
