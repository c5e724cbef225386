"""A calculator on mpmath. It is independent of exgen's numbers, its rounding and its parser."""

import ast
import operator
import re
from functools import reduce

import mpmath

mp = mpmath.mp.clone()
mp.dps = 400
_NOISE = mp.mpf(10) ** -340


class Undefined(ArithmeticError):
    """A calculator would show an error."""


def same(a, b, noise=_NOISE):
    return abs(a - b) <= noise * max(1, abs(a), abs(b))


def floor(x, noise=_NOISE):
    return mp.nint(x) if same(x, mp.nint(x), noise) else mp.floor(x)


def rounded(x, places, noise=_NOISE):
    """Once, ties away from zero."""
    scale = mp.mpf(10) ** places
    return mp.sign(x) * floor(abs(x) * scale + 0.5, noise) / scale


def to_figures(x, figures, noise=_NOISE):
    return rounded(x, figures - 1 - int(floor(mp.log10(abs(x)), noise)), noise) if x else x


def places_of(text):
    return len(text.partition(".")[2])


def rounds_to(value, text, noise=_NOISE):
    """In a whole number such as 1200, the last zeros may only hold places."""
    zeros = len(text) - len(text.rstrip("0")) if "." not in text and int(text) else 0
    places = range(places_of(text) - zeros, places_of(text) + 1)
    return any(same(rounded(value, p, noise), mp.mpf(text)) for p in places)


def add(*terms):
    total = mp.fsum(terms)
    return total if abs(total) > _NOISE * max(map(abs, terms)) else mp.zero


def divide(a, b):
    if not b:
        raise Undefined("division by zero")
    return a / b


def power(a, b):
    b = mp.nint(b) if same(b, mp.nint(b)) else b
    if (a < 0 and b != mp.nint(b)) or (not a and b < 0):
        raise Undefined("no such power")
    return a**b


def ln(x):
    if x <= 0:
        raise Undefined("no such logarithm")
    return mp.zero if same(x, 1) else mp.ln(x)


FUNCTIONS = {
    "ln": ln,
    "log2": lambda x: ln(x) / mp.ln2,
    "exp": mp.exp,
    "sqrt": lambda x: power(x, mp.mpf(0.5)),
    "abs": abs,
    "sigmoid": lambda x: 1 / (1 + mp.exp(-x)),
    "tanh": mp.tanh,
    "relu": lambda x: max(x, mp.zero),
    "max": lambda *items: max(items),
    "min": lambda *items: min(items),
    "floor": floor,
    "ceil": lambda x: -floor(-x),
}
MORE_FUNCTIONS = FUNCTIONS | {
    "log10": lambda x: ln(x) / mp.ln10,
    "cosh": mp.cosh,
    "sinh": mp.sinh,
    "softplus": lambda x: mp.ln(1 + mp.exp(x)),
    "sign": mp.sign,
}
_OPERATORS = {
    ast.Add: add,
    ast.Sub: lambda a, b: add(a, -b),
    ast.Mult: operator.mul,
    ast.Div: divide,
    ast.Pow: power,
}
_NUMBER = r"\d+(?:\.\d+)?"


def calculate(calc, functions=FUNCTIONS):
    """The value of a JSON line's `calc`. Anything outside its grammar is an error."""
    words = "|".join(sorted(functions, key=len, reverse=True))
    assert re.fullmatch(rf"(?:(?:{words})\(|[\d.+\-*/^(), ])+", calc), f"outside the grammar: {calc}"
    assert not re.search(r"[-+*/^]\s*[-+*]", calc), f"two signs meet: {calc}"
    quoted = re.sub(rf"(?<![a-z\d]){_NUMBER}", r"'\g<0>'", calc).replace("^", "**")

    def value(node):
        match node:
            case ast.Constant(str(text)):
                return mp.mpf(text)
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp():
                steps = []  # a loop, since a long sum is a deep tree
                while isinstance(node, ast.BinOp):
                    steps.append((_OPERATORS[type(node.op)], value(node.right)))
                    node = node.left
                return reduce(lambda left, step: step[0](left, step[1]), reversed(steps), value(node))
            case ast.Call(ast.Name(function), args):
                return functions[function](*map(value, args))
        raise AssertionError(f"outside the grammar: {calc}")

    return value(ast.parse(quoted, mode="eval").body)


def check_lines(variant):
    """Retype every line of a JSON variant, and return how many there are."""
    for line in variant["lines"]:
        value, result = calculate(line["calc"]), line["result"]
        assert not re.fullmatch(r"-[0.]+", result), f"negative zero: {line}"
        if line["relation"] == "=":
            assert re.fullmatch(rf"-?(?:{_NUMBER}|\d+/\d+)", result), f"outside the grammar: {line}"
            assert same(value, calculate(result)), f"false line: {line}"
        else:
            assert line["relation"] == "≈", f"outside the grammar: {line}"
            assert re.fullmatch(f"-?{_NUMBER}", result), f"outside the grammar: {line}"
            assert rounds_to(value, result), f"false line: {line}"
    return len(variant["lines"])
