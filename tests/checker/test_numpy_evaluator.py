"""The NumPy check must reach the answers of any model, and raise no false alarm."""

from random import Random

import pytest

from exgen.answers import make_plans
from exgen.checker.recompute import recompute
from exgen.errors import ExgenError
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.variant.stream import Stream
from tests.properties.models import array_case, repeat_case, scalar_case
from tests.support import question


def variant(source, **options):
    return Stream(make_plans(parse_question(source), Options(**options)), 0)[0]


@pytest.mark.parametrize("build", [scalar_case, array_case, repeat_case])
def test_random_models_are_confirmed_and_a_changed_key_is_not(build):
    reached = []
    for seed in range(30):
        try:
            solved = variant(repr(build(Random(seed), "decimal")))
        except ExgenError:
            continue
        count, wrong = recompute(solved)
        assert wrong == [], f"seed {seed}"
        for answer in solved.answers:
            answer.key[-1] += 1
        assert len(recompute(solved)[1]) == count, f"seed {seed}"
        reached.append(count)
    assert sum(reached) >= 25


@pytest.mark.parametrize("conventions", [{}, {"vectors": "rows"}, {"first_class": 0}, {"relu_at_zero": 1}])
def test_conventions_are_followed(conventions):
    source = question(
        "W = [[1, 2, 0], [2, -1, 0]]; x = [1, 2, 3]; c = 2",
        "h = relu(linear(W, x)); p = softmax(h); L = -ln(p[c])",
        *["grad(L, W)", "grad(L, W[2, 3])", "argmax(p)", "p - onehot(c, 2)"],
    )
    assert recompute(variant(source, conventions=conventions)) == (4, [])


def test_a_part_that_assumes_a_gradient_is_skipped():
    assumes = 'find = "grad(L, w)"\nassume = { "grad(L, h)" = 7 }'
    assert recompute(variant(question("w = 2; x = 3", "h = w*x; L = h^2", "L", assumes))) == (1, [])


def test_irrational_givens_are_reached():
    source = question('k = [2, 3, 6]; z = "ln(k)"', "p = softmax(z); s = z[1] + z[3]", "p", "s")
    assert recompute(variant(source)) == (2, [])


def test_a_saturated_sigmoid_raises_no_alarm():
    assert recompute(variant(question("z = 200", "p = sigmoid(z); L = -ln(1 - p)", "L", "grad(L, z)"))) == (
        2,
        [],
    )
