"""Labels and classes follow the course, however they got their values."""

import pytest

import exgen
from tests.support import answers, question, solved

MARGIN = question("y = {choose=[0, 1]}; s = 2", "m = signed(y)*s", "m")
SIGNED, FROM_ZERO = {"labels": "signed"}, {"first_class": 0}


@pytest.mark.parametrize("value", [0, -1, {"choose": [0]}])
@pytest.mark.parametrize(("conventions", "printed"), [({}, "0"), (SIGNED, "-1")])
def test_either_negative_label_is_printed_as_the_course_has_it(value, conventions, printed):
    (variant,) = solved(MARGIN, values={"y": value}, conventions=conventions).variants
    assert (variant["given"]["y"], variant["answers"][0]["value"]) == (printed, "-2.0000")


@pytest.mark.parametrize(("value", "conventions"), [(2, {}), (-3, {}), (0.5, SIGNED)])
def test_a_value_that_is_no_label_is_refused(value, conventions):
    with pytest.raises(exgen.ExgenError, match="is not a label"):
        solved(MARGIN, values={"y": value}, conventions=conventions)


def test_a_label_that_a_part_assumes_or_alone_uses_follows_too():
    assumed = question("y = 1; s = 2", "m = signed(y)*s", 'find = "m"\nassume = { y = 0 }')
    assert answers(assumed, conventions=SIGNED) == ["-2.0000"]
    assert answers(question("y = 0; s = 2", "", "signed(y)*s"), conventions=SIGNED) == ["-2.0000"]


def test_a_class_that_a_part_assumes_follows_too():
    source = question("c = 1; p = [5, 6, 7]", "q = p[c]", 'find = "q"\nassume = { c = 2 }')
    assert answers(source, conventions=FROM_ZERO) == ["6.0000"]


@pytest.mark.parametrize("conventions", [{}, FROM_ZERO])
def test_a_class_that_is_only_compared_with_an_argmax_follows_too(conventions):
    source = question("c = 3; z = [1, 2, 5]", "k = argmax(z); hit = k == c", "hit")
    assert answers(source, conventions=conventions) == ["1.0000"]


@pytest.mark.parametrize("model", ["q = p[c]", "q = p @ onehot(c, 3)", "q = argmax(p) == c"])
@pytest.mark.parametrize(
    ("value", "conventions", "remedy"),
    [(0, {}, "1 to 3"), (3, FROM_ZERO, "0 to 2"), ({"from": 1, "to": 3}, FROM_ZERO, "0 to 2")],
)
def test_a_class_that_the_course_does_not_have_is_refused(model, value, conventions, remedy):
    with pytest.raises(exgen.ExgenError, match=f"(?s)there is no class.*numbered {remedy}"):
        solved(question("c = 1; p = [5, 6, 7]", model, "q"), values={"c": value}, conventions=conventions)
