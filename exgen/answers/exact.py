"""An answer that is a fraction or a closed form, as in p = 2/3 or L = ln 2."""

from gmpy2 import mpq

from exgen.answers.number import NumberPart, as_entries
from exgen.formula.dimensions import nest
from exgen.formula.plain import plain
from exgen.formula.printed import as_fraction, literal
from exgen.inputs import Input, NumberInput
from exgen.narrate.data import Data
from exgen.narrate.numbers import ABOUT, EQUAL, decimal_tex, worked_tex
from exgen.plan.mistakes import PlannedMistake
from exgen.scheme import Expected, IsAnswer
from exgen.traps.distractors.option_value import OptionValue
from exgen.traps.offers import Offer, make_offer
from exgen.variant.answer import Answer
from exgen.variant.exact import closed_form
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words

_LARGEST_DENOMINATOR = 10**6  # beyond which a marker would know a mistake sooner by its decimal


class ExactPart(NumberPart):
    name = "exact"

    def precision(self, answer: Answer) -> Sentence | None:
        return Sentence("precision.exact")

    def right_side(self, variant: Variant, answer: Answer) -> str:
        entries = [worked_tex(variant, name) for name in self.entry_names]
        side = f"{EQUAL} {variant.plan.printer.array(entries, self.shape, inline=True)}"
        if not self.shape and self.entry_names[0] in variant.working.closed:
            return f"{side} {ABOUT} {decimal_tex(variant, answer)}"
        return side

    def mistaken_tex(self, variant: Variant, answer: Answer, mistake: PlannedMistake) -> str:
        """A fraction, or else the value of their closed form."""
        results = mistake.patched(variant.values)
        values = [results[name] for name in mistake.patched.parts[self.position].entry_names]
        if any(type(value) is not mpq or value.denominator > _LARGEST_DENOMINATOR for value in values):
            return f"{ABOUT} {decimal_tex(variant, answer, answer.mistakes[mistake.name])}"
        show = as_fraction if self.entry_names[0] in variant.working.fractions else literal
        return variant.plan.printer.array([show(value).tex for value in values], self.shape, inline=True)

    def data(self, variant: Variant, answer: Answer) -> Data:
        working = variant.working
        forms = [
            plain(working.closed[name]) if name in working.closed else working.printed(name).text
            for name in self.entry_names
        ]
        return super().data(variant, answer) | {"exact": nest(forms, self.shape)}

    @classmethod
    def summary(cls, data: Data) -> object:
        return data["exact"]

    @classmethod
    def input(cls, expected: Expected) -> Input:
        return NumberInput(is_exact=True)

    def offer(
        self, variant: Variant, answer: Answer, value: OptionValue, is_right: bool, words: Words
    ) -> Offer:
        printer = variant.plan.printer
        in_fractions = not variant.working.fractions.isdisjoint(self.entry_names)
        if value.forms:
            forms = value.forms if is_right else [closed_form(form, in_fractions) for form in value.forms]
            texs, texts = list(map(printer, forms)), list(map(plain, forms))
        else:
            numbers = list(map(as_fraction if in_fractions else literal, value.entries))
            texs, texts = [number.tex for number in numbers], [number.text for number in numbers]
        tex = printer.array(texs, self.shape, inline=True)
        asserts = IsAnswer(as_entries(answer.printed(answer.round(value.entries))))
        offer = make_offer(variant, self.position, tex, asserts, value.mistakes, words)
        return offer._replace(data=offer.data | {"exact_options": nest(texts, self.shape)})
