"""Every example in the docs runs, and the generated files are current."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import exgen
from exgen.cli import app
from exgen.exam.file.schema import ExamFile
from exgen.files import parse_toml
from exgen.question.schema import QuestionFile

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# The files that examples take for granted.
EXAM = 'title = "Midterm"\nseed = 1\n[[question]]\nuse = "logistic-step"\n'
ROSTER = "Name,Student ID\nAda Okafor,00731204\n"
FEWER = {"check": ["--count", "20", "--workers", "1"], "build": ["--versions", "2"]}  # to keep the test quick


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("*.record"))
    Path("midterm.toml").write_text(EXAM)
    Path("class.csv").write_text(ROSTER)
    exgen.new()
    return tmp_path


def run_toml(text):
    """A whole file is used as its page says. A fragment must at least have the right keys."""
    named = re.match(r"# (\S+\.toml)\n", text)
    path = Path(named[1] if named else "example.toml")
    path.write_text(text, encoding="utf-8")
    if path.name == "words.toml":
        assert exgen.solve("logistic-step", layouts=".").text() != exgen.solve("logistic-step").text()
    elif "question]]" in text:
        assert parse_toml(text, ExamFile)
        assert exgen.build(path, formats=["md"], out=f"built-{len(text)}").papers
    elif "[[section]]" in text:
        assert exgen.examples(path).variants
    elif "[[ask]]" in text and ("[given]" in text or "text =" in text):
        assert exgen.solve(path).text()
    else:
        assert parse_toml(text, QuestionFile) != QuestionFile()
    shutil.rmtree("example.record", ignore_errors=True)


def run_command(line):
    words = shlex.split(line.rpartition("&& ")[2], comments=True)
    if not words or not words[0].endswith("exgen") or words[1] == "serve":
        return  # installing and testing are CI's own steps, and the server has its tests
    if words[1] == "key":
        code = exgen.build("midterm.toml", roster="class.csv", formats=["md"]).papers[0].code
        words = [re.sub(r"^\w{4}-\w{4}$", code, word) for word in words]
    if words[1] == "check" and not any(word.endswith(".toml") for word in words):
        words.insert(2, "squared-error")
    result = CliRunner().invoke(
        app, [*words[1:], *(FEWER.get(words[1], []) if "--roster" not in words else [])]
    )
    assert result.exit_code == 0, (line, result.output, result.exception)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_every_example_runs(page, folder):
    for language, text in blocks(page):
        assert language in ("toml", "sh", "python", "csv", "text", "json", "jinja")
        if language == "toml":
            run_toml(text)
        elif language == "csv":
            Path("class.csv").write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, {"__name__": "__main__", "exgen": exgen})
        elif language == "sh":
            for line in text.splitlines():
                run_command(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\(([^):]*?)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8"))
    for target, anchor in links:
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
        ], anchor


def test_the_catalogue_and_samples_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/refresh.py"))["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, "run: python docs/refresh.py"


@pytest.mark.parametrize("exam", sorted(path.name for path in (ROOT / "examples").glob("*.toml")))
def test_the_example_exams_build(exam, folder):
    report = exgen.build(f"examples/{exam}", versions=1, formats=["pdf", "moodle", "canvas"])
    assert len(report.papers) == 1
