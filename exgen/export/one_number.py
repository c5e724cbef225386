"""One number that stands for a whole array, where a question has only one box.

It is an entry that every known mistake changes, or else a sum of a few entries that they all change.
"""

from collections.abc import Mapping, Sequence
from decimal import ROUND_CEILING, Decimal, localcontext
from typing import NamedTuple

from exgen.document import MistakeNote
from exgen.export.marking import EXACT, NumberEntry

# Entries may cancel in a plain sum, as those of a softmax's gradient do.
_WEIGHTS = (1, 2, 3, 10)

Terms = Mapping[int, int]  # each entry's weight, by its position in reading order


class OneNumber(NamedTuple):
    terms: Terms
    entry: NumberEntry


def one_number(
    entries: Sequence[NumberEntry], mistakes: Mapping[MistakeNote, Sequence[Decimal]]
) -> OneNumber | None:
    """`mistakes` has every entry of each wrong answer. None if no sum tells them all from the key."""
    shown = {note for entry in entries for note, _ in entry.mistakes}
    mistakes = {note: values for note, values in mistakes.items() if note in shown}
    # A guess of 0 must miss, unless the whole answer is 0.
    nonzero = any(entry.key for entry in entries)
    tried = [OneNumber({position: 1}, entry) for position, entry in enumerate(entries)]
    caught = -1
    while useful := [one for one in tried if bool(one.entry.key) == nonzero and _caught(one) > caught]:
        best = max(useful, key=_caught)
        if (caught := _caught(best)) == len(mistakes):
            return best
        longer = (
            {**best.terms, position: weight}
            for weight in _WEIGHTS
            for position in range(len(entries))
            if position not in best.terms
        )
        tried = [OneNumber(terms, _summed(terms, entries, mistakes)) for terms in longer]
    return None


def _caught(one: OneNumber) -> int:
    return len(one.entry.mistakes)


def _summed(
    terms: Terms, entries: Sequence[NumberEntry], mistakes: Mapping[MistakeNote, Sequence[Decimal]]
) -> NumberEntry:
    """Its range holds the sum of any accepted entries, also when that is rounded to the key's places."""

    def total(values: Sequence[Decimal]) -> Decimal:
        return sum((weight * values[position] for position, weight in terms.items()), Decimal())

    with localcontext(EXACT):
        key = total([entry.key for entry in entries])
        tolerance = total([entry.tolerance for entry in entries]).quantize(key, ROUND_CEILING)
        wrong = {note: total(values) for note, values in mistakes.items()}
        return NumberEntry(
            key,
            tolerance,
            tuple((note, value) for note, value in wrong.items() if abs(value - key) > tolerance),
        )
