"""The stream of variants for one question and cell. Slot k takes its k-th variant.

`search.py` finds the usable draws, and `preference.py` and `ties.py` put the better ones first.
"""

from collections.abc import Iterator
from itertools import islice

from exgen.plan.plan import Plan
from exgen.variant.draws import below, joined_seed
from exgen.variant.preference import best_first
from exgen.variant.search import Candidates, Search, usual_candidates
from exgen.variant.ties import ties_last
from exgen.variant.variant import Variant


class SettingStream:
    """The variants of one plan, which are solved as they are asked for."""

    def __init__(self, plan: Plan, seed: str, candidates: Candidates = usual_candidates) -> None:
        self.plan, self.seed = plan, seed
        self.search = Search(plan, seed, candidates)
        self._found: list[Variant] = []
        self._more = ties_last(best_first(self.search.variants()))

    def __getitem__(self, slot: int) -> Variant:
        if not self._reaches(slot) and not self._found:
            raise self.search.failure()
        return self._found[slot % len(self._found)]  # numbers repeat only once there are no others

    def __iter__(self) -> Iterator[Variant]:
        """Each variant once, in the order of the slots."""
        slot = 0
        while self._reaches(slot):
            yield self._found[slot]
            slot += 1

    def _reaches(self, slot: int) -> bool:
        self._found += islice(self._more, max(slot + 1 - len(self._found), 0))
        return slot < len(self._found)


class Stream:
    """A word problem with several settings takes them in turn."""

    def __init__(self, plans: list[Plan], seed: object, occurrence: int = 0) -> None:
        scenario = plans[0].scenario
        # With a seed of its own, a question keeps its numbers when others are added to the exam.
        self.seed = joined_seed(seed, scenario.question.id, scenario.options.cell or "", occurrence)
        self.settings = [
            SettingStream(plan, joined_seed(self.seed, plan.scenario.setting or "")) for plan in plans
        ]
        self._first = 0 if scenario.options.example else below(len(plans), self.seed)

    def __getitem__(self, slot: int) -> Variant:
        return self.setting_for(slot)[slot // len(self.settings)]

    def setting_for(self, slot: int) -> SettingStream:
        return self.settings[(self._first + slot) % len(self.settings)]

    def form_seed(self, slot: object) -> str:
        """The seed of a slot's options, claims and gaps."""
        return f"{self.seed}:{slot}"
