"""Models that are rare among random ones, and easy to get wrong. The oracle gives the right values."""

import pytest

from tests.oracles.judge import judge
from tests.properties.models import Case

FORMULA, EXACT = {"answer": "formula"}, {"answer": "exact"}
SLOPE = {"find": "grad(L, w)"}
MATRIX = {"W": [[3, 0.5], [1, -2]]}

CASES = {
    "fractional power": ({"w": 2}, {"L": "(2 + w^2)^-1.5"}, [SLOPE]),
    "needless assumption": ({"w": 1, "x": -2}, {"L": "(x + x)^2"}, [{"find": "L", "assume": {"w": 0}}]),
    "minus zero": ({"x": 0, "w": 1}, {"z": "-x - w", "L": "sigmoid(x)*z"}, [{"find": "L"}]),
    "formula at another point": (
        {"w": 1},
        {"g": "w^2", "L": "ln(2 + g)"},
        [{"find": "at(L, w=0.5)"} | FORMULA],
    ),
    "row of a matrix": (MATRIX, {"h": "W[1]", "L": "sum(h^2)"}, [{"find": "L"}]),
    "sum of ones": (MATRIX, {"z": "W - mean(W)", "L": "sum(z)"}, [{"find": "grad(L, W)"}]),
    "formula of a maximum": (MATRIX, {"L": "max(W)"}, [{"find": "grad(L, W)"} | FORMULA]),
    "formula with ones": (MATRIX | {"w": [1, 2]}, {"o": "w @ W", "L": "sum(o)"}, [SLOPE | FORMULA]),
    "rounding near a kink": ({"z": 10.25}, {"h": "tanh(z)", "L": "abs(h - 1)"}, [{"find": "grad(L, h)"}]),
    "second derivative": (
        {"w": 3},
        {"z": "log10(3 + sigmoid(w)^2)", "L": "exp(-(w + z))"},
        [SLOPE | FORMULA, {"find": "grad(grad(L, w), w)"} | FORMULA],
    ),
    "root beside a sigmoid": (
        {"w": 1, "x": 0.5},
        {"z": "min(w, w)", "L": "1/(1 + exp(-x)) + sqrt(1 + z^2)"},
        [SLOPE | EXACT],
    ),
    "exponential less a constant": (
        {"w": 1, "y": 1},
        {"h": "exp(w) - 0.1", "y_hat": "sigmoid(h)", "L": "(y - y_hat)^2"},
        [SLOPE | EXACT | {"assume": {"y_hat": 0.8}}],
    ),
    "tie at one unit": (
        {"o": [0.5], "y": [1]},
        {"L": "-sum(y*ln(softmax(o)))"},
        [{"find": "o - 0.5*grad(L, o)", "decimals": 0}],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_hard_model_is_solved_truly(name, tmp_path):
    assert judge(Case(*CASES[name]), tmp_path) is not None


@pytest.mark.xfail(
    strict=True, raises=AssertionError, reason="the solution prints x, which nothing introduces"
)
def test_a_given_that_cancels_from_a_formula_answer_is_introduced(tmp_path):
    judge(
        Case({"w": 0.5, "x": 1.2}, {"L": "w^2 + x - x"}, [{"find": "L", "text": "Derive it."} | FORMULA]),
        tmp_path,
    )
