"""What earns the marks of a numeric part, and which typed values look like a known mistake."""

from decimal import Context, Decimal
from typing import NamedTuple

from exgen.document import MistakeNote
from exgen.narrate.solution import Posed

# What a student with no idea types in every box. Online, no working shows whether it was more than a guess.
GUESSES = (0, 1, -1, 0.5)
# Wide enough for every answer, so that nothing here rounds.
EXACT = Context(prec=10_000)
_HALF = Decimal("0.5")
_SHARE_OF_DISTANCE = Decimal("0.4")  # under a half, so that the ranges of two neighbours never meet


class KnownMistake(NamedTuple):
    """A value within `tolerance` of `value` is what these mistakes give."""

    value: Decimal
    tolerance: Decimal
    notes: tuple[MistakeNote, ...]

    @property
    def credit(self) -> float:
        """Each entry of an array earns its own share, so each must be more than a guess."""
        return 0 if self.value in GUESSES else min(note.credit for note in self.notes)


class NumberEntry(NamedTuple):
    """One number to type. Values keep their printed places."""

    key: Decimal
    tolerance: Decimal
    mistakes: tuple[tuple[MistakeNote, Decimal], ...]  # only those that take this entry out of its range

    @property
    def places(self) -> int:
        return _places(self.key)

    def shifted(self, power: int) -> "NumberEntry":
        mistakes = tuple((note, EXACT.scaleb(value, power)) for note, value in self.mistakes)
        return NumberEntry(EXACT.scaleb(self.key, power), EXACT.scaleb(self.tolerance, power), mistakes)

    def wrong(self) -> list[KnownMistake]:
        """A mistake gets the key's tolerance in last-place units, but stops short of its neighbours and guesses."""
        notes: dict[Decimal, list[MistakeNote]] = {}
        for note, value in self.mistakes:
            notes.setdefault(value, []).append(note)
        found = []
        for value, made in notes.items():
            places = _places(value)
            tolerance = max(EXACT.scaleb(self.tolerance, self.places - places), _HALF.scaleb(-places))
            others = (*notes, *map(Decimal, GUESSES), *ends(self.key, self.tolerance))
            nearest = min(distance(value, other) for other in others if other != value)
            found.append(
                KnownMistake(value, min(tolerance, EXACT.multiply(nearest, _SHARE_OF_DISTANCE)), tuple(made))
            )
        return found


def entries(posed: Posed, index: int) -> list[NumberEntry]:
    """The entries of a numeric part, in reading order."""
    (expected,), wrong = posed.scheme[index].answers, mistaken(posed, index).items()
    found = []
    for position, (key, high) in enumerate(zip(map(Decimal, expected.key), expected.high, strict=True)):
        tolerance = distance(Decimal(high), key)
        outside = [
            (note, values[position]) for note, values in wrong if distance(values[position], key) > tolerance
        ]
        found.append(NumberEntry(key, tolerance, tuple(outside)))
    return found


def mistaken(posed: Posed, index: int) -> dict[MistakeNote, list[Decimal]]:
    """The entries that each listed mistake gives."""
    (expected,) = posed.scheme[index].answers
    values = {mistake.name: list(map(Decimal, mistake.value)) for mistake in expected.mistakes}
    return {note: values[note.name] for note in posed.solution.parts[index].slips if note.name in values}


def ends(value: Decimal, tolerance: Decimal) -> tuple[Decimal, Decimal]:
    return EXACT.subtract(value, tolerance), EXACT.add(value, tolerance)


def distance(one: Decimal, other: Decimal) -> Decimal:
    return EXACT.subtract(one, other).copy_abs()


def plain(number: Decimal) -> str:
    """With no exponent, no trailing zeros and no sign on zero."""
    return f"{EXACT.normalize(number):f}" if number else "0"


def _places(number: Decimal) -> int:
    return -int(number.as_tuple().exponent)
