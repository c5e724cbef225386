"""The rules for wrong options, one at a time. The tests of guessing judge them together."""

import pytest
from gmpy2 import mpq

from exgen.traps.distractors.grids import Fineness, snapped
from exgen.traps.distractors.option_value import OptionValue
from exgen.traps.distractors.row_sums import row_sum
from exgen.traps.distractors.scaling import scaler
from exgen.traps.distractors.selection import OtherParts, Selection
from exgen.traps.distractors.sides import OptionSide, Sides, SignRule
from tests.variant.samples import ask, variant_of


def answer_of(formula, **options):
    return variant_of("x = 1", f"f = x*{formula}", ask(**options)).answers[0]


def numbers(*entries):
    return list(map(mpq, entries))


def selection_beside(formula, **others):
    answer = answer_of(formula)
    return Selection(answer, OptionValue(answer.key), Sides(answer, SignRule.FAR), OtherParts(**others))


def offered(*values):
    return [OptionValue(numbers(value)) for value in values]


@pytest.mark.parametrize(
    ("rule", "option", "side"),
    [
        (SignRule.ONLY_SMALLER, 7, OptionSide.LARGER),
        (SignRule.ONLY_SMALLER, 3, OptionSide.SMALLER),
        (SignRule.ONLY_SMALLER, -3, OptionSide.SMALLER),
        (SignRule.ONLY_SMALLER, -5, None),
        (SignRule.ONLY_SMALLER, -7, None),
        (SignRule.MIRROR, -5, OptionSide.SMALLER),
        (SignRule.MIRROR, -7, None),
        (SignRule.FAR, -5, None),
        (SignRule.FAR, -7, OptionSide.SMALLER),
    ],
)
def test_the_side_of_an_option_beside_five(rule, option, side):
    assert Sides(answer_of("5"), rule).of(numbers(option)) is side


def test_an_array_that_is_longer_but_starts_lower_is_a_stray():
    sides = Sides(answer_of("[3, 4]"), SignRule.ONLY_SMALLER)
    assert sides.is_stray(numbers(2, 9), OptionSide.LARGER)
    assert not sides.is_stray(numbers(4, 9), OptionSide.LARGER)


def test_a_side_takes_no_repeat_no_right_answer_and_only_one_far_option():
    selection = selection_beside("5")
    selection.take(offered(5, 9, -7, -8, 3, 3, 2, 1), side=OptionSide.SMALLER)
    assert selection.chosen == offered(-7, 3, 2)


def test_only_a_nearby_value_may_repeat_a_round_number_of_another_part():
    selection = selection_beside("5", shown=numbers(2, "1.23"))
    assert list(selection.unseen(offered(-2, "1.23", 4))) == offered(4)
    assert list(selection.unseen(offered(-2, "1.23", 4), is_nearby=True)) == offered(-2, 4)


@pytest.mark.parametrize(
    ("formula", "total"),
    [("[0.2, 0.8]", 1), ("[-0.8, 0.8]", 0), ("[-1, 2]", None), ("[1, 2]", None), ("1", None)],
)
def test_which_sums_are_kept(formula, total):
    answer = answer_of(formula)
    assert row_sum(answer, answer.key) == total


@pytest.mark.parametrize("scale", numbers("1/100", "1/2", 2, 100))
def test_scaled_shares_are_still_shares(scale):
    answer = answer_of("[0.2, 0.2, 0, 0.6]")
    first, second, zero, last = scaler(answer, answer.key)(scale)
    assert (first, zero, first + second + last) == (second, 0, 1)
    assert 0 < first < last
    assert (last > mpq("0.6")) == (scale > 1)


@pytest.mark.parametrize(
    ("formula", "kind", "value", "expected"),
    [
        ("5/12", "exact", "0.51", "7/12"),
        ("0.36", "decimal", "0.45", "0.44"),
        ("400", "decimal", "287", "300"),
    ],
)
def test_a_value_is_made_as_round_as_the_key(formula, kind, value, expected):
    assert snapped(answer_of(formula, answer=kind), 0, mpq(value), Fineness.OWN) == mpq(expected)
