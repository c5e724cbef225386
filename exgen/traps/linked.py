"""The options of several single-choice parts of one question, chosen so that comparing them tells nothing.

The keys of p and of p − y have numbers in common. If their wrong options had none, a student could match the keys by
eye. So where keys share a number, each wrong option has a partner in the other part that shares as much: the gradient
that would follow from that wrong p. Apart from those partners, no option repeats a number of another part's.
"""

from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.formula.evaluate import calculator
from exgen.formula.numbers import Number, precisely, ten
from exgen.formula.shapes import minus, total
from exgen.formula.tree import Node, number, replace
from exgen.traps.answer_statistics import often_share
from exgen.traps.digits import is_telling
from exgen.traps.distractors import Company, Value, right_value, wrong_values
from exgen.traps.nearby_values import around, row_totals, squared_length
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant

_NOISE = ten(-12)


class _Link(NamedTuple):
    """An entry of a key that another part's key has too."""

    entry: int
    leader: int  # the place of that part, whose options are chosen first
    source: int  # its entry
    sign: int


def wrong_values_together(variant: Variant, rng: Mapping[int, SeededRandom]) -> dict[int, list[Value]]:
    """The wrong options of each numeric part that has dice, by its place."""
    answers = [variant.answers[place] for place in rng if variant.answers[place].part.numeric]
    # A long answer leads, since an entry can be read off an array more easily than an array built round it.
    answers.sort(key=lambda answer: -len(answer.key))
    links = {a.part.place: list(_links(variant, a, answers[:at])) for at, a in enumerate(answers)}
    shown = {a.part.place: _numbers(a.key) for a in answers if not a.part.classes}
    chosen: dict[int, list[Value]] = {}
    for answer in answers:
        place = answer.part.place
        followed = ([link.source for link in theirs if link.leader == place] for theirs in links.values())
        company = Company(
            {size for other, sizes in shown.items() if other != place for size in sizes},
            [entries for entries in followed if entries],
            list(_partners(variant, answer, links[place], chosen)),
        )
        chosen[place] = wrong_values(variant, answer, rng[place], company)
        for value in chosen[place] if place in shown else ():
            shown[place] |= _numbers(answer.round(value.entries))
    return chosen


def _numbers(entries: list[Number]) -> set[Number]:
    """A sign does not hide a number from the eye."""
    return set(map(abs, entries))


def _links(variant: Variant, answer: Answer, earlier: list[Answer]) -> Iterator[_Link]:
    def style(answer: Answer) -> tuple[str, bool]:
        return answer.part.kind, bool(right_value(variant, answer).forms)

    leaders = [other for other in earlier if not other.part.classes and style(other) == style(answer)]
    for entry, value in enumerate(() if answer.part.classes else answer.key):
        equal = (
            _Link(entry, leader.part.place, source, 1 if theirs == value else -1)
            for leader in leaders
            for source, theirs in enumerate(leader.key)
            if abs(theirs) == abs(value) != 0  # each part balances its own zeros
        )
        yield from islice((link for link in equal if not _is_luck(variant, answer, link)), 1)


def _is_luck(variant: Variant, answer: Answer, link: _Link) -> bool:
    """Arrays of small whole numbers have some in common by chance, and so do their wrong options."""
    if len(answer.key) == 1 or any(answer.places) or is_telling(answer.key[link.entry]):
        return False
    return not often_share(variant.plan, answer.part.place, link.leader)


def _partners(
    variant: Variant, answer: Answer, links: list[_Link], chosen: Mapping[int, list[Value]]
) -> Iterator[Iterator[Value]]:
    """For each wrong option of the leaders, the values that could stand for it here, the best first."""
    right = right_value(variant, answer)
    leaders = list(dict.fromkeys(link.leader for link in links))
    for options in zip(*(_by_size(chosen[leader]) for leader in leaders), strict=False):
        theirs = dict(zip(leaders, options, strict=True))
        fixed = {link.entry: link.sign * theirs[link.leader].entries[link.source] for link in links}
        if not right.forms:
            yield map(Value, around(answer, fixed))
            continue
        # Replacing wherever it stands turns the key's p − 1 into the option's, which is then written alike.
        changes: dict[Node, Node] = {}
        for leader, option in theirs.items():
            old = right_value(variant, variant.answers[leader]).forms or []
            changes |= {a: b for a, b in zip(old, _forms(option), strict=True) if a.args}
        forms = [replace(form, changes) for form in right.forms]
        for entry, leader, source, sign in links:
            form = _forms(theirs[leader])[source]
            forms[entry] = form if sign > 0 else minus(form)
        yield _closed(answer, fixed.keys(), forms)


def _forms(value: Value) -> list[Node]:
    return value.forms or list(map(number, value.entries))


def _by_size(values: list[Value]) -> list[Value]:
    """So that the options of several leaders are all small or all large together."""
    return sorted(values, key=lambda value: squared_length(value.entries))


def _closed(answer: Answer, fixed: Container[int], forms: list[Node]) -> Iterator[Value]:
    """These forms, if they have values. One in each row gives way where the row must sum to 0 or 1."""

    def value(form: Node) -> Number:
        return precisely(calculator(form), {})

    with suppress(ExgenError):
        for row, wanted in row_totals(answer):
            free = [entry for entry in row if entry not in fixed]
            if free and abs(sum(value(forms[entry]) for entry in row) - wanted) > _NOISE:
                rest = [minus(forms[entry]) for entry in row if entry != free[0]]
                forms[free[0]] = total([number(wanted), *rest])
        yield Value(list(map(value, forms)), (), forms)
