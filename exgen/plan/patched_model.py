"""The model built again with a difference: with a mistake, or without cancelling."""

from collections.abc import Mapping, Sequence

from exgen.formula.evaluate import Line, Values, run
from exgen.formula.numbers import at_most_precision, precisely
from exgen.formula.tree import Node
from exgen.plan.commentary import PlannedClaim, read_claims
from exgen.plan.derivation import Deriver
from exgen.plan.model import Model
from exgen.plan.model_builder import Edits
from exgen.plan.part_reader import Kinds, read_parts
from exgen.plan.parts import PlannedPart
from exgen.plan.resolve import Patch, Resolver
from exgen.question.scenario import Scenario


class PatchedModel:
    """`changes` are formulas as an author writes them, by name or by a part's id. `edits` work on the model's own."""

    def __init__(
        self,
        scenario: Scenario,
        kinds: Kinds,
        correct_lines: Mapping[str, Line],
        changes: Mapping[str, str] | None = None,
        edits: Edits | None = None,
        cancels: bool = True,
    ) -> None:
        self.changes, self.edits = dict(changes or {}), dict(edits or {})
        ids = {ask.id for ask in scenario.asks} - {*scenario.written, *scenario.formulas}
        finds = {name: text for name, text in self.changes.items() if name in ids}
        formulas = {name: text for name, text in self.changes.items() if name not in ids}
        self._scenario, self._patch = scenario, Patch(formulas, self.edits, cancels)

        resolver = Resolver(scenario, self._patch)
        resolver.define_all()
        self.parts = read_parts(resolver, kinds, finds)
        self.model = resolver.model.frozen()
        self.lines = self.model.lines(
            (entry for part in self.parts for entry in part.entry_names), self.model.worked
        )
        self.changed: dict[str, Line] = {}  # the lines whose values may differ from the right ones
        for line in self.lines:
            same = line.name in correct_lines and correct_lines[line.name].formula == line.formula
            if not same or not self.changed.keys().isdisjoint(line.inputs):
                self.changed[line.name] = line

    def __call__(self, right: Values) -> Values:
        """This student's values, from the right ones."""
        return precisely(lambda: run(self.lines if at_most_precision() else self.changed.values(), right))

    def reaches(self, part: PlannedPart) -> bool:
        """Whether this part's answer can differ from the right one."""
        patched = self.parts[part.position]
        return patched.shape == part.shape and (
            patched.entry_names != part.entry_names or not self.changed.keys().isdisjoint(patched.entry_names)
        )

    def formula_for(self, position: int) -> Node:
        """This student's answer to one part, as a formula."""
        return Deriver(self._resumed()).derive(self.parts[position]).formula

    def settled_like(
        self, right: Sequence[PlannedPart]
    ) -> tuple[Model, list[PlannedPart], list[PlannedClaim]]:
        """A model with the names that its parts need, those parts, and the claims that they put to the student.

        Each part is of the kind that the right one settled on. The claims are read again, since the right model's
        made-up names mean something else in this one.
        """
        resolver = self._resumed()
        parts = [part.following(Deriver(resolver), right[part.position]) for part in self.parts]
        claims = read_claims(resolver, ()) if any(part.ask.puts_claims for part in parts) else []
        return resolver.model.frozen(), parts, claims

    def _resumed(self) -> Resolver:
        return Resolver(self._scenario, self._patch, self.model)
