"""A build, as one step that either succeeds or leaves the record and the output folder as they were."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from exgen.errors import ExgenError
from exgen.exam.build import notes, stages
from exgen.exam.build.allocation import Allocation, allocate
from exgen.exam.build.class_job import ClassJob
from exgen.exam.build.output_folder import BuildContents, OutputFolder
from exgen.exam.build.paper_job import PaperJob, edition
from exgen.exam.build.report import BuildReport, BuiltPaper
from exgen.exam.build.request import BuildRequest
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.identity import digest
from exgen.exam.file.load import Exam
from exgen.exam.paper.assembling import layout_digest
from exgen.exam.paper.printing import PaperPrinter
from exgen.exam.record import slots
from exgen.exam.record.issued import Givens
from exgen.exam.record.locks import file_errors
from exgen.exam.record.lookup import refuse_renamed
from exgen.exam.record.store import Record
from exgen.render import WRITERS, writer_for
from exgen.render.layouts import preload
from exgen.workers import Progress, workers


def build(exam: Exam, request: BuildRequest, progress: Progress | None) -> BuildReport:
    record, folder = Record(exam.path), OutputFolder(request.out, exam.path)
    printers = tuple(
        PaperPrinter(format, request.layouts, exam.logo) for format in request.formats if format in WRITERS
    )
    with file_errors(request.out), ExitStack() as stack:
        before = folder.manifest().edition
        if request.out.resolve().is_relative_to(record.folder.resolve()):
            raise ExgenError("this is inside the exam's record", "Choose another --out.", str(request.out))
        refuse_renamed(exam)
        index = stack.enter_context(record.building())
        forgotten = bool(before) and not index.recipients
        allocation = allocate(exam, request, record, index)
        scratch = Path(stack.enter_context(TemporaryDirectory(dir=record.drafts)))
        with workers(request.processes, progress, partial(_prepare, exam, printers)) as pool:
            questions = stages.draw(exam, request, allocation, record, scratch, pool)
            new = stack.enter_context(folder.building())
            shape = layout_digest(exam, request.layouts)
            paper_job = PaperJob(exam.cover, printers, exam.words, shape, record, new, scratch)
            class_job = ClassJob(exam.cover, request.layouts, exam.words, new, scratch)
            formats = _with_json(request, folder)
            output = stages.write(exam, formats, allocation, index, questions, paper_job, class_job, pool)
        if len(set(output.codes.values())) < len(output.codes):
            raise ExgenError("two papers have the same code, against great odds", "Change the title.")
        # The folder then holds the last copy of those keys.
        if forgotten and edition(output.printed) != before:
            raise ExgenError(
                f"the record of the papers in {request.out} is missing, so they would be replaced by different ones",
                f"Put {record.folder.name} back beside the exam file. To start again, move {request.out} away.",
                str(record.folder),
            )
        # The keys and slots are safe before any paper is out, and a change counts as told only once it is.
        slots.add_codes(index, output.codes)
        _commit(exam, allocation, questions, record, index)
        recipes = digest(exam.cover.title, [one.recipe for one in exam.questions])
        papers = None if request.only_exports else edition(output.printed)
        folder_notes = folder.publish(BuildContents(output.formats, papers, recipes))
        turnover = slots.Turnover() if request.only_exports else slots.hand_out(index, output.codes)
        record.save(index)
    renumbered = {one.answers.recipient for one in output.printed if one.renumbered}
    return BuildReport(
        out=request.out,
        record=record.folder,
        papers=[
            BuiltPaper(
                output.codes[recipient], recipient.id or None, recipient.name, recipient.version or None, stem
            )
            for recipient, stem, *_ in output.all_inputs
        ],
        points=output.printed[0].points if output.printed else 0,
        files=[request.out / name for name in output.formats],
        only_exports=request.only_exports,
        rebuilt=turnover.rebuilt,
        changed=list(map(str, turnover.changed)),
        renumbered=[str(recipient) for recipient in turnover.changed if recipient in renumbered],
        keys_fit=all(one.fits_last for one in output.printed),
        added=list(map(str, turnover.added)),
        removed=list(map(str, turnover.removed)),
        corrections=output.corrections,
        skipped=request.skipped,
        notes=[
            *notes.about_numbers(questions.papers),
            *notes.about_seed(allocation.seed.value, [dealt.seed for dealt in allocation.dealt_papers]),
            *notes.about_practice(questions.practice, request.practice_sets),
            *notes.about_migration(allocation.not_found),
            *notes.about_papers(output.printed),
            *notes.about_exports(exam, request.formats),
            *folder_notes,
            *(note for one in output.gathered for note in one.notes),
        ],
    )


def _with_json(request: BuildRequest, folder: OutputFolder) -> Sequence[str]:
    """Every build writes exam.json, unless the one there describes papers that this build leaves as they are."""
    built = set(folder.manifest().formats.values())
    describes_others = not built.isdisjoint(WRITERS) or ("json" in built and not request.recipients)
    return request.formats if request.only_exports and describes_others else [*request.formats, "json"]


def _commit(
    exam: Exam,
    allocation: Allocation,
    questions: stages.DrawnQuestions,
    record: Record,
    index: slots.RecordIndex,
) -> None:
    if allocation.dealt_papers:
        slots.keep_default_cells(index, exam.questions)
    practised: list[tuple[ExamQuestion, Sequence[Givens]]] = [
        (one, allocation.history.practice(one.question)) for one in exam.questions
    ]
    practised += ((one, drawn.givens) for one, drawn in questions.practice.items())
    slots.keep_practice(index, practised)
    used = [
        *(now.question for now in allocation.history.current.values()),
        *(one.question for one in exam.questions),
    ]
    record.commit(index, {question.digest: question.source for question in used})


def _prepare(exam: Exam, printers: Sequence[PaperPrinter]) -> None:
    """Load what every worker will need, so that forked ones share it."""
    if any("grad(" in one.question.source for one in exam.questions):
        import_module("exgen.plan.algebra")
    for printer in printers:
        suffix = writer_for(printer.format).layout_suffix
        preload(["blocks.j2", "exam.j2", f"paper.{suffix}.j2", f"key.{suffix}.j2"], printer.layouts)
