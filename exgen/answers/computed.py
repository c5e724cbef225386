"""What the kinds share whose answer comes from the model: how they are asked, and how the key states them."""

from abc import abstractmethod
from typing import ClassVar

from exgen import document
from exgen.document import Block, Math, Paragraph, Response, Text
from exgen.narrate import placeholders
from exgen.narrate.definitions import called, continued, given_values
from exgen.narrate.numbers import asked_symbol, part_unit, quantity_symbol, with_unit
from exgen.plan.part_reader import PartReader
from exgen.plan.parts import PlannedPart
from exgen.plan.plan import Plan
from exgen.question.prose import read_prose
from exgen.scheme import FormName
from exgen.traps.forms import FORMS
from exgen.traps.forms.form import Form
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words

# A whole sentence for each set of things that there are to say.
_FIND = {
    (): "ask.find",
    ("manner",): "ask.find_manner",
    ("unit",): "ask.find_unit",
    ("unit", "manner"): "ask.find_unit_manner",
    ("name",): "ask.find_name",
    ("name", "manner"): "ask.find_name_manner",
    ("name", "unit"): "ask.find_name_unit",
    ("name", "unit", "manner"): "ask.find_name_unit_manner",
}


class ComputedPart(PlannedPart):
    response: ClassVar[Response]
    requests: ClassVar[dict[tuple[str, ...], str]] = _FIND  # the prompt, where the author wrote none

    @classmethod
    def read(cls, reader: PartReader) -> PlannedPart | None:
        """Unless it says otherwise, a kind is asked for by its name."""
        return cls(*reader.value) if reader.wanted == cls.name else None

    def asked(self, variant: Variant, precision: Sentence | None, words: Words) -> document.Part:
        plan, ask = variant.plan, self.ask
        symbol, manner = asked_symbol(plan, self, variant), self.manner(plan, precision)
        prompt: list[Block] = list(placeholders.blocks(variant, read_prose(ask.text), words))
        if not prompt:
            details = {"name": self.called(plan), "unit": self.unit(plan), "manner": manner}
            said = {detail: value for detail, value in details.items() if value}
            prompt = [Paragraph(words.text(self.requests[tuple(said)], symbol=Math(symbol), **said))]
        elif manner:
            prompt = continued(prompt, [Paragraph(words.text("ask.manner", manner=manner))])
        if ask.assume:
            assumed = [assumption.given for assumption in plan.scenario.assumed_in(self.position)]
            values = given_values(variant, assumed, words, with_names=False)
            prompt = continued([Paragraph(words.text("statement.take_for_part", values=values))], prompt)
        points, unit = float(ask.points), part_unit(plan, self)
        return document.Part(self.label, tuple(prompt), points, self.response, (), symbol, self.shape, unit)

    def manner(self, plan: Plan, precision: Sentence | None) -> Sentence | None:
        """How the answer is to be given."""
        return precision

    def called(self, plan: Plan) -> str:
        """The author's words for what is asked, if there are any."""
        return called(plan, self.node.value) if self.node.is_name else ""

    def symbol(self, variant: Variant) -> str:
        return quantity_symbol(variant.plan, self.node)

    def answer_text(self, variant: Variant, answer: Answer, words: Words) -> Text:
        tex = f"{self.symbol(variant)} {self.right_side(variant, answer)}"
        return with_unit(tex, self.unit(variant.plan))

    @abstractmethod
    def right_side(self, variant: Variant, answer: Answer) -> str:
        """LaTeX for what follows the symbol in the key, from the = or ≈."""

    def form(self, name: FormName | None = None) -> Form:
        return FORMS[name or self.ask.form or "open"]
