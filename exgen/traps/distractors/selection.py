"""The wrong options of one part that are chosen so far, and the rules that another must keep."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from gmpy2 import mpq

from exgen.formula.numbers import Number, exact_places
from exgen.traps.distractors.digits import is_telling
from exgen.traps.distractors.option_value import OptionValue, squared_length
from exgen.traps.distractors.sides import OptionSide, Sides
from exgen.traps.posed_part import OPTIONS
from exgen.variant.answer import Answer

WRONG_OPTIONS = OPTIONS - 1


class OtherParts(NamedTuple):
    """What the question's other single-choice parts require of this one's options."""

    shown: Collection[Number] = ()  # the magnitudes in their options
    copied: Sequence[list[int]] = ()  # for each that follows this part, the entries that it copies
    partners: Sequence[Iterator[OptionValue]] = ()  # if this part follows, the candidates for each option


class Selection:
    def __init__(self, answer: Answer, right: OptionValue, sides: Sides, others: OtherParts) -> None:
        self.answer, self.right, self.sides, self.others = answer, right, sides, others
        self.chosen: list[OptionValue] = []
        self.printed: list[list[Number]] = []  # each of those, rounded
        self.stray_side: OptionSide | None = None  # the side that may still take one stray

    def take(
        self, values: Iterable[OptionValue], up_to: int = WRONG_OPTIONS, side: OptionSide | None = None
    ) -> None:
        """Add values until there are `up_to` in all. Without a `side`, the only rule is that they are new."""
        if len(self.chosen) >= up_to:
            return
        for value in values:
            printed = self.answer.round(value.entries)
            if not self._is_new(printed):
                continue
            if side:
                if not (self._belongs(printed, side) and self._blends_in(value)):
                    continue
                if self.sides.is_stray(printed, side):
                    if side is not self.stray_side:
                        continue
                    self.stray_side = None
                self.sides.note_taken(printed, side)
            self.printed.append(printed)
            self.chosen.append(value._replace(entries=self.as_kept(value.entries, printed)))
            if len(self.chosen) == up_to:
                return

    def as_kept(self, entries: list[Number], printed: list[Number]) -> list[Number]:
        return printed if self.answer.part.is_rounded else entries

    def can_substitute(self, printed: list[Number], side: OptionSide) -> bool:
        """Whether a nearby value can replace an option on this side, and leave the key's rank as it is."""
        return (
            any(printed)
            and self._is_new(printed)
            and self._belongs(printed, side)
            and not self.sides.is_stray(printed, side)
            and not self._is_shown_elsewhere(printed, is_nearby=True)
        )

    def substitute(self, position: int, entries: list[Number]) -> None:
        self.chosen[position], self.printed[position] = OptionValue(entries), self.answer.round(entries)

    def unseen(self, values: Iterable[OptionValue], is_nearby: bool = False) -> Iterator[OptionValue]:
        """Those that the eye would not find again among the options of another part."""
        for value in values:
            if not self._is_shown_elsewhere(self.answer.round(value.entries), is_nearby):
                yield value

    def _is_shown_elsewhere(self, printed: list[Number], is_nearby: bool) -> bool:
        """A nearby value may repeat small round numbers, as the key does by luck, or there would be too few left."""
        pairs = zip(printed, self.answer.key, strict=True)
        changed = [abs(entry) for entry, right in pairs if abs(entry) != abs(right)]
        repeated = [size for size in changed if size in self.others.shown]
        all_repeated = bool(repeated) and repeated == changed
        return any(map(is_telling, repeated)) or (all_repeated and not is_nearby)

    def _is_new(self, printed: list[Number]) -> bool:
        """No two options print alike, and no wrong one lies in the accepted range."""
        return printed != self.answer.key and printed not in self.printed and not self.answer.accepts(printed)

    def _belongs(self, printed: list[Number], side: OptionSide) -> bool:
        if self.sides.of(printed) is not side:
            return False
        return all(self._can_be_copied(printed, side, positions) for positions in self.others.copied)

    def _can_be_copied(self, printed: list[Number], side: OptionSide, positions: list[int]) -> bool:
        """What another part copies from it must make a new option there, on the side that keeps that key's rank."""

        def copy_of(entries: list[Number]) -> list[Number]:
            return [entries[position] for position in positions]

        copy, key = copy_of(printed), copy_of(self.answer.key)
        if copy == key or copy in map(copy_of, self.printed):
            return False
        size = squared_length(key)
        copy_grows_with_key = squared_length(copy_of(self.sides.grown_key)) > size
        should_be_larger = (side is OptionSide.LARGER) == copy_grows_with_key
        return bool((squared_length(copy) > size) == should_be_larger)

    def _blends_in(self, value: OptionValue) -> bool:
        """The key must not stand out as the roundest or the longest, so only one option may differ from it so."""
        if not value.mistakes or self.right.forms or self._is_as_round_as_key(value):
            return True
        # Nearby values are made as round as the key, so only mistakes and zeros can differ.
        others = (other for other in self.chosen if other.mistakes or not any(other.entries))
        return all(map(self._is_as_round_as_key, others))

    def _is_as_round_as_key(self, value: OptionValue) -> bool:
        answer = self.answer
        for entry, key, exact, places in zip(
            value.entries, answer.key, answer.exact, answer.places, strict=True
        ):
            if answer.part.is_rounded and key != exact:
                if _places(entry) < places - 1:  # a rounded entry may end in one 0 by luck
                    return False
            elif _places(entry) != _places(exact):
                return False
        return True


def _places(entry: Number) -> float:
    places = exact_places(mpq(entry))
    return inf if places is None else places
