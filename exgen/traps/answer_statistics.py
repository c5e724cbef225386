"""What a part's answer tends to be, judged on a few variants that no seed changes."""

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

_SAMPLE, _FEWEST, _MOST_TRIES, _MOST_LINES = 48, 12, 2000, 2000
_LONGER = 4  # times as many, where the share of zeros must be known
_SMALL_SPACE = 2000
_FAR_MORE = 1.4  # times as often


class Usual(NamedTuple):
    """There are few answers where the givens are fixed, the cell is rare or the working is long."""

    answers: list[list[Number]]
    zeros: int  # how many of them are 0 throughout
    signed: bool
    cramped: int


@memoised
def usual_answers(plan: Plan, place: int) -> Usual:
    answers = [variant.answers[place] for variant in _sample(plan)]
    signed = any(min(answer.key) < 0 for answer in answers)
    return Usual(
        [answer.exact for answer in answers],
        sum(not any(answer.key) for answer in answers),
        signed,
        sum(is_cramped(answer, signed) for answer in answers),
    )


@memoised
def often_share(plan: Plan, place: int, other: int) -> bool:
    """Whether two parts' keys have numbers in common far more often than those of different variants do."""
    mine, theirs = (
        [{abs(entry) for entry in variant.answers[at].key if entry} for variant in _sample(plan)]
        for at in (place, other)
    )
    together = sum(len(a & b) for a, b in zip(mine, theirs, strict=True))
    by_luck = sum(len(a & b) for a in mine for b in theirs) - together
    return together * (len(mine) - 1) >= _FAR_MORE * by_luck


def is_cramped(answer: Answer, signed: bool) -> bool:
    """A whole number without three others of smaller magnitude, so that it cannot be the largest option."""
    is_whole = answer.part.kind == "decimal" and not any(answer.places)
    return is_whole and bool(0 < max(map(abs, answer.key)) <= (1 if signed else 2))


@memoised
def _sample(plan: Plan) -> list[Variant]:
    source, found = SettingStream(plan, "survey"), list[Variant]()
    count = min(_SAMPLE, max(_FEWEST, _MOST_LINES // (1 + len(plan.working))))
    with suppress(ExgenError):
        for slot in range(count * _LONGER):
            if slot == count and not _sometimes_zero(found):
                break
            found.append(source[slot])
            if source.search.tries > _MOST_TRIES or found[-1].working.closed:  # closed forms are slow to find
                return list(dict.fromkeys(found))
        # A large class uses up a small question, and so meets the draws that were put off, zeros among them.
        if prod(given.size for given in plan.scenario.givens.values()) < _SMALL_SPACE:
            found += islice(Search(plan, "survey").variants(), len(found))
    return list(dict.fromkeys(found))


def _sometimes_zero(variants: list[Variant]) -> bool:
    parts = zip(*(variant.answers for variant in variants), strict=True)
    return any(len({any(answer.key) for answer in answers}) > 1 for answers in parts)
