"""How much room a LaTeX label needs, erring on the large side, as one layout must serve Typst and LaTeX."""

from functools import lru_cache
from typing import Literal, NamedTuple

from exgen.drawing import Label
from exgen.markup import vocabulary as v
from exgen.markup.maths import MathNode, MathRow, grid, parse_maths
from exgen.markup.widths import maths_width

_MARGIN = 1.1  # LaTeX's 8 pt fonts are wider than 10 pt ones scaled down
_SCRIPT = 0.82
Reach = tuple[float, float]  # in em, above and below the baseline


class Size(NamedTuple):
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent


@lru_cache(maxsize=4096)
def measure(tex: str, size: float) -> Size:
    ascent, descent = _row(parse_maths(tex))
    width = maths_width(tex.replace(r"\frac", r"\tfrac"))  # a label is set inline
    return Size(width * size * _MARGIN, ascent * size, descent * size)


def centred(
    x: float, y: float, tex: str, size: float, anchor: Literal["left", "centre", "right"] = "centre"
) -> Label:
    """A label whose middle, rather than its baseline, is at height y."""
    extent = measure(tex, size)
    return Label(x, y + (extent.ascent - extent.descent) / 2, tex, size, anchor)


def _row(row: MathRow) -> Reach:
    ascent = descent = 0.0
    base: Reach = (0, 0)
    for node in row:
        if node.name == "^":
            ascent = max(ascent, max(0.42, base[0] - 0.3) + _SCRIPT * _row(node.args[0])[0])
        elif node.name == "_":
            descent = max(descent, max(0.22, base[1] - 0.05) + _SCRIPT * _row(node.args[0])[1])
        else:
            base = _atom(node)
            ascent, descent = max(ascent, base[0]), max(descent, base[1])
    return ascent, descent


def _atom(node: MathNode) -> Reach:
    if not node.args:
        return (0.76, 0.26) if node.text < "\u2e80" else (0.9, 0.25)  # Chinese and the like are taller
    if node.name in (r"\begin", r"\substack"):
        height = sum(max(sum(_row(cell)) for cell in cells) + 0.45 for cells in grid(node.args[0]))
        return height / 2 + 0.3, height / 2 - 0.2
    reaches = list(map(_row, node.args))
    if node.name in (*v.FRACTIONS, *v.STACKS):
        scale = 1.1 if node.name == r"\dfrac" else _SCRIPT
        return 0.35 + sum(reaches[0]) * scale, sum(reaches[1]) * scale - 0.1
    ascent, descent = map(max, zip(*reaches, strict=True))
    if node.name == r"\sqrt":
        return ascent + 0.3, descent + 0.15
    return ascent + 0.12 * (node.name in v.ACCENTS), descent
