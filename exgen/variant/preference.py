"""Putting the better variants first: those with short arithmetic, in which the mistakes give wrong answers.

Every constant here decides which numbers a slot gets. Changing one changes papers that are already printed.
"""

from collections.abc import Iterator
from contextlib import suppress
from heapq import heappop, heappush
from itertools import islice

from gmpy2 import mpq, remove

from exgen.errors import ExgenError
from exgen.formula.numbers import Number, exact_places, ten
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.variant.search import Search
from exgen.variant.variant import Variant
from exgen.variant.visible_givens import has_fixed_numbers

_HAND_DIGITS = 4  # in a number that a student can still work with by hand
_PATIENCE = 40  # second-best variants in a row, before the best of them is taken
_PATIENCE_WITH_CLOSED_FORMS = 10  # since those are slow to solve
_PATIENCE_STILL_SPENT = 3 / 4  # after one is taken, so that a cell with only second-best variants stays quick

_MOST_HIDDEN = 1 / 4  # of the variants, for a mistake that usually shows
_SAMPLE = 64  # variants, by which that share is judged
_SAMPLE_OF_LONG_MODEL = 16
_LONG_MODEL = 60  # lines
_CLEAR_EXCESS = 4  # variants hidden beyond that share, which settle it early one way
_CLEAR_SAMPLE = 24  # variants with at most one hidden, which settle it early the other way


def best_first(variants: Iterator[Variant]) -> Iterator[Variant]:
    """The same variants. One that has a penalty waits until there seem to be none without."""
    waiting: list[tuple[int, int, Variant]] = []  # a heap, by penalty and then by the order drawn
    in_a_row = 0
    for position, variant in enumerate(variants):
        if not (penalty := _penalty(variant)):
            in_a_row = 0
            yield variant
            continue
        heappush(waiting, (penalty, position, variant))
        in_a_row += 1
        if in_a_row >= (_PATIENCE_WITH_CLOSED_FORMS if variant.working.closed else _PATIENCE):
            in_a_row = int(in_a_row * _PATIENCE_STILL_SPENT)
            yield heappop(waiting)[-1]
    yield from (variant for _, _, variant in sorted(waiting))


def _penalty(variant: Variant) -> int:
    if has_fixed_numbers(variant.plan):
        return 0
    return _excess_digits(variant) + _hidden_mistakes(variant)


def _excess_digits(variant: Variant) -> int:
    """By how many digits the longest number in an exact working is too long to work with by hand."""
    values = (variant.working.values[line.name] for line in variant.plan.exact_lines)
    longest = max((_digits(value) for value in values if type(value) is mpq and value), default=0)
    return max(longest - _HAND_DIGITS, 0)


def _digits(value: Number) -> int:
    """Those of a fraction's two halves, or the significant ones of a decimal."""
    places = exact_places(value)
    text = str(value) if places is None else str(remove(int(value * ten(places)), 10)[0])
    return sum(map(str.isdigit, text))


def _hidden_mistakes(variant: Variant) -> int:
    """How many mistakes another draw would probably show, of those that may steer the draws."""
    plan = variant.plan
    steering = {mistake.name for mistake in plan.mistakes if mistake.steers}
    return sum(_usually_shows(plan, name, part) for name, part in variant.hidden if name in steering)


@memoised
def _usually_shows(plan: Plan, mistake: str, part: int) -> bool:
    """Redrawing for a mistake that seldom shows would bend what the cell is about."""
    sample_size = _SAMPLE if len(plan.correct_lines) < _LONG_MODEL else _SAMPLE_OF_LONG_MODEL
    count = hidden = 0
    for variant in islice(_seedless_variants(plan), sample_size):
        count += 1
        hidden += (mistake, part) in variant.hidden
        if hidden > min(_MOST_HIDDEN * sample_size, _MOST_HIDDEN * count + _CLEAR_EXCESS):
            return False
        if count >= _CLEAR_SAMPLE and hidden <= 1:
            return True
    return hidden <= _MOST_HIDDEN * count


def _seedless_variants(plan: Plan) -> Iterator[Variant]:
    """Variants that no exam's seed changes. Each is solved once, however many mistakes are judged on it."""
    solved, more = _seedless_search(plan)
    yield from solved
    with suppress(ExgenError):
        for variant in more:
            solved.append(variant)
            yield variant


@memoised
def _seedless_search(plan: Plan) -> tuple[list[Variant], Iterator[Variant]]:
    return [], Search(plan, "pilot").variants()
