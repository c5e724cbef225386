"""The model: every named value, the author's and the derived, in an order that can be computed."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from exgen.errors import ExgenError
from exgen.formula import matrices
from exgen.formula.evaluate import Line, make_line
from exgen.formula.lower import QUIET, lower
from exgen.formula.notation import Symbol, custom, guess
from exgen.formula.shapes import ELEMENTWISE, broadcast, build, describe, total
from exgen.formula.tree import (
    ZERO,
    Node,
    Shape,
    entry_keys,
    name,
    names,
    number,
    owner,
    position,
    rewrite,
    size,
    walk,
)

MAX_QUANTITIES, MAX_OPERATIONS = 2000, 100_000
SHIFT_ABOVE = 20  # softmax subtracts the largest logit once any is this large
INVERSE_LETTERS = "vmbq"

Patch = Mapping[str, Callable[[Node], Node]]
Role = Literal["given", "formula", "inner", "shift", "inverting", "local", "gradient", "unlettered"]
IN_STEPS = ("softmax", "inv", "matpow")  # functions that are worked by hand in several lines


@dataclass(frozen=True)
class Quantity:
    """`formula` gives the value, and is None for a drawn given."""

    name: str
    shape: Shape
    role: Role
    symbol: Symbol | None = None  # None prints as its formula
    formula: Node | None = None
    defining_formula: Node | None = None
    pinned: bool = False  # its value does not come from its defining formula
    origin: str = ""  # the author's name for it, or for the formula it is part of
    call: Node | None = None  # the function that `formula` is the last step of, such as inv(A)

    @cached_property
    def node(self) -> Node:
        return name(self.name, self.shape)

    @cached_property
    def keys(self) -> list[str]:
        return entry_keys(self.name, self.shape)

    @property
    def formula_to_differentiate(self) -> Node | None:
        return self.defining_formula or (None if self.role == "given" else self.formula)

    @cached_property
    def entrywise(self) -> bool:
        """Whether each entry comes from the same entry of its inputs."""
        return self.formula is not None and all(n.op in ELEMENTWISE or not n.args for n in walk(self.formula))

    @cached_property
    def gradient_inputs(self) -> list[str]:
        return _arrays(self.formula_to_differentiate)

    @cached_property
    def value_inputs(self) -> list[str]:
        return [] if self.role == "given" else _arrays(self.formula)


def _arrays(formula: Node | None) -> list[str]:
    return list(dict.fromkeys(map(owner, names(formula)))) if formula else []


class Model(dict[str, Quantity]):
    def __init__(self, taken: Iterable[str], patch: Patch) -> None:
        super().__init__()
        self.patch = patch
        self.origin = ""  # the formula being read, which any new inner name belongs to
        self.one_hot: set[str] = set()  # the givens that have a single 1 in each row
        self._taken = set(taken)
        self._inner: dict[tuple[Node, Role], Node] = {}
        self._terms: dict[Node, Node] = {}
        self._lines: dict[str, Line] = {}
        self._place: dict[str, int] = {}
        self._operations = 0

    def add(self, quantity: Quantity) -> Node:
        if len(self) >= MAX_QUANTITIES:
            raise ExgenError(f"the working has over {MAX_QUANTITIES} named values", "Split the question.")
        if quantity.formula and quantity.name in self.patch:
            changed = widened(self.patch[quantity.name](quantity.formula), quantity.shape)
            quantity = replace(quantity, formula=changed, defining_formula=None)
            if lost := [used for used in quantity.value_inputs if used not in self]:
                raise ExgenError(
                    f"the change needs {lost[0]}, which it has itself removed", "Make it in one place."
                )
        if quantity.formula and quantity.formula.op in IN_STEPS:
            quantity = self._in_steps(quantity, quantity.formula)
        if quantity.formula and not quantity.defining_formula and quantity.role != "given":
            law = self._with_terms(quantity.formula)
            quantity = replace(quantity, defining_formula=law) if law != quantity.formula else quantity
        self[quantity.name], self._place[quantity.name] = quantity, len(self)
        return quantity.node

    def terms(self, formula: Node, letters: str) -> Node:
        """Name the terms of a sum so as to list their values. The calculus still sees the sum as written."""
        named = self.named(formula, letters)
        if named != formula and formula.op != "softmax":
            self._terms[named] = self._with_terms(formula)
        return named

    def _with_terms(self, formula: Node) -> Node:
        return rewrite(formula, lambda node: self._terms.get(node, node) if node.op == "name" else node)

    def named(self, formula: Node, letters: str = "uvsqr", role: Role = "inner") -> Node:
        """Give part of a formula a name, so that it gets a line of its own. A power such as A² needs no letter."""
        if formula.op == "name":
            return formula
        if (formula, role) not in self._inner:
            key = f"#{len(self._inner)}"
            self._inner[formula, role] = name(key, formula.shape)
            symbol = (
                None
                if role == "unlettered" or formula.op == "matpow"
                else self._fresh(letters, formula.shape)
            )
            self.add(Quantity(key, formula.shape, role, symbol, formula, origin=self.origin))
        return self._inner[formula, role]

    def _fresh(self, letters: str, shape: Shape) -> Symbol:
        words = ["ell" if letter == "ℓ" else letter for letter in letters]
        if len(shape) == 2:
            words = [word.upper() for word in words if word != "ell"]
        numbered = (f"{words[0]}{k}" for k in range(2, MAX_QUANTITIES + 3))
        word = next(word for group in (words, numbered) for word in group if word not in self._taken)
        self._taken.add(word)
        return custom(r"\ell") if word == "ell" and not shape else guess(word, shape)

    def _in_steps(self, quantity: Quantity, call: Node) -> Quantity:
        """A power's gradient goes back through its products. The others have a rule of their own."""
        if call.op == "matpow":
            return replace(quantity, formula=self._power(call.args[0], call.value), call=call)
        formula = self._softmax(call.args[0]) if call.op == "softmax" else self._inverse(call.args[0])
        return replace(quantity, formula=formula, defining_formula=call, call=call)

    def _power(self, matrix: Node, power: int) -> Node:
        if power == 0:
            return matrices.identity(matrix.shape[0])
        if power < 0:
            matrix = self.named(build("inv", matrix), INVERSE_LETTERS)
        return build("matmul", *(self.named(matrices.raised(matrix, k)) for k in matrices.halves(abs(power))))

    def _inverse(self, matrix: Node) -> Node:
        """The adjugate over the determinant. Past 2×2, both come from a matrix of cofactors."""
        rows, places = matrices.entries(matrix), range(matrix.shape[0])
        if len(rows) <= 2:
            adjugate = matrices.from_rows([[matrices.cofactor(rows, j, i) for j in places] for i in places])
            expansion = matrices.determinant(rows)
        else:
            formula = matrices.from_rows([[matrices.cofactor(rows, i, j) for j in places] for i in places])
            cofactors = self._inverting(build("cofactors", matrix), formula)
            adjugate, first_row = build("transpose", cofactors), matrices.entries(cofactors)[0]
            expansion = total(build("mul", *pair) for pair in zip(rows[0], first_row, strict=True))
        return matrices.over_determinant(adjugate, self._inverting(build("det", matrix), expansion))

    def _inverting(self, call: Node, formula: Node) -> Node:
        """Name a determinant, which needs no letter, or a matrix of cofactors."""
        if (call, "inverting") not in self._inner:
            key, shape = f"#{len(self._inner)}", call.shape
            symbol = self._fresh("ckm", shape) if shape else None
            quantity = Quantity(key, shape, "inverting", symbol, formula, origin=self.origin, call=call)
            self._inner[call, "inverting"] = self.add(quantity)
        return self._inner[call, "inverting"]

    def _softmax(self, logits: Node) -> Node:
        """Softmax as it is done by hand: exponentiate, add up, divide."""
        rows = (1, True) if len(logits.shape) == 2 else (None, False)
        huge = build("gt", build("largest", build("abs", logits), value=(None, False)), number(SHIFT_ABOVE))
        shift = self.named(
            build("if", huge, build("largest", logits, value=rows), ZERO, value=QUIET), "mcMk", "shift"
        )
        shifted = build("exp", build("add", logits, build("neg", shift)))
        powers = self.named(build("if", build("eq", shift, ZERO), build("exp", logits), shifted, value=QUIET))
        return build("div", powers, self.named(build("sum", powers, value=rows), "STRQ"))

    def ancestors(self, starts: Iterable[str], of: Callable[[Quantity], list[str]]) -> list[str]:
        """These names and all that they come from, in computing order."""
        found, stack = set(), list(starts)
        while stack:
            if (current := stack.pop()) not in found:
                found.add(current)
                stack += of(self[current])
        return sorted(found, key=self._place.__getitem__)

    def between(self, start: str, end: str) -> list[str]:
        """The names on some path from `start` to `end`, both included; none if there is no path."""
        reached = {}
        for current in self.ancestors([end], lambda quantity: quantity.gradient_inputs):
            if current == start or any(source in reached for source in self[current].gradient_inputs):
                reached[current] = True
        return list(reached)

    def line(self, key: str) -> Line | None:
        if key not in self._lines:
            formula = self[owner(key)].formula
            if formula is None:
                return None
            self._lines[key] = make_line(key, lower(formula, position(key)))
            self._operations += size(self._lines[key].formula)
            if self._operations > MAX_OPERATIONS:
                raise ExgenError(f"the working has over {MAX_OPERATIONS:,} operations", "Use smaller arrays.")
        return self._lines[key]

    def worked(self, key: str) -> Line | None:
        """A line of the working. A given has none, even if it was computed."""
        return None if self[owner(key)].role == "given" else self.line(key)

    def lines(self, keys: Iterable[str], source: Callable[[str], Line | None] | None = None) -> list[Line]:
        """The scalar lines that these entries need, and no others, in computing order."""
        found: dict[str, Line] = {}
        stack = list(keys)
        while stack:
            if (key := stack.pop()) not in found and (line := (source or self.line)(key)):
                found[key] = line
                stack += line.inputs
        return sorted(found.values(), key=lambda line: (self._place[owner(line.key)], position(line.key)))


def widened(formula: Node, shape: Shape) -> Node:
    """A formula repeated to fill a shape."""
    if formula.shape == shape:
        return formula
    if broadcast(formula.shape, shape) != shape:
        raise ExgenError(
            f"this gives {describe(formula.shape)} where {describe(shape)} belongs", "Make the shapes agree."
        )
    return build("spread", formula, value=shape)
