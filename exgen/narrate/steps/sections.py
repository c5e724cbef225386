"""A step of a solution before it has numbers, and when two of them share one."""

from collections.abc import Iterable

from msgspec import Struct, structs

from exgen.formula.tree import Node
from exgen.narrate.introductions import Introduction
from exgen.narrate.steps import kinds
from exgen.narrate.steps.kinds import StepHeading
from exgen.narrate.steps.lines import WorkedLine
from exgen.plan.quantity import Quantity
from exgen.words import Sentence


class Work(Struct, frozen=True):
    """A quantity's formula, then the arithmetic for `entries`, which may be none of them."""

    quantity: Quantity
    entries: tuple[str, ...]
    left: Node  # the quantity, or its general entry where whole arrays would not say it
    forms: tuple[Node, ...]  # each is equal to `left`
    note: Sentence | None = None
    tabular: bool = False  # its entries are the examples of a batch


SectionItem = Work | Introduction | Sentence | WorkedLine


class Section(Struct, frozen=True):
    heading: StepHeading
    items: tuple[SectionItem, ...]
    why: tuple[str, ...] = ()  # the author's reasons, with their placeholders
    reason: Sentence | None = None  # the engine's
    # Neighbours in one group share a step. A group is all that has one heading, or that works one origin.
    group: StepHeading | str | None = None
    origin: str = ""  # the author's formula that it works
    always_joins: bool = False  # it is too slight to be a step, unless it comes first

    @property
    def works(self) -> list[Work]:
        return [item for item in self.items if isinstance(item, Work)]

    @property
    def entries(self) -> list[str]:
        return [entry for work in self.works for entry in work.entries]


def slight_section(items: Iterable[SectionItem]) -> Section:
    return Section(StepHeading(kinds.COMPUTE), tuple(items), always_joins=True)


def merged(sections: list[Section]) -> list[Section]:
    """One section for each step."""
    steps = sections[:1]
    for section in sections[1:]:
        last, section = _with_one_table(steps.pop(), section)
        in_one_group = section.group is not None and section.group == last.group
        if section.always_joins or (in_one_group and not _is_closed(last, section)):
            items, why = last.items + section.items, last.why + section.why
            steps.append(structs.replace(last, items=items, why=why, origin=section.origin))
        else:
            heading = structs.replace(section.heading, continued=in_one_group)
            steps += [last, structs.replace(section, heading=heading)]
    return steps


def _is_closed(step: Section, following: Section) -> bool:
    """The author's reason closes its step, or it would seem to be about the next formula too."""
    return bool(step.why) and step.origin != following.origin


def _with_one_table(last: Section, section: Section) -> tuple[Section, Section]:
    """A table that opens a section moves up beside one that ends the last, if that leaves something behind."""
    if last.items and len(section.items) > 1 and _is_table(last.items[-1]) and _is_table(section.items[0]):
        return (
            structs.replace(last, items=(*last.items, section.items[0])),
            structs.replace(section, items=section.items[1:]),
        )
    return last, section


def _is_table(item: SectionItem) -> bool:
    return isinstance(item, Work) and item.tabular
