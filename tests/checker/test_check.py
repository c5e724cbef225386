import json
import shlex
import subprocess
import sys

import pytest

import exgen
from exgen.checker import cell
from exgen.checker.recompute import false_lines
from exgen.question.load import parse_question
from exgen.traps.distractors import linked
from exgen.traps.distractors.guessing import Offered
from tests.support import LOGISTIC, question

SQUARE = "x = {from=1, to=10}", "f = x^2", "f"


def checked(source, **options):
    return exgen.check(parse_question(source), **{"count": 40, **options})


def run(folder, *arguments, before=""):
    """The command line, in a process of its own so that `before` can break the engine."""
    script = f"{before}\nfrom exgen.cli import main\nmain()"
    return subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=folder, capture_output=True, encoding="utf-8"
    )


def test_the_report_counts_draws_variants_and_answers():
    report = checked(question(*SQUARE, top='where = "x > 3"'))
    (only,) = report.questions[0].cells
    assert report.ok
    assert (only.draws, only.variants, only.exhausted, only.accepted) == (10, 7, True, 0.7)
    assert (only.answers[0].low, only.answers[0].high) == ("16.0000", "100.0000")
    assert (only.recomputed, only.lines) == (7, 7)
    assert "30% by x > 3" in report.text()
    assert json.loads(report.text("json"))["questions"][0]["cells"][0]["accepted"] == 0.7


def test_every_cell_and_setting_is_tried():
    extra = '[cells.small]\nwhere = "x < 5"\n[settings.a]\ntitle = "A"\n[settings.b]\ntitle = "B"'
    cells = checked(question(*SQUARE, extra=extra)).questions[0].cells
    assert [(c.name, c.variants) for c in cells] == [("a", 10), ("b", 10), ("small / a", 4), ("small / b", 4)]


def test_a_cell_with_no_usable_draws_is_a_fault():
    (fault,) = checked(question(*SQUARE, extra='[cells.never]\nwhere = "f < 0"')).faults
    assert "f < 0" in fault.says
    assert "--cell never" in fault.command


def test_a_named_mistake_must_show_in_some_cell():
    mistake = '[mistakes.no-abs]\nsays = "Sign."\nchange = { f = "x" }\n[cells.positive]\nwhere = "x > 0"'
    (fault,) = checked(question("x = {from=1, to=9}", "f = abs(x)", "f", extra=mistake)).faults
    assert "no-abs" in fault.says
    report = checked(question("x = {from=-9, to=9}", "f = abs(x)", "f", extra=mistake))
    assert report.ok
    assert [c.never_shown for c in report.questions[0].cells] == [[], ["no-abs"]]


def test_a_statement_that_fails_for_some_numbers_is_a_fault():
    (fault,) = checked(question(*SQUARE, top="text = 'Compare <<1/(x - 4)>>.'")).faults
    assert "--set x=4" in fault.command


def test_options_that_can_be_guessed_are_a_fault(monkeypatch):
    real = cell.offered_together

    def key_first(*arguments):
        ((place, (options, correct, digits, _)),) = real(*arguments).items()
        return {place: Offered([options.pop(correct), *options], 0, digits)}

    assert checked(LOGISTIC).ok
    monkeypatch.setattr(cell, "offered_together", key_first)
    assert "'letter A' scores 75 points above chance" in checked(LOGISTIC).faults[0].says


@pytest.mark.parametrize(("key", "others", "strategy"), [(1, 5, "fewest digits"), (5, 1, "most digits")])
def test_a_key_that_stands_out_by_its_digits_is_a_fault(monkeypatch, key, others, strategy):
    real = cell.offered_together

    def uneven(*arguments):
        ((place, paper),) = real(*arguments).items()
        return {place: paper._replace(digits=[key if at == paper.correct else others for at in range(4)])}

    monkeypatch.setattr(cell, "offered_together", uneven)
    assert f"'{strategy}' scores 75 points above chance" in checked(LOGISTIC).faults[0].says


def test_keys_that_alone_share_their_numbers_are_a_fault(monkeypatch):
    source = question(
        "z = {from=-2, to=2, step=0.1, shape=[3]}", "p = softmax(z); g = p - [1, 0, 0]", "p", "g"
    )
    assert checked(source).ok
    monkeypatch.setattr(linked, "_links", lambda *_: [])
    faults = checked(source).faults
    assert len(faults) == 2
    assert all("always picking 'most shared numbers'" in fault.says for fault in faults)


def test_an_answer_that_is_mostly_zero_is_a_note():
    report = checked(question("x = {from=-59, to=40}", "f = relu(x)", "f"), count=600)
    assert report.ok
    assert report.questions[0].cells[0].notes[0].startswith("f is 0 in 60% of variants")


def test_each_question_is_reported_before_the_next_is_tried():
    seen = []
    exgen.check(
        *(parse_question(question("x = {from=1, to=10}", f"f = x^{n}", "f")) for n in (2, 3)),
        count=10,
        progress=lambda done, total: seen.append(done),
        finished=lambda mine: seen.append(mine.cells[0].answers[0].high),
    )
    assert seen == [0, 1, "100.0000", 2, "1000.0000"]


def test_a_failed_check_exits_1_with_a_command_that_shows_it(tmp_path):
    source = question("x = {from=1, to=3, shape=[2]}", "f = sum(x)", "f", extra='[[check]]\nholds = "f < 6"')
    (tmp_path / "my question.toml").write_text(source)
    done = run(tmp_path, "check", "my question.toml", "--format", "json")
    (fault,) = json.loads(done.stdout)["questions"][0]["cells"][0]["faults"]
    assert (done.returncode, fault["says"]) == (1, "the check f < 6 fails in 1 of 9 draws")
    assert "f < 6 fails" in run(tmp_path, *shlex.split(fault["command"])[1:]).stderr


BROKEN = """
from exgen.formula.operations.record import Slope
from exgen.formula.operations.registry import REGISTRY
REGISTRY['{0}'] = REGISTRY['{0}']._replace({1})
"""


def test_a_wrong_derivative_rule_is_caught(tmp_path):
    (tmp_path / "q.toml").write_text(LOGISTIC)
    wrong = BROKEN.format("sigmoid", "derivative=Slope('f*(1 + f)')")
    done = run(tmp_path, "check", "q.toml", "--workers", "1", "--count", "20", before=wrong)
    assert done.returncode == 1
    assert "grad(L, w) disagrees with a finite difference" in done.stdout
    command = next(line for line in done.stdout.splitlines() if line.startswith("  exgen solve"))
    assert "disagrees" in run(tmp_path, *shlex.split(command)[1:], before=wrong).stderr


def test_a_wrong_forward_rule_is_caught_by_numpy_and_in_the_lines(tmp_path):
    (tmp_path / "q.toml").write_text(question("x = {from=2, to=9}", "f = tanh(x/9)", "f"))
    done = run(
        tmp_path, "check", "q.toml", before=BROKEN.format("tanh", "compute=REGISTRY['sigmoid'].compute")
    )
    assert done.returncode == 1
    assert "by NumPy" in done.stdout
    assert "is false" in done.stdout


@pytest.mark.parametrize(
    ("calc", "relation", "result", "true"),
    [
        ("1/8", "≈", "0.13", True),
        ("1/8", "≈", "0.12", False),
        ("1/3*0.165", "≈", "0.06", True),
        ("1/3+1/12", "=", "5/12", True),
        ("1/3", "=", "0.33333333333333333333", False),
        ("-3^2", "=", "9", False),
        ("1234*1", "≈", "1200", True),
        ("ln(-1)", "≈", "0", False),
        ("ln(1-sigmoid(300))", "≈", "-300.00", True),
    ],
)
def test_lines_are_read_as_a_calculator_would(calc, relation, result, true):
    assert (not false_lines([{"calc": calc, "relation": relation, "result": result}])) == true


def test_the_number_of_workers_changes_nothing(tmp_path):
    (tmp_path / "q.toml").write_text(LOGISTIC)
    one, two = (run(tmp_path, "check", "q.toml", "--count", "60", "--workers", n) for n in "12")
    assert (one.returncode, one.stderr, two.returncode, two.stderr) == (0, "", 0, "")
    assert one.stdout == two.stdout
    assert one.stdout.endswith("No faults in 1 question, 2 cells and 60 variants.\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bad.toml"], "unknown name 'z'"),
        (["missing"], "neither a file"),
        (["bad.toml", "--count", "0"], "--count"),
    ],
)
def test_bad_input_exits_2(tmp_path, arguments, cause):
    (tmp_path / "bad.toml").write_text(question(*SQUARE, extra='[cells.one]\nwhere = "z > 0"'))
    done = run(tmp_path, "check", *arguments, "--workers", "2")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_progress_counts_the_cells():
    seen = []
    checked(LOGISTIC, count=1, progress=lambda *counts: seen.append(counts))
    assert seen == [(0, 2), (1, 2), (2, 2)]
