"""The numbers that a solution prints, by hand and against a search on `decimal`."""

from decimal import ROUND_HALF_UP, Decimal
from random import Random

import pytest

from exgen.variant.rounded_working import rounded_working
from exgen.variant.working import WorkedValues
from tests.support import answers, question
from tests.variant.samples import ask, variant_of


def working(given, model, *asks, **options):
    """The last ask is for f."""
    return variant_of(given, model, *asks, ask(**options)).working


def printed(line, *question, **options):
    return working(*question, **options).printed(line).text


@pytest.mark.parametrize(
    ("formula", "guard", "a", "f"),
    [
        ("a + 1", 0, "2.7183", "3.7183"),
        ("10*a", 1, "2.71828", "27.1828"),
        ("100*a", 2, "2.718282", "271.8282"),
        ("10000*a", 4, "2.71828183", "27182.8183"),
    ],
)
def test_a_line_gets_the_fewest_guard_digits_that_reach_the_answer(formula, guard, a, f):
    worked = working("x = 1", f"a = exp(x); f = {formula}", decimals=4)
    assert (worked.guard, worked.printed("a").text, worked.printed("f").text) == (guard, a, f)


def test_a_caller_may_ask_for_more_guard_digits():
    variant = variant_of("x = 1", "a = exp(x); f = a + 1", "f")
    worked = rounded_working(
        WorkedValues(variant.values), variant.plan.working, variant.answers, least_guard=2
    )
    assert worked.printed("a").text == "2.718282"


@pytest.mark.parametrize(("options", "a"), [({"decimals": 0}, "2.72"), ({"figures": 3}, "2.718")])
def test_lines_start_from_the_places_asked_for_but_at_least_two(options, a):
    assert printed("a", "x = 1", "a = exp(x); f = a + 10", **options) == a


def test_a_line_is_computed_from_the_printed_lines_before_it():
    worked = working("x = 1", "a = exp(x); b = 10*a; f = b/1000", decimals=2)
    assert [worked.printed(line).text for line in "abf"] == ["2.72", "27.2", "0.03"]  # b is 27.18 in truth
    assert worked.is_rounded("b") and not worked.is_rounded("x")


def test_a_line_knows_whether_it_equals_its_printed_sum():
    worked = working("x = 1", "z = 2*x; a = exp(z); b = a + 1; c = b/7; f = c + 1")
    assert [worked.results[line].equal for line in "zabc"] == [True, False, True, False]
    assert [worked.is_rounded(line) for line in "zabc"] == [False, True, True, True]


def test_digits_are_added_where_rounding_leaves_a_line_with_no_value():
    # a and b are both 2.72 at first. With 2.7183 and 2.7210, ln 0.0027 = −5.91, as it should be.
    assert printed("b", "x = 1", "a = exp(x); b = exp(x + 0.001); f = ln(b - a)", decimals=2) == "2.7210"
    assert printed("b", "x = 1", "a = exp(x); b = exp(x + 0.0001); f = ln(b - a)", decimals=0) == "2.7186"


@pytest.mark.parametrize(
    ("formula", "decimals", "expected"),
    [
        ("exp(-2.2*x)", 2, "0.11"),
        ("exp(-2.5*x)", 2, "0.082"),  # under 0.1, two significant figures at least
        ("exp(-8*x)", 2, "0.00034"),
        ("-exp(-8*x)", 4, "-0.000335"),  # and one fewer than the places
        ("exp(-8*x)", 6, "0.00033546"),
        ("exp(-0.002*x)", 2, "1.00"),
        ("exp(-0.0005*x)", 2, "0.99950"),  # within 0.001 of 1, two figures of the gap
        ("exp(0.0005*x)", 2, "1.00050"),
        ("exp(0.002*x)", 2, "1.00"),
        ("sigmoid(10*x)", 4, "0.999955"),
        ("sigmoid(10*x)", 6, "0.99995460"),
    ],
)
def test_a_value_near_0_or_1_keeps_significant_figures(formula, decimals, expected):
    assert printed("a", "x = 1", f"a = {formula}; f = a + 5", decimals=decimals) == expected


@pytest.mark.parametrize(("x", "expected"), [(41, "639843493530054949.2227"), (42, "1739300000000000000")])
def test_a_huge_value_keeps_significant_figures_instead_of_places(x, expected):
    assert printed("a", f"x = {x}", "a = exp(x); f = ln(a)", decimals=4) == expected


@pytest.mark.parametrize(
    ("formula", "decimals", "expected"),
    [
        ("1.1^8*x", 2, "2.14358881"),  # up to 8 places
        ("1.1^9*x", 2, "2.36"),
        ("1.1^10*x", 8, "2.5937424601"),  # or two more than the others have
        ("1.1^11*x", 8, "2.85311671"),
    ],
)
def test_an_exact_decimal_prints_in_full_unless_it_is_long(formula, decimals, expected):
    assert printed("a", "x = 1", f"a = {formula}; f = a + 5", decimals=decimals) == expected


def test_a_decimal_that_comes_from_a_rounded_line_gets_no_more_places_than_the_others():
    assert printed("b", "x = 1", "a = exp(x); b = 0.3*a; f = b + 5", decimals=4) == "0.8155"  # not 0.81549


@pytest.mark.parametrize(
    ("given", "last", "expected"),
    [
        ("x = 3; y = 7", "sin(a)", "3/7"),  # of whole numbers
        ("x = 0.3; y = 0.7", "sin(a)", "0.4286"),
        ("x = 0.3; y = 0.7", "a + 5", "3/7"),  # where all else is rational too
        ("x = 48; y = 49", "a + 5", "48/49"),
        ("x = 49; y = 51", "a + 5", "0.9608"),
        ("x = -50; y = 49", "a + 5", "-1.0204"),
    ],
)
def test_a_small_fraction_stays_a_fraction(given, last, expected):
    assert printed("a", given, f"a = x/y; f = {last}", decimals=4) == expected


def test_a_fraction_of_a_rounded_number_does_not_pass_for_exact():
    assert printed("b", "x = 0.693", "a = exp(x); b = a/3; f = b + 5", decimals=2) == "0.67"  # a is 2.00


def test_an_answer_that_nothing_uses_is_a_decimal_to_its_own_places():
    worked = working("x = 3", "a = x/7; f = x/11", ask("a", decimals=1), decimals=4)
    assert (worked.printed("a").text, worked.printed("f").text) == ("0.4", "0.2727")


def test_an_answer_that_is_used_again_keeps_the_places_that_the_next_needs():
    assert printed("a", "x = 1", "a = exp(x); f = a + 5", ask("a", decimals=1), decimals=4) == "2.7183"


def test_an_answer_that_is_used_again_has_at_least_its_own_places():
    worked = working("x = -8", "a = exp(x); f = a + 5", ask("a", figures=4), decimals=2)
    assert (worked.guard, worked.printed("a").text) == (0, "0.0003355")


def test_a_line_that_two_parts_ask_for_gets_the_more_places():
    assert printed("f", "x = 1", "f = exp(x)", ask(decimals=5), decimals=2) == "2.71828"


def test_the_entries_of_an_answer_get_the_same_places():
    worked = working("x = 1; k = [0, 1]", "a = exp(x); f = k*a + 5", decimals=4)
    assert [worked.printed(f"f[{i}]").text for i in (1, 2)] == ["5.0000", "7.7183"]


def test_another_name_for_a_value_prints_as_it_does():
    worked = working("x = 0.26", "a = exp(x); b = a; f = b + 5", decimals=2)
    assert worked.printed("b").text == "1.30" and worked.results["b"].equal


@pytest.mark.parametrize(("scale", "expected"), [(10**6, "20.33333333"), (10**7, "61/3")])
def test_up_to_six_guard_digits_come_before_fractions(scale, expected):
    assert printed("a", "x = 61", f"a = x/3; f = {scale}*a", decimals=2) == expected


def test_a_tie_that_no_digits_reach_is_worked_in_fractions():
    # 61/3 × 0.165 is 3.355, which rounds up, but 20.33…3 × 0.165 rounds down.
    worked = working("x = 61", "a = x/3; f = 0.165*a", decimals=2)
    assert (worked.guard, worked.printed("a").text, worked.printed("f").text) == (0, "61/3", "3.355")


@pytest.mark.parametrize(
    ("given", "formula", "expected"),
    [
        ("x = 1", "x/4", "1/4"),
        ("x = 0.5", "x/2", "0.25"),
        ("x = 2", "ln(x)", "ln(2)"),
        ("x = 3", "exp(-ln(x))", "1/3"),
    ],
)
def test_an_exact_answer_is_never_rounded(given, formula, expected):
    assert answers(question(given, f"f = {formula}", ask(answer="exact")), "exact") == [expected]


@pytest.mark.parametrize(("counts", "expected"), [([1, 3, 8], "1/4"), ([1, 2, 5], "0.25")])
def test_a_computed_given_is_a_fraction_beside_others_that_must_be(counts, expected):
    assert printed("p[2]", f'n = {counts}; p = "n/sum(n)"', "f = sum(p^2)") == expected


@pytest.mark.parametrize("seed", range(25))
def test_the_guard_digits_are_the_fewest_that_a_calculator_confirms(seed):
    random = Random(seed)
    x, scale, places = (
        Decimal(random.randrange(50, 300)) / 100,
        random.randrange(2, 500),
        random.randint(2, 4),
    )

    def to(places, value):
        return value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)

    def lines(kept):
        a = to(kept, x.exp())
        b = to(kept, (a + 3).ln())
        return [a, b, to(places, scale * b)]

    fewest = next(kept for kept in range(places, 20) if lines(kept)[-1] == lines(20)[-1])
    worked = working(f"x = {x}", f"a = exp(x); b = ln(a + 3); f = {scale}*b", decimals=places)
    assert [to(places, Decimal(worked.printed("f").text))] == lines(fewest)[2:]
    assert [Decimal(worked.printed(line).text) for line in "ab"] == lines(fewest)[:2]
