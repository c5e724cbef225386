"""Whether an option counts as smaller or larger than the key.

A student may rank the options by magnitude or by value, and the key's rank must tell nothing either way. The two
orders agree, except for an option of the other sign, and for an array that is longer than the key but starts lower.
"""

from enum import Enum, auto

from gmpy2 import mpq

from exgen.formula.numbers import Number
from exgen.traps.distractors.option_value import negated, squared_length
from exgen.traps.distractors.scaling import scaler
from exgen.variant.answer import Answer


class OptionSide(Enum):
    SMALLER = auto()
    LARGER = auto()


class SignRule(Enum):
    """How options of the other sign are let in. Those smaller than the key in magnitude always are."""

    ONLY_SMALLER = auto()
    MIRROR = auto()  # so is −key, which makes the key one of a ± pair
    FAR = auto()  # so is one of larger magnitude, which is yet below a positive key in value
    DECOY = auto()  # two wrong options make a ± pair


# To be drawn from. These shares keep "one of a ± pair" and "the smallest" close to chance.
SIGN_RULES = 2 * [SignRule.MIRROR] + [SignRule.FAR] + 3 * [SignRule.DECOY] + 2 * [SignRule.ONLY_SMALLER]


class Sides:
    def __init__(self, answer: Answer, rule: SignRule) -> None:
        self._key, self._size = answer.key, squared_length(answer.key)
        self._allows_mirror = rule is SignRule.MIRROR
        self.allows_far = rule is SignRule.FAR
        self.grown_key = scaler(answer, answer.key)(mpq(2))  # it shows which way is larger
        self._larger_is_higher = self.grown_key > answer.key

    def of(self, printed: list[Number]) -> OptionSide | None:
        """None for an option of the other sign that must stay out."""
        size, key = squared_length(printed), self._key
        has_same_sign = sum(a * b for a, b in zip(printed, key, strict=True)) >= 0
        if size < self._size or has_same_sign:
            is_larger = (size, list(map(abs, printed))) > (self._size, list(map(abs, key)))
            return OptionSide.LARGER if is_larger else OptionSide.SMALLER
        is_allowed = self._allows_mirror if size == self._size else self.allows_far
        return OptionSide.SMALLER if is_allowed else None

    def note_taken(self, printed: list[Number], side: OptionSide) -> None:
        """One far option is enough."""
        if side is OptionSide.SMALLER and squared_length(printed) > self._size:
            self.allows_far = False

    def is_stray(self, printed: list[Number], side: OptionSide) -> bool:
        """Whether it is on this side by only one of the two orders."""
        if squared_length(printed) == self._size and printed != negated(self._key):
            return True  # a transpose ties with the key in magnitude
        should_be_higher = (side is OptionSide.LARGER) == self._larger_is_higher
        return (printed > self._key) != should_be_higher
