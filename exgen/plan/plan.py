"""A plan: all the symbolic work for one scenario, after which a variant is only arithmetic.

`build_plan` makes it, and nothing changes it afterwards. For a formula that the question itself does not use, or for
a student's wrong working, its methods return another plan.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from msgspec import Struct

from exgen.formula.evaluate import Line
from exgen.formula.latex import Printer
from exgen.formula.notation import Symbol
from exgen.formula.tree import Node
from exgen.memo import memoised
from exgen.plan.commentary import Commentary, ExtraValue, read_extra_value
from exgen.plan.computation import Computation
from exgen.plan.mistakes import PlannedMistake
from exgen.plan.model import Model
from exgen.plan.model_builder import Edits
from exgen.plan.part_reader import Kinds
from exgen.plan.parts import PlannedPart
from exgen.plan.patched_model import PatchedModel
from exgen.plan.pins import Pins
from exgen.plan.quantity import Gradient
from exgen.plan.resolve import Resolver
from exgen.plan.statement import StatementContents, involved
from exgen.plan.symbols import Symbols
from exgen.question.scenario import Scenario
from exgen.question.schema import Overlay


class Conditions(Struct, frozen=True):
    """What is worked out first, to accept or refuse a draw."""

    computation: Computation  # of the computed givens and the `where` conditions
    texts: Mapping[str, str]  # each condition as the author wrote it, by the entry that is 1 where it holds
    given_lines: Sequence[Line]  # those of the computation's lines that are entries of givens
    pins: Pins


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    scenario: Scenario
    kinds: Kinds  # of answer, for reading the parts again in a patched model
    model: Model
    parts: Sequence[PlannedPart]
    conditions: Conditions
    computation: Computation  # of the answers, from the values that the conditions leave
    correct_lines: Mapping[str, Line]  # the lines of both computations, by entry
    mistakes: Sequence[PlannedMistake]
    statement: StatementContents
    commentary: Commentary
    memo: dict[object, Any] = field(default_factory=dict, init=False)

    # Short ways to what the fields hold

    @property
    def file(self) -> str:
        return self.scenario.question.file

    @property
    def content(self) -> Overlay:
        return self.scenario.content

    @property
    def gradients(self) -> Mapping[str, Gradient]:
        return self.model.gradients

    @property
    def requested_gradients(self) -> Mapping[str, Gradient]:
        return self.model.requested_gradients

    def extra_value(self, formula: str) -> ExtraValue:
        """For a formula that the question's prose quotes, or that this plan was `extended` with."""
        return self.commentary.extra_values[formula]

    # Printing

    @cached_property
    def _symbols(self) -> Symbols:
        return Symbols(self.scenario, self.model)

    @cached_property
    def printer(self) -> Printer:
        return self._symbols.printer

    def symbol(self, name: str) -> Symbol:
        return self._symbols.symbol(name)

    def as_written(self, formula: Node) -> Node:
        return self._symbols.as_written(formula)

    # What a student works through

    def involved(self) -> list[str]:
        return involved(self.model, self.parts, self.commentary.claims)

    @cached_property
    def working(self) -> list[Line]:
        """The lines behind every answer that is a number."""
        return self._lines_behind(self.parts)

    @cached_property
    def exact_lines(self) -> list[Line]:
        """Those of them that are not rounded."""
        return self._lines_behind([part for part in self.parts if not part.is_rounded])

    def _lines_behind(self, parts: Sequence[PlannedPart]) -> list[Line]:
        return self.model.lines((entry for part in parts for entry in part.worked_entries), self.model.worked)

    @cached_property
    def uncancelled(self) -> PatchedModel | None:
        """The model of a student who multiplies the factors as numbers, if any could be cancelled."""
        cancels = any(link.cancelled for gradient in self.gradients.values() for link in gradient.links)
        return self.patched(cancels=False) if cancels else None

    def patched(
        self, changes: Mapping[str, str] | None = None, edits: Edits | None = None, cancels: bool = True
    ) -> PatchedModel:
        return PatchedModel(self.scenario, self.kinds, self.correct_lines, changes, edits, cancels)

    # Other plans

    def extended(self, *formulas: str) -> "Plan":
        """A plan that has these among its extra values. It suits the same variants.

        Formulas that are printed together should be added together, so that no two get the same made-up letter.
        """
        missing = [formula for formula in formulas if formula not in self.commentary.extra_values]
        return self._with_extra_values(*dict.fromkeys(missing)) if missing else self

    @memoised
    def _with_extra_values(self, *formulas: str) -> "Plan":
        resolver = Resolver(self.scenario, start=self.model)
        added = {formula: read_extra_value(resolver, formula, self.correct_lines) for formula in formulas}
        commentary = self.commentary._replace(extra_values={**self.commentary.extra_values, **added})
        return replace(self, model=resolver.model.frozen(), commentary=commentary)

    def with_mistake(self, patched: PatchedModel) -> "Plan":
        """The plan of a student who works from another model. It is for writing out their working, not for drawing."""
        model, parts, claims = patched.settled_like(self.parts)
        lines = {**self.correct_lines, **{line.name: line for line in patched.lines}}
        commentary = self.commentary._replace(claims=claims)
        return replace(self, model=model, parts=parts, correct_lines=lines, commentary=commentary)

    def with_part(self, part: PlannedPart) -> "Plan":
        """The plan of a student who ends one part otherwise."""
        return replace(self, parts=[part if old.position == part.position else old for old in self.parts])
