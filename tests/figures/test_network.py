from itertools import pairwise
from math import dist

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from exgen.drawing import Circle, Label, Polyline
from exgen.errors import ExgenError
from exgen.figures.network import Layer, network, shows_weights
from tests.figures import cases
from tests.oracles.drawings import assert_tidy, corners, distance, of


@pytest.mark.parametrize("sizes", cases.NETWORKS)
def test_each_weight_is_nearest_to_its_own_edge(sizes):
    layers = [
        replace(layer, weights=tuple(tuple(f"-{k}.{i}{j}" for j in range(sizes[k - 1])) for i in range(size)))
        if k
        else layer
        for k, (size, layer) in enumerate(zip(sizes, cases.layers(*sizes), strict=True))
    ]
    drawing = network(layers)
    assert shows_weights(layers)
    assert_tidy(drawing)
    labels = {label.tex: label for label in of(Label, drawing)}
    for before, layer in pairwise(layers):
        for target, row in zip(layer.labels, layer.weights, strict=True):
            for source, weight in zip(before.labels, row, strict=True):
                centre = [sum(axis) / 4 for axis in zip(*corners(labels[weight]), strict=True)]
                own, other, *_ = sorted(of(Polyline, drawing), key=lambda line: distance(line, centre))
                assert distance(other, centre) > 1.5 * distance(own, centre)
                for end, name in zip(own.points, (source, target), strict=True):
                    assert dist(end, (labels[name].x, labels[name].y)) < 18


def test_a_large_network_has_every_edge_and_no_numbers():
    layers = cases.layers(4, 8, 8, 3)
    drawing = network(layers)
    assert not shows_weights(layers)
    assert len(of(Polyline, drawing)) == 32 + 64 + 24
    assert "-0.25" not in {label.tex for label in of(Label, drawing)}


@settings(max_examples=20)
@given(
    st.lists(st.integers(1, 4), min_size=2, max_size=4) | st.lists(st.integers(1, 9), min_size=2, max_size=6),
    st.sampled_from(["1", "-0.25", "-0.92414", "w_{12}^{(1)}", r"-\frac{5}{12}"]),
)
@example([1, 1, 1, 1, 6, 9], "1")
def test_any_network_is_tidy(sizes, number):
    drawing = network(cases.layers(*sizes, number=number))
    assert_tidy(drawing)
    for line in of(Polyline, drawing):
        (ax, ay), (bx, by) = line.points
        for unit in of(Circle, drawing):
            share = ((unit.x - ax) * (bx - ax) + (unit.y - ay) * (by - ay)) / dist(*line.points) ** 2
            share = max(0, min(1, share))
            assert (
                dist((unit.x, unit.y), (ax + share * (bx - ax), ay + share * (by - ay))) > unit.radius - 0.01
            )


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([], "no layers"),
        ([Layer(("x",) * 17)], "1 to 16 units"),
        ([Layer(("x",))] * 9, "1 to 8 layers"),
        ([Layer(("x", "y")), Layer(("h",), weights=(("1",), ("2",)))], "1 × 2 weights"),
        ([Layer(("x",)), Layer(("h",), biases=("1", "2"))], "one bias"),
        ([Layer(("x" * 60,))] * 3, "don't fit"),
    ],
)
def test_refusals(layers, message):
    with pytest.raises(ExgenError, match=message):
        network(layers)
