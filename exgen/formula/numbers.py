"""Numbers and their rounding.

A value is an exact fraction (`mpq`) until something irrational touches it, and then a correctly rounded binary
float (`mpfr`), which is the same on every machine. So its type says whether it is exact.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from math import floor, log10
from typing import Any, TypeVar

import gmpy2
from gmpy2 import mpfr, mpq, mpz

from exgen.errors import ExgenError

Number = Any  # mpq or mpfr, which have no type stubs
T = TypeVar("T")

USUAL_BITS, MOST_BITS = 192, 4096
EXACT_ZERO, _HALF, EXACT_ONE = mpq(0), mpq(1, 2), mpq(1)
_TINY, _VAST = mpq(1, 10**300), mpq(10**300)  # what a float can hold
_GRID = mpz(10) ** 15
_DOUBTFUL = 1e-18
_NOISE, _TOO_SMALL, _TOO_LARGE = mpq(1, 2**3650), mpq(1, 2**4600), mpq(10**1000)


class DomainError(ExgenError):
    """A formula has no value for these numbers."""


class Pole(DomainError):
    """An infinite value such as ln 0, which a factor of exactly zero may still remove."""


class Doubt(Exception):
    """The usual precision cannot tell this value from a short decimal."""


def usual_precision() -> Any:
    return gmpy2.context(precision=USUAL_BITS)


def at_most_precision() -> bool:
    return bool(gmpy2.get_context().precision == MOST_BITS)


def precisely(work: Callable[..., T], *args: Any) -> T:
    """Run a calculation at the usual precision, and again at the most if that leaves any doubt."""
    try:
        if gmpy2.get_context().precision == USUAL_BITS:  # entering a context costs more than most lines do
            return work(*args)
        with usual_precision():
            return work(*args)
    except (Doubt, Pole):
        with gmpy2.context(precision=MOST_BITS):
            return work(*args)


def settle(value: Number) -> Number:
    """Decide whether an inexact value is really a short decimal: e/(e + e) is 0.5, but σ(200) is not 1."""
    if type(value) is mpq:
        if value.denominator.bit_length() + value.numerator.bit_length() < 3000:
            return value
        value = mpfr(value)  # repeated squaring would otherwise double the digits at each step
    scaled = value * _GRID
    nearest = gmpy2.rint(scaled)
    if abs(scaled - nearest) > _DOUBTFUL:
        return value
    if not at_most_precision():
        raise Doubt
    if abs(value) > _TOO_LARGE or 0 < abs(value) < _TOO_SMALL:
        raise DomainError("the value lies beyond 10^±1000", "Use numbers of a more usual size.")
    return mpq(mpz(nearest), _GRID) if abs(scaled - nearest) < _NOISE else value


def cleaned(value: Number) -> Number:
    """Zero for what rounding leaves of ln 2 + ln 3 − ln 6. It matters wherever zero is a special case."""
    return settle(value) if type(value) is not mpq and abs(value) < 1e-33 else value


def difference(a: Number, b: Number) -> Number:
    """a − b for comparing, where a gap in the last few bits is no gap."""
    gap = a - b
    if type(gap) is mpq or abs(gap) > gmpy2.div_2exp(abs(mpfr(a)), gap.precision - 40):
        return gap
    return EXACT_ZERO


@cache
def ten(power: int) -> Number:
    return mpq(10) ** power


def magnitude(value: Number) -> int:
    """The power of ten of the leading digit of a non-zero value."""
    value = abs(value if type(value) is mpq else mpq(value))
    guess = floor(log10(value) if _TINY < value < _VAST else gmpy2.log10(value))
    return int(guess + (value >= ten(guess + 1)) - (value < ten(guess)))


def rounded(value: Number, places: int) -> Number:
    """Round once, ties away from zero."""
    scale = ten(places)
    scaled = (value if type(value) is mpq else mpq(*value.as_integer_ratio())) * scale
    return ((scaled + _HALF) // 1 if scaled > 0 else -((_HALF - scaled) // 1)) / scale


def places_for(value: Number, figures: int) -> int:
    """The decimal places that show so many significant figures: 9.996 to three is 10.0, so one."""
    if not value:
        return figures - 1
    return figures - 1 - magnitude(rounded(value, figures - 1 - magnitude(value)))


def exact_places(value: Number) -> int | None:
    """How many places write a value exactly, or None if no number of them does."""
    if type(value) is not mpq:
        return None
    return _places_under(value.denominator)


@lru_cache(maxsize=4096)
def _places_under(denominator: Number) -> int | None:
    rest, twos = gmpy2.remove(denominator, 2)
    rest, fives = gmpy2.remove(rest, 5)
    return int(max(twos, fives)) if rest == 1 else None


def decimal(value: Number, places: int) -> str:
    """A value that is already rounded, with no exponent and no negative zero."""
    if places <= 0:
        return str(value)
    digits = str(value * ten(places))
    sign, digits = ("-", digits[1:].zfill(places + 1)) if digits[0] == "-" else ("", digits.zfill(places + 1))
    return f"{sign}{digits[:-places]}.{digits[-places:]}"


def brief(value: Number) -> str:
    """A value for an error message."""
    return f"{mpfr(value):.6g}".removesuffix(".0")
