import re
from collections import defaultdict
from statistics import fmean

import pytest

from exgen.errors import ExgenError
from tests.support import LOGISTIC, flat, question, solved
from tests.traps import samples as s

NAMES = {
    "z": "z",
    r"\hat{y}": "p",
    "L": "L",
    r"\frac{\partial L}{\partial w}": "g",
    r"w_{\text{new}}": "w_new",
}
DOUBLING = """
[[claim]]
says = "Doubling the logits leaves the probabilities unchanged."
opposite = "Doubling the logits changes the probabilities."
holds = "at(p, z=2*z) == p"
why = "The logits are equal."
why_not = "The gaps widen."
"""


def judged(claim, given):
    """The kind of a claim about the logistic model, and its truth, from its words alone."""
    true = s.logistic(given)
    if found := re.fullmatch(r"\$(.+) (<|>|=|\\approx) (\S+)\$\.", claim):
        value, bound = true[NAMES[found[1]]], float(found[3])
        return found[2], {"<": value < bound, ">": value > bound}.get(found[2], abs(value - bound) < 5.1e-5)
    if found := re.fullmatch(
        r"If \$\\?(\w+)\$ alone changed from .* to \$(\S+)\$, \$(.+)\$ would be (\w+)\.", claim
    ):
        name = NAMES[found[3]]
        return found[4], (s.logistic(given, **{found[1]: found[2]})[name] > true[name]) == (
            found[4] == "higher"
        )
    verb = re.search("raises|lowers|increase(?= \\$)|decrease", claim)[0]
    if claim.startswith("Replacing"):
        return "step", (s.logistic(given, w=true["w_new"])["L"] > true["L"]) == (verb == "raises")
    return verb, (true["g"] > 0) == (verb in ("raises", "decrease"))


def test_every_automatic_claim_is_keyed_rightly_and_wording_tells_nothing():
    truths = defaultdict(list)
    for mine in (*s.posed(LOGISTIC, "select-all", 300), *s.posed(s.UPDATE, "select-all", 150)):
        (part,), (solution,) = mine.problem.parts, mine.solution.parts
        assert len(set(part.options)) == 4
        assert 1 <= len(solution.correct) <= 3
        for place, option in enumerate(part.options):
            kind, truth = judged(flat(option), mine.data["given"])
            assert truth == (place in solution.correct), flat(option)
            assert flat(solution.feedback[place]).startswith(f"{truth}. ")
            truths[kind].append(truth)
    assert {"<", ">", r"\approx", "higher", "lower", "raises", "decrease", "step"} <= truths.keys()
    assert all(0.35 < fmean(mine) < 0.65 for mine in truths.values() if len(mine) > 60)


def test_true_and_false_are_balanced():
    truths = []
    for mine in s.posed(s.LOSS, "true-false", 400):
        claim = flat(mine.problem.parts[0].prompt[-1].text).removeprefix("True or false? ")
        truths.append(judged(claim, mine.data["given"])[1])
        assert mine.solution.parts[0].correct == (0 if truths[-1] else 1,)
    assert 0.42 < fmean(truths) < 0.58


def test_a_step_can_be_too_long():
    source = question("w = 1; eta = 1.5", "L = w^2; w_new = w - eta*grad(L, w)", "w_new")
    verdicts = {
        (flat(option), place in mine.solution.parts[0].correct)
        for mine in s.posed(source, "select-all", 20)
        for place, option in enumerate(mine.problem.parts[0].options)
        if flat(option).startswith("Replacing")
    }
    assert {("raises" in text, right) for text, right in verdicts} == {(True, True), (False, False)}


def test_an_authors_claim_is_computed_for_the_drawn_numbers():
    source = question(
        "z = {from=1, to=2, shape=[2]}", "p = softmax(z)", extra=DOUBLING + '[[ask]]\nas = "true-false"'
    )
    seen = set()
    for mine in s.posed(source, None, 40):
        equal, unchanged = len(set(mine.data["given"]["z"])) == 1, "unchanged" in s.paper(mine)
        assert mine.solution.parts[0].correct == (int(equal != unchanged),)
        assert ("are equal" if equal else "widen") in flat(mine.solution.parts[0].answer)
        assert "softmax" in s.paper(mine)
        seen.add((equal, unchanged))
    assert len(seen) == 4


def test_what_a_claim_needs_is_stated():
    claim = '[[claim]]\nsays = "The step raises $w$."\nopposite = "Not so."\nholds = "w_new > w"\nwhy = "So."'
    papers = [s.paper(mine) for mine in s.posed(f"{LOGISTIC}\n{claim}", "select-all", 5)]
    assert all(r"\eta = 0.1" in paper and r"w_{\text{new}} = w - " in paper for paper in papers)


def test_a_claim_may_not_print_an_answer():
    with pytest.raises(ExgenError, match=r"claim\[1\].says: .* would print an answer"):
        solved(s.LOSS + '\n[[claim]]\nsays = "It is <<L>>."\nholds = true\nwhy = "So it is."')
