"""The value of a printed formula over whole arrays, read strictly as a mathematician reads it.

A vector is a column or a row, as the page has it. Factors side by side are a matrix product, a power of a matrix is a
matrix power, and only arrays of one shape can be added. It is independent of exgen's shapes and its lowering.
"""

import re
from functools import reduce
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from tests.oracles.calculator import MORE_FUNCTIONS, Undefined, add, divide, mp, power, same
from tests.oracles.printed_scalars import Unknown, holds

INDICES = "ijk"
_ACTIVATIONS = {"sigmoid", "tanh", "relu", "relu'", "softplus", "sign", "floor", "ceil", "max", "min"}
_FUNCTIONS = MORE_FUNCTIONS | {"sin": mp.sin, "cos": mp.cos}
_BIG = {"sum": lambda items: add(*items), "prod": prod, "max": max, "min": min}
_LONGEST = 20  # an index that still has entries here runs over nothing


class Misshapen(AssertionError):
    pass


class NoSuchEntry(Exception):
    pass


class Array(NamedTuple):
    """Along a `free` axis it has one entry, which stands for as many as are needed, as in a vector of ones."""

    cells: np.ndarray
    free: tuple[bool, bool] = (False, False)

    @property
    def shape(self):
        return self.cells.shape

    @property
    def is_matrix(self):
        return min(self.shape) > 1

    def transposed(self):
        return Array(self.cells.T, self.free[::-1])


def array(rows):
    return Array(np.array(rows, dtype=object))


def plain_name(symbol):
    """Bold x and the x of its entries are one name."""
    symbol = re.sub(r"\\(hat|bar|tilde) (\w)", r"\\\1{\2}", symbol)
    symbol = re.sub(r"\s|\\left|\\right", "", symbol)
    while (bare := re.sub(r"\\(?:mathbf|boldsymbol|mathrm)\{([^{}]*)\}", r"\1", symbol)) != symbol:
        symbol = bare
    return re.sub(r"([_^])\{(.)\}", r"\1\2", symbol).replace(r"^{\top}", r"^\top")


def split_entry(symbol):
    """The array and the subscript of W₁₂, or of ∂L/∂W₁₂. None if it has no subscript."""
    name = plain_name(symbol)
    tail = r"(\}+)" if name.startswith(r"\frac{\partial") else "()"
    if not (found := re.fullmatch(r"(.*)_(?:(\w)|\{((?:[^{}]|\{[^{}]*\})*)\})" + tail, name)):
        return None
    whole = re.sub(r"(?<=\\partial)\((.*)\)$", r"\1", found[1])
    return whole + found[4], found[2] or found[3]


def entrywise(function, *values):
    """A single number combines with every entry."""
    arrays = [value for value in values if isinstance(value, Array)]
    if not arrays:
        return function(*values)
    for axis in (0, 1):
        if len({a.shape[axis] for a in arrays if not a.free[axis]}) > 1:
            raise Misshapen(f"shapes {[a.shape for a in arrays]} are combined entry by entry")
    cells = np.frompyfunc(function, len(values), 1)(*(getattr(value, "cells", value) for value in values))
    return Array(cells, tuple(all(a.free[axis] for a in arrays) for axis in (0, 1)))


def times(a, b):
    if not (isinstance(a, Array) and isinstance(b, Array)):
        return entrywise(lambda x, y: x * y, a, b)
    if a.free[1] and b.free[0]:
        raise Unknown
    inner = b.shape[0] if a.free[1] else a.shape[1]
    if not b.free[0] and b.shape[0] != inner:
        raise Misshapen(f"a {a.shape} array is multiplied by a {b.shape} one")
    left, right = np.broadcast_to(a.cells, (a.shape[0], inner)), np.broadcast_to(b.cells, (inner, b.shape[1]))
    cells = [[add(*(row * column)) for column in right.T] for row in left]
    return Array(np.array(cells, dtype=object), (a.free[0], b.free[1]))


def number_if_single(value):
    single = isinstance(value, Array) and value.shape == (1, 1) and not any(value.free)
    return value.cells[0, 0] if single else value


def are_equal(a, b, close=same):
    """A number stands for an array only if that has one entry."""
    a, b = number_if_single(a), number_if_single(b)
    if isinstance(a, Array) != isinstance(b, Array) and not all((a if isinstance(a, Array) else b).free):
        other = a if isinstance(a, Array) else b
        if other.cells.size > 1:
            raise Misshapen("a single number is said to equal an array")
    verdict = entrywise(close, a, b)
    return bool(np.all(getattr(verdict, "cells", verdict)))


class Algebra:
    """`lookup` gives the value of a plain name, and raises KeyError if the page has none."""

    def __init__(self, lookup, course, index=None):
        self.lookup, self.course, self.index = lookup, course, index or {}
        self.rows, self.first, self.kink, self.softmax_by_rows = course

    def __call__(self, tree):
        return number_if_single(getattr(self, f"_{tree[0]}")(*tree[1:]))

    def at(self, **index):
        return Algebra(self.lookup, self.course, self.index | index)

    def vector(self, items):
        return array([items] if self.rows else [[item] for item in items])

    def over(self, letters, tree):
        """Its value for every value of these indices: a vector for one, a matrix for two."""
        sizes = [self._extent(letter, letters, tree) for letter in letters]
        places = product(*(range(size or 1) for size in sizes))
        items = [self.at(**dict(zip(letters, place, strict=True))).scalar(tree) for place in places]
        free = tuple(size is None for size in sizes)
        if len(letters) == 2:
            return Array(np.array(items, dtype=object).reshape([size or 1 for size in sizes]), free)
        return Array(self.vector(items).cells, (free[0] and not self.rows, free[0] and self.rows))

    def _extent(self, letter, letters, tree):
        for size in range(1, _LONGEST):
            try:
                self.at(**dict.fromkeys(letters, 0) | {letter: size})(tree)
            except NoSuchEntry:
                return size
        return None

    def scalar(self, tree):
        if isinstance(value := self(tree), Array):
            if value.cells.size > 1:
                raise Misshapen(f"{tree} is an array, where a single number belongs")
            return value.cells[0, 0]
        return value

    def entry(self, value, subscript):
        labels = subscript.split(",") if "," in subscript else re.findall(r"\\[a-z]+|.(?:_.)?", subscript)
        places = [self._place(label) for label in labels]
        if not isinstance(value, Array):
            value = array([[value]])
        if len(places) == 1:
            if value.is_matrix:
                raise Misshapen("a matrix has one subscript")
            along_row = value.free[1] or value.shape[1] > 1
            places = [0, *places] if along_row else [*places, 0]
        if len(places) != 2:
            raise Unknown
        places = [0 if free else place for place, free in zip(places, value.free, strict=True)]
        if any(isinstance(p, int) and not 0 <= p < side for p, side in zip(places, value.shape, strict=True)):
            raise NoSuchEntry
        picked = value.cells[tuple(places)]
        if not isinstance(picked, np.ndarray):
            return picked
        return Array(picked[:, None] if isinstance(places[0], slice) else np.atleast_2d(picked))

    def _place(self, label):
        if label in self.index:
            return self.index[label]
        if label == ":":
            return slice(None)
        return int(label if label.isdigit() else self.scalar(("symbol", label))) - self.first

    def _number(self, text):
        return mp.mpf(text)

    def _symbol(self, text):
        if text in (r"\mathbf{1}", r"\mathbf{0}"):
            # A bold 0 may be a matrix, but a matrix of ones would be taken for the identity.
            free = (True, True) if "0" in text else (not self.rows, self.rows)
            return Array(array([[mp.mpf(text[-2])]]).cells, free)
        if text in self.index:
            return mp.mpf(self.index[text] + self.first)
        try:
            return self.lookup(plain_name(text))
        except KeyError:
            pass
        if text in ("e", r"\pi"):
            return (mp.e if text == "e" else mp.pi) + 0
        whole, subscript = split_entry(text) or (None, None)
        try:
            value = self.lookup(whole)
        except KeyError:
            raise Unknown from None
        return self.entry(value, subscript)

    def _bracket(self, tree):
        return self(tree)

    _struck = _bracket

    def _neg(self, tree):
        return entrywise(lambda x: -x, self(tree))

    def _add(self, *terms):
        return entrywise(add, *map(self, terms))

    def _mul(self, *factors):
        values, error = [], None
        for factor in factors:
            try:
                values.append(self(factor))
            except Undefined as undefined:
                error = undefined
        if error:  # 0 · ln 0 is 0
            if any(not isinstance(value, Array) and not value for value in values):
                return mp.zero
            raise error
        arrays = [value for value in values if isinstance(value, Array)]
        numbers = [value for value in values if not isinstance(value, Array)]
        return times(prod(numbers), reduce(times, arrays)) if arrays else prod(numbers)

    def _odot(self, *factors):
        return entrywise(lambda *items: prod(items), *map(self, factors))

    def _div(self, top, bottom):
        above, below = self(top), self(bottom)
        if isinstance(below, Array) and below.is_matrix:
            raise Misshapen("a matrix stands below the line")
        return entrywise(lambda a, b: divide(a, b) if a else a, above, below)

    def _pow(self, base, exponent):
        value, k = self(base), self(exponent)
        if isinstance(k, Array) and k.is_matrix:
            raise Misshapen("a matrix stands in an exponent")
        if not (isinstance(value, Array) and value.is_matrix):
            return entrywise(power, value, k)
        if isinstance(k, Array) or k != int(k) or value.shape[0] != value.shape[1]:
            raise Misshapen("this is no power of a matrix")
        return array((mp.matrix(value.cells.tolist()) ** int(k)).tolist())

    def _call(self, function, *args):
        values = list(map(self, args))
        first = values[0]
        if function == "det":
            return mp.det(mp.matrix(first.cells.tolist())) if isinstance(first, Array) else first
        if function == "softmax" and isinstance(first, Array):
            if (
                self.softmax_by_rows and not first.is_matrix
            ):  # a column may be a vector, or a row for each example
                raise Unknown
            powers = entrywise(mp.exp, first)
            return Array(powers.cells / powers.cells.sum(axis=1 if first.is_matrix else None, keepdims=True))
        if function == "relu'":
            return entrywise(lambda x: mp.mpf(x > 0 or (not x and self.kink)), first)
        if function not in _FUNCTIONS:
            raise Unknown
        if function not in _ACTIVATIONS and isinstance(first, Array) and first.is_matrix:
            raise Misshapen(f"{function} of a matrix is a matrix function")
        return entrywise(_FUNCTIONS[function], *values)

    def _compare(self, relations, *sides):
        return entrywise(lambda *v: mp.mpf(all(map(holds, relations, v, v[1:]))), *map(self, sides))

    def _and(self, a, b):
        return entrywise(lambda x, y: x and y, self(a), self(b))

    def _or(self, a, b):
        return entrywise(lambda x, y: x or y, self(a), self(b))

    def _not(self, tree):
        return entrywise(lambda x: mp.mpf(not x), self(tree))

    def _cases(self, *cases):
        (value, test), *rest = cases
        if not isinstance(holding := self(test), Array):
            return self(value) if holding else self._cases(*rest)
        return entrywise(lambda h, a, b: a if h else b, holding, self(value), self._cases(*rest))

    def _list(self, items):
        return self.vector(list(map(self.scalar, items)))

    def _array(self, rows):
        blocks = [[self(cell) for cell in row] for row in rows]
        if any(isinstance(block, Array) and any(block.free) for row in blocks for block in row):
            raise Unknown
        cells = [[(b if isinstance(b, Array) else array([[b]])).cells for b in row] for row in blocks]
        try:
            return Array(np.block(cells))
        except ValueError:
            raise Misshapen("the blocks of a matrix do not fit") from None

    def _labelled(self, label, tree):
        if label == r"^\top":
            if tree[0] == "list":  # a column, written along the line
                return array([[self.scalar(item)] for item in tree[1]])
            value = self(tree)
            return value.transposed() if isinstance(value, Array) else value
        if not label.startswith("_"):
            raise Unknown
        if tree[0] == "general":
            return self.over(label[2:-1], tree[1])
        return self.entry(self(tree), plain_name(label[2:-1]))

    def _general(self, tree):
        return self(tree)

    def _big(self, operation, letters, term):
        if operation not in _BIG or any((items := self.over(letters.split(","), term)).free):
            raise Unknown
        return _BIG[operation](list(items.cells.flat))
