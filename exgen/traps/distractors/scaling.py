"""Making a value larger or smaller, so that it still looks like an answer to the same question."""

from collections.abc import Callable, Sequence

from gmpy2 import mpq

from exgen.formula.numbers import EXACT_ZERO, Number
from exgen.traps.distractors.row_sums import last_place, row_sum, rows_of
from exgen.variant.answer import Answer

SIMPLE_SCALES = [mpq(2), mpq(1, 2), mpq(3), mpq(1, 3), mpq(3, 2), mpq(2, 3), mpq(4), mpq(1, 4)]

Scaler = Callable[[Number], list[Number]]


def scaler(answer: Answer, start: Sequence[Number]) -> Scaler:
    """A path that has `start` at scale 1, on which magnitude grows with the scale and no entry turns back.

    Zeros, equal entries and sums of 0 or 1 stay so, and anything between 0 and 1 stays between them.
    """
    total, zeros = row_sum(answer, start), [EXACT_ZERO] * len(start)
    if total == 1:
        return _away_from_equal_shares(answer, start) or _away_from(zeros, start)
    if total == 0 and 0 < (largest := max(map(abs, start))) < 1:  # differences of probabilities
        return _away_from(zeros, start, limit=1 / largest)
    if all(0 <= entry <= 1 for entry in (*start, *answer.key)) and not {*start} <= {0, 1}:
        return lambda scale: [_odds_scaled(entry, scale) for entry in start]
    return _away_from(zeros, start)


def _odds_scaled(probability: Number, scale: Number) -> Number:
    return probability * scale / (1 - probability + probability * scale)


def _away_from_equal_shares(answer: Answer, start: Sequence[Number]) -> Scaler | None:
    """It goes on until one share is used up. None if they are equal already."""
    equal = [
        mpq(1, sum(map(bool, row))) if share else share for row in rows_of(answer, start) for share in row
    ]
    limits = [
        mean / (mean - share)
        for mean, share in zip(equal, start, strict=True)
        if share < mean - last_place(answer)
    ]
    return _away_from(equal, start, min(limits)) if limits else None


def _away_from(centres: Sequence[Number], start: Sequence[Number], limit: Number | None = None) -> Scaler:
    """A straight line. However large the scale, it stays within `limit` times the distance to `start`."""

    def at(scale: Number) -> list[Number]:
        stretch = scale * limit / (limit - 1 + scale) if limit else scale
        return [centre + stretch * (entry - centre) for centre, entry in zip(centres, start, strict=True)]

    return at
