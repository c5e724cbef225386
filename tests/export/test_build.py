"""An exam file, through the command line, to every kind of web output."""

import json
import os
import subprocess
import sys

import pytest

from tests.oracles.browser import PHONE, chromium, opened, overflows, violations
from tests.oracles.platforms import Markup, read_canvas, read_moodle

QUESTION = """
title = "Slope"
text = 'A line has $w = <<w>>$, $x = <<x>>$ and the loss $L = (wx - 1)^2$.'
[given]
w = { from = 1.01, to = 3, step = 0.01 }
x = { from = 2, to = 9 }
[model]
e = "w*x - 1"
L = "e^2"
[[ask]]
find = "grad(L, w)"
"""
EXAM = """
title = "hw_1 & 50% <b>"
seed = 7
[[question]]
use = "slope.toml"
[[question]]
use = "logistic-step"
form = ["choice", "gaps", "true-false"]
[[question]]
use = "slope.toml"
form = "error"
[[question]]
use = "saturated-sigmoid"
form = "select-all"
"""


def build(folder, hash_seed):
    (folder / "slope.toml").write_text(QUESTION)
    (folder / "exam.toml").write_text(EXAM)
    command = [sys.executable, "-m", "exgen", "build", "exam.toml", "--versions", "3", "--out", "out"]
    command += ["--format", "html,moodle,canvas,practice"]
    run = subprocess.run(
        command, cwd=folder, capture_output=True, env=os.environ | {"PYTHONHASHSEED": hash_seed}
    )
    assert run.returncode == 0, run.stderr
    assert (
        b"To import into Moodle" in run.stdout + run.stderr
        and b"To import into Canvas" in run.stdout + run.stderr
    )
    out = folder / "out"
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in out.glob("st*/**/*.*")}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return build(tmp_path_factory.mktemp("exam"), "1")


@pytest.fixture(scope="module")
def papers(files):
    return [paper["questions"] for paper in json.loads(files["staff/exam.json"])["papers"]]


def slope(question):
    w, x = float(question["given"]["w"]), float(question["given"]["x"])
    return f"{2 * (w * x - 1) * x:.4f}"


def test_the_platforms_get_the_numbers_that_are_on_paper(files, papers):
    moodle = list(read_moodle({"": files["staff/moodle.xml"]}).values())
    canvas = [questions for *_, questions in read_canvas(files["staff/canvas.zip"]).groups]
    for version, (first, second, *_) in enumerate(papers):
        assert f"<mn>{first['given']['w']}</mn>".encode() in files[f"student/version-00{version + 1}.html"]
        for question in (moodle[0][version], canvas[0][version]):
            assert f"w = {first['given']['w']}" in Markup(question.text).maths
            assert question.boxes[0].mark(slope(first))[0] == 1
        chosen, filled, judged = second["answers"]
        typed = [[chosen["correct"]], filled["value"], [judged["correct"]]]
        for boxes in (moodle[1][version].boxes, [group[version].boxes[0] for group in canvas[1:4]]):
            assert [box.mark(answer)[0] for box, answer in zip(boxes, typed, strict=True)] == [1, 1, 1]
        assert moodle[2][version].kind == "essay" and "is wrong" in moodle[2][version].notes
        assert canvas[5][version].boxes[0].mark(papers[version][3]["answers"][0]["correct"])[0] == 1


def test_students_get_no_answers(files, papers):
    assert sorted(name for name in files if name.startswith("student/")) == [
        f"student/version-00{n}.html" for n in (1, 2, 3)
    ]
    answer = f"<mn>{slope(papers[0][0])}</mn>".encode()
    assert answer in files["staff/keys/version-001.html"] and answer not in files["student/version-001.html"]


def test_another_run_gives_the_same_bytes(files, tmp_path):
    assert build(tmp_path, "2") == files


def test_the_pages_are_accessible_on_a_phone(files, papers, program, tmp_path):
    names = [
        "student/version-001.html",
        "staff/keys/version-001.html",
        "staff/answers.html",
        "staff/practice.html",
    ]
    with chromium(program) as browser:
        for name in names:
            with opened(browser, tmp_path / "page.html", files[name], PHONE) as page:
                assert page.inner_text("h1").startswith("hw_1 & 50% <b>")
                if "practice" in name:
                    w, x = (number.text_content() for number in page.locator("section mn").all()[:2])
                    assert {"w": w, "x": x} not in [first["given"] for first, *_ in papers]
                    page.get_by_role("textbox").first.fill(slope({"given": {"w": w, "x": x}}))
                    page.keyboard.press("Enter")
                    assert page.inner_text(".verdict").strip() == "Correct."
                assert not violations(page) and not overflows(page), name
