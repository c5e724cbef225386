from itertools import combinations
from math import dist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from exgen.drawing import Box, Label, Polyline
from exgen.errors import ExgenError
from exgen.figures.graph import Vertex, graph
from tests.figures import cases
from tests.oracles.drawings import assert_tidy, corners, of, overlap, path

COURSE = [cases.logistic(), cases.residual(), cases.recurrent(6), cases.two_layers(1), cases.two_layers(2)]


@st.composite
def graphs(draw):
    vertices = []
    for i in range(draw(st.integers(1, 30))):
        back = draw(st.lists(st.integers(1, 3) | st.integers(1, 12), max_size=3))
        inputs = tuple(f"v{i - step}" for step in back if step <= i)
        formula = draw(st.sampled_from(["", "a + b", r"\frac{a}{b}", r"\sigma(Wx + b)"])) if inputs else ""
        value, gradient = (draw(st.sampled_from(["", "2", "-0.92414", r"2 \times 3"])) for _ in range(2))
        vertices.append(Vertex(f"v{i}", f"v_{{{i}}}", inputs, formula, value, gradient))
    return vertices


def cards(drawing, vertices):
    """Each vertex's outermost box, found by the name written in it."""
    found = {}
    for vertex in vertices:
        (name,) = (label for label in of(Label, drawing) if label.tex.split(" = ")[0] == vertex.label)
        found[vertex.name] = next(b for b in of(Box, drawing) if overlap(corners(b), corners(name)))
    return found


def read_edges(drawing, boxes):
    """Follow the lines as a reader would, from each arrowhead back to the card that it comes from."""

    def card_at(point):
        near = [
            (point[0] + dx, point[1] + dy) for dx, dy in ((-0.1, -0.1), (0.1, -0.1), (0.1, 0.1), (-0.1, 0.1))
        ]
        return next((name for name, box in boxes.items() if overlap(near, corners(box))), None)

    wires, edges = [line for line in of(Polyline, drawing) if not line.arrow], []
    for line in (line for line in of(Polyline, drawing) if line.arrow):
        start = line.points[0]
        while not card_at(start):
            (start,) = (wire.points[0] for wire in wires if dist(wire.points[-1], start) < 0.01)
        edges.append((card_at(start), card_at(line.points[-1])))
    return sorted(edges)


def assert_right(vertices, blank):
    drawing = graph(vertices, blank)
    assert_tidy(drawing, lines_avoid_labels=False)  # lines avoid the cards, which hold the labels
    boxes = cards(drawing, vertices)
    assert not any(overlap(corners(a), corners(b)) for a, b in combinations(boxes.values(), 2))
    for line in of(Polyline, drawing):
        points = path(line)
        xs, ys = zip(*points, strict=True)
        for box in boxes.values():
            if min(xs) < box.x + box.width and box.x < max(xs) and min(ys) < box.y + box.height:
                assert not any(overlap(corners(box, 0.1), points[i : i + 2]) for i in range(len(points) - 1))
    assert read_edges(drawing, boxes) == sorted({(source, v.name) for v in vertices for source in v.inputs})


@pytest.mark.parametrize("blank", [False, True])
@pytest.mark.parametrize("vertices", COURSE)
def test_course_graphs(vertices, blank):
    assert_right(vertices, blank)


@settings(max_examples=60)
@given(graphs(), st.booleans())
def test_any_graph_is_drawn_right_or_refused(vertices, blank):
    try:
        assert_right(vertices, blank)
    except ExgenError:
        assert len(vertices) > 15


def test_the_longest_chain_and_the_widest_sum_fit():
    assert_right(cases.model(*((f"h_{{{i + 1}}}", r"\sigma(h)", f"h_{{{i}}}") for i in range(29))), True)
    assert_right(cases.model(("s", "", *(f"x_{{{i}}}" for i in range(29)))), True)


@pytest.mark.parametrize("vertices", COURSE)
def test_a_blank_graph_gives_nothing_away(vertices):
    others = [replace(vertex, value="-123456.789012", gradient="") for vertex in vertices]
    assert graph(others, blank=True) == graph(vertices, blank=True)


def test_the_value_is_above_and_the_gradient_below():
    labels = {label.tex: label for label in of(Label, graph([Vertex("w", "w", (), "", "1.5", "-2")]))}
    assert labels["1.5"].y < labels["w"].y < labels["-2"].y


def test_a_given_stands_beside_its_first_use():
    boxes = cards(graph(cases.logistic()), cases.logistic())
    assert boxes["z"].x + boxes["z"].width < boxes["y"].x < boxes["L"].x


@pytest.mark.parametrize(
    ("vertices", "message"),
    [
        ([], "1 to 30"),
        ([Vertex(str(i), "x") for i in range(31)], "not 31"),
        ([Vertex("a", "a", ("b",)), Vertex("b", "b")], "'a' uses 'b'"),
        ([Vertex("a", "a"), Vertex("a", "a")], "two values named 'a'"),
        ([Vertex("a", "a" * 200)], "doesn't fit"),
    ],
)
def test_refusals(vertices, message):
    with pytest.raises(ExgenError, match=message):
        graph(vertices)
