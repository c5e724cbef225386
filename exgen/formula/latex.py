"""A tree as LaTeX, bracketed and spaced as a teacher writes it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from exgen.formula import orientation
from exgen.formula.evaluate import BY_DETERMINANT
from exgen.formula.functions import FUNCTIONS, STEPS
from exgen.formula.indexed import (
    BIG_SIGNS,
    entrywise,
    is_along_an_axis,
    is_stretched,
    needs_entries,
    summation,
)
from exgen.formula.notation import Symbol
from exgen.formula.printed import literal
from exgen.formula.tree import (
    COMPARISONS,
    ONE,
    REDUCTIONS,
    TESTS,
    WINDOWS,
    ZERO,
    Index,
    Node,
    Shape,
    constant,
    number,
    owner,
    position,
    walk,
)

LOGIC, TEST, SUM, SIGN, PRODUCT, CALL, POWER, ATOM = range(8)
Piece = tuple[str, int]  # LaTeX, and how tightly it binds

_RELATIONS = {"lt": "<", "le": r"\le", "gt": ">", "ge": r"\ge", "eq": "=", "ne": r"\ne"}
# A slot stands for a number that is filled in later; its form decides where brackets go.
_SLOTS = {"digits": ATOM, "fraction": POWER, "scientific": SIGN, "near-one": SUM}
_TALL = re.compile(r"\\(frac|sum|prod|begin|left)|\x02")


def fence(tex: str, left: str = "(", right: str = ")") -> str:
    if _TALL.search(tex):
        return rf"\left{left} {tex} \right{right}"
    return f"{left} {tex} {right}" if left.startswith("\\") else f"{left}{tex}{right}"


def matrix(rows: list[list[str]]) -> str:
    gap = r" \\[6pt] " if any(r"\frac" in cell for row in rows for cell in row) else r" \\ "
    return rf"\begin{{bmatrix}} {gap.join(' & '.join(row) for row in rows)} \end{{bmatrix}}"


@dataclass(frozen=True, eq=False)
class Printer:
    symbol: Callable[[str], Symbol]
    rows: bool = False  # whether vectors are rows
    first: int = 1  # the number of the first entry
    e_is_taken: bool = False  # then exp(x) is not written as a power of e
    lists: bool = False  # with no matrix about, a vector is a list in brackets, which takes less room
    # Every variant asks again, and so may each level of a nested formula.
    _pieces: dict[Node, Piece] = field(default_factory=dict, init=False)
    _keys: dict[str, str] = field(default_factory=dict, init=False)
    memo: dict[object, Any] = field(default_factory=dict, init=False)

    def __call__(self, node: Node) -> str:
        return self.piece(node)[0]

    def key(self, key: str) -> str:
        if key not in self._keys:
            symbol = self.symbol(owner(key))
            self._keys[key] = symbol.entry(self.subscripts(position(key)[: 1 if symbol.column else 2]))
        return self._keys[key]

    def subscripts(self, index: Index) -> str:
        labels = [str(i + self.first) for i in index]
        return ("," if any(len(label) > 1 for label in labels) else "").join(labels)

    def array(self, cells: list[str], shape: tuple[int, ...], inline: bool = False) -> str:
        if not shape:
            return cells[0]
        if len(shape) == 1 and (self.lists or inline):
            return fence(", ".join(cells)) + ("" if self.lists or self.rows else r"^\top")
        width = shape[1] if len(shape) == 2 else len(cells) if self.rows else 1
        return matrix([cells[i : i + width] for i in range(0, len(cells), width)])

    def piece(self, node: Node) -> Piece:
        if (known := self._pieces.get(node)) is None:
            known = self._pieces[node] = self._new_piece(node)
        return known

    def _new_piece(self, node: Node) -> Piece:
        op = node.op
        if needs_entries(node):
            return f"{fence(self(entrywise(node, 'ij')), '[', ']')}_{{ij}}", ATOM
        if op in FUNCTIONS or op in STEPS:
            return self._function(node)
        if op in COMPARISONS:
            return f" {_RELATIONS[op]} ".join(self.operand(arg, SUM) for arg in node.args), TEST
        if op in REDUCTIONS:
            return self._reduction(node)
        if op in WINDOWS or not hasattr(self, f"_{op}"):
            return self._named(node)
        result: Piece = getattr(self, f"_{op}")(node)
        return result

    def operand(self, node: Node, tightness: int) -> str:
        if node.op == "struck":  # the brackets are struck out with it
            return rf"\cancel{{{self.operand(node.args[0], tightness)}}}"
        tex, binds = self.piece(node)
        if node.op in TESTS and not needs_entries(node):
            return rf"\mathbf{{1}}{fence(tex, '[', ']')}"
        return fence(tex) if binds < tightness else tex

    def _num(self, node: Node) -> Piece:
        shown = literal(node.value)
        return shown.unsigned, _SLOTS[shown.form]

    def _pi(self, node: Node) -> Piece:
        return r"\pi", ATOM

    def _slot(self, node: Node) -> Piece:
        place, form = node.value
        return ("\x02" if form == "fraction" else "") + f"\x00{place}\x01", _SLOTS[form]

    def _name(self, node: Node) -> Piece:
        binds = self.symbol(node.value).binds if not position(node.value) else None
        return self._symbol(self.key(node.value)) if binds is None else (self.key(node.value), binds)

    def _tex(self, node: Node) -> Piece:
        return node.value, POWER

    def _entry(self, node: Node) -> Piece:
        array = node.args[0]
        if array.op == "name":
            return self._symbol(self.symbol(array.value).entry(node.value))
        return f"{fence(self(array))}_{{{node.value}}}", ATOM

    def _symbol(self, tex: str) -> Piece:
        bare = tex
        while (inner := re.sub(r"\{[^{}]*\}", "", bare)) != bare:
            bare = inner
        if re.search(r"[+-]", bare):
            return tex, SUM
        return tex, POWER if re.search(r"\^|'|\\frac", bare) else ATOM

    def _neg(self, node: Node) -> Piece:
        if node.args[0] == ZERO:
            return "0", ATOM
        tex = self._unsigned(node.args[0])
        return f"-{fence(tex) if re.match(r'0[ ^]', tex) else tex}", SIGN

    def _unsigned(self, node: Node) -> str:
        """What may follow a sign."""
        return fence(self(node)) if node.op == "neg" else self.operand(node, SIGN)

    def _add(self, node: Node) -> Piece:
        head, *rest = (_filling(term, node.shape) if is_stretched(term, node) else term for term in node.args)
        terms = [
            f"- {self._unsigned(term.args[0])}" if term.op == "neg" else f"+ {self._unsigned(term)}"
            for term in rest
        ]
        return " ".join([self.operand(head, SIGN), *terms]), SUM

    def _mul(self, node: Node) -> Piece:
        arrays = sum(bool(arg.shape) for arg in node.args)
        # Beside another array, a matrix product keeps its brackets: (Wx) ⊙ m, and (aᵀb)a.
        texs = [
            self.operand(arg, CALL if arrays > bool(arg.shape) and _is_product(arg) else PRODUCT)
            for arg in node.args
        ]
        for i, arg in enumerate(node.args):
            if (
                i
                and arg.op in ("slot", "num")
                and re.match(r"\((-|[\d.\x00\x01]+\)$)", texs[i - 1])
                and not _opens(texs[i])
            ):
                texs[i] = fence(texs[i])  # (-2)(3)
            elif i < len(texs) - 1 and _is_open_ended(arg):
                texs[i] = fence(texs[i])  # (ln x)y
        joined = texs[0]
        for i, (left, right) in enumerate(pairwise(texs), 1):
            if node.args[i].shape and any(arg.shape for arg in node.args[:i]):
                joined += rf" \odot {right}"
            else:
                gap = "" if _opens(right) else r"\," if right.startswith(r"\mathrm") else " "
                joined += (r" \cdot " if _needs_dot(left, right) else gap) + right
        return joined, PRODUCT

    def _div(self, node: Node) -> Piece:
        top, bottom = node.args
        if top.op == bottom.op == "name" and all(self(side).startswith(r"\frac") for side in node.args):
            return rf"{self(top)} \Big/ {self(bottom)}", SIGN
        if top.op == "add" and len(top.args) > 4 and bottom.op != "add":  # so that the line can break
            return rf"\frac{{1}}{{{self(bottom)}}}{fence(self(top))}", PRODUCT
        if top.op == "array" or (node.value == BY_DETERMINANT and top.shape):
            return rf"\frac{{1}}{{{self(bottom)}}} {self(top)}", PRODUCT
        return rf"\frac{{{self.operand(top, SUM)}}}{{{self.operand(bottom, SUM)}}}", POWER

    def _pow(self, node: Node) -> Piece:
        base, exponent = node.args
        if exponent == ONE and base.op in ("name", "slot"):
            return self.piece(base)
        return f"{self.operand(base, ATOM)}^{{{self._exponent(exponent)}}}", POWER

    def _exponent(self, node: Node) -> str:
        if node.op == "neg" and node.args[0].op == "div":
            tex = self._exponent(node.args[0])
            return f"-{fence(tex) if tex.startswith('-') else tex}"
        if node.op == "div":
            top, bottom = node.args
            if top.op == "neg" and top.args[0].op != "neg":
                return f"-{self._exponent(node._replace(args=(top.args[0], bottom)))}"
            return "/".join(self.operand(arg, POWER if arg.op == "pow" else ATOM) for arg in node.args)
        return self.operand(node, SUM)

    def _function(self, node: Node) -> Piece:
        (argument,) = node.args
        tex = self.operand(argument, SUM)
        if node.op == "exp" and not self.e_is_taken:
            if argument == ONE:
                return "e", ATOM
            if not _TALL.search(exponent := self._exponent(argument)):
                return f"e^{{{exponent}}}", POWER
        before, after = (FUNCTIONS[node.op].tex if node.op in FUNCTIONS else STEPS[node.op][0]).split("#")
        if not after:
            return (f"{before} {tex}" if _trails(node) else before + fence(tex)), CALL
        if after == ")":
            return before[:-1] + fence(tex), CALL
        return (f"{before}{tex}}}", POWER) if after == "}" else (fence(tex, before, after), ATOM)

    def _named(self, node: Node) -> Piece:
        if node.op == "conv":
            return r" \ast ".join(self.operand(arg, POWER) for arg in node.args), SIGN
        label = rf"\{node.op}" if node.op in ("max", "min") else rf"\mathrm{{{node.op}}}"
        return label + fence(", ".join(self.operand(arg, SUM) for arg in node.args)), CALL

    def _if(self, node: Node) -> Piece:
        if node.args[1:] == (ONE, ZERO):
            return rf"\mathbf{{1}}{fence(self(node.args[0]), '[', ']')}", CALL
        rows = []
        while node.op == "if":
            test, value, node = node.args
            rows.append(rf"{self(value)} & \text{{if }} {self(test)}")
        rows.append(rf"{self(node)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", SUM

    def _and(self, node: Node) -> Piece:
        tests = node.args
        if node.op == "and" and all(
            a.op in COMPARISONS and a.args[1:] == b.args[:1] for a, b in pairwise(tests)
        ):
            rest = (f"{_RELATIONS[test.op]} {self.operand(test.args[1], SUM)}" for test in tests[1:])
            if tests[-1].op in COMPARISONS:
                return " ".join([self(tests[0]), *rest]), TEST  # 0 < w < 1
        pieces = [self.piece(arg) for arg in tests]
        return rf"\text{{ {node.op} }}".join(fence(t) if binds == LOGIC else t for t, binds in pieces), LOGIC

    _or = _and

    def _not(self, node: Node) -> Piece:
        return rf"\text{{not }}{fence(self(node.args[0]))}", TEST

    def _struck(self, node: Node) -> Piece:
        return self.operand(node, SUM), POWER

    def _matmul(self, node: Node) -> Piece:
        factors = [self.operand(factor, CALL) for factor in orientation.factors(node, self.rows)]
        return " ".join(factors), PRODUCT

    _outer = _matmul

    def _transpose(self, node: Node) -> Piece:
        return rf"{self.operand(node.args[0], ATOM)}^\top", POWER

    def _inv(self, node: Node) -> Piece:
        return f"{self.operand(node.args[0], ATOM)}^{{-1}}", POWER

    def _matpow(self, node: Node) -> Piece:
        return f"{self.operand(node.args[0], ATOM)}^{{{node.value}}}", POWER

    def _det(self, node: Node) -> Piece:
        return rf"\det{fence(self(node.args[0]))}", CALL

    def _column(self, node: Node) -> Piece:
        return self.piece(orientation.repeated(node))

    def _spread(self, node: Node) -> Piece:
        (inner,) = node.args
        if inner.op == "neg":
            return f"-{self._unsigned(node._replace(args=inner.args))}", SIGN
        if inner == ZERO or (inner == ONE and len(node.shape) < 2):
            return rf"\mathbf{{{self(inner)}}}", ATOM
        if len(node.shape) == 2 and (inner.shape or inner == ONE):
            return self.piece(orientation.repeated(inner))
        return rf"{self.operand(inner, SIGN)} \cdot {self(node._replace(args=(ONE,)))}", SIGN

    def _array(self, node: Node) -> Piece:
        if all(arg.op == "array" for arg in node.args):
            return matrix([[self(cell) for cell in row.args] for row in node.args]), ATOM
        if len(node.shape) == 2:
            return matrix(
                [[self(row if self.rows else Node("transpose", (row,)))] for row in node.args]
            ), ATOM
        return self.array([self(arg) for arg in node.args], node.shape), ATOM

    def _index(self, node: Node) -> Piece:
        if orientation.is_slice(node):
            return self.piece(*orientation.factors(node, self.rows))
        labels = [
            ":"
            if arg.op == "every"
            else self(arg if constant(arg) is None else number(arg.value - 1 + self.first))
            for arg in node.args[1:]
        ]
        labels += [":"] * (len(node.args[0].shape) - len(labels))
        joiner = "" if all(len(label) == 1 and label != ":" for label in labels) else ","
        return self._entry(Node("entry", node.args[:1], joiner.join(labels)))

    def _pick(self, node: Node) -> Piece:
        selector, *choices = node.args
        if set(choices) <= {ZERO, ONE} and choices.count(ONE) == 1:
            return rf"\mathbf{{1}}[{self(selector)} = {choices.index(ONE) + node.value}]", CALL
        return f"{fence(', '.join(map(self, choices)))}_{{{self(selector)}}}", ATOM

    def _which(self, node: Node) -> Piece:
        return self._named(Node(f"arg{node.args[0].op}", node.args[1:]))

    def _reduction(self, node: Node) -> Piece:
        array = node.args[0]
        if node.op in ("all", "any") and array.op in TESTS and not node.shape:
            letters = "ij"[: len(array.shape)]
            every = "every" if node.op == "all" else "some"
            return rf"{self(entrywise(array, letters))}\text{{ for {every} }}{','.join(letters)}", LOGIC
        if node.op not in BIG_SIGNS or not array.shape:
            return self._named(node)
        letter = "j" if node.value[0] == 0 else "i"
        tex, binds = self._over(summation(node, letter if node.shape else ""))
        return (f"{fence(tex, '[', ']')}_{{{letter}}}", ATOM) if node.shape else (tex, binds)

    def _over(self, node: Node) -> Piece:
        op, letters, count = node.value
        tex = f"{BIG_SIGNS[op]}_{{{letters}}} {self.operand(node.args[0], PRODUCT)}"
        return (rf"\frac{{1}}{{{count}}} {tex}" if op == "mean" else tex), PRODUCT

    def equation(self, left: Node, *forms: Node) -> list[str]:
        """Both sides, for a general entry if whole arrays would not say it: μⱼ = ⅓ Σᵢ Xᵢⱼ, or Vᵢⱼ = Gᵢⱼ²."""
        along = any(is_along_an_axis(node) for form in forms for node in walk(form))
        if left.shape and (along or any(map(needs_entries, forms))):
            letters = (
                "j" if len(left.shape) == 1 and forms[0].value == (0, False) else "ij"[: len(left.shape)]
            )
            return [self(entrywise(node, letters)) for node in (left, *forms)]
        return [self(node) for node in (left, *forms)]


def _filling(term: Node, shape: Shape) -> Node:
    """A term repeated to fill a matrix, with its sign kept in front."""
    if term.op == "neg":
        return Node("neg", (_filling(term.args[0], shape),), shape=shape)
    return Node("spread", (term,), shape, shape)


def _is_product(node: Node) -> bool:
    return _is_product(node.args[0]) if node.op == "struck" else node.op in ("matmul", "outer", "spread")


def _is_open_ended(node: Node) -> bool:
    """Whether a factor after it would seem to be part of it, as after ln x or Σ."""
    if node.op == "struck":
        return _is_open_ended(node.args[0])
    if node.op == "mul":
        return _is_open_ended(node.args[-1])
    return _trails(node) or node.op in REDUCTIONS or node.op == "over"


def _trails(node: Node) -> bool:
    """Whether this is a logarithm with no brackets, as in ln p."""
    if node.op not in ("ln", "log2", "log10"):
        return False
    argument = node.args[0]
    if argument.op == "num":
        return literal(argument.value).form == "digits"
    return argument.op in ("name", "entry", "index") or (
        argument.op == "slot" and argument.value[1] == "digits"
    )


def _opens(tex: str) -> bool:
    return tex.startswith(("(", r"\left("))


def _needs_dot(left: str, right: str) -> bool:
    if r"\partial" in left or r"\partial" in right or r"\cancel" in left + right:
        return True
    if re.match(r"[\d\x00\x02]|\\frac|\\mathbf\{1\}", right) or left in ("0", "1"):
        return True
    words = r"\\(mathrm|text|mathbf)\{\w\w[^(]*$"
    if re.match(words, left) or re.match(words, right):
        return True
    return left.endswith("\x01") and not _opens(right)
