"""The keys of a topic file. docs/topics.md describes each."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta, Struct, field


class TopicPanel(Struct, frozen=True, kw_only=True):
    """One of a question's formulas against another, with that question's examples marked."""

    use: str
    x: str
    y: str
    start: float = field(name="from")
    end: float = field(name="to")
    curves: Annotated[tuple[dict[str, Decimal], ...], Meta(max_length=4)] = ()  # each fixes some givens


class TopicFigure(Struct, frozen=True, kw_only=True):
    panel: Annotated[tuple[TopicPanel, ...], Meta(min_length=1, max_length=3)]
    caption: str = ""
    text: str = ""


class TopicSection(Struct, frozen=True, kw_only=True):
    title: str
    text: str = ""
    examples: tuple[str, ...] = ()  # "question:cell", or "question" for its cells that no other entry names


class TopicFile(Struct, frozen=True, kw_only=True):
    title: str
    subtitle: str = ""
    definitions: str = ""
    conventions: str = ""
    figure: TopicFigure | None = None
    trap: str | bool = True  # "question:cell" or "question"; true leaves the choice to exgen
    section: Annotated[tuple[TopicSection, ...], Meta(min_length=1)]
