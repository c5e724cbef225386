"""Exams for a class, and the keys of papers already built."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from exgen.errors import ExgenError, suggest
from exgen.exam import build as building
from exgen.exam.build import EXPORTS, Report
from exgen.exam.dealing import Poser, deal
from exgen.exam.holders import Holder, find_holder, holders
from exgen.exam.jobs import make_paper
from exgen.exam.load import load_exam
from exgen.exam.needs import largest, needs
from exgen.exam.paper import Key
from exgen.exam.printing import Printer
from exgen.exam.record import Record, has_class, seat
from exgen.exam.roster import Roster, read_roster
from exgen.exam.schema import MAX_PAPERS
from exgen.render import WRITERS
from exgen.render.layouts import words
from exgen.workers import Progress, cores, start_method

# Papers times questions below which starting workers costs more than it saves.
_WORTH_SHARING = {"fork": 4, "spawn": 300}


class Preview(NamedTuple):
    code: str
    paper: bytes
    key: bytes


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
) -> Report:
    """Write papers under `out`/student, and all that holds answers under `out`/staff.

    `spares` adds unnamed papers to a roster's. `redraw` gives new numbers to the students with these IDs.
    `progress(stage, done, total)` is called as work finishes; an exception from it cancels the build.
    """
    wanted = _formats(formats, [*WRITERS, *EXPORTS, "json"])
    own = Path(layouts) if layouts else None
    loaded = load_exam(Path(exam), words(own))
    if versions is not None and roster is not None:
        raise ExgenError(
            "give --versions or --roster, not both", "To add unnamed papers to a roster, use --spares."
        )
    if versions is None and roster is None:
        versions, roster = loaded.content.versions, loaded.roster
        if roster is None and has_class(Record(loaded.path).read()):
            raise ExgenError(
                "the last build was for a class, and this one would remove its papers",
                "Give the --roster again, also for an export. --versions would replace them with unnamed papers.",
                str(exam),
            )
    if spares and roster is None:
        raise ExgenError(
            "spares go with a roster", "Use --versions for papers with no names.", field="--spares"
        )
    count = spares if roster is not None else 1 if versions is None else versions
    if not (0 if roster is not None else 1) <= count <= MAX_PAPERS:
        raise ExgenError(f"cannot make {count} versions", f"Ask for 1 to {MAX_PAPERS:,}.")
    if workers is not None and workers < 1:
        raise ExgenError(f"cannot use {workers} workers", "Ask for 1 or more.", field="--workers")
    listed = Roster(()) if roster is None else read_roster(Path(roster))
    among = holders(listed.students, count)
    redrawn = [find_holder(name, among) for name in ([redraw] if isinstance(redraw, str) else redraw)]
    if workers is None:
        size = len(among) * len(loaded.groups)
        workers = min(cores(), max(1, size // 2)) if size >= _WORTH_SHARING[start_method()] else 1
    folder = Path("output", loaded.path.stem) if out is None else Path(out)
    report = building.build(loaded, among, redrawn, wanted, folder, own, workers, progress)
    return replace(report, skipped=list(map(str, listed.skipped)))


def preview(
    exam: str | Path,
    *,
    text: str | None = None,
    version: int = 1,
    format: str = "pdf",
    layouts: str | Path | None = None,
) -> Preview:
    """One version's paper and key, with nothing written. `text` stands in for the exam file's content.

    The numbers are those that a build would give, once the exam has a seed in its file or its record.
    """
    _formats([format], list(WRITERS))
    if not 1 <= version <= MAX_PAPERS:
        raise ExgenError(f"there is no version {version}", f"Ask for 1 to {MAX_PAPERS:,}.")
    own = Path(layouts) if layouts else None
    loaded = load_exam(Path(exam), words(own), text)
    state = Record(loaded.path).read()
    seed = state.seed or "preview" if loaded.content.seed is None else loaded.content.seed
    holder: Holder = seat(state, holders((), version))[-1]
    posers = {s: Poser(s, seed, str(loaded.path)) for group in loaded.groups for s in group.sources}
    room = {g: largest([needs(posers[s].pilot(), s.space) for s in g.sources]) for g in loaded.groups}
    hand = deal(loaded, seed, holder.slot)
    posed = [posers[dealt.source][holder.slot] for dealt in hand]
    openings, look = [dealt.opening for dealt in hand], building.look(loaded, own)
    paper = make_paper(loaded.front, holder, [one.problem for one in posed], openings, look)
    printer = Printer(format, own, loaded.logo)
    paper_files = printer.paper(paper, [room[dealt.group] for dealt in hand], "paper")
    key_files = printer.key(Key(paper, tuple(one.solution for one in posed)), "key")
    return Preview(paper.code, next(iter(paper_files.values())), next(iter(key_files.values())))


def key(
    exam: str | Path, code: str, *, format: str = "md", layouts: str | Path | None = None, alone: bool = False
) -> dict[str, bytes]:
    """The files of the key of any paper ever built from `exam`, by name, the main one first.

    `code` may also be a student's ID or name, if they have had only one paper. Only the record is read.
    With `alone` there is one file, in which Markdown describes its figures.
    """
    _formats([format], list(WRITERS))
    found = Record(Path(exam)).key(code)
    return Printer(format, Path(layouts) if layouts else None, alone=alone).key(
        found, f"key-{found.paper.code}"
    )


def _formats(formats: Iterable[str], known: list[str]) -> list[str]:
    wanted = list(dict.fromkeys([formats] if isinstance(formats, str) else formats))
    for format in wanted:
        if format not in known:
            raise ExgenError(f"unknown format '{format}'", suggest(format, known), field="--format")
    return wanted
