import math
import re

import pytest

from tests.support import LOGISTIC, question
from tests.traps import samples as s

PASSED_ON = question(
    "w = {from=1.01, to=1.99}; x = {from=1.01, to=1.99}; b = 0.37",
    "z = w*x + b; a = relu(z); L = (a - 0)^2/2",
    "grad(L, b)",
)


@pytest.mark.parametrize("source", [LOGISTIC, s.THREE_PARTS, s.SOFTMAX, PASSED_ON])
def test_no_gap_can_be_copied(source):
    for mine in s.posed(source, "gaps", 40):
        paper = s.paper(mine)
        gaps = [gap for answer in mine.data["answers"] for gap in answer.get("gaps", ())]
        assert set(re.findall(r"\?_\{(\d+)\}", paper)) == {str(count + 1) for count in range(len(gaps))}
        values = [answer["value"] for answer in mine.data["answers"]]
        secrets = {number for number in s.numbers_in(str([gaps, values])) if len(number.strip("0")) > 4}
        assert secrets.isdisjoint(s.numbers_in(paper))


def test_gaps_hold_values_of_the_model_and_vary():
    seen = set()
    for mine in s.posed(LOGISTIC, "gaps", 40):
        true = s.logistic(mine.data["given"])
        true["delta"] = true["p"] - float(mine.data["given"]["y"])
        gaps = list(map(float, mine.data["answers"][0]["gaps"]))
        names = [{name for name, value in true.items() if abs(value - gap) < 2e-4} for gap in gaps]
        assert all(names)
        assert "g" in names[-1]
        seen.update(*names)
    assert {"z", "p", "delta"} <= seen


def test_a_blanked_formula_is_not_spelt_out():
    for mine in s.posed(LOGISTIC, "gaps", 10, "formula"):
        bare = re.sub(r"\\cancel|[{} ]", "", s.paper(mine))
        assert r"(\haty-y)x" not in bare
        assert not any(re.sub("[{} ]", "", gap) in bare for gap in mine.data["answers"][0]["gaps"])


TRIPLET = question(
    "a = {from=-2, to=2, step=0.5, shape=[2]}; p = [1.5, -1]; n = [0.5, 1]; m = 2",
    "near = norm(a - p)^2; far = norm(a - n)^2; L = max(0, near - far + m)",
    "L",
    "grad(L, a)",
    top='text = "The anchor is <<a=>>."\nwhere = "L > 0"',
    extra='[names]\nfar = "squared distance to the negative"',
)


def test_an_open_parts_answer_is_its_boxed_symbol():
    (mine,) = s.posed(s.THREE_PARTS, ["open", "open", "gaps"], 1)
    assert r"\boxed{\frac{\partial L}{\partial w}}" in s.paper(mine)
    assert "stands for what you find in another part" in s.paper(mine)
    assert "**1. Update.**" in s.paper(mine)


@pytest.mark.parametrize("form", ["gaps", "error"])
def test_an_open_parts_working_stays_off_the_paper(form):
    for mine in s.posed(s.THREE_PARTS, ["open", form, form], 30):
        true, paper = s.logistic(mine.data["given"]), s.paper(mine)
        long = [float(number) for number in s.numbers_in(paper) if len(number) > 5]
        # With the label 0, the gradient at z is the probability itself.
        assert mine.data["given"]["y"] == "0" or not any(abs(number - true["p"]) < 1e-6 for number in long)
    for mine in s.posed(TRIPLET, ["open", form], 10):
        assert "since" not in s.paper(mine)


@pytest.mark.parametrize(("source", "form"), [(PASSED_ON, "gaps"), (TRIPLET, ["open", "gaps"])])
def test_no_gap_follows_its_own_value(source, form):
    for mine in s.posed(source, form, 30):
        assert not re.search(r"= -?[\d.]+ = \{\\,\\boxed", s.paper(mine))


def test_a_gap_is_not_shared_by_values_that_are_equal_by_luck():
    source = question("a = {from=1, to=5}", "b = a + 1; c = 2*b - a - 1", "c")
    for mine in s.posed(source, "gaps", 5):  # c is always b, but only this once for each a
        assert mine.data["answers"][0]["gaps"][-1] == str(int(mine.data["given"]["a"]) + 1)
        assert len(re.findall(r"\?_", s.paper(mine))) == 1


def test_symbols_that_the_student_has_not_met_are_explained():
    paper = s.paper(s.posed(TRIPLET, ["open", "gaps"], 1)[0])
    assert (
        r"Here $\mathrm{near} = \sum_{i}(a_{i} - p_{i})^{2}$ and $\mathrm{far}$ is the squared distance"
        in paper
    )


def test_the_negative_of_a_hidden_answer_keeps_its_sign():
    source = question("a = {from=2, to=9}", "m = 3*a; d = -m; q = d + a; r = q^2", "m", "r")
    papers = [s.paper(mine) for mine in s.posed(source, ["open", "gaps"], 8)]
    assert all(r"d = -m = -{\,\boxed{m}\,} = {\,\boxed{-m}\,}" in paper for paper in papers)


def test_an_answers_digits_do_not_come_back_by_another_route():
    source = question("x = {from=1, to=9}; k = 1", "p = exp(-x/7); u = exp(-k*x/7); r = 3*u + x", "p", "r")
    for mine in s.posed(source, ["choice", "gaps"], 9):
        digits = f"{math.exp(-int(mine.data['given']['x']) / 7):.6f}"[:5]
        assert digits not in s.paper(mine).partition("**(b)**")[2]


def test_the_key_numbers_its_steps_as_the_paper_does():
    (mine,) = s.posed(s.THREE_PARTS, ["open", "gaps", "gaps"], 1)
    for part, solved in zip(mine.problem.parts[1:], mine.solution.parts[1:], strict=True):
        assert part.prompt[-1].start == solved.blocks[0].start == 1
