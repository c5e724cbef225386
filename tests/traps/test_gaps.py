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


def test_an_open_parts_answer_is_a_boxed_letter():
    (mine,) = s.posed(s.THREE_PARTS, ["open", "open", "gaps"], 1)
    assert r"\boxed{\text{(b)}}" in s.paper(mine)
    assert "A boxed letter" in s.paper(mine)
