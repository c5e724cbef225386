"""The scalar functions of the language. A new function is one entry in `FUNCTIONS`."""

from collections.abc import Callable
from typing import NamedTuple

import gmpy2
from gmpy2 import mpq

from exgen.formula.numbers import EXACT_ONE, EXACT_ZERO, DomainError, Number, Pole, brief, cleaned, settle

MAX_EXPONENT, MAX_ANGLE = 2000, 1_000_000
_MOST_BITS = 20_000  # of an exact power, since powers of powers would fill the memory


class Function(NamedTuple):
    """`slope`, `spelt_out` and `inverse` are formulas in `x`; `slope` may also use the function's value `f`."""

    apply: Callable[[Number], Number]
    tex: str  # with # for the argument
    gain: Callable[
        [Number, Number], Number
    ]  # a bound on the slope, from x and f, for following rounding errors
    slope: str = ""  # empty where SymPy knows the function
    spelt_out: str = ""  # as it is typed into a calculator
    inverse: str = ""  # lets a pinned value be traced back to its input


def exp(x: Number) -> Number:
    if abs(x) > MAX_EXPONENT:
        raise DomainError(f"exp({brief(x)}) is out of range", f"Keep exponents within ±{MAX_EXPONENT}.")
    return gmpy2.exp(x) if x else EXACT_ONE


def logarithm(log: Callable[[Number], Number]) -> Callable[[Number], Number]:
    def apply(x: Number) -> Number:
        if (x := cleaned(x)) <= 0:
            error = DomainError if x else Pole
            raise error(f"the logarithm of {brief(x)} is undefined", "A logarithm needs a positive number.")
        return log(x) if x != 1 or type(x) is not mpq else EXACT_ZERO

    return apply


def sqrt(x: Number) -> Number:
    if (x := cleaned(x)) < 0:
        raise DomainError(
            f"the square root of {brief(x)} is undefined", "A root needs a number of at least 0."
        )
    if type(x) is mpq and gmpy2.is_square(x.numerator) and gmpy2.is_square(x.denominator):
        return mpq(gmpy2.isqrt(x.numerator), gmpy2.isqrt(x.denominator))
    return gmpy2.sqrt(x)


def power(base: Number, exponent: Number) -> Number:
    if exponent == 2 and _bits(base) < _MOST_BITS:
        return base * base
    if not (base := cleaned(base)):
        if exponent < 0:
            raise Pole("0 to a negative power is undefined", "Keep the base away from 0.")
        return base if exponent else EXACT_ONE
    whole = exponent == gmpy2.floor(exponent)
    if base < 0 and not whole:
        raise DomainError(
            f"({brief(base)})^{brief(exponent)} is undefined", "A negative number needs a whole power."
        )
    if abs(exponent) > 8 and abs(exponent * gmpy2.log10(abs(base))) > 1000:
        raise DomainError(f"{brief(base)}^{brief(exponent)} lies beyond 10^±1000", "Use a smaller power.")
    if whole and type(base) is type(exponent) is mpq and _bits(base) * abs(exponent) < _MOST_BITS:
        return base ** int(exponent)
    return gmpy2.mpfr(base) ** exponent


def _bits(value: Number) -> int:
    """How long an exact value is."""
    return int(value.numerator.bit_length() + value.denominator.bit_length()) if type(value) is mpq else 0


def _whole(cut: Callable[[Number], Number]) -> Callable[[Number], Number]:
    return lambda x: mpq(cut(*mpq(settle(x)).as_integer_ratio()))


def _wave(wave: Callable[[Number], Number], at_zero: Number) -> Callable[[Number], Number]:
    def apply(x: Number) -> Number:
        if abs(x) > MAX_ANGLE:
            raise DomainError(f"the angle {brief(x)} is out of range", f"Keep angles within ±{MAX_ANGLE:,}.")
        return cleaned(wave(x)) if x else at_zero  # sin π is exactly 0

    return apply


def _tanh(x: Number) -> Number:
    return 1 - 2 / (exp(2 * x) + 1)


_ln = logarithm(gmpy2.log)

FUNCTIONS = {
    "ln": Function(_ln, r"\ln#", lambda x, f: 1 / x),
    "log2": Function(logarithm(gmpy2.log2), r"\log_2#", lambda x, f: 1.45 / x, "1/(x*ln(2))"),
    "log10": Function(
        logarithm(gmpy2.log10), r"\log_{10}#", lambda x, f: 0.44 / x, "1/(x*ln(10))", "ln(x)/ln(10)"
    ),
    "exp": Function(exp, r"\exp(#)", lambda x, f: f, inverse="ln(x)"),
    "sqrt": Function(sqrt, r"\sqrt{#}", lambda x, f: 1 / (2 * f) if f else 0, "1/(2*f)", inverse="x^2"),
    "sigmoid": Function(
        lambda x: 1 / (1 + exp(-x)),
        r"\sigma(#)",
        lambda x, f: f * (1 - f),
        "f*(1 - f)",
        "1/(1 + exp(-x))",
        "ln(x/(1 - x))",
    ),
    "tanh": Function(_tanh, r"\tanh(#)", lambda x, f: 1 - f * f, inverse="ln((1 + x)/(1 - x))/2"),
    "cosh": Function(
        lambda x: (exp(x) + exp(-x)) / 2, r"\cosh(#)", lambda x, f: f, spelt_out="(exp(x) + exp(-x))/2"
    ),
    "sinh": Function(
        lambda x: (exp(x) - exp(-x)) / 2,
        r"\sinh(#)",
        lambda x, f: 1 + abs(f),
        spelt_out="(exp(x) - exp(-x))/2",
    ),
    "sin": Function(_wave(gmpy2.sin, EXACT_ZERO), r"\sin(#)", lambda x, f: 1),
    "cos": Function(_wave(gmpy2.cos, EXACT_ONE), r"\cos(#)", lambda x, f: 1),
    "softplus": Function(
        lambda x: _ln(1 + exp(x)), r"\mathrm{softplus}(#)", lambda x, f: 1, "sigmoid(x)", "ln(1 + exp(x))"
    ),
    "relu": Function(
        lambda x: x if x > 0 else EXACT_ZERO,
        r"\mathrm{ReLU}(#)",
        lambda x, f: int(x >= 0),
        "relu_slope(x)",
        inverse="x",
    ),
    "abs": Function(abs, r"\lvert#\rvert", lambda x, f: 1, "sign(x)"),
    "floor": Function(_whole(gmpy2.f_div), r"\lfloor#\rfloor", lambda x, f: 0, "0"),
    "ceil": Function(_whole(gmpy2.c_div), r"\lceil#\rceil", lambda x, f: 0, "0"),
}

# Step functions become conditionals before they are evaluated, so that the working can name the branch taken.
STEPS = {
    "sign": (r"\mathrm{sign}(#)", "1 if x > 0 else -1 if x < 0 else 0"),
    "relu_slope": (r"\mathrm{ReLU}'(#)", "1 if x > 0 else 0"),
    "relu_slope_one": (r"\mathrm{ReLU}'(#)", "1 if x >= 0 else 0"),
}
