"""Which mistakes may put a draw off. A new built-in one may not, since it would change people's papers."""

from exgen.answers import make_plans
from exgen.formula.tree import name, times
from exgen.plan import mistakes
from exgen.plan.common_mistakes import CommonMistake
from exgen.question.load import load_question, shipped
from exgen.question.scenario import Options
from exgen.words import Sentence
from tests.support import question, solved

RELEASED_KINDS = (
    *("forgot-input", "dropped-slope-of-", "kept-cancelled-factor", "missed-path-", "flipped-sign"),
    *("stepped-uphill", "forgot-rate", "missed-transpose-at-", "lost-two", "lost-half", "sum-for-mean"),
    *("log10-for-ln", "ln-for-log2"),
)
TRIPLE = question("x = {from=1, to=9}", "f = 3*x", "f")


def with_a_new_mistake(monkeypatch, **keywords):
    """It multiplies by x once more, so x = 1 hides it."""
    mistake = CommonMistake(
        "extra-x", Sentence("mistakes.stepped_uphill"), "f", lambda right: times(right, name("x")), **keywords
    )
    monkeypatch.setattr(mistakes, "find_common_mistakes", lambda *_: [mistake])


def order(source):
    return [variant["given"]["x"] for variant in solved(source, count=9).variants]


def test_a_new_built_in_mistake_is_marked_but_moves_no_draw(monkeypatch):
    before = order(TRIPLE)
    assert before[-1] != "1"
    with_a_new_mistake(monkeypatch)
    assert order(TRIPLE) == before
    assert solved(TRIPLE, values={"x": 2}).variants[0]["answers"][0]["mistakes"] == {"extra-x": "12.0000"}


def test_a_mistake_that_steers_puts_off_the_draw_that_hides_it(monkeypatch):
    assert order(TRIPLE + '\n[mistakes.mine]\nsays = "No."\nchange = {f = "3*x*x"}')[-1] == "1"
    with_a_new_mistake(monkeypatch, steers=True)
    assert order(TRIPLE)[-1] == "1"


def test_only_a_mistake_that_steers_adds_a_figure_to_keep_it_out(monkeypatch):
    # With 7 figures, 266.6669 ± 0.0002 holds the mistake's 266.6671.
    source = question("x = 1.0000008", "f = x/0.00375", "f")
    for steers, figures in [(False, 7), (True, 8)]:
        with_a_new_mistake(monkeypatch, steers=steers)
        assert solved(source).variants[0]["keep_figures"] == figures


def test_only_the_released_kinds_of_built_in_mistake_steer():
    plans = (plan for id in shipped("questions") for plan in make_plans(load_question(id), Options()))
    for mistake in (mistake for plan in plans for mistake in plan.mistakes):
        assert mistake.steers == (mistake.authored or mistake.name.startswith(RELEASED_KINDS)), mistake.name
