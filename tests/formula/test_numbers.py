from decimal import ROUND_HALF_UP, Decimal

import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from exgen.formula.numbers import decimal, rounded
from tests.support import answers, equations, question, solved, statement


@given(st.decimals(-1000, 1000, places=6), st.integers(0, 6))
def test_rounding_agrees_with_the_decimal_module(value, places):
    expected = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0  # adding 0 drops the sign of -0
    assert decimal(rounded(mpq(*value.as_integer_ratio()), places), places) == f"{expected:f}"


@pytest.mark.parametrize(
    ("formula", "precision", "value"),
    [
        ("0.125", "decimals = 2", "0.13"),
        ("-0.125", "decimals = 2", "-0.13"),
        ("1.5", "figures = 3", "1.50"),
        ("9.996", "figures = 3", "10.0"),
        ("12345", "figures = 2", "12000"),
        ("0.0000454", "decimals = 4", "0.000045"),
        ("exp(1)/(8*exp(1))", "decimals = 2", "0.13"),  # a tie reached through irrationals
        ("0.125 - exp(-200)", "decimals = 2", "0.12"),  # and a near miss
        ("ln(exp(3)) - 3", "decimals = 2", "0.00"),
        ("1 - sigmoid(200)", "decimals = 4", "0." + "0" * 86 + "14"),  # e^-200 = 1.38e-87
        ("floor(ln(8)/ln(2))", "decimals = 0", "3"),
    ],
)
def test_the_answer_is_the_exact_value_rounded_once(formula, precision, value):
    assert answers(question("", f"f = {formula}", f'find = "f"\n{precision}')) == [value]


def test_a_tiny_answer_gets_more_places_and_the_question_says_so():
    assert "to 6 decimal places" in statement(solved(question("x = 0.0000454", "f = x", "f")))


def test_a_fraction_is_kept_where_no_digits_would_do():
    result = solved(question("n = 0.3", "a = 0.1/n; f = a*0.165", 'find = "f"\ndecimals = 2'))
    assert equations(result)[-1].endswith(r"\frac{1}{3} \cdot 0.165 = 0.055 \approx 0.06")


def test_a_saturated_sigmoid_is_carried_by_its_distance_from_one():
    result = solved(question("z = 100", "p = sigmoid(z); L = -ln(1 - p)", "L"))
    assert result.variants[0]["answers"][0]["value"] == "100.0000"
    assert r"\approx 1 - 3.72" in equations(result)[0]  # e^-100 = 3.72e-44


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("sign(z[1] + z[2] - z[3])", "0"),
        ("z[1] + z[2] - z[3] == 0", "1"),
        ("z[1] + z[2] <= z[3] <= z[1] + z[2]", "1"),
        ("sqrt(z[3] - z[1] - z[2]) + sqrt(z[1] + z[2] - z[3])", "0"),
        ("sigmoid(200) < 1", "1"),
    ],
)
@pytest.mark.parametrize("others", [(), ("softmax(z)",)])
def test_rounding_noise_is_never_taken_for_a_value(formula, value, others):
    source = question('k = [2, 3, 6]; z = "ln(k)"', f"s = {formula}", *others, 'find = "s"\ndecimals = 0')
    assert answers(source)[-1] == value
