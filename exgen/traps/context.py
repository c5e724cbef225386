"""What a student must be told to follow working that starts midway: its boxes, and symbols not yet met."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import msgspec

from exgen.document import Block, Math, Text, joined
from exgen.narrate.definitions import called, definition, general_definition
from exgen.narrate.steps.lines import GapBox, WorkedStep
from exgen.narrate.steps.outline import outline
from exgen.plan.quantity import Quantity
from exgen.traps.reading import boxes_in
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words, listed


class Context:
    """Each symbol is defined once in a question."""

    def __init__(self, variant: Variant, statement: Sequence[Block], words: Words) -> None:
        self.plan, self.words = variant.plan, words
        self._statement = statement
        # What a part asks for is not defined, since its formula may be the very thing that is examined.
        self._met = {name for part in self.plan.parts for name in part.quantities}

    @cached_property
    def _stated_maths(self) -> str:
        """Most workings bring in no symbol to look for in it."""
        return " ".join(_maths(msgspec.to_builtins(self._statement)))

    def note(self, positions: Sequence[int], steps: Sequence[WorkedStep]) -> Text:
        sentences = []
        if new := self._meet(positions):
            sentences.append(
                self.words.text("context.definitions", definitions=listed(map(self._defined, new)))
            )
        if any(not isinstance(box, GapBox) for step in steps for box in boxes_in(step)):
            sentences.append(self.words.text("context.boxes"))
        return joined(sentences)

    def _meet(self, positions: Sequence[int]) -> list[Quantity]:
        """What these parts' working uses but does not define."""
        model, parts = self.plan.model, outline(self.plan)
        shown = [
            work.quantity for position in positions for section in parts[position] for work in section.works
        ]
        self._met.update(quantity.name for quantity in shown)
        used = [name for quantity in shown for name in self._mentions(quantity)]
        new = [model[name] for name in model.ancestors(used, self._defined_by) if self._is_new(model[name])]
        self._met.update(quantity.name for quantity in new)
        return new

    def _mentions(self, quantity: Quantity) -> list[str]:
        gradient = self.plan.gradients.get(quantity.name)
        ends = [gradient.of, gradient.by, *(link.consumer for link in gradient.links)] if gradient else []
        return [*quantity.value_inputs, *ends]

    def _defined_by(self, quantity: Quantity) -> list[str]:
        """The names that its definition would bring in. The author's words bring in none."""
        return (
            quantity.value_inputs if self._is_new(quantity) and not called(self.plan, quantity.name) else []
        )

    def _is_new(self, quantity: Quantity) -> bool:
        if quantity.name in self._met or not quantity.formula_to_differentiate:
            return False
        if quantity.role != "formula":
            return quantity.role == "inner"
        scenario = self.plan.scenario
        if quantity.origin.step or quantity.name not in scenario.formulas:
            return False  # a step of a repeat, or a value under other givens
        # The author may have typed the symbol, so only the statement's LaTeX can tell.
        return not _standing_alone(self.plan.printer(quantity.node)).search(self._stated_maths)

    def _defined(self, quantity: Quantity) -> Sentence | Math:
        """In the author's words if there are any, since a formula may help with an earlier part."""
        if name := called(self.plan, quantity.name):
            return Sentence("context.called", symbol=Math(self.plan.printer(quantity.node)), name=name)
        if quantity.role == "inner":
            return Math(general_definition(self.plan, quantity))
        return Math(" = ".join(definition(self.plan, quantity.name)))


@lru_cache
def _standing_alone(symbol: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w\\]){re.escape(symbol)}(?![a-z_])")


def _maths(data: object) -> Iterator[str]:
    """All the LaTeX in a document, given as plain data."""
    if isinstance(data, dict):
        yield from (data[key] for key in ("tex", "left") if key in data)
        yield from (side for _, side in data.get("chain", ()))
        data = list(data.values())
    for item in data if isinstance(data, list | tuple) else ():
        if not isinstance(item, str):
            yield from _maths(item)
