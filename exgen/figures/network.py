"""The layered network: units in columns, with each weight written along its own edge."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import atan2, ceil, cos, degrees, dist, hypot, sin
from typing import NamedTuple

from msgspec import Struct

from exgen.drawing import Circle, Drawing, DrawnShape, Label, Polyline
from exgen.errors import ExgenError
from exgen.figures.geometry import PAGE_HEIGHT, PAGE_WIDTH, Point, Rect, Segment, between, towards
from exgen.figures.measure import centred, measure

MAX_LAYERS = 8
MAX_UNITS = 16
MAX_LABELLED = 16  # edges between two layers; more can't be told apart
_STALK = 9  # the arrow from a bias to its unit


class Layer(Struct, frozen=True):
    """`weights[i][j]` labels the edge from unit j of the layer before to unit i. All strings are LaTeX."""

    labels: tuple[str, ...]
    title: str = ""
    weights: tuple[tuple[str, ...], ...] = ()
    biases: tuple[str, ...] = ()


class _Column(NamedTuple):
    """All that the layout knows of a layer: how many units, and the room for each weight and bias."""

    units: int
    weight: tuple[int, int]
    bias: tuple[int, int]


class _Plan(NamedTuple):
    width: float
    height: float
    radius: float
    centres: list[list[Point]]
    spots: dict[Segment, Point]  # where along each edge its label stands
    labelled: bool


def network(layers: Sequence[Layer]) -> Drawing:
    """Draw the network. If its weights and biases can't all be written legibly, none is."""
    plan = _plan(layers)
    shapes: list[DrawnShape] = []
    for layer, (sources, targets) in zip(layers[1:], pairwise(plan.centres), strict=True):
        for i, target in enumerate(targets):
            for j, source in enumerate(sources):
                weight = layer.weights[i][j] if layer.weights and plan.labelled else ""
                shapes += _edge((source, target), weight, plan)
    titles = [measure(layer.title, 9) for layer in layers]
    baseline = plan.height + 6 + max(title.ascent for title in titles)
    for index, (layer, centres) in enumerate(zip(layers, plan.centres, strict=True)):
        for unit, (x, y) in enumerate(centres):
            shapes.append(Circle(x, y, plan.radius, 0.92 if index else 1))
            if layer.labels[unit]:
                shapes.append(centred(x, y, layer.labels[unit], 9))
            if plan.labelled and layer.biases and (bias := layer.biases[unit]):
                top = y - plan.radius - _STALK
                shapes.append(Polyline(((x, top), (x, top + _STALK)), arrow=True))
                shapes.append(Label(x, top - 1 - measure(bias, 8).descent, bias, 8))
        if layer.title:
            shapes.append(Label(centres[0][0], baseline, layer.title, 9))
    height = baseline + max(title.descent for title in titles) + 1
    return Drawing(plan.width, height if any(layer.title for layer in layers) else plan.height, tuple(shapes))


def shows_weights(layers: Sequence[Layer]) -> bool:
    """Whether `network` has room for the weights and biases. If not, the text must give them."""
    return _plan(layers).labelled


def _edge(edge: Segment, weight: str, plan: _Plan) -> list[DrawnShape]:
    source, target = edge
    if not plan.labelled:  # from side to side, so that even the steepest edge keeps between the layers
        return [
            Polyline(((source[0] + plan.radius, source[1]), (target[0] - plan.radius, target[1])), 0.4, 0.3)
        ]
    start, end = towards(source, target, plan.radius), towards(target, source, plan.radius)
    if not weight:
        return [Polyline((start, end), arrow=True)]
    # Above the edge rather than in a break in it, where a minus sign would pass for part of the line.
    (x, y), lift = plan.spots[edge], measure(weight, 8).descent + 0.4
    angle = atan2(source[1] - target[1], target[0] - source[0])
    label = Label(x - lift * sin(angle), y - lift * cos(angle), weight, 8, angle=degrees(angle))
    return [Polyline((start, end), arrow=True), label]


def _plan(layers: Sequence[Layer]) -> _Plan:
    _check(layers)
    names = [measure(label, 9) for layer in layers for label in layer.labels]
    radius = max(12, *(ceil(hypot(name.width, name.height) / 2 + 1) for name in names))
    columns = tuple(
        _Column(
            len(layer.labels),
            _label_size([w for row in layer.weights for w in row]),
            _label_size(layer.biases),
        )
        for layer in layers
    )
    title = max(measure(layer.title, 9).width for layer in layers)
    if plan := _fit(columns, radius, ceil(title)):
        return plan
    raise ExgenError(
        "the network's names and titles don't fit the page", "Shorten them, or draw fewer layers."
    )


def _check(layers: Sequence[Layer]) -> None:
    if not 1 <= len(layers) <= MAX_LAYERS or not all(1 <= len(one.labels) <= MAX_UNITS for one in layers):
        shape = "-".join(str(len(layer.labels)) for layer in layers) or "no layers"
        raise ExgenError(
            f"can't draw a network of {shape}",
            f"A diagram has 1 to {MAX_LAYERS} layers of 1 to {MAX_UNITS} units.",
        )
    inputs = 0
    for number, layer in enumerate(layers, 1):
        units = len(layer.labels)
        if layer.weights and [len(row) for row in layer.weights] != [inputs] * units:
            raise ExgenError(f"layer {number} of the network needs {units} × {inputs} weights")
        if layer.biases and len(layer.biases) != units:
            raise ExgenError(f"layer {number} of the network needs one bias for each of its {units} units")
        inputs = units


def _label_size(labels: Sequence[str]) -> tuple[int, int]:
    """Rounded up, so that papers with different numbers share a layout."""
    sizes = [measure(label, 8) for label in labels if label]
    if not sizes:
        return 0, 0
    return 4 * ceil(max(size.width for size in sizes) / 4), ceil(max(size.height for size in sizes))


@lru_cache(maxsize=256)
def _fit(columns: tuple[_Column, ...], radius: int, title: int) -> _Plan | None:
    """The smallest layout that has room for every label, or else one without them."""
    if all(a.units * b.units <= MAX_LABELLED for a, b in pairwise(columns)):
        bias = max(column.bias[1] for column in columns)
        for across, down in ((125, 40), (150, 46), (180, 56), (210, 68), (210, 90)):
            plan = _grid(columns, radius, title, across, 2 * radius + max(down, bias + _STALK + 8))
            if plan and all(_label_edges(plan, columns, index) for index in range(1, len(columns))):
                return plan
    bare = tuple(_Column(column.units, (0, 0), (0, 0)) for column in columns)
    plan = _grid(bare, radius, title, 115, 2 * radius + (16 if max(bare).units <= 5 else 6))
    return plan._replace(labelled=False) if plan else None


def _grid(columns: tuple[_Column, ...], radius: int, title: int, across: float, down: float) -> _Plan | None:
    widest = max(2 * radius, title, *(column.bias[0] for column in columns)) + 2
    gaps, units = len(columns) - 1, max(columns).units
    across = min(max(across, widest + 14), (PAGE_WIDTH - widest) / max(gaps, 1))
    above = max((c.bias[1] + _STALK + 1) * bool(c.bias[1]) - (units - c.units) * down / 2 for c in columns)
    middle = 1 + above + radius + (units - 1) * down / 2
    width, height = widest + gaps * across, 2 * middle - above
    if (
        (gaps and across < max(widest + 4, 2 * radius + 16))
        or widest > PAGE_WIDTH
        or height > PAGE_HEIGHT - 30
    ):
        return None
    centres = [
        [
            (widest / 2 + index * across, middle + (i - (column.units - 1) / 2) * down)
            for i in range(column.units)
        ]
        for index, column in enumerate(columns)
    ]
    return _Plan(min(width, PAGE_WIDTH), height, radius, centres, {}, True)


def _label_edges(plan: _Plan, columns: tuple[_Column, ...], index: int) -> bool:
    """Find each edge into a layer a stretch that no other edge or label comes near."""
    edges = [(source, target) for source in plan.centres[index - 1] for target in plan.centres[index]]
    units = plan.centres[index - 1] + plan.centres[index]
    if any(
        abs(_along(edge, unit)[1]) < plan.radius + 3 for edge in edges for unit in units if unit not in edge
    ):
        return False
    taken: list[Segment] = []
    for column, centres in zip(columns[index - 1 : index + 1], plan.centres[index - 1 :], strict=False):
        width, height = column.bias
        for x, y in centres if width else ():
            box = Rect.around(x, y - plan.radius - _STALK - 1 - height / 2, width, height)
            if any(box.grown(1).clip(*edge) for edge in edges):
                return False
            taken += _sides([(box.left, box.top), (box.right, box.top), box[2:], (box.left, box.bottom)])
    width, height = columns[index].weight
    if not width:
        return True
    # Labels look best in one column: midway if no edges cross, else nearer their source.
    best = 0.5 if min(columns[index - 1].units, columns[index].units) == 1 else 0.27
    shares = sorted((step / 50 for step in range(5, 46)), key=lambda share: abs(share - best))
    clear = Rect(-width / 2 - 1, -height - 4, width / 2 + 1, 2)
    others = {e: [(_along(e, a), _along(e, b)) for a, b in (*edges, *taken) if (a, b) != e] for e in edges}

    def free(edge: Segment, share: float) -> bool:
        length = dist(*edge)
        box = clear._replace(left=clear.left + share * length, right=clear.right + share * length)
        inside = box.left > plan.radius + 2 and box.right < length - plan.radius - 6
        return inside and not any(box.clip(*other) for other in others[edge])

    column_at = next((share for share in shares if all(free(edge, share) for edge in edges)), best)
    for edge in edges:
        share = next((share for share in (column_at, *shares) if free(edge, share)), None)
        if share is None:
            return False
        plan.spots[edge], length = between(*edge, share), dist(*edge)
        ends = [towards(*edge, share * length + side * width / 2) for side in (-1, 1)]
        dx, dy = ((edge[1][k] - edge[0][k]) / length * (height + 1) for k in (0, 1))
        sides = _sides(ends + [(x + dy, y - dx) for x, y in ends[::-1]])
        for other in edges:
            others[other] += ((_along(other, a), _along(other, b)) for a, b in sides)
    return True


def _sides(corners: list[Point]) -> list[Segment]:
    return list(pairwise([*corners, corners[0]]))


def _along(edge: Segment, point: Point) -> Point:
    """A point's distance along an edge, and to its side."""
    (ax, ay), (bx, by), length = *edge, dist(*edge)
    x, y = point[0] - ax, point[1] - ay
    return (x * (bx - ax) + y * (by - ay)) / length, (y * (bx - ax) - x * (by - ay)) / length
