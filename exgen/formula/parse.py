"""Formula text to a tree. Python's parser finds the structure; nothing is ever run."""

import ast
import re
from functools import lru_cache

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.options import Call
from exgen.formula.tree import EVERY, Node, constant_named, name, number, rewrite

MAX_LENGTH, MAX_DEPTH = 2000, 40

_TOKEN = re.compile(r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|[^\W\d]\w*")
_TYPED = str.maketrans(
    {
        "^": "**",
        "−": "-",
        "–": "-",
        "×": "*",
        "·": "*",
        "≤": "<=",
        "≥": ">=",
        "≠": "!=",
        "²": "**2",
        "³": "**3",
    }
)
_KEYWORDS = {"if", "else", "and", "or", "not"}
_OPERATORS: dict[type, str] = {
    ast.Div: "div",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.And: "and",
    ast.Or: "or",
}


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    """A tree with no shapes yet. A function is not yet looked up: it is a call, with a `Call` as its options."""
    if len(text) > MAX_LENGTH:
        raise ExgenError(f"the formula is over {MAX_LENGTH} characters long", "Split it into named formulas.")
    tokens: list[Node] = []

    # Tokens are swapped for neutral ones, so that `lambda` is a name and 0.1 is exactly a tenth.
    def hide(match: re.Match[str]) -> str:
        if match[0] in _KEYWORDS:
            return match[0]
        tokens.append(_number(match[0]) if match["number"] else name(match[0]))
        return f" _{len(tokens) - 1} "

    source = " ".join(_TOKEN.sub(hide, text.translate(_TYPED)).split())
    try:
        if stray := re.search(r"[^\w\s+\-*/@<>=!()\[\],:]", source):
            raise SyntaxError(stray[0])
        return _Reader(tokens).read(ast.parse(source, mode="eval").body, 0)
    except (SyntaxError, RecursionError, MemoryError) as error:
        if not isinstance(error, SyntaxError) or "nested" in str(error):
            raise _too_deep() from None
        raise ExgenError(f"cannot read the formula '{text}'", _advice(text)) from None


def call(function: str, *args: Node) -> Node:
    return Node("call", args, Call(function))


def instantiate(formula: str, **values: Node) -> Node:
    """One of the engine's own scalar formulas, with trees in place of its names."""

    def fill(node: Node) -> Node:
        if node.is_call:
            return Node(node.options.function, node.args)
        if node.is_name:
            return constant_named(node.value) or values[node.value]
        return node

    return rewrite(parse(formula), fill)


def _number(text: str) -> Node:
    if len(text) > 60 or abs(int(text.lower().partition("e")[2] or 0)) > 300:
        raise ExgenError(f"the number {text[:20]} is out of range", "Use up to 60 digits, within 10^±300.")
    digits, _, exponent = text.lower().partition("e")
    whole, _, fraction = digits.partition(".")
    return number(int(whole + fraction) * mpq(10) ** (int(exponent or 0) - len(fraction)))


def _too_deep() -> ExgenError:
    return ExgenError(f"the formula is nested over {MAX_DEPTH} deep", "Split it into named formulas.")


def _advice(text: str) -> str:
    if "\\" in text or "{" in text:
        return "Formulas are plain text, not LaTeX: write a/b, x^2, ln(p)."
    if text.count("(") != text.count(")") or text.count("[") != text.count("]"):
        return "A bracket is not matched."
    if re.search(r"(?<![=<>!])=(?!=)", text):
        return "Give only the right-hand side; to compare, write ==."
    if re.search(r"\d,\d", text):
        return "Write decimals with a point: 0.5."
    if " if " in text and " else " not in text:
        return "A conditional reads: a if condition else b."
    return "Use numbers, names, + - * / ^ @ and functions; write every product with *, as in 2*x."


class _Reader:
    def __init__(self, tokens: list[Node]) -> None:
        self.tokens = tokens

    def token(self, hidden: str) -> Node:
        return self.tokens[int(hidden[1:])]

    def read(self, tree: ast.expr, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise _too_deep()

        def each(*trees: ast.expr) -> tuple[Node, ...]:
            return tuple(self.read(item, depth + 1) for item in trees)

        match tree:
            case ast.Name(hidden):
                return self.token(hidden)
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                terms = [(each(term)[0], op) for term, op in _chain(tree, (ast.Add, ast.Sub))]
                return Node("add", tuple(Node("neg", (t,)) if op is ast.Sub else t for t, op in terms))
            case ast.BinOp(op=ast.Mult()):
                return _signed("mul", each(*(factor for factor, _ in _chain(tree, (ast.Mult,)))))
            case ast.BinOp(left, ast.Div() | ast.MatMult() as op, right):
                return _signed(_OPERATORS[type(op)], each(left, right))
            case ast.BinOp(left, ast.Pow(), right):
                return Node("pow", each(left, right))
            case ast.UnaryOp(ast.UAdd(), operand):
                return each(operand)[0]
            case ast.UnaryOp(ast.USub() | ast.Not() as sign, operand):
                return Node("neg" if isinstance(sign, ast.USub) else "not", each(operand))
            case ast.Compare(left, ops, rest) if all(type(op) in _OPERATORS for op in ops):
                sides = each(left, *rest)
                tests = tuple(Node(_OPERATORS[type(op)], sides[i : i + 2]) for i, op in enumerate(ops))
                return tests[0] if len(tests) == 1 else Node("and", tests)
            case ast.BoolOp(joiner, values):
                return Node(_OPERATORS[type(joiner)], each(*values))
            case ast.IfExp(test, body, otherwise):
                return Node("if", each(test, body, otherwise))
            case ast.List(items) if items:
                return Node("array", each(*items))
            case ast.Subscript(array, subscript):
                return Node(
                    "index",
                    each(array, *(subscript.elts if isinstance(subscript, ast.Tuple) else [subscript])),
                )
            case ast.Slice(None, None, None):
                return EVERY
            case ast.Call(ast.Name(hidden), args, keywords) if all(k.arg for k in keywords):
                if self.token(hidden).is_name:
                    labels = tuple(str(self.token(k.arg or "").value) for k in keywords)
                    operands = each(*args, *(k.value for k in keywords))
                    return Node("call", operands, Call(self.token(hidden).value, labels))
        raise SyntaxError


def _chain(tree: ast.expr, ops: tuple[type, ...]) -> list[tuple[ast.expr, type]]:
    """The terms of a + b − c with the operator before each. A bracketed (a + b) on the left stays whole."""
    terms: list[tuple[ast.expr, type]] = []
    start = tree.col_offset
    while isinstance(tree, ast.BinOp) and isinstance(tree.op, ops) and tree.col_offset == start:
        terms.append((tree.right, type(tree.op)))
        tree = tree.left
    return [(tree, ops[0]), *reversed(terms)]


def _signed(op: str, args: tuple[Node, ...]) -> Node:
    """Python reads -a*b as (-a)*b, where a reader sees -(ab)."""
    if args[0].is_negation:
        return Node("neg", (Node(op, (args[0].args[0], *args[1:])),))
    return Node(op, args)
