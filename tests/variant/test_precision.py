"""The places that an answer is asked to, and the mistakes that are rounded to them. All by hand."""

import pytest

from tests.variant.samples import ask, marking, mistake, mistakes, variant_of

TINY_STEP = "w = 0.5; g = 0.00003", "f = w - g"


def test_an_answer_that_a_given_would_pass_for_gets_more_places():
    assert marking(variant_of(*TINY_STEP, "f"))[1] == "0.499970"


def test_only_that_part_gets_them():
    assert variant_of(*TINY_STEP, "3*w", "f", "5*w").precision.places == (4, 6, 4)


@pytest.mark.parametrize(
    ("options", "places", "key"), [({}, 4, "0.5000"), ({}, None, "0.499970"), ({"figures": 3}, None, "0.500")]
)
def test_a_printed_paper_that_says_how_to_round_is_followed(options, places, key):
    assert marking(variant_of(*TINY_STEP, ask(**options), stated=(0, places)))[1] == key


@pytest.mark.parametrize(("options", "wrong"), [({"decimals": 2}, "142.86"), ({"figures": 2}, "140")])
def test_a_mistake_is_rounded_as_the_key_is(options, wrong):
    variant = variant_of("x = 1", "f = x/3", ask(**options), extra=mistake("1000*x/7"))
    assert mistakes(variant) == {"wrong": wrong}


def test_a_mistake_that_gives_no_number_is_left_out_and_the_others_stay():
    other = '\n[mistakes.other]\nsays = "No."\nchange = {f = "x/4"}'
    variant = variant_of("x = 1", "f = x/3", "f", extra=mistake("ln(x - 2)") + other)
    assert mistakes(variant) == {"other": "0.2500"}
