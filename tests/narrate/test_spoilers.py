"""Nothing that exgen adds to a student's file gives away a formula that the author's words ask for."""

import pytest

import exgen
from exgen.errors import ExgenError
from tests.support import LOGISTIC, flat, question, solved, statement

CIRCLE = "text = 'A circle has the radius <<r>>.'"
RADIUS = "r = {from=2, to=60}"


def in_words(find):
    return question(RADIUS, "", f'find = "{find}"\ntext = "Find it."', top=CIRCLE)


@pytest.mark.parametrize(
    "find", ["pi*r^2", "[pi*r^2, 2*pi*r]", "grad(pi*r^2, r)", "limit(pi*r^2, r, 1)", "at(r, r=pi*r^2)"]
)
def test_the_box_of_an_unnamed_answer_has_no_formula(find):
    (part,) = solved(in_words(find)).page.body[0].problem.parts
    assert part.symbol == r"\text{answer}"


@pytest.mark.parametrize(
    ("find", "symbol"), [("A", "A"), ("grad(A, r)", r"\frac{\partial A}{\partial r}"), ("v[2]", "v_{2}")]
)
def test_a_name_still_labels_the_box(find, symbol):
    source = question(RADIUS, "A = pi*r^2; v = [r, A]", f'find = "{find}"\ntext = "Find it."', top=CIRCLE)
    assert solved(source).page.body[0].problem.parts[0].symbol == symbol


@pytest.mark.parametrize("find", ["pi*r^2", "[pi*r^2, 2*pi*r]"])
@pytest.mark.parametrize("form", ["true-false", "select-all"])
def test_no_claim_spells_the_formula(find, form):
    for exercise in solved(in_words(find), form=form, count=12).page.body:
        (part,) = exercise.problem.parts
        assert r"\pi" not in " ".join(
            [*(flat(block.text) for block in part.prompt), *map(flat, part.options)]
        )


def test_no_students_file_has_the_formula(tmp_path):
    (tmp_path / "circle.toml").write_text(in_words("pi*r^2"))
    (tmp_path / "exam.toml").write_text('[[question]]\nuse = "circle.toml"')
    exgen.build(tmp_path / "exam.toml", versions=2, formats=["md", "tex", "html"], out=tmp_path / "out")
    files = [path for path in (tmp_path / "out" / "student").rglob("*") if path.is_file()]
    assert {path.suffix for path in files} >= {".md", ".tex", ".html"}
    for path in files:
        assert not any(sign in path.read_text(encoding="utf-8") for sign in (r"\pi r", "π"))


MEAN = "x = [1, 2, 4]; w = [3, 1, 1]; c = 2", "q = x/c; m = sum(w*q)/sum(w)"
DERIVE = 'find = "m"\nin_terms_of = ["w", "q"]'
WORDS = "[names]\nm = 'weighted mean'"


@pytest.mark.parametrize("top", ["", "text = 'Take this model. <<model>>'"])
@pytest.mark.parametrize(
    ("ask", "extra"), [(DERIVE, WORDS), (f"{DERIVE}\ntext = 'Give the weighted mean.'", "")]
)
def test_the_model_leaves_out_a_formula_that_is_asked_for_in_words(top, ask, extra):
    printed = statement(solved(question(*MEAN, ask, "m", top=top, extra=extra)))
    assert r"\mathbf{q} = " in printed
    assert "weighted mean" in printed
    assert r"\sum" not in printed


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        (question(*MEAN, DERIVE), r"under \[names\]"),
        (question(*MEAN, 'find = "m"\nanswer = "formula"'), r"under \[names\]"),
        (question(*MEAN, 'find = "q[1]"\nanswer = "formula"'), r"under \[names\]"),
        (question(MEAN[0], f"{MEAN[1]}; n = m", DERIVE.replace('"m"', '"n"')), r"under \[names\]"),
        (question(*MEAN, DERIVE, top="text = 'Let <<def m>>.'", extra=WORDS), "<<symbol m>>"),
        (question(*MEAN, f"{DERIVE}\ntext = 'Derive <<def m>>.'"), "<<symbol m>>"),
        (question(RADIUS, "", 'find = "pi*r^2"\nanswer = "formula"'), "Give this part a text"),
        (
            question(RADIUS, "", 'find = "pi*r^2"\nanswer = "formula"\ntext = "Derive <<symbol pi*r^2>>."'),
            "Say in words",
        ),
    ],
)
def test_a_formula_that_cannot_be_left_out_is_refused(source, remedy):
    with pytest.raises(ExgenError, match=rf"(?s)would print the formula that ask\[1\] asks for.*{remedy}"):
        solved(source)


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (question(*MEAN, 'find = "m"\nin_terms_of = ["w", "x", "c"]'), "m = "),
        (question("x = 1", "f = exp(x)", 'find = "grad(f, x)"\nanswer = "formula"'), "f = e^{x}"),
    ],
)
def test_a_formula_that_leaves_work_to_do_is_shown(source, line):
    assert line in statement(solved(source))


def test_asking_every_part_for_a_formula_leaves_a_printed_one_a_number():
    result = solved(f'{LOGISTIC}\n[[ask]]\nfind = "L"', answer="formula")
    assert [part.response for part in result.page.body[0].problem.parts] == ["formula", "number"]
    assert "\nL = " in statement(result)


@pytest.mark.parametrize(
    ("typed", "is_formula"), [("$S = e^a + e^b$", False), ("$S$, the sum of exponentials", True)]
)
def test_a_formula_that_the_author_typed_is_not_asked_for_by_a_general_choice(typed, is_formula):
    source = question(
        "a = 1; b = 2", "S = exp(a) + exp(b)", "S", top=f"text = 'With <<a=>> and <<b=>>, take {typed}.'"
    )
    (answer,) = solved(source, answer="formula").variants[0]["answers"]
    assert ("formula" in answer) == is_formula
