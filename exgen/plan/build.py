"""Building a plan.

Reading a formula may add quantities to the model, and each takes the next made-up name and the first free letter.
Records hold those names and papers print the letters, so the stages of `_PlanBuilder.build` must keep their order.
"""

from collections.abc import Collection, Sequence

from exgen.errors import ExgenError, located
from exgen.formula.tree import owner
from exgen.markup.maths import check_maths
from exgen.plan import powers
from exgen.plan.classes import check_set_classes
from exgen.plan.commentary import (
    Commentary,
    ExtraValue,
    read_checks,
    read_claims,
    read_condition,
    read_extra_value,
)
from exgen.plan.computation import Computation
from exgen.plan.derivation import Deriver
from exgen.plan.leaks import holds_an_answer
from exgen.plan.mistakes import plan_mistakes
from exgen.plan.part_reader import Kinds, read_parts
from exgen.plan.parts import PlannedPart
from exgen.plan.pins import Pins
from exgen.plan.plan import Conditions, Plan
from exgen.plan.resolve import Resolver
from exgen.plan.statement import statement_contents
from exgen.question.prose import Placeholder, read_prose
from exgen.question.prose_fields import annotated, other_prose, prose_on_the_paper
from exgen.question.scenario import Scenario


def build_plan(scenario: Scenario, kinds: Kinds) -> Plan:
    file = scenario.question.file
    try:
        with located(file):
            if not scenario.asks:
                raise ExgenError(
                    "the question asks nothing", 'Add [[ask]] with, say, find = "L".', field="ask"
                )
            for name, tex in scenario.content.notation.items():
                with located(file, f"notation.{name}"):
                    check_maths(tex)
            return _PlanBuilder(scenario, kinds).build()
    except RecursionError:
        raise ExgenError("the formulas are nested too deeply", "Split the question.", file) from None


class _PlanBuilder:
    def __init__(self, scenario: Scenario, kinds: Kinds) -> None:
        self.kinds = kinds
        self.scenario, self.content, self.file = scenario, scenario.content, scenario.question.file
        self.resolver = Resolver(scenario)
        self.model = self.resolver.model

    def build(self) -> Plan:
        scenario = self.scenario
        self.resolver.define_all()
        powers.check_model(self.resolver)
        parts = self._parts()

        where = {read_condition(self.resolver, text, "where"): text for text in self.content.where}
        first = Computation(scenario, self.model, [*self._computed_givens(), *where])
        after_first = {line.name for line in first.lines}
        answers = [entry for part in parts for entry in part.computed_entries]
        computation = Computation(scenario, self.model, answers, after_first)
        lines = {line.name: line for line in (*first.lines, *computation.lines)}

        checks, claims = read_checks(self.resolver, lines), read_claims(self.resolver, lines)
        if not claims and any(part.ask.puts_claims for part in parts):
            raise ExgenError("this part has no find and there are no claims", "Add [[claim]].", field="ask")
        worked = {owner(line.name) for line in computation.lines}
        mistakes = plan_mistakes(self.resolver, self.kinds, parts, lines, worked)
        commentary = Commentary(checks, claims, self._annotations(), self._quoted_values(parts, lines))

        model = self.model.frozen()
        statement = statement_contents(scenario, model, parts, commentary)
        given_lines = [line for line in first.lines if model[owner(line.name)].role == "given"]
        conditions = Conditions(first, where, given_lines, Pins(scenario, model, statement, after_first))
        return Plan(
            scenario,
            self.kinds,
            model,
            parts,
            conditions,
            computation,
            lines,
            mistakes,
            statement,
            commentary,
        )

    def _parts(self) -> list[PlannedPart]:
        parts = read_parts(self.resolver, self.kinds)
        for part in parts:
            with located(self.file, f"ask[{part.position + 1}].find"):
                powers.check_answer(self.resolver, part.node)
        check_set_classes(self.resolver)
        return [part.settled(Deriver(self.resolver)) for part in parts]

    def _computed_givens(self) -> list[str]:
        givens = (self.model[given] for given in self.scenario.computed if given in self.model)
        return [entry for given in givens for entry in given.entry_names]

    def _annotations(self) -> dict[str, str]:
        """The table [why], by what each reason is about. The other tables of names are only checked."""
        why = {annotated(self.scenario, key, "why"): text for key, text in self.content.why.items()}
        for table in ("names", "units", "notation"):
            for key in getattr(self.content, table):
                annotated(self.scenario, key, table)
        return why

    def _quoted_values(self, parts: Sequence[PlannedPart], known: Collection[str]) -> dict[str, ExtraValue]:
        """The formula of every placeholder in the question's prose."""
        values: dict[str, ExtraValue] = {}

        def read(text: str) -> Sequence[Placeholder]:
            placeholders = read_prose(text).placeholders
            for placeholder in placeholders:
                if placeholder.formula and placeholder.formula not in values:
                    values[placeholder.formula] = read_extra_value(self.resolver, placeholder.formula, known)
            return placeholders

        for field, text in prose_on_the_paper(self.scenario):
            with located(self.file, field):
                for placeholder in read(text):
                    if placeholder.prints_value:
                        self._refuse_leak(placeholder.formula, values[placeholder.formula], parts)
        for field, text in other_prose(self.scenario):
            with located(self.file, field):
                read(text)
        return values

    def _refuse_leak(self, formula: str, value: ExtraValue, parts: Sequence[PlannedPart]) -> None:
        if holds_an_answer(self.model, parts, value.computation.entry_names):
            raise ExgenError(
                f"<<{formula}>> would print an answer on the student's paper",
                f"Write <<symbol {formula}>> for its name, or let a later part assume another value.",
            )
