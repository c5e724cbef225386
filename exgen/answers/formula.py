"""An answer that is a formula, as in "derive ∂L/∂w in terms of ŷ, y and x"."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from exgen.answers.computed import ComputedPart
from exgen.answers.decimal import DecimalPart
from exgen.document import Math, MistakeNote
from exgen.errors import CheckFailed
from exgen.formula.evaluate import Values
from exgen.formula.numbers import difference
from exgen.formula.plain import plain
from exgen.formula.tree import Node
from exgen.inputs import Input, TextInput
from exgen.memo import memoised
from exgen.narrate.data import Data, value_data
from exgen.narrate.numbers import EQUAL
from exgen.plan.derivation import Deriver
from exgen.plan.parts import PlannedPart
from exgen.plan.plan import Plan
from exgen.plan.symbolic import Symbolic
from exgen.scheme import Expected, IsAnswer
from exgen.traps.blanks import answer_appearance
from exgen.traps.distractors.option_value import OptionValue
from exgen.traps.formulas import candidates, wrong_formulas
from exgen.traps.offers import Offer, make_offer
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words, listed

_AGREEING_FIGURES = 25  # far more than any key prints, and far fewer than are computed
_DERIVE = {
    (): "ask.derive",
    ("manner",): "ask.derive_manner",
    ("name",): "ask.derive_name",
    ("name", "manner"): "ask.derive_name_manner",
}


@dataclass(frozen=True, kw_only=True)
class FormulaPart(ComputedPart):
    derived: Symbolic | None = None  # until the part is settled

    name = "formula"
    response = "formula"
    requests = _DERIVE

    def settled(self, deriver: Deriver) -> PlannedPart:
        derived = deriver.derive_for_paper(self)
        return replace(self, derived=derived) if derived else self.as_decimal()

    def following(self, deriver: Deriver, right: PlannedPart) -> PlannedPart:
        if not isinstance(right, FormulaPart):
            return self.as_decimal()
        return replace(self, derived=deriver.derive(self))

    def as_decimal(self) -> PlannedPart:
        return DecimalPart(self.ask, self.position, self.label, self.node, self.entry_names)

    @property
    def symbolic(self) -> Symbolic:
        assert self.derived, "a plan's parts are settled"
        return self.derived

    @property
    def computed_entries(self) -> Sequence[str]:
        return [*self.entry_names, *self.symbolic.entry_names]

    @property
    def terms(self) -> Sequence[str]:
        return self.symbolic.terms

    @property
    def withheld(self) -> Collection[str]:
        return self.symbolic.withheld

    def finish(self, answer: Answer, values: Values) -> None:
        for name, exact in zip(self.symbolic.entry_names, answer.exact, strict=True):
            if abs(difference(values[name], exact)) > (1 + abs(exact)) / 10**_AGREEING_FIGURES:
                raise CheckFailed("the formula disagrees with the working", field=f"ask[{self.position + 1}]")

    def manner(self, plan: Plan, precision: Sentence | None) -> Sentence | None:
        symbols = [Math(plan.symbol(term).whole) for term in self.terms]
        return Sentence("precision.in_terms_of", symbols=listed(symbols)) if symbols else None

    @property
    def final_formulas(self) -> Sequence[Node]:
        return self.symbolic.substituted, self.symbolic.formula

    def right_side(self, variant: Variant, answer: Answer) -> str:
        return f"{EQUAL} {variant.plan.printer(self.symbolic.formula)}"

    def data(self, variant: Variant, answer: Answer) -> Data:
        return value_data(answer) | {"formula": plain(self.symbolic.formula)}

    def expected(self, answer: Answer, notes: Sequence[MistakeNote], data: Data) -> Expected:
        return Expected(self.position, self.name, self.shape, formula=data["formula"])

    def judge(self, answer: Answer, claimed: IsAnswer) -> bool | None:
        """Two formulas that are written differently may still be equal, so other text decides nothing."""
        return claimed.formula == plain(self.symbolic.formula) or super().judge(answer, claimed)

    @classmethod
    def summary(cls, data: Data) -> object:
        return data["formula"]

    @classmethod
    def input(cls, expected: Expected) -> Input:
        return TextInput()

    def offers(
        self,
        variant: Variant,
        answer: Answer,
        rng: SeededRandom,
        words: Words,
        wrong: list[OptionValue] | None,
    ) -> list[Offer]:
        plan, offers = variant.plan, []
        right, *others = candidates(plan, self.position, self.symbolic.formula)
        for formula in (right, *wrong_formulas(right, others, rng)):
            tex, asserts = plan.printer(formula.node), IsAnswer(formula=plain(formula.node))
            mistakes = [formula.mistake] if formula.mistake else []
            offer = make_offer(variant, self.position, tex, asserts, mistakes, words)
            says = formula.says.text(words) if formula.says else ()
            offers.append(offer._replace(feedback=(*offer.feedback, *says)))
        return offers

    def answer_in_working(self, answer: Answer) -> Node:
        return self.symbolic.formula

    def is_spoilt(self, variant: Variant, wrong: Variant) -> bool:
        right, mistaken = variant.answers[self.position], wrong.answers[self.position]
        if answer_appearance(variant, right) == answer_appearance(wrong, mistaken):
            return False
        # A patched model may only write the right formula another way, so its value must differ too.
        is_patched = wrong.plan.model is not variant.plan.model
        return not is_patched or right.key != mistaken.key or not any(right.key)

    def wrong_conclusions(self, variant: Variant, rng: SeededRandom) -> Iterator[tuple[Variant, Sentence]]:
        for formula in rng.shuffled(candidates(variant.plan, self.position, self.symbolic.formula)[1:]):
            if formula.says:
                plan = _concluding(variant.plan, self.position, formula.node)
                answers = list(variant.answers)
                answers[self.position] = replace(answers[self.position], part=plan.parts[self.position])
                yield replace(variant, plan=plan, answers=answers), formula.says


@memoised
def _concluding(plan: Plan, position: int, formula: Node) -> Plan:
    """The plan of a student who ends one part on another formula."""
    part = plan.parts[position]
    assert isinstance(part, FormulaPart)
    return plan.with_part(replace(part, derived=part.symbolic._replace(formula=formula)))
