"""Times every command, format and form, and large classes. Run: python benchmarks/wide.py [FORMAT …]"""

import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import EXGEN, once

EXAMPLES = Path(__file__).parent.parent / "examples"
COMMANDS = [
    "list",
    "solve backprop-222",
    "solve backprop-fan-out --out key.pdf",
    "solve softmax-by-hand --answer exact --count 100",
    *(
        f"solve huber-loss --as {form} --count 100"
        for form in ("open", "choice", "error", "gaps", "select-all")
    ),
    "check huber-loss",
    "examples backpropagation",
    "build midterm.toml --roster 300.csv",
    *(
        f"build final.toml --versions 20 --format {f}"
        for f in ("pdf", "md", "tex", "html", "moodle", "canvas", "practice")
    ),
]
CORRECTION = "build final.toml --roster 300.csv --format md"


def run(command: str, before: Callable[[Path], None] | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(
            shutil.copytree(EXAMPLES, Path(scratch, "course"), ignore=shutil.ignore_patterns("*.record"))
        )
        for size in (300, 3000):
            rows = (f"Student {number},{number:08}\n" for number in range(1, size + 1))
            (folder / f"{size}.csv").write_text("Name,Student ID\n" + "".join(rows))
        if before:
            before(folder)
        timing = once([EXGEN, *command.split()], folder)
    name = f"`{command}`{' again, corrected' if before else ''}"
    print(f"| {name} | {timing.wall:.1f} | {timing.cpu:.1f} | {timing.megabytes:.0f} |", flush=True)


def build_and_correct(folder: Path) -> None:
    """Every paper then gets a new code, and the key of every old one has to be made again."""
    once([EXGEN, *CORRECTION.split()], folder)
    exam = folder / "final.toml"
    exam.write_text(exam.read_text().replace("points = 10", "points = 11"))


if __name__ == "__main__":
    classes = [
        f"build quiz.toml --roster {size}.csv --format {format}"
        for format in sys.argv[1:]
        for size in (300, 3000)
    ]
    for line in classes or COMMANDS:
        run(line)
    if not classes:
        run(CORRECTION)
        run(CORRECTION, before=build_and_correct)
