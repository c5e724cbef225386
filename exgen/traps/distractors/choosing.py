"""Choosing the wrong options of one part.

Mistakes alone give the key away, since most of them shrink it. So the key's rank is drawn first, and each side is
then filled: with mistakes, then with two mistakes at once, then with nearby values.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from gmpy2 import mpq

from exgen.formula.numbers import EXACT_ZERO, Number
from exgen.formula.tree import negation
from exgen.traps.distractors.answer_statistics import answer_statistics, is_cramped
from exgen.traps.distractors.even_digits import even_digits
from exgen.traps.distractors.mistaken_values import MistakenValues
from exgen.traps.distractors.nearby_forms import nearby_forms
from exgen.traps.distractors.nearby_values import closer_values, nearby_values, stepped_values
from exgen.traps.distractors.option_value import OptionValue, as_printed, negated, right_value
from exgen.traps.distractors.selection import WRONG_OPTIONS, OtherParts, Selection
from exgen.traps.distractors.sides import SIGN_RULES, OptionSide, Sides, SignRule
from exgen.traps.posed_part import OPTIONS, SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.draws import permutation
from exgen.variant.variant import Variant

_SEEDS = 2**64
# By the count of smaller options, the side that has two. It can spare one, as the other keeps the key in the middle.
_SIDE_WITH_TWO = {1: OptionSide.LARGER, 2: OptionSide.SMALLER}


def wrong_values(
    variant: Variant, answer: Answer, rng: SeededRandom, others: OtherParts
) -> list[OptionValue]:
    return _Chooser(variant, answer, rng, others).choose()


def wrong_classes(
    variant: Variant, answer: Answer, rng: SeededRandom, classes: Sequence[int]
) -> list[OptionValue]:
    return _Chooser(variant, answer, rng, OtherParts()).among_classes(classes)


class _Chooser:
    def __init__(self, variant: Variant, answer: Answer, rng: SeededRandom, others: OtherParts) -> None:
        self.rng, self.right = rng, right_value(variant, answer)
        self.answer = as_printed(answer, self.right)
        self.statistics = answer_statistics(variant.plan, answer.part.position)
        self.may_be_negative = self.statistics.has_negatives or any(
            min(entries) < 0 for entries in (answer.key, *answer.mistakes.values())
        )
        self.mistaken = MistakenValues(variant, self.answer, self.right, rng)
        self.sign_rule = rng.pick(SIGN_RULES)
        self.sides = Sides(self.answer, self.sign_rule)
        self.selection = Selection(self.answer, self.right, self.sides, others)

    def choose(self) -> list[OptionValue]:
        if self.selection.others.partners:
            self._as_partners()
        elif any(self.answer.key):
            self._by_rank()
        else:
            self._around_zero()
        self._last_resort()
        return self.selection.chosen

    def among_classes(self, classes: Sequence[int]) -> list[OptionValue]:
        """No other number would pass for an answer, so there may be fewer options than usual."""
        count, length = len(classes), len(self.answer.key)
        mistaken = (value for value in self.mistaken if all(entry in classes for entry in value.entries))
        any_classes = (
            OptionValue([mpq(classes[combination // count**position % count]) for position in range(length)])
            for combination in permutation(count**length, self.rng.below(_SEEDS))
        )
        self.selection.take(chain(mistaken, any_classes))
        return self.selection.chosen

    def _as_partners(self) -> None:
        """The key has the rank here that it has among the options that these are copied from."""
        selection = self.selection
        for candidates in selection.others.partners:
            selection.take(map(self.mistaken.named, candidates), up_to=len(selection.chosen) + 1)
        self._fill_either_side()

    def _by_rank(self) -> None:
        smaller = self._draw_rank()
        # Beside a far option there must be one on each side in magnitude, or the key's would be an extreme.
        self.sides.allows_far &= smaller == 2
        if self._draw_whether_zero():
            zero = OptionValue([EXACT_ZERO] * len(self.answer.key))
            self.selection.take([self.mistaken.named(zero)], up_to=1)
            smaller = 1 + self.rng.below(WRONG_OPTIONS)
        elif self.sign_rule is SignRule.DECOY and smaller >= 2 and self._a_mistake_flips_the_sign():
            self._take_decoy_pair()
        self.selection.stray_side = _SIDE_WITH_TWO.get(smaller)
        self._fill(OptionSide.SMALLER, up_to=smaller)
        self._fill(OptionSide.LARGER)
        self._fill(OptionSide.SMALLER)  # if too few fit above
        self._fill_either_side()
        if not self.right.forms:  # which are not printed as digits
            even_digits(self.selection, self._nearby_then_closer)

    def _draw_rank(self) -> int:
        """How many options are to be smaller. A cramped key is never the largest, so the others make up for it."""
        rank, statistics = self.rng.below(OPTIONS), self.statistics
        is_middle = 0 < rank < WRONG_OPTIONS
        if statistics.cramped and is_middle and not is_cramped(self.answer, statistics.has_negatives):
            uncramped = max(len(statistics.answers) - statistics.zeros - statistics.cramped, 1)
            middle_ranks = OPTIONS - 2
            if self.rng.below(middle_ranks * uncramped) < statistics.cramped:
                return WRONG_OPTIONS
        return rank

    def _draw_whether_zero(self) -> bool:
        """Where the answer is often 0, as behind a ReLU, 0 must be a wrong option three times as often."""
        zeros = self.statistics.zeros
        others = max(len(self.statistics.answers) - zeros, 1)
        return zeros > 0 and self.rng.below(others) < WRONG_OPTIONS * zeros

    def _a_mistake_flips_the_sign(self) -> bool:
        return negated(self.answer.key) in self.answer.mistakes.values()

    def _take_decoy_pair(self) -> None:
        self._fill(OptionSide.SMALLER, up_to=1)
        if self.selection.chosen:
            entries, _, forms = self.selection.chosen[0]
            mirror = OptionValue(negated(entries), (), forms and [negation(form) for form in forms])
            self.selection.take([self.mistaken.named(mirror)], up_to=2, side=OptionSide.SMALLER)

    def _around_zero(self) -> None:
        """Nothing is near 0, so the answers to other numbers stand in for nearby values."""
        selection, key = self.selection, self.answer.key
        printable = [
            entries
            for entries in self.statistics.answers
            if self.answer.part.is_rounded or all(type(entry) is mpq for entry in entries)
        ]
        values = [*selection.unseen(self.mistaken), *map(OptionValue, self.rng.shuffled(printable))]
        negative = self.rng.below(OPTIONS)
        selection.take((value for value in values if value.entries < key), up_to=negative)
        selection.take(value for value in values if value.entries > key)
        selection.take(values)

    def _last_resort(self) -> None:
        """Whole steps from the key, and then even values that another part shows."""

        def stepped() -> Iterator[OptionValue]:
            return map(OptionValue, stepped_values(self.answer, self.may_be_negative, self.rng))

        self.selection.take(self.selection.unseen(stepped()))
        self.selection.take(chain(self.mistaken, stepped()))

    def _fill(self, side: OptionSide, up_to: int = WRONG_OPTIONS) -> None:
        selection = self.selection
        selection.take(selection.unseen(self.mistaken), up_to, side)
        selection.take(selection.unseen(self._nearby(side), is_nearby=True), up_to, side)

    def _fill_either_side(self) -> None:
        mistaken = self.selection.unseen(self.mistaken)
        self.selection.take(
            chain(mistaken, self._nearby(OptionSide.LARGER), self._nearby(OptionSide.SMALLER))
        )

    def _nearby(self, side: OptionSide) -> Iterator[OptionValue]:
        if self.right.forms:
            yield from filter(self._has_keys_signs_and_types, nearby_forms(self.right.forms, self.rng))
            return
        # They may gather round a wrong option as well as round the key, so that no cluster marks out the key.
        key = self.right.entries
        starts = [key, *(v.entries for v in self.selection.chosen if self._can_start_from(v.entries, side))]
        outwards = side is OptionSide.LARGER
        may_flip = self.may_be_negative and not outwards
        for start in dict.fromkeys([tuple(self.rng.pick(starts)), tuple(key)]):
            yield from map(OptionValue, nearby_values(self.answer, start, outwards, may_flip, self.rng))

    def _nearby_then_closer(self, side: OptionSide) -> Iterator[list[Number]]:
        yield from (value.entries for value in self._nearby(side))
        yield from closer_values(self.answer, side is OptionSide.LARGER, self.rng)

    def _can_start_from(self, entries: list[Number], side: OptionSide) -> bool:
        pairs = zip(entries, self.right.entries, strict=True)
        return self.sides.of(entries) is side and all(entry * right > 0 for entry, right in pairs)

    def _has_keys_signs_and_types(self, value: OptionValue) -> bool:
        """An entry's type tells a fraction from an irrational number."""
        pairs = zip(value.entries, self.right.entries, strict=True)
        return all((entry > 0) == (right > 0) and type(entry) is type(right) for entry, right in pairs)
