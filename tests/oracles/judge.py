"""Puts a question with fixed numbers before every oracle that applies to it.

exgen only solves the question. Each expected value comes from the other modules of this folder.
"""

import re

import numpy as np

import exgen
from exgen.answers import make_plans
from exgen.question.load import load_question
from exgen.question.scenario import Options
from exgen.variant.stream import Stream
from tests.oracles import students
from tests.oracles.calculator import (
    MORE_FUNCTIONS,
    Undefined,
    calculate,
    mp,
    places_of,
    rounded,
    same,
    to_figures,
)
from tests.oracles.formula_language import NOISE, Oracle
from tests.oracles.numeric_lines import check_result
from tests.oracles.symbolic_lines import check_meaning


def flat(texts):
    return np.ravel(texts).tolist()


def accepts(answer, values):
    low, high = (map(mp.mpf, flat(end)) for end in answer["accept"])
    return all(a <= v <= b or same(a, v) or same(b, v) for a, v, b in zip(low, values, high, strict=True))


def check_marking(answer):
    key = list(map(mp.mpf, flat(answer["value"])))
    assert accepts(answer, key), "the key is not accepted"
    assert not any(key) or not accepts(answer, [0] * len(key)), "zero is accepted"
    for name, values in answer["mistakes"].items():
        assert not accepts(answer, list(map(mp.mpf, flat(values)))), f"the mistake {name} is accepted"


def as_asked(value, ask, text):
    if "figures" in ask:
        return to_figures(value, ask["figures"], NOISE)
    return rounded(value, places_of(text), NOISE)


def check_answer(answer, ask, truth, oracle):
    """`truth` holds the exact value of each entry."""
    texts = flat(answer["value"])
    for text, value in zip(texts, truth, strict=True):
        assert same(as_asked(value, ask, text), mp.mpf(text)), (
            f"wrong answer: {text} for {mp.nstr(value, 20)}"
        )
        assert mp.mpf(text) or not value, f"{mp.nstr(value, 5)} prints as zero"
        assert "figures" in ask or places_of(text) >= ask.get("decimals", 4), "too few places"
    others = {
        "exact": lambda forms: [calculate(form, MORE_FUNCTIONS) for form in flat(forms)],
        "formula": lambda text: oracle.entries(re.sub(r"_in_part_\d+", "", text)),
    }
    if (kind := ask.get("answer")) in others:
        values = others[kind](answer[kind])
        values *= len(truth) // len(values)  # a formula may be the same for every entry
        for value, right in zip(values, truth, strict=True):
            assert same(mp.mpf(value), right, NOISE), f"wrong {kind} answer: {answer[kind]}"
    check_marking(answer)


def check_students(variant, asks, answers):
    for student, parts in students.results(variant):
        for ask, answer, values in zip(asks, answers, parts, strict=True):
            if "answer" not in ask:
                written = [
                    as_asked(v, ask, text) for v, text in zip(values, flat(answer["value"]), strict=True)
                ]
                assert accepts(answer, written), (
                    f"a student {student} is marked wrong: {[mp.nstr(v, 12) for v in values]}, {answer['accept']}"
                )


def judge(case, folder):
    """The tally of what was read, or None if the model has no value at these numbers."""
    oracles = [Oracle(case.formulas(ask), case.kink) for ask in case.asks]
    try:
        for oracle in oracles:
            for name in oracle.formulas:
                oracle(name)
        truths = [oracle.entries(ask["find"]) for oracle, ask in zip(oracles, case.asks, strict=True)]
    except Undefined:
        return None
    truths = [[mp.mpf(value if abs(value) > NOISE else 0) for value in truth] for truth in truths]
    path = folder / "random.toml"
    path.write_text(repr(case))
    try:
        result = exgen.solve(path)
    except exgen.ExgenError as error:
        if "too long" in error.cause:  # a stated limit on exact and formula answers
            return None
        if "power of a square matrix" in error.cause and "^" in repr(case):
            return None
        if "is pinned to a value" in error.cause and case.pin:  # the update of w states w beside the pin
            return None
        raise
    answers = result.variants[0]["answers"]
    for answer, ask, truth, oracle in zip(answers, case.asks, truths, oracles, strict=True):
        check_answer(answer, ask, truth, oracle)
    plans = make_plans(load_question(path), Options())
    if any("answer" not in ask for ask in case.asks):
        check_students(Stream(plans, 0)[0], case.asks, answers)
    tally = check_result(result)
    tally.meant = check_meaning(result, plans[0])
    return tally
