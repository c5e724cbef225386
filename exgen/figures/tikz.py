"""A drawing as a TikZ picture that needs no TikZ library."""

from collections.abc import Callable
from itertools import cycle
from textwrap import fill

from exgen.drawing import DASHES, OUTLINE, Box, Circle, Drawing, DrawnShape, Label, Polyline
from exgen.figures.geometry import short

_ANCHORS = {"left": "base west", "centre": "base", "right": "base east"}


def to_tikz(drawing: Drawing, maths: Callable[[str], str]) -> str:
    """A `tikzpicture`. `maths` turns a label's LaTeX into `$…$`."""
    sizes = sorted({shape.size for shape in drawing.shapes if isinstance(shape, Label)})
    fonts = "".join(
        f",\n    size {size:g}/.style={{font=\\fontsize{{{size:g}}}{{{size + 2:g}}}\\selectfont}}"
        for size in sizes
    )
    return "\n".join(
        [
            rf"\begin{{tikzpicture}}[x=1pt, y=-1pt, line width={OUTLINE}pt, line join=round,",
            f"    inner sep=0pt, outer sep=0pt{fonts}]",
            rf"  \useasboundingbox (0,0) rectangle {_point(drawing.width, drawing.height)};",
            *(f"  {_shape(shape, maths)};" for shape in drawing.shapes),
            r"\end{tikzpicture}",
        ]
    )


def _shape(shape: DrawnShape, maths: Callable[[str], str]) -> str:
    match shape:
        case Polyline():
            return _line(shape)
        case Box(x, y, width, height, radius, grey, outline):
            options = f"draw={_grey(outline)}, fill={_grey(grey)}, rounded corners={short(radius)}pt"
            return rf"\draw[{options}] {_point(x, y)} rectangle {_point(x + width, y + height)}"
        case Circle(x, y, radius, grey):
            return rf"\draw[fill={_grey(grey)}] {_point(x, y)} circle[radius={short(radius)}pt]"
        case Label(x, y, tex, size, anchor, angle):
            turn = f", rotate={short(angle)}" if angle else ""
            options = f"size {size:g}, anchor={_ANCHORS[anchor]}{turn}"
            return rf"\node[{options}] at {_point(x, y)} {{{maths(tex)}}}"


def _line(line: Polyline) -> str:
    pattern = " ".join(f"{ink} {length}pt" for ink, length in zip(cycle(("on", "off")), DASHES[line.dash]))
    options = [
        f"line width={short(line.width)}pt" if line.width != OUTLINE else "",
        _grey(line.grey) if line.grey else "",
        f"dash pattern={pattern}" if pattern else "",
        "-stealth" if line.arrow else "",
    ]
    chosen = ", ".join(filter(None, options))
    path = _point(*line.points[0]) + "".join(
        f" -- {_point(*p)}"
        if len(p) == 2
        else f" .. controls {_point(*p[:2])} and {_point(*p[2:4])} .. {_point(*p[4:])}"
        for p in line.points[1:]
    )
    command = rf"\draw[{chosen}] {path}" if chosen else rf"\draw {path}"
    return fill(command, 100, subsequent_indent="    ", break_on_hyphens=False)


def _point(x: float, y: float) -> str:
    return f"({short(x)},{short(y)})"


def _grey(grey: float) -> str:
    return "black" if grey == 0 else "white" if grey == 1 else f"black!{round(100 - grey * 100)}"
