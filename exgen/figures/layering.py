"""Arrange a graph in layers, after Sugiyama: rank the vertices, order each layer, then space it out.

A vertex is its index. A value that must pass through a layer takes a place there as a wire, so edges only
join neighbouring layers and never meet a vertex on the way. A vertex's edges share one wire.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple


class LayerItem(NamedTuple):
    vertex: int
    rank: int
    wire: bool


Inputs = tuple[tuple[int, ...], ...]
Links = dict[LayerItem, list[LayerItem]]


class Layers(NamedTuple):
    items: list[list[LayerItem]]
    sources: Links
    targets: Links


@lru_cache(maxsize=256)
def arrange(inputs: Inputs, most: int) -> Layers:
    """Layers of at most `most` vertices, each in an order with few crossings."""
    ranks = _ranks(inputs, most)
    layers = Layers([[] for _ in range(max(ranks) + 1)], {}, {})

    def visit(vertex: int, rank: int) -> LayerItem:
        item = LayerItem(vertex, rank, rank != ranks[vertex])
        if item not in layers.sources:
            layers.items[rank].append(item)
            layers.targets[item] = []
            layers.sources[item] = [visit(v, rank - 1) for v in ((vertex,) if item.wire else inputs[vertex])]
            for source in layers.sources[item]:
                layers.targets[source].append(item)
        return item

    # Depth first from the results, so that a tree has no crossings and keeps the order of its formulas.
    used = {source for sources in inputs for source in sources}
    for vertex, rank in enumerate(ranks):
        if vertex not in used:
            visit(vertex, rank)
    return layers._replace(items=_untangled(layers))


def _ranks(inputs: Inputs, most: int) -> list[int]:
    """Results come as early as they can, and all else just before its first use."""
    ranks: list[int] = []
    for sources in inputs:
        ranks.append(max((ranks[source] + 1 for source in sources), default=0))
    filled = Counter[int]()
    for vertex in reversed(range(len(inputs))):
        uses = [ranks[user] - 1 for user, sources in enumerate(inputs) if vertex in sources]
        rank = min(uses, default=ranks[vertex])
        while filled[rank] >= most:
            rank -= 1
        ranks[vertex] = rank
        filled[rank] += 1
    occupied = sorted(filled)
    return [occupied.index(rank) for rank in ranks]


def _untangled(layers: Layers) -> list[list[LayerItem]]:
    order = [list(layer) for layer in layers.items]
    rank = {item: index for layer in order for index, item in enumerate(layer)}
    written = dict(rank)

    def crossed(upper: LayerItem, lower: LayerItem, links: Links) -> int:
        return sum(rank[a] > rank[b] for a in links[upper] for b in links[lower])

    def crossings() -> int:
        pairs = ((a, b) for layer in order for i, a in enumerate(layer) for b in layer[i + 1 :])
        return sum(crossed(a, b, layers.targets) for a, b in pairs)

    def sift(layer: list[LayerItem], sides: tuple[Links, ...]) -> None:
        """Move each item in turn to where it crosses least, and on a tie keep the formulas' order."""
        for item in list(layer):
            layer.remove(item)
            changes = (
                sum(crossed(o, item, s) - crossed(item, o, s) for s in sides)
                + (0.01 if written[item] < written[o] else -0.01)
                for o in layer
            )
            costs = list(accumulate(changes, initial=0))
            layer.insert(min(range(len(costs)), key=costs.__getitem__), item)
            rank.update((other, index) for index, other in enumerate(layer))

    fewest, best = crossings(), layers.items
    both = (layers.sources, layers.targets)
    # Sweeps that heed one side only shake the order out of a local optimum.
    for sides, step in ((both, 1), (both[:1], 1), (both, -1), (both[1:], -1), (both, 1)):
        if not fewest:
            break
        for layer in order[::step]:
            sift(layer, sides)
        if (count := crossings()) < fewest:
            fewest, best = count, [list(layer) for layer in order]
    return best


Extents = Mapping[LayerItem, tuple[float, float]]  # the space an item needs before and after its position


def thickness(layer: Sequence[LayerItem], extents: Extents) -> float:
    return sum(sum(extents[item]) for item in layer)


def spread(
    row: list[list[LayerItem]], layers: Layers, extents: Extents, breadth: float
) -> dict[LayerItem, float]:
    """Positions across the layers, from 0 to at most `breadth`, that keep the main path straight."""
    position: dict[LayerItem, float] = {}

    def pull(item: LayerItem) -> float:
        return 1e-3 if item.wire else 1 if layers.sources[item] else 1e-6

    def settle(layer: list[LayerItem], links: Links, other: Links) -> None:
        wishes = []
        for item in layer:
            near = [n for n in links[item] if n in position] or [n for n in other[item] if n in position]
            strongest = max(map(pull, near), default=0)
            near_by = [position[n] for n in near if pull(n) == strongest] or [position.get(item, breadth / 2)]
            wishes.append(((min(near_by) + max(near_by)) / 2, pull(item)))
        position.update(zip(layer, _pack(wishes, [extents[item] for item in layer], breadth), strict=True))

    for _ in range(2):
        for layer in row[::-1]:
            settle(layer, layers.targets, layers.sources)
        for layer in row[1:]:
            settle(layer, layers.sources, layers.targets)
    start = min(position[item] - extents[item][0] for item in position)
    return {item: at - start for item, at in position.items()}


def _pack(
    wishes: list[tuple[float, float]], extents: list[tuple[float, float]], breadth: float
) -> list[float]:
    """The positions nearest to the weighted wishes that keep items in order and apart.

    With each item's offset in a tight packing taken away, this is isotonic regression: pool neighbours that
    are out of order.
    """
    ends = list(accumulate(before + after for before, after in extents))
    offsets = [end - after for end, (_, after) in zip(ends, extents, strict=True)]
    pools: list[tuple[float, float, int]] = []
    for (wish, weight), offset in zip(wishes, offsets, strict=True):
        mean, count = wish - offset, 1
        while pools and pools[-1][0] > mean:
            other, heavy, more = pools.pop()
            mean, weight, count = (
                (mean * weight + other * heavy) / (weight + heavy),
                weight + heavy,
                count + more,
            )
        pools.append((mean, weight, count))
    shifts = [max(0, min(mean, breadth - ends[-1])) for mean, _, count in pools for _ in range(count)]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
