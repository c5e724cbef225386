"""A plan: all the symbolic work for one scenario, after which a variant is only arithmetic."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

from exgen.errors import ExgenError, located
from exgen.formula.evaluate import Line
from exgen.formula.notation import Symbol
from exgen.formula.shapes import build
from exgen.formula.tree import Node, names, owner
from exgen.markup.maths import check_maths
from exgen.plan import powers
from exgen.plan.classes import check_set_classes
from exgen.plan.computation import Computation
from exgen.plan.derivation import Deriver
from exgen.plan.leaks import holds_an_answer
from exgen.plan.limits import Limit, read_limit
from exgen.plan.mistakes import Mistake, PatchedModel, authored_mistakes, common_mistakes
from exgen.plan.part_reader import Kinds, read_parts
from exgen.plan.parts import Part
from exgen.plan.pins import Pins
from exgen.plan.quantity import Gradient, Origin
from exgen.plan.resolve import Resolver
from exgen.question.prose import Prose, read_prose
from exgen.question.prose_fields import annotated, other_prose, prose_on_the_paper
from exgen.question.scenario import Scenario
from exgen.question.schema import Check, Claim


class ExtraValue(NamedTuple):
    """A formula that prose, a check or a plot needs, computed only when it is."""

    node: Node
    computation: Computation
    limit: Limit | None = None


class Conditions(NamedTuple):
    """What is worked out first, to accept or refuse a draw: the computed givens and the `where` conditions."""

    computation: Computation
    texts: dict[str, str]  # each condition as the author wrote it, by the entry that is 1 where it holds


class Plan:
    def __init__(self, scenario: Scenario, kinds: Kinds) -> None:
        self.kinds = kinds
        self.scenario, self.file, self.content = scenario, scenario.question.file, scenario.content
        self.memo: dict[object, Any] = {}
        try:
            with located(self.file):
                self._prepare()
        except RecursionError:
            raise ExgenError("the formulas are nested too deeply", "Split the question.", self.file) from None

    def _prepare(self) -> None:
        if not self.scenario.asks:
            raise ExgenError("the question asks nothing", 'Add [[ask]] with, say, find = "L".', field="ask")
        for key, tex in self.content.notation.items():
            with located(self.file, f"notation.{key}"):
                check_maths(tex)
        self.resolver = Resolver(self.scenario)
        self.resolver.define_all()
        self.model, self.printer = self.resolver.model, self.resolver.symbols.printer
        powers.check_model(self.resolver)
        parts = read_parts(self.resolver, self.kinds)
        for part in parts:
            with located(self.file, f"ask[{part.place + 1}].find"):
                powers.check_answer(self.resolver, part.node)
        check_set_classes(self.resolver)
        self.parts = [part.settled(Deriver(self.resolver)) for part in parts]
        self.withheld = {name for part in self.parts for name in part.withheld}
        texts = {self.test(text, "where"): text for text in self.content.where}
        computed = [
            key for given in self.scenario.computed if given in self.model for key in self.model[given].keys
        ]
        self.conditions = Conditions(Computation(self.scenario, self.model, [*computed, *texts]), texts)
        keys = [key for part in self.parts for key in part.computed_entries]
        self.computation = Computation(
            self.scenario, self.model, keys, {line.key for line in self.conditions.computation.lines}
        )
        self.correct_lines = {
            line.key: line for line in (*self.conditions.computation.lines, *self.computation.lines)
        }
        self.working, self.exact_lines = self._worked()
        self._extra_values: dict[str, ExtraValue] = {}
        self.checks = [self._check(place, check) for place, check in enumerate(self.content.check, 1)]
        self.claims = [self._claim(place, claim) for place, claim in enumerate(self.content.claim, 1)]
        if not self.claims and any(part.ask.puts_claims for part in self.parts):
            raise ExgenError("this part has no find and there are no claims", "Add [[claim]].", field="ask")
        self.mistakes = self._mistakes()
        self.why = {annotated(self.scenario, key, "why"): text for key, text in self.content.why.items()}
        self._check_words()
        known = {line.key for line in self.conditions.computation.lines}
        self.pins = Pins(
            self.scenario, self.model, self.numbers_on_the_paper, self._formulas_on_the_paper(), known
        )

    @property
    def gradients(self) -> Mapping[str, Gradient]:
        """Every quantity that is a derivative, by name."""
        return self.model.gradients

    @property
    def requested_gradients(self) -> Mapping[str, Gradient]:
        """Those that a formula asks for with `grad`, as against the steps on the way to them."""
        return self.model.requested_gradients

    def symbol(self, name: str) -> Symbol:
        return self.resolver.symbols.symbol(name)

    def as_written(self, formula: Node) -> Node:
        return self.resolver.symbols.as_written(formula)

    @cached_property
    def numbers_on_the_paper(self) -> list[str]:
        """The entries whose values a student is told."""
        keys = [key for given in self.stated for key in self.model[given].keys]
        for _, text in prose_on_the_paper(self.scenario):
            quoted = [p.formula for p in self.prose(text).placeholders if p.kind in ("value", "equation")]
            keys += [
                key
                for extra in map(self.extra_value, quoted)
                if not extra.limit
                for key in extra.computation.keys
            ]
        return list(dict.fromkeys(keys))

    def _formulas_on_the_paper(self) -> set[str]:
        """An author's own text may describe any of them. The displayed model has those that the answers turn on."""
        return {key for key, q in self.model.items() if self.content.text or q.origin.text in self.turns_on}

    def _worked(self) -> tuple[list[Line], list[Line]]:
        """The lines that a student works out, and those of them that are kept exact."""
        worked = [key for part in self.parts for key in part.worked_entries]
        exact = [key for part in self.parts if not part.is_rounded for key in part.worked_entries]
        return self.model.lines(worked, self.model.worked), self.model.lines(exact, self.model.worked)

    def _copy(self) -> "Plan":
        other = copy(self)
        other.memo = {}
        return other

    def following(self, patched: PatchedModel) -> "Plan":
        """The plan of a student who takes another route. It is for writing out their working, not for drawing."""
        other = self._copy()
        other.resolver = patched.resolver
        other.parts = [
            part.following(Deriver(patched.resolver), self.parts[part.place]) for part in patched.parts
        ]
        other.model, other.printer = patched.resolver.model, patched.resolver.symbols.printer
        other.correct_lines = self.correct_lines | {line.key: line for line in patched.lines}
        # The conditions' inner values have other names in that model.
        other.conditions = self.conditions._replace(computation=copy(self.conditions.computation))
        other.conditions.computation.lines = [
            line for line in self.conditions.computation.lines if self.model[owner(line.key)].role == "given"
        ]
        other.working, other.exact_lines = other._worked()
        return other

    def with_part(self, part: Part) -> "Plan":
        """The plan of a student who ends one part otherwise."""
        other = self._copy()
        other.parts = [part if old.place == part.place else old for old in self.parts]
        return other

    def _check_words(self) -> None:
        for table in ("names", "units", "notation"):
            for key in getattr(self.content, table):
                annotated(self.scenario, key, table)
        for field, text in prose_on_the_paper(self.scenario):
            with located(self.file, field):
                self._refuse_leaks(self.prose(text))
        for field, text in other_prose(self.scenario):
            with located(self.file, field):
                self.prose(text)

    def _refuse_leaks(self, prose: Prose) -> None:
        for placeholder in prose.placeholders:
            printed = placeholder.kind in ("value", "equation")
            if printed and holds_an_answer(
                self.model, self.parts, self.extra_value(placeholder.formula).computation.keys
            ):
                raise ExgenError(
                    f"<<{placeholder.formula}>> would print an answer on the student's paper",
                    f"Write <<symbol {placeholder.formula}>> for its name, or let a later part assume another value.",
                )

    def test(self, text: str, field: str) -> str:
        """The key of a value that is 1 where a condition holds, for every entry if it is about arrays."""
        with located(self.file, field), self.model.reading(Origin("field", field)):
            node = self.resolver.read(text)
            powers.check_formula(self.resolver, node)
            if node.op not in {"lt", "le", "gt", "ge", "eq", "ne", "and", "or", "not", "all", "any"}:
                raise ExgenError(f"'{text}' is not a condition", "Compare two values, as in z > 0.")
            return self.resolver.entries(build("all", node, value=(None, False)) if node.shape else node)[0]

    def _check(self, place: int, check: Check) -> tuple[Check, Computation | None, Computation]:
        def program(text: str, key: str) -> Computation:
            return Computation(
                self.scenario, self.model, [self.test(text, f"check[{place}].{key}")], self.correct_lines
            )

        return check, program(check.when, "when") if check.when else None, program(check.holds, "holds")

    def _claim(self, place: int, claim: Claim) -> tuple[Claim, Computation | None, Computation | None]:
        """With the programs for `when` and `holds`, where they are conditions."""
        when, holds = (
            Computation(
                self.scenario, self.model, [self.test(text, f"claim[{place}].{key}")], self.correct_lines
            )
            if isinstance(text, str) and (text or key == "holds")
            else None
            for key, text in (("when", claim.when), ("holds", claim.holds))
        )
        return claim, when, holds

    def extra_value(self, text: str) -> ExtraValue:
        if text not in self._extra_values:
            with self.model.reading(Origin("formula", text)):
                if limit := read_limit(self.resolver, self.scenario.read(text)):
                    node, keys = limit.of, [*names(limit.formula), limit.variable]
                else:
                    node = self.resolver.read(text)
                    powers.check_formula(self.resolver, node)
                    keys = self.resolver.entries(node)
            self._extra_values[text] = ExtraValue(
                node, Computation(self.scenario, self.model, keys, self.correct_lines), limit
            )
        return self._extra_values[text]

    def prose(self, text: str) -> Prose:
        prose = read_prose(text)
        for placeholder in prose.placeholders:
            if placeholder.formula:
                self.extra_value(placeholder.formula)
        return prose

    def _mistakes(self) -> list[Mistake]:
        authored = authored_mistakes(self.resolver, self.kinds, self.parts, self.correct_lines)
        worked = {owner(line.key) for line in self.computation.lines}
        common = common_mistakes(
            self.resolver, self.kinds, self.parts, self.correct_lines, worked, self.content.mistakes
        )
        return authored + common

    @cached_property
    def uncancelled(self) -> PatchedModel | None:
        """The route of a student who multiplies the factors as numbers."""
        gradients = self.model.gradients.values()
        cancels = any(link.cancelled for gradient in gradients for link in gradient.links)
        return PatchedModel(self.scenario, self.kinds, self.correct_lines, cancels=False) if cancels else None

    def involved(self, numeric_only: bool = False) -> list[str]:
        """The quantities that a student meets: behind the answers, and behind whatever is differentiated."""
        requests = self.model.requested_gradients
        starts = [
            key for part in self.parts if part.worked_entries or not numeric_only for key in part.subjects
        ]
        if any(part.ask.puts_claims for part in self.parts):
            starts += [owner(holds.keys[0]) for _, _, holds in self.claims if holds]
        return self.model.ancestors(
            starts, lambda q: [*q.value_inputs, *([requests[q.name].of] if q.name in requests else [])]
        )

    @cached_property
    def turns_on(self) -> set[str]:
        """The origins of the formulas that a student needs. A pinned one counts only if it is differentiated."""
        model, requests, involved = self.model, self.model.requested_gradients, self.involved()
        crossed = [
            key
            for g in involved
            if g in requests
            for key in model.between(requests[g].by, requests[g].of)[1:]
        ]
        return {
            model[key].origin.text for key in (*involved, *crossed) if key in crossed or not model[key].pinned
        }

    @cached_property
    def stated(self) -> list[str]:
        """The givens whose values the statement must hold, in the author's order."""
        needed = set(self.involved(numeric_only=True))
        needed |= {owner(key) for part in self.parts for key in part.stated_entries}
        return [key for key in self.scenario.order if key in needed]

    @cached_property
    def meaningful(self) -> list[str]:
        """Every given, but for unstated ones behind a pinned formula, whose values would contradict the pin."""
        pinned = [
            key
            for key in self.scenario.order
            if key in self.model and self.model[key].pinned and not self.model[key].assumed_scope
        ]
        behind = set(self.model.ancestors(pinned, lambda quantity: quantity.gradient_inputs)) - {
            *pinned,
            *self.stated,
        }
        behind -= set(
            self.model.ancestors(
                map(owner, self.numbers_on_the_paper), lambda quantity: quantity.value_inputs
            )
        )
        return [key for key in self.scenario.order if key in self.model and key not in behind]
