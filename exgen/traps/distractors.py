"""The wrong options beside a number or an array.

Mistakes alone give the key away, since most of them shrink it. So the key's rank is drawn first, and each side is
then filled: with mistakes, then with two mistakes at once, then with near values.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import NamedTuple

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.numbers import EXACT_ZERO, Number, exact_places
from exgen.formula.tree import Node, number
from exgen.memo import memoised
from exgen.plan.mistakes import Mistake, PatchedModel
from exgen.plan.plan import Plan
from exgen.traps.answer_statistics import is_cramped, usual_answers
from exgen.traps.digits import is_telling, ruled_out
from exgen.traps.nearby_values import (
    as_round,
    close_values,
    mover,
    names_its_mistake,
    near_forms,
    near_values,
    squared_length,
    stepped_values,
)
from exgen.traps.posed_part import OPTIONS, SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.draws import permutation
from exgen.variant.exact_working import exact_working
from exgen.variant.variant import Variant

_MOST_PAIRS = 3


class Value(NamedTuple):
    entries: list[Number]  # rounded, if the answer is a decimal
    mistakes: tuple[Mistake, ...] = ()
    forms: list[Node] | None = None  # where the answer is irrational and exact


class Company(NamedTuple):
    """What the question's other single-choice parts require of this one's options."""

    shown: Collection[Number] = ()  # the magnitudes in their options
    followed: Sequence[list[int]] = ()  # the entries that each of them copies
    partners: Sequence[Iterator[Value]] = ()  # the candidates for each option that is copied from theirs


_ALONE = Company()


def right_value(variant: Variant, answer: Answer) -> Value:
    if answer.part.kind == "decimal":
        return Value(answer.key)
    working, keys = variant.working, answer.part.keys
    forms = [working.closed.get(key) or number(working.values[key]) for key in keys]
    irrational = not working.closed.keys().isdisjoint(keys)
    return Value([working.values[key] for key in keys], (), forms if irrational else None)


def wrong_values(
    variant: Variant, answer: Answer, rng: SeededRandom, company: Company = _ALONE
) -> list[Value]:
    return _Chooser(variant, answer, rng, company).choose()


class _Chooser:
    def __init__(self, variant: Variant, answer: Answer, rng: SeededRandom, company: Company) -> None:
        self.company = company
        self.variant, self.rng, self.right = variant, rng, right_value(variant, answer)
        self.answer = answer if answer.part.kind == "decimal" else replace(answer, exact=self.right.entries)
        self.size = squared_length(answer.key)
        self.usual = usual_answers(variant.plan, answer.part.place)
        self.signed = self.usual.signed or any(min(e) < 0 for e in (answer.key, *answer.mistakes.values()))
        self.chosen: list[Value] = []
        self._printed = [answer.key]
        self._results: dict[tuple[str, ...], list[Value]] = {}
        # An array can be longer than the key yet start lower. Such a stray would upset the key's rank by value.
        self._grown = mover(self.answer, answer.key)(mpq(2))
        self._rises = self._grown > answer.key
        self._room_for_stray: bool | None = None  # on which side
        self._mistakes = rng.shuffled([m for m in variant.plan.mistakes if m.name in answer.mistakes])
        self._mistakes.sort(key=lambda mistake: not mistake.authored)
        # An option of the other sign is below a positive key in value whatever its magnitude, and the key's
        # mirror image marks out a pair. Each is let in only so often that neither rule of thumb pays.
        luck = rng.below(8)
        self._mirror, self._far, self._decoy = luck < 2, luck == 2, 2 < luck < 6

    def choose(self) -> list[Value]:
        if classes := self.answer.part.classes:  # no other number would pass for an answer
            count, places = len(classes), range(len(self.answer.key))
            tickets = permutation(count ** len(places), self.rng.below(2**64))
            others = (Value([mpq(classes[ticket // count**k % count]) for k in places]) for ticket in tickets)
            possible = (
                value for value in self._mistaken() if all(entry in classes for entry in value.entries)
            )
            self._take(chain(possible, others), OPTIONS - 1, None)
            return self.chosen
        if self.company.partners:
            self._beside_partners()
        elif self.size:
            self._beside_size()
            self._even_digits()
        else:
            self._beside_zero()
        self._take(self._fresh(self._stepped()), OPTIONS - 1, None)
        self._take(chain(self._mistaken(), self._stepped()), OPTIONS - 1, None)
        return self.chosen

    def _beside_partners(self) -> None:
        """The key has the rank here that it has among the options that these are copied from."""
        for candidates in self.company.partners:
            self._take(map(self._as_mistake, candidates), len(self.chosen) + 1, None)
        self._take(
            chain(self._fresh(self._mistaken()), self._near(True), self._near(False)), OPTIONS - 1, None
        )

    def _beside_size(self) -> None:
        smaller = self._rank()
        # Only then does a really smaller option remain, so that the key's magnitude is no extreme.
        self._far &= smaller == 2
        # Where the answer is often 0, as behind a ReLU, 0 must be a wrong option three times as often.
        zeros = self.usual.zeros
        if zeros and self.rng.below(max(len(self.usual.answers) - zeros, 1)) < (OPTIONS - 1) * zeros:
            self._take([self._as_mistake(Value([EXACT_ZERO] * len(self.answer.key)))], 1, None)
            smaller = 1 + self.rng.below(OPTIONS - 1)
        elif self._decoy and smaller > 1 and [-v for v in self.answer.key] in self.answer.mistakes.values():
            self._fill(1, False)
            self._take(map(self._mirrored, self.chosen[:]), 2, False)
        # A side with two options can spare one, since the other keeps the key in the middle.
        self._room_for_stray = {1: True, 2: False}.get(smaller)
        self._fill(smaller, False)
        self._fill(OPTIONS - 1, True)
        self._fill(OPTIONS - 1, False)  # there was no room above
        self._take(
            chain(self._fresh(self._mistaken()), self._near(True), self._near(False)), OPTIONS - 1, None
        )

    def _even_digits(self) -> None:
        """Swap options for others on the same side, until picking by length rules out at most one."""
        if self.right.forms:  # they are not printed as digits
            return
        for at in sorted(range(len(self.chosen)), key=lambda at: bool(self.chosen[at].mistakes)):
            options = [value.entries for value in self.chosen]
            excess, larger = self._excess(options), self._side(self._printed[at + 1])
            helps = self._excess([*options[:at], self.right.entries, *options[at + 1 :]]) < excess
            if not helps or larger is None or not any(options[at]):
                continue
            for entries in self._substitutes(options[at], larger):
                if self._excess([*options[:at], entries, *options[at + 1 :]]) < excess:
                    self.chosen[at], self._printed[at + 1] = Value(entries), self.answer.round(entries)
                    break

    def _excess(self, options: list[list[Number]]) -> int:
        """How many too many of them are ruled out by their length, here and in the parts that copy them."""
        right, excess = self.right.entries, 0
        for entries in (range(len(right)), *self.company.followed):
            key, *others = ([option[at] for at in entries] for option in (right, *options))
            excess += max(ruled_out(key, others) - 1, 0)
        return excess

    def _substitutes(self, old: list[Number], larger: bool) -> Iterator[list[Number]]:
        near = (value.entries for value in self._near(larger))
        for entries in as_round(self.answer, chain(near, close_values(self.answer, larger, self.rng)), old):
            printed = self.answer.round(entries)
            on_side = any(printed) and self._side(printed) == larger and not self._strays(printed, larger)
            is_new = self._is_new(printed) and not self._repeats(Value(entries), is_near=True)
            if on_side and is_new and self._can_be_followed(printed, larger):
                yield printed if self._is_decimal else entries

    def _rank(self) -> int:
        """How many options are to be smaller. A cramped key lands in the middle, so the others make up for it."""
        rank, usual = self.rng.below(OPTIONS), self.usual
        if usual.cramped and 0 < rank < OPTIONS - 1 and not is_cramped(self.answer, usual.signed):
            roomy = max(len(usual.answers) - usual.zeros - usual.cramped, 1)
            return OPTIONS - 1 if self.rng.below((OPTIONS - 2) * roomy) < usual.cramped else rank
        return rank

    def _beside_zero(self) -> None:
        """Nothing is near 0, so the answers to other numbers stand in for near values."""
        usable = (e for e in self.usual.answers if self._is_decimal or all(type(entry) is mpq for entry in e))
        others = [*self._fresh(self._mistaken()), *map(Value, self.rng.shuffled(list(usable)))]
        negative = self.rng.below(OPTIONS)
        self._take((value for value in others if value.entries < self.answer.key), negative, None)
        self._take((value for value in others if value.entries > self.answer.key), OPTIONS - 1, None)
        self._take(others, OPTIONS - 1, None)

    def _fill(self, total: int, larger: bool) -> None:
        self._take(self._fresh(self._mistaken()), total, larger)
        self._take(self._fresh(self._near(larger), is_near=True), total, larger)

    def _take(self, values: Iterable[Value], total: int, larger: bool | None) -> None:
        for value in values if len(self.chosen) < total else ():
            printed = self.answer.round(value.entries)
            if not self._is_new(printed):
                continue
            if larger is not None:
                if self._side(printed) != larger or not (
                    self._blends_in(value) and self._can_be_followed(printed, larger)
                ):
                    continue
                if self._strays(printed, larger):
                    if self._room_for_stray != larger:
                        continue
                    self._room_for_stray = None
            self._far &= larger is not False or squared_length(printed) <= self.size  # one is enough
            self._printed.append(printed)
            self.chosen.append(value._replace(entries=printed) if self._is_decimal else value)
            if len(self.chosen) == total:
                return

    def _is_new(self, printed: list[Number]) -> bool:
        return printed not in self._printed and not self.answer.accepts(printed)

    def _stepped(self) -> Iterator[Value]:
        return map(Value, stepped_values(self.answer, self.signed, self.rng))

    def _fresh(self, values: Iterable[Value], is_near: bool = False) -> Iterator[Value]:
        return (value for value in values if not self._repeats(value, is_near))

    def _repeats(self, value: Value, is_near: bool) -> bool:
        """Whether the eye would find it again among the options of another part.

        A near value may repeat small round numbers, as the key does by luck, or there would be too few left.
        """
        printed, shown = self.answer.round(value.entries), self.company.shown
        new = [abs(mine) for mine, key in zip(printed, self.answer.key, strict=True) if abs(mine) != abs(key)]
        found = [size for size in new if size in shown]
        return any(map(is_telling, found)) or (bool(found) and found == new and not is_near)

    def _can_be_followed(self, printed: list[Number], larger: bool) -> bool:
        """What another part copies from it must make a new option there, on the side that keeps that key's rank."""
        for entries in self.company.followed:
            mine, grown, *others = ([v[at] for at in entries] for v in (printed, self._grown, *self._printed))
            size = squared_length(others[0])
            if mine in others or (squared_length(mine) > size) != (larger == (squared_length(grown) > size)):
                return False
        return True

    def _strays(self, printed: list[Number], larger: bool) -> bool:
        key = self.answer.key
        if squared_length(printed) == self.size and printed != [-entry for entry in key]:
            return True  # a transpose ties with the key in magnitude, so it is on neither side
        return (printed > key) != (larger == self._rises)

    @property
    def _is_decimal(self) -> bool:
        return self.answer.part.kind == "decimal"

    def _side(self, printed: list[Number]) -> bool | None:
        """Whether it counts as larger than the key; None if it must stay out."""
        size, key = squared_length(printed), self.answer.key
        if size < self.size or sum(a * b for a, b in zip(printed, key, strict=True)) >= 0:
            return bool((size, list(map(abs, printed))) > (self.size, list(map(abs, key))))
        return False if (self._mirror if size == self.size else self._far) else None

    def _blends_in(self, value: Value) -> bool:
        """The key must not stand out as the roundest or the longest, so only one option may differ from it."""
        if not value.mistakes or self.right.forms:
            return True
        return self._is_alike(value) or all(
            self._is_alike(other) for other in self.chosen if other.mistakes or not any(other.entries)
        )

    def _is_alike(self, value: Value) -> bool:
        """Entry by entry, where a rounded one may end in 0 by luck."""
        answer = self.answer
        return all(
            _length(entry) >= places - 1
            if self._is_decimal and key != exact
            else _length(entry) == _length(exact)
            for entry, key, exact, places in zip(
                value.entries, answer.key, answer.exact, answer.places, strict=True
            )
        )

    def _mistaken(self) -> Iterator[Value]:
        for mistake in self._mistakes:
            if self._is_decimal:
                yield Value(self.answer.mistakes[mistake.name], (mistake,))
            else:
                yield from self._result(mistake.patched, (mistake,))
        for pair, patched in _pairs(self.variant.plan, self.answer.part.place):
            if all(mistake.name in self.answer.mistakes for mistake in pair):
                yield from self._result(patched, pair)

    def _result(self, patched: PatchedModel, mistakes: tuple[Mistake, ...]) -> list[Value]:
        if (key := tuple(mistake.name for mistake in mistakes)) not in self._results:
            self._results[key] = list(self._worked(patched, mistakes))
        return self._results[key]

    def _worked(self, patched: PatchedModel, mistakes: tuple[Mistake, ...]) -> Iterator[Value]:
        keys = patched.parts[self.answer.part.place].keys
        try:
            values, closed = patched(self.variant.values), {}
            if not self._is_decimal:
                model = patched.resolver.model
                working = exact_working(self.variant.plan, model.lines(keys, model.worked), values)
                values, closed = working.values, working.closed
        except ExgenError:  # this student would get no answer that can be written down
            return
        entries = [values[key] for key in keys]
        if self._is_decimal:
            yield Value(self.answer.round(entries), mistakes)
        elif self.right.forms:
            forms = [closed.get(key) or number(values[key]) for key in keys]
            if not names_its_mistake(forms, self.right.forms):
                yield Value(entries, mistakes, forms)
        elif closed.keys().isdisjoint(keys):
            yield Value(entries, mistakes)

    def _mirrored(self, value: Value) -> Value:
        forms = value.forms and [Node("neg", (form,)) for form in value.forms]
        return self._as_mistake(Value([-entry for entry in value.entries], (), forms))

    def _as_mistake(self, value: Value) -> Value:
        printed = self.answer.round(value.entries)
        return next((mine for mine in self._mistaken() if self.answer.round(mine.entries) == printed), value)

    def _near(self, larger: bool) -> Iterator[Value]:
        if self.right.forms:
            for entries, forms in near_forms(self.right.forms, self.rng):
                if all((a > 0) == (b > 0) and type(a) is type(b) for a, b in self._beside(entries)):
                    yield Value(entries, (), forms)
            return
        # Near values may gather round a mistake as well as round the key.
        starts = [
            value.entries
            for value in (self.right, *self.chosen)
            if value is self.right
            or (
                self._side(value.entries) == larger and all(a * b > 0 for a, b in self._beside(value.entries))
            )
        ]
        crosses = self.signed and not larger
        for start in dict.fromkeys(map(tuple, (self.rng.pick(starts), self.right.entries))):
            yield from map(Value, near_values(self.answer, start, larger, crosses, self.rng))

    def _beside(self, entries: list[Number]) -> Iterator[tuple[Number, Number]]:
        return zip(entries, self.right.entries, strict=True)


def _length(entry: Number) -> int:
    """Its decimal places, where any other fraction counts as long."""
    return 99 if (places := exact_places(mpq(entry))) is None else places


@memoised
def _pairs(plan: Plan, place: int) -> list[tuple[tuple[Mistake, ...], PatchedModel]]:
    """Two mistakes at once, made in different places."""
    mine = [(m, {*m.patched.changes, *m.patched.edits}) for m in plan.mistakes if place in m.places]
    apart = ((a, b) for (a, here), (b, there) in combinations(mine, 2) if here.isdisjoint(there))
    found: list[tuple[tuple[Mistake, ...], PatchedModel]] = []
    for a, b in islice(apart, _MOST_PAIRS):
        with suppress(ExgenError):
            changes, edits = a.patched.changes | b.patched.changes, a.patched.edits | b.patched.edits
            patched = PatchedModel(plan.scenario, plan.correct_lines, changes, edits)
            if patched.reaches(plan.parts[place]):
                found.append(((a, b), patched))
    return found
