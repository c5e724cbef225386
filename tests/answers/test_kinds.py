"""Each kind of answer is one class, and nothing else asks which a part has."""

import inspect
from typing import get_args

import pytest

from exgen import answers
from exgen.answers import KINDS, input_for, kind_named, make_plans
from exgen.answers.computed import ComputedPart
from exgen.document import plain_text
from exgen.export import Pool, export
from exgen.inputs import LimitInput, NumberInput, OptionInput, TextInput
from exgen.practice.variant import variant_html
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.render.html import HtmlWriter
from exgen.scheme import Expected, IsAnswer, KindName
from exgen.traps import pose
from exgen.traps.offers import make_offer
from exgen.variant.stream import Stream
from exgen.words import BUILT_IN_WORDS

MODEL = """
title = "Thirds"
[given]
x = 2
z = [1, 5, 3]
[model]
u = "x/3"
f = "u^2"
[[claim]]
says = "It is positive."
holds = "f > 0"
why = "It is a square."
opposite = "It is negative."
[[ask]]
"""


def variant_of(ask):
    return Stream(make_plans(parse_question(MODEL + ask), Options()), 0)[0]


def test_every_kind_has_every_verb_and_a_name_that_a_record_can_store():
    assert not [kind for kind in KINDS if inspect.isabstract(kind)]
    assert {kind.name for kind in KINDS} == set(get_args(KindName))


def test_kinds_that_share_a_name_are_alike_once_only_the_name_is_left():
    for kind in KINDS:
        named = kind_named(kind.name)
        assert kind.is_computed == named.is_computed
        assert (kind.input.__func__, kind.summary.__func__) == (named.input.__func__, named.summary.__func__)


@pytest.mark.parametrize(
    ("ask", "kind", "summary", "entered"),
    [
        ('find = "f"', "DecimalPart", "0.4444", NumberInput()),
        ('find = "f"\nanswer = "exact"', "ExactPart", "4/9", NumberInput(is_exact=True)),
        ('find = "grad(f, u)"\nin_terms_of = ["u"]', "FormulaPart", "2*u", TextInput()),
        ('find = "limit(1/f, x, 0)"', "LimitPart", "inf", LimitInput("inf")),
        ('find = "limit(exp(x), x, 1)"', "LimitPart", "exp(1)", TextInput()),
        ('find = "argmax(z)"', "DecimalClassPart", "2", NumberInput()),
        ('find = "argmax(z)"\nanswer = "exact"', "ExactClassPart", "2", NumberInput(is_exact=True)),
        ('text = "Why?"\nkey = "Because."', "WrittenAnswerPart", "Because.", TextInput()),
        ('text = "It is."\nkey = false', "WrittenStatementPart", None, OptionInput(several=False)),
        (
            'text = "Which?"\nright = "a"\nwrong = ["b"]',
            "WrittenOptionsPart",
            None,
            OptionInput(several=False),
        ),
        ('as = "true-false"', "ClaimsPart", None, OptionInput(several=False)),
    ],
)
def test_an_ask_is_read_as_its_kind(ask, kind, summary, entered):
    variant = variant_of(ask)
    (part,), posed = variant.plan.parts, pose(variant)
    assert type(part).__name__ == kind
    assert part.summary(posed.data["answers"][0]) == summary
    assert input_for(posed.scheme[0]) == entered


@pytest.mark.parametrize(
    ("ask", "claimed", "verdict"),
    [
        ('find = "f"', IsAnswer(("0.4444",)), True),
        ('find = "f"', IsAnswer(("0.6667",)), False),
        ('find = "f"', IsAnswer(("0.4444", "0.4444")), False),
        ('find = "f"', IsAnswer(formula="u^2"), None),
        ('find = "grad(f, u)"\nin_terms_of = ["u"]', IsAnswer(formula="2*u"), True),
        ('find = "grad(f, u)"\nin_terms_of = ["u"]', IsAnswer(formula="u + u"), None),
        ('find = "limit(1/f, x, 0)"', IsAnswer(formula="inf"), True),
        ('find = "limit(1/f, x, 0)"', IsAnswer(("0",)), False),
    ],
)
def test_a_kind_judges_a_claimed_answer(ask, claimed, verdict):
    (answer,) = variant_of(ask).answers
    assert answer.part.judge(answer, claimed) is verdict


class SignPart(ComputedPart):
    """A label: whether a value is positive or negative."""

    name, response, amounts = "sign", "words", ()

    @classmethod
    def read(cls, reader):
        return cls(*reader.value) if reader.ask.id == "sign" else None

    @property
    def worked_entries(self):
        return self.entry_names

    def labels(self, answer):
        """The right one first."""
        return ["positive", "negative"] if answer.exact[0] > 0 else ["negative", "positive"]

    def right_side(self, variant, answer):
        return rf"\text{{ is {self.labels(answer)[0]}}}"

    def data(self, variant, answer):
        return {"value": self.labels(answer)[0], "accept": None, "mistakes": {}}

    def expected(self, answer, notes, data):
        return Expected(self.position, self.name, formula=data["value"])

    @classmethod
    def input(cls, expected):
        return TextInput()

    def offers(self, variant, answer, rng, words, wrong):
        return [
            make_offer(variant, self.position, rf"\text{{{label}}}", IsAnswer(formula=label), (), words)
            for label in self.labels(answer)
        ]

    def has_enough_options(self, count, usual):
        return count == 2


def test_a_new_kind_is_one_class(monkeypatch):
    monkeypatch.setattr(answers, "KINDS", (SignPart, *KINDS))
    variant = variant_of('find = "f - 1"\nid = "sign"')
    posed = {form: pose(variant, form) for form in ("open", "choice", "true-false", "gaps")}
    assert "is negative" in plain_text(posed["open"].solution.parts[0].answer)
    chosen = posed["choice"].data["answers"][0]
    assert sorted(chosen["options"]) == ["negative", "positive"]
    assert chosen["options"][chosen["correct"]] == "negative"
    assert posed["gaps"].data["answers"][0]["gaps"][-1] == "-5/9"
    pools = [Pool(form, (one,)) for form, one in posed.items()]
    (moodle,) = export("moodle", "Signs", pools).files.values()
    assert (moodle.count(b'type="essay"'), moodle.count(b'type="multichoice"')) == (2, 2)
    assert variant_html(HtmlWriter(BUILT_IN_WORDS), posed["choice"], "sign").count('type="radio"') == 2
