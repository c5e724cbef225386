"""Exams for a class, and the keys of papers already built."""

from collections.abc import Iterable
from pathlib import Path

from exgen.errors import ExgenError, suggest
from exgen.exam.build import preview as previewing
from exgen.exam.build import run as building
from exgen.exam.build.output_folder import EXPORTS
from exgen.exam.build.preview import Preview
from exgen.exam.build.report import BuildReport
from exgen.exam.build.request import EVERYONE, make_request
from exgen.exam.file.schema import MAX_PAPERS
from exgen.exam.paper.printing import PaperPrinter
from exgen.exam.record.lookup import find_key, open_exam
from exgen.render import WRITERS
from exgen.words import load_words
from exgen.workers import Progress


def build(
    exam: str | Path,
    *,
    versions: int | None = None,
    roster: str | Path | None = None,
    spares: int = 0,
    redraw: Iterable[str] = (),
    formats: Iterable[str] = ("pdf",),
    out: str | Path | None = None,
    layouts: str | Path | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> BuildReport:
    """Write papers under `out`/student, and all that holds answers under `out`/staff.

    `spares` adds unnamed papers to a roster's. `redraw` gives new numbers to the students with these IDs, or to "all".
    `progress(stage, done, total)` is called as work finishes; an exception from it cancels the build.
    """
    wanted = _formats(formats, [*WRITERS, *EXPORTS, "json"])
    folder = Path(layouts) if layouts else None
    redraw = [redraw] if isinstance(redraw, str) else list(redraw)
    loaded, index = open_exam(Path(exam), folder, keeps_cells=EVERYONE not in redraw)
    request = make_request(
        loaded,
        index,
        versions=versions,
        roster=None if roster is None else Path(roster),
        spares=spares,
        redraw=redraw,
        formats=wanted,
        out=None if out is None else Path(out),
        layouts=folder,
        workers=workers,
    )
    return building.build(loaded, request, progress)


def preview(
    exam: str | Path,
    *,
    text: str | None = None,
    version: int = 1,
    format: str = "pdf",
    layouts: str | Path | None = None,
) -> Preview:
    """One version's paper and key, with nothing written. `text` stands in for the exam file's content.

    The numbers are samples that no paper gets. The `notes` name any question that has too few for that.
    """
    _formats([format], list(WRITERS))
    if not 1 <= version <= MAX_PAPERS:
        raise ExgenError(f"there is no version {version}", f"Ask for 1 to {MAX_PAPERS:,}.")
    folder = Path(layouts) if layouts else None
    loaded, index = open_exam(Path(exam), folder, text)
    return previewing.preview(loaded, index, version, format, folder)


def key(
    exam: str | Path, code: str, *, format: str = "md", layouts: str | Path | None = None, alone: bool = False
) -> dict[str, bytes]:
    """The files of the key of any paper ever built from `exam`, by name, the main one first.

    `code` may also be a student's ID or name, if all their papers have the same key. Only the record is read.
    With `alone` there is one file, in which Markdown describes its figures.
    """
    _formats([format], list(WRITERS))
    folder = Path(layouts) if layouts else None
    found = find_key(Path(exam), code, load_words(folder))
    return PaperPrinter(format, folder, alone=alone).key(found, f"key-{found.key.paper.code}")


def _formats(formats: Iterable[str], known: list[str]) -> list[str]:
    wanted = list(dict.fromkeys([formats] if isinstance(formats, str) else formats))
    for format in wanted:
        if format not in known:
            raise ExgenError(f"unknown format '{format}'", suggest(format, known), field="--format")
    return wanted
