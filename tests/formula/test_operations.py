"""What must hold of every operation in the registry, including any that is added."""

import math

import gmpy2
import pytest

from exgen.answers import make_plans
from exgen.checker.evaluators import EVALUATORS
from exgen.checker.recompute import false_lines, recompute
from exgen.formula.branches import smooth
from exgen.formula.error_bounds import follower
from exgen.formula.evaluate import calculator
from exgen.formula.latex import Printer
from exgen.formula.lower import lower
from exgen.formula.notation import guess
from exgen.formula.operations.constructors import scalar_function
from exgen.formula.operations.record import MissingRule, Operation
from exgen.formula.operations.registry import REGISTRY, build, functions, register
from exgen.formula.plain import plain
from exgen.formula.tree import ONE, Node, name, struck
from exgen.narrate.data import variant_data
from exgen.plan import calculus
from exgen.plan.sympy_convert import Converter
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.variant.stream import Stream
from tests.support import answers, equations, question, solved

GIVENS = (
    "v = [0.3, 0.8, 0.55]; u = [1.5, -2, 0.7]; A = [[1.2, -0.5, 2], [0.4, 1.7, -1], [3, 0.6, 0.9]]; c = 2"
)
# A function is tried on the vector v, unless its calls are listed here.
CALLS = {
    **{function: ["{}(u)"] for function in ("relu", "abs", "sign", "floor", "ceil")},
    **{function: ["{}(v)", "{}(A, 0)", "{}(A, axis=1, keepdims=1)"] for function in ("sum", "mean", "prod")},
    **{function: ["{}(v)", "{}(A, axis=0)", "{}(v, u)", "{}(u, 0, v)"] for function in ("max", "min")},
    **{function: ["{}(u > 0)", "{}(A > 0, axis=1)"] for function in ("all", "any")},
    **{function: ["{}(v)", "{}(A)"] for function in ("softmax", "argmax", "argmin", "norm", "len")},
    **{function: ["{}(A)", "{}(A, size=2, stride=1)"] for function in ("maxpool", "avgpool")},
    **{function: ["{}(A)"] for function in ("transpose", "flatten", "inv")},
    "cumsum": ["{}(v)", "{}(A, 0)", "{}(A, axis=-1)"],
    "onehot": ["{}(c, 3)"],
    "matmul": ["{}(A, v)", "{}(v, A)", "{}(u, v)", "{}(A, A)"],
    "outer": ["{}(u, v)"],
    "matpow": ["{}(A, 3)", "{}(A, k=-2)"],
    "conv": ["{}(u, v, padding=1)", "{}(A, A, 2, 1)"],
}
WRITTEN = {
    written: usual
    for usual, operation in functions().items()
    for written in (usual, *operation.signature.aliases)
}
OPERATORS = [
    "u + v - A",
    "-u*v",
    "u/v",
    "v^u",
    "A @ u",
    "A[c] + A[:, 1]",
    "[u[1], v[c]]",
    "u if u > v else v",
]
OPERATORS += [f"u {sign} 1.5" for sign in ("<", "<=", ">", ">=", "==", "!=")]
OPERATORS += ["u > 0 and v > 0.5", "u > 0 or v > 0.9", "not u > 0"]


@pytest.mark.parametrize("function", WRITTEN)
def test_the_checker_has_its_own_evaluator(function):
    assert function in EVALUATORS, "Add an entry to exgen/checker/evaluators.py."


@pytest.mark.parametrize(
    "formula",
    [call.format(written) for written, usual in WRITTEN.items() for call in CALLS.get(usual, ["{}(v)"])]
    + OPERATORS,
)
def test_value_and_derivative_agree_with_the_checker(formula):
    asks = ["f", *(f"grad(L, {given})" for given in "uvA")]
    source = question(GIVENS, f"f = {formula}; L = sum((f + 1)^2)", *asks)
    variant = Stream(make_plans(parse_question(source), Options()), 0)[0]
    assert recompute(variant) == (len(asks), [])
    assert false_lines(variant_data(variant)["lines"]) == []


@pytest.mark.parametrize("function", [usual for usual, known in functions().items() if known.is_function])
def test_a_gradient_passes_through_an_assumed_value(function):
    """This fails if a function has an `inverse` while its slope is taken from its input."""
    ask = 'find = "grad(L, x)"\nassume = {f = 0.25}'
    source = question("x = 1.3", f"f = {function}(x); L = (f + 1)^2", ask)
    assert recompute(Stream(make_plans(parse_question(source), Options()), 0)[0]) == (1, [])


@pytest.mark.parametrize(
    "use",
    [
        lambda node: build(node.op, *node.args),
        lower,
        calculator,
        follower,
        plain,
        Printer(guess),
        lambda node: smooth(node, {}),
        lambda node: calculus.partial(node, name("x")),
        Converter().to_sympy,
        Converter(literal=True).to_sympy,
    ],
)
def test_an_unknown_operation_raises(use):
    with pytest.raises(MissingRule, match="no operation 'mystery'"):
        use(Node("mystery", (name("x"),)))


@pytest.mark.parametrize("use", [calculator, follower, plain, Converter().to_sympy])
def test_a_rule_that_an_operation_lacks_raises(use):
    with pytest.raises(MissingRule, match="'struck' has no"):
        use(struck(ONE))


def test_a_new_function_needs_only_its_value_and_its_slope(monkeypatch):
    erf = scalar_function("gauss", gmpy2.erf, slope="2/sqrt(pi)*exp(-x^2)")
    monkeypatch.setitem(REGISTRY, "gauss", erf)
    source = question("x = 0.5; y = 3", "u = x/y; f = gauss(u)", "f", "grad(f, u)")
    value, slope = map(float, answers(source))
    assert value == pytest.approx(math.erf(1 / 6), abs=1e-4)
    assert slope == pytest.approx((math.erf(1 / 6 + 1e-6) - math.erf(1 / 6 - 1e-6)) / 2e-6, abs=1e-4)


def test_a_name_is_registered_once():
    with pytest.raises(ValueError, match="two operations"):
        register(Operation("ln"))


_KEYWORDS = {"if", "and", "or", "not"}
_CONFUSABLE = ["derived", "quiet", "call", "lying", "norm", *sorted(REGISTRY.keys() - _KEYWORDS)]


@pytest.mark.parametrize("given", dict.fromkeys(_CONFUSABLE))
def test_a_given_may_be_called_anything(given):
    """Its solution is that of a given called `kappa`, which prints the same way here."""

    def worked(given):
        source = question(
            f"{given} = 0; w = 1.5; t = [0, 1]",
            f"same = {given}; z = {given}*ln(w) + same/w + {given}; p = softmax([z, w]); L = -sum(t*ln(p))",
            "same",
            f"grad(L, {given})",
            extra=f"[notation]\n{given} = '\\kappa'",
        )
        return equations(solved(source))

    assert worked(given) == worked("kappa")
