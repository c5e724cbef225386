"""Fit a layered graph on the page and route its edges.

The work is done along and across the flow, so that one routine lays out both a graph that runs left to right
and one that runs down the page. A graph that is too long for one row wraps, as text does.
"""

from functools import lru_cache
from itertools import pairwise
from math import dist
from typing import NamedTuple

from exgen.drawing import Polyline
from exgen.figures.geometry import PAGE_HEIGHT, PAGE_WIDTH, Point, towards
from exgen.figures.layering import Inputs, LayerItem, Layers, arrange, spread, thickness

_LANE = 6  # between wires
_APART = 9  # between cards in a layer
_TIP = 6  # the straight end of an edge, which holds its arrowhead
_HEIGHT = PAGE_HEIGHT - 30  # the legend needs the rest


class VertexBox(NamedTuple):
    """The room that a vertex takes, about the centre of the band that holds its name."""

    width: float
    above: float
    below: float


class GraphLayout(NamedTuple):
    width: float
    height: float
    centres: dict[int, Point]
    edges: list[Polyline]


class _Row(NamedTuple):
    length: float
    depth: float
    centres: dict[LayerItem, Point]
    paths: list[tuple[tuple[float, ...], ...]]  # each with its arrow's tip last, if it ends at a card
    arrows: list[bool]


@lru_cache(maxsize=256)
def lay_out(inputs: Inputs, cards: tuple[VertexBox, ...]) -> GraphLayout | None:
    """The handsomest layout that fits a page. Crowded layers are split only if none does."""
    for most in (10, 8, 6, 5, 4, 3):
        layers = arrange(inputs, most)
        across = _Flow(layers, cards, downwards=False)
        rows = across.rows()
        wrapped = across.wrap(rows) if rows else None
        if wrapped and len(rows) == 1 and wrapped.height < 300:
            return wrapped
        # Following a wire back to the next row is an effort, so wrapping has to save some height.
        choices = [(wrapped, 50 * (len(rows) - 1)), (_Flow(layers, cards, downwards=True).column(), 0)]
        fitting = [(one.height + cost, one) for one, cost in choices if one and one.height <= _HEIGHT]
        if fitting:
            return min(fitting, key=lambda choice: choice[0])[1]
    return None


class _Flow:
    def __init__(self, layers: Layers, cards: tuple[VertexBox, ...], downwards: bool) -> None:
        self.layers, self.downwards = layers, downwards
        self.along: dict[LayerItem, tuple[float, float]] = {}
        self.across: dict[LayerItem, tuple[float, float]] = {}
        for item in layers.sources:
            width, above, below = VertexBox(0, 0, 0) if item.wire else cards[item.vertex]
            wide, tall = (width / 2, width / 2), (above, below)
            self.along[item], (before, after) = (tall, wide) if downwards else (wide, tall)
            margin = (_LANE if item.wire else _APART) / 2
            self.across[item] = before + margin, after + margin

    def column(self) -> GraphLayout | None:
        """The graph running down the page."""
        if max(thickness(layer, self.across) for layer in self.layers.items) > PAGE_WIDTH:
            return None
        row = self.row(self.layers.items)
        centres = {item.vertex: (x, y + 1) for item, (y, x) in row.centres.items() if not item.wire}
        return GraphLayout(row.depth, row.length + 2, centres, self.lines(row, 0, 1))

    def rows(self) -> list[_Row]:
        """Cut the layers into rows that fit the page's width, or none if that can't be done."""
        rows: list[_Row] = []
        start, items = 0, self.layers.items
        while True:
            # The layer at a cut is shared: its givens start the next row, beside their first use.
            for end in range(self.furthest(start), start - (len(items) == 1), -1):
                last = items[end] if end == len(items) - 1 else [i for i in items[end] if not self.moves(i)]
                first = [i for i in items[start] if not start or self.layers.targets[i]]
                chosen = [first, *items[start + 1 : end], last] if end > start else [first]
                row = self.row([layer for layer in chosen if layer], resumed=start > 0)
                if row.length + self.margin(start) + self.margin(end) <= PAGE_WIDTH:
                    break
            else:
                return []
            rows.append(row)
            if end == len(items) - 1:
                return rows
            start = end

    def furthest(self, start: int) -> int:
        """A quick bound on where a row can end, which spares laying out hopeless ones."""
        length = 0.0
        for end in range(start + 1, len(self.layers.items)):
            cards = [sum(self.along[item]) for item in self.layers.items[end] if not self.moves(item)]
            length += 20 + max(cards, default=0)
            if length > PAGE_WIDTH:
                return end - 1
        return len(self.layers.items) - 1

    def moves(self, item: LayerItem) -> bool:
        return not self.layers.sources[item] and bool(self.layers.targets[item])

    def carried(self, rank: int) -> list[LayerItem]:
        """The items whose values are carried to the next row, at a cut through this layer."""
        return [i for i in self.layers.items[rank] if self.layers.sources[i] and self.layers.targets[i]]

    def margin(self, rank: int) -> float:
        return 1 + (count := len(self.carried(rank))) * _LANE + 4 * bool(count)

    def row(self, layers: list[list[LayerItem]], resumed: bool = False) -> _Row:
        along, across = dict(self.along), dict(self.across)
        for item in layers[0] if resumed else ():
            if not self.moves(item):  # already drawn in the row above
                along[item], across[item] = (0, 0), (_LANE / 2, _LANE / 2)
        tight = max(thickness(layer, across) for layer in layers)
        breadth = min(tight + 90, PAGE_WIDTH) if self.downwards else tight + 40
        position = spread(layers, self.layers, across, breadth)
        row = _Row(0, max(position[item] + across[item][1] for item in position), {}, [], [])
        end = 0.0
        for layer in layers:
            links = [link for item in layer for link in self.ports(item, position)]
            steepest = max((abs(position[source] - port) for source, _, port in links), default=0)
            start = end + (min(20 + steepest / 7, 44) if row.centres else 0)
            middle = start + max(along[item][0] for item in layer)
            for source, target, port in links:
                leave, level = row.centres[source][0] + along[source][1], position[source]
                finish = start if target.wire else start - _TIP + 2
                bend = (end + finish) / 2
                # The curve stays in the gap between the layers, where there are no cards.
                curve = [(end, level)] * (end > leave) + [(bend, level, bend, port, finish, port)]
                straight = abs(level - port) < 0.3
                tip = middle - along[target][0], port
                row.paths.append(((leave, level), *([] if straight else curve), tip))
                row.arrows.append(not target.wire)
            row.centres.update((item, (middle, position[item])) for item in layer)
            end = middle + max(along[item][1] for item in layer)
        return row._replace(length=end)

    def ports(
        self, item: LayerItem, position: dict[LayerItem, float]
    ) -> list[tuple[LayerItem, LayerItem, float]]:
        """Where each edge meets an item: apart, so that arrowheads stay distinct, and level if it can."""
        sources = sorted((s for s in self.layers.sources[item] if s in position), key=position.__getitem__)
        before, after = (extent - _APART / 2 - 3 for extent in self.across[item])
        if len(sources) < 2:
            return [(source, item, position[item]) for source in sources]
        gaps = len(sources) - 1
        pitch = min(12 if self.downwards else 7, (before + after) / gaps)
        level = next((i for i, s in enumerate(sources) if abs(position[s] - position[item]) < 0.3), gaps / 2)
        first = max(-before, min(-level * pitch, after - gaps * pitch))
        return [(source, item, position[item] + first + i * pitch) for i, source in enumerate(sources)]

    def lines(self, row: _Row, dx: float, dy: float) -> list[Polyline]:
        def moved(point: tuple[float, ...]) -> tuple[float, ...]:
            pairs = zip(point[::2], point[1::2], strict=True)
            return tuple(
                n for a, b in pairs for n in ((b + dx, a + dy) if self.downwards else (a + dx, b + dy))
            )

        return [Polyline(tuple(map(moved, p)), arrow=a) for p, a in zip(row.paths, row.arrows, strict=True)]

    def wrap(self, rows: list[_Row]) -> GraphLayout:
        """Stack the rows. Wires return from the end of one to the start of the next in nested lanes."""
        centres: dict[int, Point] = {}
        edges: list[Polyline] = []
        returning: list[tuple[LayerItem, list[Point]]] = []
        width = top = 0.0
        for row in rows:
            start, end = min(i.rank for i in row.centres), max(i.rank for i in row.centres)
            left = self.margin(start)
            placed = {item: (x + left, y + top) for item, (x, y) in row.centres.items()}
            for lane, (item, corners) in enumerate(returning):
                x = left - 4 - (lane + 1) * _LANE + 0.5
                edges.append(_rounded([*corners, (x, corners[-1][1]), (x, placed[item][1]), placed[item]]))
            centres = {item.vertex: at for item, at in placed.items() if not item.wire} | centres
            edges += self.lines(row, left, top)
            carried, returning = [item for item in self.carried(end) if row is not rows[-1]], []
            width, top = max(width, left + row.length + self.margin(end)), top + row.depth
            for lane, item in enumerate(carried):
                (x, y), out = placed[item], (len(carried) - lane) * _LANE
                turn = left + row.length + 4 + out
                returning.append((item, [(x + self.along[item][1], y), (turn, y), (turn, top + out)]))
            top += (len(carried) + 1) * _LANE * (row is not rows[-1])
        return GraphLayout(width, top, centres, edges)


def _rounded(corners: list[Point]) -> Polyline:
    points: list[tuple[float, ...]] = [corners[0]]
    for (before, corner), (_, after) in pairwise(pairwise(corners)):
        radius = min(5, dist(before, corner) / 2, dist(corner, after) / 2)
        enter, leave = towards(corner, before, radius), towards(corner, after, radius)
        points += enter, (*towards(corner, enter, radius / 2), *towards(corner, leave, radius / 2), *leave)
    return Polyline((*points, corners[-1]))
