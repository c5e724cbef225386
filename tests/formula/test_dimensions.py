"""Arrays of three dimensions work inside the engine, and are refused only where a question is read or printed."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from exgen import ExgenError
from exgen.answers import make_plans
from exgen.formula import dimensions
from exgen.formula.latex import Printer
from exgen.formula.notation import guess
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.variant.stream import Stream
from tests.support import answers, question

# No two sides are equal, so that a swapped axis cannot pass.
SHAPES = {"T": (2, 3, 4), "S": (2, 4, 2), "C": (2, 1, 4), "K": (2, 2, 2), "M": (3, 4), "W": (4, 2), "v": (4,)}


def softmax(z):
    return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)


def windows(image, stride=1):
    return sliding_window_view(image, (2, 2, 2))[::stride, ::stride, ::stride]


# Each formula, and the same in NumPy.
CASES = {
    "T*M + v": lambda T, M, v: T * M + v,
    "tanh(T*C)": lambda T, C: np.tanh(T * C),
    "max(T, M)": lambda T, M: np.maximum(T, M),
    "sum(T)": lambda T: T.sum(),
    "sum(T, axis=0)": lambda T: T.sum(axis=0),
    "sum(T, axis=1)": lambda T: T.sum(axis=1),
    "sum(T*v, axis=2)": lambda T, v: (T * v).sum(axis=2),
    "sum(T, axis=1)*v": lambda T, v: T.sum(axis=1) * v,
    "mean(T, axis=-1)": lambda T: T.mean(axis=-1),
    "T - mean(T, axis=1, keepdims=1)": lambda T: T - T.mean(axis=1, keepdims=True),
    "max(T, axis=1)": lambda T: T.max(axis=1),
    "prod(T, axis=0)": lambda T: T.prod(axis=0),
    "softmax(T)": lambda T: softmax(T),
    "argmax(T)": lambda T: T.argmax(axis=-1) + 1.0,
    "onehot(argmax(T), 4)*T": lambda T: np.eye(4)[T.argmax(axis=-1)] * T,
    "transpose(T)": lambda T: T.T,
    "flatten(T)": lambda T: T.ravel(),
    "T[2]": lambda T: T[1],
    "T[:, 3]": lambda T: T[:, 2],
    "T[1, :, 4]": lambda T: T[0, :, 3],
    "[M, M*v]": lambda M, v: np.array([M, M * v]),
    "T @ v": lambda T, v: T @ v,
    "T @ W": lambda T, W: T @ W,
    "T @ S": lambda T, S: T @ S,
    "M @ S": lambda M, S: M @ S,
    "v @ S": lambda v, S: v @ S,
    "conv(T, K)": lambda T, K: (windows(T) * K).sum(axis=(3, 4, 5)),
    "maxpool(T)": lambda T: windows(T, 2).max(axis=(3, 4, 5)),
}


def drawn(names):
    """No two entries are equal, so nothing is tied."""
    numbers = iter(np.random.default_rng(0).permutation(np.arange(-99, 100)) / 100)
    return {
        name: np.reshape([next(numbers) for _ in np.ndindex(SHAPES[name])], SHAPES[name]) for name in names
    }


def worked(arrays, model, *asks):
    """The unrounded answers. A file cannot list the entries of such an array, so each is given as a formula."""
    givens = ";".join(f'{name} = "{array.tolist()}"' for name, array in arrays.items())
    variant = Stream(make_plans(parse_question(question(givens, model, *asks)), Options()), 0)[0]
    return [
        np.reshape([float(variant.values[key]) for key in part.entry_names], part.shape)
        for part in variant.plan.parts
    ]


def finite_difference(loss, arrays, by, step=1e-6):
    gradient = np.zeros_like(arrays[by])
    for index in np.ndindex(gradient.shape):
        nudge = np.zeros_like(gradient)
        nudge[index] = step
        up, down = (loss(arrays | {by: arrays[by] + sign * nudge}) for sign in (1, -1))
        gradient[index] = (up - down) / (2 * step)
    return gradient


@pytest.mark.parametrize("formula", CASES)
def test_values_and_gradients_agree_with_numpy(formula, monkeypatch):
    monkeypatch.setattr(dimensions, "MAX_PRINTED_DIMENSIONS", 3)
    in_numpy = CASES[formula]
    arrays = drawn(in_numpy.__code__.co_varnames)
    value, *gradients = worked(
        arrays, f"f = {formula}; L = sum((f + 2)^2)", "f", *(f"grad(L, {name})" for name in arrays)
    )
    np.testing.assert_allclose(value, in_numpy(**arrays), atol=1e-12, strict=True)
    for name, gradient in zip(arrays, gradients, strict=True):
        expected = finite_difference(lambda moved: np.sum((in_numpy(**moved) + 2) ** 2), arrays, name)
        np.testing.assert_allclose(gradient, expected, atol=1e-6, strict=True)


@pytest.mark.parametrize("shape", [(), (3,), (2, 3), (2, 3, 4), (2, 1, 3, 2)])
def test_entries_nest_as_in_numpy(shape):
    flat = list(range(np.prod(shape, dtype=int)))
    assert dimensions.nest(flat, shape) == np.reshape(flat, shape).tolist()


@pytest.mark.parametrize(
    ("given", "formula"),
    [
        ("X = {from=1, to=9, shape=[2, 2, 2]}", "sum(X)"),
        ("X = [[1, 2], [3, 4]]", "sum([X, X])"),
        ("X = [[1, 2], [2, 1]]", "sum(onehot(X, 2))"),
    ],
)
def test_a_question_cannot_hold_a_third_dimension(given, formula):
    with pytest.raises(ExgenError, match=r"the shape \[2, 2, 2\] is out of range\n  Use a vector or matrix"):
        answers(question(given, f"f = {formula}", "f"))


def test_a_third_dimension_is_not_printed_as_a_matrix():
    with pytest.raises(ExgenError, match="out of range"):
        Printer(guess).array(["1"] * 8, (2, 2, 2))
