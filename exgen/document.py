"""The document model: what a page says, in no particular format.

All maths is LaTeX source with its numbers already in place, so no writer does arithmetic. A `Problem` is all
that a student may see; whatever gives an answer away lives in its `Solution`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from exgen.drawing import Drawing


class Element(Struct, frozen=True, tag=True, omit_defaults=True):
    """Tagged, so that a document can be stored as JSON and read back."""


class Math(Element, frozen=True):
    tex: str


class Styled(Element, frozen=True):
    style: Literal["emphasis", "strong", "code"]
    text: Text


# A plain string is literal text: every writer escapes it.
Span = str | Math | Styled
Text = tuple[Span, ...]


def joined(texts: Iterable[Text], separator: str = " ") -> Text:
    return tuple([span for text in texts for span in (separator, *text)][1:])


def fused(text: Text) -> Text:
    """The same text, with neighbouring strings as one span."""
    spans: list[Span] = []
    for span in text:
        if spans and isinstance(spans[-1], str) and isinstance(span, str):
            spans[-1] += span
        else:
            spans.append(span)
    return tuple(spans)


def plain_text(text: Text) -> str:
    """With no styles, and with maths between dollar signs."""
    plain = ""
    for span in text:
        if isinstance(span, Math):
            plain += f"${span.tex}$"
        else:
            plain += span if isinstance(span, str) else plain_text(span.text)
    return plain


class Paragraph(Element, frozen=True):
    text: Text


class Equation(Element, frozen=True):
    r"""A displayed chain such as `z = wx + b = 2(-3) - 1 = -7`, which a writer breaks to fit the page.

    `chain` holds (relation, side) pairs, where a relation is `=` or `\approx`. It is empty for display maths
    that an author typed. `note` is a short remark set after the chain, such as the branch taken or a shape.
    """

    left: str
    chain: tuple[tuple[str, str], ...] = ()
    note: Text = ()

    @property
    def tex(self) -> str:
        """The chain on one line."""
        return self.left + "".join([f" {relation} {side}" for relation, side in self.chain])


class Table(Element, frozen=True):
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    align: str = ""  # one of l, c, r for each column; centred when empty. Only l columns wrap.


class Bullets(Element, frozen=True):
    items: tuple[Text, ...]
    numbered: bool = False


class Figure(Element, frozen=True):
    drawing: Drawing
    alt: str
    caption: Text = ()


class Heading(Element, frozen=True):
    text: Text
    level: int = 1  # 1 is a section, below the page's title


class Note(Element, frozen=True):
    """A remark set apart from the text, under a label such as "Forecast" or "Common mistake"."""

    label: str
    text: Text


class Step(Element, frozen=True):
    title: str
    blocks: tuple[Block, ...]
    why: Text = ()


class Working(Element, frozen=True):
    """Numbered steps. They are a block so that a statement can hold some, as find-the-error does."""

    steps: tuple[Step, ...]
    start: int = 1


# What the student writes on paper, which decides the answer box.
Response = Literal["number", "formula", "words", "one-option", "many-options"]


class Part(Element, frozen=True):
    """One thing asked. `options` are lettered A, B, … in their order."""

    label: str  # "a", "b", …; empty when the problem has only one part
    prompt: tuple[Block, ...]
    points: float = 1
    response: Response = "number"
    options: tuple[Text, ...] = ()
    symbol: str = ""  # LaTeX for the left of the answer box
    shape: tuple[int, ...] = ()
    unit: str = ""


class Problem(Element, frozen=True):
    title: str
    statement: tuple[Block, ...]
    parts: tuple[Part, ...]
    closing: Text = ()  # the precision and conventions that hold for every part


class MistakeNote(Element, frozen=True, tag="Slip"):  # records hold this tag
    """What a student who makes one named mistake writes down."""

    name: str
    answer: Text
    explanation: Text
    credit: float = 0  # the share of the part's points still earned


class PartSolution(Element, frozen=True):
    label: str
    blocks: tuple[Block, ...]  # usually one `Working`
    answer: Text
    accept: Text = ()
    slips: tuple[MistakeNote, ...] = ()
    correct: tuple[int, ...] = ()  # indices into the part's options
    feedback: tuple[Text, ...] = ()  # for each option, why it is right or wrong; it may be empty
    by_hand: bool = False  # after a correction, where the rules of the part's form no longer apply


class Solution(Element, frozen=True):
    parts: tuple[PartSolution, ...]
    verify: tuple[Text, ...] = ()
    closing: tuple[Block, ...] = ()  # figures and remarks that follow the working


class Exercise(Element, frozen=True):
    """A problem, then its solution if it has one. `asides` stand between the two."""

    problem: Problem
    solution: Solution | None = None
    label: str = ""  # such as "Example A"
    asides: tuple[Block, ...] = ()
    show_slips: int = 0  # how many of the solution's slips are printed as "Common mistake" notes


Block = Paragraph | Equation | Table | Bullets | Figure | Heading | Note | Working


def stepwise(blocks: Iterable[Block]) -> Iterator[Block]:
    """The same blocks, with each step as one of its own."""
    for block in blocks:
        if isinstance(block, Working):
            yield from (Working((step,), number) for number, step in enumerate(block.steps, block.start))
        else:
            yield block


class Page(Element, frozen=True):
    title: str
    body: tuple[Block | Exercise, ...]
    subtitle: str = ""
    decimal_comma: bool = False  # writers then print 4.4 as 4,4 in maths, and part lists with semicolons
