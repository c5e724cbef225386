"""A mistake's credit rewards the work that led to it, so a value that needs no work earns none."""

from collections.abc import Sequence

from exgen.formula.numbers import Number

# What a student with no idea writes in every box. In the bank, few answers are right more often.
GUESSES = (0, 1, -1, 0.5)


def earned(credit: float, entries: Sequence[Number]) -> float:
    """The share of the points for a mistake that gives these entries."""
    return 0.0 if entries[0] in GUESSES and len(set(entries)) == 1 else credit
