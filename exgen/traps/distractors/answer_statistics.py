"""What a part's answer tends to be, judged on a sample of variants that no exam's seed changes."""

from contextlib import suppress
from itertools import islice
from math import prod
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.formula.numbers import Number
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.variant.answer import Answer
from exgen.variant.search import Search
from exgen.variant.stream import SettingStream
from exgen.variant.variant import Variant

_SEED = "survey"
_MOST_VARIANTS = 48
_MOST_LINES = 2000  # of working in the whole sample, so that a long model has a smaller one
_FEWEST_VARIANTS = 12
_MOST_TRIES = 2000  # after which a rare cell makes do with the variants found
_TIMES_MORE_FOR_ZEROS = 4  # variants, where some answers are 0 and their share must be known
_SMALL_QUESTION = 2000  # combinations of its givens, which a large class may use up
_FAR_MORE_OFTEN = 1.4  # times


class AnswerStatistics(NamedTuple):
    """There are few answers where the givens are fixed, the cell is rare or the working is long."""

    answers: list[list[Number]]
    has_negatives: bool
    zeros: int  # how many of them are 0 throughout
    cramped: int  # how many of them are, as `is_cramped` has it


@memoised
def answer_statistics(plan: Plan, part: int) -> AnswerStatistics:
    answers = [variant.answers[part] for variant in _sample(plan)]
    has_negatives = any(min(answer.key) < 0 for answer in answers)
    return AnswerStatistics(
        answers=[answer.exact for answer in answers],
        has_negatives=has_negatives,
        zeros=sum(not any(answer.key) for answer in answers),
        cramped=sum(is_cramped(answer, has_negatives) for answer in answers),
    )


@memoised
def often_share(plan: Plan, part: int, other: int) -> bool:
    """Whether two parts' keys have numbers in common far more often than those of different variants do."""
    first, second = (
        [{abs(entry) for entry in variant.answers[at].key if entry} for variant in _sample(plan)]
        for at in (part, other)
    )
    in_one_variant = sum(len(a & b) for a, b in zip(first, second, strict=True))
    across_variants = sum(len(a & b) for a in first for b in second) - in_one_variant
    other_variants = len(first) - 1
    return in_one_variant * other_variants >= _FAR_MORE_OFTEN * across_variants


def is_cramped(answer: Answer, may_be_negative: bool) -> bool:
    """A whole number without three others of smaller magnitude, so that it cannot be the largest option."""
    is_whole = answer.part.is_rounded and not any(answer.places)
    smallest_uncramped = 2 if may_be_negative else 3  # above −1, 0 and 1, or above 0, 1 and 2
    return is_whole and bool(0 < max(map(abs, answer.key)) < smallest_uncramped)


@memoised
def _sample(plan: Plan) -> list[Variant]:
    stream, found = SettingStream(plan, _SEED), list[Variant]()
    count = min(_MOST_VARIANTS, max(_FEWEST_VARIANTS, _MOST_LINES // (1 + len(plan.working))))
    with suppress(ExgenError):
        for slot in range(count * _TIMES_MORE_FOR_ZEROS):
            if slot == count and not _sometimes_zero(found):
                break
            found.append(stream[slot])
            if stream.search.tries > _MOST_TRIES or found[-1].working.closed:  # closed forms are slow to find
                return list(dict.fromkeys(found))
        # A large class uses up a small question, and so meets the draws that were put off, zeros among them.
        if prod(given.size for given in plan.scenario.givens.values()) < _SMALL_QUESTION:
            found += islice(Search(plan, _SEED).variants(), len(found))
    return list(dict.fromkeys(found))


def _sometimes_zero(variants: list[Variant]) -> bool:
    parts = zip(*(variant.answers for variant in variants), strict=True)
    return any(len({any(answer.key) for answer in answers}) > 1 for answers in parts)
