"""Reading each [[ask]] as a part of the first kind that claims it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

from exgen.errors import ExgenError, located
from exgen.formula.operations.order import classes_of
from exgen.formula.tree import Node, names, owner
from exgen.plan.limits import Limit, read_limit
from exgen.plan.model import Model
from exgen.plan.parts import PlannedPart
from exgen.plan.quantity import Origin
from exgen.plan.resolve import Resolver
from exgen.question.schema import Ask
from exgen.scheme import AnswerKind

Kinds = Sequence[type[PlannedPart]]


class PartFields(NamedTuple):
    """What every kind of part is made from."""

    ask: Ask
    position: int
    label: str
    node: Node
    entry_names: list[str]


class PartReader:
    """One [[ask]], which is shown to each kind in turn."""

    def __init__(self, resolver: Resolver, position: int, changes: Mapping[str, str]) -> None:
        self._resolver, self.position, self.ask = resolver, position, resolver.scenario.asks[position]
        self._field = f"ask[{position + 1}].find"
        self._label = ascii_lowercase[position] if len(resolver.scenario.asks) > 1 else ""
        self._find = changes.get(self.ask.id, self.ask.find)

    @property
    def wanted(self) -> AnswerKind:
        """The kind that the author, or else the command or exam, asks for."""
        unsaid = "formula" if self.ask.in_terms_of else self._resolver.scenario.options.answer
        return self.ask.answer or unsaid or "decimal"

    @contextmanager
    def _reading(self) -> Iterator[None]:
        file, origin = self._resolver.scenario.question.file, Origin("field", self._field)
        with located(file, self._field), self._resolver.model.reading(origin):
            yield

    def limit(self) -> Limit | None:
        """The limit that it asks for, if it asks for one."""
        with self._reading():
            return read_limit(self._resolver, self._resolver.scenario.read(self.ask.find))

    def classes(self) -> Sequence[int]:
        """All that an entry of its value can be, if each is a choice among the same classes."""
        classes, *others = dict.fromkeys(
            _classes(self._resolver.model, name) for name in self.value.entry_names
        )
        return () if others else classes

    def about(self, node: Node) -> PartFields:
        """For a part whose answer is not the value of any entries."""
        return PartFields(self.ask, self.position, self._label, node, [])

    @cached_property
    def value(self) -> PartFields:
        """For a part whose `find` is a formula. Later parts can then refer to it by its id."""
        resolver = self._resolver
        with self._reading():
            node = resolver.read(self._find, resolver.assuming(self.position))
            entries = resolver.entries(node)
            if owner(entries[0]) not in names(node):
                node = resolver.model[owner(entries[0])].node
        if self.ask.id:
            resolver.parts[self.ask.id] = node
        return PartFields(self.ask, self.position, self._label, node, entries)


def read_parts(
    resolver: Resolver, kinds: Kinds, changes: Mapping[str, str] | None = None
) -> list[PlannedPart]:
    """`changes` replaces what the parts with those ids find."""
    scenario, parts = resolver.scenario, []
    file = scenario.question.file
    if len(scenario.asks) > len(ascii_lowercase):
        raise ExgenError("the question has over 26 parts", "Split it.", file, "ask")
    for position, ask in enumerate(scenario.asks):
        if ask.id in resolver.parts:
            raise ExgenError(
                f"two parts have the id '{ask.id}'", "Rename one.", file, f"ask[{position + 1}].id"
            )
        reader = PartReader(resolver, position, changes or {})
        parts.append(next(part for kind in kinds if (part := kind.read(reader))))
    return parts


def _classes(model: Model, name: str) -> Sequence[int]:
    line = model.line(name)
    if line and line.formula.is_name:
        return _classes(model, line.formula.value)
    return classes_of(line.formula) if line else ()
