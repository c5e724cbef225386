"""Defining a symbol before it is used, where neither the statement nor a line of working has."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exgen.document import Math, Text
from exgen.formula.tree import Node, names, owner
from exgen.memo import memoised
from exgen.narrate.definitions import called, defined, general_definition, given_values, meaning
from exgen.plan.introduced import introduced
from exgen.plan.plan import Plan
from exgen.plan.quantity import Quantity
from exgen.question.prose import read_prose
from exgen.variant.variant import Variant
from exgen.words import Words, listed


class Introduction(NamedTuple):
    """A sentence that defines these names. It waits for a variant, since a given may be known only by its value."""

    entry_names: tuple[str, ...]


class Vocabulary:
    """The names that a reader has met so far."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.model = plan, plan.model
        self._on_paper = introduced(plan.scenario, plan.model) | _stated_by_name(plan)
        self._met: set[str] = set()

    def meet(self, name: str) -> None:
        self._met.add(name)

    def knows(self, formula: Node) -> bool:
        return not any(self._strangers(names(formula), set()))

    def introduce(self, names: Iterable[str]) -> list[Introduction]:
        """Nothing, if the reader knows them all."""
        fresh = tuple(self._strangers(names, set()))
        self._met.update(fresh)
        return [Introduction(fresh)] if fresh else []

    def _strangers(self, entries: Iterable[str], seen: set[str]) -> Iterator[str]:
        """Each after those that its own definition uses."""
        for name in map(owner, entries):
            if name in seen or name in self._met or name not in self.model:
                continue
            seen.add(name)
            quantity = self.model[name]
            if gradient := self.plan.gradients.get(name):  # ∂L/∂z says what it is
                yield from self._strangers((gradient.of, gradient.by), seen)
            elif not self._is_on_paper(quantity):
                if quantity.role != "given":
                    yield from self._strangers(names(meaning(self.plan, quantity)), seen)
                if quantity.symbol and not quantity.derivative and _can_define(self.plan, quantity):
                    yield name

    def _is_on_paper(self, quantity: Quantity) -> bool:
        """An inner value and a value under `at` have symbols that the working makes up."""
        made_up = quantity.made_up or quantity.at_scope
        return not made_up and quantity.origin.stem in self._on_paper


@memoised
def _stated_by_name(plan: Plan) -> set[str]:
    """The givens that the statement prints as w = 1.5, where the author's text has not just quoted the number."""
    texts = (plan.content.text, *(ask.text for ask in plan.scenario.asks))
    placeholders = [p for text in texts for p in read_prose(text).placeholders]
    if any(placeholder.kind == "givens" for placeholder in placeholders):
        return {plan.model[name].origin.name for name in plan.statement.givens}
    quoted = {p.formula for p in placeholders if p.kind == "value" and p.places is None}
    return {plan.model[name].origin.name for name in plan.statement.givens if name not in quoted}


def _can_define(plan: Plan, quantity: Quantity) -> bool:
    """A given that the paper neither describes nor states is just a variable."""
    return quantity.role != "given" or bool(called(plan, quantity.name)) or _has_a_value(plan, quantity.name)


def _has_a_value(plan: Plan, name: str) -> bool:
    return set(plan.model[name].entry_names) <= set(plan.statement.entries)


def sentence(variant: Variant, introduction: Introduction, words: Words) -> Text:
    definitions = listed(_clause(variant, name, words) for name in introduction.entry_names)
    return words.text("statement.write", definitions=definitions)


def _clause(variant: Variant, name: str, words: Words) -> Text:
    plan = variant.plan
    quantity = plan.model[name]
    if quantity.role != "given":
        return (Math(_definition(plan, name)),)
    if _has_a_value(plan, name):
        return given_values(variant, [name], words, with_names=False)
    return words.text(
        "statement.write_symbol_for", symbol=Math(plan.printer(quantity.node)), name=called(plan, name)
    )


@memoised
def _definition(plan: Plan, name: str) -> str:
    return general_definition(plan, plan.model[name])


@memoised
def _unknown_terms(plan: Plan) -> list[Introduction]:
    return Vocabulary(plan).introduce(term for part in plan.parts for term in part.terms)


def vocabulary_after_the_statement(plan: Plan) -> Vocabulary:
    vocabulary = Vocabulary(plan)
    vocabulary.introduce(name for introduction in _unknown_terms(plan) for name in introduction.entry_names)
    return vocabulary


def terms_in_force(variant: Variant, words: Words) -> list[Text]:
    """For the statement: the names that a formula is asked in terms of, if the author's text lacks any."""
    return [sentence(variant, introduction, words) for introduction in _unknown_terms(variant.plan)]


@memoised
def _lettered_subjects(plan: Plan) -> list[Introduction]:
    """The f of "Find ∂f/∂v", where the author wrote `grad(sum(v^2), v)`."""
    asked = [part.node for part in plan.parts if not part.ask.text]
    displayed = [plan.model[name].formula for name in _printed_formulas(plan)]
    letters = [
        letter
        for node in filter(None, (*displayed, *asked))
        for letter in _differentiated_letters(plan, node)
    ]
    return Vocabulary(plan).introduce(letters) if letters else []


def _printed_formulas(plan: Plan) -> list[str]:
    """The author's names whose formulas the statement prints."""
    placeholders = read_prose(plan.content.text).placeholders
    if not plan.content.text or any(placeholder.kind == "model" for placeholder in placeholders):
        return [name for name in defined(plan) if plan.scenario.stem(name) not in plan.statement.withheld]
    return [p.formula for p in placeholders if p.kind == "def" and p.formula in plan.model]


def _differentiated_letters(plan: Plan, formula: Node) -> list[str]:
    """Made-up names only. Defining any other could give an answer away."""

    def printed_within(quantity: Quantity) -> list[str]:
        if quantity.derivative:
            return [quantity.derivative.of]
        return quantity.value_inputs if quantity.made_up else []

    model = plan.model
    derivatives = [
        model[name].derivative for name in model.ancestors(map(owner, names(formula)), printed_within)
    ]
    subjects = [model[derivative.of] for derivative in derivatives if derivative]
    return [subject.name for subject in subjects if subject.made_up and subject.symbol]


def subjects_defined(variant: Variant, words: Words) -> list[Text]:
    """For the statement: the meaning of each made-up letter that it prints."""
    return [sentence(variant, introduction, words) for introduction in _lettered_subjects(variant.plan)]
