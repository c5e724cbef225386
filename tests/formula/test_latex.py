"""How formulas and their numbers print."""

import pytest

from exgen.formula.notation import guess
from tests.support import answers, equations, question, solved, statement


@pytest.mark.parametrize(
    ("given", "formula", "line"),
    [
        ("w = 2; x = -3; b = -1", "w*x + b", "f = w x + b = 2(-3) - 1 = -7"),
        ("w = -2; x = 3; b = -1", "b - w*x", "f = b - w x = -1 - (-2)(3) = 5"),
        ("a = 3; b = -2", "a - b", "f = a - b = 3 - (-2) = 5"),
        ("x = -3", "x^2", "f = x^{2} = (-3)^{2} = 9"),
        ("x = 3", "-x^2", "f = -x^{2} = -3^{2} = -9"),
        ("z = 0", "sigmoid(z)", r"f = \sigma(z) = \sigma(0) = \frac{1}{1 + e^{0}} = 0.5"),
        ("x = 0; b = 1", "-x - b", "f = -x - b = 0 - 1 = -1"),
        ("x = -3", "-x", "f = -x = -(-3) = 3"),
        ("w = 1; x = -3", "w*x", r"f = w x = 1 \cdot (-3) = -3"),
        ("a = 1; b = 2", "2*(a - b)", "f = 2(a - b) = 2(1 - 2) = 2(-1) = -2"),
        ("z = -1.2", "sigmoid(z)", r"f = \sigma(z) = \sigma(-1.2) = \frac{1}{1 + e^{1.2}} \approx 0.2315"),
        ("x = 2", "ln(x)*x", r"f = (\ln x) x = (\ln 2) \cdot 2 \approx 1.3863"),
        ("x = 2", "ln(x)^2", r"f = (\ln x)^{2} = (\ln 2)^{2} \approx 0.4805"),
        ('x = "1/3"', "x^2", r"f = x^{2} = \left( \frac{1}{3} \right)^{2} \approx 0.1111"),
        ("x = 1e-5", "2*x", r"f = 2 x = 2 \cdot 0.00001 = 0.00002"),
        ("e = 1", "exp(e)", r"f = \exp(e) = \exp(1) \approx 2.7183"),
        ("lambda = 2; E = 3; beta = 4", "lambda*E + beta", r"f = \lambda E + \beta = 2 \cdot 3 + 4 = 10"),
        ("lr = 2; g = 3", "lr*g", r"f = \mathrm{lr} \cdot g = 2 \cdot 3 = 6"),
        ("z = -1", "z if z > 0 else 0.1*z", r"f = 0.1 z = 0.1(-1) = -0.1"),
    ],
)
def test_a_line_reads_as_a_teacher_writes_it(given, formula, line):
    assert equations(solved(question(given, f"f = {formula}", "f"))) == [line]


def test_a_term_with_a_zero_factor_is_struck_out():
    source = question("y = 0; p = 0.2", "L = -(y*ln(p) + (1 - y)*ln(1 - p))", "L")
    assert equations(solved(source))[0].endswith(
        r"= -(\cancel{0 \cdot \ln 0.2} + (1 - 0) \ln(1 - 0.2)) = -\ln 0.8 \approx 0.2231"
    )


@pytest.mark.parametrize(
    ("name", "shape", "whole", "entry"),
    [
        ("y_hat", (), r"\hat{y}", None),
        ("yhat", (), r"\hat{y}", None),
        ("w_new", (), r"w_{\text{new}}", None),
        ("w12", (), "w_{12}", None),
        ("beta1", (), r"\beta_{1}", None),
        ("m_hat_2", (), r"\hat{m}_{2}", None),
        ("W1", (2, 2), r"\mathbf{W}^{(1)}", "W^{(1)}_{12}"),
        ("theta", (2,), r"\boldsymbol{\theta}", r"\theta_{12}"),
    ],
)
def test_names_get_their_usual_symbols(name, shape, whole, entry):
    assert guess(name, shape).whole == whole
    assert entry is None or guess(name, shape).entry("12") == entry


def test_notation_can_be_overridden():
    source = question("w = 1", "w_new = w + 1", "w_new", extra="[notation]\nw_new = 'w^{+}'")
    assert "w^{+} = w + 1" in statement(solved(source))


def test_a_sum_along_an_axis_is_written_for_a_general_entry():
    source = question("X = [[1, 2], [3, 4], [5, 6]]", "mu = mean(X, axis=0)", "mu")
    assert r"\mu_{j} = \frac{1}{3} \sum_{i} X_{ij}" in statement(solved(source))


@pytest.mark.parametrize("function", ["argmax", "argmin"])
def test_a_contest_of_one_keeps_its_name(function):
    lines = equations(solved(question("v = [4]", f"c = {function}(v)", "c")))
    assert lines[-1].endswith(rf"\mathrm{{{function}}}(4) = 1")


@pytest.mark.parametrize(
    ("formula", "printed"),
    [
        ("any(A > 3, axis=0)", r"[A_{ij} > 3\text{ for some }i]_{j}"),
        ("any(A > 3, axis=1)", r"[A_{ij} > 3\text{ for some }j]_{i}"),
        ("all(A, axis=1)", r"[A_{ij} \ne 0\text{ for every }j]_{i}"),
        ("sum(any(A > 3, axis=0))", r"\mathbf{1}[A_{ki} > 3\text{ for some }k]"),
    ],
)
def test_a_quantifier_shows_its_axis(formula, printed):
    assert printed in statement(solved(question("A = [[1, 5], [0, 2]]", f"f = {formula}", "f")))


def test_a_quantifier_keeps_its_axis_in_plain_text():
    source = question("A = [[1, 5], [0, 2]]; w = [1, 2]", "L = w @ any(A > 3, axis=1)", "grad(L, w)")
    assert answers(source, "formula", answer="formula") == ["any(A > 3, axis=1)"]
