"""When a search gives up, and what it then blames."""

import pytest

from exgen.answers import make_plans
from exgen.errors import ExgenError
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.variant.search import Search
from tests.support import question, solved

HUNDRED, MILLION = "x = {from=1, to=100}", "x = {from=1, to=1000000}"


def refusal(source):
    with pytest.raises(ExgenError) as caught:
        solved(source)
    return caught.value.cause


def test_a_search_gives_up_after_twenty_thousand_failed_conditions():
    assert "in 20,001 draws" in refusal(question(MILLION, "f = 2*x", "f", top='where = "x < 0"'))


def test_it_gives_up_sooner_on_a_check_that_always_fails():
    assert "in 51 draws" in refusal(question(MILLION, "f = 2*x", "f", extra="[[check]]\nholds = 'f < 0'"))


def test_the_last_condition_reached_is_blamed_even_if_an_earlier_one_fails_more_often():
    source = question(HUNDRED, "f = 2*x", "f", top='where = ["x > 90", "x > 200", "x > 300"]')
    assert refusal(source).endswith("in 10 of them the condition x > 200 does not hold")


@pytest.mark.parametrize(
    ("bound", "blamed"),
    [(66, "in 34 of them the check f < 0 fails"), (67, "in 67 of them the condition x > 67")],
)
def test_a_later_failure_is_blamed_once_it_is_over_half_as_common(bound, blamed):
    source = question(
        HUNDRED, "f = 2*x", "f", top=f'where = "x > {bound}"', extra="[[check]]\nholds = 'f < 0'"
    )
    assert blamed in refusal(source)


def test_every_draw_is_either_a_variant_or_counted_by_its_cause():
    (plan,) = make_plans(parse_question(question(HUNDRED, "f = 2*x", "f", top='where = "x > 90"')), Options())
    search = Search(plan, "any")
    assert sorted(variant.values["x"] for variant in search.variants()) == list(range(91, 101))
    assert search.tries == 100
    assert search.rejections.counts == {"the condition x > 90 does not hold": 90}
