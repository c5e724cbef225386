"""The value of a tree from `latex_parser.parse`, given the values that the page has printed so far.

It is independent of exgen's evaluator.
"""

import re
from itertools import product
from math import prod

from tests.oracles.calculator import MORE_FUNCTIONS, Undefined, add, divide, mp, power, same

_BIG = {"sum": lambda items: add(*items), "prod": prod, "max": max, "min": min}
_MOST_ENTRIES = {1: 40, 2: 9}  # how far an index is tried, by the number of indices


class Unknown(Exception):
    """The page gives no number for this: it is an array formula, a limit, or has a symbol with no value."""


def holds(relation, a, b):
    order = 0 if same(a, b) else 1 if a > b else -1
    return order in {"<": (-1,), ">": (1,), r"\le": (-1, 0), r"\ge": (0, 1), r"\ne": (-1, 1)}.get(
        relation, (0,)
    )


def entry_name(symbol, labels):
    """Bold x has the entries x₁, x₂, …, and so has a derivative by it."""
    subscript = "_{" + ("," if max(map(len, labels)) > 1 else "").join(labels) + "}"
    top, partial, bottom = symbol.rpartition(r"}{\partial")
    bottom = re.sub(r"\\(?:mathbf|boldsymbol)\{(\\?\w+)\}", _unbold, bottom)
    closers = bottom.count("}") - bottom.count("{")  # one for each fraction that it stands in
    return f"{top}{partial}{bottom[: len(bottom) - closers]}{subscript}{'}' * closers}"


def _unbold(match):
    return rf"\mathrm{{{match[1]}}}" if re.fullmatch(r"\w\w+", match[1]) else match[1]


class Evaluation:
    """One side of a chain. `known` maps a symbol to its value and whether that was rounded."""

    def __init__(self, known, index=None, first=1):
        self.known, self.index, self.first = known, dict(index or {}), first
        self.symbolic = self.rounded = False

    def __call__(self, tree):
        return getattr(self, f"_{tree[0]}")(*tree[1:])

    def scalar(self, tree):
        if isinstance(value := self(tree), list):
            raise Unknown
        return value

    def name(self, text):
        """A symbol with the present values of i and j in its subscripts."""

        def fill(match):
            labels = [
                self.index.get(label, label)
                for label in re.findall(r"[^,]+" if "," in match[1] else ".", match[1])
            ]
            return "_{" + ("," if "," in match[1] or max(map(len, labels)) > 1 else "").join(labels) + "}"

        return re.sub(r"_\{([\dij,]+)\}", fill, text) if self.index else text

    def _number(self, text):
        return mp.mpf(text)

    def _symbol(self, text):
        if text == "e" and text not in self.known:
            return mp.e + 0
        self.symbolic, text = True, self.name(text)
        if (
            text not in self.known
            and (picked := re.fullmatch(r"(.*)_\{(\w)\}", text))
            and picked[2] in self.known
        ):
            text = f"{picked[1]}_{{{int(self.known[picked[2]][0])}}}"
        if text not in self.known:
            raise Unknown
        value, rounded = self.known[text]
        self.rounded |= rounded
        return value

    def _bracket(self, tree):
        return self(tree)

    _struck = _general = _bracket

    def _neg(self, tree):
        return -self.scalar(tree)

    def _add(self, *terms):
        return add(*map(self._term, terms))

    def _term(self, tree):
        inner = tree[1] if tree[0] == "neg" else tree
        if inner[0] == "struck" and not has_symbols(inner):
            assert not self.scalar(inner), "a struck-out term is not zero"
        return self.scalar(tree)

    def _mul(self, *factors):
        values, error = [], None
        for factor in factors:
            try:
                values.append(self.scalar(factor))
            except Undefined as undefined:
                error = undefined
        if error and all(values):  # 0 · ln 0 is 0
            raise error
        return prod(values)

    _odot = _mul

    def _div(self, top, bottom):
        above, below = self.scalar(top), self.scalar(bottom)
        return divide(above, below) if above else above  # a slope of 0/0 is a term with a factor of zero

    def _pow(self, base, exponent):
        return power(self.scalar(base), self.scalar(exponent))

    def _call(self, function, *args):
        values = list(map(self.scalar, args))
        if function in ("argmax", "argmin") and len(values) > 1:
            best = MORE_FUNCTIONS[function[3:]](*values)
            return mp.mpf(self.first + [same(value, best) for value in values].index(True))
        if function == "relu'" and values[0]:  # at 0 it is the course's choice
            return mp.mpf(values[0] > 0)
        if function not in MORE_FUNCTIONS:
            raise Unknown
        return MORE_FUNCTIONS[function](*values)

    def _compare(self, relations, *sides):
        values = list(map(self.scalar, sides))
        return mp.mpf(all(map(holds, relations, values, values[1:])))

    def _and(self, a, b):
        return self(a) and self(b)

    def _or(self, a, b):
        return self(a) or self(b)

    def _not(self, tree):
        return mp.mpf(not self(tree))

    def _cases(self, *cases):
        return self(next(value for value, test in cases if self.scalar(test)))

    def _list(self, items):
        return [[self.scalar(item)] for item in items]

    def _array(self, rows):
        return [[self.scalar(cell) for cell in row] for row in rows]

    def _labelled(self, label, tree):
        if label == r"^\top" and isinstance(rows := self(tree), list):
            return rows if len(rows[0]) == 1 else [list(column) for column in zip(*rows, strict=True)]
        raise Unknown

    def _big(self, operation, letters, term):
        letters, outer, items = letters.split(","), self.index, []
        if operation not in _BIG or len(letters) not in _MOST_ENTRIES:
            raise Unknown
        most = _MOST_ENTRIES[len(letters)]
        for labels in product(map(str, range(most)), repeat=len(letters)):
            self.index = outer | dict(zip(letters, labels, strict=True))
            try:
                items.append(self.scalar(term))
            except Unknown:
                if items and len(letters) == 1:
                    break
                continue
            if str(most - 1) in labels:  # no end in sight
                items = []
                break
        self.index = outer
        if not items:
            raise Unknown
        return _BIG[operation](items)


def has_symbols(tree):
    if tree[:1] == ("big",) or tree[:2] in (("call", "onehot"), ("call", "relu'")):
        return True
    if tree[:1] == ("symbol",):
        return tree[1] != "e"
    return any(has_symbols(part) for part in tree if isinstance(part, tuple))
