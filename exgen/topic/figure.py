"""A topic's figure: curves from its questions, with the examples marked on them."""

from collections.abc import Iterator
from itertools import pairwise
from math import isfinite

from exgen.document import Figure
from exgen.errors import ExgenError, suggest
from exgen.figures.plot import Curve, Mark, Panel, plot
from exgen.formula.numbers import DomainError
from exgen.markup.prose import parse_text
from exgen.narrate import figures
from exgen.narrate.numbers import formula_tex
from exgen.topic import schema
from exgen.topic.cases import Case
from exgen.words import Sentence, Words, listed

_HAIRS_IN_A_PANEL = 200  # a dot that is within a hair of a curve looks as if it were on it
_FLOAT_ERROR = 1e-9  # for a curve that is flat


def topic_figure(figure: schema.TopicFigure, cases: list[Case], words: Words) -> Figure:
    panels, described = [], []
    for spec in figure.panel:
        examples = [case for case in cases if case.use == spec.use]
        if not examples:
            raise ExgenError(
                f"no example uses '{spec.use}'", suggest(spec.use, {case.use: 0 for case in cases})
            )
        plan, values = examples[0].variant.plan.extended(spec.x, spec.y), examples[0].variant.values
        settings = [figures.fixed_values(plan, fixed) for fixed in spec.curves or [{}]]
        traces = [
            figures.trace(plan, values, spec.x, spec.y, spec.start, spec.end, fixed) for fixed in settings
        ]
        curves = [
            Curve(figures.describe_fixed(plan, fixed), points)
            for fixed, points in zip(settings, traces, strict=True)
        ]
        marks = [mark for case in examples for mark in _mark(case, spec, traces)]
        panels.append(Panel(formula_tex(plan, spec.x), formula_tex(plan, spec.y), curves, marks))
        x, y = (figures.in_words(plan, formula) for formula in (spec.x, spec.y))
        described.append(Sentence("topic.panel", x=x, y=y))
    alt = words.plain("topic.figure_alt", panels=listed(described, "topic.next_panel", "topic.next_panel"))
    return Figure(plot(panels), alt, parse_text(figure.caption))


def _mark(case: Case, spec: schema.TopicPanel, traces: list[list[tuple[float, float]]]) -> Iterator[Mark]:
    """An example's dot, if it has one number for each axis and lies on a curve."""
    plan = case.variant.plan.extended(spec.x, spec.y)
    if any(plan.extra_value(formula).node.shape for formula in (spec.x, spec.y)):
        return
    try:
        x, y = (figures.value_at(plan, case.variant.values, formula) for formula in (spec.x, spec.y))
    except DomainError:
        return
    if any(_lies_on(points, x, y) for points in traces):
        yield Mark(rf"\text{{{case.label}}}", x, y)


def _lies_on(points: list[tuple[float, float]], x: float, y: float) -> bool:
    """Between the heights of the two points beside it. Next to a pole, any height will do."""
    heights = [height for _, height in points if isfinite(height)]
    slack = (max(heights, default=0) - min(heights, default=0)) / _HAIRS_IN_A_PANEL + _FLOAT_ERROR
    return any(
        not isfinite(low + high) or min(low, high) - slack <= y <= max(low, high) + slack
        for (left, low), (right, high) in pairwise(points)
        if left <= x <= right
    )
