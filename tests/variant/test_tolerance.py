"""The significant figures to keep and the accepted range, by hand and against students on `decimal`.

Most cases use f = x/3. It is rounded once, so with s significant figures it is off by up to 5·10⁻ˢ f.
"""

from decimal import ROUND_HALF_UP, Decimal, localcontext
from random import Random

import pytest

from tests.variant.samples import ask, marking, mistake, mistakes, variant_of


def third(x, extra="", stated=None, **options):
    return variant_of(f"x = {x}", "f = x/3", ask(**options), extra=extra, stated=stated)


@pytest.mark.parametrize(
    ("x", "options", "figures"),
    [
        (1, {"decimals": 1}, 4),  # never fewer than 4
        (1, {"decimals": 4}, 5),  # one more than the answer has
        (1, {"figures": 6}, 7),
        (898, {"decimals": 4}, 7),  # off by 1.497 units of the last place
        (901, {"decimals": 4}, 8),  # 7 would be off by 1.502
    ],
)
def test_the_fewest_figures_that_come_within_a_unit_and_a_half(x, options, figures):
    assert marking(third(x, **options))[0] == figures


def test_the_most_demanding_part_sets_the_figures():
    assert marking(variant_of("x = 1", "f = x/3; g = 901*x/3", "f", "g"))[0] == 8


@pytest.mark.parametrize(
    ("threshold", "figures"),
    [(0.3, 5), (0.333329, 6), (0.333331, 7)],  # 6 figures are off by 1.7·10⁻⁶, and the gaps are 4.3 and 2.3
)
def test_the_figures_keep_a_comparison_twice_their_error_apart(threshold, figures):
    variant = variant_of("x = 1", f"a = x/3; f = 1.5 if a > {threshold} else 0.5", ask(decimals=4))
    assert marking(variant) == (figures, "1.5000", "1.5000", "1.5000")


@pytest.mark.parametrize(
    ("x", "decimals", "expected"),
    [
        (0.75, 2, (None, "0.25", "0.25", "0.25")),  # nothing is rounded
        (0.375, 2, (None, "0.13", "0.125", "0.135")),  # only the key is, so 0.125 is right too
        (800, 4, (7, "266.6667", "266.6665", "266.6669")),  # 0.33 + 1.33 units, rounded up
        (-800, 4, (7, "-266.6667", "-266.6669", "-266.6665")),
        (620, 4, (7, "206.6667", "206.6665", "206.6669")),  # 0.33 + 1.03
        (500, 4, (7, "166.6667", "166.6665", "166.6669")),  # 0.33 + 0.83: the key's own rounding counts
        (200, 4, (7, "66.6667", "66.6666", "66.6668")),  # 0.33 + 0.33
        (30.1, 1, (4, "10.0", "9.9", "10.1")),  # 0.33 + 0.05, but a unit is forgiven in three digits
        (29.8, 1, (4, "9.9", "9.85", "9.95")),  # and not in two
        (29.84, 1, (4, "9.9", "9.8", "10.0")),  # 0.47 + 0.05, so a student may round the other way
    ],
)
def test_the_accepted_range(x, decimals, expected):
    assert marking(third(x, decimals=decimals)) == expected


def test_the_entries_of_an_array_share_the_widest_tolerance():
    assert marking(third([800, 0.75], decimals=4))[2:] == (["266.6665", "0.2498"], ["266.6669", "0.2502"])


def test_entries_to_significant_figures_keep_their_own():
    assert marking(third([800, 0.01], figures=3))[2:] == (["266", "0.00332"], ["268", "0.00334"])


def test_a_figure_is_added_to_keep_a_mistake_out():
    # With 7 figures the range reaches 266.6669. With 8, 0.33 + 0.13 units round to the key itself.
    variant = third(800, mistake("x/3 + 0.0002"))
    assert marking(variant) == (8, "266.6667", "266.66665", "266.66675")
    assert mistakes(variant) == {"wrong": "266.6669"}


@pytest.mark.parametrize(("x", "figures"), [(1.00049, 6), (1.000499999, 10)])
def test_as_many_figures_are_added_as_it_takes(x, figures):
    # 0.3334966… is 0.0033 units from rounding up. 4 figures are off by 0.17 units, 5 by 0.017, 6 by 0.0017.
    variant = third(x, mistake("x/3 + 0.001"), decimals=3)
    assert marking(variant)[:2] == (figures, "0.333") and mistakes(variant) == {"wrong": "0.334"}


def test_entries_keep_their_own_tolerances_when_a_mistake_is_close():
    variant = third([800, 0.75], mistake("x/3 + 0.0002"))
    assert marking(variant)[2:] == (["266.66665", "0.2500"], ["266.66675", "0.2500"])


@pytest.mark.parametrize("formula", ["x/3 + 0.000001", "x/3 + 0.0003"])
def test_a_mistake_that_gives_the_key_or_is_outside_already_changes_nothing(formula):
    assert marking(third(800, mistake(formula))) == marking(third(800))


def test_zero_is_kept_out():
    # 0.0000533 is 0.47 units from its key, and 5 figures of 0.33 add 0.17: one unit would reach 0.
    variant = variant_of("x = 1", "f = x/3 - 0.33328", ask(decimals=4))
    assert marking(variant) == (6, "0.0001", "0.00005", "0.00015")


def test_zero_is_kept_out_even_from_a_tie_next_to_it():
    variant = variant_of("x = 61", "a = x/3; f = 3*a - 60.99995", ask(decimals=4))
    assert marking(variant)[1:] == ("0.0001", "0.00005", "0.00015")


def test_the_range_widens_to_what_a_calculator_gives():
    # Ten figures of 3333333.33 are off by 16.67 units, and the key by 0.33.
    assert marking(third(10_000_001)) == (10, "3333333.6667", "3333333.6649", "3333333.6685")


def test_only_the_entries_that_need_it_widen_for_a_calculator():
    assert marking(third([10_000_001, 0.75]))[2] == ["3333333.6649", "0.2500"]


def test_an_exact_form_needs_no_calculator_so_its_range_stays_narrow():
    assert marking(third(10_000_001, answer="exact"))[2:] == ("3333333.6666", "3333333.6668")


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("f = 1000*(x/3 - 33333333)", (None, 16)),  # 333.3333 ± 16.7 with ten figures, which is 5%
        ("f = 1000*(x/3 - 33333331)", (10, 0)),  # 2333.3333 ± 16.7, which is under 1%
    ],
)
def test_no_figures_are_named_where_a_calculator_misses_by_over_a_hundredth(model, expected):
    variant = variant_of("x = 100000000", model, ask(decimals=4))
    assert (marking(variant)[0], variant.beyond_calculator) == expected


def test_no_figures_are_named_where_a_calculator_cannot_keep_zero_out():
    # 0.0000833 is 0.17 units from its key. Ten figures add 0.5, and eleven 0.05.
    variant = variant_of("x = 300001", "f = x/3 - 100000.33325", ask(decimals=4))
    assert (marking(variant)[0], variant.beyond_calculator) == (None, 11)


def test_no_figures_are_named_where_a_calculator_may_take_the_wrong_branch():
    # The gap is 10⁻¹⁰ of the value, and twice 5·10⁻¹¹ only just fits in it.
    variant = variant_of("x = 1", "a = x/3; f = 1.5 if a > 0.33333333329 else 0.5", "f")
    assert (marking(variant)[0], variant.beyond_calculator) == (None, 11)


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ((5, 4), (5, "266.6667", "266.6533", "266.6801")),  # 0.33 + 133.33 units
        ((7, 4), (7, "266.6667", "266.6665", "266.6669")),
        ((9, 4), (9, "266.6667", "266.66665", "266.66675")),  # more than enough, so no unit is forgiven
        ((7, 2), (7, "266.67", "266.665", "266.675")),
    ],
)
def test_the_range_follows_what_a_printed_paper_states(stated, expected):
    assert marking(third(800, stated=stated)) == expected


def test_a_stated_paper_gives_up_the_forgiven_unit_to_keep_a_mistake_out():
    assert marking(third(31, stated=(4, 1))) == (4, "10.3", "10.2", "10.4")
    assert marking(third(31, mistake("x/3 + 0.1"), stated=(4, 1))) == (4, "10.3", "10.25", "10.35")


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (0.0001, ("0.000033", "0.000000", "0.000066")),
        (0.000149999, ("0.000050", "0.000000", "0.000100")),  # a student may round up to 0.0001
    ],
)
def test_a_key_that_is_zero_at_the_stated_places_accepts_what_students_get(x, expected):
    assert marking(third(x, stated=(5, 4)))[1:] == expected


def test_a_key_that_is_zero_at_the_stated_places_allows_for_errors_on_either_side():
    # 0.000013 ± 0.000167 rounds to as little as −0.0002, which is 0.000213 from the key.
    variant = variant_of("x = 1", "f = x/3 - 0.33332", "f", stated=(4, 4))
    assert marking(variant)[1:] == ("0.000013", "-0.000200", "0.000226")


# Each model again, for `decimal`, which rounds after every operation.
MODELS = {
    "a = x/7; f = a/y": lambda x, y: x / 7 / y,
    "a = x/7; f = y/a - x": lambda x, y: y / (x / 7) - x,
    "a = exp(x); f = a/(a + exp(y))": lambda x, y: x.exp() / (x.exp() + y.exp()),
    "a = ln(x + 1); f = (a - y)^3": lambda x, y: ((x + 1).ln() - y) ** 3,
    "a = sqrt(x); f = 100*(a*y - x/3)": lambda x, y: 100 * (x.sqrt() * y - x / 3),
}


@pytest.mark.parametrize("model", MODELS)
def test_every_student_who_keeps_the_figures_or_more_is_accepted(model):
    for seed in range(12):
        random = Random(seed)
        x, y = (Decimal(random.randrange(11, 500)) / 100 for _ in range(2))
        variant = variant_of(f"x = {x}; y = {y}", model, ask(decimals=random.randint(1, 5)))
        figures, key, low, high = marking(variant)
        for kept in range(figures or 20, 21):
            with localcontext(prec=kept, rounding=ROUND_HALF_UP):
                result = MODELS[model](x, y)
            assert Decimal(low) <= result.quantize(Decimal(key), ROUND_HALF_UP) <= Decimal(high), (seed, kept)
        assert Decimal(high) - Decimal(key) <= 2 * Decimal(10) ** Decimal(key).as_tuple().exponent
