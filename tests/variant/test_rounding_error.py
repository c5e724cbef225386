"""Each operation's bound on a student's error, by hand and against students who round the worst way.

A bound is in units of 5·10⁻ˢ, for s significant figures. So rounding a value once adds its own size.
"""

import math
from itertools import product
from math import log

import pytest
from pytest import approx

from exgen.variant.rounding_error import rounding_errors
from tests.variant.samples import variant_of

# Each is rounded once, so its error is its size. x and y are exact.
a, b, c = 2 / 3, -10 / 7, 20 / 9
GIVEN, ROUNDED = "x = 2; y = -10; k = 2", "a = x/3; b = y/7; c = 10*x/9"


def errors_in(*question):
    variant = variant_of(*question)
    return rounding_errors(variant.plan, variant.values)


def errors(formula):
    return errors_in(GIVEN, f"{ROUNDED}; f = {formula}", "f")


def bound(formula):
    ((only,),) = errors(formula).bounds
    return float(only)


@pytest.mark.parametrize(
    "formula", ["x + y", "x*y/8", "x^3", "sqrt(8*x)", "ln(x - 1)", "123.456*(x - 1)", "x/10^12", "x*10^20"]
)
def test_nobody_rounds_a_short_exact_value(formula):
    assert bound(formula) == 0


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("x/3", a),
        ("y/7", b),
        ("sqrt(x)", 2**0.5),
        ("pi", math.pi),
        ("x + 0.000001", 2.000001),
        ("1.001^x", 1.002001),
    ],
)
def test_any_other_result_is_rounded_once(formula, value):
    assert bound(formula) == approx(abs(value))


# Each formula again, with r(…) wherever a student may round.
ARITHMETIC = {
    "a + b": lambda r: r(r(a) + r(b)),
    "a - b": lambda r: r(r(a) - r(b)),
    "a + b + c": lambda r: r(r(r(a) + r(b)) + r(c)),
    "-b": lambda r: -r(b),
    "-b + c": lambda r: r(-r(b) + r(c)),
    "y*a": lambda r: r(-10 * r(a)),
    "a*b": lambda r: r(r(a) * r(b)),
    "b*a*c": lambda r: r(r(r(b) * r(a)) * r(c)),
    "3*a": lambda r: r(3 * r(a)),  # 2 in truth, but 2.0001 for a student
    "a/y": lambda r: r(r(a) / -10),
    "y/a": lambda r: r(-10 / r(a)),
    "a/b": lambda r: r(r(a) / r(b)),
    "b^3": lambda r: r(r(b) ** 3),
    "c^-2": lambda r: r(r(c) ** -2),
    "0.5^b": lambda r: r(0.5 ** r(b)),
    "c^a": lambda r: r(r(c) ** r(a)),
    "ln(a)": lambda r: r(log(r(a))),
    "exp(b)": lambda r: r(math.exp(r(b))),
    "sqrt(c)": lambda r: r(math.sqrt(r(c))),
    "abs(b)": lambda r: abs(r(b)),
    "relu(c)": lambda r: r(c),
    "relu(b)": lambda r: max(r(b), 0),
    "floor(c)": lambda r: math.floor(r(c)),
    "ceil(c)": lambda r: math.ceil(r(c)),
    "a if x > 0 else c": lambda r: r(a),
    "a if x < 0 else c": lambda r: r(c),
    "[a, b, c][k]": lambda r: r(b),
    "argmax([a, b, c])": lambda r: 3,
    "0*a": lambda r: 0 * r(a),
    "a + (x - 2)*ln(x - 2)": lambda r: r(r(a) + 0),
    "exp(a*b)/(1 + c)": lambda r: r(r(math.exp(r(r(a) * r(b)))) / r(1 + r(c))),
}


def worst_error(work):
    """Over every way of rounding each value up or down by the same tiny share, in units of that share."""
    share, rounded = 1e-7, []
    exact = work(lambda value: rounded.append(value) or value)
    results = [
        work(lambda value, signs=iter(signs): value * (1 + share * next(signs)))  # noqa: B008
        for signs in product((-1, 1), repeat=len(rounded))
    ]
    return max(abs(result - exact) for result in results) / share


@pytest.mark.parametrize("formula", ARITHMETIC)
def test_the_bound_is_what_the_unluckiest_student_gets(formula):
    assert bound(formula) == approx(worst_error(ARITHMETIC[formula]), rel=1e-5)


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


@pytest.mark.parametrize(
    ("name", "function", "steepest", "roundings"),
    [
        ("log2", math.log2, 1.45 / c, 1),
        ("sin", math.sin, 1, 1),
        ("cos", math.cos, 1, 1),
        # These take several keys on a calculator.
        ("log10", math.log10, 0.44 / c, 3),
        ("sigmoid", sigmoid, sigmoid(c) * sigmoid(-c), 3),
        ("tanh", math.tanh, math.cosh(c) ** -2, 3),
        ("cosh", math.cosh, math.cosh(c), 3),
        ("sinh", math.sinh, 1 + math.sinh(c), 3),
        ("softplus", lambda z: log(1 + math.exp(z)), 1, 3),
    ],
)
def test_a_function_with_a_generous_bound(name, function, steepest, roundings):
    found = bound(f"{name}(c)")
    assert found == approx(c * steepest + roundings * abs(function(c)))
    assert found >= worst_error(lambda r: r(function(r(c))))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("max(a, b)", -b),  # rounding may change which is chosen, so the larger error counts
        ("min(a, c)", c),
        ("y*max(a, b)", 10 * -b + 10 * a),
        ("y*min(a, c)", 10 * c + 10 * a),
        ("(a - x/3)^2", 2 * a),  # 0 has no relative error, so the base's error is kept
        ("relu(a - x/3)", 2 * a),
    ],
)
def test_a_bound_by_hand(formula, expected):
    assert bound(formula) == approx(expected)


def test_an_irrational_given_is_rounded_too():
    ((found,),) = errors_in('k = 2; z = "ln(k)"', "f = z + 1", "f").bounds
    assert float(found) == approx(worst_error(lambda r: r(r(log(2)) + 1)), rel=1e-5)


def test_a_student_who_does_not_cancel_is_allowed_for():
    # The slope is 1 − σ, or (1/σ)·σ(1 − σ) by the chain rule.
    (slope,), (cancelled,) = errors_in("z = 2", "p = sigmoid(z); L = ln(p)", "grad(L, z)", "1 - p").bounds
    p = sigmoid(2)
    assert float(cancelled) == approx(3 * p + (1 - p))
    assert slope > cancelled


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a", 0),
        ("1 if x > y else 0", 0),
        ("1 if a == x/3 else 0", 0),  # a tie, which no figures can settle
        ("1 if a > 0.6 else 0", a / (a - 0.6)),
        ("1 if 0.7 <= a else 0", a / (0.7 - a)),
        ("1 if a < c else 0", (a + c) / (c - a)),
        ("(a > 0.66) + (a > 0.6)", 100),
        ("argmax([a, 0.6])", a / (a - 0.6)),
        ("floor(c)", c / (c - 2)),
        ("floor(a)", a / (1 - a)),
        ("ceil(c)", c / (c - 2)),
    ],
)
def test_the_closest_comparison_is_an_error_over_a_gap(formula, expected):
    assert float(errors(formula).closest) == approx(expected)
