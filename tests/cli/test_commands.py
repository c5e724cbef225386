import json
import os
import subprocess
import sys

import pytest

import exgen
from tests.support import LOGISTIC


@pytest.fixture
def run(tmp_path):
    (tmp_path / "q.toml").write_text(LOGISTIC)

    def command(*args, flags=(), **env):
        line = [sys.executable, *flags, "-m", "exgen", *args]
        return subprocess.run(line, cwd=tmp_path, env=os.environ | env, capture_output=True, encoding="utf-8")

    return command


def test_solve_prints_the_documented_json(run):
    done = run(
        "solve", "q.toml", "--cell", "confident-wrong", "--set", "w=1.5", "--set", "x=-2", "--format", "json"
    )
    (variant,) = json.loads(done.stdout)["variants"]
    assert (variant["question"], variant["cell"]) == ("q", "confident-wrong")
    assert variant["given"] == {"w": "1.5", "b": "0.5", "x": "-2", "y": "1", "eta": "0.1"}
    (answer,) = variant["answers"]
    assert (answer["find"], answer["value"], answer["accept"]) == (
        "grad(L, w)",
        "1.8483",
        ["1.8481", "1.8485"],
    )
    assert answer["mistakes"]["forgot-input"] == "-0.9241"
    assert variant["lines"][-1] == {"calc": "(-0.92414)*(-2)", "relation": "=", "result": "1.84828"}


def test_output_does_not_depend_on_the_hash_seed_or_the_locale(run):
    first = run("solve", "q.toml", "--count", "5", PYTHONHASHSEED="1")
    assert "Answer" in first.stdout
    assert (
        first.stdout
        == run("solve", "q.toml", "--count", "5", PYTHONHASHSEED="2", PYTHONIOENCODING="ascii").stdout
    )


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["solve", "q.tom"], "Did you mean 'q.toml'?"),
        (["solve", "q.toml", "--cell", "confident"], "Did you mean 'confident-wrong'?"),
        (["solve", "q.toml", "--set", "w"], "name=value"),
        (["solve", "q.toml", "--set", "ww=1"], "Did you mean 'w'?"),
        (["solve", "q.toml", "--out", "q.toml", "--format", "md"], "must not replace"),
        (["solve", "squared-error", "--out", "q.toml"], "must not replace"),
        (["examples", "loses"], "Did you mean 'losses'?"),
        (["new", "q.toml"], "q.toml: cannot be created"),
    ],
)
def test_bad_input_exits_2_and_touches_nothing(run, tmp_path, args, message):
    done = run(*args)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [LOGISTIC]


def test_out_replaces_neither_a_roster_nor_a_student_paper(run, tmp_path):
    (tmp_path / "class.csv").write_text("Ada")
    for folder in ("student", ".exgen"):
        (tmp_path / "built" / folder).mkdir(parents=True)
    for out in ("class.csv", "built/student/ada.md", "built/student"):
        assert run("solve", "q.toml", "--format", "md", "--out", out).returncode == 2
    assert (tmp_path / "class.csv").read_text() == "Ada"
    assert not list((tmp_path / "built/student").iterdir())


def test_help_does_not_import_sympy(run):
    done = run("--help", flags=["-X", "importtime"])
    assert "solve" in done.stdout
    assert "sympy" not in done.stderr


def test_the_starter_file_solves_to_a_pdf(run, tmp_path):
    assert run("new").returncode == 0
    assert run("solve", "my-question.toml", "--out", "a b/é.pdf").returncode == 0
    assert (tmp_path / "a b/é.pdf").read_bytes().startswith(b"%PDF")


def test_examples_writes_three_formats_and_the_tex_compiles_alone(run, tmp_path, program):
    assert run("examples", "losses").returncode == 0
    assert {"losses.md", "losses.tex", "losses.pdf"} <= {
        path.name for path in (tmp_path / "output/losses").iterdir()
    }
    (tmp_path / "output/losses/losses.tex").rename(tmp_path / "alone.tex")
    latex = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "alone.tex"]
    log = subprocess.run(latex, cwd=tmp_path, capture_output=True, encoding="latin-1", check=True).stdout
    assert "Overfull \\hbox" not in log


def test_list_searches_by_word_topic_and_tag(run):
    found = json.loads(
        run("list", "RMSE", "--topic", "losses", "--tag", "word-problem", "--format", "json").stdout
    )
    assert [(listing["id"], listing["cells"]) for listing in found] == [("forecast-rmse", ["both-sides"])]


def test_a_copy_from_the_bank_solves(tmp_path):
    assert exgen.solve(exgen.new(tmp_path / "mine", source="squared-error")).variants[0]["question"] == "mine"


def test_a_result_shows_itself_in_jupyter_with_its_figures():
    shown = exgen.solve("misclassification-penalty")._repr_markdown_()
    assert "$$" in shown
    assert "data:image/svg+xml" in shown
