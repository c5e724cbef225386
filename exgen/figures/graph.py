"""The computation graph. Each vertex is a card: its value above, its name and formula, its gradient below."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from msgspec import Struct

from exgen.drawing import Box, Drawing, DrawnShape, Label
from exgen.errors import ExgenError
from exgen.figures.layering import Inputs
from exgen.figures.measure import centred, measure
from exgen.figures.routing import VertexBox, lay_out
from exgen.markup.maths import as_text
from exgen.words import BUILT_IN_WORDS, Words

MAX_VERTICES = 30
_LONGEST_FORMULA = 170
# By whether any card has a value, and whether any has a gradient.
_LEGENDS = {
    (True, True): "figures.legend",
    (True, False): "figures.legend_of_values",
    (False, True): "figures.legend_of_gradients",
}
_BLANK = 44, 16  # room for a number written by hand
_SHADE = 0.9


class Vertex(Struct, frozen=True):
    """A given, or a value computed from earlier vertices, named in `inputs`. The rest is LaTeX.

    `formula` is the right-hand side alone: the card reads `label = formula`.
    """

    name: str
    label: str
    inputs: tuple[str, ...] = ()
    formula: str = ""
    value: str = ""
    gradient: str = ""


class _Face(NamedTuple):
    """A card's three bands from the top, as text and height. A band of no height is left out."""

    width: float
    texts: tuple[str, str, str]
    heights: tuple[float, float, float]
    shaded: bool

    @property
    def card(self) -> VertexBox:
        value, name, gradient = self.heights
        return VertexBox(self.width, value + name / 2, gradient + name / 2)


def graph(vertices: Sequence[Vertex], blank: bool = False, words: Words = BUILT_IN_WORDS) -> Drawing:
    """Draw vertices given in topological order. A blank graph never looks at a value or a gradient.

    Formulas are left out where they are too long for a card, or where the graph fits the page only without.
    """
    inputs = _inputs(vertices)
    for longest in (_LONGEST_FORMULA, 0):
        faces = [_face(vertex, blank, longest) for vertex in vertices]
        if layout := lay_out(inputs, tuple(face.card for face in faces)):
            break
    else:
        raise ExgenError(
            "the computation graph doesn't fit on a page",
            "Group scalars into vectors, or leave the graph out.",
        )
    shapes: list[DrawnShape] = list(layout.edges)
    for index, face in enumerate(faces):
        shapes += _card(face, *layout.centres[index])
    has_values, has_gradients = (any(face.heights[band] for face in faces) for band in (0, 2))
    if not (legend_id := _LEGENDS.get((has_values, has_gradients))):
        return Drawing(layout.width, layout.height, tuple(shapes))
    legend = as_text(words.plain(legend_id))
    width = max(layout.width, measure(legend, 8).width)
    shapes.append(Label(width / 2, layout.height + 13, legend, 8))
    return Drawing(width, layout.height + 16, tuple(shapes))


def _inputs(vertices: Sequence[Vertex]) -> Inputs:
    if not 1 <= len(vertices) <= MAX_VERTICES:
        raise ExgenError(
            f"a computation graph shows 1 to {MAX_VERTICES} values, not {len(vertices)}",
            "Group scalars into vectors, or leave the graph out.",
        )
    indices: dict[str, int] = {}
    for vertex in vertices:
        if vertex.name in indices:
            raise ExgenError(f"the graph has two values named '{vertex.name}'", "Rename one.")
        for name in vertex.inputs:
            if name not in indices:
                raise ExgenError(f"'{vertex.name}' uses '{name}', which doesn't come before it in the graph")
        indices[vertex.name] = len(indices)
    return tuple(tuple(indices[name] for name in dict.fromkeys(vertex.inputs)) for vertex in vertices)


def _face(vertex: Vertex, blank: bool, longest: float) -> _Face:
    name = f"{vertex.label} = {vertex.formula}"
    if not vertex.formula or measure(name, 9).width > longest:
        name = vertex.label
    value, gradient = ("", "") if blank else (vertex.value, vertex.gradient)
    # Sizes are coarse, so that keys with different numbers mostly share a layout.
    numbers = max(measure(value, 8).width, measure(gradient, 8).width)
    slot = _BLANK[0] if blank else 24 if not numbers else 42 + 9 * max(0, ceil((numbers - 38) / 9))
    above, below = (
        _BLANK[1] if blank else ceil(measure(n, 8).height + 3) * bool(n) for n in (value, gradient)
    )
    name_size = measure(name, 9)
    heights = above, max(16, ceil(name_size.height + 3)), below
    return _Face(max(slot, ceil(name_size.width + 6)), (value, name, gradient), heights, bool(vertex.inputs))


def _card(face: _Face, x: float, y: float) -> list[DrawnShape]:
    left, top = x - face.width / 2, y - face.card.above
    value, name, gradient = face.heights
    shapes: list[DrawnShape] = []
    if value or gradient:
        shapes.append(Box(left, top, face.width, sum(face.heights), 3, outline=0.5))
    shapes.append(
        Box(left, top + value, face.width, name, 0 if value or gradient else 3, _SHADE if face.shaded else 1)
    )
    for text, height, size in zip(face.texts, face.heights, (8, 9, 8), strict=True):
        if text:
            shapes.append(centred(x, top + height / 2, text, size))
        top += height
    return shapes
