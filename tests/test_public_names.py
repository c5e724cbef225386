"""Every Python name that the docs have shown in a release keeps working, since users' scripts hold it.

Add to these lists when the docs show a new name. Never take one out.
"""

import subprocess
import sys
from inspect import signature
from pkgutil import resolve_name

import pytest

import exgen
from exgen.exam.roster import read_roster
from exgen.export import Pool, export
from exgen.practice import practice_page
from tests.export.samples import number, posed

# The parameters that are shown by position, in order, and then those that are shown by name.
SIGNATURES = {
    "exgen:solve": ("question", "cell seed count values answer form conventions layouts"),
    "exgen:examples": ("topic", "seed conventions layouts"),
    "exgen:build": ("exam", "versions roster formats out workers progress"),
    "exgen:key": ("exam code", "format"),
    "exgen:preview": ("exam", ""),
    "exgen:check": ("questions", "count workers finished"),
    "exgen:list_questions": ("words", "topic tag"),
    "exgen:list_topics": ("", ""),
    "exgen:new": ("path", "source"),
    "exgen:Result.text": ("self format", ""),
    "exgen:Result.files": ("self format", ""),
    "exgen:Result.save": ("self folder formats", ""),
    "exgen:Result.save_as": ("self path format", ""),
    "exgen.exam.roster:read_roster": ("path", ""),
    "exgen.export:export": ("format title pools", ""),
    "exgen.export:Pool": ("name variants pick", ""),
    "exgen.practice:practice_page": ("title pools", ""),
    "exgen.serve:Server": ("folder port", ""),
    "exgen.serve:Server.run": ("self", ""),
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_function_takes_its_documented_parameters(name):
    by_position, by_name = map(str.split, SIGNATURES[name])
    parameters = signature(resolve_name(name)).parameters
    assert list(parameters)[: len(by_position)] == by_position
    assert all(parameters[each].kind.name != "KEYWORD_ONLY" for each in by_position)
    assert set(by_name) <= set(parameters)
    required = {each for each, parameter in parameters.items() if parameter.default is parameter.empty}
    assert required <= set(by_position)


def assert_has(thing, attributes):
    assert [name for name in attributes.split() if not hasattr(thing, name)] == []


def test_solving_and_checking_return_what_is_documented(tmp_path):
    result = exgen.solve("squared-error")
    assert_has(result, "variants notes")
    assert_has(result.save(tmp_path, ["md"]), "notes")
    assert_has(exgen.check("squared-error", count=1), "ok faults questions")
    assert_has(exgen.ExgenError("cause"), "file field cause remedy")


def test_an_exam_and_its_roster_return_what_is_documented(tmp_path):
    exam, roster = tmp_path / "quiz.toml", tmp_path / "class.csv"
    exam.write_text('seed = 1\n[[question]]\nuse = "squared-error"\n')
    roster.write_text("Name,Student ID,Role\nAda Okafor,007,Student\nBo Chan,008,Teacher\n")
    read = read_roster(roster)
    assert_has(read.students[0], "id name email")
    assert_has(read.skipped[0], "row reason")
    report = exgen.build(exam, roster=roster, formats=["md"], out=tmp_path / "out", workers=1)
    assert_has(report, "changed renumbered corrected notes changes")
    assert_has(report.papers[0], "code")
    preview = exgen.preview(exam, format="md")
    assert [type(item) for item in preview] == [str, bytes, bytes]
    assert_has(preview, "notes")


def test_pools_are_exported_and_practised_as_documented():
    pools = [Pool("one", [posed(number("1.5"))], 1)]
    assert_has(export("moodle", "Quiz", pools), "files notes")
    assert isinstance(practice_page("Quiz", pools), bytes)


def test_a_server_has_its_link(tmp_path):
    # In a process of its own, since it holds its loopback port until that ends.
    script = "from exgen.serve import Server; print(Server('.', 0).url)"
    link = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert link.startswith("http://127.0.0.1:")
