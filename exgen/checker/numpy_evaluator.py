"""A second opinion on every answer: the author's formulas as whole NumPy arrays, with none of the engine's steps.

A gradient is the imaginary part that is left by an imaginary nudge, which needs no rule of calculus.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpc, mpfr

from exgen.checker.evaluators import EVALUATORS, Array, ValueConventions, constant_called, each
from exgen.formula.tree import EVERY, Node, constant, name, names
from exgen.question.scenario import Scenario


class Unsupported(Exception):
    """This check cannot reach the value, as with a gradient of a gradient."""


class NumpyEvaluator:
    """Every name's value for one set of givens. `changes` are those of `at`, and `nudges` those of `grad`."""

    def __init__(
        self,
        scenario: Scenario,
        givens: Mapping[str, Array],
        changes: Mapping[str, Array] | None = None,
        nudges: Mapping[str, Array] | None = None,
    ) -> None:
        self.scenario, self.givens, self.changes, self.nudges = scenario, givens, changes or {}, nudges or {}
        self.values: dict[str, Array] = {}
        self.parts: dict[str, Array] = {}
        self._gradients: dict[tuple[Node, str], Array] = {}
        self.course = ValueConventions(scenario.first_class, scenario.relu_slope_at_zero)

    def answer(self, position: int) -> Array:
        """The parts must be taken in order, since one may use an earlier one."""
        ask = self.scenario.asks[position]
        assumptions = self.scenario.assumed_in(position)
        if any(assumption.gradient for assumption in assumptions):  # a nudge cannot be told what it will find
            raise Unsupported
        changed = (
            self._changed({assumption.name: self.givens[assumption.given] for assumption in assumptions})
            if ask.assume
            else self
        )
        value = self.parts[ask.id] = changed(self.scenario.read(ask.find))
        return value

    def _changed(self, changes: Mapping[str, Array]) -> "NumpyEvaluator":
        changed = NumpyEvaluator(self.scenario, self.givens, {**self.changes, **changes}, self.nudges)
        changed.parts = self.parts
        return changed

    def __call__(self, node: Node) -> Array:
        if node.is_number:
            return mpc(node.value)
        if node.is_name:
            return self._lookup(node.value)
        if node.is_index:
            return self(node.args[0])[self._subscripts(node)]
        if node.is_call:
            return self._call(node)
        operands = list(map(self, node.args))
        if (
            node.is_matrix_product
            and node.args[1].calls("transpose")
            and all(np.ndim(x) == 1 for x in operands)
        ):
            return np.outer(*operands)  # u @ transpose(v), as a course writes it
        return EVALUATORS[node.op].on_arrays(self.course, *operands)

    def _lookup(self, name: str) -> Array:
        if name not in self.values:
            formula, fixed = self.scenario.formulas.get(name), self.changes.get(name, self.givens.get(name))
            if fixed is None and formula is None:
                if name not in self.parts and (value := constant_called(name)):
                    return mpc(value)
                if name not in self.parts or self.nudges:
                    raise Unsupported
                return self.parts[name]
            if name in self.changes and name in self.givens:  # at(L, w=0) sets every entry
                fixed = fixed + 0 * each(lambda _: mpc(0), self.givens[name])
            value = (
                fixed if formula is None else self(formula) if fixed is None else self._pinned(formula, fixed)
            )
            self.values[name] = value + self.nudges.get(name, 0)
        return self.values[name]

    def _pinned(self, formula: Node, pin: Array) -> Array:
        """A pinned value moves as its formula does, from the input that would have given the pin."""
        if not self.nudges or not any(
            np.any(each(lambda x: x.imag != 0, self._lookup(k))) for k in names(formula)
        ):
            return pin
        if (
            formula.is_call
            and (evaluator := EVALUATORS.get(formula.options.function))
            and evaluator.before_pin
        ):
            return evaluator.on_arrays(self.course, evaluator.before_pin(pin, self(formula.args[0])))
        if formula.is_quotient:  # perhaps a sigmoid typed out, whose slope then follows from the pin
            raise Unsupported
        return each(lambda y, x: y + mpc(0, x.imag), pin, self(formula))

    def _subscripts(self, node: Node) -> tuple[int | slice, ...]:
        subscripts = [
            slice(None)
            if arg == EVERY
            else round(self(arg).real) - (self.scenario.first_class if constant(arg) is None else 1)
            for arg in node.args[1:]
        ]
        if self.scenario.rows and np.ndim(self(node.args[0])) == 2:
            return ([*subscripts, slice(None)][1], subscripts[0])
        return tuple(subscripts)

    def _call(self, node: Node) -> Array:
        function, labels = node.options
        split = len(node.args) - len(labels)
        args, options = list(node.args[:split]), dict(zip(labels, node.args[split:], strict=True))
        if function == "grad":
            return self._gradient(*args)
        if function == "at":
            return self._changed({name: self(value) for name, value in options.items()})(args[0])
        if function == "limit":
            raise Unsupported
        evaluator = EVALUATORS[function]
        if (fold := evaluator.of_several) and len(args) > 1:
            if len(args) == 2:  # against a constant, the convention at a kink breaks the tie
                args.sort(key=lambda arg: (constant(arg) is None) != bool(self.course.kink))
            return each(lambda *items: fold(items), *map(self, args))
        count = evaluator.operands or len(args)
        keywords = {name: self._option(value) for name, value in options.items()}
        return evaluator.on_arrays(
            self.course, *map(self, args[:count]), *map(self._option, args[count:]), **keywords
        )

    def _option(self, node: Node) -> int:
        return 1 if node == name("True") else int(gmpy2.rint(self(node).real))

    def _gradient(self, of: Node, by: Node) -> Array:
        if self.nudges:
            raise Unsupported
        if by.is_index:
            return self._gradient(of, by.args[0])[(..., *self._subscripts(by))][()]
        if (of, by.value) not in self._gradients:
            step, shape = gmpy2.exp2(-gmpy2.get_context().precision * 2 // 5), np.shape(self(by))
            slopes = np.empty(np.shape(self(of)) + shape, dtype=object)
            unmoved = {
                name: value for name, value in self.values.items() if not self._follows(name, by.value)
            }
            for index in np.ndindex(shape):
                nudge = np.zeros(shape, dtype=object)
                nudge[index] = mpc(0, step)
                moved = NumpyEvaluator(self.scenario, self.givens, self.changes, {by.value: nudge[()]})
                moved.values = dict(unmoved)
                slopes[(..., *index)] = each(lambda value: mpc(value.imag / step), moved(of))
            self._gradients[of, by.value] = slopes[()]
        return self._gradients[of, by.value]

    def _follows(self, name: str, source: str) -> bool:
        found, stack = set(), [name]
        while stack:
            if (current := stack.pop()) not in found:
                found.add(current)
                stack += names(self.scenario.formulas[current]) if current in self.scenario.formulas else []
        return source in found


def as_array(entries: Sequence[Any], shape: tuple[int, ...]) -> Array:
    return np.array([mpc(mpfr(entry)) for entry in entries]).reshape(shape)[()]
