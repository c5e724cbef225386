"""Exams for a class, and the keys of papers already built."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from exgen.errors import ExgenError, suggest
from exgen.exam.build import preview as previewing
from exgen.exam.build import run as building
from exgen.exam.build.output_folder import EXPORTS
from exgen.exam.build.preview import Preview
from exgen.exam.build.report import BuildReport
from exgen.exam.build.request import BuildRequest
from exgen.exam.file.load import load_exam
from exgen.exam.file.schema import MAX_PAPERS
from exgen.exam.paper.printing import PaperPrinter
from exgen.exam.record.lookup import find_key
from exgen.exam.record.recipients import find_holder, holders
from exgen.exam.record.slots import current_holders, kept_cells
from exgen.exam.record.store import Record
from exgen.exam.roster import Roster, read_roster
from exgen.render import WRITERS
from exgen.words import load_words
from exgen.workers import Progress, cores, start_method

EVERYONE = "all"  # as `redraw` takes it
PRACTICE_SETS = 20  # for each question, unless `versions` says how many
# Papers times questions below which starting workers costs more than it saves.
_WORTH_SHARING = {"fork": 4, "spawn": 300}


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
    own = Path(layouts) if layouts else None
    redraw = [redraw] if isinstance(redraw, str) else list(redraw)
    state = Record(Path(exam)).read()
    loaded = load_exam(
        Path(exam), load_words(own), None, None if EVERYONE in redraw else partial(kept_cells, state)
    )
    if versions is not None and roster is not None:
        raise ExgenError(
            "give --versions or --roster, not both", "To add unnamed papers to a roster, use --spares."
        )
    practice_sets, unsaid = versions or PRACTICE_SETS, versions is None and roster is None
    if unsaid:
        versions, roster = loaded.content.versions, loaded.roster
    listed = Roster(()) if roster is None else read_roster(Path(roster))
    among = holders(listed.students, _unnamed(versions, spares, roster is not None))
    last = current_holders(state)
    if wanted == ["practice"]:
        among = []
    elif unsaid and roster is None and any(holder.id for holder in last):
        if not wanted or not set(wanted) <= set(EXPORTS):
            raise ExgenError(
                "the last build was for a class, and this one would remove its papers",
                "Give the --roster again. --versions would replace them with unnamed papers.",
                str(exam),
            )
        among = last
    order = BuildRequest(
        holders=among,
        redrawn=among if EVERYONE in redraw else [find_holder(name, among) for name in redraw],
        formats=wanted,
        practice_sets=practice_sets,
        out=Path("output", loaded.path.stem) if out is None else Path(out),
        layouts=own,
        processes=_processes(workers, (len(among) or practice_sets) * len(loaded.groups)),
    )
    return replace(building.build(loaded, order, progress), skipped=list(map(str, listed.skipped)))


def _unnamed(versions: int | None, spares: int, has_roster: bool) -> int:
    """How many papers have no names."""
    if spares and not has_roster:
        raise ExgenError(
            "spares go with a roster", "Use --versions for papers with no names.", field="--spares"
        )
    count = spares if has_roster else 1 if versions is None else versions
    if not (0 if has_roster else 1) <= count <= MAX_PAPERS:
        raise ExgenError(f"cannot make {count} versions", f"Ask for 1 to {MAX_PAPERS:,}.")
    return count


def _processes(workers: int | None, questions: int) -> int:
    if workers is None:
        return min(cores(), max(1, questions // 2)) if questions >= _WORTH_SHARING[start_method()] else 1
    if workers < 1:
        raise ExgenError(f"cannot use {workers} workers", "Ask for 1 or more.", field="--workers")
    return workers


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
    own = Path(layouts) if layouts else None
    state = Record(Path(exam)).read()
    loaded = load_exam(Path(exam), load_words(own), text, partial(kept_cells, state))
    return previewing.preview(loaded, state, version, format, own)


def key(
    exam: str | Path, code: str, *, format: str = "md", layouts: str | Path | None = None, alone: bool = False
) -> dict[str, bytes]:
    """The files of the key of any paper ever built from `exam`, by name, the main one first.

    `code` may also be a student's ID or name, if all their papers have the same key. Only the record is read.
    With `alone` there is one file, in which Markdown describes its figures.
    """
    _formats([format], list(WRITERS))
    own = Path(layouts) if layouts else None
    found = find_key(Path(exam), code, load_words(own))
    return PaperPrinter(format, own, alone=alone).key(found, f"key-{found.paper.code}")


def _formats(formats: Iterable[str], known: list[str]) -> list[str]:
    wanted = list(dict.fromkeys([formats] if isinstance(formats, str) else formats))
    for format in wanted:
        if format not in known:
            raise ExgenError(f"unknown format '{format}'", suggest(format, known), field="--format")
    return wanted
