"""The stages of a build that workers share: drawing numbers, and then writing and gathering the files."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from exgen.errors import ExgenError
from exgen.exam.build.allocation import Allocation
from exgen.exam.build.class_job import ClassJob, WrittenFiles
from exgen.exam.build.output_folder import EXPORTS
from exgen.exam.build.paper_job import PaperInputs, PaperJob, WrittenPaper
from exgen.exam.build.question_job import DrawnForPapers, DrawnForPractice, QuestionJob
from exgen.exam.build.request import BuildRequest
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.load import Exam
from exgen.exam.issuing.changes import KeyChange
from exgen.exam.issuing.variant_store import StoreAddress, StoredQuestion, read
from exgen.exam.paper.merging import duplex, front_matter
from exgen.exam.paper.printing import PAGED, PaperPrinter
from exgen.exam.paper.space import largest
from exgen.exam.record.slots import RecordIndex
from exgen.exam.record.store import Record
from exgen.exam.roster.recipients import MERGED, Recipient, recipient_of, stems
from exgen.workers import Workers

T = TypeVar("T")
R = TypeVar("R")
VOLUME = 400  # papers in one merged PDF, since merging holds them all in memory
_BATCH = 4  # papers in one task


class DrawnQuestions(NamedTuple):
    """Each question, posed for the papers and for the practice page."""

    papers: dict[ExamQuestion, DrawnForPapers]
    practice: dict[ExamQuestion, DrawnForPractice]


class BuildOutput(NamedTuple):
    all_inputs: list[PaperInputs]
    printed: list[WrittenPaper]  # one for each of those
    corrections: dict[str, set[KeyChange]]  # by the name of the recipient
    gathered: list[WrittenFiles]

    @property
    def codes(self) -> dict[Recipient, str]:
        return {one.answers.recipient: one.answers.code for one in self.printed}

    @property
    def formats(self) -> dict[str, str]:
        """By file."""
        written = [*(one.formats for one in self.printed), *(one.formats for one in self.gathered)]
        return {name: format for formats in written for name, format in formats.items()}


def draw(
    exam: Exam, request: BuildRequest, allocation: Allocation, record: Record, scratch: Path, pool: Workers
) -> DrawnQuestions:
    """A question that nobody got is still checked."""
    job = QuestionJob(
        str(exam.path), allocation.seed, record, any(format in PAGED for format in request.formats)
    )
    recipients: dict[ExamQuestion, list[Recipient]] = {one: [] for one in exam.questions}
    for dealt_paper in allocation.dealt_papers:
        for dealt in dealt_paper.questions:
            recipients[dealt.exam_question].append(dealt_paper.recipient)
    tasks = [
        partial(job.papers, question, takers, allocation.history.past(question), scratch / f"{at}.papers")
        for at, (question, takers) in enumerate(recipients.items())
    ]
    papers = dict(zip(recipients, pool.run("Drawing numbers", tasks), strict=True))
    if "practice" not in request.formats:
        return DrawnQuestions(papers, {})
    just_drawn = {
        exam_question: [one.question.givens for one in read(drawn.addresses.values(), StoredQuestion)]
        for exam_question, drawn in papers.items()
    }
    sets = []
    for at, exam_question in enumerate(papers):
        on_papers = allocation.history.on_papers(exam_question.question)
        on_papers += (
            givens for sibling in allocation.history.siblings(exam_question) for givens in just_drawn[sibling]
        )
        sets.append(
            partial(job.practice, exam_question, request.practice_sets, on_papers, scratch / f"{at}.sets")
        )
    practice = dict(zip(papers, pool.run("Drawing practice numbers", sets), strict=True))
    if not any(drawn.addresses for drawn in practice.values()):
        raise ExgenError(
            "every question has too few sets of numbers to share with a practice page",
            "Widen their ranges with set. A practice page never has a paper's numbers.",
            str(exam.path),
        )
    return DrawnQuestions(papers, practice)


def write(
    exam: Exam,
    formats: Sequence[str],
    allocation: Allocation,
    index: RecordIndex,
    questions: DrawnQuestions,
    job: PaperJob,
    class_job: ClassJob,
    pool: Workers,
) -> BuildOutput:
    """exam.json is written only if "json" is among the formats."""
    # An export is one long task, so it starts first and runs beside the papers.
    exports = [
        pool.start(partial(class_job.export, f, _pools(exam, questions, f))) for f in formats if f in EXPORTS
    ]
    all_inputs = _paper_inputs(exam, allocation, index, questions.papers)
    printed = _in_batches(pool, "Writing papers", partial(job.papers, allocation.history.current), all_inputs)
    corrections = {str(one.answers.recipient): one.changes for one in printed}
    corrections |= _correct_others(allocation, index, job, pool)
    tasks = _gathering(exam, class_job, job.printers, all_inputs, printed)
    if "json" in formats:
        tasks.append(partial(class_job.json, [inputs.recipient.slot for inputs in all_inputs]))
    gathered = pool.run("Gathering", tasks, started=exports)
    return BuildOutput(
        all_inputs, printed, {name: changes for name, changes in corrections.items() if changes}, gathered
    )


def _correct_others(
    allocation: Allocation, index: RecordIndex, job: PaperJob, pool: Workers
) -> dict[str, set[KeyChange]]:
    """The keys of those who are not in this build, such as a student who sat the exam and then left."""
    in_build = {dealt.recipient.record_id for dealt in allocation.dealt_papers}
    outdated = allocation.history.outdated()
    others = {
        str(recipient_of(record_id, history.name)): history.codes
        for record_id, history in index.recipients.items()
        if record_id not in in_build and not outdated.isdisjoint(history.codes)
    }
    if not others:
        return {}
    task = partial(job.correct, allocation.history.current)
    return dict(
        zip(others, _in_batches(pool, "Correcting earlier keys", task, [*others.values()]), strict=True)
    )


def _paper_inputs(
    exam: Exam, allocation: Allocation, index: RecordIndex, drawn: Mapping[ExamQuestion, DrawnForPapers]
) -> list[PaperInputs]:
    needs = {group: largest([drawn[one].needs for one in group.questions]) for group in exam.groups}
    names = stems([dealt.recipient for dealt in allocation.dealt_papers])
    return [
        PaperInputs(
            recipient,
            stem,
            seed,
            [drawn[dealt.exam_question].addresses[recipient.slot] for dealt in questions],
            [dealt.opening for dealt in questions],
            [needs[dealt.group] for dealt in questions],
            index.recipients[recipient.record_id],
        )
        for (recipient, seed, questions), stem in zip(allocation.dealt_papers, names, strict=True)
    ]


def _pools(exam: Exam, questions: DrawnQuestions, format: str) -> list[tuple[str, list[StoreAddress], int]]:
    """Each question's variants in the order of the papers, or of the practice sets."""
    if format == "practice":
        by_question = {one: dict(enumerate(drawn.addresses)) for one, drawn in questions.practice.items()}
    else:
        by_question = {one: drawn.addresses for one, drawn in questions.papers.items()}
    pools, number = [], 1
    for group in exam.groups:
        pairs = [pair for one in group.questions for pair in by_question[one].items()]
        addresses = [address for _, address in sorted(pairs, key=lambda pair: pair[0])]
        titles = dict.fromkeys(cells[0].printed_title for cells in group.choices)
        if addresses:
            name = exam.words.plain("titles.pool", number=number, titles=", ".join(titles))
            pools.append((name.strip(), addresses, min(group.pick, len(addresses))))
        number += group.pick
    return pools


def _in_batches(pool: Workers, stage: str, work: Callable[[list[T]], list[R]], items: list[T]) -> list[R]:
    batches = [items[at : at + _BATCH] for at in range(0, len(items), _BATCH)]
    done = pool.run(stage, [partial(work, batch) for batch in batches], list(map(len, batches)))
    return [result for batch in done for result in batch]


def _gathering(
    exam: Exam,
    job: ClassJob,
    printers: Sequence[PaperPrinter],
    all_inputs: list[PaperInputs],
    printed: list[WrittenPaper],
) -> list[Callable[[], WrittenFiles]]:
    rows, names = [one.answers for one in printed], [inputs.stem for inputs in all_inputs]
    tasks: list[Callable[[], WrittenFiles]] = []
    for printer in printers:
        tasks.append(partial(job.answers, printer, rows))
        if printer.format != "pdf":
            tasks.append(partial(job.logo, printer))
            continue
        for at in range(0, len(names) if len(names) > 1 else 0, VOLUME):
            volume = f"-{at // VOLUME + 1}" if len(names) > VOLUME else ""
            in_volume = names[at : at + VOLUME]
            tasks += [
                partial(job.merged, f"student/{MERGED}{volume}.pdf", "student", in_volume, duplex),
                partial(
                    job.merged, f"staff/marking-sheets{volume}.pdf", "staff/keys", in_volume, front_matter
                ),
            ]
        if exam.cover.layout != "problems" and not any(section.shuffle for section in exam.sections):
            tasks.append(partial(job.template, printer, all_inputs[0]))
    return [*tasks, partial(job.workbook, rows)] if printers else tasks
