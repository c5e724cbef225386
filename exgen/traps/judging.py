"""Deciding again what each printed option asserts, after its question is corrected."""

from typing import NamedTuple

from gmpy2 import mpq

from exgen.document import Text
from exgen.formula.numbers import difference
from exgen.narrate import placeholders
from exgen.question.prose import read_prose
from exgen.scheme import Compares, Descends, IsAnswer, OptionScheme, Responds, Subject, Written
from exgen.traps.claims import claim_reason, decided_claims
from exgen.traps.generic_claims import Facts
from exgen.traps.offers import explained
from exgen.traps.posed_part import PosedPart, SeededRandom
from exgen.variant.variant import Variant
from exgen.words import Words


class Judgement(NamedTuple):
    right: bool
    why: Text = ()
    mistakes: tuple[str, ...] = ()  # the named ones that lead to a wrong answer


class Judge:
    """`corrected` is the part as it is asked now, in the open."""

    def __init__(self, variant: Variant, printed: PosedPart, corrected: PosedPart, words: Words) -> None:
        self.variant, self.printed, self.corrected, self.words = variant, printed, corrected, words
        self.answer = variant.answers[corrected.position]
        self.facts = Facts(variant, self.answer, SeededRandom(), words)
        self.same_answer = printed.scheme.values[0] == corrected.scheme.values[0]

    def decide(self, option: OptionScheme) -> Judgement | None:
        """None if it can't be decided."""
        match option.asserts:
            case IsAnswer() as claimed:
                return self._is_answer(claimed, option)
            case Compares(subject, bound, above) if line := self._line(subject):
                gap = difference(self.variant.values[line], mpq(bound))
                return Judgement(bool(gap > 0 if above else gap < 0), (self.facts.equation(line), "."))
            case Responds(subject, given, to, rises) if line := self._line(subject):
                return _direction(rises, self.facts.change(line, {given: mpq(to)}))
            case Descends(rises):
                return _direction(rises, self.facts.after_step())
            case Written(says):
                return self._written(says)
        return None

    def _line(self, subject: Subject) -> str | None:
        """None if the model no longer has it."""
        if isinstance(subject, str):
            return subject if subject in self.variant.values else None
        same_shape = self.printed.scheme.answers[0].shape == self.answer.part.shape
        return self.answer.part.entry_names[subject] if same_shape else None

    def _is_answer(self, claimed: IsAnswer, option: OptionScheme) -> Judgement | None:
        right = self.answer.part.judge(self.answer, claimed)
        if right is None:
            if not self.same_answer:
                return None
            right = option.right
        return Judgement(True) if right else self._wrong_answer(claimed, option)

    def _wrong_answer(self, claimed: IsAnswer, option: OptionScheme) -> Judgement:
        """It keeps the mistakes that led to it, or else gets one that leads to it now."""
        position = self.corrected.position
        known = {
            mistake.name: mistake
            for mistake in self.variant.plan.mistakes
            if position in mistake.part_positions
        }
        names = option.mistakes
        if not (names and self.same_answer and set(names) <= known.keys()):
            values = list(map(mpq, claimed.value))
            names = tuple(name for name, wrong in self.answer.mistakes.items() if wrong == values)[:1]
        return Judgement(
            False, explained(self.variant, position, [known[n] for n in names], self.words), names
        )

    def _written(self, says: str) -> Judgement | None:
        variant, ask = self.variant, self.answer.part.ask

        def said(text: str) -> Text:
            return placeholders.sentence(variant, read_prose(text), self.words)

        if isinstance(ask.key, bool):
            return Judgement(ask.key, said(ask.why)) if ask.text == says else None
        for option, right in ask.options:
            if option.says == says:
                return Judgement(right, said(option.why))
        for claim, held, _ in decided_claims(variant):
            if says in (claim.says, claim.opposite):
                return Judgement(held == (says == claim.says), claim_reason(variant, claim, held, self.words))
        return None


def _direction(claimed_to_rise: bool, change: tuple[bool, Text] | None) -> Judgement | None:
    """`change` is whether the value does rise, with the reason."""
    return Judgement(change[0] == claimed_to_rise, change[1]) if change else None
