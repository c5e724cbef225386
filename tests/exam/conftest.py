import json
import subprocess

import pytest

import exgen

# The answers, w*x + b and its square, can be worked out from the paper without exgen.
LINE = """
title = "A line"
text = "A line has <<w=>> and <<b=>>. Its input is <<x=>>."

[given]
w = { from = 11.1, to = 19.9, step = 0.1 }
x = { from = 2.1, to = 9.9, step = 0.1 }
b = { from = 101, to = 199 }

[model]
z = "w*x + b"
L = "z^2"

[[ask]]
find = "z"
decimals = 2
points = 2

[[ask]]
find = "L"

[mistakes.no-bias]
says = "The bias is left out."
change = { z = "w*x" }
"""
CASES = """
title = "Cases"
given = { a = { from = -900, to = 900 } }
model = { y = "3*a" }
ask = [{ find = "y" }]
cells.low = { where = "a < -100" }
cells.high = { where = "a > 100" }
"""
QUESTIONS = '[[question]]\nuse = "line.toml"\n'


class Course:
    """A folder with two questions and an exam file."""

    def __init__(self, folder):
        self.folder, self.exam, self.out = folder, folder / "quiz.toml", folder / "out"
        folder.mkdir(exist_ok=True)
        self.write("line.toml", LINE)
        self.write("cases.toml", CASES)
        self.write("quiz.toml", f"seed = 1\n{QUESTIONS}")

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def key(self, code):
        (text,) = exgen.key(self.exam, code, alone=True).values()
        return text.decode()

    def roster(self, *rows):
        return self.write("class.csv", "\n".join(["Name,Student ID", *rows]))

    def build(self, text=None, **options):
        if text is not None:
            self.write("quiz.toml", text)
        return exgen.build(self.exam, **{"out": self.out, "formats": ["md"], "workers": 1, **options})

    def papers(self):
        return json.loads((self.out / "staff/exam.json").read_bytes())["papers"]

    def givens(self):
        """Each student's or version's numbers, question by question."""
        return {p["student_id"] or p["version"]: [q["given"] for q in p["questions"]] for p in self.papers()}

    def files(self):
        paths = (path for side in ("student", "staff") for path in (self.out / side).rglob("*"))
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path / "ML é 1")


@pytest.fixture
def other_course(tmp_path):
    return Course(tmp_path / "other")


@pytest.fixture(scope="session")
def pages(program):
    """The text of each page of a PDF."""

    def read(path, *options):
        command = [program("pdftotext"), *(options or ["-layout"]), path, "-"]
        return subprocess.check_output(command, encoding="utf-8").split("\f")[:-1]

    return read
