"""The significant figures that a student is told to keep, and the range that is then accepted."""

from collections.abc import Sequence
from typing import NamedTuple

import gmpy2
from gmpy2 import mpq

from exgen.formula.numbers import EXACT_ZERO, Number, rounded, ten
from exgen.variant.answer import Answer
from exgen.variant.rounding_error import HALF_DIGIT, Errors, in_figures

FEWEST_FIGURES = 4
CALCULATOR_FIGURES = 10  # what a school calculator shows
_MOST_FIGURES = 1200
_MOST_EXTRA = 6  # figures that may be added to keep a wrong answer out of the range
_STRAY = 1.5  # units of the last place, which with the key's own rounding make two
_STRAY_SHARE = mpq(1, 100)  # of an answer whose last places are beyond a calculator
_LEAST_MARGIN = 2  # times the error, between the two sides of a comparison


def enough_figures(answers: list[Answer], errors: Errors) -> int:
    """To stay within two units of every answer's last place, and on the right side of every comparison."""
    figures = max(FEWEST_FIGURES, *((a.part.ask.figures or a.part.decimals) + 1 for a in answers))
    for answer, bounds in zip(answers, errors.bounds, strict=True):
        for error, places in zip(bounds, answer.places, strict=True):
            while HALF_DIGIT * error > _STRAY * ten(figures - places) and figures < _MOST_FIGURES:
                figures += 1
    while _LEAST_MARGIN * HALF_DIGIT * errors.closest > ten(figures) and figures < _MOST_FIGURES:
        figures += 1
    return figures


class Figures(NamedTuple):
    to_keep: int  # as the question says; 0 if nothing needs rounding, or if no calculator has enough
    beyond_calculator: int = 0  # those that would be needed, in that last case


def set_tolerances(
    answers: list[Answer], errors: Errors, wrong: list[list[list[Number]]], stated: int = 0
) -> Figures:
    """Choose the significant figures to ask for, and fill in each range.

    They are the fewest that are enough, and that keep every wrong answer in `wrong` that differs from the key
    outside the range, up to those of a calculator. Figures that a paper has `stated` leave no choice.
    """
    enough = enough_figures(answers, errors)
    if stated:
        _fit(answers, errors, wrong, enough, [stated, stated], stated)
        return Figures(stated)
    attempts = range(enough, enough + _MOST_EXTRA + 1)
    figures = _fit(answers, errors, wrong, enough, attempts, CALCULATOR_FIGURES)
    if figures < CALCULATOR_FIGURES or _calculator_will_do(answers, errors):
        return Figures(figures if errors.closest or any(map(any, errors.bounds)) else 0)
    return Figures(0, _fit(answers, errors, wrong, enough, attempts, _MOST_FIGURES))


def _fit(
    answers: list[Answer],
    errors: Errors,
    wrong: list[list[list[Number]]],
    enough: int,
    attempts: Sequence[int],
    most: int,
) -> int:
    """Set the ranges by the first attempt that lets nothing wrong in, and return its figures, up to `most`."""
    for place, wanted in enumerate(attempts):
        figures = min(wanted, most)
        tight = place > 0 or figures > enough or enough > CALCULATOR_FIGURES
        for answer, bounds in zip(answers, errors.bounds, strict=True):
            # An exact form needs no calculator, so its range does not widen for one.
            kept = figures if answer.part.is_rounded else max(wanted, enough)
            answer.tolerance = _rooms(answer, bounds, kept, tight)
        if not any(map(_lets_in, answers, wrong)):
            break
    for answer, bounds in zip(answers, errors.bounds, strict=True):
        # 0.00005 is a tie next to zero, which no count of figures keeps a student from.
        entries = zip(answer.exact, answer.key, answer.tolerance, strict=True)
        answer.tolerance = [
            room / 2 if room == abs(key) == 2 * abs(exact) else room for exact, key, room in entries
        ]
        if answer.fewer_places is not None:
            answer.tolerance = _with_fewer_places(answer, bounds, figures, answer.fewer_places)
    return figures


def _calculator_will_do(answers: list[Answer], errors: Errors) -> bool:
    """Whether its figures take the right branches, and come close enough for a range that means something."""
    decimal = [pair for pair in zip(answers, errors.bounds, strict=True) if pair[0].part.is_rounded]
    for answer, bounds in decimal:
        if answer.fewer_places is None and _holds_zero(answer):
            return False
        for exact, places, error in zip(answer.exact, answer.places, bounds, strict=True):
            if in_figures(error, CALCULATOR_FIGURES) > max(_STRAY * ten(-places), _STRAY_SHARE * abs(exact)):
                return False
    return not decimal or bool(in_figures(errors.closest, CALCULATOR_FIGURES) < 1)


def _holds_zero(answer: Answer) -> bool:
    return any(key and room >= abs(key) for key, room in zip(answer.key, answer.tolerance, strict=True))


def _lets_in(answer: Answer, wrong: list[list[Number]]) -> bool:
    return _holds_zero(answer) or any(values != answer.key and answer.accepts(values) for values in wrong)


def _rooms(answer: Answer, errors: list[Number], figures: int, tight: bool) -> list[Number]:
    entries = zip(answer.exact, answer.key, answer.places, errors, strict=True)
    rooms = [_room(*entry, figures, tight) for entry in entries]
    if len(rooms) > 1 and not tight and not answer.part.ask.figures:  # one figure is easier to mark by
        return [max(rooms)] * len(rooms)
    return rooms


def _room(exact: Number, key: Number, places: int, error: Number, figures: int, tight: bool) -> Number:
    unit = ten(-places)
    if not error:
        return unit / 2 if exact != key else EXACT_ZERO
    reach = (abs(exact - key) + in_figures(error, figures)) / unit
    # A unit in the last place is forgiven, unless the answer has so few digits that it is a different answer.
    if reach < 0.5 and (tight or abs(key) < 100 * unit):
        return unit / 2
    return unit * max(int(gmpy2.ceil(reach)), 1)


def _with_fewer_places(answer: Answer, errors: list[Number], figures: int, places: int) -> list[Number]:
    """Rooms that also hold what a student gets by rounding to the places on the paper, even if that is 0."""
    rooms = []
    for exact, key, room, error in zip(answer.exact, answer.key, answer.tolerance, errors, strict=True):
        reach = in_figures(error, figures)
        rooms.append(max(room, *(abs(rounded(end, places) - key) for end in (exact - reach, exact + reach))))
    return rooms
