"""The checker's own way to evaluate each operator and function, which shares nothing with the engine's.

Entries are long complex numbers, whose imaginary part carries a nudge. Conditions read the real parts, so a kink
keeps the branch that the convention selects.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import gmpy2
import numpy as np
from gmpy2 import mpc, mpfr

Array = Any  # one mpc, or an object array of them
_MOST_MULTIPLIED = 16  # up to this power, multiplying is far quicker than a complex power


class ValueConventions(NamedTuple):
    """The conventions that change a value."""

    first_class: int
    kink: int  # ReLU's slope at 0


class Evaluator(NamedTuple):
    on_arrays: Callable[..., Array]  # from the course, the operands, and then any options as whole numbers
    operands: int | None = 1  # None for any number
    on_reals: Callable[..., Any] | None = None  # for a function that a line of arithmetic can hold
    # The input that would give a pinned value, moved as the real input is. It takes the pin and that input.
    before_pin: Callable[[Array, Array], Array] | None = None
    of_several: Callable[[Sequence[Any]], Any] | None = None  # entry by entry, as in max(a, b)


def noise() -> Any:
    """Any difference this small is rounding, at the precision in force."""
    return gmpy2.exp2(-gmpy2.get_context().precision * 3 // 4)


def each(function: Callable[..., Any], *arrays: Array) -> Array:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


def constant_called(name: str) -> Any:
    """The value of a name such as π, or None if it is no constant's."""
    return gmpy2.const_pi() if name in ("pi", "π") else None


# The kinds of entry


def whole_arrays(function: Callable[..., Array], operands: int | None = 1, **fields: Any) -> Evaluator:
    """From a function of NumPy arrays, such as `np.sort`, and of any options."""
    return Evaluator(
        lambda course, *args, **options: np.asarray(function(*args, **options))[()], operands, **fields
    )


def entrywise(function: Callable[..., Any], **fields: Any) -> Evaluator:
    """From a function of one complex entry of each operand."""
    return Evaluator(lambda course, *arrays: each(function, *arrays), None, **fields)


def smooth(function: Callable[[Any], Any], inverse: Callable[[Any], Any] | None = None) -> Evaluator:
    """From a smooth function of one real number, such as `gmpy2.erf`."""
    return entrywise(_nudged(function), on_reals=function, before_pin=inverse and _undone_by(inverse))


def _nudged(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """From two real values, since complex functions are slow this close to the real line."""

    def apply(x: Any) -> Any:
        value = function(x.real)
        return mpc(value, function(x.real + x.imag) - value if x.imag else 0)

    return apply


def _undone_by(inverse: Callable[[Any], Any]) -> Callable[[Array, Array], Array]:
    return partial(each, lambda pin, x: mpc(inverse(pin.real), x.imag))


def _stepped(function: Callable[[Any], Any]) -> Evaluator:
    return entrywise(lambda x: mpc(function(x.real)), on_reals=function)


def _comparison(*orders: int) -> Evaluator:
    return entrywise(lambda a, b: mpc(_order(a, b) in orders))


def _reduction(fold: Callable[[Sequence[Any]], Any], **fields: Any) -> Evaluator:
    return whole_arrays(partial(_reduced, fold), **fields)


def _pooling(fold: Callable[[Sequence[Any]], Any]) -> Evaluator:
    def pool(x: Array, size: int = 2, stride: int = 0) -> Array:
        return _slide(x, (size,) * x.ndim, stride or size, partial(_reduced, fold))

    return whole_arrays(pool)


def _position_of(best: Callable[[Sequence[Any]], Any]) -> Evaluator:
    def find(course: ValueConventions, x: Array) -> Array:
        is_best = each(_order, x, _reduced(best, x, -1, keepdims=1)) == 0
        return each(lambda position: mpc(int(position) + course.first_class), np.argmax(is_best, axis=-1))

    return Evaluator(find)


# Single entries


def _order(a: Any, b: Any = 0) -> int:
    gap = (a - b).real
    if abs(gap) <= noise():
        return 0
    return 1 if gap > 0 else -1


def _product(factors: Sequence[Any]) -> Any:
    return reduce(lambda a, b: mpc(0) if a == 0 or b == 0 else a * b, factors)  # even 0 · ln 0


def _mean(items: Sequence[Any]) -> Any:
    return sum(items) / len(items)


def _power(a: Any, b: Any) -> Any:
    if b.imag or not gmpy2.is_integer(b.real) or abs(b) > _MOST_MULTIPLIED:
        return a**b
    product = reduce(operator.mul, [a] * abs(int(b.real)), mpc(1))
    return product if b.real >= 0 else 1 / product


def _greatest(items: Sequence[Any]) -> Any:
    """The first of equals wins."""
    return reduce(lambda a, b: b if _order(b, a) > 0 else a, items)


def _least(items: Sequence[Any]) -> Any:
    return reduce(lambda a, b: b if _order(b, a) < 0 else a, items)


def _all(tests: Sequence[Any]) -> Any:
    return mpc(all(map(_order, tests)))


def _any(tests: Sequence[Any]) -> Any:
    return mpc(any(map(_order, tests)))


# Whole arrays


def _relu(course: ValueConventions, x: Array) -> Array:
    return each(lambda entry: entry if _order(entry) + course.kink > 0 else mpc(0), x)


def _softmax(x: Array) -> Array:
    powers = each(_nudged(gmpy2.exp), x)
    return powers / powers.sum(axis=-1, keepdims=True)


def _one_hot(course: ValueConventions, chosen: Array, classes: int) -> Array:
    numbers = np.arange(classes) + course.first_class
    return each(lambda c, k: mpc(not _order(c, k)), np.expand_dims(chosen, -1), numbers)


def _reduced(
    fold: Callable[[Sequence[Any]], Any], x: Array, axis: int | None = None, keepdims: int = 0
) -> Array:
    if axis is None or not np.ndim(x):
        return fold(list(np.ravel(x)))
    lines = np.moveaxis(x, axis, -1)
    folded = np.array([fold(list(line)) for line in lines.reshape(-1, lines.shape[-1])]).reshape(
        lines.shape[:-1]
    )
    return np.expand_dims(folded, axis) if keepdims else folded[()]


def _slide(x: Array, shape: tuple[int, ...], stride: int, fold: Callable[[Array], Any]) -> Array:
    windows = np.lib.stride_tricks.sliding_window_view(x, shape)[(slice(None, None, stride),) * x.ndim]
    result = windows.shape[: x.ndim]
    return np.array([fold(windows[position]) for position in np.ndindex(result)]).reshape(result)


def _convolution(x: Array, kernel: Array, stride: int = 1, padding: int = 0) -> Array:
    return _slide(np.pad(x, padding), kernel.shape, stride, lambda window: mpc(0) + (window * kernel).sum())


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
    if not k:
        return _identity(len(matrix))
    return reduce(np.matmul, [matrix if k > 0 else _inverse(matrix)] * abs(k))


# By the name that the parser gives an operator, or that an author calls a function.
EVALUATORS = {
    "add": entrywise(lambda *terms: sum(terms)),
    "neg": entrywise(operator.neg),
    "mul": entrywise(lambda *factors: _product(factors)),
    "div": entrywise(operator.truediv),
    "pow": entrywise(_power),
    "lt": _comparison(-1),
    "le": _comparison(-1, 0),
    "gt": _comparison(1),
    "ge": _comparison(0, 1),
    "eq": _comparison(0),
    "ne": _comparison(-1, 1),
    "and": entrywise(lambda *tests: _all(tests)),
    "or": entrywise(lambda *tests: _any(tests)),
    "not": entrywise(lambda test: mpc(not _order(test))),
    "if": entrywise(lambda test, then, otherwise: then if _order(test) else otherwise),
    "array": whole_arrays(lambda *items: np.array(items), operands=None),
    "ln": smooth(gmpy2.log),
    "log2": smooth(gmpy2.log2),
    "log10": smooth(gmpy2.log10),
    "exp": smooth(gmpy2.exp, inverse=gmpy2.log),
    "sqrt": smooth(gmpy2.sqrt, inverse=gmpy2.square),
    "sigmoid": smooth(lambda x: 1 / (1 + gmpy2.exp(-x)), inverse=lambda y: gmpy2.log(y / (1 - y))),
    "tanh": smooth(gmpy2.tanh, inverse=gmpy2.atanh),
    "cosh": smooth(gmpy2.cosh),
    "sinh": smooth(gmpy2.sinh),
    "sin": smooth(gmpy2.sin),
    "cos": smooth(gmpy2.cos),
    "atan": smooth(gmpy2.atan),
    "softplus": smooth(lambda x: gmpy2.log1p(gmpy2.exp(x))),
    "relu": Evaluator(_relu, on_reals=lambda x: max(x, mpfr(0)), before_pin=_undone_by(lambda y: y)),
    "abs": entrywise(lambda x: x * _order(x), on_reals=abs),
    "sign": entrywise(lambda x: mpc(_order(x))),
    "floor": _stepped(lambda x: gmpy2.rint_floor(x + noise())),
    "ceil": _stepped(lambda x: gmpy2.rint_ceil(x - noise())),
    "softmax": whole_arrays(_softmax, before_pin=_undone_by(gmpy2.log)),
    "transpose": whole_arrays(np.transpose),
    "flatten": whole_arrays(np.ravel),
    "len": whole_arrays(lambda x: mpc(len(np.atleast_1d(x)))),
    "onehot": Evaluator(_one_hot),
    "matmul": whole_arrays(np.matmul, operands=2),
    "outer": whole_arrays(np.outer, operands=2),
    "norm": whole_arrays(lambda x: _nudged(gmpy2.sqrt)(sum(np.ravel(x * x)))),
    "inv": whole_arrays(
        _inverse, before_pin=lambda pin, x: _inverse(pin) + each(lambda e: mpc(0, e.imag), x)
    ),
    "matpow": whole_arrays(_matrix_power),
    "sum": _reduction(sum),
    "mean": _reduction(_mean),
    "prod": _reduction(_product),
    "cumsum": whole_arrays(np.cumsum),
    "max": _reduction(_greatest, on_reals=max, of_several=_greatest),
    "min": _reduction(_least, on_reals=min, of_several=_least),
    "all": _reduction(_all),
    "any": _reduction(_any),
    "argmax": _position_of(_greatest),
    "argmin": _position_of(_least),
    "conv": whole_arrays(_convolution, operands=2),
    "maxpool": _pooling(_greatest),
    "avgpool": _pooling(_mean),
}
_ALIASES = {"log": "ln", "ReLU": "relu", "dot": "matmul", "ceiling": "ceil", "arctan": "atan"}
EVALUATORS |= {alias: EVALUATORS[function] for alias, function in _ALIASES.items()}
