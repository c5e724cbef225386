from hypothesis import given
from hypothesis import strategies as st

from exgen.variant.draws import permutation
from tests.support import LOGISTIC, question, solved, statement


def drawn(source, **options):
    return [tuple(map(str, variant["given"].values())) for variant in solved(source, **options).variants]


@given(st.integers(0, 200), st.text(max_size=5))
def test_a_permutation_holds_every_number_once(size, key):
    assert sorted(permutation(size, key)) == list(range(size))


def test_nothing_repeats_until_the_space_is_used_up():
    source = question("x = {from=-10, to=10, step=0.1}; w = 2", "z = w*x; L = z^2", "grad(L, w)")
    numbers = drawn(source, count=203)
    assert len(set(numbers[:201])) == 201
    assert numbers[201:] == numbers[:2]
    assert "only 201 different" in solved(source, count=203).notes[0]


def test_givens_that_nobody_sees_do_not_count_as_variety():
    source = question("x = {from=1, to=5}; unused = {from=1, to=99}", "f = 2*x", "f")
    assert sorted(numbers[0] for numbers in drawn(source, count=5)) == list("12345")


def test_more_variants_leave_the_earlier_ones_alone():
    assert (
        drawn(LOGISTIC, count=30, seed=7)[:5]
        == drawn(LOGISTIC, count=5, seed=7)
        != drawn(LOGISTIC, count=5, seed=8)
    )


def test_the_order_of_the_givens_changes_no_numbers():
    a, b = "a = {from=1, to=50}", "b = {from=1, to=50}"
    first, second = (
        solved(question(given, "f = a - b", "f"), count=5).variants for given in (f"{a};{b}", f"{b};{a}")
    )
    assert [variant["given"] for variant in first] == [variant["given"] for variant in second]


def test_a_cell_gets_numbers_that_meet_its_conditions():
    for variant in solved(LOGISTIC, cell="confident-wrong", count=50).variants:
        w, b, x, y, _ = map(float, variant["given"].values())
        assert y == 1
        assert w * x + b < -2.197  # ln(1/9)


def test_a_draw_with_no_value_is_redrawn():
    assert drawn(question("x = {from=0, to=1}", "f = 1/x", "f"), count=2) == [("1",)] * 2


def test_a_computed_given_reaches_an_equality():
    source = question('w = {from=1, to=9}; x = {from=1, to=9}; b = "-w*x"', "z = w*x + b", "z")
    assert {variant["answers"][0]["value"] for variant in solved(source, count=9).variants} == {"0.0000"}


def test_numbers_fixed_by_hand_are_answered_even_outside_the_cell():
    result = solved(LOGISTIC, cell="confident-wrong", values={"w": 0, "x": 2, "y": 0})
    assert result.variants[0]["answers"][0]["value"] == "1.2449"  # 2σ(0.5)
    assert "y == 1 does not hold" in result.notes[0]


def test_exact_parts_get_numbers_for_mental_arithmetic():
    source = question("w = {from=-3, to=3, step=0.01}; x = {from=1, to=6, step=0.01}", "L = (w*x - 1)^2", "L")
    assert all("." not in w + x for w, x in drawn(source, count=20, answer="exact"))


def test_settings_take_turns():
    extra = (
        "[settings.a]\ntext = 'Apples <<x>>'\n[settings.b]\ntext = 'Pears <<x>>'\ngiven.x = {from=11, to=19}"
    )
    variants = solved(question("x = {from=1, to=9}", "f = 2*x", "f", extra=extra), count=6).variants
    assert (
        sorted((v["setting"], int(v["given"]["x"]) > 10) for v in variants)
        == [("a", False)] * 3 + [("b", True)] * 3
    )


def test_a_failed_check_is_never_issued_or_printed():
    extra = "[[check]]\nholds = 'f > 10'\nsays = 'It is large.'"
    source = question("x = {from=1, to=9}", "f = 2*x", "f", extra=extra)
    assert set(drawn(source, count=9)) == {(x,) for x in "6789"}
    fixed = solved(source, values={"x": 1})
    assert "large" not in fixed.text()
    assert "f > 10 fails" in fixed.notes[0]


def test_a_cell_title_stays_off_the_paper():
    source = question("x = -1", "h = relu(x)", "h", extra="[cells.dead]\ntitle = 'A dead unit'")
    result = solved(source, cell="dead")
    assert "dead" not in statement(result) + result.page.body[0].problem.title


def test_an_assumed_value_never_gives_an_earlier_answer_away():
    source = question("x = {from=1, to=3}", "m = 2*x", "m", 'find = "m + 1"\nassume = {m = {from=2, to=6}}')
    assert all(int(m) != 2 * int(x) for x, m in drawn(source, count=15))


def test_enough_figures_are_asked_for_to_keep_a_student_on_the_right_branch():
    source = question("z = 10.25", "h = tanh(z); L = abs(h - 1)", "grad(L, h)")
    assert solved(source).variants[0]["keep_figures"] >= 9  # h = 1 − 2.5e-9
