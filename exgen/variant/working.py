"""The numbers that a solution prints. exact_working.py and rounded_working.py make them."""

from msgspec import Struct, field

from exgen.formula.evaluate import Values
from exgen.formula.printed import Printed, as_fraction, in_places, literal
from exgen.formula.tree import Node


class LineResult(Struct, frozen=True):
    """How one line's value is printed."""

    places: int | None  # None for an exact value that is printed in full
    equal: bool  # whether it is exactly what the line's printed numbers give
    rounded: bool  # whether it differs from the true value


class WorkedValues(Struct):
    values: Values  # as printed
    guard: int = 0  # the places that lines keep beyond those of the answers
    results: dict[str, LineResult] = field(default_factory=dict)
    closed: dict[str, Node] = field(default_factory=dict)  # irrational values that are kept exact
    fractions: set[str] = field(default_factory=set)  # exact values that print as 1/4 rather than 0.25

    def printed(self, name: str) -> Printed:
        result, value = self.results.get(name), self.values[name]
        if result and result.places is not None:
            return in_places(value, result.places)
        return as_fraction(value) if name in self.fractions else literal(value)

    def is_rounded(self, name: str) -> bool:
        return name in self.results and self.results[name].rounded
