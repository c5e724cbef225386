"""What SymPy does for us, on scalar patterns: differentiate, tidy, and find a factor that cancels."""

from collections.abc import Iterator
from functools import lru_cache

import sympy

from exgen.formula.tree import ONE, Node, names, negation, product_of, quotient, size, struck, walk
from exgen.plan.sympy_convert import Converter, Expr, OpaqueArgument, loosen

# Factoring expands first, so its cost explodes past these.
_MOST_NODES, _MOST_TERMS = 120, 150
_STACKED_FRACTION_LENGTH = 4
# In counting terms: a high power is slow to factor even if its base is a single term, and counts as
# ten terms for each degree. The caps only keep the count itself cheap, since all are far past `_MOST_TERMS`.
_HIGH_POWER, _TERMS_PER_DEGREE = 6, 10
_DEGREE_CAP, _EXPANSION_CAP, _TERMS_CAP = 200, 10, 10**6
_CHEAP_FRACTIONS = 2  # each one more in a sum doubles it, over a common denominator


@lru_cache(maxsize=4096)
def differentiate(pattern: Node, by: str, output: str | None) -> Node:
    """With `output`, the pattern's own value goes by that name: σ′ = ŷ(1 − ŷ)."""
    converter = Converter()
    expr = converter.to_sympy(pattern)
    converter.variable = converter.symbols[by]
    slope = expr.diff(converter.variable)
    if output:
        slope = slope.xreplace({expr: sympy.Symbol(output, real=True)})
    slope = _merged(slope)
    forms = [slope, _with_tanh(slope)]
    if slope.is_Add:
        forms.append(sympy.factor_terms(slope))
    return min(map(converter.to_node, forms), key=_length)


@lru_cache(maxsize=4096)
def tidy(pattern: Node) -> Node:
    """The shortest of a few equal forms. `simplify` is slow, and often makes a gradient longer."""
    converter = Converter()
    expr = converter.to_sympy(pattern)
    forms = [_merged(expr), _with_tanh(expr)]
    if sum(node.is_name for node in walk(pattern)) > len(names(pattern)) and _affordable(pattern, expr):
        forms += _rearranged(loosen(expr))
    return min([pattern, *map(converter.to_node, forms)], key=_length)


@lru_cache(maxsize=4096)
def cancel(left: Node, right: Node) -> tuple[Node, Node, Node, Node] | None:
    """The two factors with what they share struck out, what they share, and their product, if it is shorter."""
    converter = Converter()
    a, b = converter.to_sympy(left), converter.to_sympy(right)
    if not _affordable(left, a) or not _affordable(right, b):
        return None
    powers: dict[Expr, Expr] = {}
    a, b = (sympy.factor(_whole_powers(loosen(expr), powers)) for expr in (a, b))
    below, above = _shared(a, b), _shared(b, a)
    if below == above == 1:
        return None
    rest_a, rest_b = (
        _restored(sympy.factor_terms(e), powers) for e in (a * below / above, b * above / below)
    )
    product = min(map(converter.to_node, _rearranged(rest_a * rest_b)), key=_length)
    if size(product) >= size(left) + size(right):
        return None
    under, over = (_positive(converter, _restored(common, powers)) for common in (below, above))
    sign = under[1] * over[1]
    return (
        _struck(converter.to_node(sympy.factor_terms(sign * rest_a)), over[0], under[0]),
        _struck(converter.to_node(sympy.factor_terms(sign * rest_b)), under[0], over[0]),
        under[0] or over[0] or product,
        product,
    )


def _length(formula: Node) -> int:
    """A fraction within a fraction counts as long."""
    sides = [side for node in walk(formula) if node.is_quotient for side in node.args]
    stacked = sum(any(node.is_quotient for node in walk(side)) for side in sides)
    return size(formula) + _STACKED_FRACTION_LENGTH * stacked


def _with_tanh(expr: Expr) -> Expr:
    return expr.replace(sympy.sinh, lambda u: sympy.tanh(u) * sympy.cosh(u))


def _merged(expr: Expr) -> Expr:
    """SymPy leaves the slope of xⁿ as n·xⁿ/x."""
    symbolic = any(not power.exp.is_Integer for power in expr.atoms(sympy.Pow))
    return sympy.powsimp(expr, combine="exp") if symbolic else expr


def _whole_powers(expr: Expr, powers: dict[Expr, Expr]) -> Expr:
    """Write (1 − p)^(γ − 1) as an unknown over (1 − p), so that factoring can see the bracket."""

    def split(power: Expr) -> Expr:
        whole, rest = power.exp.as_coeff_Add()
        if not whole.is_Integer:
            return power
        return powers.setdefault(power.base**rest, sympy.Dummy()) * power.base**whole

    return expr.replace(lambda part: part.is_Pow and not part.exp.is_Number, split)


def _restored(expr: Expr, powers: dict[Expr, Expr]) -> Expr:
    for power, unknown in reversed(powers.items()):  # outermost first
        expr = expr.xreplace({unknown: power})
    return expr


def _rearranged(expr: Expr) -> Iterator[Expr]:
    yield _merged(expr)
    powers: dict[Expr, Expr] = {}
    factored = sympy.factor(_whole_powers(expr, powers))
    yield _merged(_restored(factored, powers))
    yield sympy.factor_terms(expr)


def _affordable(pattern: Node, expr: Expr) -> bool:
    return size(pattern) <= _MOST_NODES and _terms(expr) <= _MOST_TERMS


def _terms(expr: Expr) -> int:
    """A bound on the terms after multiplying out, counting a high power as many."""
    if isinstance(expr, OpaqueArgument) or not expr.args:
        return 1
    counts = [_terms(arg) for arg in expr.args]
    if expr.is_Pow:
        degree = int(min(abs(expr.exp.as_coeff_Add()[0]), _DEGREE_CAP)) + (not expr.exp.is_Number)
        least = degree * _TERMS_PER_DEGREE if degree > _HIGH_POWER else 1
        return int(min(max(counts[0] ** min(degree, _EXPANSION_CAP), least), _TERMS_CAP))
    if expr.is_Mul:
        return int(min(sympy.prod(counts), _TERMS_CAP))
    if expr.is_Add:
        fractions = sum(term.as_numer_denom()[1].is_number is False for term in expr.args)
        return int(sum(counts) * 2 ** max(fractions - _CHEAP_FRACTIONS, 0))
    return max(counts)


def _shared(divided: Expr, multiplied: Expr) -> Expr:
    """The factors under the line in one expression and over it in the other."""
    over = multiplied.as_powers_dict()
    common = sympy.S.One
    for base, exponent in divided.as_powers_dict().items():
        other = sympy.S(over.get(base, 0))
        if base.free_symbols and sympy.S(exponent).is_negative and other.is_positive:
            common *= base ** min(-exponent, other)
    return common


def _positive(converter: Converter, common: Expr) -> tuple[Node | None, int]:
    """A common factor as it is usually written, and the sign that took: SymPy has ŷ(ŷ − 1) for ŷ(1 − ŷ)."""
    if common == 1:
        return None, 1
    plus, minus = converter.to_node(common), converter.to_node(-common)
    backwards = plus.is_negation or (
        common.is_Add and (-common in converter.written or common.as_coeff_Add()[0] < 0)
    )
    return (minus, -1) if backwards else (plus, 1)


def _struck(rest: Node, over: Node | None, under: Node | None) -> Node:
    """What is left of a factor, with the parts that cancel struck out above and below the line."""
    if rest.is_negation:
        return negation(_struck(rest.args[0], over, under))
    if rest.is_quotient:
        return quotient(_beside(rest.args[0], over), _beside(rest.args[1], under))
    return quotient(_beside(rest, over), struck(under)) if under else _beside(rest, over)


def _beside(kept: Node, gone: Node | None) -> Node:
    if gone is None:
        return kept
    return struck(gone) if kept == ONE else product_of(kept, struck(gone))
