"""Trees to SymPy and back, keeping the author's brackets and order of terms."""

from functools import cache
from typing import Any

import sympy
from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula import tree
from exgen.formula.evaluate import calculator
from exgen.formula.numbers import exact_places, precisely
from exgen.formula.operations.functions import exponential, square_root
from exgen.formula.operations.record import MissingRule, Slope, flat
from exgen.formula.operations.registry import REGISTRY, operation_of
from exgen.formula.options import DERIVED
from exgen.formula.parse import instantiate
from exgen.formula.tree import (
    ONE,
    PI,
    ZERO,
    Node,
    conditional,
    name,
    negation,
    number,
    product_of,
    quotient,
    sum_of,
)

Expr = Any
_MOST_BITS = 1000  # of a power that is multiplied out
_NATIVE = {
    op: getattr(sympy, operation.sympy.name)
    for op, operation in REGISTRY.items()
    if operation.sympy and operation.sympy.name
}
_NATIVE_NAMES = {function: op for op, function in _NATIVE.items()}


def _function(label: str, **methods: Any) -> Any:
    return type(label, (sympy.Function,), methods)


# Both leave their argument unchanged, but SymPy can't multiply them out. `loosen` removes only Bracket.
Bracket = _function("Bracket", fdiff=lambda self, argindex=1: sympy.S.One)
OpaqueArgument = _function("Argument", fdiff=lambda self, argindex=1: sympy.S.One)
# Choice(test, a, b) is differentiated branch by branch, so a kink never gets a slope of ½.
Choice = _function(
    "Choice",
    eval=classmethod(lambda cls, test, a, b: a if a == b else None),
    _eval_derivative=lambda self, x: self.func(self.args[0], self.args[1].diff(x), self.args[2].diff(x)),
)


@cache
def _unworked(op: str) -> Any:
    """A function of which SymPy knows only the slope."""

    def fdiff(self: Expr, argindex: int = 1) -> Expr:
        slope = instantiate(_slope(op), x=name("x"), f=name("f"))
        return Converter(known={"x": self.args[0], "f": self}).to_sympy(slope)

    return _function(op, fdiff=fdiff)


def _slope(op: str) -> str:
    """Its formula, which is empty where SymPy's own function supplies it."""
    derivative = REGISTRY[op].derivative
    if derivative is flat:
        return "0"
    if isinstance(derivative, Slope) and (derivative.formula or op in _NATIVE):
        return derivative.formula
    raise MissingRule(f"the operation '{op}' has no slope")


def _raised(base: Expr, exponent: Expr) -> Expr:
    """A power with too many digits stays a power."""
    top, bottom = base.as_coeff_Mul()[0].as_numer_denom()
    long = exponent.is_Rational and (int(top * bottom).bit_length() - 1) * abs(exponent) > _MOST_BITS
    return (OpaqueArgument(base) if long else base) ** exponent


def loosen(expr: Expr) -> Expr:
    """Open the author's brackets, other than those inside a function's argument."""
    if isinstance(expr, OpaqueArgument) or not expr.args:
        return expr
    return loosen(expr.args[0]) if isinstance(expr, Bracket) else expr.func(*map(loosen, expr.args))


class Converter:
    """One round trip. With `literal`, SymPy sees the real functions and may rearrange anything."""

    def __init__(self, literal: bool = False, known: dict[str, Expr] | None = None) -> None:
        self.literal = literal
        self.symbols: dict[str, Expr] = known or {}  # in order of appearance
        self.written: dict[Expr, Node] = {}  # the author's own wording of each part
        self.variable: Expr = None  # it follows its coefficients: 2aw
        self.decimals = False  # whether the author writes 0.5 rather than 1/2

    def to_sympy(self, node: Node) -> Expr:
        if node.is_number:
            self.decimals |= bool(exact_places(node.value))
            return sympy.Rational(int(node.value.numerator), int(node.value.denominator))
        if node == PI:
            return sympy.pi
        if node.is_name:
            return self.symbols.setdefault(node.value, sympy.Symbol(node.value, real=True))
        if node.is_sum:
            return sympy.Add(*map(self.to_sympy, node.args))
        if node.is_conditional:
            return Choice(*map(self.to_sympy, node.args))
        if node.is_power:
            base = self._held(node.args[0], Bracket if node.args[0].is_sum else OpaqueArgument)
            return _raised(*self._in_range(node, base, self.to_sympy(node.args[1])))
        if node.is_negation:
            return -self._factor(node.args[0])
        if node.is_quotient:
            return self._factor(node.args[0]) / self._factor(node.args[1])
        if node.is_product:
            return sympy.Mul(*map(self._factor, node.args))
        return self._call(node)

    def _factor(self, node: Node) -> Expr:
        return self._held(node, Bracket) if node.is_sum else self.to_sympy(node)

    def _held(self, node: Node, holder: Any) -> Expr:
        expr = self.to_sympy(node)
        # To find its sign, SymPy takes twice as long for each function round a constant.
        deep = expr.is_number and not all(arg.is_Atom for arg in expr.args)
        if self.literal or expr.is_Atom or (expr.is_Function and not deep):
            return expr
        self.written.setdefault(expr, node)
        self.written.setdefault(loosen(expr), node)
        return holder(expr)

    def _in_range(self, node: Node, *operands: Expr) -> tuple[Expr, ...]:
        """SymPy would work out a tower of constants to any length, and x − x can hide one until now."""
        if not self.literal and all(operand.is_number for operand in operands):
            precisely(calculator(node.with_args(map(Converter().to_node, operands))), {})
        return operands

    def _call(self, node: Node) -> Expr:
        operation, op = operation_of(node), node.op
        if not (form := operation.sympy):
            raise MissingRule(f"the operation '{op}' has no SymPy form")
        if self.literal and form.formula:
            return self.to_sympy(instantiate(form.formula, x=node.args[0]))
        x = self._held(node.args[0], OpaqueArgument)
        if self.literal and form.rule:
            return form.rule(x, _unworked(op))
        if not form.name or (not self.literal and _slope(op)):
            return _unworked(op)(x)
        if not operation.has_pole:  # a factor of zero may yet remove ln 0
            self._in_range(node, x)
        return _NATIVE[op](x)

    def to_node(self, expr: Expr) -> Node:
        if expr in self.written:
            return self.written[expr]
        if expr.is_Symbol:
            return name(expr.name)
        if expr.is_NumberSymbol:
            return PI if expr is sympy.pi else exponential(ONE)
        if expr.is_Add:
            return self._sum(expr)
        if expr.is_Mul or expr.is_Pow or expr.is_Rational:
            return self._product(expr)
        if isinstance(expr, Bracket | OpaqueArgument):
            return self.to_node(expr.args[0])
        if isinstance(expr, Choice):
            test, then, otherwise = map(self.to_node, expr.args)
            return conditional(test, then, otherwise)
        op = _NATIVE_NAMES.get(expr.func, expr.func.__name__)
        if op not in REGISTRY or not REGISTRY[op].sympy:
            raise ExgenError(
                f"the formula works out to {expr}", "Look for a division by 0 or a logarithm of 0."
            )
        return Node(op, tuple(map(self.to_node, expr.args)))

    def _first_uses(self, expr: Expr) -> list[int]:
        """Where the author first used an expression's names."""
        return [i for i, symbol in enumerate(self.symbols.values()) if expr.has(symbol)]

    def _sum(self, expr: Expr) -> Node:
        ordered = expr.as_ordered_terms()
        if not self.literal:
            ordered.sort(key=lambda term: (term.is_number, self._first_uses(term)[:1]))
        terms = [self.to_node(term) for term in ordered]
        # 1 − p rather than −p + 1, but a sum of fractions keeps the order of the terms it came from.
        if terms[0].is_negation and (
            self.literal or not all(term.as_numer_denom()[1].free_symbols for term in ordered)
        ):
            terms.sort(key=lambda term: term.is_negation)
        return sum_of(*(t for term in terms for t in (term.args if term.is_sum else [term])))

    def _product(self, expr: Expr) -> Node:
        coefficient, rest = expr.as_coeff_Mul()
        powers = [
            factor.args if factor.is_Pow else (factor, sympy.S.One) for factor in sympy.Mul.make_args(rest)
        ]
        coefficient, powers = self._oriented(coefficient, [power for power in powers if power[0] != 1])
        powers.sort(
            key=lambda power: (_rank(power[0]), power[0] == self.variable, self._first_uses(power[0]))
        )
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
            node = quotient(node, _multiplied(bottom), None if self.literal else DERIVED)
        return negation(node) if coefficient < 0 else node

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
            return square_root(self.to_node(base))
        return self.to_node(base) if exponent == 1 else tree.power(self.to_node(base), self.to_node(exponent))


def _rank(base: Expr) -> int:
    """Names come first in a product, then brackets, then functions, and a logarithm last."""
    if base.is_Atom:
        return 0
    if base.is_Add or isinstance(base, Bracket):
        return 1
    return 3 if isinstance(base, sympy.log) else 2


def _multiplied(factors: list[Node]) -> Node:
    kept = [factor for factor in factors if factor != ONE]
    return product_of(*kept) if kept else ONE
