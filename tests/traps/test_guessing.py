import numpy as np
import pytest
from gmpy2 import mpq

from exgen.traps.distractors.guessing import Offered, guessability, offered
from exgen.traps.posed_part import SeededRandom
from tests.traps import samples as s


def asked(options, correct):
    return Offered([[mpq(text)] for text in options], correct, [len(text.strip("-0.")) for text in options])


@pytest.mark.parametrize(("source", "kind"), [(s.LOSS, None), (s.SOFTMAX, None), (s.RATIO, "exact")])
def test_the_options_measured_are_those_printed(source, kind):
    for slot, mine in enumerate(s.posed(source, "choice", 20, kind)):
        variant, (printed,) = s.stream(source, kind)[slot], mine.data["answers"]
        paper = offered(variant, variant.answers[0], SeededRandom(f"7:{slot}", 0, "choice"))
        assert paper.correct == printed["correct"]
        assert paper.options == [list(map(mpq, np.ravel(option).tolist())) for option in printed["options"]]


def test_options_from_mistakes_alone_are_caught():
    scores = guessability([asked(["0.5", "2.0", "-2.0", "0.3"], 1), asked(["-4.0", "4.0", "1.0", "0.1"], 1)])
    assert scores["largest"] == scores["letter B"] == 0.75
    assert scores["largest magnitude"] == scores["one of a ± pair"] == 0.25
    assert scores["middle"] == scores["smallest"] == -0.25


def test_a_round_key_is_caught():
    scores = guessability(
        [asked(["0.2500", "0.3117", "0.1984", "0.4412"], 0), asked(["1.13", "2.00", "3.71", "4.19"], 1)]
    )
    assert scores["fewest digits"] == 0.75


def test_an_answer_that_never_changes_is_judged_on_letters():
    scores = guessability([asked(["0", "1", "2", "3"], 0), asked(["1", "0", "2", "3"], 1)])
    assert scores == pytest.approx({"letter A": 0.25, "letter B": 0.25, "letter C": -0.25, "letter D": -0.25})
