"""Derivations, against the formulas that textbooks give."""

import mpmath
import pytest

from exgen import ExgenError
from tests.support import LOGISTIC, answers, equations, flat, question, solved, statement, steps

BCE = "L = -(y*ln(p) + (1 - y)*ln(1 - p))"


@pytest.mark.parametrize(
    ("given", "model", "find", "formula"),
    [
        ("z = 1; y = 1", f"p = sigmoid(z); {BCE}", "grad(L, z)", "p - y"),
        ("z = 1; y = 1", f"p = 1/(1 + exp(-z)); {BCE}", "grad(L, z)", "p - y"),
        ("p = 0.5; y = 1", "L = (y - p)^2", "grad(L, p)", "-2*(y - p)"),
        ("p = 0.5; y = 1", "L = ln(cosh(p - y))", "grad(L, p)", "tanh(p - y)"),
        ("z = 1", "h = exp(z) - 3", "grad(h, z)", "exp(z)"),
        ("w = 1; a = 2; b = 1", "L = w^3 + a*w^2 + b*w", "grad(L, w)", "3*w^2 + 2*a*w + b"),
        ("e = [1, 2, 3]", "L = mean(e^2)", "grad(L, e)", "2*e/3"),
        ("z = 1", "h = tanh(z)", "grad(h, z)", "1 - h^2"),
        (
            "z = 1; g = 2",
            "p = sigmoid(z); L = -(1 - p)^g*ln(p)",
            "grad(L, z)",
            "(g*p*ln(p) + p - 1)*(1 - p)^g",
        ),
        ("z = [1, 2]; y = [0, 1]", "p = softmax(z); L = -sum(y*ln(p))", "grad(L, z)", "p - y"),
        ("z = [1, 2]; c = 2", "p = softmax(z); L = -ln(p[c])", "grad(L, z)", "p - onehot(c, 2)"),
        ("z = [1, 2]; y = [1, 1]", "p = softmax(z); L = -sum(y*ln(p))", "grad(L, z)", "p*sum(y) - y"),
        (
            "z = [1, 2]; y = [0, 1]",
            "p = sigmoid(z); L = -mean(y*ln(p) + (1 - y)*ln(1 - p))",
            "grad(L, z)",
            "(p - y)/2",
        ),
        ("W = [[1, 2], [3, 4]]; x = [1, 2]", "z = W @ x; L = sum(z^2)/2", "grad(L, W)", "outer(z, x)"),
        ("W = [[1, 2], [3, 4]]; x = [1, 2]", "z = W @ x; L = sum(z^2)/2", "grad(L, x)", "transpose(W) @ z"),
    ],
)
def test_the_formula_is_the_textbook_one(given, model, find, formula):
    assert answers(question(given, model, find), "formula", answer="formula") == [formula]


def test_the_logistic_step_reads_like_the_reference():
    result = solved(LOGISTIC, values={"w": 1.5, "x": -2, "y": 1})
    titles = [step.title for step in steps(result)]
    assert titles == ["Forward pass", "Chain rule", "Local derivatives", "Cancel", "Reach w"]
    *_, cancel, last = equations(result)
    assert r"\frac{\hat{y} - y}{\cancel{\hat{y}(1 - \hat{y})}} \cdot \cancel{\hat{y}(1 - \hat{y})}" in cancel
    assert cancel.endswith(r"\hat{y} - y \approx 0.07586 - 1 = -0.92414")
    assert last.endswith(r"\approx (-0.92414)(-2) = 1.84828 \approx 1.8483")
    assert flat(result.page.body[0].solution.verify[0]).endswith("at a rate of $1.8483$.")


def test_the_gradient_of_a_norm_is_the_unit_vector():
    assert answers(question("v = [3, 4]", "n = norm(v)", "n", "grad(n, v)")) == [
        "5.0000",
        ["0.6000", "0.8000"],
    ]


def test_paths_are_summed():
    result = solved(question("w = 3", "a = 2*w; b = w^2; L = a*b", "grad(L, w)"))  # 2w³
    assert result.variants[0]["answers"][0]["value"] == "54.0000"
    assert "along 2 paths" in flat(steps(result)[1].blocks[0].text)
    assert steps(result)[-1].title == "Sum over paths"


def test_one_entry_shows_only_the_paths_that_reach_it():
    source = question("W = [[1, 2], [3, 4]]; x = [1, 2]", "z = W @ x; L = sum(z^2)", "grad(L, W[1, 2])")
    assert answers(source) == ["20.0000"]  # 2·z₁·x₂
    assert not any("z_{2}" in line for line in equations(solved(source)))


@pytest.mark.parametrize("formula", ["relu(z)", "max(0, z)", "max(z, 0)"])
@pytest.mark.parametrize("slope", [0, 1])
def test_a_kink_follows_the_convention_and_is_not_verified_by_nudging(formula, slope):
    result = solved(question("z = 0", f"h = {formula}", "grad(h, z)"), conventions={"relu_at_zero": slope})
    assert result.variants[0]["answers"][0]["value"] == f"{slope}.0000"
    assert not result.page.body[0].solution.verify


@pytest.mark.parametrize(
    ("model", "pin", "slope"),
    [
        ("sigmoid(z)", 0.02, "0.0196"),
        ("tanh(z)", 0.5, "0.7500"),
        ("relu(z)", 2, "1.0000"),
        ("exp(z)", 3, "3.0000"),
    ],
)
def test_a_pinned_output_gives_the_slope(model, pin, slope):
    assert answers(question("z = -7", f"h = {model}", "grad(h, z)"), values={"h": pin}) == [slope]


def test_gradients_can_be_differentiated_again():
    assert answers(question("w = 2", "L = w^4; g = grad(L, w)", "grad(g, w)")) == ["48.0000"]


def test_a_jacobian_has_a_row_for_each_output():
    source = question("z = [0, 0]", "p = softmax(z)", "grad(p, z)")
    assert answers(source) == [[["0.2500", "-0.2500"], ["-0.2500", "0.2500"]]]


@pytest.mark.parametrize(
    ("find", "value"),
    [
        ("limit(L, p, 0)", "inf"),
        ("limit(p*L, p, 0)", "0"),
        ("limit(grad(L, p), p, 0)", "-inf"),
        ("limit(L/p, p, inf)", "0"),
    ],
)
def test_limits(find, value):
    assert answers(question("p = 0.5", "L = -ln(p)", find)) == [value]


def test_a_part_can_assume_a_value_without_changing_the_others():
    source = question(
        "w = 1; x = 2", "p = sigmoid(w*x); L = -ln(p)", "p", 'find = "grad(L, w)"\nassume = {p = 0.75}'
    )
    assert answers(source) == ["0.8808", "-0.5000"]


def test_a_part_can_use_an_earlier_one():
    source = question("x = 3", "", 'find = "x^2 + 1"\nid = "a"', "2*a")
    assert answers(source) == ["10.0000", "20.0000"]


@pytest.mark.parametrize(
    ("given", "model", "exact"),
    [
        ("a = 5; b = 12", "f = a/b", "5/12"),
        ("p = 0.5", "f = -ln(p)", "ln(2)"),
        ("k = 3", "z = ln(k); f = sigmoid(z)", "3/4"),
        ("z = [2, 1, 0]", "p = softmax(z); f = p[1]", "exp(2)/(exp(2) + exp(1) + 1)"),
        ("z = [1, 1, 1]", "p = softmax(z); f = p[1]", "1/3"),
    ],
)
def test_exact_answers(given, model, exact):
    assert answers(question(given, model, "f"), "exact", answer="exact") == [exact]


def test_a_second_derivative_as_a_formula():
    model = "z = log10(3 + sigmoid(w)^2); L = exp(-(w + z))"
    source = question("w = 0.5", model, "grad(L, w)", "grad(grad(L, w), w)")
    expected = mpmath.diff(lambda w: mpmath.exp(-w - mpmath.log10(3 + mpmath.sigmoid(w) ** 2)), 0.5, 2)
    assert answers(source, answer="formula")[1] == f"{float(expected):.4f}"


def test_an_entry_of_a_softmax_used_inside_a_sum():
    source = question("z = [0, 0]; c = 1", "p = softmax(z); L = sum((p + p[c])^2)", "grad(L, z)")
    assert answers(source) == [["1.0000", "-1.0000"]]  # L = (2p₁)² + 1, and p₁ has slope ¼


@pytest.mark.parametrize("key", ['"grad(L,h)"', "a"])
def test_a_part_can_assume_a_gradient(key):
    model = "z = w*x; h = z^2; L = exp(h); w_new = w - grad(L, w)"
    asks = 'find = "grad(L, h)"\nid = "a"', f'find = "w_new"\nassume = {{{key} = 0.5}}'
    result = solved(question("w = 0.5; x = 2", model, *asks))
    assert [answer["value"] for answer in result.variants[0]["answers"]] == [
        "2.7183",
        "-1.5000",
    ]  # 0.5 − 0.5·2z·x
    assert r"take $\frac{\partial L}{\partial h} = 0.5$" in statement(result)


def test_an_assumed_gradient_must_cover_every_path():
    source = question("w = 1", "h = 2*w; L = h^2 + w", 'find = "grad(L, w)"\nassume = {"grad(L, h)" = 3}')
    with pytest.raises(ExgenError, match="also reaches L"):
        solved(source)


def test_a_symmetric_kink_is_not_verified_by_nudging():
    assert not solved(question("w = 0", "R = abs(w)", "grad(R, w)")).page.body[0].solution.verify
