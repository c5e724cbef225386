"""The `build` and `key` commands."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

import click

import exgen
from exgen.cli import options
from exgen.cli.options import file_format, formats, report
from exgen.saving import save_as, save_files

if TYPE_CHECKING:
    from exgen.exam.build.report import BuildReport

_WIDTH = 110  # characters
_HOLDS = {
    "student": "one paper each",
    "student/all-papers.pdf": "every paper, to print on both sides",
    "staff/keys": "a marking sheet and worked key for each paper",
    "staff/earlier-keys": "corrected keys of earlier papers that the keys above do not fit",
    "staff/practice.html": "for students to practise with, on numbers that no paper has",
    "staff/solutions": "solutions to hand back",
    "staff/answers.pdf": "every answer, by paper",
    "staff/answers.xlsx": "every answer, as a spreadsheet",
    "staff/marking-sheets.pdf": "every marking sheet",
    "staff/gradescope-template.pdf": "one blank paper, whose answer boxes fit every paper",
}


@click.command()
@click.argument("exam", type=options.PATH)
@click.option("--versions", metavar="N", type=int, help="Make N papers with no names.")
@click.option(
    "--roster",
    metavar="FILE",
    type=options.PATH,
    help="Make a paper for each student in this CSV or xlsx file.",
)
@click.option("--spares", metavar="N", default=0, help="Add N papers with no names to a roster's.")
@click.option(
    "--redraw",
    metavar="ID",
    multiple=True,
    help="Give this student or version, or 'all', new numbers. Repeatable.",
)
@click.option(
    "--format",
    metavar="LIST",
    default="pdf",
    show_default=True,
    help="Any of pdf, md, jupyter, tex, html, moodle, canvas and practice.",
)
@click.option("--out", metavar="DIR", type=options.PATH, help="Where to write.  [default: output/EXAM]")
@options.layouts_option
@options.workers_option
def build(
    exam: Path,
    versions: int | None,
    roster: Path | None,
    spares: int,
    redraw: tuple[str, ...],
    format: str,
    out: Path | None,
    layouts: Path | None,
    workers: int | None,
) -> None:
    """Make a different paper for each student, with keys.

    Example: exgen build examples/midterm.toml --roster examples/roster.csv
    """
    with _progress() as progress:
        built = exgen.build(
            exam,
            versions=versions,
            roster=roster,
            spares=spares,
            redraw=redraw,
            formats=formats(format),
            out=out,
            layouts=layouts,
            workers=workers,
            progress=progress,
        )
    _summarise(built)
    sys.stdout.flush()
    report(built.notes)


@click.command()
@click.argument("exam", type=options.PATH)
@click.argument("code")
@click.option(
    "--format", metavar="NAME", help="md (the default), jupyter, tex, html or pdf. --out's suffix also says."
)
@options.file_option
@options.layouts_option
def key(exam: Path, code: str, format: str | None, out: Path | None, layouts: Path | None) -> None:
    """Print the key of any paper ever built from an exam file.

    CODE is the code on the paper, or the student's ID or name.

    Example: exgen key examples/midterm.toml 7KQ2-M9XD
    """
    suffix = file_format(out, format)
    wanted = (format or suffix or "md").lower()
    printed = out is None and wanted != "pdf"
    files = exgen.key(exam, code, format=wanted, layouts=layouts, alone=printed)
    if printed:
        sys.stdout.write(next(iter(files.values())).decode())
    else:
        saved = save_as(out, files) if out and suffix else save_files(out or Path("output"), files)
        report(saved.notes, saved)


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], object] | None]:
    if not sys.stderr.isatty():
        yield _tenths()
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # With no thread of its own, so that workers can be forked.
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Reading the exam", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total, refresh=True
        )


def _tenths() -> Callable[[str, int, int], None]:
    """For a log, a line at each tenth of a long stage."""
    told: Counter[str] = Counter()

    def progress(stage: str, done: int, total: int) -> None:
        if total >= 200 and done * 10 // total > told[stage]:
            told[stage] = done * 10 // total
            print(f"{stage}: {done} of {total}", file=sys.stderr)

    return progress


def _summarise(built: "BuildReport") -> None:
    for row in built.skipped:
        print(f"Skipped {row}")
    print(built.headline)
    entries = {"student": ""} if any(path.parent.name == "student" for path in built.files) else {}
    for path in built.files:
        side, name, *_ = path.relative_to(built.out).parts
        if side == "staff" or f"{side}/{name}" in _HOLDS:
            entries[f"{side}/{name}"] = ""
    names = sorted(entries, key=lambda name: (name.startswith("staff"), name not in _HOLDS))
    width = max(len(str(built.out / name)) for name in names)
    for name in names:
        print(f"  {built.out / name!s:{width}}  {_HOLDS.get(name, '')}".rstrip())
    print(f"Keep {built.record} safe and private: it holds every key, and who has which paper.")
    for sentence in built.changes():
        print(fill(sentence, _WIDTH, subsequent_indent="  ", break_on_hyphens=False))
