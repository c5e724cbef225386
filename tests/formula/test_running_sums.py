"""Running sums, against NumPy's."""

import numpy as np
import pytest

import exgen
from tests.support import answers, question, solved, statement

V, A = np.array([3, -1, 4, 1.5]), np.array([[1, 2, -3], [4, 0.5, 6]])
GIVENS = f"v = {V.tolist()}; A = {A.tolist()}; x = 2"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("cumsum(v)", np.cumsum(V)),
        ("cumsum([x])", np.cumsum([2])),
        ("cumsum(cumsum(v))", np.cumsum(np.cumsum(V))),
        ("cumsum(A, axis=0)", np.cumsum(A, axis=0)),
        ("cumsum(A, axis=1)", np.cumsum(A, axis=1)),
        ("cumsum(A, -1)", np.cumsum(A, -1)),
        ("cumsum(flatten(A))", np.cumsum(A)),
    ],
)
def test_values(formula, expected):
    (found,) = answers(question(GIVENS, f"c = {formula}", "c"))
    assert np.array(found, dtype=float).tolist() == expected.tolist()


def test_the_gradient_is_that_of_finite_differences():
    def loss(v):
        return np.sum(np.cumsum(v) ** 2)

    step = 1e-5
    slopes = [(loss(V + nudge) - loss(V - nudge)) / (2 * step) for nudge in step * np.eye(len(V))]
    (found,) = answers(question(GIVENS, "L = sum(cumsum(v)^2)", "grad(L, v)"))
    assert list(map(float, found)) == pytest.approx(slopes)


@pytest.mark.parametrize(
    ("formula", "sentence"),
    [
        ("cumsum(v)", r"$\mathrm{cumsum}$ is a running sum:"),
        ("cumsum(A, axis=0)", r"$\mathrm{cumsum}_{\downarrow}$ is a running sum down its column"),
        ("cumsum(A, axis=1)", r"$\mathrm{cumsum}_{\to}$ is a running sum along its row"),
    ],
)
def test_the_statement_says_what_it_means(formula, sentence):
    assert sentence in statement(solved(question(GIVENS, f"c = {formula}", "c")))


@pytest.mark.parametrize(
    ("formula", "message"),
    [("cumsum(A)", "needs an axis"), ("cumsum(v, axis=1)", "has no axis 1"), ("cumsum(x)", "cannot take")],
)
def test_what_is_refused(formula, message):
    with pytest.raises(exgen.ExgenError, match=message):
        solved(question(GIVENS, f"c = {formula}", "c"))
