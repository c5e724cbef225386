"""Answers that the author wrote, in parts that have no `find`."""

from collections.abc import Sequence
from typing import ClassVar

from exgen import document
from exgen.document import MistakeNote, Text
from exgen.formula.tree import ZERO
from exgen.inputs import Input, TextInput
from exgen.narrate import placeholders
from exgen.narrate.data import Data
from exgen.plan.part_reader import PartReader
from exgen.plan.parts import PlannedPart
from exgen.question.prose import read_prose
from exgen.scheme import Expected, FormName
from exgen.traps.forms import FORMS
from exgen.traps.forms.form import Form
from exgen.traps.forms.written import WrittenChoice, WrittenOpen, WrittenSelectAll, WrittenTrueFalse
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words


class ConceptPart(PlannedPart):
    name = "concept"
    is_computed = False
    written_forms: ClassVar[
        Sequence[Form]
    ] = ()  # which put what the author wrote, in place of the usual forms

    def asked(self, variant: Variant, precision: Sentence | None, words: Words) -> document.Part:
        prompt = placeholders.blocks(variant, read_prose(self.ask.text), words)
        return document.Part(self.label, tuple(prompt), float(self.ask.points), "words")

    def symbol(self, variant: Variant) -> str:
        return ""

    def answer_text(self, variant: Variant, answer: Answer, words: Words) -> Text:
        """Where there are options, the form gives the right ones."""
        return ()

    def data(self, variant: Variant, answer: Answer) -> Data:
        return {"value": None, "accept": None, "mistakes": {}}

    def expected(self, answer: Answer, notes: Sequence[MistakeNote], data: Data) -> Expected:
        return Expected(self.position, self.name)

    @classmethod
    def input(cls, expected: Expected) -> Input:
        return TextInput()

    def form(self, name: FormName | None = None) -> Form:
        """It keeps its own form where it cannot take the one asked for."""
        possible = self.ask.own_forms
        if name is None or name not in possible:
            name = self.ask.form or possible[0]
        return next((form for form in self.written_forms if form.name == name), FORMS[name])


class ClaimsPart(ConceptPart):
    """It puts the question's [[claim]]s."""

    @classmethod
    def read(cls, reader: PartReader) -> PlannedPart | None:
        return cls(*reader.about(ZERO)) if reader.ask.puts_claims else None


class WrittenStatementPart(ConceptPart):
    """Its text is a statement, and its `key` is true or false."""

    written_forms = (WrittenTrueFalse(),)

    @classmethod
    def read(cls, reader: PartReader) -> PlannedPart | None:
        return cls(*reader.about(ZERO)) if isinstance(reader.ask.key, bool) else None


class WrittenOptionsPart(ConceptPart):
    """It has `right` and `wrong` options."""

    written_forms = (WrittenChoice(), WrittenSelectAll())

    @classmethod
    def read(cls, reader: PartReader) -> PlannedPart | None:
        return cls(*reader.about(ZERO)) if reader.ask.options else None


class WrittenAnswerPart(ConceptPart):
    """Its `key` is the answer, in words."""

    written_forms = (WrittenOpen(),)

    @classmethod
    def read(cls, reader: PartReader) -> PlannedPart | None:
        return cls(*reader.about(ZERO)) if isinstance(reader.ask.key, str) else None

    def answer_text(self, variant: Variant, answer: Answer, words: Words) -> Text:
        return placeholders.sentence(variant, read_prose(str(self.ask.key)), words)
