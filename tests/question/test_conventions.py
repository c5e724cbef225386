import pytest

from tests.support import answers, question, solved, statement

MOMENTUM = """[repeat]
times = 2
[repeat.each]
L = "w^2/2"
v = "velocity(v, grad(L, w), 0.9, 0.1)"
w = "moved(w, v, 0.1)"
"""


@pytest.mark.parametrize(
    ("convention", "given", "formula", "values"),
    [
        (
            "squared_error",
            "e = [1, 3]",
            "squared_error(e)",
            {"mean": 5, "half-mean": 2.5, "sum": 10, "half-sum": 5},
        ),
        ("logarithm", "p = 8", "logb(p)", {"ln": 2.0794, "log2": 3}),
        ("labels", "y = 0", "signed(y) + 10*binary(y) + 100*y", {"zero-one": -1, "signed": -101}),
        ("first_class", "p = [5, 6, 7]; c = 3", "p[c] + 10*c + 100*argmax(p)", {1: 337, 0: 227}),
        ("l2_penalty", "w = [1, 3]", "l2_penalty(2, w, 5)", {"half": 10, "plain": 20, "half-mean": 2}),
        ("dropout", "p = 0.2", "keep_probability(p)", {"drop": 0.8, "keep": 0.2}),
        ("hinge", "m = [0, 1, 5]", "multiclass_hinge(m)", {"sum": 6, "mean": 2, "max": 5}),
    ],
)
def test_a_convention_changes_the_answer_and_is_stated(convention, given, formula, values):
    source = question(given, f"f = {formula}", "f")
    closings = set()
    for option, value in values.items():
        result = solved(source, conventions={convention: option})
        assert float(result.variants[0]["answers"][0]["value"]) == value
        closings.add(statement(result).splitlines()[-1].split("working.")[-1])
    assert len(closings) == len(values)


@pytest.mark.parametrize(
    ("option", "value"), [("velocity", "0.7200"), ("accumulate", "0.7200"), ("average", "0.9711")]
)
def test_momentum(option, value):
    assert answers(
        question("w = 1; v = 0", "", "w_last", extra=MOMENTUM), conventions={"momentum": option}
    ) == [value]


def test_row_vectors_transpose_the_weights_and_the_steps():
    source = question(
        "W = [[1, 2, 3], [4, 5, 6]]; x = [1, 0, 2]", "z = linear(W, x); L = sum(z^2)/2", "z", "grad(L, W)"
    )
    result = solved(source, conventions={"vectors": "rows"})
    z, gradient = (answer["value"] for answer in result.variants[0]["answers"])
    assert z == ["7.0000", "16.0000"]
    assert gradient == [["7.0000", "16.0000"], ["0.0000", "0.0000"], ["14.0000", "32.0000"]]
    assert r"\mathbf{z} = \mathbf{x} \mathbf{W}" in statement(result)


def test_a_convention_that_does_not_matter_is_not_stated():
    assert "averaged" not in statement(
        solved(question("x = 2", "f = x^2", "f"), conventions={"squared_error": "mean"})
    )


def test_a_question_can_restate_itself_under_an_option():
    source = question("x = 2", "f = x", "f", extra="[under.labels.signed]\nmodel.f = '-x'")
    assert answers(source) + answers(source, conventions={"labels": "signed"}) == ["2.0000", "-2.0000"]


def test_decimal_commas_reach_the_page_but_not_the_json():
    result = solved(question("v = [4.4, 0]", "f = sum(v)", "f"), conventions={"decimal": "comma"})
    assert "4{,}4;" in result.text()
    assert result.variants[0]["given"]["v"] == ["4.4", "0"]


@pytest.mark.parametrize(
    ("find", "from_one", "from_zero"),
    [
        ("argmax(z)", 2, 1),
        ("argmin(z)", 1, 0),
        ("z[c] + 10*c", 37, 27),
        ("onehot(c, 3) @ z + 10*c", 37, 27),
        ("(argmax(z) == c) + 10*c", 30, 20),
    ],
)
def test_a_class_that_only_a_part_uses_is_numbered_the_courses_way(find, from_one, from_zero):
    source = question("z = [5, 9, 7]; c = 3", "", find)
    for first, expected in ((1, from_one), (0, from_zero)):
        result = solved(source, conventions={"first_class": first})
        assert float(result.variants[0]["answers"][0]["value"]) == expected
        assert f"numbered from {first}" in result.text()
