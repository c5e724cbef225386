from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exgen.traps import pose
from exgen.traps.distractors.guessing import guessability, offered
from exgen.traps.posed_part import SeededRandom
from tests.support import LOGISTIC, flat, question
from tests.traps import samples as s


@pytest.mark.parametrize(
    ("source", "kind", "cell"),
    [
        (s.LOSS, None, None),
        (LOGISTIC, None, None),
        (LOGISTIC, None, "confident-wrong"),
        (s.UPDATE, None, None),
        (s.WHOLE, None, None),
        (s.COUNT, None, None),
        (s.SOFTMAX, None, None),
        (s.LAYER, None, None),
        (s.RATIO, "exact", None),
        (s.CLOSE, None, None),
        (s.GATED, None, None),
        (s.SMALL, None, None),
    ],
    ids=[
        "loss",
        "gradient",
        "one-signed",
        "update",
        "whole",
        "count",
        "softmax",
        "layer",
        "fraction",
        "close",
        "zeros",
        "small",
    ],
)
def test_no_rule_of_thumb_pays(source, kind, cell):
    variants = [s.stream(source, kind, cell)[slot] for slot in range(1000)]
    scores = guessability(
        [offered(mine, mine.answers[0], SeededRandom(slot)) for slot, mine in enumerate(variants)]
    )
    assert {"largest", "smallest magnitude", "middle", "one of a ± pair", "letter D"} <= scores.keys()
    assert {name: score for name, score in scores.items() if abs(score) > 0.1} == {}


def test_the_largest_in_magnitude_is_right_a_quarter_of_the_time():
    answers = [mine.data["answers"][0] for mine in s.posed(LOGISTIC, "choice", 400)]
    hits = [np.argmax(np.abs(np.array(answer["options"], float))) == answer["correct"] for answer in answers]
    assert 0.15 < np.mean(hits) < 0.35


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([s.SIX_LINES, s.LOSS, s.WHOLE, s.SOFTMAX, s.LAYER, s.ZERO_ERROR, s.DEAD, s.FIXED]),
    st.integers(0, 40),
    st.text(max_size=4),
)
def test_options_differ_and_only_the_key_is_accepted(source, slot, key):
    mine = pose(s.stream(source)[slot], "choice", key)
    (answer,), (part,), (solution,) = mine.data["answers"], mine.problem.parts, mine.solution.parts
    low, high = (np.array(end, float) for end in answer["accept"])
    inside = [np.all((low <= option) & (option <= high)) for option in np.array(answer["options"], float)]
    assert inside == [place == answer["correct"] for place in range(4)]
    assert answer["options"][answer["correct"]] == answer["value"]
    assert len(set(part.options)) == len(solution.feedback) == 4
    assert (part.response, solution.correct) == ("one-option", (answer["correct"],))


def test_an_option_is_what_its_mistakes_give():
    seen = set()
    for mine in s.posed(LOGISTIC, "choice", 120):
        (answer,), true = mine.data["answers"], s.logistic(mine.data["given"])
        x = float(mine.data["given"]["x"])
        expected = {
            ("forgot-input",): true["g"] / x if x else None,
            ("flipped-sign",): -true["g"],
            ("kept-cancelled-factor",): true["g"] * true["p"] * (1 - true["p"]),
        }
        feedback = mine.solution.parts[0].feedback
        for option, names, text in zip(answer["options"], answer["option_mistakes"], feedback, strict=True):
            assert bool(names) == bool(text)
            if expected.get(tuple(names)) is not None:
                assert float(option) == pytest.approx(expected[tuple(names)], abs=5.1e-5)
            seen.add(tuple(names) if len(names) < 2 else "two")
    assert {*expected, "two"} <= seen


def test_near_values_keep_obvious_bounds():
    for mine in s.posed(s.SOFTMAX, "choice", 100):
        options = np.array(mine.data["answers"][0]["options"], float)
        assert options.min() >= 0
        assert options.sum(axis=1) == pytest.approx([1] * 4, abs=3e-4)
    for mine in s.posed(s.RATIO, "choice", 100, "exact"):
        assert all(0 <= Fraction(option) <= 1 for option in mine.data["answers"][0]["exact_options"])


def test_near_values_keep_equal_entries_and_a_sum_of_zero():
    for mine in s.posed(s.TIED, "choice", 60):
        (answer,) = mine.data["answers"]
        for option, mistakes in zip(
            np.array(answer["options"], float), answer["option_mistakes"], strict=True
        ):
            assert mistakes or (option[0] == option[1] and abs(option.sum()) < 1e-3)


def test_no_exact_option_names_its_mistake():
    for mine in s.posed(s.LOSS, "choice", 12, "exact"):
        assert "log10" not in str(mine.data["answers"][0]["exact_options"])


def test_exact_options_are_their_decimals():
    for mine in s.posed(s.LOSS, "choice", 4, "exact"):
        (answer,) = mine.data["answers"]
        values = list(map(s.evaluate, answer["exact_options"]))
        assert values == pytest.approx(list(map(float, answer["options"])), abs=5.1e-5)
        assert values[answer["correct"]] == pytest.approx(s.logistic(mine.data["given"])["L"])


@pytest.mark.parametrize("source", [LOGISTIC, LOGISTIC.replace("x = {from=-3, to=3, step=0.5}", "x = 1")])
def test_one_formula_is_right(source):
    for mine in s.posed(source, "choice", 30, "formula"):
        (answer,) = mine.data["answers"]
        at = [[s.evaluate(text, y_hat=0.3, y=y, x=1.7) for y in (0, 1)] for text in answer["options"]]
        assert [values == pytest.approx([0.51, -1.19]) for values in at].count(True) == 1
        assert at[answer["correct"]] == pytest.approx([0.51, -1.19])
        assert len({tuple(np.round(values, 9)) for values in at}) == 4


def test_a_limit_is_among_other_limits():
    (mine,) = s.posed(question("p = 0.5", "L = -ln(p)", "limit(L, p, 0)"), "choice", 1)
    assert flat(mine.problem.parts[0].options[mine.solution.parts[0].correct[0]]) == r"$+\infty$"


def test_the_parts_letters_are_independent():
    letters = [
        [answer["correct"] for answer in mine.data["answers"]]
        for mine in s.posed(s.THREE_PARTS, "choice", 300)
    ]
    assert 0.15 < np.mean([a == b for a, b, _ in letters]) < 0.35


@pytest.mark.parametrize("count", [2, 3, 6])
def test_the_options_of_an_argmax_are_classes(count):
    source = question(f"z = {{from=-9, to=9, shape=[{count}]}}", "best = argmax(z)", "best")
    for mine in s.posed(source, "choice", 20):
        (answer,), scores = mine.data["answers"], list(map(int, mine.data["given"]["z"]))
        assert len(set(answer["options"])) == min(count, 4)
        assert set(answer["options"]) <= {str(number + 1) for number in range(count)}
        assert answer["options"][answer["correct"]] == str(scores.index(max(scores)) + 1)


def test_the_options_of_an_argmax_by_rows_are_classes_too():
    source = question("Z = {from=-9, to=9, shape=[2, 3]}", "best = argmax(Z)", "best")
    for mine in s.posed(source, "choice", 10):
        options = mine.data["answers"][0]["options"]
        assert len(options) == 4 and {entry for option in options for entry in option} <= {"1", "2", "3"}
