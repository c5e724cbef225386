"""The significant figures that a student is told to keep. More of them make a narrower accepted range.

They are the fewest that bring a student close to every key, and that keep each wrong answer outside its range.
"""

from collections.abc import Iterator

from gmpy2 import mpq
from msgspec import Struct

from exgen.formula.numbers import Number, ten
from exgen.variant.answer import Answer
from exgen.variant.rounding_error import HALF_DIGIT, Errors, in_figures
from exgen.variant.tolerance import halved_beside_zero, tolerances, widened_to_places

WrongAnswers = list[list[Number]]  # of one part: the entries that each mistake gives

FEWEST_FIGURES = 4  # with fewer, the ranges are too wide to tell mistakes from rounding
CALCULATOR_FIGURES = 10  # what a school calculator shows
_MOST_FIGURES = 1200  # about what the engine's highest precision holds
_MOST_EXTRA_FIGURES = 6  # to keep a wrong answer out. They take the fewest up to a calculator's
_MOST_DRIFT = 1.5  # units of the last place, which with the key's own rounding make two
_MOST_RELATIVE_DRIFT = mpq(1, 100)  # of an answer whose last places are beyond a calculator
_LEAST_MARGIN = 2  # times the error, between the two sides of a comparison


class KeptFigures(Struct, frozen=True):
    to_keep: int  # as the question says; 0 if nothing needs rounding, or if no calculator has enough
    beyond_calculator: int = 0  # those that would be needed, in that last case


class _Attempt(Struct, frozen=True):
    figures: int
    exact_form_figures: int  # an exact form needs no calculator, so its range does not widen for one
    lenient: bool


def enough_figures(answers: list[Answer], errors: Errors) -> int:
    """To stay within two units of every answer's last place, and on the right side of every comparison."""
    figures = max(FEWEST_FIGURES, *((a.part.ask.figures or a.part.decimals) + 1 for a in answers))
    for answer, bounds in zip(answers, errors.bounds, strict=True):
        for error, places in zip(bounds, answer.places, strict=True):
            while HALF_DIGIT * error > _MOST_DRIFT * ten(figures - places) and figures < _MOST_FIGURES:
                figures += 1
    while _LEAST_MARGIN * HALF_DIGIT * errors.closest > ten(figures) and figures < _MOST_FIGURES:
        figures += 1
    return figures


def set_tolerances(
    answers: list[Answer], errors: Errors, wrong: list[WrongAnswers], stated: int = 0
) -> KeptFigures:
    """Choose the figures, and fill in each answer's tolerances. Figures that a paper has `stated` leave no choice."""
    enough = enough_figures(answers, errors)
    if stated:
        return KeptFigures(_fit(answers, errors, wrong, _attempts_as_stated(enough, stated)))
    figures = _fit(answers, errors, wrong, _attempts_up_to(enough, CALCULATOR_FIGURES))
    if figures < CALCULATOR_FIGURES or _calculator_will_do(answers, errors):
        needs_rounding = errors.closest or any(map(any, errors.bounds))
        return KeptFigures(figures if needs_rounding else 0)
    needed = _fit(answers, errors, wrong, _attempts_up_to(enough, _MOST_FIGURES))
    return KeptFigures(0, beyond_calculator=needed)


def _attempts_up_to(enough: int, most: int) -> Iterator[_Attempt]:
    """One more figure each time. Only the first is lenient, and not if the range is already stretched."""
    for wanted in range(enough, enough + _MOST_EXTRA_FIGURES + 1):
        yield _Attempt(min(wanted, most), wanted, lenient=wanted == enough <= CALCULATOR_FIGURES)


def _attempts_as_stated(enough: int, stated: int) -> Iterator[_Attempt]:
    """A paper states more than enough only where leniency let a wrong answer in, so it gets none again."""
    if stated <= enough <= CALCULATOR_FIGURES:
        yield _Attempt(stated, enough, lenient=True)
    yield _Attempt(stated, max(stated, enough), lenient=False)


def _fit(
    answers: list[Answer], errors: Errors, wrong: list[WrongAnswers], attempts: Iterator[_Attempt]
) -> int:
    """Set the tolerances by the first attempt that lets nothing wrong in, or else the last. Returns its figures."""
    for attempt in attempts:
        for answer, bounds in zip(answers, errors.bounds, strict=True):
            figures = attempt.figures if answer.part.is_rounded else attempt.exact_form_figures
            answer.tolerance = tolerances(answer, bounds, figures, attempt.lenient)
        if not any(map(_accepts_a_wrong_answer, answers, wrong)):
            break
    for answer, bounds in zip(answers, errors.bounds, strict=True):
        answer.tolerance = halved_beside_zero(answer)
        if answer.fewer_places is not None:
            answer.tolerance = widened_to_places(answer, bounds, attempt.figures, answer.fewer_places)
    return attempt.figures


def _calculator_will_do(answers: list[Answer], errors: Errors) -> bool:
    """Whether its figures take the right branches, and come close enough for a range that means something."""
    decimal = [
        (answer, bounds)
        for answer, bounds in zip(answers, errors.bounds, strict=True)
        if answer.part.is_rounded
    ]
    takes_right_branches = in_figures(errors.closest, CALCULATOR_FIGURES) < 1
    return not decimal or (takes_right_branches and all(_calculator_comes_close(*each) for each in decimal))


def _calculator_comes_close(answer: Answer, errors: list[Number]) -> bool:
    if answer.fewer_places is None and _accepts_zero(answer):
        return False
    return all(
        in_figures(error, CALCULATOR_FIGURES)
        <= max(_MOST_DRIFT * ten(-places), _MOST_RELATIVE_DRIFT * abs(exact))
        for exact, places, error in zip(answer.exact, answer.places, errors, strict=True)
    )


def _accepts_a_wrong_answer(answer: Answer, wrong: WrongAnswers) -> bool:
    return _accepts_zero(answer) or any(values != answer.key and answer.accepts(values) for values in wrong)


def _accepts_zero(answer: Answer) -> bool:
    """For an entry that is not 0. A blank guess must earn nothing."""
    return any(
        key and tolerance >= abs(key) for key, tolerance in zip(answer.key, answer.tolerance, strict=True)
    )
