"""The significant figures that a student is told to keep, and the range that is then accepted."""

import gmpy2

from exgen.formula.numbers import NOUGHT, Number, rounded, ten
from exgen.variant.answer import Answer
from exgen.variant.straying import in_figures

FEWEST_FIGURES = 4
_MOST_FIGURES = 1200
_MOST_EXTRA = 6  # figures that may be added to keep a wrong answer out of the range


def set_tolerances(
    answers: list[Answer],
    bounds: list[list[Number]],
    closest: Number,
    wrong: list[list[list[Number]]],
    stated: int = 0,
) -> int:
    """Choose the significant figures to ask for (0 if nothing needs rounding), and fill in each range.

    They are the fewest that keep a student within two units of the last place, and every wrong answer in
    `wrong` that differs from the key outside the range. Figures that a paper has `stated` leave no choice.
    """
    enough = _enough_figures(answers, bounds, closest)
    if stated:
        attempts = [(stated, stated > enough), (stated, True)]
    else:
        attempts = [(enough + extra, extra > 0) for extra in range(_MOST_EXTRA + 1)]
    for figures, tight in attempts:
        for answer, errors in zip(answers, bounds, strict=True):
            answer.tolerance = _rooms(answer, errors, figures, tight)
        if not any(map(_lets_in, answers, wrong)):
            break
    for answer, errors in zip(answers, bounds, strict=True):
        if figures >= enough + _MOST_EXTRA:  # only a tie next to zero still reaches 0 with so many
            rooms = zip(answer.key, answer.tolerance, strict=True)
            answer.tolerance = [abs(key) / 2 if key and room >= abs(key) else room for key, room in rooms]
        if answer.fewer_places is not None:
            answer.tolerance = _with_fewer_places(answer, errors, figures, answer.fewer_places)
    return figures if stated or closest or any(map(any, bounds)) else 0


def _enough_figures(answers: list[Answer], bounds: list[list[Number]], closest: Number) -> int:
    """To stay within two units of every answer's last place, and on the right side of every comparison."""
    figures = max(FEWEST_FIGURES, *((a.part.ask.figures or a.part.decimals) + 1 for a in answers))
    for answer, errors in zip(answers, bounds, strict=True):
        for error, places in zip(errors, answer.places, strict=True):
            while 5 * error > 1.5 * ten(figures - places) and figures < _MOST_FIGURES:
                figures += 1
    while 10 * closest > ten(figures) and figures < _MOST_FIGURES:
        figures += 1
    return figures


def _lets_in(answer: Answer, wrong: list[list[Number]]) -> bool:
    zero = any(key and room >= abs(key) for key, room in zip(answer.key, answer.tolerance, strict=True))
    return zero or any(values != answer.key and answer.accepts(values) for values in wrong)


def _rooms(answer: Answer, errors: list[Number], figures: int, tight: bool) -> list[Number]:
    entries = zip(answer.exact, answer.key, answer.places, errors, strict=True)
    rooms = [_room(*entry, figures, tight) for entry in entries]
    if len(rooms) > 1 and not tight and not answer.part.ask.figures:  # one figure is easier to mark by
        return [max(rooms)] * len(rooms)
    return rooms


def _room(exact: Number, key: Number, places: int, error: Number, figures: int, tight: bool) -> Number:
    unit = ten(-places)
    if not error:
        return unit / 2 if exact != key else NOUGHT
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
