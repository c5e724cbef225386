"""What must hold of any drawing. It takes exgen's label sizes, and is independent of the layouts' geometry."""

from itertools import combinations, pairwise
from math import ceil, cos, dist, radians, sin

import msgspec

from exgen.drawing import Box, Circle, Drawing, Label, Polyline
from exgen.figures.measure import measure


def of(kind, drawing):
    return [shape for shape in drawing.shapes if isinstance(shape, kind)]


def corners(shape, inset=0):
    if isinstance(shape, Box):
        left, top = shape.x + inset, shape.y + inset
        right, bottom = shape.x + shape.width - inset, shape.y + shape.height - inset
        return [(left, top), (right, top), (right, bottom), (left, bottom)]
    width, ascent, descent = measure(shape.tex, shape.size)
    left = -width * {"left": 0, "centre": 0.5, "right": 1}[shape.anchor]
    c, s = cos(radians(shape.angle)), sin(radians(shape.angle))
    upright = [(left, -ascent), (left + width, -ascent), (left + width, descent), (left, descent)]
    return [(shape.x + x * c + y * s, shape.y - x * s + y * c) for x, y in upright]


def overlap(first, second):
    """Whether two convex polygons, or a polygon and a segment, share some area: no side separates them."""
    for polygon in (first, second):
        for (ax, ay), (bx, by) in pairwise([*polygon, polygon[0]]):
            if (ax, ay) != (bx, by):
                one, two = ([x * (ay - by) + y * (bx - ax) for x, y in p] for p in (first, second))
                if max(one) <= min(two) + 1e-6 or max(two) <= min(one) + 1e-6:
                    return False
    return True


def path(line):
    """The line as straight pieces."""
    points = [line.points[0]]
    for point in line.points[1:]:
        if len(point) == 2:
            points.append(point)
            continue
        controls = [points[-1], point[:2], point[2:4], point[4:]]
        for t in (step / 6 for step in range(1, 7)):
            weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3]
            points.append(
                tuple(sum(w * p[k] for w, p in zip(weights, controls, strict=True)) for k in (0, 1))
            )
    return points


def touches(line, polygon):
    return any(overlap(polygon, piece) for piece in pairwise(path(line)))


def distance(line, point):
    nearest = []
    for a, b in pairwise(path(line)):
        steps = ceil(dist(a, b)) + 1
        along = (
            (a[0] + (b[0] - a[0]) * i / steps, a[1] + (b[1] - a[1]) * i / steps) for i in range(steps + 1)
        )
        nearest.append(min(dist(point, p) for p in along))
    return min(nearest)


def assert_tidy(drawing, lines_avoid_labels=True):
    assert drawing.width <= 450 and drawing.height <= 620
    labels = of(Label, drawing)
    assert all(label.size >= 8 and label.tex for label in labels)
    points = [p for shape in of((Label, Box), drawing) for p in corners(shape)]
    points += [p for line in of(Polyline, drawing) for p in path(line)]
    points += [(c.x + r, c.y + r) for c in of(Circle, drawing) for r in (-c.radius, c.radius)]
    for x, y in points:
        assert -0.01 <= x <= drawing.width + 0.01 and -0.01 <= y <= drawing.height + 0.01
    boxes = [(label, corners(label)) for label in labels]
    for (first, one), (second, two) in combinations(boxes, 2):
        assert not overlap(one, two), (first, second)
    for line in of(Polyline, drawing) if lines_avoid_labels else ():
        xs, ys = zip(*path(line), strict=True)
        bounds = [
            (min(xs) - 1, min(ys)),
            (max(xs), min(ys)),
            (max(xs), max(ys) + 1),
            (min(xs) - 1, max(ys) + 1),
        ]
        for label, box in boxes:
            assert not (overlap(box, bounds) and touches(line, box)), (label, line)
    assert msgspec.json.decode(msgspec.json.encode(drawing), type=Drawing) == drawing
