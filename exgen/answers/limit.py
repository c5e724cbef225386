"""An answer that is a limit, as in "find the limit of L as z goes to −∞"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from exgen.answers.computed import ComputedPart
from exgen.document import MistakeNote
from exgen.formula.evaluate import Values
from exgen.formula.plain import plain
from exgen.formula.tree import ONE, ZERO, Node, minus, name, names, number, owner, replace
from exgen.inputs import Input, LimitInput, TextInput
from exgen.narrate.data import Data
from exgen.narrate.numbers import EQUAL, limit_sign, limit_value
from exgen.narrate.steps.kinds import LIMIT, StepHeading
from exgen.narrate.steps.lines import LimitOf, LimitValue, PartSymbol, Side, SideKind, WorkedLine, WorkedStep
from exgen.plan import calculus
from exgen.plan.limits import INFINITY, Limit
from exgen.plan.part_reader import PartReader
from exgen.plan.parts import PlannedPart
from exgen.plan.plan import Plan
from exgen.scheme import Expected, IsAnswer
from exgen.traps.distractors.option_value import OptionValue
from exgen.traps.offers import Offer, make_offer
from exgen.traps.posed_part import OPTIONS, SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import Words

_TYPEABLE = re.compile(r"-?(inf|[0-9]+([./][0-9]+)?)")
_USUAL_LIMITS = (ZERO, ONE, INFINITY, minus(INFINITY), minus(ONE))


@dataclass(frozen=True, kw_only=True)
class LimitPart(ComputedPart):
    limit: Limit

    name = "limit"
    response = "formula"

    @classmethod
    def read(cls, reader: PartReader) -> PlannedPart | None:
        limit = reader.limit()
        return cls(*reader.about(limit.of), limit=limit) if limit else None

    @property
    def computed_entries(self) -> Sequence[str]:
        return [*names(self.limit.formula), self.limit.variable]

    @property
    def stated_entries(self) -> Sequence[str]:
        return [name for name in names(self.limit.formula) if name != self.limit.variable]

    @property
    def deciding_entries(self) -> Sequence[str]:
        """Where the variable stands decides from which side the limit is taken."""
        return [self.limit.variable]

    @property
    def subjects(self) -> Sequence[str]:
        return list(map(owner, names(self.node)))

    def finish(self, answer: Answer, values: Values) -> None:
        answer.expression = self.limit.value(values)

    def called(self, plan: Plan) -> str:
        """The author's words are for the quantity, and not for its limit."""
        return ""

    def symbol(self, variant: Variant) -> str:
        return f"{limit_sign(variant.plan, self.limit, variant.values)} {super().symbol(variant)}"

    def final_steps(self, variant: Variant, answer: Answer) -> list[WorkedStep]:
        formula = calculus.tidy(self.limit.substituted(variant.values))
        sides = (
            Side(SideKind.SUBSTITUTION, LimitOf(self.limit, formula)),
            Side(SideKind.RESULT, self.answer_in_working(answer)),
        )
        return [WorkedStep(StepHeading(LIMIT), (WorkedLine(PartSymbol(self), sides),))]

    def right_side(self, variant: Variant, answer: Answer) -> str:
        return f"{EQUAL} {limit_value(_value(answer))}"

    def data(self, variant: Variant, answer: Answer) -> Data:
        value = _as_text(_value(answer))
        return {"value": value, "accept": [value, value], "mistakes": {}}

    def expected(self, answer: Answer, notes: Sequence[MistakeNote], data: Data) -> Expected:
        return Expected(self.position, self.name, self.shape, formula=data["value"])

    def judge(self, answer: Answer, claimed: IsAnswer) -> bool | None:
        return claimed.formula == _as_text(_value(answer)) or super().judge(answer, claimed)

    @classmethod
    def input(cls, expected: Expected) -> Input:
        return LimitInput(expected.formula) if _TYPEABLE.fullmatch(expected.formula) else TextInput()

    def offers(
        self,
        variant: Variant,
        answer: Answer,
        rng: SeededRandom,
        words: Words,
        wrong: list[OptionValue] | None,
    ) -> list[Offer]:
        right, others = _value(answer), list(_USUAL_LIMITS)
        if right not in others:  # it must not be the only one that stands out
            others += [minus(right), number(2)]
        limits = list(dict.fromkeys([right, *rng.shuffled(others)]))[:OPTIONS]
        return [
            make_offer(
                variant, self.position, limit_value(limit), IsAnswer(formula=_as_text(limit)), (), words
            )
            for limit in limits
        ]

    def answer_in_working(self, answer: Answer) -> LimitValue:
        return LimitValue(_value(answer))


def _value(answer: Answer) -> Node:
    assert answer.expression, "a variant's answers are finished"
    return answer.expression


def _as_text(limit: Node) -> str:
    return plain(replace(limit, {INFINITY: name("inf")}))
