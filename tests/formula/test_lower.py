"""Every array operation and option, entry by entry, against NumPy."""

from random import Random

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from exgen import ExgenError
from exgen.formula.evaluate import calculator
from exgen.formula.lower import lower
from exgen.formula.operations.registry import build
from exgen.formula.tree import name
from tests.support import answers, question, solved
from tests.variant.samples import ask, variant_of

# No two sides of a matrix are equal unless they must be, so that a swapped axis cannot pass.
SHAPES = {"A": (2, 3), "B": (2, 3), "C": (3, 4), "S": (3, 3), "T": (2, 2), "X": (4, 5), "K": (2, 3)}
SHAPES |= {"u": (3,), "v": (3,), "w": (2,), "long": (7,), "column": (2, 1), "row": (1, 3), "s": ()}
CLASSES = {"c": 2, "d": 3, "labels": [3, 1]}
PLACES = 6


def draw(seed):
    """Within an array, the entries differ and none is 0."""
    random = Random(seed)
    tenths = [k / 10 for k in range(-30, 31) if k]
    arrays = {
        name: np.reshape(random.sample(tenths, np.prod(shape, dtype=int)), shape)
        for name, shape in SHAPES.items()
    }
    return arrays | {name: np.array(value) for name, value in CLASSES.items()}


def worked(formula, givens, **options):
    """The formula's value, as exgen gives it."""
    given = ";".join(f"{name} = {np.asarray(value).tolist()}" for name, value in givens.items())
    (value,) = answers(question(given, f"f = {formula}", f'find = "f"\ndecimals = {PLACES}'), **options)
    return np.array(value, dtype=float)


def assert_same(found, expected):
    np.testing.assert_allclose(
        found, np.array(expected, dtype=float), rtol=1e-9, atol=10**-PLACES, strict=True
    )


def softmax(z):
    return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)


def windows(image, shape, stride, padding=0):
    """Each window in turn, flattened along the last axis."""
    views = sliding_window_view(np.pad(image, padding), shape)[(slice(None, None, stride),) * image.ndim]
    return views.reshape(*views.shape[: image.ndim], -1)


def conv(image, kernel, stride=1, padding=0):
    return windows(image, kernel.shape, stride, padding) @ kernel.ravel()


# Each formula, with the same in NumPy.
ENTRY_BY_ENTRY = {
    **{same: same for same in ("A + B", "A - B", "A*B", "A/B", "-A", "A**2", "2**A", "A > B", "A == A")},
    "relu(A)": "np.maximum(A, 0)",
    "sign(A)": "np.sign(A)",
    "sign(A - A)": "np.zeros((2, 3))",
    "exp(A)*pi": "np.exp(A)*np.pi",
    "max(A, B, u)": "np.maximum(np.maximum(A, B), u)",
    "min(A, 0)": "np.minimum(A, 0)",
    "A if A > B else 2*B": "np.where(A > B, A, 2*B)",
    "(A > 0) + (B > 0)": "1*(A > 0) + 1*(B > 0)",
    "A > 0 and B > 0": "(A > 0) & (B > 0)",
    "A > 0 or u > 0": "(A > 0) | (u > 0)",
    "not A > 0": "A <= 0",
}
BROADCASTS = {
    same: same for same in ("A + u", "u - A", "A*s", "s/u", "A - column", "row*A", "column + row", "column*u")
}
PRODUCTS = {
    **{same: same for same in ("A @ C", "A @ u", "w @ A", "u @ v", "u @ S @ v", "column @ row", "A @ u + w")},
    "outer(w, u)": "np.outer(w, u)",
    "w @ transpose(u)": "np.outer(w, u)",
    "A @ transpose(B)": "A @ B.T",
    "norm(u)": "np.linalg.norm(u)",
    "norm(A)": "np.linalg.norm(A)",
    **{f"inv({M})": f"np.linalg.inv({M})" for M in "ST"},
    **{f"matpow(T, {k})": f"np.linalg.matrix_power(T, {k})" for k in (-2, -1, 0, 1, 2, 3, 4)},
}
REARRANGEMENTS = {
    "transpose(A)": "A.T",
    "flatten(A)": "A.ravel()",
    "flatten(transpose(A))": "A.T.ravel()",
    "[u, v]": "[u, v]",
    "[s, 2*s, u[1]]": "[s, 2*s, u[0]]",
    "len(A) + 10*len(u)": "32",
    "u[3]": "u[2]",
    "A[2, 1]": "A[1, 0]",
    "A[2]": "A[1]",
    "A[:, 3]": "A[:, 2]",
    "A[1, :]": "A[0]",
    "A[:, :]": "A",
    "u[c]": "u[1]",
    "A[c]": "A[1]",
    "A[c, d]": "A[1, 2]",
    "A[:, d]": "A[:, 2]",
    "u[argmax(v)]": "u[v.argmax()]",
}
REDUCTIONS = {
    f"{name}({operand}{option})": f"np.{name}({operand}{option})"
    for name in ("sum", "mean", "prod", "max", "min", "all", "any")
    for operand in ["A > 0" if name in ("all", "any") else "A"]
    for option in ("", ", axis=0", ", axis=1", ", axis=-1", ", axis=0, keepdims=1", ", axis=1, keepdims=1")
} | {
    "sum(u)": "u.sum()",
    # A gradient spreads a reduction's result back over the axis.
    "grad(sum(A, axis=0) @ u, A)": "[u, u]",
    "grad(sum(A, axis=1) @ w, A)": "np.transpose([w, w, w])",
    "mean(row, axis=0)": "row[0]",
    "sum(A > 0)": "(A > 0).sum()",
    "A - mean(A, axis=1, keepdims=1)": "A - A.mean(axis=1, keepdims=True)",
}
CLASS_OPERATIONS = {
    **{f"softmax({z})": f"softmax({z})" for z in "uAT"},
    **{f"{name}({z})": f"{z}.{name}(axis=-1) + 1" for name in ("argmax", "argmin") for z in "uA"},
    "onehot(c, 4)": "[0, 1, 0, 0]",
    "onehot(3, 3)": "[0, 0, 1]",
    "onehot(1, 3)": "[1, 0, 0]",
    "onehot(labels, 3)": "[[0, 0, 1], [1, 0, 0]]",
}
WINDOWS = {
    **{
        f"conv({operands}{option})": f"conv({operands}{option})"
        for operands in ("X, K", "long, u")
        for option in ("", ", stride=2", ", padding=1", ", stride=3, padding=2")
    },
    "maxpool(X)": "windows(X, (2, 2), 2).max(axis=-1)",
    "maxpool(X, size=3, stride=1)": "windows(X, (3, 3), 1).max(axis=-1)",
    "maxpool(long, size=3)": "windows(long, (3,), 3).max(axis=-1)",
    "avgpool(X)": "windows(X, (2, 2), 2).mean(axis=-1)",
    "avgpool(X, size=3, stride=1)": "windows(X, (3, 3), 1).mean(axis=-1)",
    "avgpool(long, size=3, stride=2)": "windows(long, (3,), 2).mean(axis=-1)",
}
IN_NUMPY = ENTRY_BY_ENTRY | BROADCASTS | PRODUCTS | REARRANGEMENTS | REDUCTIONS | CLASS_OPERATIONS | WINDOWS


@pytest.mark.parametrize("formula", IN_NUMPY)
def test_an_operation_agrees_with_numpy(formula):
    for seed in range(2):
        givens = draw(seed)
        assert_same(worked(formula, givens), eval(IN_NUMPY[formula], globals(), givens))


@pytest.mark.parametrize(
    "formula", ["softmax(T)", "inv(S)", "inv(T)", *(f"matpow(T, {k})" for k in (-2, 0, 3))]
)
def test_a_function_is_right_where_it_is_one_formula_and_not_steps(formula):
    givens = draw(0)
    given = ";".join(f"{name} = {givens[name].tolist()}" for name in "ST")
    variant = variant_of(given, "", ask(formula, text="Derive it.", answer="formula"))
    whole = variant.answers[0].part.symbolic.formula
    found = [float(calculator(lower(whole, index))(variant.values)) for index in np.ndindex(whole.shape)]
    assert_same(np.reshape(found, whole.shape), eval(IN_NUMPY[formula], globals(), givens))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("argmax(z)", 1), ("z[c] + c", 10), ("argmin(z)", 0), ("z[1]", 5), ("onehot(c, 3)", [0, 1, 0])],
)
def test_classes_may_count_from_0_while_written_entries_count_from_1(formula, expected):
    # The file counts from 1, so c is the second class, and the course calls it 1.
    assert_same(worked(formula, {"z": [5, 9, 7], "c": 2}, conventions={"first_class": 0}), expected)


def test_a_tie_goes_to_the_first_entry():
    assert_same(worked("[argmax(z), argmin(z)]", {"z": [2, 1, 3, 1, 3]}), [3, 2])


def test_a_drawn_entry_that_does_not_exist_is_refused():
    with pytest.raises(ExgenError, match="no entry 4"):
        worked("z[c]", {"z": [5, 9, 7], "c": 4})


def test_a_product_and_a_sum_print_as_one_sum():
    source = question("W = [[2, 3]]; x = [5, 7]; b = [4]", "f = W @ x + b", "f")
    assert [line["calc"] for line in solved(source).variants[0]["lines"]] == ["2*5 + 3*7 + 4"]


def test_a_formula_that_is_too_long_when_written_out_is_refused():
    matrix = name("M", (20, 20))
    for _ in range(4):  # each entry then has 20⁴ terms
        matrix = build("matmul", matrix, matrix)
    with pytest.raises(ExgenError, match="too long"):
        lower(matrix, (0, 0))


def random_formula(random, givens, depth):
    """A formula and its value, built together."""
    if not depth:
        name = random.choice(["A", "C", "u", "w", "column", "row"])
        return name, givens[name]
    text, x = random_formula(random, givens, depth - 1)
    choices = [(f"abs({text})", abs(x)), (f"({text} - s)", x - givens["s"])]
    for name, other in givens.items():
        if name in ("A", "C", "u", "w", "row") and x.ndim:
            if x.shape[-1] == other.shape[0]:
                choices.append((f"({text} @ {name})", x @ other))
            if all(
                1 in pair or pair[0] == pair[1]
                for pair in zip(x.shape[::-1], other.shape[::-1], strict=False)
            ):
                choices.append((f"({text}*{name})", x * other))
    if x.ndim:
        choices += [(f"{text}[{len(x)}]", x[-1]), (f"softmax({text})", softmax(x))]
    if x.ndim == 2:
        axis, keep = random.randrange(2), random.randrange(2)
        choices += [
            (f"transpose({text})", x.T),
            (f"flatten({text})", x.ravel()),
            (f"{text}[:, 1]", x[:, 0]),
            (f"sum({text}, axis={axis}, keepdims={keep})", x.sum(axis=axis, keepdims=bool(keep))),
        ]
    return random.choice(choices)


@pytest.mark.parametrize("seed", range(40))
def test_operations_compose_as_in_numpy(seed):
    givens = draw(seed)
    formula, expected = random_formula(Random(seed), givens, depth=3)
    assert_same(worked(formula, givens), expected)
