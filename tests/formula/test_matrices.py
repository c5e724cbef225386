"""inv and matpow, against NumPy and hand results, and the powers that are refused."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import exgen
from exgen.answers import make_plans
from exgen.checker.recompute import recompute
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.variant.stream import Stream
from tests.oracles.numeric_lines import check_result
from tests.support import answers, equations, question, solved, statement

P = "P = [[0.9, 0.1], [0.5, 0.5]]; v = [1, 0]"
FIT = "X = [[1, 1], [1, 2], [1, 3]]; y = [1, 2, 2]"


def test_least_squares_has_its_exact_solution():
    source = question(FIT, "w = inv(transpose(X) @ X) @ transpose(X) @ y", "w")
    assert answers(source, "exact", answer="exact") == [["2/3", "1/2"]]
    assert answers(source) == [["0.6667", "0.5000"]]
    assert r"(\mathbf{X}^\top \mathbf{X})^{-1} \mathbf{X}^\top \mathbf{y}" in statement(solved(source))


def test_a_two_by_two_inverse_goes_by_determinant_and_adjugate():
    lines = equations(solved(question("A = [[2, 1], [5, 4]]", "", "inv(A)")))
    assert lines[0].startswith(r"\det(\mathbf{A}) = A_{11} A_{22} - A_{12} A_{21} = 2 \cdot 4 - 1 \cdot 5")
    assert r"\begin{bmatrix} A_{22} & -A_{12} \\ -A_{21} & A_{11} \end{bmatrix}" in lines[1]


@st.composite
def matrices(draw):
    side = draw(st.integers(1, 4))
    row = st.lists(st.integers(-4, 4), min_size=side, max_size=side)
    return draw(st.lists(row, min_size=side, max_size=side))


@settings(max_examples=40)
@given(matrices(), st.integers(-3, 6))
def test_a_power_agrees_with_numpy_and_every_line_is_true(matrix, power):
    assume(power >= 0 or round(np.linalg.det(matrix)))
    result = solved(question(f"A = {matrix}", f"M = matpow(A, {power})", "M"))
    found = np.array(result.variants[0]["answers"][0]["value"], dtype=float)
    assert np.allclose(
        found, np.linalg.matrix_power(np.array(matrix, dtype=float), power), rtol=0, atol=5.1e-5
    )
    check_result(result)


def test_the_power_may_be_a_fixed_given():
    assert answers(question(f"{P}; n = 2", "", "v @ matpow(P, n)")) == [["0.8600", "0.1400"]]


def test_the_gradient_of_an_inverse_is_the_textbook_one():
    matrix, b = np.array([[2, 1, 0], [1, 3, -1], [0, 2, 5]]), np.array([1, 2, 3])
    (found,) = answers(question(f"A = {matrix.tolist()}; b = [1, 2, 3]", "L = b @ inv(A) @ b", "grad(L, A)"))
    expected = -np.outer(np.linalg.solve(matrix.T, b), np.linalg.solve(matrix, b))
    assert np.allclose(np.array(found, dtype=float), expected, rtol=0, atol=5.1e-5)


def test_a_pinned_inverse_gives_the_slope():
    source = question("A = [[1, 0], [0, 1]]", "V = inv(A); L = V[1, 1]", "grad(L, A)")
    assert answers(source, values={"V": [[2, 1], [3, 1]]}) == [
        [["-4.0000", "-6.0000"], ["-2.0000", "-3.0000"]]
    ]


def test_singular_draws_are_never_issued():
    source = question("A = {from=0, to=1, shape=[2, 2]}", "", "inv(A)")
    drawn = {str(variant["given"]["A"]) for variant in solved(source, count=16).variants}
    assert len(drawn) == 6  # the invertible 2×2 matrices of zeros and ones


def test_check_recomputes_both_functions_and_their_gradients():
    given = "A = {from=-3, to=3, shape=[3, 3]}; b = {from=1, to=4, shape=[3]}"
    source = question(given, "x = inv(A) @ b; L = x @ matpow(A, 3) @ x", "x", "grad(L, A)")
    variant = Stream(make_plans(parse_question(source), Options()), 0)[0]
    assert recompute(variant) == (2, [])


def test_the_names_stay_free_for_an_author():
    assert answers(question("inv = 3; matpow = 4", "f = inv*matpow", "f")) == ["12.0000"]


@pytest.mark.parametrize(
    ("given", "find", "complaint"),
    [
        ("A = [[1, 2], [2, 4]]", "inv(A)", "no inverse, since its determinant is 0"),
        ("A = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]", "matpow(A, -2)", "no inverse"),
        ('A = "[[ln(2), ln(4)], [1, 2]]"', "inv(A)", "no inverse"),
        ("A = [[1, 2, 3], [4, 5, 6]]", "inv(A)", "square matrix, not a 2×3"),
        ("A = 2", "matpow(A, 2)", "square matrix, not a single number"),
        ("A = {from=1, to=9, shape=[5, 5]}", "inv(A)", "up to 4×4"),
        (P, "matpow(P, 101)", "within ±100"),
        (P, "matpow(P)", "needs a whole power"),
        (P, "matpow(P, 0.5)", "whole number"),
        (f"{P}; n = {{from=2, to=3}}", "matpow(P, n)", "Fix n"),
    ],
)
def test_what_cannot_be_worked_is_refused(given, find, complaint):
    with pytest.raises(exgen.ExgenError, match=complaint):
        solved(question(given, "", find))


@pytest.mark.parametrize(
    ("model", "find", "field"),
    [
        ("", "P^2", "ask[1].find"),
        ("Q = P^2; R = transpose(Q)", "R", "ask[1].find"),
        ("Q = P^3", "Q[1, 2]", "ask[1].find"),
        ("w = (transpose(P) @ P)^-1 @ v", "w", "model.w"),
        ("f = sum(P^-1)", "f", "model.f"),
        ("k = -2; f = sum(P^k)", "f", "model.f"),
        ("u = v @ P^2", "u", "model.u"),
        ("Q = P^2; u = v @ Q", "u", "model.u"),
        ("Q = 2*P^2 + P; u = dot(Q, v)", "u", "model.u"),
    ],
)
def test_a_power_that_was_meant_as_matrix_algebra_is_refused(model, find, field):
    with pytest.raises(exgen.ExgenError, match=r"inv\(A\).*matpow\(A, 2\)") as refusal:
        solved(question(P, model, find))
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("model", "find", "value"),
    [
        ("", "sum(P^2)", "1.3200"),
        ("m = 0.1*P^2", "m", [["0.0810", "0.0010"], ["0.0250", "0.0250"]]),
        ("W = P/sqrt(P^2)", "W @ v", ["1.0000", "1.0000"]),
        ("L = sum(P^3)/3", "grad(L, P)", [["0.8100", "0.0100"], ["0.2500", "0.2500"]]),
        ("", "v^2", ["1.0000", "0.0000"]),
    ],
)
def test_a_power_of_each_entry_stays_and_prints_as_one(model, find, value):
    source = question(P, model, find)
    assert answers(source) == [value]
    assert r"\mathbf{P}^{2}" not in solved(source).text()


def test_a_mistake_may_square_each_entry():
    extra = '[mistakes.each]\nsays = "Each entry is squared."\nchange = { Q = "P^2" }'
    (mistakes,) = answers(question(P, "Q = matpow(P, 2)", "Q", extra=extra), "mistakes")
    assert mistakes["each"] == [["0.8100", "0.0100"], ["0.2500", "0.2500"]]


def test_a_formula_answer_may_hold_a_high_power_of_a_large_matrix():
    given = "A = {from=-1, to=1, shape=[4, 4]}; b = [1, 2, 3, 4]"
    source = question(given, "L = sum(matpow(A, 40) @ b)", "grad(L, b)")
    assert answers(source, "formula", answer="formula") == ["transpose(matpow(A, 40)) @ [1, 1, 1, 1]"]


@pytest.mark.parametrize("matrix", [[[1, 2], [3, 5]], [[2, 0, 1], [1, 3, 0], [0, 1, 4]]])
def test_one_entry_of_an_inverse_has_a_formula_in_the_entries(matrix):
    source = question(
        f"M = {matrix}", "g = 2*inv(M)[1, 2]", 'find = "grad(g^2, M)[1, 1]"\nanswer = "formula"'
    )
    inverse = np.linalg.inv(matrix)
    (answer,) = solved(source).variants[0]["answers"]
    assert float(answer["value"]) == pytest.approx(-8 * inverse[0, 1] ** 2 * inverse[0, 0], abs=1e-4)


def test_a_formula_that_the_determinant_makes_too_long_is_refused():
    source = question("M = [[1, 2], [3, 5]]", "g = prod(inv(M))", "grad(g^2, M)")
    with pytest.raises(exgen.ExgenError, match="too long as one formula"):
        solved(source, answer="formula")
