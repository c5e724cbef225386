"""A build: draw each question for every slot, print each paper, gather them, and swap the result in."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from exgen.english import counted
from exgen.errors import ExgenError
from exgen.exam import record as records
from exgen.exam.dealing import Dealt, deal
from exgen.exam.entries import Source
from exgen.exam.folder import Folder
from exgen.exam.holders import MERGED, Holder, stems
from exgen.exam.jobs import Job, Printed, Seat, Written, edition
from exgen.exam.load import Exam
from exgen.exam.locks import file_errors
from exgen.exam.merging import duplex, front_matter
from exgen.exam.needs import largest
from exgen.exam.printing import PAGED, Printer
from exgen.exam.spool import Drawn, Place, draw
from exgen.render import WRITERS
from exgen.render.layouts import preload
from exgen.workers import Progress, Workers, workers

EXPORTS = ("moodle", "canvas", "practice")
VOLUME = 400  # papers in one merged PDF, since merging holds them all in memory
_BATCH = 4  # papers in one task


class Issued(NamedTuple):
    code: str
    student_id: str | None
    name: str
    version: int | None
    stem: str  # of its files


@dataclass(frozen=True)
class Report:
    """What a build wrote. `changed`, `added` and `removed` say whose papers differ from the last build's."""

    out: Path
    record: Path
    papers: list[Issued]
    points: float
    files: list[Path]
    rebuilt: bool
    changed: list[str]
    added: list[str]
    removed: list[str]
    notes: list[str]
    same_answers: bool  # whether the changed papers have the answers that they had before
    skipped: Sequence[str] = ()  # rows of the roster


def build(
    exam: Exam,
    holders: Sequence[Holder],
    redrawn: Sequence[Holder],
    formats: Sequence[str],
    out: Path,
    layouts: Path | None,
    processes: int,
    progress: Progress | None,
) -> Report:
    record, folder = records.Record(exam.path), Folder(out, exam.path)
    printers = tuple(Printer(format, layouts, exam.logo) for format in formats if format in WRITERS)
    with file_errors(out), ExitStack() as stack:
        before = folder.manifest().edition
        if out.resolve().is_relative_to(record.folder.resolve()):
            raise ExgenError("this is inside the exam's record", "Choose another --out.", str(out))
        state = stack.enter_context(record.building())
        forgotten = bool(before) and not state.holders
        seed = records.secret_seed(state) if exam.content.seed is None else exam.content.seed
        holders = records.seat(state, holders, redrawn)
        scratch = Path(stack.enter_context(TemporaryDirectory(dir=record.drafts)))
        hands = [deal(exam, seed, holder.slot) for holder in holders]
        with workers(processes, progress, partial(_prepare, exam, printers)) as pool:
            drawn = _draw(exam, seed, holders, hands, any(f in PAGED for f in formats), scratch, pool)
            new = stack.enter_context(folder.building())
            job = Job(exam.front, printers, layouts, look(exam, layouts), record, new, scratch)
            # An export is one long task, so it starts first and runs beside the papers.
            exports = [
                pool.start(partial(job.export, f, _pools(exam, drawn))) for f in formats if f in EXPORTS
            ]
            seats = _seats(exam, holders, hands, drawn)
            batches = [seats[at : at + _BATCH] for at in range(0, len(seats), _BATCH)]
            done = pool.run(
                "Writing papers", [partial(job.papers, b) for b in batches], list(map(len, batches))
            )
            printed = [one for batch in done for one in batch]
            written = pool.run("Gathering", _gathering(exam, job, seats, printed), started=exports)
        codes = {holder: one.answers.code for holder, one in zip(holders, printed, strict=True)}
        if len(set(codes.values())) < len(codes):
            raise ExgenError(
                "two papers have the same code, against great odds", "Change the title or the seed."
            )
        if forgotten and edition(printed) != before:  # the folder then holds the last copy of those keys
            raise ExgenError(
                f"the record of the papers in {out} is missing, so they would be replaced by different ones",
                f"Put {record.folder.name} back beside the exam file. To start again, move {out} away.",
                str(record.folder),
            )
        files = {name: format for one in printed for name, format in one.formats.items()}
        files |= {name: format for one in written for name, format in one.formats.items()}
        # The keys and slots are safe before any paper is out, and a change counts as told only once it is.
        record.commit(state)
        notes = folder.publish(files, edition(printed))
        reworded = record.same_answers(state, codes)
        changes = records.issue(state, codes)
        record.save(state)
    notes = [
        *_repeats(drawn),
        *_unprintable(printed),
        *_left_out(exam, formats),
        *notes,
        *(note for one in written for note in one.notes),
    ]
    issued = [
        Issued(codes[holder], holder.id or None, holder.name, holder.version or None, stem)
        for holder, stem, *_ in seats
    ]
    return Report(
        out,
        record.folder,
        issued,
        printed[0].points,
        [out / name for name in files],
        *changes,
        notes,
        reworded,
    )


def _prepare(exam: Exam, printers: Sequence[Printer]) -> None:
    import_module("exgen.traps")
    if any("grad(" in source.question.source for group in exam.groups for source in group.sources):
        import_module("exgen.plan.algebra")
    for printer in printers:
        suffix = WRITERS[printer.format].layout_suffix
        preload(["blocks.j2", "exam.j2", f"paper.{suffix}.j2", f"key.{suffix}.j2"], printer.layouts)


def look(exam: Exam, layouts: Path | None) -> str:
    """A digest of the logo, the working space and the user's layouts, which all show on the paper."""
    digest = sha256(
        repr([source.space for group in exam.groups for source in group.sources if source.space]).encode()
    )
    digest.update(exam.logo.digest.encode() if exam.logo else b"")
    for path in sorted([*layouts.rglob("*.j2"), *layouts.glob("words.toml")]) if layouts else ():
        if not path.name.startswith(("key.", "answers.", "page.")):
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def _draw(
    exam: Exam,
    seed: object,
    holders: Sequence[Holder],
    hands: Sequence[list[Dealt]],
    paged: bool,
    scratch: Path,
    pool: Workers,
) -> dict[Source, Drawn]:
    """A stream is sequential, so the work is split by question. One that nobody got is still checked."""
    slots: dict[Source, list[int]] = {source: [] for group in exam.groups for source in group.sources}
    for holder, hand in zip(holders, hands, strict=True):
        for dealt in hand:
            slots[dealt.source].append(holder.slot)
    tasks = [
        partial(draw, source, seed, mine, str(exam.path), paged, scratch / f"{place}.spool")
        for place, (source, mine) in enumerate(slots.items())
    ]
    return dict(zip(slots, pool.run("Drawing numbers", tasks), strict=True))


def _seats(
    exam: Exam, holders: Sequence[Holder], hands: Sequence[list[Dealt]], drawn: dict[Source, Drawn]
) -> list[Seat]:
    room = {group: largest([drawn[source].needs for source in group.sources]) for group in exam.groups}
    return [
        Seat(
            holder,
            stem,
            [drawn[dealt.source].places[holder.slot] for dealt in hand],
            [dealt.opening for dealt in hand],
            [room[dealt.group] for dealt in hand],
        )
        for holder, stem, hand in zip(holders, stems(holders), hands, strict=True)
    ]


def _gathering(
    exam: Exam, job: Job, seats: list[Seat], printed: list[Printed]
) -> list[Callable[[], Written]]:
    rows, names = [one.answers for one in printed], [seat.stem for seat in seats]
    tasks: list[Callable[[], Written]] = []
    for printer in job.printers:
        tasks.append(partial(job.answers, printer, rows))
        if printer.format != "pdf":
            tasks.append(partial(job.logo, printer))
            continue
        for at in range(0, len(names) if len(names) > 1 else 0, VOLUME):
            volume = f"-{at // VOLUME + 1}" if len(names) > VOLUME else ""
            mine = names[at : at + VOLUME]
            tasks += [
                partial(job.merged, f"student/{MERGED}{volume}.pdf", "student", mine, duplex),
                partial(job.merged, f"staff/marking-sheets{volume}.pdf", "staff/keys", mine, front_matter),
            ]
        if exam.front.layout != "problems" and not any(run.shuffle for run in exam.runs):
            tasks.append(partial(job.template, printer, seats[0]))
    tasks += [partial(job.workbook, rows)] if job.printers else []
    return [*tasks, partial(job.json, [seat.holder.slot for seat in seats])]


def _pools(exam: Exam, drawn: dict[Source, Drawn]) -> list[tuple[str, list[Place], int]]:
    """Each question's variants in the order of the papers."""
    pools, number = [], 1
    for group in exam.groups:
        places = [pair for source in group.sources for pair in drawn[source].places.items()]
        titles = (
            cells[0].question.title if cells[0].title is None else cells[0].title for cells in group.choices
        )
        name = f"Q{number} {', '.join(dict.fromkeys(titles))}".strip()
        number += group.pick
        pools.append((name, [place for _, place in sorted(places, key=lambda pair: pair[0])], group.pick))
    return pools


def _repeats(drawn: dict[Source, Drawn]) -> list[str]:
    return [
        f"{source.field}, {source.name}, has only {counted(mine.distinct, 'different set')} of "
        f"numbers for {len(mine.places):,} papers, so some repeat. Widen its ranges with set."
        for source, mine in drawn.items()
        if mine.distinct < len(mine.places)
    ]


def _left_out(exam: Exam, formats: Sequence[str]) -> list[str]:
    texts = {"instructions": exam.front.instructions, "section texts": any(run.intro for run in exam.runs)}
    if (lost := [name for name, text in texts.items() if text]) and set(formats) & set(EXPORTS):
        return [f"An export holds only the questions. Paste the exam's {' and '.join(lost)} in by hand."]
    return []


def _unprintable(printed: Sequence[Printed]) -> list[str]:
    whose: dict[str, list[str]] = {}
    for one in printed:
        for format in one.unprintable:
            whose.setdefault(format, []).append(f"{one.answers.holder}, code {one.answers.code}")
    return [
        f"There is no font for these names, so their {format} papers go by ID and code: {'; '.join(names)}. "
        + (
            "pdflatex sets only Latin letters; use pdf."
            if format == "tex"
            else "Install a font such as Noto."
        )
        for format, names in whose.items()
    ]
