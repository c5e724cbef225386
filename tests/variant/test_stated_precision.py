"""Marking by what a printed paper says, and marking the lines on the way."""

from decimal import Decimal
from random import Random

import pytest
from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st

from exgen.answers import make_plans
from exgen.narrate.data import variant_data
from exgen.narrate.statement import problem
from exgen.question.load import load_question, parse_question
from exgen.question.scenario import Options
from exgen.variant.line_range import line_range
from exgen.variant.stream import Stream
from exgen.variant.variant import Precision, solve
from tests.oracles import students
from tests.oracles.calculator import mp, rounded, same, to_figures
from tests.oracles.judge import accepts
from tests.support import LOGISTIC, flat, question

NETWORK = question(
    "w = {from=-2, to=2, step=0.1}; v = {from=-2, to=2, step=0.1}; x = {from=-3, to=3, step=0.5}; y = 1",
    "h = tanh(w*x); p = sigmoid(v*h); L = -y*ln(p); w_new = w - 0.1*grad(L, w)",
    "L",
    "w_new",
)
STREAMS = [Stream(make_plans(parse_question(source), Options()), 0) for source in (LOGISTIC, NETWORK)]
variants = st.builds(lambda stream, slot: stream[slot], st.sampled_from(STREAMS), st.integers(0, 100))


def drawn(variant):
    plan = variant.plan
    return {key: variant.values[key] for name in plan.scenario.givens for key in plan.model[name].entry_names}


def as_stated(source, figures, *places):
    variant = Stream(make_plans(parse_question(source), Options()), 0)[0]
    return solve(variant.plan, drawn(variant), Precision(figures, places))


def answer_of(variant):
    return variant_data(variant)["answers"][0]


@pytest.mark.parametrize("name", ["backprop-neuron", "sigmoid-slope", "softmax-loss", "multiclass-hinge"])
def test_a_variant_solved_again_by_its_own_precision_is_the_same(name):
    loaded = load_question(name)
    for cell in (None, *loaded.content.cells):
        stream = Stream(make_plans(loaded, Options(cell)), 0)
        for variant in (stream[slot] for slot in range(8)):
            again = solve(variant.plan, drawn(variant), variant.precision)
            assert variant_data(again) == variant_data(variant)
            assert problem(again) == problem(variant)


@settings(max_examples=60)
@given(variants, st.integers(4, 8), st.integers(1, 7))
def test_the_range_holds_every_student_who_does_as_the_paper_says(variant, figures, places):
    stated = Precision(figures, (places,) * len(variant.answers))
    variant = solve(variant.plan, drawn(variant), stated)
    assert variant.precision == stated
    answers = variant_data(variant)["answers"]
    for _, parts in students.results(variant):
        for answer, values in zip(answers, parts, strict=True):
            assert accepts(answer, [rounded(value, places) for value in values])
            assert not any(accepts(answer, [mp.mpf(wrong)]) for wrong in answer["mistakes"].values())


def test_a_mistake_that_the_stated_figures_cannot_tell_apart_is_dropped():
    extra = '[mistakes.close]\nsays = "No."\nchange = {f = "1000*exp(x) + 0.01"}'
    source = question("x = 1", "f = 1000*exp(x)", "f", extra=extra)
    assert answer_of(as_stated(source, 0, None))["mistakes"] == {"close": "2718.2918"}
    assert answer_of(as_stated(source, 5, 4))["mistakes"] == {}  # 2.7183 gives 2718.3


def test_stated_places_replace_figures_that_the_part_asks_for_now():
    variant = as_stated(question("x = 1", "f = exp(x)", 'find = "f"\nfigures = 2'), 0, 3)
    assert answer_of(variant)["value"] == "2.718"


def test_a_key_that_rounds_to_zero_keeps_its_digits_and_accepts_the_zero():
    variant = as_stated(question("x = -11", "f = exp(x)", "f"), 5, 4)
    answer = answer_of(variant)
    assert answer["value"] == "0.000017"
    assert [accepts(answer, [mp.mpf(text)]) for text in ("0", "0.0000167", "0.0001")] == [True, True, False]
    assert "to 4 decimal places" in flat(problem(variant).parts[0].prompt[0].text)


def holds(ends, value):
    low, high = (mp.mpf(end.text) for end in ends)
    return low <= value <= high or same(low, value) or same(high, value)


@pytest.mark.parametrize("seed", range(40))
def test_a_line_accepts_its_printed_value_and_every_careful_student(seed):
    random = Random(seed)
    variant = random.choice(STREAMS)[random.randrange(100)]
    lines, printed = variant.plan.working, variant.working.values
    copied = {line.name: printed[line.name] for line in lines if random.random() < 0.5}
    for line in lines:
        ends = line_range(variant, line.name)
        assert ends[0].value <= printed[line.name] <= ends[1].value
        assert ends[1].value - ends[0].value < mpq(1, 50)
        for taken in ({}, {key: value for key, value in copied.items() if key != line.name}):
            own = [other for other in lines if other.name not in taken]
            for every_operation in (False, True):
                value = students.work(
                    own, drawn(variant) | taken, variant.significant_figures, every_operation
                )[line.name]
                assert holds(ends, value)
                assert not variant.significant_figures or holds(
                    ends, to_figures(value, variant.significant_figures)
                )


def test_an_exact_line_accepts_only_its_value_and_a_rounded_one_little_more():
    variant = as_stated(question("x = 0.5", "z = 3*x; h = exp(z); f = h/10", "f"), 5, 4)
    assert {Decimal(end.text) for end in line_range(variant, "z")} == {Decimal("1.5")}
    verdicts = [holds(line_range(variant, "h"), mp.mpf(text)) for text in ("4.4817", "4.481689", "4.48")]
    assert verdicts == [True, True, False]
