"""Judging again the options that a paper has printed, after its question is corrected."""

from collections.abc import Sequence

from gmpy2 import mpq

from exgen.document import Text
from exgen.formula.numbers import difference
from exgen.narrate import placeholders
from exgen.scheme import Compares, Descends, IsAnswer, OptionScheme, Otherwise, Responds, Subject, Written
from exgen.traps.choice import explained
from exgen.traps.claims import claim_reason, decided_claims, reason, verdict
from exgen.traps.generic_claims import Facts, in_fact
from exgen.traps.posed_part import PosedOption, PosedPart, SeededRandom, with_options
from exgen.variant.variant import Variant
from exgen.words import Words

Truth = tuple[bool, Text]  # with the reason


def judged(variant: Variant, printed: PosedPart, plain: PosedPart, words: Words) -> PosedPart | None:
    """The `plain` part with the printed prompt and options, and the key that they have now.

    None where an option cannot be decided, or the part is left without a proper answer.
    """
    judge, form = _Judge(variant, printed, plain, words), printed.scheme.form
    options = _completed([judge.option(at) for at in range(len(printed.part.options))], printed)
    right = [option for option in options or () if option.right]
    if not options or not right or (len(right) > 1 and form != "select-all"):
        return None
    posed_part = plain._replace(part=printed.part, data=plain.data | printed.data | {"form": form})
    if form == "true-false":
        return verdict(posed_part, options[0].right, options[0].feedback, options[0].asserts, words)
    if form == "select-all":
        return with_options(posed_part, options, form, words)
    if judge.answer.part.kind == "concept":
        return with_options(posed_part, options, form, words, right[0].text)
    data = posed_part.data | {"option_mistakes": [list(option.mistakes) for option in options]}
    return with_options(posed_part._replace(data=data), options, form, words, plain.solution.answer)


def feedback(variant: Variant, printed: PosedPart, plain: PosedPart, words: Words) -> tuple[Text, ...]:
    """For someone who marks the part by hand, what can still be said of each option."""
    judge = _Judge(variant, printed, plain, words)
    return tuple(
        option.feedback if option else () for option in map(judge.option, range(len(printed.part.options)))
    )


def _completed(options: Sequence[PosedOption | None], printed: PosedPart) -> list[PosedOption] | None:
    """With the options filled in that follow from the others."""
    has_right = any(option and option.right for option in options)
    found = []
    for option, text, old in zip(options, printed.part.options, printed.scheme.options, strict=True):
        if isinstance(old.asserts, Otherwise):
            found.append(PosedOption(text, not has_right, (), old.asserts))
        elif option:
            found.append(option)
        elif has_right and printed.scheme.form == "choice":
            found.append(PosedOption(text, False, (), old.asserts))
        else:
            return None
    return found


class _Judge:
    def __init__(self, variant: Variant, printed: PosedPart, plain: PosedPart, words: Words) -> None:
        (self.expected,) = plain.scheme.answers
        self.variant, self.printed, self.plain = variant, printed, plain
        self.words = words
        self.answer = variant.answers[self.expected.place]
        self.facts = Facts(variant, self.answer, SeededRandom(), words)
        self.same_answer = printed.scheme.answers[0].value == self.expected.value

    def option(self, at: int) -> PosedOption | None:
        text, old, form = (
            self.printed.part.options[at],
            self.printed.scheme.options[at],
            self.printed.scheme.form,
        )
        if not old.asserts and self.same_answer:
            return PosedOption(text, old.right, self.printed.solution.feedback[at], None)
        if not (truth := self._truth(old)):
            return None
        right, why = truth
        mistakes: tuple[str, ...] = ()
        if isinstance(old.asserts, IsAnswer):
            mistakes, why = ((), ()) if right else self._mistakes(old.asserts, at)
            if form != "choice":
                why = (
                    self.words.text("feedback.as_worked")
                    if right
                    else in_fact(why, self.plain.solution.answer, self.words)
                )
        is_claim = form == "select-all" and not self.answer.part.ask.options
        return PosedOption(
            text, right, reason(right, why, self.words) if is_claim else why, old.asserts, mistakes
        )

    def _truth(self, old: OptionScheme) -> Truth | None:
        match old.asserts:
            case IsAnswer() as claimed:
                return self._is_answer(claimed, old.right)
            case Compares(subject, bound, above) if line := self._line(subject):
                gap = difference(self.variant.values[line], mpq(bound))
                return bool(gap > 0 if above else gap < 0), (self.facts.equation(line), ".")
            case Responds(subject, given, to, rises) if line := self._line(subject):
                return _claimed(rises, self.facts.change(line, {given: mpq(to)}))
            case Descends(rises):
                return _claimed(rises, self.facts.after_step())
            case Written(says):
                return self._written(says)
        return None

    def _line(self, subject: Subject) -> str | None:
        """None if the model no longer has it."""
        if isinstance(subject, str):
            return subject if subject in self.variant.values else None
        same_shape = self.printed.scheme.answers[0].shape == self.expected.shape
        return self.answer.part.keys[subject] if same_shape else None

    def _is_answer(self, claimed: IsAnswer, was_right: bool) -> Truth | None:
        if claimed.value:
            fits = len(claimed.value) == len(self.expected.key)
            return fits and self.answer.accepts(list(map(mpq, claimed.value))), ()
        if claimed.formula == self.expected.formula:
            return True, ()
        # Two formulas that are written differently may still be equal.
        return (was_right, ()) if self.same_answer else None

    def _mistakes(self, claimed: IsAnswer, at: int) -> tuple[tuple[str, ...], Text]:
        """The mistakes that lead to a wrong option, and the feedback on it."""
        old, place = self.printed.scheme.options[at], self.expected.place
        known = {mistake.name: mistake for mistake in self.variant.plan.mistakes if place in mistake.places}
        by_value = [
            name for name, value in self.answer.mistakes.items() if value == list(map(mpq, claimed.value))
        ]
        still_apply = self.same_answer and set(old.mistakes) <= known.keys()
        names = old.mistakes if old.mistakes and still_apply else tuple(by_value[:1])
        if not names and still_apply and self.printed.scheme.form == "choice":
            return (), self.printed.solution.feedback[at]
        return names, explained(self.variant, place, [known[name] for name in names], self.words)

    def _written(self, says: str) -> Truth | None:
        variant, ask = self.variant, self.answer.part.ask

        def said(text: str) -> Text:
            return placeholders.sentence(variant, variant.plan.prose(text), self.words)

        if isinstance(ask.key, bool):
            return (ask.key, said(ask.why)) if ask.text == says else None
        for option, right in ask.options:
            if option.says == says:
                return right, said(option.why)
        for claim, held, _ in decided_claims(variant):
            if says in (claim.says, claim.opposite):
                return held == (says == claim.says), claim_reason(variant, claim, held, self.words)
        return None


def _claimed(rises: bool, change: Truth | None) -> Truth | None:
    return change and (change[0] == rises, change[1])
