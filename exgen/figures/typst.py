"""A drawing as Typst markup."""

from collections.abc import Callable

from exgen.drawing import DASHES, OUTLINE, Box, Circle, Drawing, DrawnShape, Label, Polyline
from exgen.figures.geometry import short, towards

# Text edges on the baseline, and a leading taller than any label, shrink a label to its baseline. That is
# then what gets placed. The wide box keeps it on one line.
_PRELUDE = """\
  set text(top-edge: "baseline", bottom-edge: "baseline", fill: black)
  set par(leading: 200pt, justify: false, first-line-indent: 0pt, hanging-indent: 0pt)
  let at(x, y, body) = place(top + left, dx: x * 1pt, dy: y * 1pt, body)
  let tag(x, y, side, size, angle, body) = at(x, y, rotate(-angle * 1deg, box(width: 0pt, height: 0pt,
    place(top + side, box(width: 900pt, align(side, text(size * 1pt, body)))))))"""


def to_typst(drawing: Drawing, maths: Callable[[str], str]) -> str:
    """Markup for a box. `maths` turns a label's LaTeX into a whole `$…$` Typst equation."""
    opening = f"#box(width: {short(drawing.width)}pt, height: {short(drawing.height)}pt, {{"
    return "\n".join([opening, _PRELUDE, *(f"  {_shape(shape, maths)}" for shape in drawing.shapes), "})"])


def _shape(shape: DrawnShape, maths: Callable[[str], str]) -> str:
    match shape:
        case Polyline():
            return _line(shape)
        case Box(x, y, width, height, radius, fill, outline):
            size = f"width: {short(width)}pt, height: {short(height)}pt, radius: {short(radius)}pt"
            paint = f"fill: {_grey(fill)}, stroke: {OUTLINE}pt + {_grey(outline)}"
            return f"at({short(x)}, {short(y)}, rect({size}, {paint}))"
        case Circle(x, y, radius, fill):
            circle = f"circle(radius: {short(radius)}pt, fill: {_grey(fill)}, stroke: {OUTLINE}pt + black)"
            return f"at({short(x - radius)}, {short(y - radius)}, {circle})"
        case Label(x, y, tex, size, anchor, angle):
            side = "center" if anchor == "centre" else anchor
            return f"tag({short(x)}, {short(y)}, {side}, {short(size)}, {short(angle)}, {maths(tex)})"


def _line(line: Polyline) -> str:
    points, head = line.points, ""
    if line.arrow:
        tail, tip = (points[-2][-2], points[-2][-1]), (points[-1][0], points[-1][1])
        (x, y), notch = towards(tip, tail, 4.4), towards(tip, tail, 2.9)
        dx, dy = (tip[1] - y) / 2, (x - tip[0]) / 2
        corners = _pairs((*tip, x + dx, y + dy, *notch, x - dx, y - dy))
        head = f"; at(0, 0, polygon(fill: {_grey(line.grey)}, stroke: none, {corners}))"
        points = (*points[:-1], notch)
    steps = "".join(f", curve.{'line' if len(p) == 2 else 'cubic'}({_pairs(p)})" for p in points[1:])
    dash = f", dash: ({', '.join(f'{n}pt' for n in DASHES[line.dash])})" if DASHES[line.dash] else ""
    stroke = f'(paint: {_grey(line.grey)}, thickness: {short(line.width)}pt, join: "round"{dash})'
    return f"at(0, 0, curve(stroke: {stroke}, curve.move({_pairs(points[0])}){steps})){head}"


def _pairs(numbers: tuple[float, ...]) -> str:
    return ", ".join(
        f"({short(x)}pt, {short(y)}pt)" for x, y in zip(numbers[::2], numbers[1::2], strict=True)
    )


def _grey(grey: float) -> str:
    return f"luma({short(grey * 100)}%)"
