"""What one option says."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from exgen.formula.numbers import Number
from exgen.formula.tree import Node, number
from exgen.plan.mistakes import PlannedMistake
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant


class OptionValue(NamedTuple):
    entries: list[Number]  # rounded, if the answer is a decimal
    mistakes: tuple[PlannedMistake, ...] = ()  # that lead to it
    forms: list[Node] | None = None  # of the entries, where the answer is irrational and exact


def right_value(variant: Variant, answer: Answer) -> OptionValue:
    if answer.part.is_rounded:
        return OptionValue(answer.key)
    working, names = variant.working, answer.part.entry_names
    forms = [working.closed.get(name) or number(working.values[name]) for name in names]
    irrational = not working.closed.keys().isdisjoint(names)
    return OptionValue([working.values[name] for name in names], (), forms if irrational else None)


def as_printed(answer: Answer, right: OptionValue) -> Answer:
    """An exact answer with the values that it prints. A third that comes from e/(3e) is a float until then."""
    return answer if answer.part.is_rounded else replace(answer, exact=right.entries)


def squared_length(entries: Iterable[Number]) -> Number:
    """Options are compared in magnitude by this."""
    return sum([entry * entry for entry in entries])


def negated(entries: Iterable[Number]) -> list[Number]:
    return [-entry for entry in entries]
