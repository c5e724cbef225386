"""Backpropagation, done symbolically: each `grad` becomes more named formulas in the model.

The author's formulas are the steps. Each is differentiated with its inputs opaque, and the results are
multiplied in reverse order and summed over paths.
"""

from collections.abc import Callable, Iterator

from msgspec import Struct

from exgen.formula import notation
from exgen.formula.naming import gradient_name
from exgen.formula.operations.contexts import Cancellation
from exgen.formula.operations.record import Slope
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import (
    ONE,
    ZERO,
    Node,
    minus,
    names,
    owner,
    product_of,
    replace,
    times,
    total,
    unsigned,
    widened,
)
from exgen.plan import calculus
from exgen.plan.model_builder import ModelBuilder
from exgen.plan.pullback import Pullback, scaled, summed_to
from exgen.plan.quantity import Gradient, Link, Origin, Quantity, Role


class Backpropagation(Struct):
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
                *(self.symbol(name).whole for name in (first.of, first.by, by.name))
            )
        if gradient.direct:
            symbol = notation.custom(rf"\left({symbol.whole}\right)_{{\text{{direct}}}}")
        return self.model.add_derivative(
            gradient, role, self._origin(gradient), symbol, widened(formula, by.shape)
        )

    def _origin(self, gradient: Gradient) -> Origin:
        of, by = self.model[gradient.of].origin, self.model[gradient.by].origin
        return Origin("gradient", gradient_name(of.text, by.text, gradient.direct))

    def _adjoint(self, of: str, value: str, consumers: list[str]) -> None:
        if consumers == [of] and (slope := self._slope(of, value)) and not self.model[value].shape:
            self._add(Gradient(of, value), slope, "local")
            return
        with self.model.reading(self._origin(Gradient(of, value))):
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
        derivative = operation_of(quantity.formula_to_differentiate).derivative
        if quantity.pinned and isinstance(derivative, Slope) and derivative.reads_output:
            slope = replace(slope, {quantity.formula_to_differentiate.args[0]: quantity.node})
        # A sum of fractions stays apart, so that a term with nothing on top can vanish whatever is below.
        apart = slope.is_sum and any(minus(term).is_quotient or term.is_quotient for term in slope.args)
        return slope if apart else calculus.tidy(slope)

    def _local(
        self, consumer: str, value: str, slope: Node, patch: Callable[[Node], Node] | None
    ) -> Quantity:
        """The named local derivative. It is the whole derivative unless there is also a longer way round."""
        direct = len(self.model.between(value, consumer)) > 2
        name = gradient_name(consumer, value, direct)
        if name not in self.model:
            formula = patch(slope) if direct and patch else slope
            self._add(Gradient(consumer, value, direct=direct), formula, "local")
        return self.model[name]

    def _link(self, of: str, consumer: Quantity, value: Quantity) -> Link:
        assert consumer.formula_to_differentiate
        upstream = ONE if consumer.name == of else self.model[gradient_name(of, consumer.name)].node
        closed = self.model.with_local_derivatives(upstream)
        # A constant such as the 1/3 of a mean is worked in, rather than rounded and carried.
        g = upstream
        if not names(closed) and not closed.is_array:
            g = closed.args[0] if closed.is_spread else closed
        steps = operation_of(consumer.formula_to_differentiate).teaching.steps
        own_rule = steps.gradient if steps else None
        slope, local = self._slope(consumer.name, value.name), None
        patch = (
            self.model.edits.get(gradient_name(consumer.name, value.name)) if consumer.name != of else None
        )
        if slope and not consumer.shape:
            local = self._local(consumer.name, value.name, slope, patch)
            slope = local.formula
        elif patch and not own_rule:
            slope = patch(slope or ONE)
        if slope is None:
            if own_rule:
                term, stages, cancelled, distribution = own_rule(consumer.node, upstream, closed, self)
                return Link(
                    consumer.name,
                    term,
                    upstream,
                    stages=stages,
                    cancelled=cancelled,
                    distribution=distribution,
                )
            pullback = Pullback(
                consumer.formula_to_differentiate,
                consumer.node,
                value.node,
                self.kink,
                self.first_class,
                self._is_normalised,
            )
            return Link(consumer.name, pullback.of(g), upstream)

        def fitted(term: Node) -> Node:
            return summed_to(term, consumer.shape, value.shape)

        link = Link(consumer.name, ZERO, upstream, slope, local.name if local else None)
        if found := self.cancel(closed, slope):
            stage = fitted(product_of(found.left, found.right))
            return link._replace(term=fitted(found.product), stages=(stage,), cancelled=found.factor)
        if local:  # a derivative as short as x or −1 needs no line of arithmetic
            short = not unsigned(slope).args
            return link._replace(term=fitted(times(g, slope if short else local.node)))
        term = scaled(g, slope)
        stages = () if term == times(g, slope) else (fitted(times(g, slope)),)
        return link._replace(term=fitted(term), stages=stages)

    def _is_normalised(self, node: Node) -> bool:
        formula = self.model[node.value].formula_to_differentiate
        return formula is not None and operation_of(formula).normalises

    # The `Derivation` that an operation's own rule is given

    def named(self, formula: Node, letters: str) -> Node:
        return self.model.named(formula, letters)

    def cancel(self, left: Node, right: Node) -> Cancellation | None:
        return calculus.cancel(left, right) if self.cancels else None

    def scaled(self, factor: Node, formula: Node) -> Node:
        return scaled(factor, formula)

    def multiples_of_distributions(self, formula: Node) -> Iterator[tuple[Node, Node]]:
        for labels in filter(self.sums_to_one, calculus.operands(formula)):
            if k := calculus.coefficient(formula, labels):
                yield k, labels
