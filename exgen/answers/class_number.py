"""An answer that is the number of a class, as `argmax` gives. It names something, so its size means nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from exgen.answers.decimal import DecimalPart
from exgen.answers.exact import ExactPart
from exgen.answers.formula import FormulaPart
from exgen.plan.part_reader import PartReader
from exgen.plan.parts import PlannedPart
from exgen.traps.distractors.option_value import OptionValue
from exgen.traps.distractors.selection import OtherParts
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import Sentence

_FEWEST_OPTIONS = 2  # there may be only two classes


@dataclass(frozen=True, kw_only=True)
class ClassNumberPart(PlannedPart):
    """What sets a class apart. A question may ask for it in any of three ways, which are mixed in below."""

    classes: Sequence[int]  # all that an entry can be

    default_decimals = 0

    @classmethod
    def read(cls, reader: PartReader) -> PlannedPart | None:
        if reader.wanted == cls.name and (classes := reader.classes()):
            return cls(*reader.value, classes=classes)
        return None

    @property
    def amounts(self) -> Sequence[str]:
        return ()

    def precision(self, answer: Answer) -> Sentence | None:
        return super().precision(answer) if self.decimals else None

    def wrong_values(
        self, variant: Variant, answer: Answer, rng: SeededRandom, others: OtherParts
    ) -> list[OptionValue]:
        from exgen.traps.distractors.choosing import wrong_classes  # which an open question need not load

        return wrong_classes(variant, answer, rng, self.classes)

    def has_enough_options(self, count: int, usual: int) -> bool:
        return count >= _FEWEST_OPTIONS


class DecimalClassPart(ClassNumberPart, DecimalPart):
    pass


class ExactClassPart(ClassNumberPart, ExactPart):
    pass


@dataclass(frozen=True, kw_only=True)
class FormulaClassPart(ClassNumberPart, FormulaPart):
    def as_decimal(self) -> PlannedPart:
        return DecimalClassPart(
            self.ask, self.position, self.label, self.node, self.entry_names, classes=self.classes
        )
