"""An answer that is rounded to some decimal places or significant figures, as in ŷ ≈ 0.6225."""

from exgen.answers.number import NumberPart, as_entries
from exgen.document import Math, Text
from exgen.formula.printed import literal
from exgen.inputs import Input, NumberInput
from exgen.narrate.numbers import ABOUT, EQUAL, decimal_tex
from exgen.plan.mistakes import PlannedMistake
from exgen.scheme import Expected, IsAnswer
from exgen.traps.distractors.option_value import OptionValue
from exgen.traps.offers import Offer, make_offer
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words


class DecimalPart(NumberPart):
    name = "decimal"
    is_rounded = True

    def precision(self, answer: Answer) -> Sentence | None:
        if self.ask.figures:
            return Sentence("precision.significant_figures", count=self.ask.figures)
        if places := answer.asked_places:
            return Sentence("precision.places", count=places)
        return Sentence("precision.whole")

    def right_side(self, variant: Variant, answer: Answer) -> str:
        return f"{EQUAL if answer.key == answer.exact else ABOUT} {decimal_tex(variant, answer)}"

    def accepted_text(self, variant: Variant, answer: Answer, words: Words) -> Text:
        if not any(answer.tolerance):
            return ()
        if not self.shape:
            (low,), (high,) = answer.accepted()
            return words.text("accept.range", low=Math(low.tex), high=Math(high.tex))
        tolerances = [literal(tolerance).tex for tolerance in answer.tolerance]
        if len(set(tolerances)) == 1:
            return words.text("accept.each_entry", tolerance=Math(rf"\pm {tolerances[0]}"))
        array = variant.plan.printer.array(tolerances, self.shape, inline=True)
        return words.text("accept.entries", tolerances=Math(rf"\pm {array}"))

    def mistaken_tex(self, variant: Variant, answer: Answer, mistake: PlannedMistake) -> str:
        return decimal_tex(variant, answer, answer.mistakes[mistake.name])

    @classmethod
    def input(cls, expected: Expected) -> Input:
        return NumberInput()

    def offer(
        self, variant: Variant, answer: Answer, value: OptionValue, is_right: bool, words: Words
    ) -> Offer:
        rounded = answer.round(value.entries)
        tex, asserts = decimal_tex(variant, answer, rounded), IsAnswer(as_entries(answer.printed(rounded)))
        return make_offer(variant, self.position, tex, asserts, value.mistakes, words)
