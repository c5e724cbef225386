"""The mistakes that students make with any model, each as a change to one of its formulas."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from exgen.document import Math
from exgen.formula import notation
from exgen.formula.naming import gradient_name
from exgen.formula.operations.reductions import is_summation
from exgen.formula.operations.registry import REGISTRY, operation_of
from exgen.formula.tree import (
    ONE,
    TWO,
    Node,
    constant,
    minus,
    names,
    owner,
    quotient,
    rewrite,
    times,
    total,
    walk,
)
from exgen.plan import calculus
from exgen.plan.quantity import Gradient
from exgen.plan.resolve import Resolver
from exgen.words import Sentence

_MOST_OF_A_KIND = 4


# By the operation that is meant. Those that reach the gradients too come first.
_CONFUSIONS = sorted(
    ((op, confusion) for op, operation in REGISTRY.items() if (confusion := operation.teaching.confusion)),
    key=lambda pair: pair[1].forward_only,
)


class CommonMistake(NamedTuple):
    name: str
    says: Sentence
    target: str
    change: Callable[[Node], Node]
    forward_only: bool = False  # a mistake on the calculator, which nobody carries into a derivative
    within: str = ""  # the gradient that it is made in, since between arrays a link is no value of its own
    # Whether a draw that hides it is put off. Leave this off for a new mistake, or it changes people's papers.
    steers: bool = False


def find_common_mistakes(resolver: Resolver, asked: list[str], worked: set[str]) -> Iterator[CommonMistake]:
    """`asked` are the quantities behind the answers, and `worked` those that the solution gives a number."""
    finder = _MistakeFinder(resolver, asked, worked)
    for kind in (finder.factors, finder.paths, finder.updates, finder.signs, finder.matrices, finder.squares):
        yield from islice(kind(), _MOST_OF_A_KIND * (10 if resolver.scenario.content.repeat else 1))
    yield from finder.forward()


class _MistakeFinder:
    def __init__(self, resolver: Resolver, asked: list[str], worked: set[str]) -> None:
        self.resolver, self.model, self.worked = resolver, resolver.model, worked
        requested = self.model.requested_gradients
        needed = self.model.ancestors(asked, lambda quantity: quantity.value_inputs)
        self.requests = [requested[name] for name in needed if name in requested]
        steps = [
            gradient_name(g.of, value) for g in self.requests for value in self.model.between(g.by, g.of)[:-1]
        ]
        self.steps = {name: self.model.gradients[name] for name in steps}
        forward = self.model.ancestors(
            [*asked, *(g.of for g in self.requests)], lambda quantity: quantity.value_inputs
        )
        self.formulas = {
            name: formula
            for name in forward
            if (formula := self.model[name].formula)
            and self.model[name].role in ("formula", "inner", "unlettered")
        }

    def symbol(self, name: str) -> Math:
        return Math(self.resolver.symbols.symbol(name).whole)

    def label(self, name: str) -> str:
        return self.model[name].origin.text_without_step

    def local(self, of: str, by: str) -> Math:
        return Math(notation.derivative(self.symbol(of).tex, self.resolver.symbols.symbol(by)).whole)

    def factors(self) -> Iterator[CommonMistake]:
        for name, step in self.steps.items():
            for link in step.links:
                if link.slope is None or link.consumer == step.of or constant(link.slope) is not None:
                    continue
                slope = Math(self.resolver.symbols.printer(link.slope))
                target = link.local or gradient_name(link.consumer, step.by)
                if (
                    link.slope.is_name
                    and self.model[link.slope.value].role == "given"
                    and step in self.requests
                ):
                    says = Sentence("mistakes.forgot_input", factor=slope)
                    yield CommonMistake("forgot-input", says, target, lambda _: ONE, within=name, steers=True)
                else:
                    says = Sentence("mistakes.dropped_slope", factor=self.local(link.consumer, step.by))
                    yield CommonMistake(
                        f"dropped-slope-of-{self.label(link.consumer)}",
                        says,
                        target,
                        lambda _: ONE,
                        within=name,
                        steers=True,
                    )
                if link.cancelled and len(step.links) == 1:
                    kept = link.cancelled
                    says = Sentence(
                        "mistakes.kept_cancelled_factor", factor=Math(self.resolver.symbols.printer(kept))
                    )
                    yield CommonMistake("kept-cancelled-factor", says, name, _multiplier(kept), steers=True)

    def paths(self) -> Iterator[CommonMistake]:
        for step_name, step in self.steps.items():
            for link in step.links if len(step.links) > 1 else ():
                rest = total(other.term for other in step.links if other is not link)
                start, consumer = self.symbol(step.by), self.symbol(link.consumer)
                if link.consumer == step.of:
                    says = Sentence("mistakes.missed_direct_path", start=start, end=consumer)
                else:
                    says = Sentence("mistakes.missed_path", start=start, via=consumer)
                name = f"missed-path-{self.model[step.by].origin.text}-to-{self.model[link.consumer].origin.text}"
                yield CommonMistake(name, says, step_name, _constant(rest), steers=True)

    def signs(self) -> Iterator[CommonMistake]:
        for name in dict.fromkeys(map(self._first_worked, self.requests)):
            if name in self.steps:
                says = Sentence("mistakes.flipped_sign", gradient=self.symbol(name))
                yield CommonMistake("flipped-sign", says, name, _negated, steers=True)

    def _first_worked(self, request: Gradient) -> str:
        """The first gradient with a number that every path to the input goes through."""
        name = gradient_name(request.of, request.by)
        while name in self.steps and len(links := self.steps[name].links) == 1:
            if (upstream := links[0].upstream.value) not in self.worked:
                break
            name = upstream
        return name

    def updates(self) -> Iterator[CommonMistake]:
        gradients = {name for name in self.model if self.model[name].role in ("local", "gradient")}
        for name, formula in self.formulas.items():
            if not formula.is_sum or len(formula.args) != 2 or not formula.args[1].is_negation:
                continue
            start, move = formula.args[0], formula.args[1].args[0]
            sources = self.model.ancestors(map(owner, names(move)), lambda quantity: quantity.value_inputs)
            product = move.args[0] if move.is_quotient else move
            if not product.is_product or gradients.isdisjoint(sources):
                continue
            says = Sentence("mistakes.stepped_uphill")
            yield CommonMistake("stepped-uphill", says, name, _constant(total([start, move])), steers=True)
            rate = product.args[0]
            if rate.is_name and self.model[rate.value].role == "given" and not rate.shape:
                rest = times(*product.args[1:])
                rest = quotient(rest, move.args[1]) if move.is_quotient else rest
                says = Sentence("mistakes.forgot_rate", rate=self.symbol(rate.value))
                yield CommonMistake(
                    "forgot-rate", says, name, _constant(total([start, minus(rest)])), steers=True
                )

    def matrices(self) -> Iterator[CommonMistake]:
        def untransposed(node: Node) -> Node:
            is_square = len(node.shape) == 2 and node.shape[0] == node.shape[1]
            wrong = operation_of(node).teaching.without_transpose
            return wrong(node) if is_square and wrong else node

        for name, step in self.steps.items():
            if (formula := self.model[name].formula) and rewrite(formula, untransposed) != formula:
                says = Sentence("mistakes.missed_transpose", gradient=self.symbol(name))
                yield CommonMistake(
                    f"missed-transpose-at-{self.label(step.by)}",
                    says,
                    name,
                    lambda f: rewrite(f, untransposed),
                    steers=True,
                )

    def squares(self) -> Iterator[CommonMistake]:
        for name, step in self.steps.items():
            consumer = step.links[0].consumer if step.links else step.of
            rule = self.model[consumer].formula_to_differentiate
            squared = rule and any(
                n.is_power and n.args[1] == TWO and step.by in names(n) for n in walk(rule)
            )
            if squared and len(step.links) < 2:
                says = Sentence("mistakes.lost_two")
                target = (step.links and step.links[0].local) or name
                yield CommonMistake(
                    "lost-two", says, target, lambda f: calculus.tidy(quotient(f, TWO)), steers=True
                )

    def forward(self) -> Iterator[CommonMistake]:
        for name, formula in self.formulas.items():
            used = {node.op for node in walk(formula)}
            for right, (id, wrong, says, forward_only) in _CONFUSIONS:
                if right in used:
                    edit = _swapped(right, wrong)
                    yield CommonMistake(id, says, name, edit, forward_only=forward_only, steers=True)
            if _unhalved(formula) != formula:
                yield CommonMistake(
                    "lost-half",
                    Sentence("mistakes.lost_half"),
                    name,
                    _unhalved,
                    steers=True,
                )


def _constant(formula: Node) -> Callable[[Node], Node]:
    return lambda _: formula


def _multiplier(factor: Node) -> Callable[[Node], Node]:
    return lambda formula: times(formula, factor)


def _negated(formula: Node) -> Node:
    """y − ŷ for ŷ − y, as a student would really write it."""
    if formula.is_sum:
        return total(sorted(map(minus, formula.args), key=lambda term: term.is_negation))
    return minus(formula)


def _swapped(right: str, wrong: str) -> Callable[[Node], Node]:
    return lambda formula: rewrite(
        formula, lambda node: node._replace(op=wrong) if node.op == right else node
    )


def _unhalved(formula: Node) -> Node:
    """A squared term without its ½."""

    def drop(node: Node) -> Node:
        if node.is_product:
            halves = [f for f in node.args if (f.args == (ONE, TWO) and f.is_quotient) or constant(f) == 0.5]
            return times(*(factor for factor in node.args if factor not in halves)) if halves else node
        return (
            node.args[0]
            if node.is_quotient
            and node.args[1] == TWO
            and any(n.is_power or is_summation(n) for n in walk(node))
            else node
        )

    return rewrite(formula, drop)
