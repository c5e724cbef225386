"""What earns the marks of a numeric part, and which typed values look like a known mistake."""

from decimal import Context, Decimal
from typing import Any, NamedTuple

from exgen.document import MistakeNote
from exgen.narrate.solution import Posed

# What a student with no idea types in every box. Online, no working shows whether it was more than a guess.
GUESSES = (0, 1, -1, 0.5)
# Wide enough for every answer, so that nothing here rounds.
EXACT = Context(prec=10_000)
_HALF = Decimal("0.5")


class Wrong(NamedTuple):
    """A value within `room` of `value` is what these mistakes give."""

    value: Decimal
    room: Decimal
    slips: tuple[MistakeNote, ...]

    @property
    def credit(self) -> float:
        """Each entry of an array earns its own share, so each must be more than a guess."""
        return 0 if self.value in GUESSES else min(slip.credit for slip in self.slips)


class Entry(NamedTuple):
    """One number to type. Values keep their printed places."""

    key: Decimal
    room: Decimal
    mistakes: tuple[tuple[MistakeNote, Decimal], ...]  # only those that take this entry out of its range

    @property
    def places(self) -> int:
        return _places(self.key)

    def shifted(self, power: int) -> "Entry":
        mistakes = tuple((slip, EXACT.scaleb(value, power)) for slip, value in self.mistakes)
        return Entry(EXACT.scaleb(self.key, power), EXACT.scaleb(self.room, power), mistakes)

    def wrong(self) -> list[Wrong]:
        """A mistake gets as many last-place units of room as the key, but stops short of its neighbours and guesses."""
        slips: dict[Decimal, list[MistakeNote]] = {}
        for slip, value in self.mistakes:
            slips.setdefault(value, []).append(slip)
        found = []
        for value, made in slips.items():
            places = _places(value)
            room = max(EXACT.scaleb(self.room, self.places - places), _HALF.scaleb(-places))
            others = (*slips, *map(Decimal, GUESSES), *ends(self.key, self.room))
            nearest = min(distance(value, other) for other in others if other != value)
            found.append(Wrong(value, min(room, EXACT.multiply(nearest, Decimal("0.4"))), tuple(made)))
        return found


def entries(posed: Posed, index: int) -> list[Entry]:
    """The entries of a numeric part, in reading order."""
    answer, wrong = posed.data["answers"][index], mistaken(posed, index).items()
    found = []
    for place, (key, high) in enumerate(zip(_flat(answer["value"]), _flat(answer["accept"][1]), strict=True)):
        room = distance(high, key)
        outside = [(slip, values[place]) for slip, values in wrong if distance(values[place], key) > room]
        found.append(Entry(key, room, tuple(outside)))
    return found


def mistaken(posed: Posed, index: int) -> dict[MistakeNote, list[Decimal]]:
    """The entries that each listed mistake gives."""
    values = posed.data["answers"][index]["mistakes"]
    return {
        slip: _flat(values[slip.name]) for slip in posed.solution.parts[index].slips if slip.name in values
    }


def ends(value: Decimal, room: Decimal) -> tuple[Decimal, Decimal]:
    return EXACT.subtract(value, room), EXACT.add(value, room)


def distance(one: Decimal, other: Decimal) -> Decimal:
    return EXACT.subtract(one, other).copy_abs()


def plain(number: Decimal) -> str:
    """With no exponent, no trailing zeros and no sign on zero."""
    return f"{EXACT.normalize(number):f}" if number else "0"


def _places(number: Decimal) -> int:
    return -int(number.as_tuple().exponent)


def _flat(value: Any) -> list[Decimal]:
    return (
        [Decimal(value)] if isinstance(value, str) else [number for item in value for number in _flat(item)]
    )
