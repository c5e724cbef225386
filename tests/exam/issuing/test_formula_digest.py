"""Records that have been written hold these digests, so none of them may ever change."""

import pytest

from exgen.exam.issuing.formula_digest import formula_digest
from exgen.formula.parse import parse

STORED = {
    "x": "93f8fd51bd04ad0c",
    "2.5": "a0ef58a2be9d6b5b",
    "ln(k)": "078cc2061170add9",
    "-a*b + c/d - e^2": "109a2b35efdd8ddf",
    "[[1, a], [b, 0.1]] @ W[:, 2]": "45435ea373d382ba",
    "sum(X, axis=0, keepdims=True)": "b2aad9404e58e065",
    "max(a, b) if not (a < b <= c or a == 1) else -1": "4d12fa34f3357824",
    "a > b and a >= π and a != b": "26c068b042a522d8",
    "mean(X, axis=1)": "93c713d02f39164d",
}


@pytest.mark.parametrize("formula", STORED)
def test_a_formula_keeps_the_digest_that_records_hold(formula):
    assert formula_digest(parse(formula)) == STORED[formula]
