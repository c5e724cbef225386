"""Trees to SymPy and back, keeping the author's brackets and order of terms."""

from functools import cache
from typing import Any

import sympy
from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.evaluate import DERIVED, calculator
from exgen.formula.functions import FUNCTIONS, STEPS
from exgen.formula.numbers import exact_places, precisely
from exgen.formula.parse import instantiate
from exgen.formula.tree import ONE, PI, ZERO, Node, name, number

Expr = Any
_MOST_BITS = 1000  # of a power that is multiplied out
_NATIVE = {"ln": sympy.log} | {op: getattr(sympy, op) for op in ("exp", "tanh", "cosh", "sinh", "sin", "cos")}
_NATIVE_NAMES = {function: op for op, function in _NATIVE.items()}


def _function(label: str, **methods: Any) -> Any:
    return type(label, (sympy.Function,), methods)


# Both leave their argument unchanged, but SymPy can't multiply them out. `loosen` removes only Bracket.
Bracket = _function("Bracket", fdiff=lambda self, argindex=1: sympy.S.One)
Argument = _function("Argument", fdiff=lambda self, argindex=1: sympy.S.One)
# Choice(test, a, b) is differentiated branch by branch, so a kink never gets a slope of ½.
Choice = _function(
    "Choice",
    eval=classmethod(lambda cls, test, a, b: a if a == b else None),
    _eval_derivative=lambda self, x: self.func(self.args[0], self.args[1].diff(x), self.args[2].diff(x)),
)


@cache
def _registered(op: str) -> Any:
    def fdiff(self: Expr, argindex: int = 1) -> Expr:
        slope = FUNCTIONS[op].slope if op in FUNCTIONS else "0"
        return Bridge(known={"x": self.args[0], "f": self}).to_sympy(
            instantiate(slope, x=name("x"), f=name("f"))
        )

    return _function(op, fdiff=fdiff)


def _raised(base: Expr, exponent: Expr) -> Expr:
    """A power with too many digits stays a power."""
    top, bottom = base.as_coeff_Mul()[0].as_numer_denom()
    long = exponent.is_Rational and (int(top * bottom).bit_length() - 1) * abs(exponent) > _MOST_BITS
    return (Argument(base) if long else base) ** exponent


def loosen(expr: Expr) -> Expr:
    """Open the author's brackets, other than those inside a function's argument."""
    if isinstance(expr, Argument) or not expr.args:
        return expr
    return loosen(expr.args[0]) if isinstance(expr, Bracket) else expr.func(*map(loosen, expr.args))


class Bridge:
    """One round trip. With `literal`, SymPy sees the real functions and may rearrange anything."""

    def __init__(self, literal: bool = False, known: dict[str, Expr] | None = None) -> None:
        self.literal = literal
        self.symbols: dict[str, Expr] = known or {}  # in order of appearance
        self.written: dict[Expr, Node] = {}  # the author's own wording of each part
        self.variable: Expr = None  # it follows its coefficients: 2aw
        self.decimals = False  # whether the author writes 0.5 rather than 1/2

    def to_sympy(self, node: Node) -> Expr:
        op = node.op
        if op == "num":
            self.decimals |= bool(exact_places(node.value))
            return sympy.Rational(int(node.value.numerator), int(node.value.denominator))
        if op == "pi":
            return sympy.pi
        if op == "name":
            return self.symbols.setdefault(node.value, sympy.Symbol(node.value, real=True))
        if op in FUNCTIONS or op in STEPS:
            return self._call(op, node.args[0])
        if op == "add":
            return sympy.Add(*map(self.to_sympy, node.args))
        if op == "if":
            return Choice(*map(self.to_sympy, node.args))
        if op == "pow":
            base = self._held(node.args[0], Bracket if node.args[0].op == "add" else Argument)
            return _raised(*self._in_range(op, base, self.to_sympy(node.args[1])))
        factors = [self._held(arg, Bracket) if arg.op == "add" else self.to_sympy(arg) for arg in node.args]
        return -factors[0] if op == "neg" else factors[0] / factors[1] if op == "div" else sympy.Mul(*factors)

    def _held(self, node: Node, holder: Any) -> Expr:
        expr = self.to_sympy(node)
        # To find its sign, SymPy takes twice as long for each function round a constant.
        deep = expr.is_number and not all(arg.is_Atom for arg in expr.args)
        if self.literal or expr.is_Atom or (expr.is_Function and not deep):
            return expr
        self.written.setdefault(expr, node)
        self.written.setdefault(loosen(expr), node)
        return holder(expr)

    def _in_range(self, op: str, *operands: Expr) -> tuple[Expr, ...]:
        """SymPy would work out a tower of constants to any length, and x − x can hide one until now."""
        if not self.literal and op != "ln" and all(operand.is_number for operand in operands):
            precisely(calculator(Node(op, tuple(map(Bridge().to_node, operands)))), {})
        return operands

    def _call(self, op: str, argument: Node) -> Expr:
        if op in _NATIVE:
            return _NATIVE[op](*self._in_range(op, self._held(argument, Argument)))
        if not self.literal:
            return _registered(op)(self._held(argument, Argument))
        if FUNCTIONS[op].spelt_out:
            return self.to_sympy(instantiate(FUNCTIONS[op].spelt_out, x=argument))
        x = self.to_sympy(argument)
        if op == "log2" and x.is_Rational and x > 0 and max(x.p, x.q) < 10**9:  # log₂ 6 is 1 + log₂ 3
            return (
                sum(k * (1 if p == 2 else _registered(op)(p)) for p, k in sympy.factorrat(x).items())
                + sympy.S.Zero
            )
        return sympy.sqrt(x) if op == "sqrt" else sympy.log(x, 2)

    def to_node(self, expr: Expr) -> Node:
        if expr in self.written:
            return self.written[expr]
        if expr.is_Symbol:
            return name(expr.name)
        if expr.is_NumberSymbol:
            return PI if expr is sympy.pi else Node("exp", (ONE,))
        if expr.is_Add:
            return self._sum(expr)
        if expr.is_Mul or expr.is_Pow or expr.is_Rational:
            return self._product(expr)
        if isinstance(expr, Bracket | Argument):
            return self.to_node(expr.args[0])
        op = "if" if isinstance(expr, Choice) else _NATIVE_NAMES.get(expr.func, expr.func.__name__)
        if op != "if" and op not in FUNCTIONS and op not in STEPS:
            raise ExgenError(
                f"the formula works out to {expr}", "Look for a division by 0 or a logarithm of 0."
            )
        return Node(op, tuple(map(self.to_node, expr.args)))

    def _place(self, expr: Expr) -> list[int]:
        """Where the author first used an expression's names."""
        return [i for i, symbol in enumerate(self.symbols.values()) if expr.has(symbol)]

    def _sum(self, expr: Expr) -> Node:
        ordered = expr.as_ordered_terms()
        if not self.literal:
            ordered.sort(key=lambda term: (term.is_number, self._place(term)[:1]))
        terms = [self.to_node(term) for term in ordered]
        # 1 − p rather than −p + 1, but a sum of fractions keeps the order of the terms it came from.
        if terms[0].op == "neg" and (
            self.literal or not all(term.as_numer_denom()[1].free_symbols for term in ordered)
        ):
            terms.sort(key=lambda term: term.op == "neg")
        return Node("add", tuple(t for term in terms for t in (term.args if term.op == "add" else [term])))

    def _product(self, expr: Expr) -> Node:
        coefficient, rest = expr.as_coeff_Mul()
        powers = [
            factor.args if factor.is_Pow else (factor, sympy.S.One) for factor in sympy.Mul.make_args(rest)
        ]
        coefficient, powers = self._oriented(coefficient, [power for power in powers if power[0] != 1])
        powers.sort(key=lambda power: (_rank(power[0]), power[0] == self.variable, self._place(power[0])))
        top = [self._power(base, exponent) for base, exponent in powers if not exponent.is_negative]
        bottom = [self._power(base, -exponent) for base, exponent in powers if exponent.is_negative]
        scale = abs(mpq(int(coefficient.p), int(coefficient.q)))
        if not scale:
            return ZERO
        if self.decimals and exact_places(scale) is not None:
            top.insert(0, number(scale))
        else:
            top.insert(0, number(scale.numerator))
            bottom.insert(0, number(scale.denominator))
        node = _multiplied(top)
        if _multiplied(bottom) != ONE:
            node = Node("div", (node, _multiplied(bottom)), None if self.literal else DERIVED)
        return Node("neg", (node,)) if coefficient < 0 else node

    def _oriented(self, coefficient: Expr, powers: list[Any]) -> tuple[Expr, list[Any]]:
        """Turn each difference the way it is usually written: the author's way, or 1 − p, or with no sign left."""
        free = None
        for i, (base, exponent) in enumerate(powers):
            if not base.is_Add or not exponent.is_Integer or base in self.written:
                continue
            signs = {term.could_extract_minus_sign() for term in base.args}
            from_one = len(base.args) == 2 and base.as_coeff_Add()[0] != 0 and not self.literal
            if -base in self.written or signs == {True} or (from_one and base.as_coeff_Add()[0] < 0):
                powers[i], coefficient = (-base, exponent), coefficient * (-1) ** exponent
            elif len(signs) == 2 and exponent % 2 and not from_one:
                free = i
        if coefficient < 0 and free is not None:
            powers[free], coefficient = (-powers[free][0], powers[free][1]), -coefficient
        return coefficient, powers

    def _power(self, base: Expr, exponent: Expr) -> Node:
        if exponent == sympy.S.Half:
            return Node("sqrt", (self.to_node(base),))
        return (
            self.to_node(base) if exponent == 1 else Node("pow", (self.to_node(base), self.to_node(exponent)))
        )


def _rank(base: Expr) -> int:
    """Names come first in a product, then brackets, then functions, and a logarithm last."""
    if base.is_Atom:
        return 0
    return 1 if base.is_Add or isinstance(base, Bracket) else 3 if isinstance(base, sympy.log) else 2


def _multiplied(factors: list[Node]) -> Node:
    kept = [factor for factor in factors if factor != ONE]
    return Node("mul", tuple(kept)) if len(kept) > 1 else kept[0] if kept else ONE
