"""The rounded lines of a working. Each is computed from the printed numbers before it, so a calculator confirms it.

Rounding errors then build up, so we search for the fewest guard digits with which the lines reach the answers.
"""

from typing import NamedTuple

from gmpy2 import mpq
from msgspec import Struct, structs

from exgen.errors import CheckFailed
from exgen.formula.evaluate import Line, Values
from exgen.formula.numbers import (
    DomainError,
    Number,
    exact_places,
    magnitude,
    places_for,
    precisely,
    rounded,
    settle,
    ten,
)
from exgen.formula.tree import position
from exgen.variant.answer import Answer
from exgen.variant.working import LineResult, WorkedValues


class _Attempt(Struct, frozen=True):
    guard: int
    in_fractions: bool  # whether every rational line stays exact


# From the most readable to the least. Fractions come before absurd guard digits, and some ties need them:
# 1/3 × 0.165 is 0.055, which no 0.33…3 reaches.
_ATTEMPTS = [
    *(_Attempt(guard, in_fractions=False) for guard in range(7)),
    *(_Attempt(guard, in_fractions=True) for guard in (*range(9), 12, 16, 24, 40)),
]
_FEWEST_PLACES = 2  # a line that is cut to 2.7 looks careless, even where the answer is a whole number

# An exact decimal is printed in full if it is short, or if rounding would save next to nothing.
_SHORT_PLACES = 8
_PLACES_NOT_WORTH_SAVING = 2
_SMALL_TERM = 50  # a fraction with both terms below this, such as 3/7, reads better than its digits
_LONGEST_DENOMINATOR = 10**15  # beyond it a fraction is no use to a reader, even as the last resort

_HUGE = ten(18)  # beyond it, decimal places mean nothing
_TINY = ten(-1)  # below it, zeros take up the places
_JUST_UNDER_ONE, _JUST_OVER_ONE = 1 - ten(-3), 1 + ten(-3)  # between them, nines or zeros take up the places
_FEWEST_FIGURES = 2  # of a tiny value, or of a gap from 1


def rounded_working(
    exact: WorkedValues, lines: list[Line], answers: list[Answer], least_guard: int = 0
) -> WorkedValues:
    """The `exact` working, with each of the lines that it does not hold rounded."""
    decimal = [answer for answer in answers if answer.part.is_rounded]
    targets = [
        _Target(*entry)
        for answer in decimal
        for entry in zip(answer.part.entry_names, answer.places, answer.key, strict=True)
    ]
    rounder = _Rounder(exact, lines, targets)
    places = max([_FEWEST_PLACES, *(answer.part.ask.figures or answer.part.decimals for answer in decimal)])
    for attempt in _ATTEMPTS:
        if attempt.guard < least_guard:
            continue
        try:
            working = rounder.work(places + attempt.guard, attempt)
        except DomainError:  # such as 1 − ŷ rounded away to nothing
            continue
        if all(rounded(working.values[name], kept) == key for name, kept, key in targets):
            return working
    raise CheckFailed(
        "no rounding of the working reaches the right answer", "Ask for other decimals, or an exact answer."
    )


class _Target(NamedTuple):
    """One entry of a decimal answer, which its line must round to."""

    name: str
    places: int
    key: Number


class _Rounder:
    """The rules for printing each line, with what they need to know that is the same in every attempt."""

    def __init__(self, exact: WorkedValues, lines: list[Line], targets: list[_Target]) -> None:
        self.exact, self.truth = exact, exact.values
        self.lines = [line for line in lines if line.name not in exact.results]
        self.used_again = {name for line in self.lines for name in line.inputs}
        self.all_rational = all(type(self.truth[line.name]) is mpq for line in self.lines)
        self.asked_places: dict[str, int] = {}
        for name, places, _ in targets:
            self.asked_places[name] = max(places, self.asked_places.get(name, places))
        self.final_answers = self.asked_places.keys() - self.used_again

    def work(self, places: int, attempt: _Attempt) -> WorkedValues:
        values, results = dict(self.truth), dict(self.exact.results)
        for line in self.lines:
            name = line.name
            if line.formula.is_name and (source := line.inputs[0]) in results:
                # Another name for a value is printed the same way.
                values[name], results[name] = values[source], structs.replace(results[source], equal=True)
                continue
            from_rounded = any(results[used].rounded for used in line.inputs if used in results)
            value = _from_printed_numbers(line, values) if from_rounded else self.truth[name]
            if self._reads_well_in_full(line, value, from_rounded, places) or (
                attempt.in_fractions and _fits_a_fraction(value)
            ):
                kept, values[name] = None, value
            else:
                kept = self._places_to_keep(name, value, places)
                values[name] = rounded(value, kept)
            results[name] = LineResult(kept, values[name] == value, values[name] != self.truth[name])
        return structs.replace(self.exact, values=values, guard=attempt.guard, results=results)

    def _reads_well_in_full(self, line: Line, value: Number, from_rounded: bool, places: int) -> bool:
        needed = exact_places(value)
        if from_rounded:
            if line.name in self.final_answers and position(line.name):
                return False  # the entries of an answer all get the same places
            return needed is not None and needed <= places  # further digits would be false precision
        if needed is not None:
            return needed <= max(places + _PLACES_NOT_WORTH_SAVING, _SHORT_PLACES)
        return line.name in self.used_again and self._is_handy_fraction(line, value)

    def _is_handy_fraction(self, line: Line, value: Number) -> bool:
        """A small ratio of whole numbers, or any small fraction in a working that can stay exact to the end."""
        if type(value) is not mpq or max(abs(value.numerator), value.denominator) >= _SMALL_TERM:
            return False
        return self.all_rational or all(self.truth[used] == int(self.truth[used]) for used in line.inputs)

    def _places_to_keep(self, name: str, value: Number, places: int) -> int:
        if name in self.final_answers:
            return self.asked_places[name]
        kept = _places_for_size(value, places)
        return max(kept, self.asked_places.get(name, kept))


def _from_printed_numbers(line: Line, printed: Values) -> Number:
    return precisely(lambda: settle(line.compute(printed)))


def _fits_a_fraction(value: Number) -> bool:
    return type(value) is mpq and value.denominator < _LONGEST_DENOMINATOR


def _places_for_size(value: Number, places: int) -> int:
    """Where `places` would show too much or too little, significant figures are kept instead.

    With 4 places, these print as 1.7393 × 10¹⁸, 0.000335 and 0.999955. Each further place adds a figure.
    """
    size = abs(mpq(value))
    if size > _HUGE:
        return places_for(value, figures=places + 1)
    if 0 < size < _TINY:
        return max(places, _places_to_show(size, figures=places - 1))
    if _JUST_UNDER_ONE < size < _JUST_OVER_ONE and size != 1:
        return max(places, _places_to_show(size - 1, figures=places - 2))
    return places


def _places_to_show(value: Number, figures: int) -> int:
    return max(figures, _FEWEST_FIGURES) - 1 - magnitude(value)
