from math import exp, floor, inf, log, nan, sin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exgen.drawing import Circle, Label, Polyline
from exgen.errors import ExgenError
from exgen.figures.plot import Curve, Mark, Panel, plot
from exgen.figures.scales import ticks
from tests.figures import cases
from tests.figures.cases import sampled
from tests.oracles.drawings import assert_tidy, distance, of


def one(curve, *marks, **options):
    return plot([Panel("x", "y", [curve], marks, **options)])


def strokes(drawing):
    return [line for line in of(Polyline, drawing) if line.width == 1]


def y_ticks(drawing):
    return [label.tex for label in of(Label, drawing) if label.anchor == "right"]


@pytest.mark.parametrize("panels", [cases.losses(), [cases.tangents(0), cases.tangents(1)], cases.awkward()])
def test_course_plots_cover_nothing(panels):
    assert_tidy(plot(panels))


@pytest.mark.parametrize(
    ("function", "pieces"),
    [
        (lambda x: float(x > 0), 2),
        (lambda x: (x > 0) - (x < 0), 2),
        (lambda x: floor(x + 0.5), 5),
        (lambda x: 1 / x, 2),
        (lambda x: 1 / (x - 0.013), 2),
        (lambda x: x + (x > 1), 2),
        (lambda x: max(x, 0), 1),
        (abs, 1),
        (lambda x: 1 / (1 + exp(-20 * x)), 1),
        (lambda x: -log(x), 1),
        (lambda x: sin(9 * x), 1),
    ],
)
def test_curves_break_at_jumps_and_nowhere_else(function, pieces):
    assert len(strokes(one(sampled("", function, -2, 2)))) == pieces


def test_a_few_far_apart_points_are_joined():
    assert len(strokes(one(Curve("", [(0, 0), (1, 0), (2, 5), (3, 5)])))) == 1


def test_a_cliff_is_cut_short_unless_a_mark_is_high_on_it():
    cliff = sampled("", lambda p: -log(p), 1e-9, 1)
    assert float(y_ticks(one(cliff))[-1]) <= 5
    assert float(y_ticks(one(cliff, Mark("F", 0.001, 6.9078)))[-1]) >= 7
    assert float(y_ticks(one(cliff, Mark("F", 0.001, 6.9078), y_range=(0, 2)))[-1]) >= 6


def test_a_narrow_bump_keeps_its_peak():
    assert y_ticks(one(sampled("", lambda x: exp(-x * x), -20, 20)))[-1] == "1"


def test_a_mark_lies_on_its_curve_with_the_tangent_along_it():
    drawing = one(sampled("", lambda x: 3 * x + 1, -2, 2), Mark("A", 0.5, 2.5, 3))
    (curve,), (dot,) = strokes(drawing), of(Circle, drawing)
    (tangent,) = (line for line in of(Polyline, drawing) if line.width > 1)
    assert len(curve.points) == 2
    assert all(distance(curve, point) < 0.6 for point in [(dot.x, dot.y), *tangent.points])


def test_marks_at_one_point_share_a_label():
    marks = Mark("F", 1, 1), Mark("L", 1, 1), Mark("F", 1, 1), Mark("", 1, 1), Mark("Z", 0, inf)
    drawing = one(sampled("", abs, -2, 2), *marks)
    assert len(of(Circle, drawing)) == 1
    assert "F, L" in {label.tex for label in of(Label, drawing)}


def test_dots_that_touch_are_named_from_left_to_right():
    drawing = one(sampled("", abs, -2, 2), Mark("B", 1.02, 1.02), Mark("A", 1, 1), Mark("C", 1.5, 1.5))
    assert len(of(Circle, drawing)) == 3
    assert {"A, B", "C"} <= {label.tex for label in of(Label, drawing)}


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0, 1, ["0", "0.2", "0.4", "0.6", "0.8", "1"]),
        (-0.31, 0.12, ["-0.3", "-0.2", "-0.1", "0", "0.1"]),
        (0, 2200, ["0", "500", "1000", "1500", "2000"]),
        (0, 1.2e-5, ["0", r"5 \times 10^{-6}", r"1 \times 10^{-5}"]),
    ],
)
def test_ticks(low, high, expected):
    assert [tex for _, tex in ticks(low, high, 5)] == expected


@st.composite
def panels(draw):
    function = draw(
        st.sampled_from([lambda x: x * x, lambda x: 1 / x, lambda x: -log(abs(x)), floor, lambda x: 3])
    )
    scale, low = draw(st.sampled_from([1, -1, 1e-7, 250, 1e12])), draw(st.integers(-30, 30)) / 10
    curve = sampled(draw(st.sampled_from(["", "f(x)"])), lambda x: scale * function(x), low, low + 2, 60)
    chosen = draw(st.lists(st.sampled_from(curve.points), max_size=8))
    slope = draw(st.sampled_from([None, 0, -2, inf, nan]))
    marks = [Mark(name, x, y, slope) for name, (x, y) in zip("ABCDEFGH", chosen, strict=False)]
    return Panel("x", r"\frac{dy}{dx}", [curve], marks, draw(st.sampled_from(["", r"\text{A title}"])))


@settings(max_examples=60)
@given(st.lists(panels(), min_size=1, max_size=3))
def test_any_plot_is_tidy(panels):
    assert_tidy(plot(panels), lines_avoid_labels=False)


@pytest.mark.parametrize(
    ("panels", "message"),
    [
        ([], "1 to 3 panels"),
        ([Panel("x", "y", [Curve("", [(0, nan), (1, inf)])])], "no finite point"),
        ([Panel("x", "y", [Curve("", [(0, 1)])] * 7)], "at most 6 curves"),
        ([Panel("x", "y", [Curve("", [(0, 1)])], y_range=(1, 0))], "smaller first"),
        ([Panel("x" * 99, "y", [Curve("", [(0, 1)])])], "too long"),
    ],
)
def test_refusals(panels, message):
    with pytest.raises(ExgenError, match=message):
        plot(panels)
