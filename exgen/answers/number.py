"""What the kinds share whose answer is a number or an array, with an accepted range."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from gmpy2 import mpq

from exgen.answers.computed import ComputedPart
from exgen.document import Math, MistakeNote
from exgen.formula.printed import Printed
from exgen.narrate import placeholders
from exgen.narrate.data import Data, value_data
from exgen.narrate.numbers import part_unit
from exgen.plan.mistakes import PlannedMistake
from exgen.plan.plan import Plan
from exgen.scheme import Entries, Expected, IsAnswer, MistakenAnswer
from exgen.traps.distractors.option_value import OptionValue, right_value
from exgen.traps.distractors.selection import OtherParts
from exgen.traps.offers import Offer
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import Words


class NumberPart(ComputedPart):
    response = "number"

    @property
    def worked_entries(self) -> Sequence[str]:
        return self.entry_names

    def unit(self, plan: Plan) -> str:
        return part_unit(plan, self)

    def mistake_notes(self, variant: Variant, answer: Answer, words: Words) -> tuple[MistakeNote, ...]:
        return tuple(
            MistakeNote(
                mistake.name,
                (Math(self.mistaken_tex(variant, answer, mistake)),),
                placeholders.sentence(variant, mistake.says[self.position], words),
                # Credit rewards the work that led to a mistake, and a 0 needs none.
                mistake.credit if any(answer.mistakes[mistake.name]) else 0.0,
            )
            for mistake in variant.plan.mistakes
            if mistake.name in answer.mistakes
        )

    @abstractmethod
    def mistaken_tex(self, variant: Variant, answer: Answer, mistake: PlannedMistake) -> str:
        """What a student who makes this mistake writes."""

    def data(self, variant: Variant, answer: Answer) -> Data:
        return value_data(answer)

    def expected(self, answer: Answer, notes: Sequence[MistakeNote], data: Data) -> Expected:
        low, high = map(as_entries, answer.accepted())
        mistakes = tuple(
            MistakenAnswer(note.name, as_entries(answer.printed(answer.mistakes[note.name])), note.credit)
            for note in notes
        )
        key = as_entries(answer.printed())
        return Expected(self.position, self.name, self.shape, key, low, high, mistakes=mistakes)

    def judge(self, answer: Answer, claimed: IsAnswer) -> bool | None:
        if not claimed.value:
            return None
        return len(claimed.value) == len(answer.key) and answer.accepts(list(map(mpq, claimed.value)))

    def offers(
        self,
        variant: Variant,
        answer: Answer,
        rng: SeededRandom,
        words: Words,
        wrong: list[OptionValue] | None,
    ) -> list[Offer]:
        right = right_value(variant, answer)
        if wrong is None:
            wrong = self.wrong_values(variant, answer, rng, OtherParts())
        return [self.offer(variant, answer, value, value is right, words) for value in (right, *wrong)]

    @abstractmethod
    def offer(
        self, variant: Variant, answer: Answer, value: OptionValue, is_right: bool, words: Words
    ) -> Offer:
        """One value, written as the answer would be."""

    def wrong_values(
        self, variant: Variant, answer: Answer, rng: SeededRandom, others: OtherParts
    ) -> list[OptionValue]:
        from exgen.traps.distractors.choosing import wrong_values  # which an open question need not load

        return wrong_values(variant, answer, rng, others)

    def is_spoilt(self, variant: Variant, wrong: Variant) -> bool:
        right = variant.answers[self.position]
        return not right.accepts(right.round(wrong.answers[self.position].exact))


def as_entries(numbers: Iterable[Printed]) -> Entries:
    return tuple([number.text for number in numbers])
