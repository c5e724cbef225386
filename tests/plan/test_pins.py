"""A page never states numbers that contradict a pinned formula."""

import pytest

import exgen
from tests.support import answers, question, solved

UNIT = "z = w*x + b; p = sigmoid(z); L = -ln(p); w_new = w - 0.1*grad(L, w)"


def pinned(given, find, pin="p = 0.02", top=""):
    return question(given, UNIT, find, top=top, extra=f"[pin]\n{pin}")


@pytest.mark.parametrize(
    "source",
    [
        pinned("w = {from=1, to=2, step=0.5}; x = 2; b = 0", "[w_new, z]"),
        pinned("w = 1; x = 2; b = 0", "L", top="text = 'With <<w=>>, <<x=>> and <<b=>>, <<p=>>.'"),
        pinned("w = 1; x = 2; b = 0", "L", top="text = 'The logit <<z=>> gives <<p=>>.'"),
        pinned("w = 1; x = 0; b = 3", "grad(L, w) + b"),  # no w can help, since it multiplies 0
        pinned("w = 1; x = 2; b = 0", "grad(L, z) + z", "p = 0.02\nz = 1"),
        pinned("w = 1; x = 2; b = 0", "grad(L, z)", "p = 1.5"),
    ],
)
def test_a_contradicted_pin_is_refused_with_a_remedy(source):
    with pytest.raises(exgen.ExgenError, match="p is pinned to a value") as refusal:
        solved(source)
    assert refusal.value.field == "pin.p"
    assert refusal.value.remedy


def test_a_pin_stands_while_some_given_behind_it_is_unstated():
    assert answers(pinned("w = 1; x = 2; b = 0", "w_new")) == ["1.1960"]  # 1 − 0.1(0.02 − 1)·2, and b is free


def test_a_pin_stands_on_the_flat_side_of_an_unstated_input():
    source = question("w = -9; x = 2", "a = relu(w*x); L = a^2", "grad(L, w)")
    assert answers(source, values={"a": 3}) == ["12.0000"]


def test_a_pin_stands_where_its_formula_is_not_on_the_page():
    source = question("w = 2", "L = w^2; g = grad(L, w); w_new = w - 0.1*g", "w_new")
    assert answers(source, values={"g": 5}) == ["1.5000"]


def test_the_draws_are_those_that_agree_with_the_pin():
    for variant in exgen.solve("backprop-neuron", values={"a": 5}, count=12).variants:
        w, x, b = (float(variant["given"][key]) for key in "wxb")
        assert w * x + b == 5


def test_fixed_numbers_outside_the_cell_must_still_agree_with_the_pin():
    with pytest.raises(exgen.ExgenError, match="a is pinned"):
        exgen.solve("backprop-neuron", cell="dead", values={"a": 5, "w": 2, "x": 2, "b": 2, "y": 1})
