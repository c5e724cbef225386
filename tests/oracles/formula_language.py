"""The formula language once more, on mpmath and NumPy, with gradients by central differences.

It is independent of exgen's parser, its lowering, its evaluator and its calculus.
"""

import ast
import operator
import re
from functools import reduce

import mpmath
import numpy as np

from tests.oracles.calculator import Undefined

mp = mpmath.mp.clone()
mp.dps = 260
STEP, NOISE = mp.mpf(10) ** -50, mp.mpf(10) ** -80


def _lifted(operation):
    def method(a, b):
        if isinstance(b, np.ndarray):
            return NotImplemented
        b = b if isinstance(b, Number) else Number(mp.mpf(b))
        return Number(operation(a.still, b.still), operation(a.moved, b.moved))

    return method


def _divide(a, b):
    if abs(b) < NOISE:
        raise Undefined
    return a / b


def _power(a, b):
    if (b < 0 and abs(a) < NOISE) or (a < NOISE and b != int(b)) or abs(b) > 50:
        raise Undefined
    return a**b


class Number:
    """A value as it stands, and with some inputs nudged. Branches follow the first, so a kink keeps its side."""

    def __init__(self, still, moved=None):
        self.still, self.moved = still, still if moved is None else moved
        if abs(still) > 1e9:
            raise Undefined

    __add__ = __radd__ = _lifted(operator.add)
    __mul__ = __rmul__ = _lifted(operator.mul)
    __sub__, __truediv__, __pow__ = map(_lifted, (operator.sub, _divide, _power))

    def __neg__(self):
        return self * -1

    @property
    def sign(self):
        return 0 if abs(self.still) < NOISE else int(mp.sign(self.still))


ZERO, ONE = Number(mp.zero), Number(mp.one)


def each(function, *arrays):
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


def array(texts):
    return each(lambda text: Number(mp.mpf(str(text))), np.array(texts, dtype=object))


def _smooth(function, positive=False):
    def apply(x):
        if (positive and x.sign <= 0) or (not positive and abs(x.still) > 40):
            raise Undefined
        return Number(function(x.still), function(x.moved))

    return lambda x: each(apply, x)


def _first_best(direction):
    return lambda items: reduce(lambda a, b: b if (b - a).sign == direction else a, items)


def _along(fold):
    def apply(x, axis=None, keepdims=0):
        if axis is None:
            return fold(list(np.ravel(x)))
        folded = (
            np.array([fold(list(line)) for line in (x if axis else x.T)]) if x.ndim == 2 else fold(list(x))
        )
        return np.expand_dims(folded, axis) if keepdims else folded

    return apply


def _slide(x, shape, stride, fold):
    views = np.lib.stride_tricks.sliding_window_view(x, shape)[(slice(None, None, stride),) * x.ndim]
    places = views.shape[: x.ndim]
    return np.array([fold(views[place]) for place in np.ndindex(places)]).reshape(places)


def _softmax(z):
    return FUNCTIONS["exp"](z) / FUNCTIONS["exp"](z).sum(axis=-1, keepdims=True)


def _inverse(matrix):
    """By mpmath's LU decomposition."""
    still, moved = (
        mp.matrix(each(lambda v, side=side: getattr(v, side), matrix).tolist()) for side in ("still", "moved")
    )
    if np.linalg.matrix_rank(np.array(still.tolist(), dtype=float)) < len(matrix):
        raise Undefined
    return each(Number, *(np.array((side**-1).tolist(), dtype=object) for side in (still, moved)))


def _matpow(matrix, power):
    k = int(power.still)
    return (
        reduce(np.matmul, [matrix if k > 0 else _inverse(matrix)] * abs(k))
        if k
        else array(np.eye(len(matrix)))
    )


FUNCTIONS = {
    **{name: _smooth(getattr(mp, name)) for name in ("exp", "tanh", "cosh", "sinh", "sigmoid")},
    **{name: _smooth(getattr(mp, name), positive=True) for name in ("ln", "log10", "sqrt")},
    "log2": _smooth(lambda x: mp.log(x, 2), positive=True),
    "softplus": _smooth(lambda x: mp.ln(1 + mp.exp(x))),
    "abs": lambda x: each(lambda v: v * v.sign, x),
    "sign": lambda x: each(lambda v: ONE * v.sign, x),
    "floor": lambda x: each(lambda v: Number(mp.floor(v.still + NOISE)), x),
    "ceil": lambda x: each(lambda v: Number(mp.ceil(v.still - NOISE)), x),
    "still": lambda x: each(lambda v: Number(v.still), x),  # for writing a pin
    "relu_slope": lambda x: each(lambda v: ONE * (v.sign > 0), x),
    "relu_slope_one": lambda x: each(lambda v: ONE * (v.sign >= 0), x),
    "sum": _along(sum),
    "mean": _along(lambda items: sum(items) / len(items)),
    "prod": _along(lambda items: reduce(operator.mul, items)),
    "max": _along(_first_best(1)),
    "min": _along(_first_best(-1)),
    "softmax": _softmax,
    "norm": lambda v: FUNCTIONS["sqrt"]((v * v).sum()),
    "inv": _inverse,
    "matpow": _matpow,
    "transpose": np.transpose,
    "outer": np.outer,
    "flatten": np.ravel,
    "argmax": lambda x: ONE * (1 + list(x).index(_first_best(1)(x))),
    "onehot": lambda c, n: array([int(k + 1 == c.still) for k in range(int(n.still))]),
    "conv": lambda x, k, stride=1, padding=0: _slide(
        np.pad(x, padding, constant_values=ZERO), k.shape, stride, lambda window: (window * k).sum()
    ),
    "maxpool": lambda x, size=2, stride=0: _slide(x, (size,) * x.ndim, stride or size, FUNCTIONS["max"]),
    "avgpool": lambda x, size=2, stride=0: _slide(x, (size,) * x.ndim, stride or size, FUNCTIONS["mean"]),
}
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_OPERATORS |= {ast.Pow: operator.pow, ast.MatMult: operator.matmul}
_ORDERS = {ast.Lt: [-1], ast.LtE: [-1, 0], ast.Gt: [1], ast.GtE: [0, 1], ast.Eq: [0], ast.NotEq: [-1, 1]}


class Oracle:
    """`formulas` holds text for every name; a given is a formula with no names in it."""

    def __init__(self, formulas, kink=0, nudges=()):
        self.formulas, self.kink, self.nudges, self.values = formulas, kink, nudges, {}

    def __call__(self, text):
        return self.value(ast.parse(text.replace("^", "**"), mode="eval").body)

    def entries(self, text):
        return [number.still for number in np.ravel(self(text))]

    def lookup(self, name):
        if name not in self.values:
            value = np.array(self(self.formulas[name]), dtype=object)
            for nudged, index, step in self.nudges:
                if nudged == name:
                    value[index] += Number(mp.zero, step)
            self.values[name] = value[()]
        return self.values[name]

    def value(self, node):
        match node:
            case ast.Constant(number):
                return array(number)
            case ast.Name(name):
                return self.lookup(name)
            case ast.List(items):
                return np.array(list(map(self.value, items)))
            case ast.UnaryOp(ast.USub(), operand):
                return -self.value(operand)
            case ast.BinOp(left, ast.MatMult(), ast.Call(ast.Name("transpose"), [v])) if (
                np.ndim(self.value(left)) == np.ndim(self.value(v)) == 1
            ):
                return np.outer(self.value(left), self.value(v))
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](self.value(left), self.value(right))
            case ast.Compare(left, [op], [right]):
                return each(
                    lambda gap: ONE * (gap.sign in _ORDERS[type(op)]), self.value(left) - self.value(right)
                )
            case ast.BoolOp(op, tests):
                join = all if isinstance(op, ast.And) else any
                return each(lambda *flags: ONE * join(flag.sign for flag in flags), *map(self.value, tests))
            case ast.IfExp(test, yes, no):
                return each(lambda flag, a, b: a if flag.sign else b, *map(self.value, (test, yes, no)))
            case ast.Subscript(whole, index):
                return self.value(whole)[self.index(index)]
            case ast.Call(ast.Name("grad"), [of, by]):
                return self.gradient(of, by)
            case ast.Call(ast.Name("at"), [of], changes):
                return Oracle(
                    self.formulas | {k.arg: ast.unparse(k.value) for k in changes}, self.kink
                ).value(of)
            case ast.Call(ast.Name("relu"), [x]):
                return each(lambda v: v if v.sign + self.kink > 0 else ZERO, self.value(x))
            case ast.Call(ast.Name("max" | "min" as name), [_, _, *_] as args):
                if len(args) == 2:  # against a constant, the convention at a kink decides
                    args.sort(
                        key=lambda a: bool(re.fullmatch(r"-?[\d.]+", ast.unparse(a))) == bool(self.kink)
                    )
                return each(lambda *items: FUNCTIONS[name](np.array(items)), *map(self.value, args))
            case ast.Call(ast.Name("maxpool" | "avgpool" | "conv" as name), args, []):
                return FUNCTIONS[name](
                    *(a.value if isinstance(a, ast.Constant) else self.value(a) for a in args)
                )
            case ast.Call(ast.Name(name), args, options):
                return FUNCTIONS[name](*map(self.value, args), **{k.arg: k.value.value for k in options})
        raise NotImplementedError(ast.unparse(node))

    def index(self, node):
        parts = node.elts if isinstance(node, ast.Tuple) else [node]
        return tuple(slice(None) if isinstance(p, ast.Slice) else int(self.value(p).still) - 1 for p in parts)

    def gradient(self, of, by):
        if isinstance(by, ast.Subscript):
            return self.gradient(of, by.value)[(..., *self.index(by.slice))][()]

        def slope(index):
            up, down = (
                Oracle(self.formulas, self.kink, (*self.nudges, (by.id, index, step))).value(of)
                for step in (STEP, -STEP)
            )
            return each(lambda a, b: (a.moved - b.moved) / (2 * STEP), up, down)

        shape = np.shape(self.value(by))
        moved = np.array([slope(index) for index in np.ndindex(shape)], dtype=object).T
        moved = moved.reshape(np.shape(self.value(of)) + shape)
        if not self.nudges:
            return each(Number, moved)
        return each(lambda a, b: Number(a.still, b), Oracle(self.formulas, self.kink).gradient(of, by), moved)
