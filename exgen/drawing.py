"""Vector drawings as plain shapes. Lengths are points, from the top left corner.

There is no colour, since exams are photocopied: a grey runs from 0 (black) to 1 (white).
"""

from typing import Literal

from msgspec import Struct

Dash = Literal["solid", "dashed", "dotted", "dash-dot", "long-dash", "dash-dot-dot"]

# Lengths of ink and of gap, in turn.
DASHES: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (4, 2.5),
    "dotted": (1, 1.8),
    "dash-dot": (6, 2, 1, 2),
    "long-dash": (10, 3),
    "dash-dot-dot": (6, 2, 1, 2, 1, 2),
}


class Primitive(Struct, frozen=True, tag=True, omit_defaults=True):
    """Tagged, so that a drawing can be stored as JSON and read back."""


class Polyline(Primitive, frozen=True, tag="Line"):  # records hold this tag
    """An open path. A point is (x, y), or six numbers: a Bézier curve's two control points and its end."""

    points: tuple[tuple[float, ...], ...]
    width: float = 0.6
    grey: float = 0
    dash: Dash = "solid"
    arrow: bool = False  # a head at the last point, which must be reached in a straight line


class Box(Primitive, frozen=True):
    x: float
    y: float
    width: float
    height: float
    radius: float = 0
    fill: float = 1
    outline: float = 0  # a grey


class Circle(Primitive, frozen=True):
    x: float
    y: float
    radius: float
    fill: float = 1


class Label(Primitive, frozen=True):
    """LaTeX maths, with the `anchor` point of its baseline at (x, y), turned anticlockwise about it."""

    x: float
    y: float
    tex: str
    size: float = 9
    anchor: Literal["left", "centre", "right"] = "centre"
    angle: float = 0  # degrees


DrawnShape = Polyline | Box | Circle | Label

OUTLINE = 0.6  # the width of the line round a box or a circle


class Drawing(Struct, frozen=True):
    width: float
    height: float
    shapes: tuple[DrawnShape, ...] = ()  # later shapes cover earlier ones
