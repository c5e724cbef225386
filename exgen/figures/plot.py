"""Plots of curves with marked points, in one to three panels."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import atan2, cos, isnan, sin
from typing import NamedTuple

from msgspec import Struct

from exgen.drawing import DASHES, Circle, Dash, Drawing, DrawnShape, Label, Polyline
from exgen.errors import ExgenError
from exgen.figures import scales
from exgen.figures.callouts import callouts
from exgen.figures.geometry import PAGE_WIDTH, Point, Rect, simplify
from exgen.figures.measure import centred, measure
from exgen.figures.scales import Range

MAX_CURVES = len(DASHES)
MAX_MARKS = 30
_PANEL_SIZES = {1: (300, 150), 2: (216, 130), 3: (142, 105)}  # a panel's width, and its data's height
_OFFSET = 5  # the axes stand off from the data, so that they hide no curve that runs along 0
_TICK = 3
_STROKE = 1.0
_SAMPLE = 22  # the length of a curve's sample in the legend


class Curve(Struct, frozen=True):
    """A `nan` or infinite y leaves a gap. A curve with an empty label stays out of the legend."""

    label: str
    points: Sequence[Point]


class Mark(Struct, frozen=True):
    """A dot, with a short tangent if it has a slope. A mark at infinity isn't drawn."""

    label: str
    x: float
    y: float
    slope: float | None = None


class Panel(Struct, frozen=True):
    """Every label is LaTeX maths. The range grows to hold the marks."""

    x_label: str
    y_label: str
    curves: Sequence[Curve]
    marks: Sequence[Mark] = ()
    title: str = ""
    y_range: Range | None = None


class _Survey(NamedTuple):
    """A curve's unbroken stretches and its extremes, of which there are none if it is nowhere finite."""

    runs: list[list[Point]]
    xs: tuple[float, ...]
    ys: tuple[float, ...]
    shown: tuple[float, ...]


class _Frame(NamedTuple):
    area: Rect
    x: Range
    y: Range

    def at(self, x: float, y: float) -> Point:
        (left, top, right, bottom), (x0, x1), (y0, y1) = self
        # Far-off points are drawn in, or clipping would lose all precision.
        rise = max(-1e6, min(1e6, (y - y0) / (y1 - y0)))
        return left + (x - x0) / (x1 - x0) * (right - left), bottom - rise * (bottom - top)


def plot(panels: Sequence[Panel]) -> Drawing:
    """The panels side by side. Those with the same curve labels share one legend."""
    _check(panels)
    width, height = _PANEL_SIZES[len(panels)]
    total = width if len(panels) == 1 else PAGE_WIDTH
    pitch = (total - width) / max(len(panels) - 1, 1)
    top = 8 + max(measure(panel.title, 9).height + 4 * bool(panel.title) for panel in panels)
    bottom = top + height + _OFFSET + 19 + max(measure(panel.x_label, 9).height for panel in panels)
    all_bounds = [
        Rect(index * pitch, top, index * pitch + width, top + height) for index in range(len(panels))
    ]
    shapes = [
        shape for panel, bounds in zip(panels, all_bounds, strict=True) for shape in _panel(panel, bounds)
    ]
    labels = [tuple(curve.label for curve in panel.curves) for panel in panels]
    if len(set(labels)) == 1:
        legends = [_legend(labels[0], 0, total, bottom)]
    else:
        legends = [_legend(own, r.left, r.right, bottom) for own, r in zip(labels, all_bounds, strict=True)]
    shapes += (shape for legend, _ in legends for shape in legend)
    return Drawing(total, max(end for _, end in legends), tuple(shapes))


def _check(panels: Sequence[Panel]) -> None:
    if len(panels) not in _PANEL_SIZES:
        raise ExgenError(f"a plot has 1 to 3 panels, not {len(panels)}", "Give each figure up to three.")
    for panel in panels:
        if len(panel.curves) > MAX_CURVES or len(panel.marks) > MAX_MARKS:
            raise ExgenError(
                f"a panel holds at most {MAX_CURVES} curves and {MAX_MARKS} marks",
                "Split it into two panels.",
            )
        if panel.y_range and not (scales.finite(*panel.y_range) and panel.y_range[0] < panel.y_range[1]):
            raise ExgenError(f"can't plot the range {panel.y_range}", "Give two numbers, the smaller first.")


def _fitting(tex: str, size: float, available: float) -> float:
    """The width of a label that has to fit."""
    if (width := measure(tex, size).width) > available:
        raise ExgenError(f"the label {tex} is too long for the plot", "Shorten it, or use fewer panels.")
    return width


def _panel(panel: Panel, bounds: Rect) -> list[DrawnShape]:
    curves = [tuple((x, y) for x, y in curve.points) for curve in panel.curves]
    marks = [mark for mark in panel.marks if scales.finite(mark.x, mark.y)]
    frame, shapes = _axes(panel, bounds, *_ranges(panel, list(map(_survey, curves)), marks))
    shapes += filter(None, (_tangent(frame, mark) for mark in marks))
    for points, dash in zip(curves, DASHES, strict=False):
        shapes += _trace(points, frame, dash)
    lines = [shape for shape in shapes if isinstance(shape, Polyline)]
    ink = [((a[0], a[1]), (b[0], b[1])) for line in lines for a, b in pairwise(line.points)]
    dots = [(frame.at(mark.x, mark.y), mark.label) for mark in marks]
    return shapes + callouts(dots, ink, frame.area.grown(_OFFSET - 1.5))


@lru_cache(maxsize=64)  # the papers of an exam often share their curves, and differ only in the marks
def _survey(points: tuple[Point, ...]) -> _Survey:
    runs, xs = scales.runs(points), [x for x, _ in points if abs(x) < scales.HUGE]
    if not runs:
        return _Survey(runs, (), (), ())
    ys = [y for run in runs for _, y in run]
    return _Survey(runs, (min(xs), max(xs)), (min(ys), max(ys)), scales.worth_showing(runs))


def _ranges(panel: Panel, curves: list[_Survey], marks: list[Mark]) -> tuple[Range, Range]:
    marked = [mark.y for mark in marks]
    xs = [x for curve in curves for x in curve.xs] + [mark.x for mark in marks]
    ys = [y for curve in curves for y in curve.shown] + marked
    if not ys:
        raise ExgenError(
            "the plot has no finite point to show", "Choose a range where the formula is defined."
        )
    across = scales.rounded_out(*scales.widened(min(xs), max(xs)), 6, 0.3)
    if panel.y_range:
        return across, scales.widened(min([panel.y_range[0], *marked]), max([panel.y_range[1], *marked]))
    low, high = scales.widened(min(ys), max(ys))
    # A curve that shoots off is followed a little way past the last mark.
    whole, past = [low, high, *(y for curve in curves for y in curve.ys)], (high - low) / 8
    low = max(min(whole), min([low, *(y - past for y in marked)]))
    high = min(max(whole), max([high, *(y + past for y in marked)]))
    # Heights are easier to compare from 0, if it is near.
    low, high = 0 if 0 < low < high / 4 else low, 0 if low / 4 < high < 0 else high
    return across, scales.rounded_out(low, high, 6, 0.7)


def _axes(panel: Panel, bounds: Rect, across: Range, up: Range) -> tuple[_Frame, list[DrawnShape]]:
    y_ticks, y_label = scales.ticks(*up, 7), measure(panel.y_label, 9)
    numbers = max(measure(tex, 8).width for _, tex in y_ticks)
    left, floor = bounds.left + y_label.height + 5 + numbers + 2 + _TICK, bounds.bottom + _OFFSET
    for most in (8, 6, 4, 3, 2, 1):
        x_ticks = scales.ticks(*across, most)
        widest = max((measure(tex, 8).width for _, tex in x_ticks), default=0)
        area = Rect(left + _OFFSET, bounds.top, bounds.right - max(widest / 2, _OFFSET), bounds.bottom)
        frame = _Frame(area, across, up)
        positions = [frame.at(x, up[0])[0] for x, _ in x_ticks]
        if all(b - a > widest + 6 for a, b in pairwise(positions)):
            break
    shapes: list[DrawnShape] = [Polyline(((left, area.top), (left, floor), (area.right, floor)))]
    for value, tex in y_ticks:
        y = frame.at(across[0], value)[1]
        shapes += Polyline(((left - _TICK, y), (left, y))), centred(left - _TICK - 2, y, tex, 8, "right")
        if value == 0 and up[0] < 0:
            shapes.append(Polyline(((left, y), (area.right, y)), 0.4, 0.7))
    for x, (_, tex) in zip(positions, x_ticks, strict=True):
        shapes += Polyline(((x, floor), (x, floor + _TICK))), Label(x, floor + 12.5, tex, 8)

    def middle(tex: str) -> float:
        return min(
            (area.left + area.right) / 2, bounds.right - _fitting(tex, 9, bounds.right - bounds.left) / 2
        )

    _fitting(panel.y_label, 9, area.bottom - area.top + 12)
    names = (
        Label(middle(panel.x_label), floor + 17 + measure(panel.x_label, 9).ascent, panel.x_label),
        Label(middle(panel.title), bounds.top - 9 - measure(panel.title, 9).descent, panel.title),
        Label(bounds.left + y_label.ascent + 0.5, (area.top + area.bottom) / 2, panel.y_label, angle=90),
    )
    return frame, shapes + [name for name in names if name.tex]


@lru_cache(maxsize=64)
def _trace(points: tuple[Point, ...], frame: _Frame, dash: Dash) -> list[DrawnShape]:
    """The parts of a curve that lie in the frame. A curve of one point is a small dot."""
    pieces: list[list[Point]] = []
    window, runs = frame.area.grown(0.01), _survey(points).runs
    if sum(map(len, runs)) == 1 and window.clip(only := frame.at(*runs[0][0]), only):
        return [Circle(*only, _STROKE, 0)]
    for run in runs:
        for a, b in pairwise([frame.at(*point) for point in run]):
            if part := window.clip(a, b):
                if not pieces or pieces[-1][-1] != part[0]:
                    pieces.append([part[0]])
                pieces[-1].append(part[1])
    return [Polyline(tuple(simplify(piece)), _STROKE, dash=dash) for piece in pieces]


def _tangent(frame: _Frame, mark: Mark) -> Polyline | None:
    """A broad grey stroke, which no curve looks like."""
    if (slope := mark.slope) is None or isnan(slope):
        return None
    area, (x0, x1), (y0, y1) = frame
    angle = atan2(slope * (area.bottom - area.top) / (y1 - y0), (area.right - area.left) / (x1 - x0))
    (x, y), reach = frame.at(mark.x, mark.y), (area.bottom - area.top) / 5
    dx, dy = reach * cos(angle), -reach * sin(angle)
    ends = area.grown(_OFFSET - 2).clip((x - dx, y - dy), (x + dx, y + dy))
    return Polyline(ends, 2.4, 0.62) if ends else None


def _legend(labels: tuple[str, ...], left: float, right: float, top: float) -> tuple[list[DrawnShape], float]:
    """A key below the axes, where it covers nothing, and the height at which it ends."""
    entries = [(label, dash) for label, dash in zip(labels, DASHES, strict=False) if label]
    if not entries:
        return [], top
    gap, available = 14, right - left
    widths = [_SAMPLE + 4 + _fitting(label, 8, available - _SAMPLE - 4) + gap for label, _ in entries]
    for count in range(len(entries), 0, -1):
        columns = [max(widths[column::count]) for column in range(count)]
        if sum(columns) - gap <= available and (len(entries) % count == 0 or len(entries) == 5):
            break
    pitch = max(measure(label, 8).height for label, _ in entries) + 3
    start = left + (available - sum(columns) + gap) / 2
    shapes: list[DrawnShape] = []
    for index, (label, dash) in enumerate(entries):
        x, y = start + sum(columns[: index % count]), top + 3 + (index // count + 0.5) * pitch
        shapes.append(Polyline(((x, y), (x + _SAMPLE, y)), _STROKE, dash=dash))
        shapes.append(Label(x + _SAMPLE + 4, y + 2, label, 8, "left"))
    return shapes, y + pitch / 2 + 3
