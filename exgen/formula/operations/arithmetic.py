"""Names, numbers and the five operators of arithmetic. How they print is in `arithmetic_notation.py`."""

import operator
from collections.abc import Iterator

import gmpy2
from gmpy2 import mpq

from exgen.document import Math
from exgen.formula.dimensions import Index
from exgen.formula.error_bounds import Estimate, Follower, exact, propagated, with_own_rounding
from exgen.formula.evaluate import Calculator, Values, calculator, calculators
from exgen.formula.latex import Printer
from exgen.formula.lower import operand_entries
from exgen.formula.numbers import EXACT_ONE, EXACT_ZERO, DomainError, Number, Pole, brief, cleaned
from exgen.formula.operations import arithmetic_notation as notation
from exgen.formula.operations.constructors import entrywise
from exgen.formula.operations.record import Operation, Slope, Teaching, entry_by_entry, flat
from exgen.formula.operations.registry import operation_of
from exgen.formula.options import BY_DETERMINANT, DERIVED
from exgen.formula.tree import ONE, TWO, Node, entry_name, minus, name, sum_of, times, total, unsigned, walk
from exgen.words import Sentence

_MOST_BITS = 20_000  # of an exact power, since powers of powers would fill the memory
_MOST_DIGITS = 1000  # before or after the point, in the value of a power
_SAFE_EXPONENT = 8  # up to this, a power is not worth checking for size


def _name_error(node: Node) -> Follower:
    name = node.value
    return lambda values, errors: (values[name], errors.get(name, 0))


def _number(node: Node) -> Calculator:
    value = node.value
    return lambda _: value


def _add(node: Node) -> Calculator:
    terms = calculators(node)
    if len(terms) != 2:
        return lambda values: sum([term(values) for term in terms], EXACT_ZERO)
    a, b = terms
    if node.args[1].is_negation:
        b = calculator(node.args[1].args[0])
        return lambda values: a(values) - b(values)
    return lambda values: a(values) + b(values)


def _sum_entry(node: Node, index: Index) -> Node:
    """Wx + b is one sum, with no brackets that the author did not write."""
    terms: list[Node] = []
    for arg, scalar in zip(node.args, operand_entries(node, index), strict=True):
        terms += scalar.args if scalar.is_sum and not arg.is_sum else [scalar]
    return sum_of(*terms)


def _sum_error(*terms: Estimate) -> Estimate:
    value, error = terms[0]
    for term, term_error in terms[1:]:
        value, error = with_own_rounding(value + term, error + term_error)
    return value, error


def _negate(node: Node) -> Calculator:
    operand = calculator(node.args[0])
    return lambda values: -operand(values)


def _multiply(node: Node) -> Calculator:
    """An exact zero stays exact whatever it multiplies, and even removes a pole: 0·ln 0 is 0."""
    factors = calculators(node)

    def compute(values: Values) -> Number:
        result, pole = EXACT_ONE, None
        for factor in factors:
            try:
                value = factor(values)
            except Pole as error:
                pole = error
                continue
            if _is_exact_zero(value):
                result = EXACT_ZERO
            elif result is not EXACT_ZERO:
                result = result * value
        if pole and result is not EXACT_ZERO:
            raise pole
        return result

    if len(factors) != 2 or any(operation_of(inner).has_pole for inner in walk(node)):
        return compute
    a, b = factors

    def quickly(values: Values) -> Number:
        x, y = a(values), b(values)
        return x * y or (EXACT_ZERO if _is_exact_zero(x) or _is_exact_zero(y) else x * y)

    return quickly


def _is_exact_zero(value: Number) -> bool:
    return not value and type(value) is mpq


def _product_error(*factors: Estimate) -> Estimate:
    value, error = factors[0]
    for factor, factor_error in factors[1:]:
        value, error = with_own_rounding(value * factor, error * abs(factor) + factor_error * abs(value))
    return (value, error) if value or error else (EXACT_ZERO, 0)


def _divide(node: Node) -> Calculator:
    top, bottom = calculators(node)
    derived, by_determinant = node.options == DERIVED, node.options == BY_DETERMINANT

    def compute(values: Values) -> Number:
        a, b = top(values), bottom(values)
        if _is_exact_zero(a) and (b or derived):
            return a
        if b:
            return a / b
        if by_determinant:
            raise DomainError(
                "the matrix has no inverse, since its determinant is 0",
                "Change its entries, so that no row is a combination of the others.",
            )
        error = Pole if derived or type(b) is not mpq else DomainError
        raise error("division by zero", "Keep the denominator away from 0.")

    return compute


def _quotient_error(top: Estimate, bottom: Estimate) -> Estimate:
    (a, a_error), (b, b_error) = top, bottom
    if not b:
        raise Pole("division by zero")
    value = a / b
    return with_own_rounding(value, (a_error + b_error * abs(value)) / abs(b))


def _raise(node: Node) -> Calculator:
    base, exponent = calculators(node)
    return lambda values: _raised(base(values), exponent(values))


def _raised(base: Number, exponent: Number) -> Number:
    if exponent == 2 and _bits(base) < _MOST_BITS:
        return base * base
    if not (base := cleaned(base)):
        if exponent < 0:
            raise Pole("0 to a negative power is undefined", "Keep the base away from 0.")
        return base if exponent else EXACT_ONE
    whole = exponent == gmpy2.floor(exponent)
    if base < 0 and not whole:
        raise DomainError(
            f"({brief(base)})^{brief(exponent)} is undefined", "A negative number needs a whole power."
        )
    if abs(exponent) > _SAFE_EXPONENT and abs(exponent * gmpy2.log10(abs(base))) > _MOST_DIGITS:
        raise DomainError(
            f"{brief(base)}^{brief(exponent)} lies beyond 10^±{_MOST_DIGITS}", "Use a smaller power."
        )
    if whole and type(base) is type(exponent) is mpq and _bits(base) * abs(exponent) < _MOST_BITS:
        return base ** int(exponent)
    return gmpy2.mpfr(base) ** exponent


def _bits(value: Number) -> int:
    """How long an exact value is."""
    return int(value.numerator.bit_length() + value.denominator.bit_length()) if type(value) is mpq else 0


def _power_error(base: Estimate, exponent: Estimate) -> Estimate:
    (b, b_error), (k, k_error) = base, exponent
    value = _raised(b, k)
    if not b:
        return value, b_error
    relative = b_error * abs(k / b) + (k_error and k_error * abs(gmpy2.log(abs(b))))
    return with_own_rounding(value, relative * abs(value))


def _without(node: Node, position: int) -> list[Node]:
    return [*node.args[:position], *node.args[position + 1 :]]


def _sum_mistakes(node: Node, printer: Printer) -> Iterator[tuple[Node, Sentence]]:
    for position, term in enumerate(node.args):
        shown = Math(printer(unsigned(term)))
        yield node.with_arg(position, minus(term)), Sentence("formula_mistakes.sign_of_term", term=shown)
        yield total(_without(node, position)), Sentence("formula_mistakes.term_left_out", term=shown)


def _product_mistakes(node: Node, printer: Printer) -> Iterator[tuple[Node, Sentence]]:
    for position, factor in enumerate(node.args):
        if factor != ONE:
            says = Sentence("formula_mistakes.factor_left_out", factor=Math(printer(factor)))
            yield times(*_without(node, position)), says


def _quotient_mistakes(node: Node, printer: Printer) -> Iterator[tuple[Node, Sentence]]:
    top, bottom = node.args
    yield top, Sentence("formula_mistakes.division_left_out", divisor=Math(printer(bottom)))


def _power_mistakes(node: Node, printer: Printer) -> Iterator[tuple[Node, Sentence]]:
    base, exponent = node.args
    if exponent == TWO:
        shown = Math(printer(base))
        yield base, Sentence("formula_mistakes.not_squared", base=shown)
        yield times(TWO, base), Sentence("formula_mistakes.doubled_for_squared", base=shown)


OPERATIONS = [
    Operation(
        "name",
        notation=notation.NAME,
        lower=lambda node, index: name(entry_name(node.value, index)),
        compute=lambda node: operator.itemgetter(node.value),
        error=_name_error,
        derivative=entry_by_entry,  # reached only by the name of a single entry
    ),
    Operation(
        "num",
        notation=notation.NUMBER,
        lower=lambda node, index: node,
        compute=_number,
        error=exact,
        derivative=flat,
    ),
    Operation(
        "pi",
        notation=notation.PI,
        lower=lambda node, index: node,
        compute=lambda node: lambda _: gmpy2.const_pi(),
        error=lambda node: lambda *_: with_own_rounding(gmpy2.const_pi(), 0),
        derivative=flat,
    ),
    entrywise(
        "add",
        notation.SUM,
        teaching=Teaching(mistakes=_sum_mistakes),
        lower=_sum_entry,
        compute=_add,
        error=propagated(_sum_error),
        derivative=Slope(),
    ),
    entrywise(
        "neg",
        notation.NEGATION,
        compute=_negate,
        error=propagated(lambda term: (-term[0], term[1])),
        derivative=Slope(),
    ),
    entrywise(
        "mul",
        notation.PRODUCT,
        teaching=Teaching(mistakes=_product_mistakes),
        compute=_multiply,
        error=propagated(_product_error),
        derivative=Slope(),
    ),
    entrywise(
        "div",
        notation.QUOTIENT,
        teaching=Teaching(mistakes=_quotient_mistakes),
        compute=_divide,
        has_pole=True,
        error=propagated(_quotient_error),
        derivative=Slope(),
    ),
    entrywise(
        "pow",
        notation.POWER,
        teaching=Teaching(sets_costly_apart=True, mistakes=_power_mistakes, fallible_operands=slice(1)),
        compute=_raise,
        has_pole=True,
        grows_fast=True,
        error=propagated(_power_error),
        derivative=Slope(),
    ),
]
