"""A step of a solution before it has numbers, and when two of them share one."""

from dataclasses import dataclass, field
from typing import NamedTuple

from exgen.document import Block, Text
from exgen.narrate.introductions import Introduction
from exgen.plan.quantity import Quantity


class Work(NamedTuple):
    """A quantity's formula, then the arithmetic for `keys`, which may be none of its entries."""

    quantity: Quantity
    keys: tuple[str, ...]
    sides: tuple[str, ...]  # its symbol, then equal forms that end in its formula
    note: Text = ()
    tabular: bool = False  # its entries are the examples of a batch


Item = Work | Introduction | Block


@dataclass
class Section:
    title: str
    items: list[Item] = field(default_factory=list)
    why: str = ""  # the author's, with placeholders
    reason: Text = ()  # the engine's
    group: str = ""  # neighbours in the same group share a step
    origin: str = ""  # the author's formula that it works


def _tabular(item: Item) -> bool:
    return isinstance(item, Work) and item.tabular


def merged(sections: list[Section]) -> list[Section]:
    steps: list[Section] = []
    for section in sections:
        last = steps[-1] if steps else None
        if (
            last
            and last.items
            and len(section.items) > 1
            and _tabular(last.items[-1])
            and _tabular(section.items[0])
        ):
            last.items.append(section.items.pop(0))  # one table, with a column for each
        alike = last and section.group and section.group == last.group
        # A reason closes its step, or it would seem to be about the lines after it.
        if last and (not section.title or (alike and (not last.why or last.origin == section.origin))):
            last.items, last.origin = last.items + section.items, section.origin
            last.why = " ".join(filter(None, (last.why, section.why)))
        else:
            steps.append(section)
            section.title = f"{section.title}, continued" if alike else section.title or "Compute"
    return steps
