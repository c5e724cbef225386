"""Faults that other generators have had, and that SymPy and floats invite. Each keeps its right result here."""

import os
import subprocess
import sys
from decimal import Decimal

import pytest

import exgen
from tests.oracles.calculator import calculate, mp, rounded, to_figures
from tests.oracles.judge import accepts, check_marking
from tests.oracles.numeric_lines import check_result
from tests.support import LOGISTIC, answers, equations, question, solved


@pytest.mark.parametrize(
    ("given", "formula", "printed"),
    [
        ("w = 2; x = -3; b = -1", "w*x + b", "2(-3) - 1"),
        ("x = -3", "x^2", "(-3)^{2} = 9"),
        ("z = -1.2", "sigmoid(z)", r"\sigma(-1.2) = \frac{1}{1 + e^{1.2}}"),
        ("z = 0", "sigmoid(z)", r"\frac{1}{1 + e^{0}}"),
        ("w = 1; eta = 0.1; g = -2", "w - eta*g", r"w - \eta g = 1 - 0.1(-2)"),
        ("a = 3; b = 1", "2*(a - b)", "2(a - b) = 2(3 - 1)"),
    ],
)
def test_signs_brackets_and_order_are_a_teachers(given, formula, printed):
    result = solved(question(given, f"f = {formula}", "f"))
    assert printed in equations(result)[0]
    assert check_result(result).numeric


@pytest.mark.parametrize(
    ("x", "precision", "value"),
    [
        ("0.125", "decimals = 2", "0.13"),
        ("-0.125", "decimals = 2", "-0.13"),
        ("1.005", "decimals = 2", "1.01"),
        ("1.5", "figures = 3", "1.50"),
        ("9.996", "figures = 3", "10.0"),
        ("1e-5", "decimals = 5", "0.00001"),
        ("-0.00004", "decimals = 2", "-0.000040"),
    ],
)
def test_rounding_is_once_and_intact_in_every_format(x, precision, value):
    result = solved(question(f"x = {x}; k = 1", "f = k*x", f'find = "f"\n{precision}'))
    assert result.variants[0]["answers"][0]["value"] == value
    assert all(value in result.text(format) for format in ("md", "jupyter", "tex", "json"))


def test_an_input_of_one_that_hides_a_mistake_is_redrawn():
    source = question("w = {from=1, to=9}; x = {from=1, to=9}", "z = w*x; L = (z - 0.5)^2", "grad(L, w)")
    for variant in solved(source, count=60).variants:
        assert variant["given"]["x"] != "1"
        assert "forgot-input" in variant["answers"][0]["mistakes"]


def test_a_mistake_that_prints_like_the_key_is_redrawn():
    mistake = '[mistakes.near]\nsays = "Near."\nchange = { f = "a - d" }'
    source = question(
        "a = 0.124; d = {choose=[0.003, 0.02, 0.03, 0.04, 0.05, 0.06]}",
        "f = a + 0*d",
        'find = "f"\ndecimals = 2',
        extra=mistake,
    )
    assert "0.003" not in [variant["given"]["d"] for variant in solved(source, count=5).variants]


@pytest.mark.parametrize("formula", ["x/1000", "tanh(x/1000)"])
@pytest.mark.parametrize("decimals", [2, 3, 4])
def test_a_small_key_accepts_neither_zero_nor_its_negative(formula, decimals):
    (answer,) = solved(question("x = 4", f"f = {formula}", f'find = "f"\ndecimals = {decimals}')).variants[0][
        "answers"
    ]
    assert Decimal(answer["value"]) == Decimal("0.004")
    assert not accepts(answer, [0])
    assert not accepts(answer, [mp.mpf("-0.004")])


@pytest.mark.parametrize("z", [3, -3, 6, 9])
def test_a_student_who_rounds_the_sigmoid_as_told_is_accepted(z):
    (variant,) = solved(question(f"z = {z}", "a = sigmoid(z)", "grad(a, z)")).variants
    (answer,) = variant["answers"]
    a = to_figures(calculate(f"sigmoid({z})"), variant["keep_figures"])
    assert accepts(answer, [rounded(a * (1 - a), len(answer["value"]) - 2)])


def test_a_student_who_does_not_cancel_is_accepted():
    for variant in solved(LOGISTIC, count=150).variants:
        w, b, x, y = (mp.mpf(variant["given"][key]) for key in "wbxy")
        figures, (answer,) = variant.get("keep_figures", 20), variant["answers"]
        y_hat = to_figures(1 / (1 + mp.exp(-(w * x + b))), figures)
        outer = to_figures(-y / y_hat + (1 - y) / (1 - y_hat), figures)
        by_logit = to_figures(outer * to_figures(y_hat * (1 - y_hat), figures), figures)
        assert accepts(answer, [rounded(by_logit * x, len(answer["value"].partition(".")[2]))])
        check_marking(answer)


def test_a_rare_division_by_zero_is_redrawn():
    drawn = solved(question("x = {from=-20, to=20}", "f = 1/x", "f"), count=41).variants
    assert {int(variant["given"]["x"]) for variant in drawn} == set(range(-20, 21)) - {0}


RELU_LAYER = question(
    "w = {from=-1, to=4, shape=[2]}; x = {from=2, to=6}; v = {from=2, to=5, shape=[2]}",
    "z = w*x; h = relu(z); L = (v @ h - 1)^2",
    "grad(L, w)",
    extra='[cells.dead]\nwhere = "z < 0"',
)


def test_a_draw_that_kills_every_relu_is_redrawn_unless_the_cell_asks_for_it():
    def alive(variant):
        return any(int(w) > 0 for w in variant["given"]["w"])

    assert all(map(alive, solved(RELU_LAYER, count=100).variants))
    assert not any(map(alive, solved(RELU_LAYER, cell="dead", count=10).variants))


def test_a_condition_that_cannot_be_met_is_named():
    source = question("x = {from=0, to=1000, step=0.001}", "f = x^2", "f", top='where = ["x > 1", "f < 0"]')
    with pytest.raises(exgen.ExgenError, match="f < 0"):
        solved(source)


def test_a_hundred_versions_of_201_draws_do_not_repeat():
    drawn = solved(question("x = {from=-10, to=10, step=0.1}", "f = 3*x + 1", "f"), count=100).variants
    assert len({variant["given"]["x"] for variant in drawn}) == 100


def test_decimal_commas_part_a_vector_with_semicolons_and_stay_out_of_the_data():
    result = solved(
        question("x = [2.2, 0]", "f = 2*x", 'find = "f"\ndecimals = 1'), conventions={"decimal": "comma"}
    )
    assert "(4{,}4;0{,}0)" in result.text().replace("\\ ", "").replace(" ", "")
    assert result.variants[0]["answers"][0]["value"] == ["4.4", "0.0"]
    assert check_result(result).numeric == 2


@pytest.mark.parametrize("formula", ["relu(z)", "max(0, z)", "max(z, 0)"])
@pytest.mark.parametrize("slope", [0, 1])
def test_the_slope_at_a_kink_is_the_conventions_and_never_a_half(formula, slope):
    source = question("z = 0", f"h = {formula}", "grad(h, z)")
    assert answers(source, conventions={"relu_at_zero": slope}) == [f"{slope}.0000"]


def test_softmax_with_cross_entropy_derives_to_p_minus_y():
    source = question("z = [2, 1, 0.1]; y = {one_hot=3}", "p = softmax(z); L = -sum(y*ln(p))", "grad(L, z)")
    assert any(line.endswith(r"= \mathbf{p} - \mathbf{y}") for line in equations(solved(source)))


@pytest.mark.parametrize("x", [0, -1])
def test_a_logarithm_outside_its_domain_is_an_error_and_not_a_complex_number(x):
    with pytest.raises(exgen.ExgenError, match=f"logarithm of {x} "):
        solved(question(f"x = {x}", "f = ln(x)", "f"))


def test_zero_times_the_logarithm_of_zero_is_zero():
    assert answers(question("p = [0, 0.5, 0.5]", "H = -sum(p*log2(p))", "H")) == ["1.0000"]


def test_a_formula_runs_no_code(tmp_path):
    target = tmp_path / "made"
    with pytest.raises(exgen.ExgenError):
        solved(question("x = 1", f"f = open('{target.as_posix()}', 'w')", "f"))
    assert not target.exists()


def test_the_order_of_a_set_never_reaches_the_page():
    command = [sys.executable, "-m", "exgen", "solve", "backprop-fan-out", "--cell", "all"]
    pages = {
        subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True, check=True
        ).stdout
        for seed in "12"
    }
    assert len(pages) == 1
