"""The accepted range of a line on the way, by hand. test_stated_precision.py tries it on rounding students."""

import pytest

from exgen.variant.line_range import line_range
from tests.variant.samples import ask, variant_of


def ends(line, *question, **options):
    return tuple(end.text for end in line_range(variant_of(*question, **options), line))


def test_where_nothing_is_rounded_a_line_accepts_only_its_value():
    assert ends("z", "x = 0.5", "z = 3*x; f = z + 1", "f") == ("1.5", "1.5")


@pytest.mark.parametrize(("x", "expected"), [(1.23456, ("2.469", "2.470")), (0, ("0", "0"))])
def test_an_exact_line_may_be_rounded_to_the_stated_figures(x, expected):
    assert ends("z", f"x = {x}", "z = 2*x; f = exp(z)", "f", stated=(4, 2)) == expected


@pytest.mark.parametrize(
    ("sign", "figures", "expected"),
    [
        ("", 5, ("2.7181", "2.7185")),  # 2.718282 ± 0.000136
        ("-", 5, ("-2.7185", "-2.7181")),
        ("", 4, ("2.716", "2.720")),  # ± 0.00136
    ],
)
def test_a_rounded_line_gets_its_error_on_each_side_rounded_outwards(sign, figures, expected):
    assert ends("h", "x = 1", f"h = {sign}exp(x); f = h + 5", "f", stated=(figures, 4)) == expected


def test_a_student_may_go_on_from_a_printed_line():
    # h prints as 2.72, which is 0.0017182 off. So g is 12.718282 ± (0.0017182 + 0.0000064).
    model = "h = exp(x); g = h + 10; f = g + 1"
    assert ends("g", "x = 1", model, ask(decimals=2), stated=(7, 2)) == ("12.71655", "12.72001")


def test_a_line_that_is_an_answer_accepts_all_that_the_answer_does():
    # The second entry is 10.333 ± 0.033 as a line, and 10.3 ± 0.1 as an answer.
    assert ends("f[2]", "x = [2, 31]", "f = x/3", ask(decimals=1)) == ("10.2", "10.4")


def test_beyond_a_calculator_a_line_has_the_figures_that_the_working_needs():
    # Those are 16. a prints as 33333333.3333333, which is 3.3 units off in the sixteenth figure.
    found = ends("a", "x = 100000000", "a = x/3; f = 1000*(a - 33333333)", "f")
    assert found == ("33333333.33333330", "33333333.33333337")
