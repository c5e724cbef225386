"""What every format has in common. A layout calls a writer's methods, and each returns finished markup."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

from exgen import document as d
from exgen.markup.maths import as_text
from exgen.markup.numbers import with_decimal_comma
from exgen.markup.widths import maths_width
from exgen.render.breaking import ChainRows, break_chain, break_side
from exgen.render.latex_maths import source_text
from exgen.words import BUILT_IN_WORDS, Words

# The share of the line up to which an estimated width is trusted. The typesetter measures anything wider.
TRUSTED = 0.9
_LONG_WORD = re.compile(r"\S{25,}")
_NOT_FOR_MATHS = re.compile(r"[\\^~\x00-\x1f]")


class Writer(ABC):
    """Writes one document, since it keeps count of figures and headings."""

    layout_suffix: ClassVar[str]  # this format's page layout is page.SUFFIX.j2
    file_suffix: ClassVar[str]
    width: float = 37  # em left for an equation inside a step, on A4 or Letter

    def __init__(self, words: Words, stem: str = "page", decimal_comma: bool = False) -> None:
        self.words, self.stem, self.decimal_comma = words, stem, decimal_comma
        self._own_maths_words = {
            as_text(BUILT_IN_WORDS[id]): as_text(words[id]) for id in words.changes("maths")
        }
        self.figure_count = 0
        self._section = self._level = 0
        self.in_step = False
        self._by_type: dict[type, Callable[[Any], str]] = {
            d.Paragraph: lambda block: self.paragraph(self.text(block.text)),
            d.Equation: self.equation,
            d.Table: self.table,
            d.Bullets: self.bullets,
            d.Figure: self.figure,
            d.Heading: self.section,
            d.Note: lambda block: self.note(block.label, block.text),
            d.Working: self.working,
        }

    def files(self, source: str) -> dict[str, bytes]:
        """The files to write, given the rendered layout."""
        return {self.stem + self.file_suffix: source.encode()}

    def text(self, text: d.Text | str) -> str:
        if isinstance(text, str):
            return self.escape(text)
        return "".join([self.span(span) for span in text])

    def span(self, span: d.Span) -> str:
        if isinstance(span, str):
            return self.escape(span)
        return self.maths(span.tex) if isinstance(span, d.Math) else self.styled(span)

    def maths(self, tex: str) -> str:
        tex = self.localised(tex)
        if maths_width(tex) <= self.width * TRUSTED:
            return self.inline(tex)
        pieces = break_side(tex, self.width * TRUSTED)
        return " ".join(self.fit(self.inline(p)) if self.tight(p) else self.inline(p) for p in pieces)

    def localised(self, tex: str) -> str:
        """Maths with the user's words and decimal sign. Formulas are typeset once, whoever reads them."""
        for built_in, own in self._own_maths_words.items():
            tex = tex.replace(built_in, own)
        return with_decimal_comma(tex) if self.decimal_comma else tex

    def tight(self, tex: str) -> bool:
        return maths_width(tex) > self.width * TRUSTED

    def overfull(self, rows: ChainRows) -> bool:
        """Whether a display might be wider than the line."""
        return sum(max(map(maths_width, column)) for column in zip(*rows, strict=True)) > self.width * TRUSTED

    def fits(self, tex: str) -> bool:
        return maths_width(tex) <= self.width

    def blocks(self, blocks: Iterable[d.Block]) -> str:
        return "".join([self._by_type[type(block)](block) for block in blocks])

    def block(self, block: d.Block) -> str:
        return self._by_type[type(block)](block)

    def paragraph(self, markup: str) -> str:
        return markup + "\n\n"

    def section(self, heading: d.Heading) -> str:
        # Levels may not skip in a tagged PDF.
        self._section = self._level = min(heading.level, self._level + 1)
        return self.heading(self._level, self.text(heading.text))

    def section_heading(self, title: str) -> str:
        return self.section(d.Heading((title,)))

    def exercise_heading(self, label: str, title: str) -> str:
        """A heading one level below the current section."""
        self._level = self._section + 1
        return self.heading(self._level, self.escape(": ".join(filter(None, (label, title)))))

    def equation(self, equation: d.Equation) -> str:
        if self.decimal_comma or self._own_maths_words:
            chain = tuple((relation, self.localised(side)) for relation, side in equation.chain)
            equation = d.Equation(self.localised(equation.left), chain, equation.note)
        line = equation.tex
        if (note := self._as_maths(equation.note)) and self.fits(noted := rf"{line} \qquad {note}"):
            return self.display([(noted,)])
        rows = [] if self.fits(line) else break_chain(equation.left, equation.chain, self.width)
        shown = self.display(rows if len(rows) > 1 else [(line,)])
        return shown + self.under(self.text(equation.note)) if equation.note else shown

    def _as_maths(self, note: d.Text) -> str:
        """A note as LaTeX that can follow an equation, or nothing if it must be set as text."""
        pieces = []
        for span in note:
            if isinstance(span, d.Math):
                pieces.append(f"{{{self.localised(span.tex)}}}")
            elif isinstance(span, str) and not _NOT_FOR_MATHS.search(span):
                pieces.append(source_text(r"\text", span))
            else:
                return ""
        return "".join(pieces)

    def working(self, working: d.Working) -> str:
        steps = []
        for number, step in enumerate(working.steps, working.start):
            self.in_step = True
            lead, rest = self.lead(step.blocks)
            self.in_step = False
            why = self.why(self.text(step.why)) if step.why else ""
            steps.append(self.step(number, self.escape(stopped(step.title)), lead, rest + why))
        return "".join(steps)

    def lead(self, blocks: Sequence[d.Block]) -> tuple[str, str]:
        """The opening paragraph, which runs on from a label, and the other blocks."""
        if blocks and isinstance(blocks[0], d.Paragraph):
            return self.text(blocks[0].text), self.blocks(blocks[1:])
        return "", self.blocks(blocks)

    def part(self, part: d.Part, points: bool = False) -> str:
        lead, rest = self.lead(part.prompt)
        if points:
            lead += self.escape(f" [{self.points(part.points)}]")
        rest += self.part_options(part)
        if len(part.label) > 1:  # merged parts, whose label would not fit the margin
            lead = f"{self.escape(f'({part.label})')} {lead}"
        elif part.label:
            return self.item(self.escape(f"({part.label})"), lead, rest)
        return (self.paragraph(lead) if lead else "") + rest

    def part_options(self, part: d.Part) -> str:
        options = [(letter(index), self.text(option)) for index, option in enumerate(part.options)]
        return self.options(options) if options else ""

    def number(self, value: float) -> str:
        """Plain text, as is the next."""
        return f"{round(value, 2):g}".replace(".", "," if self.decimal_comma else ".")

    def points(self, count: float) -> str:
        return self.words.plain("labelled.points", count=1 if count == 1 else self.number(count))

    def strong(self, text: str) -> str:
        return self.styled(d.Styled("strong", (text,)))

    @staticmethod
    def can_print(text: str) -> bool:
        """Whether every character will show."""
        return True

    def word(self, key: str) -> str:
        return self.escape(self.words[key])

    def sentence(self, id: str, /, **markup: str | int) -> str:
        """A template from the words file, with markup in place of each {name}."""
        return self.words.markup(id, self.text, **markup)

    def fit(self, markup: str) -> str:
        """Scale down, if it proves wider than the line."""
        return markup

    def under(self, markup: str) -> str:
        """A remark below an equation."""
        return self.small(markup)

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def styled(self, span: d.Styled) -> str: ...

    @abstractmethod
    def inline(self, tex: str) -> str: ...

    @abstractmethod
    def display(self, rows: ChainRows) -> str:
        """One row of one piece of LaTeX, or several rows of two pieces, aligned where these meet."""

    @abstractmethod
    def heading(self, level: int, markup: str) -> str: ...

    @abstractmethod
    def label(self, text: str) -> str:
        """A bold line, such as "Solution", that stays with what follows."""

    @abstractmethod
    def small(self, markup: str) -> str: ...

    @abstractmethod
    def item(self, label: str, lead: str, rest: str) -> str:
        """Blocks that hang from a label such as (a)."""

    @abstractmethod
    def options(self, options: list[tuple[str, str]]) -> str: ...

    @abstractmethod
    def step(self, number: int, title: str, lead: str, rest: str) -> str: ...

    @abstractmethod
    def why(self, markup: str) -> str: ...

    @abstractmethod
    def answer(self, answer: d.Text, accept: d.Text = ()) -> str: ...

    @abstractmethod
    def verify(self, text: d.Text) -> str: ...

    @abstractmethod
    def note(self, label: str, text: d.Text) -> str: ...

    @abstractmethod
    def bullets(self, bullets: d.Bullets) -> str: ...

    @abstractmethod
    def table(self, table: d.Table) -> str: ...

    @abstractmethod
    def figure(self, figure: d.Figure) -> str: ...

    def caption(self, figure: d.Figure) -> str:
        """A numbered caption, or nothing for a figure that has none."""
        if not figure.caption:
            return ""
        self.figure_count += 1
        return self.text(
            (
                d.Styled("strong", (self.words.plain("labelled.figure", number=self.figure_count),)),
                " ",
                *figure.caption,
            )
        )


def letter(index: int) -> str:
    """A, B, … Z, AA, AB, …"""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def stopped(label: str) -> str:
    return label if label[-1:] in ".?!:" else label + "."


def breakable(text: str, escape: Callable[[str], str], joint: str) -> str:
    """Escape text, letting a line break at `joint` inside a word that could run off the page."""
    pieces, start = [], 0
    for word in _LONG_WORD.finditer(text):
        for cut in range(word.start() + 12, word.end() - 4, 12):
            if text[cut].isascii():
                pieces.append(text[start:cut])
                start = cut
    return joint.join(map(escape, (*pieces, text[start:])))


def displayed(table: d.Table) -> d.Table:
    """With fractions at full size, for a table that holds a step's arithmetic."""

    def cell(text: d.Text) -> d.Text:
        return tuple(
            d.Math(rf"\displaystyle {span.tex}")
            if isinstance(span, d.Math) and r"\frac" in span.tex
            else span
            for span in text
        )

    return d.Table(
        tuple(map(cell, table.header)), tuple(tuple(map(cell, row)) for row in table.rows), table.align
    )


def alignment(table: d.Table) -> str:
    return table.align.ljust(len(table.header or table.rows[0]), "c")
