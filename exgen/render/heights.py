"""Estimated heights in em, a little on the tall side, so that pages can be planned without typesetting them."""

import re
from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from exgen import document as d
from exgen.markup.widths import maths_width, text_width
from exgen.render.breaking import break_chain, table_columns

LINE = 1.32
GAP = 0.3  # between paragraphs
_POINTS_PER_EM = 11
_ARRAY = re.compile(r"\\begin\{(\w+)\}.*?\\end\{\1\}", re.S)


def blocks_height(blocks: Iterable[d.Block], width: float) -> float:
    return sum(_block(block, width) + GAP for block in blocks)


class Extent(NamedTuple):
    """Text set on one line."""

    width: float
    extras: list[float]  # of its maths, the tallest first

    def height(self, width: float) -> float:
        lines = ceil(self.width / (width * 0.97))
        return lines * LINE + sum(self.extras[:lines])


def extent(text: d.Text) -> Extent:
    extras = [_extra(span.tex) for span in text if isinstance(span, d.Math)]
    return Extent(text_width(text), sorted(extras, reverse=True))


def text_height(text: d.Text, width: float) -> float:
    return extent(text).height(width)


def _extra(tex: str, stacked: float = 0.5) -> float:
    """How much taller than a line of text. `stacked` is what a fraction or a sum adds."""
    arrays = [array[0] for array in _ARRAY.finditer(tex)]
    tall = [0.3 + array.count("\\\\") * (2.2 if "frac" in array else 1.45) for array in arrays]
    stacked = 1.4 if r"\displaystyle" in tex else stacked
    return max([*tall, stacked * ("frac" in tex or r"\sum" in tex)])


def _block(block: d.Block, width: float) -> float:
    match block:
        case d.Paragraph():
            return text_height(block.text, width)
        case d.Note():
            return text_height((block.label, *block.text), width - 1) + 1
        case d.Heading():
            return text_height(block.text, width * 0.75) + 1.5
        case d.Bullets():
            return sum(text_height(item, width - 2) for item in block.items)
        case d.Equation():
            return _equation(block, width)
        case d.Table():
            wrapped, _ = table_columns(block, width)
            cells = [zip(row, wrapped, strict=True) for row in (block.header, *block.rows) if row]
            return 1 + sum(0.4 + max(text_height(cell, em or 999) for cell, em in row) for row in cells)
        case d.Figure():
            scale = min(1, width * _POINTS_PER_EM / block.drawing.width)
            return block.drawing.height * scale / _POINTS_PER_EM + text_height(block.caption, width) + 2
        case d.Working():
            return sum(
                LINE + GAP + blocks_height(step.blocks, width - 2) + text_height(step.why, width)
                for step in block.steps
            )


def _equation(equation: d.Equation, width: float) -> float:
    rows = [equation.tex]
    if maths_width(equation.tex) > width - 4:
        rows = [" ".join(row) for row in break_chain(equation.left, equation.chain, width - 4)]
    displayed = sum(LINE + 0.2 + _extra(row, 1.4) for row in rows)
    return displayed + text_height(equation.note, width)
