"""Backpropagation, done symbolically: each `grad` becomes more named formulas in the model.

The author's formulas are the steps. Each is differentiated with its inputs opaque, and the results are
multiplied in reverse order and summed over paths.
"""

from collections.abc import Callable
from dataclasses import dataclass

from exgen.formula import notation
from exgen.formula.naming import gradient_name
from exgen.formula.shapes import build, minus, times, total
from exgen.formula.tree import ONE, ZERO, Node, names, owner, replace
from exgen.plan import calculus
from exgen.plan.model import widened
from exgen.plan.model_builder import ModelBuilder
from exgen.plan.pullback import Pullback, scaled, summed_to
from exgen.plan.quantity import Gradient, Link, Quantity, Role


@dataclass
class Backpropagation:
    model: ModelBuilder
    symbol: Callable[[str], notation.Symbol]
    kink: int
    first_class: int
    sums_to_one: Callable[[Node], bool]
    cancels: bool = True

    def gradient(self, of: str, by: str) -> Node:
        path = self.model.between(by, of)
        if len(path) < 2 and gradient_name(of, by) not in self.model:
            self._add(Gradient(of, by), ONE if path else ZERO, "gradient")
        consumers = {value: [c for c in path if value in self.model[c].gradient_inputs] for value in path}
        for value in reversed(path[:-1]):
            if gradient_name(of, value) not in self.model:
                self._adjoint(of, value, consumers[value])
        self.model.request(gradient_name(of, by))
        return self.model[gradient_name(of, by)].node

    def _add(self, gradient: Gradient, formula: Node, role: Role) -> Node:
        of, by = self.model[gradient.of], self.model[gradient.by]
        symbol = notation.derivative(self.symbol(of.name).whole, self.symbol(by.name))
        if (first := self.model.gradients.get(of.name)) and not by.shape and not self.model[first.by].shape:
            symbol = notation.second_derivative(
                *(self.symbol(key).whole for key in (first.of, first.by, by.name))
            )
        if gradient.direct:
            symbol = notation.custom(rf"\left({symbol.whole}\right)_{{\text{{direct}}}}")
        return self.model.add_derivative(gradient, role, symbol, by.shape, widened(formula, by.shape))

    def _adjoint(self, of: str, value: str, consumers: list[str]) -> None:
        if consumers == [of] and (slope := self._slope(of, value)) and not self.model[value].shape:
            self._add(Gradient(of, value), slope, "local")
            return
        with self.model.reading(self.model.origin_of(Gradient(of, value))):
            links = tuple(self._link(of, self.model[consumer], self.model[value]) for consumer in consumers)
            self._add(Gradient(of, value, links), total(link.term for link in links), "gradient")

    def _slope(self, consumer: str, value: str) -> Node | None:
        """The derivative entry by entry, if that is how the consumer uses the value."""
        quantity, target = self.model[consumer], self.model[value].node
        assert quantity.formula_to_differentiate
        others = [
            operand for operand in calculus.operands(quantity.formula_to_differentiate) if operand != target
        ]
        if any(value in map(owner, names(operand)) for operand in others):
            return None
        slope = calculus.partial(quantity.formula_to_differentiate, target, self.kink, quantity.node)
        if (
            quantity.pinned and quantity.formula_to_differentiate.op == "relu"
        ):  # the pinned output tells the branch
            slope = replace(slope, {quantity.formula_to_differentiate.args[0]: quantity.node})
        # A sum of fractions stays apart, so that a term with nothing on top can vanish whatever is below.
        apart = slope.op == "add" and any(minus(term).op == "div" or term.op == "div" for term in slope.args)
        return slope if apart else calculus.tidy(slope)

    def _local(
        self, consumer: str, value: str, slope: Node, patch: Callable[[Node], Node] | None
    ) -> Quantity:
        """The named local derivative. It is the whole derivative unless there is also a longer way round."""
        direct = len(self.model.between(value, consumer)) > 2
        key = gradient_name(consumer, value, direct)
        if key not in self.model:
            formula = patch(slope) if direct and patch else slope
            self._add(Gradient(consumer, value, direct=direct), formula, "local")
        return self.model[key]

    def _link(self, of: str, consumer: Quantity, value: Quantity) -> Link:
        assert consumer.formula_to_differentiate
        upstream = ONE if consumer.name == of else self.model[gradient_name(of, consumer.name)].node
        closed = self.model.with_local_derivatives(upstream)
        # A constant such as the 1/3 of a mean is worked in, rather than rounded and carried.
        g = (
            upstream
            if names(closed) or closed.op == "array"
            else closed.args[0]
            if closed.op == "spread"
            else closed
        )
        slope, local = self._slope(consumer.name, value.name), None
        patch = (
            self.model.edits.get(gradient_name(consumer.name, value.name)) if consumer.name != of else None
        )
        if slope and not consumer.shape:
            local = self._local(consumer.name, value.name, slope, patch)
            slope = local.formula
        elif patch and consumer.formula_to_differentiate.op != "softmax":
            slope = patch(slope or ONE)
        if slope is None:
            if consumer.formula_to_differentiate.op == "softmax":
                return self._softmax(consumer, upstream, closed)
            pullback = Pullback(value.node, self.kink, self.first_class, self._is_softmax)
            return Link(
                consumer.name, pullback.through(consumer.formula_to_differentiate, g, consumer.node), upstream
            )

        def fitted(term: Node) -> Node:
            return summed_to(term, consumer.shape, value.shape)

        link = Link(consumer.name, ZERO, upstream, slope, local.name if local else None)
        if self.cancels and (found := calculus.cancel(closed, slope)):
            stage = fitted(build("mul", found.left, found.right))
            return link._replace(term=fitted(found.product), stages=(stage,), cancelled=found.factor)
        if local:  # a derivative as short as x or −1 needs no line of arithmetic
            short = not (slope.args[0] if slope.op == "neg" else slope).args
            return link._replace(term=fitted(times(g, slope if short else local.node)))
        term = scaled(g, slope)
        return link._replace(term=fitted(term), stages=(fitted(times(g, slope)),) * (term != times(g, slope)))

    def _is_softmax(self, value: str) -> bool:
        rule = self.model[value].formula_to_differentiate
        return rule is not None and rule.op == "softmax"

    def _softmax(self, consumer: Quantity, upstream: Node, closed: Node) -> Link:
        """Every probability depends on every logit: the gradient is g⊙p − p·Σ(g⊙p)."""
        p = consumer.node
        rows = (1, True) if len(p.shape) == 2 else (None, False)

        def summed(weighted: Node) -> Node:
            return summed_rows(widened(weighted, p.shape))

        def summed_rows(weighted: Node) -> Node:
            if weighted.op == "neg":
                return minus(summed_rows(weighted.args[0]))
            return build("sum", weighted, value=rows)

        def through(weighted: Node, sum_: Node) -> Node:
            return total([weighted, minus(times(p, sum_))])

        if closed.op == "onehot":  # the gradient of one probability is a row of the Jacobian
            chosen = build("index", p, closed.args[0], value=self.first_class)
            return Link(consumer.name, times(chosen, total([closed, minus(p)])), upstream)
        general = through(times(upstream, p), summed(times(upstream, p)))
        found = calculus.cancel(closed, p) if self.cancels else None
        if not found:
            average = self.model.named(summed(times(upstream, p)), "sqr")
            return Link(
                consumer.name, times(p, total([upstream, minus(average)])), upstream, stages=(general,)
            )
        struck = build("mul", found.left, found.right)
        stages = (general, through(struck, summed(struck)), through(found.product, summed(found.product)))
        link = Link(consumer.name, stages[-1], upstream, stages=stages, cancelled=found.factor)
        for labels in filter(self.sums_to_one, calculus.operands(found.product)):
            k = calculus.coefficient(found.product, labels)
            if k and k.shape[-1:] in ((), (1,)):
                ends = [p, minus(labels)] if k.op == "neg" else [labels, minus(p)]
                return link._replace(
                    term=scaled(minus(k) if k.op == "neg" else k, total(ends)), distribution=labels
                )
        return link._replace(term=through(found.product, self.model.named(summed(found.product), "sqr")))
