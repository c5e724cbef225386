"""Vector drawings as plain shapes. Lengths are points, from the top left corner."""

from msgspec import Struct


class Drawing(Struct, frozen=True):
    width: float
    height: float
