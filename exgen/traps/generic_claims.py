"""Claims that fit any question. Each can be worded to be true or false, so its wording does not tell which."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from gmpy2 import mpq

from exgen.document import Math, Text
from exgen.formula.evaluate import Line, Values, run
from exgen.formula.numbers import DomainError, Number, difference, places_for, precisely, rounded
from exgen.formula.printed import literal
from exgen.formula.tree import entry_name, names, owner, position
from exgen.memo import memoised
from exgen.narrate.definitions import called, defined, named
from exgen.narrate.numbers import ABOUT, EQUAL, asked_entry, asked_symbol, quoted
from exgen.plan.plan import Plan
from exgen.plan.quantity import Gradient
from exgen.question.prose import read_prose
from exgen.scheme import Assertion, Compares, Descends, Responds, Subject
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words

_SPARE = 6  # rounds of further claims, since one that cannot be made for these numbers is passed over


class Fact(NamedTuple):
    text: Sentence | Text  # not yet worded, so that which claims are drawn does not depend on the words
    why: Text
    asserts: Assertion
    about: tuple[str, ...] = ()  # the quantities that a student must know to judge it


Maker = Callable[[bool], Fact | None]  # words a fact to be true, or to be false, if it can


def in_fact(explanation: Text, right: Text, words: Words) -> Text:
    """The reason why a claimed answer is false."""
    if explanation:
        return words.text("feedback.in_fact_after_mistake", explanation=explanation, answer=right)
    return words.text("feedback.in_fact", answer=right)


def automatic(variant: Variant, answer: Answer, rng: SeededRandom, alone: bool, words: Words) -> list[Maker]:
    """The best first. A claim that stands `alone` must need this part's own answer."""
    facts, part = Facts(variant, answer, rng, words), answer.part
    if not part.amounts or (alone and not part.worked_entries):
        return [facts.value] * (1 if alone else _SPARE)
    names = rng.shuffled(part.entry_names)
    own: list[Maker] = [
        facts.value if rng.flip() or not part.worked_entries else partial(facts.size, names[0])
    ]
    own += [partial(facts.slope, names[-1]), facts.step, partial(facts.what_if, names[len(names) // 2])]
    on_the_way = [] if alone else rng.shuffled(_on_the_way(variant.plan, part.position))
    spare: list[Maker] = [partial(facts.size, name) for name in on_the_way[:2]]
    spare += [
        partial(maker, name) for name in (names * _SPARE)[:_SPARE] for maker in (facts.what_if, facts.size)
    ]
    return rng.shuffled(own) + spare


@memoised
def _on_the_way(plan: Plan, position: int) -> list[str]:
    """Values behind the answer that the statement names, and that no part asks for."""
    asked = {name for part in plan.parts for name in part.entry_names}
    lines = _lines(plan, tuple(plan.parts[position].entry_names))
    return [line.name for line in lines if owner(line.name) in introduced(plan) and line.name not in asked]


@memoised
def introduced(plan: Plan) -> list[str]:
    """The formulas whose symbols the statement is sure to show."""
    placeholders = read_prose(plan.content.text).placeholders
    if not plan.content.text or any(placeholder.kind == "model" for placeholder in placeholders):
        return defined(plan)
    return [p.formula for p in placeholders if p.kind in ("def", "symbol")]


@memoised
def _recognisable(plan: Plan) -> set[str]:
    """The drawn givens that a student could identify: not those that the prose gives as a bare number."""
    bare = {p.formula for p in read_prose(plan.content.text).placeholders if p.kind == "value"}
    return {name for name in plan.scenario.givens if name not in bare or called(plan, name)}


@memoised
def _lines(plan: Plan, names: tuple[str, ...], held: tuple[str, ...] = ()) -> list[Line]:
    return plan.model.lines(names, lambda name: None if name in held else plan.model.worked(name))


class Facts:
    def __init__(self, variant: Variant, answer: Answer, rng: SeededRandom, words: Words) -> None:
        self.variant, self.answer, self.rng = variant, answer, rng
        self.plan, self.values, self.words = variant.plan, variant.values, words
        self._offers: list[Fact] | None = None
        self._varied: set[str] = set()

    def symbol(self, name: str) -> str:
        return asked_entry(self.plan, self.answer.part, name, self.variant)

    def named(self, name: str) -> Text:
        plain = name == owner(name) and self.plan.model[name].role in ("given", "formula")
        return named(called(self.plan, name) if plain else "", (Math(self.symbol(name)),), self.words)

    def equation(self, name: str) -> Math:
        shown = quoted(self.values[name])
        return Math(f"{self.symbol(name)} {EQUAL if shown.value == self.values[name] else ABOUT} {shown.tex}")

    def _subject(self, name: str) -> Subject:
        names = self.answer.part.entry_names
        return names.index(name) if name in names else name

    def stated(self, tex: str) -> Math:
        """That the answer is this."""
        answer, part = self.answer, self.answer.part
        relation = ABOUT if part.is_rounded and answer.key != answer.exact else EQUAL
        return Math(f"{asked_symbol(self.plan, part, self.variant)} {relation} {tex}")

    def value(self, truth: bool) -> Fact | None:
        """The answer itself, or what a mistake gives."""
        if self._offers is None:
            right, *wrong = self.answer.part.offers(self.variant, self.answer, self.rng, self.words, None)
            said = self.stated(right.tex)
            self._offers = [Fact((said, "."), self.words.text("feedback.as_worked"), right.asserts)] + [
                Fact(
                    (self.stated(offer.tex), "."), in_fact(offer.feedback, (said,), self.words), offer.asserts
                )
                for offer in self.rng.shuffled(wrong)
            ]
        return self._offers[0] if truth else self._offers.pop() if len(self._offers) > 1 else None

    def size(self, name: str, truth: bool) -> Fact | None:
        """Above or below a round number, near enough that it has to be worked out."""
        value, above = self.values[name], self.rng.flip()
        gap = (abs(mpq(value)) or 1) * mpq(10 + self.rng.below(30), 100)
        if 0 < value < 1:
            gap *= 1 - mpq(value)
        edge = mpq(value) + (-gap if above else gap)
        bound = rounded(edge, places_for(gap, 1))
        if not (bound < quoted(value).value if above else bound > quoted(value).value):
            return None
        claim = f"{self.symbol(name)} {'>' if above == truth else '<'} {literal(bound).tex}"
        if not difference(value, bound) or (value > bound) != above:
            return None
        asserts = Compares(self._subject(name), literal(bound).text, above == truth)
        return Fact((Math(claim), "."), (self.equation(name), "."), asserts, (owner(name),))

    def slope(self, name: str, truth: bool) -> Fact | None:
        """What the sign of a gradient means."""
        request = self.plan.requested_gradients.get(owner(name))
        model, gradient = self.plan.model, owner(name)
        if (
            not request
            or not self.values[name]
            or model.mentions_made_up(gradient)
            or model[gradient].at_scope
        ):
            return None
        by, rises = self.named(entry_name(request.by, position(name))), self.values[name] > 0
        of, claims_rise = self.named(request.of), bool(rises == truth)
        if self.rng.flip():
            id = "claims.increase_raises" if claims_rise else "claims.increase_lowers"
            claim = Sentence(id, input=by, output=of)
            why = "feedback.positive" if rises else "feedback.negative"
        else:
            id = "claims.descent_decreases" if claims_rise else "claims.descent_increases"
            claim = Sentence(id, loss=of, input=by)
            why = "feedback.positive_so_step" if rises else "feedback.negative_so_step"
        asserts = Compares(self._subject(name), "0", claims_rise)
        return Fact(claim, self.words.text(why, gradient=self.equation(name)), asserts, (owner(name),))

    def what_if(self, name: str, truth: bool) -> Fact | None:
        """Which way the answer moves when one given does."""
        plan = self.plan
        inputs = dict.fromkeys(used for line in _lines(plan, (name,)) for used in line.inputs)
        for given in self.rng.shuffled([k for k in inputs if owner(k) in _recognisable(plan)]):
            other = self._another(given) if given not in self._varied else None
            if other is not None and (change := self.change(name, {given: other})):
                self._varied.add(given)
                rises, why = change
                old, new = (Math(literal(value).tex) for value in (self.values[given], other))
                id = "claims.would_be_higher" if rises == truth else "claims.would_be_lower"
                text = Sentence(id, given=self.named(given), before=old, after=new, value=self.named(name))
                asserts = Responds(self._subject(name), given, literal(other).text, rises == truth)
                return Fact(text, why, asserts, (owner(name),))
        return None

    def _another(self, name: str) -> Number | None:
        """A value from the given's own range. A fixed one is halved, unless it might be a label or a count."""
        given, value = self.plan.scenario.givens[owner(name)], self.values[name]
        if given.shape and given.rows_sum_to_one():
            return None
        if given.size == 1:
            return value / 2 if value.denominator > 1 else None
        other = given.value(self.rng.below(given.size))[self.plan.model[owner(name)].entry_names.index(name)]
        return other if other != value and not self._feeds_a_given(owner(name)) else None

    def _feeds_a_given(self, name: str) -> bool:
        """If so, a student could not tell whether that one moves too."""
        return any(name in names(formula) for formula in self.plan.scenario.computed.values())

    def step(self, truth: bool) -> Fact | None:
        """Whether an update lowers the loss, which a step that is too long does not."""
        part = self.answer.part
        if not (request := _descent(self.plan, part.position)) or not (change := self.after_step()):
            return None
        rises, why = change
        new = Math(asked_symbol(self.plan, part, self.variant))
        id = "claims.update_raises" if rises == truth else "claims.update_lowers"
        text = Sentence(id, before=self.named(request.by), after=new, loss=self.named(request.of))
        return Fact(text, why, Descends(rises == truth), tuple(part.quantities))

    def after_step(self) -> tuple[bool, Text] | None:
        """How the loss changes, if the answer is an update."""
        if not (request := _descent(self.plan, self.answer.part.position)):
            return None
        return self.change(
            request.of, dict(zip(self.plan.model[request.by].entry_names, self.answer.exact, strict=True))
        )

    def change(self, name: str, moved: Values) -> tuple[bool, Text] | None:
        """Whether a value rises when others are moved, and the reason. None if it does not visibly change."""
        lines = _lines(self.plan, (name,), tuple(moved))
        try:
            before, after = (precisely(run, lines, self.values | changes)[name] for changes in ({}, moved))
        except DomainError:
            return None
        if quoted(before).value == quoted(after).value:
            return None
        start, end = (Math(quoted(value).tex) for value in (before, after))
        why = self.words.text("feedback.goes_from", symbol=Math(self.symbol(name)), before=start, after=end)
        return bool(after > before), why


@memoised
def _descent(plan: Plan, position: int) -> Gradient | None:
    """The gradient behind an answer of the form w − η·∂L/∂w."""
    node, model = plan.parts[position].node, plan.model
    formula = model[node.value].formula if node.is_name else None
    if (
        not formula
        or not formula.is_sum
        or not formula.args[0].is_name
        or formula.args[0].shape != node.shape
    ):
        return None
    requests = plan.requested_gradients
    behind = [
        requests[name] for name in model.ancestors([node.value], lambda q: q.value_inputs) if name in requests
    ]
    candidates: Iterator[Gradient] = (
        g for g in behind if g.by == formula.args[0].value and not model.mentions_made_up(g.of)
    )
    return next(
        (g for g in candidates if not any(model[k].pinned for k in model.between(g.by, g.of)[1:])), None
    )
