"""Answers whose rows all sum to 1, as a softmax does, or to 0, as its gradient does. Wrong options should too."""

from collections.abc import Sequence

from exgen.formula.numbers import Number, ten
from exgen.variant.answer import Answer

NOISE = ten(-12)  # an exact sum that comes so close is equal


def row_positions(answer: Answer) -> list[range]:
    width = answer.part.shape[-1] if answer.part.shape else 1
    return [range(start, start + width) for start in range(0, len(answer.key), width)]


def rows_of(answer: Answer, entries: Sequence[Number]) -> list[Sequence[Number]]:
    return [entries[row.start : row.stop] for row in row_positions(answer)]


def last_place(answer: Answer) -> Number:
    """One unit in the last decimal place of the entry that has the fewest."""
    return ten(-min(answer.places))


def row_sum(answer: Answer, entries: Sequence[Number]) -> int | None:
    """0 or 1, if that is the sum of each row of the exact answer, and of `entries` but for rounding.

    A sum of 1 counts only for shares, none of which is negative.
    """
    if not answer.part.shape or (width := answer.part.shape[-1]) == 1:
        return None
    rows, exact_rows = rows_of(answer, entries), rows_of(answer, answer.exact)
    rounding = width * last_place(answer)

    def all_sum_to(total: int) -> bool:
        return all(abs(sum(row) - total) <= rounding for row in rows) and all(
            abs(sum(row) - total) < NOISE for row in exact_rows
        )

    if all_sum_to(0):
        return 0
    return 1 if min(entries) >= 0 and all_sum_to(1) else None
