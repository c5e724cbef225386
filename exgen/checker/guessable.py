"""Judging whether a part's options give its key away."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from exgen.traps.distractors.guessing import BY_MAGNITUDE, BY_VALUE, DIGITS, SHARED, Offered, guessability
from exgen.traps.posed_part import OPTIONS

GUESSABLE = 0.1  # so far from chance is a fault
_DEVIATION = 0.5  # the largest standard deviation that the score on one paper can have
_DEVIATIONS = 4.5  # of the mean, which luck seldom reaches even in the thousands of scores of one run
_FLOAT_PLACES = 9  # beyond which a sum of scores is noise


class GuessingVerdict(NamedTuple):
    scores: dict[str, float]  # of the strategies that can be faults
    fault: str
    notes: list[str]


def judge(find: str, papers: Sequence[Offered]) -> GuessingVerdict:
    """A cell with few variants repeats them, as it would in a class.

    They are then all that there are, not a sample, and each repeat has options drawn afresh. So the only luck
    lies in the options, and it shrinks with the number of papers.
    """
    scores, notes = guessability(papers), []
    limit = max(GUESSABLE, _DEVIATIONS * _DEVIATION / sqrt(len(papers)))
    keys = [paper.options[paper.correct] for paper in papers]
    others = [key for key in keys if any(key)]
    zeros = 1 - len(others) / len(keys)
    if others and zeros > 1 / OPTIONS + GUESSABLE:
        # Nothing is smaller than 0 in magnitude, nor in value if the answer keeps to one sign. Nothing has
        # fewer digits either, and other parts show it for the same reason as this one.
        one_signed = len({key > [0] * len(key) for key in others}) == 1
        for name in (*BY_MAGNITUDE, *DIGITS, *SHARED, *(BY_VALUE if one_signed else ())):
            scores.pop(name, None)
        notes.append(
            f"{find} is 0 in {zeros:.0%} of variants, which no options can hide, so avoid single choice here"
        )
    return GuessingVerdict(scores, _worst(find, scores, limit), notes)


def _worst(find: str, scores: dict[str, float], limit: float) -> str:
    strategy = max(scores, key=lambda name: abs(scores[name]), default="")
    if not strategy or round(abs(scores[strategy]), _FLOAT_PLACES) <= limit:
        return ""
    side, points = "above" if scores[strategy] > 0 else "below", round(100 * abs(scores[strategy]))
    return f"with {find} as single choice, always picking '{strategy}' scores {points} points {side} chance"
