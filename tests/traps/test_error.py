import re
from collections import Counter

import pytest

from exgen.errors import ExgenError
from tests.support import LOGISTIC, flat, question
from tests.traps import samples as s


@pytest.mark.parametrize(
    "source", [LOGISTIC, s.THREE_PARTS, s.WHOLE, s.LAYER, s.SOFTMAX, s.DEAD, s.ZERO_ERROR]
)
def test_one_step_is_wrong_and_the_layout_is_the_right_ones(source):
    for mine, right in zip(s.posed(source, "error", 25), s.posed(source, "open", 25), strict=True):
        error = mine.data["answers"][0]["error"]
        shown = s.steps_in(mine.problem.parts[0].prompt)
        worked = [step for part in right.solution.parts for step in s.steps_in(part.blocks)]
        assert [step.title for step in shown] == [step.title for step in worked]
        assert not any(step.why for step in shown)
        assert shown[error["step"] - 1].blocks != worked[error["step"] - 1].blocks
        assert s.steps_in(mine.solution.parts[0].blocks) == worked[error["step"] - 1 :]
        assert flat(mine.solution.parts[0].answer).startswith(f"Step {error['step']} is wrong.")
        # A wrong formula is worked correctly, and a slip of arithmetic spoils its own line alone.
        miscalculated = "miscalculated" in flat(mine.solution.parts[0].answer)
        assert sum(not s.survives(line) for line in error["lines"]) == miscalculated


def test_the_working_ends_on_a_wrong_answer_and_the_step_varies():
    steps, named = Counter(), set()
    for mine in s.posed(LOGISTIC, "error", 200):
        error = mine.data["answers"][0]["error"]
        ending = s.steps_in(mine.problem.parts[0].prompt)[-1].blocks[-1].chain[-1][1]
        assert abs(float(ending) - s.logistic(mine.data["given"])["g"]) > 5e-5
        steps[error["step"]] += 1
        named.add(error["mistake"])
    assert len(steps) >= 4
    assert max(steps.values()) < 75
    assert {"forgot-input", "flipped-sign", None} <= named


def test_a_derivation_goes_wrong_in_different_steps():
    posed = s.posed(LOGISTIC, "error", 30, "formula")
    assert len({mine.data["answers"][0]["error"]["step"] for mine in posed}) >= 3
    assert not any(r"= (\hat{y} - y)x" in s.paper(mine) for mine in posed)


def test_parts_merge_with_their_points():
    (mine,) = s.posed(s.THREE_PARTS, "error", 1)
    assert [(part.label, part.points, part.response) for part in mine.problem.parts] == [("", 3, "words")]
    assert len(mine.solution.parts) == len(mine.data["answers"]) == 1


@pytest.mark.parametrize("others", ["open", "gaps"])
def test_another_parts_answer_stays_hidden(others):
    for mine in s.posed(s.THREE_PARTS, [others, others, "error"], 30):
        gradient = abs(s.logistic(mine.data["given"])["g"])
        long = [number for number in s.numbers_in(s.paper(mine)) if len(number) > 5]
        assert not any(abs(float(number) - gradient) < 1e-5 for number in long)


def test_a_part_with_nothing_to_get_wrong_is_refused():
    with pytest.raises(ExgenError, match=r"ask\[1\]: no step"):
        s.posed(question("p = 0.5", "L = -ln(p)", "limit(L, p, 0)"), "error", 1)


def test_a_value_that_is_only_copied_is_never_miscalculated():
    source = question("k = {from=2, to=9}; w = {from=2, to=9}", "P = w^2; L = k*P + w", "grad(L, w)")
    for mine in s.posed(source, "error", 40):
        assert not re.search(r"= \d+ = \d+\n", s.paper(mine))


def test_merged_parts_keep_each_accepted_range():
    (mine,) = s.posed(s.THREE_PARTS, "error", 1)
    assert re.fullmatch(r"\(a\) Accept .*\(b\) Accept .*\(c\) Accept .*", flat(mine.solution.parts[0].accept))


def test_a_part_that_puts_claims_can_stand_beside_a_wrong_working():
    """The claim's condition has a made-up name, which the mistake's model lacks."""
    source = question(
        "w = {from=2, to=9}; x = {from=2, to=9}",
        "u = w*x + 1; L = u^2",
        "grad(L, w)",
        extra='[[claim]]\nsays = "L is large."\nopposite = "L is small."\nholds = "L > 400"\nwhy = "Square u."',
    )
    posed = s.posed(source + '\n[[ask]]\nas = "true-false"', "error", 20)
    mistakes = {one.data["answers"][0]["error"]["mistake"] for one in posed}
    assert {"flipped-sign", "lost-two", "forgot-input"} & mistakes
