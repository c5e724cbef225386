"""Compares the bank's answers with PyTorch, SciPy and scikit-learn, which are independent of its formulas.

    torch = library("torch")
    oracles = Oracles()

    @oracles.of("squared-error", follows=["squared_error"])
    def squared_error(case):
        y, y_hat = case.tensors("y y_hat")
        return {"e": y - y_hat, "L": ...}  # by each part's id or find; or a list, in the parts' order

    test_answers = oracles.test()  # after the last oracle

A value may be a number, tensor, array or list of them, or a function of no arguments that is called only if
the cell asks for that part. Parts with no numerical answer are passed over.
"""

from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest

import exgen
from exgen.question.conventions import catalogue, choose
from exgen.question.load import load_question

DRAWS = 6  # for each cell, and half as many under each other convention
LIBRARIES = ("torch", "scipy", "sklearn")  # the `oracles` extra
MISSING = [name for name in LIBRARIES if not find_spec(name)]
NEEDS_LIBRARIES = f"needs {', '.join(MISSING)}: pip install -e '.[oracles]'"


class Absent:
    """Stands for a missing library, so that a file still imports and says which questions it covers."""

    def __getattr__(self, name):
        if name.startswith("_"):  # pytest's own probing
            raise AttributeError(name)
        return self

    def __call__(self, *args, **options):
        pytest.skip(NEEDS_LIBRARIES)


def library(name):
    """Import an oracle. Outside a test, take its attributes but call nothing."""
    return Absent() if name.partition(".")[0] in MISSING else import_module(name)


@dataclass(frozen=True)
class Case:
    """One variant. `case["w"]` is a given or pin, in NumPy; `case["p@3"]` is what part 3 assumes for p."""

    given: dict
    cell: str | None
    conventions: dict  # an option for every convention, as text

    def __getitem__(self, name):
        return np.array(_numbers(self.given[name]))[()]

    def __contains__(self, name):
        return name in self.given

    def arrays(self, names):
        return [self[name] for name in names.split()]

    def tensor(self, name):
        """A given as a fresh leaf for autograd, in double precision."""
        return library("torch").tensor(np.array(self[name]), requires_grad=True)

    def tensors(self, names):
        return [self.tensor(name) for name in names.split()]

    def index(self, name):
        """A drawn class or vector of classes, counted from 0."""
        return (self[name] - int(self.conventions["first_class"])).astype(int)

    def squared_error(self, y_hat, y):
        """PyTorch's squared error of two tensors, under this course's convention."""
        half, _, reduction = self.conventions["squared_error"].rpartition("-")
        return library("torch").nn.functional.mse_loss(y_hat, y, reduction=reduction) / (2 if half else 1)


def grad(of, by):
    """By autograd, leaving the graph fit for further gradients."""
    return library("torch").autograd.grad(of, by, create_graph=True, materialize_grads=True)[0]


class Oracles:
    def __init__(self):
        self.functions = {}
        self._runs = []

    def of(self, question, follows=()):
        """Register an oracle. It is tried under every option of each convention that the question follows."""

        def register(function):
            assert question not in self.functions, f"{question} has two oracles"
            self.functions[question] = function
            content = load_question(question).content
            ways = [{}]
            own = choose(content.conventions)
            ways += [{"conventions": {c: o}} for c in follows for o in catalogue()[c] if o != own[c]]
            ways += [{"answer": "exact"}] * ("no-calculator" in content.tags)
            self._runs += [(question, cell, way) for cell in (None, *content.cells) for way in ways]
            return function

        return register

    def test(self):
        @pytest.mark.skipif(bool(MISSING), reason=NEEDS_LIBRARIES)
        @pytest.mark.parametrize(("question", "cell", "way"), self._runs, ids=_label)
        def test_answers(question, cell, way):
            conventions = choose(load_question(question).content.conventions, way.get("conventions", {}))
            count = DRAWS // 2 if way else DRAWS
            for variant in exgen.solve(question, cell=cell, count=count, **way).variants:
                compare(variant, self.functions[question](Case(variant["given"], cell, conventions)))

        return test_answers


def compare(variant, expected):
    """Each answer must be the oracle's value, rounded to the places that it prints."""
    answers = [answer for answer in variant["answers"] if "value" in answer]
    assert answers, "no part has a numerical answer"
    if isinstance(expected, dict):
        expected = [expected[answer.get("id", answer["find"])] for answer in answers]
    for answer, wanted in zip(answers, expected, strict=True):
        wanted = np.array(_numbers(wanted() if callable(wanted) else wanted))
        printed = np.array(answer["value"])
        found = np.array(_numbers(answer["value"]))
        message = f"{answer['find']} is {answer['value']}, not {wanted}, for {variant['given']}"
        assert found.shape == wanted.shape, message
        slack = np.vectorize(_half_unit)(printed)
        assert np.isclose(found, wanted, rtol=1e-9, atol=slack + 1e-9).all(), message


def _numbers(value):
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return list(map(_numbers, value))
    return float(Fraction(value) if isinstance(value, str) and "/" in value else value)


def _half_unit(text):
    """Half of the last printed place; nothing for a fraction or an infinity."""
    if "/" in text or "inf" in text:
        return 0.0
    digits, _, exponent = text.lower().partition("e")
    return 0.5 * 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))


def _label(value):
    if not isinstance(value, dict):
        return value or "no-cell"
    return ",".join(f"{k}={v}" for k, v in value.get("conventions", value).items()) or "default"
