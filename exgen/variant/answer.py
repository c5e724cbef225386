"""A part's answer: rounded once, with the range that is accepted and the mistakes that fall outside it."""

from dataclasses import dataclass, field, replace

from msgspec import structs

from exgen.formula.numbers import DomainError, Number, places_for, rounded, ten
from exgen.formula.printed import Printed, in_places
from exgen.formula.tree import Node
from exgen.plan.parts import PlannedPart

_LARGEST = ten(60)


@dataclass
class Answer:
    """Lists run over the entries in reading order. An answer with no entries may be an `expression`."""

    part: PlannedPart
    exact: list[Number]
    places: list[int]
    key: list[Number]
    tolerance: list[Number] = field(default_factory=list)
    mistakes: dict[str, list[Number]] = field(default_factory=dict)
    expression: Node | None = None
    fewer_places: int | None = None  # what a printed paper asks for, where the key would round to 0 at those
    # The steps, the answer, the Verify line, the JSON and the mark scheme each ask for it.
    _printed_key: list[Printed] | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def asked_places(self) -> int | None:
        """The decimal places that the student is asked for, if the part asks for any."""
        if not self.part.is_rounded or self.part.ask.figures:
            return None
        return self.places[0] if self.fewer_places is None else self.fewer_places

    def printed(self, values: list[Number] | None = None) -> list[Printed]:
        """The key, or a mistake's values, to the places asked for."""
        if values:
            return list(map(in_places, values, self._places_of(values)))
        if self._printed_key is None:
            self._printed_key = self.printed(self.key) if self.key else []
        return self._printed_key

    def rounded_entries(self) -> dict[str, Printed]:
        """The key by its entries' names, where the student rounds it."""
        return dict(zip(self.part.entry_names, self.printed(), strict=True)) if self.part.is_rounded else {}

    def round(self, values: list[Number]) -> list[Number]:
        return list(map(rounded, values, self._places_of(values)))

    def _places_of(self, values: list[Number]) -> list[int]:
        figures = self.part.ask.figures
        return [places_for(value, figures) for value in values] if figures else self.places

    def accepts(self, values: list[Number]) -> bool:
        for value, key, tolerance in zip(values, self.key, self.tolerance, strict=True):
            if not abs(value - key) <= tolerance:
                return False
        return True

    def accepted(self) -> tuple[list[Printed], list[Printed]]:
        """The lowest and highest values that earn the marks."""
        entries = [
            (key, tolerance, places + bool(tolerance % ten(-places)))
            for key, tolerance, places in zip(self.key, self.tolerance, self.places, strict=True)
        ]
        return (
            [in_places(key - tolerance, places) for key, tolerance, places in entries],
            [in_places(key + tolerance, places) for key, tolerance, places in entries],
        )


def make_answer(part: PlannedPart, exact: list[Number], stated_places: int | None = None) -> Answer:
    """`stated_places` are those that a printed paper asks for, whatever the part asks for now."""
    if any(abs(value) > _LARGEST for value in exact):
        raise DomainError(
            "the answer is over 10^60", "Use smaller numbers.", field=f"ask[{part.position + 1}]"
        )
    if part.ask.figures and stated_places is not None:
        part = replace(part, ask=structs.replace(part.ask, figures=None, decimals=stated_places))
    if part.ask.figures:
        places = [places_for(value, part.ask.figures) for value in exact]
        return Answer(part, exact, places, list(map(rounded, exact, places)))
    decimals = part.decimals if stated_places is None else stated_places
    key = [rounded(value, decimals) for value in exact]
    # An answer that is not zero must not print as zero.
    lost = [places_for(value, 2) for value, kept in zip(exact, key, strict=True) if value and not kept]
    if not lost:
        return Answer(part, exact, [decimals] * len(exact), key)
    key = [rounded(value, max(lost)) for value in exact]
    return Answer(part, exact, [max(lost)] * len(exact), key, fewer_places=stated_places)
