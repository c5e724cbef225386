"""The reference page on losses: its own numbers, and each of its cells over fresh draws."""

import re
from math import exp, log, sqrt
from statistics import fmean

import pytest

import exgen
from exgen.answers import make_plans
from exgen.question.load import load_question
from exgen.question.scenario import Options
from exgen.variant.stream import Stream
from tests.oracles.judge import flat
from tests.oracles.numeric_lines import check_result

DRAWS = 1000

# Each example's cell, givens, answers, and other things that it must print.
CASES = {
    "A": ("below", {"y": "3", "y_hat": "2.5"}, "0.5 0.25", ["four times"]),
    "B": ("above", {"y": "3", "y_hat": "4"}, "-1.0 1.00", ["mirror"]),
    "C": ("exact", {"y": "3", "y_hat": "3"}, "0.0 0.00", ["gradient is zero"]),
    "D": (
        "mixed",
        {"y": ["3", "3", "3"], "y_hat": ["2.5", "3", "4"]},
        "0.4167 -0.1667",
        [r"\frac{1.25}{3}", "between"],
    ),
    "E": ("confident-right", {"y": "1", "y_hat": "0.9"}, "0.1054", [r"below $`\ln 2"]),
    "F": ("confident-wrong", {"y": "1", "y_hat": "0.1"}, "2.3026", ["21.85", "6.9078", r"L = +\infty"]),
    "G": ("coin-flip", {"y": "1", "y_hat": "0.5"}, "0.6931", ["other label", "0.3251"]),
    "H": ("label-zero", {"y": "0", "y_hat": "0.2"}, "0.2231", [r"\cancel{0 \cdot \ln 0.2}", r"\hat y = 0.8"]),
    "I": (
        "right",
        {"z": ["2", "1", "0.1"], "c": "1"},
        "11.2125 0.6590 0.2424 0.0986 0.4170",
        ["7.38906", "add up to"],
    ),
    "J": (
        "both-sides",
        {"y": ["20", "22", "24", "28"], "y_hat": ["21", "19", "25", "30"]},
        "3.75 1.9365",
        ["°C²", "between"],
    ),
    "K": (
        "stall",
        {"y": "1", "y_hat": "0.02"},
        "-0.9800 0.0196 -0.038416 25.51",
        [r"\cancel{\hat{y}(1 - \hat{y})}", "Moving"],
    ),
    "L": (
        "false-positive",
        {"y": "0", "y_hat": "0.9", "x": "2"},
        "0.8100 2.3026 1.8000 10.0000 0.1620 0.9000 0.3240 1.8000",
        ["5.56", "Moving"],
    ),
}


@pytest.fixture(scope="module")
def page():
    return exgen.examples("losses")


@pytest.mark.parametrize(("place", "label"), list(enumerate(CASES)))
def test_the_page_has_the_reference_values(page, place, label):
    cell, given, answers, printed = CASES[label]
    variant = page.variants[place]
    assert variant["cell"] == cell
    assert {key: variant["given"][key] for key in given} == given
    assert [text for answer in variant["answers"] for text in flat(answer["value"])] == answers.split()
    example = re.search(rf"### Example {label}:.*?\n##", page.text(), re.S)[0].replace(
        r"\hat{y} =", r"\hat y ="
    )
    assert [piece for piece in [*printed, "**Verify.**"] if piece not in example] == []


@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_every_line_of_the_page_is_true(seed):
    tally = check_result(exgen.examples("losses", seed=seed))
    assert tally.numeric >= 100
    assert tally.symbolic >= 70


def bce(y, y_hat, **_):
    return -log(y_hat if y else 1 - y_hat)


def errors(y, y_hat):
    return [a - b for a, b in zip(y, y_hat, strict=True)]


def mse(y, y_hat, **_):
    return fmean(e * e for e in errors(y, y_hat))


def softmax(z, c, **_):
    powers = [exp(v - max(z)) for v in z]
    p = [power / sum(powers) for power in powers]
    return {"S": sum(powers) * exp(min(max(z), 100)), "p": p, "L": -log(p[int(c) - 1])}


def both_losses(y, y_hat, x=1, **_):
    by_output = [2 * (y_hat - y), -1 / y_hat if y else 1 / (1 - y_hat)]
    by_logit = [2 * (y_hat - y) * y_hat * (1 - y_hat), y_hat - y]
    return [[(y - y_hat) ** 2, bce(y, y_hat)], by_output, by_logit, [x * slope for slope in by_logit]]


def stall(y, y_hat, **_):
    slope = y_hat * (1 - y_hat)
    return [y_hat - y, slope, 2 * (y_hat - y) * slope, 1 / (2 * slope)]


FORMULAS = {
    "squared-error": lambda y, y_hat, **_: [y - y_hat, (y - y_hat) ** 2],
    "mse-batch": lambda y, y_hat, **_: [mse(y, y_hat), fmean(errors(y, y_hat))],
    "binary-cross-entropy": lambda **given: [bce(**given)],
    "bce-batch": lambda y, y_hat: [fmean(map(bce, y, y_hat))],
    "softmax-loss": softmax,
    "forecast-rmse": lambda **given: [mse(**given), sqrt(mse(**given))],
    "saturated-sigmoid": stall,
    "misclassification-penalty": both_losses,
}
CELLS = [(question, cell) for question in FORMULAS for cell in load_question(question).content.cells]


def test_these_are_all_the_cells_of_the_page(page):
    assert sorted((variant["question"], variant["cell"]) for variant in page.variants) == sorted(CELLS)


@pytest.mark.parametrize(("question", "cell"), CELLS)
def test_fresh_draws_agree_with_the_textbook_formulas(question, cell):
    stream = Stream(make_plans(load_question(question), Options(cell)), seed=2027)
    for variant in dict.fromkeys(stream[slot] for slot in range(DRAWS)):
        given = {key: list(map(float, v)) if len(v) > 1 else float(v[0]) for key, v in variant.givens.items()}
        right = FORMULAS[question](**given)
        right = (
            [right[answer.part.ask.find] for answer in variant.answers] if isinstance(right, dict) else right
        )
        for answer, values in zip(variant.answers, right, strict=True):
            for key, value, places in zip(answer.key, flat(values), answer.places, strict=True):
                assert abs(float(key) - value) <= 0.5 * 10**-places + 1e-11, (given, answer.part.ask.find)
