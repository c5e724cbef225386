"""The variants that a stream reaches last, for showing to anyone without showing a paper's numbers.

Papers take a stream from its start, and that order is fixed. So these come from far down it, working backwards.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from exgen.errors import ExgenError
from exgen.formula.evaluate import Values
from exgen.formula.tree import entry_names
from exgen.plan.plan import Plan
from exgen.variant.draws import combinations, draws, permutation
from exgen.variant.search import coarse_givens
from exgen.variant.stream import SettingStream
from exgen.variant.variant import Variant
from exgen.variant.visible_givens import shown_givens, varied_givens

_FARTHEST = 10_000  # draws down the stream; each costs a hash, and few classes need a tenth as many
_ESTIMATE_FROM = 8  # variants, from whose cost in draws the count of all of them is estimated
PLENTY = 1000  # sets of numbers, which is more than all but the largest classes use up


class LateDraws:
    """The later half of a stream's draws, so that the papers always have the first half to themselves."""

    def __init__(self, plan: Plan, seed: str) -> None:
        self._stream = SettingStream(plan, seed, _late_candidates)
        size = combinations(plan.scenario.givens, varied_givens(plan))
        found = list(islice(self, _ESTIMATE_FROM))
        search = self._stream.search
        usable = search.tries - search.rejections.counts.total()
        self.has_plenty = bool(found) and size * usable >= PLENTY * search.tries  # in the whole question

    def __iter__(self) -> Iterator[Variant]:
        with suppress(ExgenError):  # no late draw makes a variant
            yield from self._stream


def may_have_reached_late(stream: SettingStream) -> bool:
    """False if none of the variants that the stream has given can be a late one, which saves finding those."""
    plan = stream.plan
    varied = varied_givens(plan)
    drawn_unseen = any(plan.scenario.givens[name].size > 1 for name in varied - {*shown_givens(plan)})
    # Two draws that differ only in what is unseen make the same page.
    return drawn_unseen or stream.search.tries > _halfway(combinations(plan.scenario.givens, varied))


def _halfway(size: int) -> int:
    return (min(size, _FARTHEST) + 1) // 2


@lru_cache(maxsize=256)  # someone composing an exam previews it after every edit
def _backwards(size: int, seed: str) -> list[int]:
    return list(islice(permutation(size, seed), _halfway(size), _FARTHEST))[::-1]


def _late_candidates(plan: Plan, seed: str) -> list[Iterator[Values]]:
    givens, varied = plan.scenario.givens, varied_givens(plan)
    late = draws(givens, varied, seed, _backwards)
    coarse = coarse_givens(plan) if plan.exact_lines else givens
    if combinations(coarse, varied) == combinations(givens, varied):
        return [late]

    def is_coarse(drawn: Values) -> bool:
        """Papers take those before any other, wherever they lie in the stream."""
        return all(
            coarse[name].admits(
                shape := givens[name].shape, tuple(drawn[k] for k in entry_names(name, shape))
            )
            for name in varied
        )

    return [(drawn for drawn in late if not is_coarse(drawn))]
