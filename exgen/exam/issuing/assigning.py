"""The numbers of one question for each slot: those that it was issued, or else new ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.issuing.history import EarlierQuestion, QuestionHistory
from exgen.exam.issuing.kept_numbers import (
    admitted,
    computed_as_before,
    givens_of,
    solve_issued,
    with_admitted,
)
from exgen.exam.issuing.number_sets import NumberSets
from exgen.exam.issuing.samples import UNSEEDED, samples, stream_of
from exgen.exam.record.issued import Givens, IssuedQuestion
from exgen.exam.roster.recipients import Recipient
from exgen.formula.dimensions import nest
from exgen.variant.sample_draws import may_have_reached_late
from exgen.variant.variant import Precision, Variant

_MOST_ALTERNATIVES = 50  # draws to look through for a better one


class ExamSeed(NamedTuple):
    value: object
    secret: bool  # if so, previews were made before it was


class AssignedNumbers(NamedTuple):
    variant: Variant
    earlier: EarlierQuestion | None = None  # where they were issued, if they were


def stated_precision(issued: IssuedQuestion) -> Precision:
    return Precision(issued.keep_figures, tuple(asked.places for asked in issued.asked))


class Assigner:
    def __init__(self, exam_question: ExamQuestion, seed: ExamSeed, past: QuestionHistory, exam: str) -> None:
        self.exam_question, self.seed, self.past, self.exam = exam_question, seed, past, exam
        self.stream = stream_of(exam_question, seed.value)
        self._draws = {draws.plan.scenario.setting: draws for draws in self.stream.settings}
        self._practice = NumberSets(past.practice)
        issued = [earlier.question for in_slot in past.by_slot.values() for earlier in in_slot]
        self._taken = {
            setting: NumberSets(question.givens for question in issued if question.setting == setting)
            for setting in self._draws
        }
        self._unused = {setting: iter(draws) for setting, draws in self._draws.items()}

    def assign(self, recipients: Sequence[Recipient]) -> dict[int, AssignedNumbers]:
        """By slot. Slot k takes the k-th draw, unless a correction has since made that somebody else's."""
        found = {recipient.slot: kept for recipient in recipients if (kept := self._kept_for(recipient))}
        slots = sorted({recipient.slot for recipient in recipients} - found.keys())
        new = {slot: self._take(variant) for slot in slots if (variant := self._partly_kept(slot))}
        own = {slot: self.stream[slot] for slot in slots if slot not in new}
        if clashing := [slot for slot, variant in own.items() if not self._is_best(variant)]:
            for slot in own.keys() - set(clashing):
                self._take(own[slot])
            own |= {slot: self._take(self._replacement(own[slot])) for slot in clashing}
        return found | {slot: AssignedNumbers(variant) for slot, variant in (new | own).items()}

    def usual(self, slot: int) -> Variant:
        """A slot's numbers, whether or not it has the question, for laying out the pages."""
        with suppress(ExgenError):
            if kept := self._kept(slot):
                return kept.variant
        return self.stream[slot]

    def _kept(self, slot: int) -> AssignedNumbers | None:
        """The latest numbers of the slot that the ranges admit."""
        for earlier in self.past.by_slot.get(slot, ()):
            issued = earlier.question
            if issued.setting not in self._draws:
                continue
            plan = self._draws[issued.setting].plan
            if len(admitted(plan, issued.givens)) == len(plan.scenario.givens):
                # While only the marking changes, the paper must not come to ask for other figures.
                stated = stated_precision(issued) if issued.wording == self.exam_question.wording else None
                held = computed_as_before(plan, issued.givens)
                return AssignedNumbers(solve_issued(plan, issued.givens, held, stated), earlier)
        return None

    def _kept_for(self, recipient: Recipient) -> AssignedNumbers | None:
        try:
            return self._kept(recipient.slot)
        except ExgenError as error:
            issued = self.past.by_slot[recipient.slot][0].question
            raise ExgenError(
                f"the numbers issued to {recipient} ({_listed(issued.givens)}) no longer give an answer: {error.cause}",
                f"Mend the question. If the exam is still to come, --redraw {recipient.typed} gives them new numbers.",
                error.file,
                error.field,
            ) from None

    def _partly_kept(self, slot: int) -> Variant | None:
        """After a given was added or its range changed, the others stay if some draw allows it."""
        for earlier in self.past.by_slot.get(slot, [])[:1]:
            if draws := self._draws.get(earlier.question.setting):
                with suppress(ExgenError):
                    variants = with_admitted(draws.plan, earlier.question.givens, f"{draws.seed}:{slot}")
                    if variant := next(filter(self._is_free, islice(variants, _MOST_ALTERNATIVES)), None):
                        return variant
        return None

    def _is_free(self, variant: Variant) -> bool:
        is_used = variant in self._taken[variant.plan.scenario.setting] or variant in self._practice
        return not is_used and not self._is_previewed(variant)

    def _is_best(self, variant: Variant) -> bool:
        return self._is_free(variant) and not self._practice.shares_a_part(variant)

    def _take(self, variant: Variant) -> Variant:
        self._taken[variant.plan.scenario.setting].add(givens_of(variant))
        return variant

    def _is_previewed(self, variant: Variant) -> bool:
        # A first build takes this stream from its start, and so stays clear of this stream's samples for long.
        only_this_stream = not (self.seed.secret or self.past.by_slot or len(self.past.siblings) > 1)
        if only_this_stream and not any(map(may_have_reached_late, self.stream.settings)):
            return False
        return variant in self._samples

    @cached_property
    def _samples(self) -> NumberSets:
        seeds = [self.seed.value, *([UNSEEDED] if self.seed.secret else [])]
        streams = (stream_of(one, seed) for one in self.past.siblings for seed in seeds)
        on_papers = NumberSets(self.past.on_papers)
        shown = (samples(draws, on_papers) for stream in streams for draws in stream.settings)
        return NumberSets(givens_of(variant) for found, set_aside in shown if set_aside for variant in found)

    def _replacement(self, variant: Variant) -> Variant:
        """Unused numbers if there are any, and else a repeat, though never of a practice page's."""
        setting = variant.plan.scenario.setting
        draws = self._draws[setting]
        repeats: Iterator[Variant] = (
            other for other in chain([variant], draws) if other not in self._practice
        )
        free = filter(self._is_free, self._unused[setting])
        for passed, other in enumerate(free):
            if passed >= _MOST_ALTERNATIVES or self._is_best(other):
                return other
        if repeat := next(repeats, None):
            return repeat
        raise ExgenError(
            f"every set of numbers that {self.exam_question.name} allows has been on a practice page, with its answers",
            "Widen its ranges.",
            self.exam,
            self.exam_question.field,
        )


def _listed(givens: Givens) -> str:
    shown = (
        (name, nest(list(given.entries), given.shape)) for name, given in givens.items() if not given.unseen
    )
    return ", ".join(f"{name} = {value}".replace("'", "") for name, value in shown)
