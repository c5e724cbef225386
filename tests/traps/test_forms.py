"""Each form is one entry in one table."""

import pytest
from msgspec import structs

from exgen.answers import input_for, make_plans, summary_of
from exgen.document import plain_text
from exgen.export import Pool, export
from exgen.inputs import NumberInput, OptionInput, TextInput
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.scheme import FORM_NAMES
from exgen.traps import pose
from exgen.traps.forms import FORMS
from exgen.traps.forms.open import Open
from exgen.traps.reissue import corrected
from exgen.variant.stream import Stream
from exgen.words import BUILT_IN_WORDS

LINE = """
title = "A line"
[given]
w = 3
x = 5
y = 4
[model]
z = "w*x + 1"
L = "(z - y)^2"
[[ask]]
find = "L"
"""


def variant_of(source=LINE):
    return Stream(make_plans(parse_question(source), Options()), 0)[0]


def summary(posed):
    return summary_of(posed.scheme[0], posed.data["answers"][0], BUILT_IN_WORDS)


def test_the_table_has_each_form_that_a_file_can_name():
    assert sorted(FORMS) == sorted(FORM_NAMES)


@pytest.mark.parametrize("name", FORM_NAMES)
def test_a_form_declares_all_that_it_adds_to_the_json(name):
    posed, in_the_open = pose(variant_of(), name), pose(variant_of())
    added = posed.data["answers"][0].keys() - in_the_open.data["answers"][0].keys() - {"form"}
    assert posed.scheme[0].form == name
    assert added == set(FORMS[name].data_fields) - {"exact_options"}


@pytest.mark.parametrize(
    ("name", "entered"),
    [
        ("open", NumberInput()),
        ("gaps", NumberInput(skips_gaps=True)),
        ("error", TextInput()),
        ("choice", OptionInput(several=False)),
        ("true-false", OptionInput(several=False)),
        ("select-all", OptionInput(several=True)),
    ],
)
def test_what_a_student_enters(name, entered):
    assert input_for(pose(variant_of(), name).scheme[0]) == entered


def test_the_table_of_answers():
    posed = {name: pose(variant_of(), name) for name in FORM_NAMES}
    assert summary(posed["open"]) == "144.0000"
    assert summary(posed["gaps"]) == "16; 144"
    assert summary(posed["error"]).lower() == f"step {posed['error'].scheme[0].wrong_step}: 144.0000"
    assert summary(posed["choice"]) == "ABCD"[posed["choice"].data["answers"][0]["options"].index("144.0000")]


@pytest.mark.parametrize("name", ["gaps", "error", "choice"])
def test_a_part_that_no_longer_fits_is_left_to_be_marked_by_hand(name):
    printed, mended = pose(variant_of(), name), variant_of(LINE.replace("+ 1", "+ 1000"))
    posed, stand_ins = corrected(mended, pose(mended, name), printed, (), BUILT_IN_WORDS)
    assert posed.problem == printed.problem and posed.scheme[0].by_hand == FORMS[name].why_by_hand
    assert "1022121" in plain_text(stand_ins[0].answer).replace(r"\,", "")


class Estimate(Open):
    """The answer, after a guess at it."""

    name = "estimate"

    def pose(self, posing, part):
        part = part.with_sentence(("First write down a guess.",))
        return part._replace(scheme=structs.replace(part.scheme, form=self.name))

    def summary(self, scheme, answer, words):
        return f"guess, then {answer}"

    def input(self, open_input):
        return TextInput()


def test_a_new_form_is_one_entry(monkeypatch):
    monkeypatch.setitem(FORMS, "estimate", Estimate())
    posed = pose(variant_of(), "estimate")
    assert plain_text(posed.problem.parts[0].prompt[-1].text).endswith("First write down a guess.")
    assert summary(posed) == "guess, then 144.0000"
    (moodle,) = export("moodle", "Guesses", [Pool("Line", (posed,))]).files.values()
    assert b'type="essay"' in moodle and b"First write down a guess." in moodle
