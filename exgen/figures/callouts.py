"""Find room for the labels of marked points."""

from collections.abc import Iterator, Sequence
from math import cos, dist, radians, sin

from exgen.drawing import Circle, DrawnShape, Polyline
from exgen.errors import ExgenError
from exgen.figures.geometry import Point, Rect, Segment, towards
from exgen.figures.measure import centred, measure

_DOT = 2.3
_SIZE = 9
_CLOSE = 4.5  # a label any further from its dot gets a pointer
_DIRECTIONS = [
    (cos(radians(angle)), -sin(radians(angle)))
    for angle in (45, 135, 90, 0, 180, 315, 225, 270, 65, 115, 20, 160, 340, 200, 295, 245)
]


def callouts(marks: Sequence[tuple[Point, str]], ink: Sequence[Segment], area: Rect) -> list[DrawnShape]:
    """Dots, and their labels: within the area, clear of each other, and of the ink where there is room."""
    dots = list(dict.fromkeys(point for point, _ in marks))
    shapes: list[DrawnShape] = [Circle(*dot, _DOT, 0) for dot in dots]
    lines, labels = list(ink), list[Rect]()
    for group in _groups(marks):
        own = [point for point, _ in group]
        dot, others = own[len(own) // 2], [other for other in dots if other not in own]
        tex = ", ".join(dict.fromkeys(name for _, name in group))
        best: tuple[float, Rect, Segment | None] | None = None
        for reach, box in _places(dot, tex, area):
            if best and best[0] <= reach:
                break
            padded = box.grown(1.2)
            if any(map(padded.meets, labels)) or any(dist(box.nearest(p), p) < _DOT + 1 for p in dots):
                continue
            cost, pointer = reach + 200 * any(padded.clip(*line) for line in lines), None
            if reach > _CLOSE:
                end = padded.nearest(dot)
                pointer = towards(dot, end, _DOT + 0.8), end
                cost += 200 * any(label.clip(*pointer) for label in labels)
                cost += 120 * any(Rect.around(*p, 3 * _DOT, 3 * _DOT).clip(*pointer) for p in others)
            elif any(dist(box.nearest(p), p) < dist(box.nearest(dot), dot) + 3 for p in others):
                cost += 100  # it could be taken for the neighbour's label
            if not best or cost < best[0]:
                best = cost, box, pointer
        if not best:
            raise ExgenError(f"the plot has no room for the label {tex}", "Use fewer or shorter labels.")
        _, box, pointer = best
        labels.append(box)
        shapes.append(centred((box.left + box.right) / 2, (box.top + box.bottom) / 2, tex, _SIZE))
        if pointer:
            lines.append(pointer)
            shapes.append(Polyline(pointer, 0.4, 0.35))
    return shapes


def _groups(marks: Sequence[tuple[Point, str]]) -> list[list[tuple[Point, str]]]:
    """Labelled dots that touch share a label, which names them from left to right."""
    groups: list[list[tuple[Point, str]]] = []
    for point, name in sorted((mark for mark in marks if mark[1]), key=lambda mark: mark[0]):
        for group in groups:
            if dist(group[-1][0], point) < 2 * _DOT + 1 and dist(group[0][0], point) < 6 * _DOT:
                group.append((point, name))
                break
        else:
            groups.append([(point, name)])
    return sorted(groups, key=len)  # short labels choose first, as a long one would shut its neighbours in


def _places(dot: Point, tex: str, area: Rect) -> Iterator[tuple[float, Rect]]:
    """Boxes round the dot, nearest first, slid into the area where they would stick out."""
    label_size = measure(tex, _SIZE)
    across, down = label_size.width / 2, label_size.height / 2
    centres = Rect(area.left + across, area.top + down, area.right - across, area.bottom - down)
    if centres.left > centres.right or centres.top > centres.bottom:
        return
    for reach in (_CLOSE, 12, 19, 28, 40, 56, 76, 100):
        for dx, dy in _DIRECTIONS:
            x = dot[0] + dx * reach + across * max(-1, min(1, 1.5 * dx))
            y = dot[1] + dy * reach + down * max(-1, min(1, 1.5 * dy))
            yield reach, Rect.around(*centres.nearest((x, y)), label_size.width, label_size.height)
