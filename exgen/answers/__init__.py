"""The kinds of answer. Each is a subclass of `exgen.plan.parts.Part`, which lists what a kind must do."""

from exgen.answers.class_number import DecimalClassPart, ExactClassPart, FormulaClassPart
from exgen.answers.concept import ClaimsPart, WrittenAnswerPart, WrittenOptionsPart, WrittenStatementPart
from exgen.answers.decimal import DecimalPart
from exgen.answers.exact import ExactPart
from exgen.answers.formula import FormulaPart
from exgen.answers.limit import LimitPart
from exgen.inputs import Input
from exgen.plan.build import build_plan
from exgen.plan.part_reader import Kinds
from exgen.plan.parts import Part
from exgen.plan.plan import Plan
from exgen.question.load import Question
from exgen.question.scenario import Options, Scenario
from exgen.scheme import KindName, PartScheme
from exgen.traps.forms import FORMS

# A part is of the first kind that can read it, so the special cases come before the general ones.
KINDS: Kinds = (
    ClaimsPart,
    WrittenStatementPart,
    WrittenOptionsPart,
    WrittenAnswerPart,
    LimitPart,
    FormulaClassPart,
    ExactClassPart,
    DecimalClassPart,
    FormulaPart,
    ExactPart,
    DecimalPart,
)
_BY_NAME = {kind.name: kind for kind in KINDS}


def make_plan(scenario: Scenario) -> Plan:
    return build_plan(scenario, KINDS)


def make_plans(question: Question, options: Options) -> list[Plan]:
    """One for each of the question's settings."""
    return [
        make_plan(Scenario(question, options, setting)) for setting in question.content.settings or [None]
    ]


def kind_named(name: KindName) -> type[Part]:
    """For a part of which only the mark scheme is left. Kinds that share a name share their class methods."""
    return _BY_NAME[name]


def input_for(scheme: PartScheme) -> Input:
    """What a student enters on a screen for a posed part."""
    expected = scheme.answers[-1]
    return FORMS[scheme.form].input(kind_named(expected.kind).input(expected))
