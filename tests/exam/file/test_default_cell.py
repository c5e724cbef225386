"""An exam that names no cell gets one in which students have different answers."""

import json
from collections import Counter

import numpy as np
import pytest

import exgen
from exgen.exam.file import default_cell
from exgen.exam.file.load import load_exam
from exgen.words import BUILT_IN_WORDS
from tests.support import question

CELLS = {
    "off": 'where = "x < 0"',
    "often-off": 'where = "x < 25"',
    "one": "given = {x = 1}",
    "two": "given = {x = {choose = [2, 3]}}",
    "on": 'where = "x > 0"',
    "large": 'where = "x > 20"',
    "impossible": 'where = "x > 99"\ngiven = {x = {from=1, to=3}}',
}


def chosen(folder, *cells, entry="", model="h = relu(x)"):
    extra = "\n".join(f"[cells.{cell}]\n{CELLS[cell]}" for cell in cells)
    (folder / "q.toml").write_text(question("x = {from=-50, to=50}", model, "2*x", "h", extra=extra))
    return cell_of(folder, f'[[question]]\nuse = "q.toml"\n{entry}')


def cell_of(folder, exam):
    (source,) = load_exam(folder / "exam.toml", BUILT_IN_WORDS, exam).groups[0].questions
    return next(iter(source.options.values())).cell


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("large", "on"), "large"),
        (("off", "often-off", "one", "impossible", "on", "large"), "on"),
        (("two", "on"), "two"),
        (("off", "two", "on"), "on"),
        (("off", "two"), "two"),
        (("one", "off"), "off"),  # none is good, and here one part still varies
        (("impossible", "on"), "impossible"),  # so that the build reports it
        (("off",), None),
    ],
)
def test_the_first_cell_whose_answers_vary_is_taken(tmp_path, cells, expected):
    assert chosen(tmp_path, *cells) == expected


def test_no_cell_is_taken_where_only_the_own_ranges_give_different_answers(tmp_path):
    assert chosen(tmp_path, "one", "off", model="h = 7 + relu(x)") is None


def test_only_the_parts_that_the_exam_asks_count(tmp_path):
    assert chosen(tmp_path, "off", "on", entry='parts = ["a"]') == "off"


def test_a_named_cell_is_kept(tmp_path):
    assert chosen(tmp_path, "off", "on", entry='cell = "off"') == "off"


def test_the_same_text_is_judged_once(tmp_path, monkeypatch):
    assert chosen(tmp_path, "off", "large") == "large"
    monkeypatch.delattr(default_cell, "make_plan")
    assert chosen(tmp_path, "off", "large") == "large"


def test_a_cell_with_a_few_common_answers_stays_the_default(tmp_path):
    assert cell_of(tmp_path, '[[question]]\nuse = "pinball-loss"') == "too-low"


def test_a_class_gets_different_answers_where_the_first_cell_would_give_one(tmp_path):
    names = ["hinge-loss", "multiclass-hinge", "sigmoid-slope", "tanh-slope"]
    names += ["stationary-points", "logistic-batch", "logistic-boundary"]
    (tmp_path / "exam.toml").write_text("".join(f'[[question]]\nuse = "{name}"\n' for name in names))
    exgen.build(tmp_path / "exam.toml", versions=20, formats=["md"], out=tmp_path / "out")
    papers = json.loads((tmp_path / "out/staff/exam.json").read_text())["papers"]
    for variants in zip(*(paper["questions"] for paper in papers), strict=True):
        for answers in zip(*(variant["answers"] for variant in variants), strict=True):
            keys = Counter(tuple(map(float, np.ravel(answer["value"]))) for answer in answers)
            assert max(keys.values()) <= 8, variants[0]["question"]
            assert sum(count for key, count in keys.items() if not any(key)) <= 2
