"""Scopes, in which some names have other values: `at(L, w=0)`, or a part that assumes a value.

Whatever depends on a changed name is defined again, as another quantity.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field

from exgen.formula.naming import assumed_name, at_name
from exgen.formula.tree import Node

_MOST_STARS = 2  # more are hard to count, so later scopes are numbered


@dataclass(frozen=True, kw_only=True)
class Scope(ABC):
    values: Mapping[str, Node | None] = field(compare=False)  # None for a value that is itself a given
    outer: "Scope | None" = field(default=None, compare=False)
    gradients: tuple[tuple[str, str], ...] = ()  # the (of, by) whose values it is told

    @abstractmethod
    def name_for(self, name: str) -> str:
        """The quantity that stands for an author's name in this scope."""


@dataclass(frozen=True)
class AtScope(Scope):
    number: int  # from 1, in the order that they are read

    def name_for(self, name: str) -> str:
        return at_name(name, self.number)

    @property
    def mark(self) -> str:
        """A superscript that tells its symbols apart."""
        return r"\ast" * self.number if self.number <= _MOST_STARS else f"[{self.number}]"


@dataclass(frozen=True)
class AssumedScope(Scope):
    part: int  # from 0

    def name_for(self, name: str) -> str:
        return assumed_name(name, self.part)
