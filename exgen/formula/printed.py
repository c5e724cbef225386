"""A number as it stands on the page."""

from functools import lru_cache

from msgspec import Struct

from exgen.formula.numbers import Number, decimal, exact_places, magnitude, ten


class Printed(Struct, frozen=True, order=True):
    value: Number
    text: str  # a plain decimal or a fraction, with its sign
    unsigned: str  # LaTeX
    form: str  # digits, fraction, scientific or near-one

    @property
    def tex(self) -> str:
        if self.text[0] != "-":
            return self.unsigned
        return f"-({self.unsigned})" if self.form == "near-one" else f"-{self.unsigned}"


def in_places(value: Number, places: int) -> Printed:
    """A value that has been rounded to these places. Long runs of zeros or nines are shortened."""
    text = decimal(value, places)
    digits = text.lstrip("-")
    if len(digits) > 12 and value:
        if digits.startswith("0.000000") or places < 0:
            return Printed(value, text, _scientific(abs(value), places), "scientific")
        if digits.startswith(("0.9999999999", "1.0000000000")) and (gap := abs(value) - 1):
            tex = f"1 {'+' if gap > 0 else '-'} {_scientific(abs(gap), places)}"
            return Printed(value, text, tex, "near-one")
    return Printed(value, text, digits, "digits")


def as_fraction(value: Number) -> Printed:
    top, bottom = abs(value).as_integer_ratio()
    if bottom == 1:
        return in_places(value, 0)
    return Printed(value, str(value), rf"\frac{{{top}}}{{{bottom}}}", "fraction")


@lru_cache(maxsize=10_000)
def literal(value: Number) -> Printed:
    """An exact value: as a decimal if it has one, else as a fraction."""
    places = exact_places(value)
    return as_fraction(value) if places is None else in_places(value, places)


def _scientific(value: Number, places: int) -> str:
    exponent = magnitude(value)
    return rf"{decimal(value / ten(exponent), places + exponent)} \times 10^{{{exponent}}}"
