"""Telling an option by how many digits it has."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from exgen.formula.numbers import Number
from exgen.formula.printed import literal

_TELLING_DIGITS = 3
_TENTHS = 10  # a number that is not a whole count of these is telling too


def digits(entries: Iterable[Number]) -> int:
    """Those that say something: 0.2500 has two."""
    return sum(map(_digits, entries))


@lru_cache(maxsize=4096)
def _digits(value: Number) -> int:
    return sum(map(str.isdigit, literal(value).text.lstrip("-0.")))


def is_telling(value: Number) -> bool:
    """It has too many digits or decimal places to turn up twice by luck."""
    return bool(digits([value]) >= _TELLING_DIGITS or value * _TENTHS % 1)


def ruled_out(key: Sequence[Number], others: Iterable[Sequence[Number]]) -> int:
    """How many wrong options a student rules out by picking the fewest or the most digits, if that keeps the key."""
    of_key, counts = digits(key), list(map(digits, others))
    longer, shorter = sum(count > of_key for count in counts), sum(count < of_key for count in counts)
    return 0 if longer and shorter else longer + shorter
