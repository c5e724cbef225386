"""What a student must be told to follow working that starts midway: its boxes, and symbols not yet met."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from exgen.document import Block, Math, Step, Text, joined
from exgen.narrate.calculus import general_definition
from exgen.narrate.definitions import called, definition
from exgen.narrate.outline import outline
from exgen.narrate.sections import Work
from exgen.plan.quantity import Quantity
from exgen.variant.variant import Variant
from exgen.words import BUILT_IN_WORDS, listed

_BOXES = (
    "A box with a symbol or a letter in it stands for what you find in another part, "
    "or for a value that follows from that."
)


class Context:
    """Each symbol is defined once in a question."""

    def __init__(self, variant: Variant, statement: Sequence[Block]) -> None:
        self.plan, self._statement = variant.plan, " ".join(_maths(msgspec.to_builtins(statement)))
        # What a part asks for is not defined, since its formula may be the very thing that is examined.
        self._met = {key for part in self.plan.parts for key in part.quantities}

    def note(self, places: Sequence[int], steps: list[Step]) -> Text:
        model = self.plan.model
        items = (item for place in places for section in outline(self.plan)[place] for item in section.items)
        shown = [item.quantity for item in items if isinstance(item, Work)]
        self._met.update(quantity.name for quantity in shown)
        used = [key for quantity in shown for key in self._mentions(quantity)]
        unmet = model.ancestors(
            used, lambda q: q.value_inputs if self._is_new(q) and not called(self.plan, q.name) else []
        )
        new = [model[key] for key in unmet if self._is_new(model[key])]
        self._met.update(quantity.name for quantity in new)
        sentences: list[Text] = (
            [("Here ", *BUILT_IN_WORDS.spans(listed(list(map(self._defined, new)))), ".")] if new else []
        )
        boxed = any(re.search(r"\\boxed\{(?!\?)", tex) for tex in _maths(msgspec.to_builtins(steps)))
        return joined([*sentences, *[(_BOXES,)] * boxed])

    def _mentions(self, quantity: Quantity) -> list[str]:
        gradient = self.plan.gradients.get(quantity.name)
        ends = [gradient.of, gradient.by, *(link.consumer for link in gradient.links)] if gradient else []
        return [*quantity.value_inputs, *ends]

    def _is_new(self, quantity: Quantity) -> bool:
        if (
            quantity.name in self._met
            or quantity.role not in ("formula", "inner")
            or not quantity.formula_to_differentiate
        ):
            return False
        stem = self.plan.scenario.stem(quantity.name)
        if stem != quantity.name or (quantity.role == "formula" and stem not in self.plan.scenario.formulas):
            return False  # a step of a repeat, or a value under other givens
        symbol = re.escape(self.plan.printer(quantity.node))
        return quantity.role == "inner" or not re.search(rf"(?<![\w\\]){symbol}(?![a-z_])", self._statement)

    def _defined(self, quantity: Quantity) -> Text:
        """In the author's words if there are any, since a formula may help with an earlier part."""
        if words := called(self.plan, quantity.name):
            return (Math(self.plan.printer(quantity.node)), f" is the {words}")
        if quantity.role == "inner":
            return (Math(general_definition(self.plan, quantity)),)
        return (Math(" = ".join(definition(self.plan, quantity.name))),)


def _maths(data: object) -> Iterator[str]:
    """All the LaTeX in a document, given as plain data."""
    if isinstance(data, dict):
        yield from (data[key] for key in ("tex", "left") if key in data)
        yield from (side for _, side in data.get("chain", ()))
        data = list(data.values())
    for item in data if isinstance(data, list | tuple) else ():
        yield from _maths(item)
