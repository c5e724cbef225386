"""The kinds of answer. Each is a subclass of `exgen.plan.parts.PlannedPart`, which lists what a kind must do."""

from exgen.answers.class_number import DecimalClassPart, ExactClassPart, FormulaClassPart
from exgen.answers.concept import ClaimsPart, WrittenAnswerPart, WrittenOptionsPart, WrittenStatementPart
from exgen.answers.decimal import DecimalPart
from exgen.answers.exact import ExactPart
from exgen.answers.formula import FormulaPart
from exgen.answers.limit import LimitPart
from exgen.inputs import Input
from exgen.narrate.data import Data
from exgen.plan.build import build_plan
from exgen.plan.part_reader import Kinds
from exgen.plan.parts import PlannedPart
from exgen.plan.plan import Plan
from exgen.question.load import Question
from exgen.question.scenario import Options, Scenario
from exgen.scheme import KindName, PartScheme
from exgen.traps.forms import FORMS
from exgen.words import Words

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


def make_plan(scenario: Scenario) -> Plan:
    return build_plan(scenario, KINDS)


def make_plans(question: Question, options: Options) -> list[Plan]:
    """One for each of the question's settings."""
    return [
        make_plan(Scenario(question, options, setting)) for setting in question.content.settings or [None]
    ]


def kind_named(name: KindName) -> type[PlannedPart]:
    """For a part of which only the mark scheme is left. Kinds that share a name share their class methods."""
    return next(kind for kind in KINDS if kind.name == name)


def input_for(scheme: PartScheme) -> Input:
    """What a student enters on a screen for a posed part."""
    expected = scheme.answers[-1]
    return FORMS[scheme.form].input(kind_named(expected.kind).input(expected))


def summary_of(scheme: PartScheme, data: Data, words: Words) -> str:
    """A posed part's key in one short line of plain text. `data` is its JSON."""
    answer = kind_named(scheme.answers[-1].kind).summary(data)
    return FORMS[scheme.form].summary(scheme, _in_brackets(answer), words)


def _in_brackets(value: object) -> str:
    return f"[{', '.join(map(_in_brackets, value))}]" if isinstance(value, list) else str(value)
