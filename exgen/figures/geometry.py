"""Plane geometry that the layouts and the writers share."""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

Point = tuple[float, float]
Segment = tuple[Point, Point]

# The room for a figure on A4 or Letter, with a caption below it.
PAGE_WIDTH = 450
PAGE_HEIGHT = 620


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Rect":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def meets(self, other: "Rect") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def holds(self, other: "Rect") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def nearest(self, point: Point) -> Point:
        return min(max(point[0], self.left), self.right), min(max(point[1], self.top), self.bottom)

    def clip(self, a: Point, b: Point) -> Segment | None:
        """The part of a segment that lies inside."""
        left, top, right, bottom = self
        (ax, ay), (bx, by) = a, b
        if (ax < left > bx) or (ax > right < bx) or (ay < top > by) or (ay > bottom < by):
            return None
        enter, leave = 0.0, 1.0
        for start, change, low, high in ((ax, bx - ax, left, right), (ay, by - ay, top, bottom)):
            if change:
                first, second = sorted(((low - start) / change, (high - start) / change))
                enter, leave = max(enter, first), min(leave, second)
        if enter > leave:
            return None
        return between(a, b, enter), (b if leave == 1 else between(a, b, leave))


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def towards(a: Point, b: Point, length: float) -> Point:
    return between(a, b, length / hypot(b[0] - a[0], b[1] - a[1]))


def simplify(points: Sequence[Point], tolerance: float = 0.08) -> list[Point]:
    """Drop the points that the eye won't miss (Ramer, Douglas and Peucker)."""
    kept, ends, start = [points[0]], [len(points) - 1], 0
    while ends:
        end = ends[-1]
        (ax, ay), (bx, by) = points[start], points[end]
        dx, dy = bx - ax, by - ay
        square = dx * dx + dy * dy or 1
        worst, furthest = tolerance, 0
        for index in range(start + 1, end):
            x, y = points[index]
            share = ((x - ax) * dx + (y - ay) * dy) / square
            share = 0 if share < 0 else 1 if share > 1 else share
            if (miss := hypot(x - ax - share * dx, y - ay - share * dy)) > worst:
                worst, furthest = miss, index
        if furthest:
            ends.append(furthest)
        else:
            start = ends.pop()
            kept.append(points[start])
    return kept


def short(length: float) -> str:
    """A length as a writer prints it: 12.5, not 12.500000001."""
    return f"{round(length, 2) + 0.0:g}"
