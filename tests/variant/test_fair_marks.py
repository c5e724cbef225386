"""Copying earns nothing, a calculator is enough, and nobody gets a tie that others are spared."""

import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exgen
from exgen.answers import make_plans
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.variant.stream import Stream
from exgen.variant.variant import Precision, solve
from tests.oracles.calculator import mp, places_of, rounded, same, to_figures
from tests.oracles.judge import accepts, check_marking, flat
from tests.support import question, solved, statement

WEIGHTS = "w = {from=0.1, to=0.9, step=0.1}; x = {choose=[2, 3]}"
STEP = "L = (w*x - 1)^2; w_new = w - eta*grad(L, w)"
SMALL_RATE = question(f"{WEIGHTS}; eta = 0.00001", STEP, "w_new")
TINY_LOSS = ("p = sigmoid(z); L = -ln(1 - p)", "p", "L", 'find = "grad(p, z)"\nfigures = 3')


def numbers(texts):
    return list(map(mp.mpf, flat(texts)))


@settings(max_examples=30)
@given(st.integers(2, 7), st.sampled_from(["", "decimals = 1", "decimals = 4", "figures = 2"]))
def test_copying_the_weight_earns_nothing_unless_it_stays(power, precision):
    source = question(f"{WEIGHTS}; eta = 1e-{power}", STEP, f'find = "w_new"\n{precision}')
    for variant in solved(source, count=18).variants:
        w, x, eta = (mp.mpf(variant["given"][name]) for name in ("w", "x", "eta"))
        true, (answer,) = w - eta * 2 * x * (w * x - 1), variant["answers"]
        assert same(mp.mpf(answer["value"]), rounded(true, places_of(answer["value"])))
        assert accepts(answer, [w]) == same(true, w)
        assert variant.get("keep_figures", 0) <= 10
        check_marking(answer)


def test_a_small_step_asks_for_the_places_that_show_it_and_gives_a_copy_no_credit():
    result = solved(SMALL_RATE, values={"w": 0.7, "x": 3})
    (answer,) = result.variants[0]["answers"]
    assert answer["value"] == "0.699934"  # 0.7 − 0.00001·6.6
    assert answer["mistakes"]["lost-two"] == "0.699967"
    assert "to 6 decimal places" in statement(result)


@pytest.mark.parametrize(
    ("givens", "model", "find", "key"),
    [
        ("w = [0.5, 2]; g = [0, 3]", "v = w - 0.00001*g", "v", ["0.500000", "1.999970"]),
        ("w = [0.5, 2]; g = [1, 3]", "v = w - 0.00001*g", "v[2]", "1.999970"),
        ("w = 0.5; b = 2", "v = 0.99999*w; c = b + 0.00002", "[v, c]", ["0.499995", "2.000020"]),
        ("w = [0.5, 2]; g = [90000, 3]", "v = w - 0.00001*g", "v", ["-0.4000", "2.0000"]),  # a copy is wrong
        ("w = 0.5; g = 0", "v = w - 0.00001*g", "v", "0.5000"),
        ("z = 40", "L = ln(1 + exp(z))", "L", "40.0000"),  # no calculator shows the 4·10⁻¹⁸
    ],
)
def test_places_are_added_only_where_a_copy_would_pass(givens, model, find, key):
    assert solved(question(givens, model, find)).variants[0]["answers"][0]["value"] == key


def test_a_given_that_is_near_a_whole_number_by_chance_changes_nothing():
    source = question("a = 3; b = 0.94", "n = a*b/10 + 1", 'find = "n"\ndecimals = 0')
    assert solved(source).variants[0]["answers"][0]["value"] == "1"


def test_a_wrong_working_has_the_added_places_too():
    source = question("w = 0.5; eta = 0.00001", "L = exp(3*w); w_new = w - eta*grad(L, w)/4", "w_new")
    for seed in range(4):
        text = solved(source, form="error", seed=seed).text()
        assert "to 6 decimal places" in text
        assert not re.search(r"approx 0\.5000\b", text)


def test_a_printed_paper_keeps_its_places():
    variant = Stream(make_plans(parse_question(SMALL_RATE), Options()), 0)[0]
    drawn = {name: variant.values[name] for name in ("w", "x", "eta")}
    assert solve(variant.plan, drawn, Precision(0, (4,))).answers[0].places == [4]
    assert solve(variant.plan, drawn, variant.precision).answers == variant.answers


def test_draws_that_a_calculator_cannot_do_are_drawn_again():
    for variant in solved(question("z = {from=-40, to=-15}", *TINY_LOSS), count=10).variants:
        figures, answer = variant["keep_figures"], variant["answers"][1]
        assert figures <= 10
        p = to_figures(1 / (1 + mp.exp(-mp.mpf(variant["given"]["z"]))), figures)
        assert accepts(answer, [rounded(-mp.ln(to_figures(1 - p, figures)), places_of(answer["value"]))])
        check_marking(answer)


def test_a_large_answer_accepts_what_ten_figures_give():
    for variant in solved(question("x = {from=15, to=25}", "f = 3*exp(x)", "f"), count=11).variants:
        true, (answer,) = 3 * mp.exp(int(variant["given"]["x"])), variant["answers"]
        assert variant["keep_figures"] == 10
        assert same(mp.mpf(answer["value"]), rounded(true, 4))
        assert accepts(answer, [to_figures(3 * to_figures(true / 3, 10), 10)])
        assert not accepts(answer, [true * mp.mpf("1.00000001")])


def test_a_question_with_no_fair_draw_is_refused_and_its_remedy_works():
    source = question("z = {from=-60, to=-30, step=0.001}", "L = -ln(1 - sigmoid(z))", "L")
    with pytest.raises(exgen.ExgenError, match=r"in 501 draws.*10 significant figures") as refusal:
        solved(source)
    assert 'answer = "exact"' in refusal.value.remedy
    assert solved(source, answer="exact").variants


def test_such_numbers_are_solved_if_fixed_but_not_set_in_an_exam(tmp_path):
    source = question("z = -40", *TINY_LOSS)
    result = solved(source)
    assert Fraction(result.variants[0]["answers"][1]["value"]) == Fraction("4.2e-18")
    check_marking(result.variants[0]["answers"][1])
    assert "Keep" not in statement(result)
    assert "calculators" in result.notes[0]
    (tmp_path / "q.toml").write_text(source)
    (tmp_path / "exam.toml").write_text('[[question]]\nuse = "q.toml"')
    with pytest.raises(exgen.ExgenError, match="10 significant figures"):
        exgen.build(tmp_path / "exam.toml", versions=1, formats=["md"], out=tmp_path / "out")


@pytest.mark.parametrize(("function", "best"), [("argmax", max), ("argmin", min)])
@pytest.mark.parametrize("find", ["c", "10*z[c] + c"])
def test_ties_come_after_every_other_draw(function, best, find):
    source = question("z = {from=1, to=3, shape=[4]}", f"c = {function}(z)", find)
    scores = [variant["given"]["z"] for variant in solved(source, count=81).variants]
    untied = 4 * (2**3 + 1)  # the winner's place, and the others below a 3 or below a 2
    assert [z.count(best(z)) > 1 for z in scores] == [False] * untied + [True] * (81 - untied)


def test_a_tie_between_irrational_values_is_seen():
    source = question("z = {from=1, to=3, shape=[2]}", "p = softmax(z); c = argmax(p)", "c")
    assert all(len(set(variant["given"]["z"])) == 2 for variant in solved(source, count=6).variants)


def test_a_cell_about_the_tie_keeps_its_draws_in_order():
    extra = '[cells.tie]\ngiven = {z = "[a, a, 0]"}'
    givens = "a = {from=1, to=900}; z = [1, 2, 3]"
    with_tie, without = (
        solved(question(givens, model, "c", extra=extra), cell="tie", count=5).variants
        for model in ("c = argmax(z)", "c = sum(z)")
    )
    assert [variant["given"] for variant in with_tie] == [variant["given"] for variant in without]
