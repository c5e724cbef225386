"""π, sine, cosine and the inverse tangent, against Python's own."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exgen
from exgen.question.load import parse_question
from tests.support import answers, question, solved, statement

DENSITY = "L = -ln(exp(-(x - mu)^2/(2*s^2))/sqrt(2*pi*s^2))"


@given(st.integers(-30, 30), st.integers(1, 30))
def test_a_gaussian_likelihood_and_its_slope(x, s):
    x, s = x / 10, s / 10
    found = answers(question(f"x = {x}; mu = 0.5; s = {s}", DENSITY, "L", "grad(L, s)"))
    loss = (x - 0.5) ** 2 / (2 * s**2) + math.log(2 * math.pi * s**2) / 2
    assert list(map(float, found)) == pytest.approx([loss, 1 / s - (x - 0.5) ** 2 / s**3], abs=5.1e-5)


@given(st.integers(0, 24))
def test_a_cosine_schedule_and_its_slope(t):
    found = answers(question(f"t = {t}", "rate = (1 + cos(pi*t/12))/2", "rate", "grad(rate, t)"))
    angle = math.pi * t / 12
    expected = [(1 + math.cos(angle)) / 2, -math.pi * math.sin(angle) / 24]
    assert list(map(float, found)) == pytest.approx(expected, abs=5.1e-5)


@pytest.mark.parametrize(
    ("formula", "exact"),
    [("sin(pi*k)", "0"), ("cos(pi/k)", "0.5"), ("sin(pi/k)", "sqrt(3)/2"), ("k*pi", "3*pi")],
)
def test_exact_values(formula, exact):
    found = answers(question("k = 3", f"y = {formula}", "y"), "exact", answer="exact")
    assert found[0].replace("1/2", "0.5") == exact


def test_the_unit_is_stated_and_the_name_can_be_taken():
    assert "Angles are in radians." in statement(solved(question("x = 1", "y = sin(x)", "y")))
    assert answers(question("pi = 0.25", "y = 2*pi", "y")) == ["0.5000"]


def test_the_second_opinion_reaches_them():
    source = question("t = {from=1, to=40}", "y = sin(t/7) + cos(pi*t/40)", "y", "grad(y, t)")
    report = exgen.check(parse_question(source), count=30)
    assert report.ok and report.questions[0].cells[0].recomputed == 60


def test_an_angle_is_in_lowest_terms_and_a_wave_has_no_limit():
    assert answers(question("k = 4", "y = k*pi/6", "y"), "exact", answer="exact") == ["2*pi/3"]
    with pytest.raises(exgen.ExgenError, match="no limit"):
        solved(question("x = 1", "y = sin(x)", "limit(y, x, inf)"))


@given(st.integers(-90, 90))
def test_an_inverse_tangent_and_its_slope(tenths):
    x, step = tenths / 10, 1e-6
    found = answers(question(f"x = {x}", "y = atan(2*x)", "y", "grad(y, x)"))
    slope = (math.atan(2 * (x + step)) - math.atan(2 * (x - step))) / (2 * step)
    assert list(map(float, found)) == pytest.approx([math.atan(2 * x), slope], abs=5.1e-5)


@pytest.mark.parametrize(
    ("argument", "exact"),
    [("x", "pi/4"), ("-x", "-pi/4"), ("x - 1", "0"), ("-x/sqrt(3)", "-pi/6"), ("2*x", "atan(2)")],
)
def test_exact_inverse_tangents(argument, exact):
    assert answers(question("x = 1", f"y = atan({argument})", "y"), "exact", answer="exact") == [exact]


def test_an_inverse_tangent_is_in_radians_and_stays_below_a_right_angle():
    source = question("x = 1", "y = atan(x)", "y")
    assert "Angles are in radians." in statement(solved(source))
    assert answers(question("x = 1", "y = atan(x)", "limit(y, x, inf)")) == ["pi/2"]
    with pytest.raises(exgen.ExgenError, match=r"from -1\.57 to 1\.57\."):
        solved(question("x = 1", "y = atan(x); L = y^2", "grad(L, x)", extra="[pin]\ny = 2"))
