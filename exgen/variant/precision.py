"""The precision that a question asks for, and its answers rounded to that, with their ranges."""

from typing import NamedTuple

from exgen.formula.evaluate import Values
from exgen.formula.numbers import DomainError, Number
from exgen.plan.plan import Plan
from exgen.variant.answer import Answer, make_answer
from exgen.variant.copying import places_against_copying
from exgen.variant.kept_figures import KeptFigures, set_tolerances
from exgen.variant.rounding_error import Errors, rounding_errors


class Precision(NamedTuple):
    """What a paper tells the student about rounding."""

    figures: int  # significant figures to keep in the working; 0 where the paper says nothing
    places: tuple[int | None, ...]  # decimal places for each part; None where the paper asks for none


class Ranged(NamedTuple):
    answers: list[Answer]
    wrong: list[dict[str, list[Number]]]  # for each part, what each mistake gives, rounded as the key is
    figures: KeptFigures


def with_ranges(plan: Plan, values: Values, stated: Precision | None) -> Ranged:
    """The answers at the precision `stated`, or else as the parts ask, with more places where a given would pass."""
    errors = rounding_errors(plan, values)
    figures, places = stated or Precision(0, (None,) * len(plan.parts))
    ranged = _ranged(plan, values, errors, Precision(figures, places))
    for part in plan.parts:
        if stated and (stated.places[part.position] is not None or part.ask.figures):
            continue  # the paper has said how to round it
        if (more := places_against_copying(plan, values, ranged.answers[part.position], errors)) is not None:
            places = (*places[: part.position], more, *places[part.position + 1 :])
            ranged = _ranged(plan, values, errors, Precision(figures, places))
    return ranged


def _ranged(plan: Plan, values: Values, errors: Errors, precision: Precision) -> Ranged:
    answers = [
        make_answer(part, [values[entry] for entry in part.entry_names], places)
        for part, places in zip(plan.parts, precision.places, strict=True)
    ]
    wrong = _wrong_answers(plan, values, answers)
    steering = {mistake.name for mistake in plan.mistakes if mistake.steers}
    kept_out = [[result for name, result in results.items() if name in steering] for results in wrong]
    return Ranged(answers, wrong, set_tolerances(answers, errors, kept_out, precision.figures))


def _wrong_answers(plan: Plan, values: Values, answers: list[Answer]) -> list[dict[str, list[Number]]]:
    wrong: list[dict[str, list[Number]]] = [{} for _ in answers]
    for mistake in plan.mistakes:
        try:
            results = mistake.patched(values) if mistake.part_positions else {}
        except DomainError:  # a student who did this would get no number at all
            continue
        for position in mistake.part_positions:
            wrong[position][mistake.name] = answers[position].round(
                [results[k] for k in mistake.patched.parts[position].entry_names]
            )
    return wrong
