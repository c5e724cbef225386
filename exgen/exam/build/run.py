"""A build, as one step that either succeeds or leaves the record and the output folder as they were."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from exgen.errors import ExgenError
from exgen.exam.build import notes, stages
from exgen.exam.build.jobs import PaperJob, edition
from exgen.exam.build.output_folder import Contents, Folder
from exgen.exam.build.report import BuildReport, Issued
from exgen.exam.build.request import BuildRequest, look
from exgen.exam.build.seating import Seating, seating
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.load import Exam
from exgen.exam.paper.printing import PaperPrinter
from exgen.exam.record import slots
from exgen.exam.record.issued import Givens, digest
from exgen.exam.record.locks import file_errors
from exgen.exam.record.lookup import refuse_renamed
from exgen.exam.record.store import Record
from exgen.render import WRITERS
from exgen.render.layouts import preload
from exgen.workers import Progress, workers


def build(exam: Exam, order: BuildRequest, progress: Progress | None) -> BuildReport:
    record, folder = Record(exam.path), Folder(order.out, exam.path)
    printers = tuple(
        PaperPrinter(format, order.layouts, exam.logo) for format in order.formats if format in WRITERS
    )
    with file_errors(order.out), ExitStack() as stack:
        before = folder.manifest().edition
        if order.out.resolve().is_relative_to(record.folder.resolve()):
            raise ExgenError("this is inside the exam's record", "Choose another --out.", str(order.out))
        refuse_renamed(exam)
        state = stack.enter_context(record.building())
        forgotten = bool(before) and not state.holders
        seated = seating(exam, order, record, state)
        scratch = Path(stack.enter_context(TemporaryDirectory(dir=record.drafts)))
        with workers(order.processes, progress, partial(_prepare, exam, printers)) as pool:
            questions = stages.draw(exam, order, seated, record, scratch, pool)
            new = stack.enter_context(folder.building())
            job = PaperJob(
                exam.front,
                printers,
                order.layouts,
                exam.words,
                look(exam, order.layouts),
                record,
                new,
                scratch,
            )
            output = stages.write(exam, _with_json(order, folder), seated, state, questions, job, pool)
        if len(set(output.codes.values())) < len(output.codes):
            raise ExgenError("two papers have the same code, against great odds", "Change the title.")
        if (
            forgotten and edition(output.printed) != before
        ):  # the folder then holds the last copy of those keys
            raise ExgenError(
                f"the record of the papers in {order.out} is missing, so they would be replaced by different ones",
                f"Put {record.folder.name} back beside the exam file. To start again, move {order.out} away.",
                str(record.folder),
            )
        # The keys and slots are safe before any paper is out, and a change counts as told only once it is.
        slots.add_codes(state, output.codes)
        _commit(exam, seated, questions, record, state)
        recipes = digest(exam.front.title, [source.recipe for source in exam.sources])
        papers = None if order.only_exports else edition(output.printed)
        folder_notes = folder.publish(Contents(output.formats, papers, recipes))
        turnover = slots.Turnover() if order.only_exports else slots.hand_out(state, output.codes)
        record.save(state)
    renumbered = {one.answers.recipient for one in output.printed if one.renumbered}
    return BuildReport(
        out=order.out,
        record=record.folder,
        papers=[
            Issued(output.codes[holder], holder.id or None, holder.name, holder.version or None, stem)
            for holder, stem, *_ in output.seats
        ],
        points=output.printed[0].points if output.printed else 0,
        files=[order.out / name for name in output.formats],
        only_exports=order.only_exports,
        rebuilt=turnover.rebuilt,
        changed=list(map(str, turnover.changed)),
        renumbered=[str(holder) for holder in turnover.changed if holder in renumbered],
        keys_fit=all(one.fits_last for one in output.printed),
        added=list(map(str, turnover.added)),
        removed=list(map(str, turnover.removed)),
        corrections=output.corrections,
        notes=[
            *notes.about_numbers(questions.papers),
            *notes.about_seed(seated.seed.value, [hand.seed for hand in seated.hands]),
            *notes.about_practice(questions.practice, order.practice_sets),
            *notes.about_migration(seated.not_found),
            *notes.about_papers(output.printed),
            *notes.about_exports(exam, order.formats),
            *folder_notes,
            *(note for one in output.gathered for note in one.notes),
        ],
    )


def _with_json(order: BuildRequest, folder: Folder) -> Sequence[str]:
    """Every build writes exam.json, unless the one there describes papers that this build leaves as they are."""
    built = set(folder.manifest().formats.values())
    describes_others = not built.isdisjoint(WRITERS) or ("json" in built and not order.holders)
    return order.formats if order.only_exports and describes_others else [*order.formats, "json"]


def _commit(
    exam: Exam, seated: Seating, questions: stages.Questions, record: Record, state: slots.RecordIndex
) -> None:
    if seated.hands:
        slots.keep_default_cells(state, exam.sources)
    practised: list[tuple[ExamQuestion, Sequence[Givens]]] = [
        (source, seated.history.practice(source.question)) for source in exam.sources
    ]
    practised += ((source, mine.givens) for source, mine in questions.practice.items())
    slots.keep_practice(state, practised)
    used = [
        *(now.question for now in seated.history.current.values()),
        *(one.question for one in exam.sources),
    ]
    record.commit(state, {question.digest: question.source for question in used})


def _prepare(exam: Exam, printers: Sequence[PaperPrinter]) -> None:
    if any("grad(" in source.question.source for source in exam.sources):
        import_module("exgen.plan.algebra")
    for printer in printers:
        suffix = WRITERS[printer.format].layout_suffix
        preload(["blocks.j2", "exam.j2", f"paper.{suffix}.j2", f"key.{suffix}.j2"], printer.layouts)
