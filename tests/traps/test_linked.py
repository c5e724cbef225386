"""Comparing the options of several parts, or counting their digits, tells nothing. Scores come from the JSON's text."""

import re

import numpy as np
import pytest

from tests.support import question, solved
from tests.traps import samples as s

PAPERS, MARGIN = 300, 0.1
LOGITS = "z = {from=-2, to=2, step=0.1, shape=[3]}"
GRADIENT = question(f"{LOGITS}; y = [0, 1, 0]", "p = softmax(z); L = -sum(y*ln(p))", "p", "L", "grad(L, z)")
JACOBIAN = question(LOGITS, "p = softmax(z)", "grad(p[1], z[1])", "grad(p[1], z[2])", "grad(p, z)")
NEURON = "w = {from=0.1, to=3, step=0.1}; x = {from=1.1, to=3, step=0.1}; b = 0.25; y = {from=-3, to=-1}"
PASSED_ON = question(NEURON, "z = w*x + b; a = relu(z)", "z", "a")
FORGOTTEN_INPUT = question(NEURON, "z = w*x + b; L = (z - y)^2", "grad(L, b)", "grad(L, w)")
SHAPES = question(
    "n = {from=2, to=64}; d = {from=2, to=64}; k = {from=2, to=64}", "u = [n, k]; v = [d, k]", "u", "v"
)


def numbers(option):
    return re.findall(r"[\d.]+", str(option))


def score(counts, correct, best):
    picked = [at for at, count in enumerate(counts) if count == best(counts)]
    return (correct in picked) / len(picked)


@pytest.mark.parametrize(
    "source",
    [GRADIENT, JACOBIAN, PASSED_ON, FORGOTTEN_INPUT, SHAPES],
    ids=["gradient", "jacobian", "passed-on", "forgotten-input", "shapes"],
)
def test_matching_numbers_across_parts_scores_chance(source):
    scores = []
    for mine in s.posed(source, "choice", PAPERS):
        answers, row = mine.data["answers"], []
        for answer in answers:
            elsewhere = set(numbers([other["options"] for other in answers if other is not answer]))
            counts = [sum(number in elsewhere for number in numbers(option)) for option in answer["options"]]
            row += [score(counts, answer["correct"], best) for best in (min, max)]
        scores.append(row)
    assert np.mean(scores, axis=0) == pytest.approx(0.25, abs=MARGIN)


@pytest.mark.parametrize(
    "source",
    [
        question("a = {from=101, to=139}", "f = sqrt(a)/100", "f"),  # what is smaller has a digit fewer
        question("a = {from=7, to=9, shape=[4]}", "f = 1*a", 'find = "f"\ndecimals = 0'),
        question(
            "z = {from=20, to=60}; k = {from=1, to=4}", "f = k*sigmoid(z)", "f"
        ),  # 3.0000, though rounded
    ],
    ids=["above-a-tenth", "below-ten", "rounds-to-whole"],
)
def test_counting_digits_does_not_pay(source):
    scores = []
    for mine in s.posed(source, "choice", PAPERS):
        (answer,) = mine.data["answers"]
        counts = [
            sum(
                len(f"{float(number):f}".rstrip("0").replace(".", "").lstrip("0"))
                for number in numbers(option)
            )
            for option in answer["options"]
        ]
        scores.append([score(counts, answer["correct"], best) for best in (min, max)])
    assert max(np.mean(scores, axis=0)) < 0.25 + MARGIN


def test_each_wrong_gradient_follows_from_a_wrong_probability():
    for mine in s.posed(GRADIENT, "choice", 40):
        shares, _, gradients = (np.array(answer["options"], float) for answer in mine.data["answers"])
        for gradient in gradients:
            assert np.abs(shares - [0, 1, 0] - gradient).max(axis=1).min() < 3e-4


def test_exact_options_have_partners_too():
    for mine in s.posed(GRADIENT, "choice", 3, "exact"):
        shares, _, gradients = (answer["exact_options"] for answer in mine.data["answers"])
        assert sorted(option[0] for option in shares) == sorted(option[0] for option in gradients)
        assert [sum(map(s.evaluate, option)) for option in gradients] == pytest.approx([0] * 4, abs=1e-9)


@pytest.mark.parametrize("source", [GRADIENT, JACOBIAN, PASSED_ON, SHAPES])
def test_partners_differ_and_only_the_key_is_accepted(source):
    for mine in s.posed(source, "choice", 60):
        for answer in mine.data["answers"]:
            low, high = (np.array(end, float) for end in answer["accept"])
            inside = [np.all((low <= o) & (o <= high)) for o in np.array(answer["options"], float)]
            assert inside == [at == answer["correct"] for at in range(4)]
            assert len(set(map(str, answer["options"]))) == 4


def test_exact_thirds_that_come_from_exponentials_get_partners():
    """With equal logits, p is 1/3 on the page but a float in the engine."""
    given = "z = [2, 2, 2]; y = [0, 1, 0]"
    source = question(given, "p = softmax(z); L = -sum(y*ln(p))", "p", "grad(L, z)")
    for seed in range(8):
        parts = solved(source, answer="exact", form="choice", seed=seed).variants[0]["answers"]
        keys = [part["exact_options"][part["correct"]] for part in parts]
        assert keys == [["1/3", "1/3", "1/3"], ["1/3", "-2/3", "1/3"]]
        assert all(len(set(map(str, part["exact_options"]))) == 4 for part in parts)
