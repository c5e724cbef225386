import pytest

from exgen import document as d
from exgen.errors import ExgenError
from exgen.render import render, render_layout, to_markdown
from tests.render.sample_pages import PAGE, logistic


def test_words_can_be_replaced(tmp_path):
    (tmp_path / "words.toml").write_text('answer = "Antwort & mehr"')
    assert b"**Antwort & mehr.**" in render(PAGE, "md", tmp_path)["page.md"]
    assert rb"Antwort \& mehr" in render(PAGE, "tex", tmp_path)["page.tex"]


def test_a_new_layout_reuses_the_macros(tmp_path):
    layout = '<% import "blocks.j2" as b %>x^{{(1)}} {#1}\n<< b.problem(w, problem, points=true) >>'
    (tmp_path / "paper.md.j2").write_text(layout)
    text = render_layout("paper", {"problem": logistic().problem}, "md", tmp_path)["page.md"].decode()
    assert text.startswith("x^{{(1)}} {#1}\n") and r"\[2 points\]" in text and r"\[1 point\]" in text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("words.toml", 'anwser = "x"', "Did you mean 'answer'"),
        ("words.toml", "answer = 1", "not text"),
        ("words.toml", "answer =", "words.toml"),
        ("page.typ.j2", "<< titel >>", "'titel' is undefined"),
        ("page.typ.j2", "\n<% if %>", "line 2"),
        ("page.typ.j2", '<% include "preambel.typ.j2" %>', "Did you mean 'preamble.typ.j2'"),
        ("page.typ.j2", "#nothing", "unknown variable"),
    ],
)
def test_a_bad_layout_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ExgenError, match=message):
        render(PAGE, "pdf", tmp_path)


def test_an_unknown_format_is_explained():
    with pytest.raises(ExgenError, match="Did you mean 'pdf'"):
        render(PAGE, "pfd")


def test_a_lone_exercise_has_one_title():
    exercise = logistic(label="")
    assert to_markdown(d.Page(exercise.problem.title, (exercise,))).count(exercise.problem.title) == 1
