"""What a part's answer tends to be, judged on a few variants that no seed changes."""

from contextlib import suppress
from functools import lru_cache
from itertools import islice
from math import prod

from exgen.errors import ExgenError
from exgen.formula.numbers import Number
from exgen.plan.plan import Plan
from exgen.variant.stream import Source
from exgen.variant.variant import Variant

_SAMPLE, _FEWEST, _MOST_TRIES, _MOST_LINES = 48, 6, 2000, 2000
_SMALL_SPACE = 2000


@lru_cache(maxsize=1024)
def usual_answers(plan: Plan, place: int) -> list[list[Number]]:
    """There are few where the givens are fixed, the cell is rare or the working is long."""
    return [variant.answers[place].exact for variant in _sample(plan)]


@lru_cache(maxsize=64)
def _sample(plan: Plan) -> list[Variant]:
    source, found = Source(plan, "survey"), []
    with suppress(ExgenError):
        for slot in range(min(_SAMPLE, max(_FEWEST, _MOST_LINES // (1 + len(plan.working))))):
            found.append(source[slot])
            if source.tries > _MOST_TRIES or found[-1].working.closed:  # closed forms are slow to find
                break
        else:
            # A large class uses up a small question, and so meets the draws that were put off, zeros among them.
            if prod(given.size for given in plan.scenario.givens.values()) < _SMALL_SPACE:
                found += islice(Source(plan, "").valid("survey"), len(found))
    return list(dict.fromkeys(found))
