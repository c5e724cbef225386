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
from exgen.formula.numbers import Number
from exgen.formula.tree import Node, minus, number, replace, total
from exgen.traps.distractors.answer_statistics import often_share
from exgen.traps.distractors.digits import is_telling
from exgen.traps.distractors.nearby_forms import value_of
from exgen.traps.distractors.nearby_values import values_with
from exgen.traps.distractors.option_value import OptionValue, as_printed, right_value, squared_length
from exgen.traps.distractors.row_sums import NOISE, row_positions, row_sum
from exgen.traps.distractors.selection import OtherParts
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant


class _Link(NamedTuple):
    """An entry of a key that another part's key has too, perhaps with the other sign."""

    position: int
    leader: int  # that part, whose options are chosen first
    leader_position: int
    sign: int


def wrong_values_together(variant: Variant, rngs: Mapping[int, SeededRandom]) -> dict[int, list[OptionValue]]:
    """The wrong options of the numeric parts that have `rngs`. Both go by the part's position."""
    answers = [variant.answers[part] for part in rngs if variant.answers[part].part.worked_entries]
    # A long answer leads, since an entry can be read off an array more easily than an array built round it.
    answers.sort(key=lambda answer: -len(answer.key))
    links = {a.part.position: list(_links(variant, a, answers[:at])) for at, a in enumerate(answers)}
    shown = {a.part.position: _magnitudes(a.key) for a in answers if a.part.amounts}
    chosen: dict[int, list[OptionValue]] = {}
    for answer in answers:
        part = answer.part.position
        copied = ([link.leader_position for link in each if link.leader == part] for each in links.values())
        others = OtherParts(
            shown={size for other, sizes in shown.items() if other != part for size in sizes},
            copied=[positions for positions in copied if positions],
            partners=list(_partners(variant, answer, links[part], chosen)),
        )
        chosen[part] = answer.part.wrong_values(variant, answer, rngs[part], others)
        if part in shown:
            shown[part].update(*(_magnitudes(answer.round(value.entries)) for value in chosen[part]))
    return chosen


def _magnitudes(entries: list[Number]) -> set[Number]:
    """A sign does not hide a number from the eye."""
    return set(map(abs, entries))


def _links(variant: Variant, answer: Answer, earlier: list[Answer]) -> Iterator[_Link]:
    """At most one for each entry, to an earlier part that is printed in the same style."""

    def style(answer: Answer) -> tuple[bool, bool]:
        return answer.part.is_rounded, bool(right_value(variant, answer).forms)

    if not answer.part.amounts:
        return
    leaders = [other for other in earlier if other.part.amounts and style(other) == style(answer)]
    for position, entry in enumerate(answer.key):
        equal = (
            _Link(position, leader.part.position, leader_position, 1 if leading == entry else -1)
            for leader in leaders
            for leader_position, leading in enumerate(leader.key)
            if abs(leading) == abs(entry) != 0  # each part balances its own zeros
        )
        yield from islice((link for link in equal if not _is_luck(variant, answer, link)), 1)


def _is_luck(variant: Variant, answer: Answer, link: _Link) -> bool:
    """Arrays of small whole numbers have some in common by chance, and so do their wrong options."""
    if len(answer.key) == 1 or any(answer.places) or is_telling(answer.key[link.position]):
        return False
    return not often_share(variant.plan, answer.part.position, link.leader)


def _partners(
    variant: Variant, answer: Answer, links: list[_Link], chosen: Mapping[int, list[OptionValue]]
) -> Iterator[Iterator[OptionValue]]:
    """For each wrong option of the leaders, the values that could stand for it here, the best first."""
    right = right_value(variant, answer)
    leaders = list(dict.fromkeys(link.leader for link in links))
    for options in zip(*(_by_magnitude(chosen[leader]) for leader in leaders), strict=False):
        leading = dict(zip(leaders, options, strict=True))
        fixed = {
            link.position: link.sign * leading[link.leader].entries[link.leader_position] for link in links
        }
        if right.forms:
            yield _with_keys_sum(answer, fixed.keys(), _partner_forms(variant, right.forms, links, leading))
        else:
            yield map(OptionValue, values_with(as_printed(answer, right), fixed))


def _by_magnitude(values: list[OptionValue]) -> list[OptionValue]:
    """So that the options of several leaders are all small or all large together."""
    return sorted(values, key=lambda value: squared_length(value.entries))


def _partner_forms(
    variant: Variant, right: list[Node], links: list[_Link], leading: Mapping[int, OptionValue]
) -> list[Node]:
    """Replacing p wherever it stands turns the key's p − 1 into the option's, which is then written alike."""
    changes: dict[Node, Node] = {}
    for leader, option in leading.items():
        leaders_key = right_value(variant, variant.answers[leader]).forms or []
        changes |= {old: new for old, new in zip(leaders_key, _forms(option), strict=True) if old.args}
    forms = [replace(form, changes) for form in right]
    for link in links:
        form = _forms(leading[link.leader])[link.leader_position]
        forms[link.position] = form if link.sign > 0 else minus(form)
    return forms


def _forms(value: OptionValue) -> list[Node]:
    return value.forms or list(map(number, value.entries))


def _with_keys_sum(answer: Answer, fixed: Container[int], forms: list[Node]) -> Iterator[OptionValue]:
    """These forms, if they have values. One in each row gives way where the row must sum to 0 or 1."""
    with suppress(ExgenError):
        if (wanted := row_sum(answer, answer.key)) is not None:
            for row in row_positions(answer):
                free = [position for position in row if position not in fixed]
                if free and abs(sum(value_of(forms[position]) for position in row) - wanted) > NOISE:
                    rest = [minus(forms[position]) for position in row if position != free[0]]
                    forms[free[0]] = total([number(wanted), *rest])
        yield OptionValue(list(map(value_of, forms)), (), forms)
