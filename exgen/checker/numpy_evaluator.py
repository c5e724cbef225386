"""A second opinion on every answer: the author's formulas as whole NumPy arrays, with none of the engine's steps.

Entries are long complex numbers. A gradient is the imaginary part that is left by an imaginary nudge, which needs
no rule of calculus. Conditions read the real parts, so a kink keeps the branch that the convention selects.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpc, mpfr

from exgen.formula.tree import Node, constant, names
from exgen.question.scenario import Scenario

Array = Any  # one mpc, or an object array of them


class Unsupported(Exception):
    """This check cannot reach the value, as with a gradient of a gradient."""


def noise() -> Any:
    return gmpy2.exp2(-gmpy2.get_context().precision * 3 // 4)


def each(function: Callable[..., Any], *arrays: Array) -> Array:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


def _order(a: Any, b: Any = 0) -> int:
    gap = (a - b).real
    return 0 if abs(gap) <= noise() else 1 if gap > 0 else -1


def _times(a: Any, b: Any) -> Any:
    return mpc(0) if a == 0 or b == 0 else a * b  # even 0 · ln 0


def _power(a: Any, b: Any) -> Any:
    if b.imag or not gmpy2.is_integer(b.real) or abs(b) > 16:
        return a**b
    product = reduce(operator.mul, [a] * abs(int(b.real)), mpc(1))  # far quicker than a complex power
    return product if b.real >= 0 else 1 / product


def _smooth(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """From two real values, since complex functions are slow this close to the real line."""

    def apply(x: Any) -> Any:
        value = function(x.real)
        return mpc(value, function(x.real + x.imag) - value if x.imag else 0)

    return apply


def _best(side: int) -> Callable[[Sequence[Any]], Any]:
    """The first of equals wins."""
    return lambda items: reduce(lambda a, b: b if _order(b, a) == side else a, items)


_SMOOTH: dict[str, Callable[[Any], Any]] = {
    **{name: getattr(gmpy2, name) for name in ("exp", "sqrt", "log", "log2", "log10")},
    **{name: getattr(gmpy2, name) for name in ("sin", "cos", "sinh", "cosh", "tanh")},
    "ln": gmpy2.log,
    "sigmoid": lambda x: 1 / (1 + gmpy2.exp(-x)),
    "softplus": lambda x: gmpy2.log1p(gmpy2.exp(x)),
}
_ORDERS = {"lt": [-1], "le": [-1, 0], "gt": [1], "ge": [0, 1], "eq": [0], "ne": [-1, 1]}
_ENTRYWISE: dict[str, Callable[..., Any]] = {
    **{name: _smooth(function) for name, function in _SMOOTH.items()},
    "add": lambda *terms: sum(terms),
    "neg": operator.neg,
    "mul": lambda *factors: reduce(_times, factors),
    "div": operator.truediv,
    "pow": _power,
    "abs": lambda x: x * _order(x),
    "sign": lambda x: mpc(_order(x)),
    "floor": lambda x: mpc(gmpy2.rint_floor(x.real + noise())),
    "ceil": lambda x: mpc(gmpy2.rint_ceil(x.real - noise())),
    "if": lambda test, yes, no: yes if _order(test) else no,
    "and": lambda *tests: mpc(all(map(_order, tests))),
    "or": lambda *tests: mpc(any(map(_order, tests))),
    "not": lambda test: mpc(not _order(test)),
}
_FOLDS: dict[str, Callable[[Sequence[Any]], Any]] = {
    "sum": sum,
    "mean": lambda items: sum(items) / len(items),
    "prod": lambda items: reduce(_times, items),
    "max": _best(1),
    "min": _best(-1),
    "all": lambda items: _ENTRYWISE["and"](*items),
    "any": lambda items: _ENTRYWISE["or"](*items),
}
_INVERSES: dict[str, Callable[[Any], Any]] = {
    "sigmoid": lambda y: gmpy2.log(y / (1 - y)),
    "tanh": gmpy2.atanh,
    "sqrt": gmpy2.square,
    "relu": lambda y: y,
    "exp": gmpy2.log,
    "softmax": gmpy2.log,
}
_ALIASES = {"ReLU": "relu", "dot": "matmul", "ceiling": "ceil"}


def _fold(name: str, x: Array, axis: int | None = None, keepdims: int = 0) -> Array:
    if axis is None or not np.ndim(x):
        return _FOLDS[name](list(np.ravel(x)))
    lines = np.moveaxis(x, axis, -1)
    folded = np.array([_FOLDS[name](list(line)) for line in np.atleast_2d(lines)]).reshape(lines.shape[:-1])
    return np.expand_dims(folded, axis) if keepdims else folded[()]


def _slide(x: Array, shape: tuple[int, ...], stride: int, fold: Callable[[Array], Any]) -> Array:
    windows = np.lib.stride_tricks.sliding_window_view(x, shape)[(slice(None, None, stride),) * x.ndim]
    places = windows.shape[: x.ndim]
    return np.array([fold(windows[place]) for place in np.ndindex(places)]).reshape(places)


def _conv(x: Array, kernel: Array, stride: int = 1, padding: int = 0) -> Array:
    return _slide(np.pad(x, padding), kernel.shape, stride, lambda window: mpc(0) + (window * kernel).sum())


def _pool(name: str, x: Array, size: int = 2, stride: int = 0) -> Array:
    return _slide(x, (size,) * x.ndim, stride or size, lambda window: _fold(name, window))


def _inverse(matrix: Array) -> Array:
    """By Gauss–Jordan elimination, where the engine takes cofactors."""
    side = len(matrix)
    rows = np.hstack([matrix, _identity(side)])
    for k in range(side):
        pivot = k + int(np.argmax([abs(entry) for entry in rows[k:, k]]))
        rows[[k, pivot]] = rows[[pivot, k]]
        rows[k] = rows[k] / rows[k, k]
        for other in set(range(side)) - {k}:
            rows[other] = rows[other] - rows[k] * rows[other, k]
    return rows[:, side:]


def _identity(side: int) -> Array:
    return each(lambda entry: mpc(int(entry)), np.eye(side))


def _matrix_power(matrix: Array, k: int) -> Array:
    return (
        reduce(np.matmul, [matrix if k > 0 else _inverse(matrix)] * abs(k)) if k else _identity(len(matrix))
    )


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
        self.kink = int(scenario.conventions["relu_at_zero"])

    def answer(self, place: int) -> Array:
        """The parts must be taken in order, since one may use an earlier one."""
        ask = self.scenario.asks[place]
        assumptions = self.scenario.assumed_in(place)
        if any(assumption.gradient for assumption in assumptions):  # a nudge cannot be told what it will find
            raise Unsupported
        world = (
            self._changed({assumption.name: self.givens[assumption.given] for assumption in assumptions})
            if ask.assume
            else self
        )
        value = self.parts[ask.id] = world(self.scenario.read(ask.find))
        return value

    def _changed(self, changes: Mapping[str, Array]) -> "NumpyEvaluator":
        world = NumpyEvaluator(self.scenario, self.givens, {**self.changes, **changes}, self.nudges)
        world.parts = self.parts
        return world

    def __call__(self, node: Node) -> Array:
        match node.op:
            case "num":
                return mpc(node.value)
            case "name":
                return self._lookup(node.value)
            case "index":
                return self(node.args[0])[self._subscripts(node)]
            case "call":
                return self._call(node)
            case "matmul" if node.args[1].op == "call" and node.args[1].value[0] == "transpose":
                left, right = map(self, node.args)
                return np.outer(left, right) if np.ndim(left) == np.ndim(right) == 1 else left @ right
        return self._apply(node.op, list(map(self, node.args)), {})

    def _lookup(self, key: str) -> Array:
        if key not in self.values:
            law, fixed = self.scenario.formulas.get(key), self.changes.get(key, self.givens.get(key))
            if fixed is None and law is None:
                if key in ("pi", "π") and key not in self.parts:
                    return mpc(gmpy2.const_pi())
                if key not in self.parts or self.nudges:
                    raise Unsupported
                return self.parts[key]
            if key in self.changes and key in self.givens:  # at(L, w=0) sets every entry
                fixed = fixed + 0 * each(lambda _: mpc(0), self.givens[key])
            value = fixed if law is None else self(law) if fixed is None else self._pinned(law, fixed)
            self.values[key] = value + self.nudges.get(key, 0)
        return self.values[key]

    def _pinned(self, law: Node, pin: Array) -> Array:
        """A pinned value moves as its formula does, from the input that would have given the pin."""
        if not self.nudges or not any(
            np.any(each(lambda x: x.imag != 0, self._lookup(k))) for k in names(law)
        ):
            return pin
        if law.op == "call" and (inverse := _INVERSES.get(law.value[0])):
            start = each(lambda y, x: mpc(inverse(y.real), x.imag), pin, self(law.args[0]))
            return self._apply(law.value[0], [start], {})
        if law.op == "call" and law.value[0] == "inv":
            return _inverse(_inverse(pin) + each(lambda x: mpc(0, x.imag), self(law.args[0])))
        if law.op == "div":  # perhaps a sigmoid typed out, whose slope then follows from the pin
            raise Unsupported
        return each(lambda y, x: y + mpc(0, x.imag), pin, self(law))

    def _subscripts(self, node: Node) -> tuple[int | slice, ...]:
        subscripts = [
            slice(None)
            if arg.op == "every"
            else round(self(arg).real) - (self.scenario.first_class if constant(arg) is None else 1)
            for arg in node.args[1:]
        ]
        if self.scenario.rows and np.ndim(self(node.args[0])) == 2:
            return ([*subscripts, slice(None)][1], subscripts[0])
        return tuple(subscripts)

    def _call(self, node: Node) -> Array:
        function, labels = node.value
        split = len(node.args) - len(labels)
        args, options = list(node.args[:split]), dict(zip(labels, node.args[split:], strict=True))
        if function == "grad":
            return self._gradient(*args)
        if function == "at":
            return self._changed({key: self(value) for key, value in options.items()})(args[0])
        if function in ("max", "min") and len(args) > 1:
            if len(args) == 2:  # against a constant, the convention at a kink breaks the tie
                args.sort(key=lambda arg: (constant(arg) is None) != bool(self.kink))
            return each(lambda *items: _FOLDS[function](items), *map(self, args))
        if function == "matpow":  # its power may be a name
            return self._apply(function, list(map(self, node.args)), {})
        whole = {key: 1 if value.op == "name" else int(constant(value)) for key, value in options.items()}
        return self._apply(_ALIASES.get(function, function), list(map(self, args)), whole)

    def _apply(self, op: str, args: list[Array], options: Mapping[str, int]) -> Array:
        if op in _ENTRYWISE:
            return each(_ENTRYWISE[op], *args)
        if op in _ORDERS:
            return each(lambda a, b: mpc(_order(a, b) in _ORDERS[op]), *args)
        x, first = args[0], self.scenario.first_class
        sizes = [round(arg.real) for arg in args[1:] if not np.ndim(arg) and op != "array"]
        match op:
            case "relu":
                return each(lambda v: v if _order(v) + self.kink > 0 else mpc(0), x)
            case "array":
                return np.array(args)
            case "len":
                return mpc(len(np.atleast_1d(x)))
            case "softmax":
                powers = each(_ENTRYWISE["exp"], x)
                return powers / powers.sum(axis=-1, keepdims=True)
            case "argmax" | "argmin":
                best = each(_order, x, _fold(op[3:], x, -1, keepdims=1))
                return each(lambda place: mpc(int(place) + first), np.argmax(best == 0, axis=-1))
            case "onehot":
                classes = np.arange(options.get("classes") or sizes[0]) + first
                return each(lambda c, k: mpc(not _order(c, k)), np.expand_dims(x, -1), classes)
            case "inv":
                return _inverse(x)
            case "matpow":
                return _matrix_power(x, *sizes)
            case "conv":
                return _conv(x, args[1], *sizes, **options)
            case "maxpool" | "avgpool":
                return _pool("max" if op == "maxpool" else "mean", x, *sizes, **options)
            case "matmul" | "outer" | "transpose" | "flatten":
                return np.asarray(getattr(np, "ravel" if op == "flatten" else op)(*args))[()]
            case _ if op in _FOLDS:
                return _fold(op, x, *sizes, **options)
        raise Unsupported

    def _gradient(self, of: Node, by: Node) -> Array:
        if self.nudges:
            raise Unsupported
        if by.op == "index":
            return self._gradient(of, by.args[0])[(..., *self._subscripts(by))][()]
        if (of, by.value) not in self._gradients:
            step, shape = gmpy2.exp2(-gmpy2.get_context().precision * 2 // 5), np.shape(self(by))
            slopes = np.empty(np.shape(self(of)) + shape, dtype=object)
            unmoved = {key: value for key, value in self.values.items() if not self._follows(key, by.value)}
            for index in np.ndindex(shape):
                nudge = np.zeros(shape, dtype=object)
                nudge[index] = mpc(0, step)
                moved = NumpyEvaluator(self.scenario, self.givens, self.changes, {by.value: nudge[()]})
                moved.values = dict(unmoved)
                slopes[(..., *index)] = each(lambda value: mpc(value.imag / step), moved(of))
            self._gradients[of, by.value] = slopes[()]
        return self._gradients[of, by.value]

    def _follows(self, key: str, source: str) -> bool:
        found, stack = set(), [key]
        while stack:
            if (current := stack.pop()) not in found:
                found.add(current)
                stack += names(self.scenario.formulas[current]) if current in self.scenario.formulas else []
        return source in found


def as_array(entries: Sequence[Any], shape: tuple[int, ...]) -> Array:
    return np.array([mpc(mpfr(entry)) for entry in entries]).reshape(shape)[()]
