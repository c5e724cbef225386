"""The stages of a build that workers share: drawing numbers, and then writing and gathering the files."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from exgen.errors import ExgenError
from exgen.exam.build.drawing import Drawn, Practice, QuestionJob
from exgen.exam.build.jobs import PaperJob, Seat, WrittenFiles, WrittenPaper
from exgen.exam.build.output_folder import EXPORTS
from exgen.exam.build.request import BuildRequest
from exgen.exam.build.seating import Seating
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.load import Exam
from exgen.exam.issuing.changes import KeyChange
from exgen.exam.issuing.variant_store import StoreAddress, StoredQuestion, read
from exgen.exam.paper.merging import duplex, front_matter
from exgen.exam.paper.printing import PAGED
from exgen.exam.paper.space import largest
from exgen.exam.record.recipients import MERGED, Recipient, holder_of, stems
from exgen.exam.record.slots import RecordIndex
from exgen.exam.record.store import Record
from exgen.workers import Workers

T = TypeVar("T")
R = TypeVar("R")
VOLUME = 400  # papers in one merged PDF, since merging holds them all in memory
_BATCH = 4  # papers in one task


class Questions(NamedTuple):
    """Each question, posed for the papers and for the practice page."""

    papers: dict[ExamQuestion, Drawn]
    practice: dict[ExamQuestion, Practice]


class Output(NamedTuple):
    seats: list[Seat]
    printed: list[WrittenPaper]  # one for each seat
    corrections: dict[str, set[KeyChange]]  # by the name of the holder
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
    exam: Exam, order: BuildRequest, seating: Seating, record: Record, scratch: Path, pool: Workers
) -> Questions:
    """A question that nobody got is still checked."""
    drawing = QuestionJob(
        str(exam.path), seating.seed, record, any(format in PAGED for format in order.formats)
    )
    holders: dict[ExamQuestion, list[Recipient]] = {source: [] for source in exam.sources}
    for hand in seating.hands:
        for dealt in hand.questions:
            holders[dealt.source].append(hand.holder)
    tasks = [
        partial(drawing.papers, source, mine, seating.history.past(source), scratch / f"{at}.spool")
        for at, (source, mine) in enumerate(holders.items())
    ]
    papers = dict(zip(holders, pool.run("Drawing numbers", tasks), strict=True))
    if "practice" not in order.formats:
        return Questions(papers, {})
    just_drawn = {
        source: [one.question.givens for one in read(drawn.places.values(), StoredQuestion)]
        for source, drawn in papers.items()
    }
    sets = []
    for at, source in enumerate(papers):
        on_papers = seating.history.on_papers(source.question)
        on_papers += (
            givens for sibling in seating.history.siblings(source) for givens in just_drawn[sibling]
        )
        sets.append(partial(drawing.practice, source, order.practice_sets, on_papers, scratch / f"{at}.sets"))
    practice = dict(zip(papers, pool.run("Drawing practice numbers", sets), strict=True))
    if not any(mine.places for mine in practice.values()):
        raise ExgenError(
            "every question has too few sets of numbers to share with a practice page",
            "Widen their ranges with set. A practice page never has a paper's numbers.",
            str(exam.path),
        )
    return Questions(papers, practice)


def write(
    exam: Exam,
    formats: Sequence[str],
    seating: Seating,
    state: RecordIndex,
    questions: Questions,
    job: PaperJob,
    pool: Workers,
) -> Output:
    """exam.json is written only if "json" is among the formats."""
    # An export is one long task, so it starts first and runs beside the papers.
    exports = [
        pool.start(partial(job.export, f, _pools(exam, questions, f))) for f in formats if f in EXPORTS
    ]
    seats = _seats(exam, seating, state, questions.papers)
    printed = _in_batches(pool, "Writing papers", partial(job.papers, seating.history.current), seats)
    corrections = {str(one.answers.recipient): one.changes for one in printed}
    corrections |= _correct_others(seating, state, job, pool)
    tasks = _gathering(exam, job, seats, printed)
    tasks += [partial(job.json, [seat.holder.slot for seat in seats])] if "json" in formats else []
    gathered = pool.run("Gathering", tasks, started=exports)
    return Output(
        seats, printed, {name: changes for name, changes in corrections.items() if changes}, gathered
    )


def _correct_others(
    seating: Seating, state: RecordIndex, job: PaperJob, pool: Workers
) -> dict[str, set[KeyChange]]:
    """The keys of those who are not in this build, such as a student who sat the exam and then left."""
    seated, outdated = {hand.holder.key for hand in seating.hands}, seating.history.outdated()
    others = {
        str(holder_of(key, issue.name)): issue.codes
        for key, issue in state.holders.items()
        if key not in seated and not outdated.isdisjoint(issue.codes)
    }
    if not others:
        return {}
    task = partial(job.correct, seating.history.current)
    return dict(
        zip(others, _in_batches(pool, "Correcting earlier keys", task, [*others.values()]), strict=True)
    )


def _seats(
    exam: Exam, seating: Seating, state: RecordIndex, drawn: Mapping[ExamQuestion, Drawn]
) -> list[Seat]:
    room = {group: largest([drawn[source].needs for source in group.sources]) for group in exam.groups}
    names = stems([hand.holder for hand in seating.hands])
    return [
        Seat(
            holder,
            stem,
            seed,
            [drawn[dealt.source].places[holder.slot] for dealt in hand],
            [dealt.opening for dealt in hand],
            [room[dealt.group] for dealt in hand],
            state.holders[holder.key],
        )
        for (holder, seed, hand), stem in zip(seating.hands, names, strict=True)
    ]


def _pools(exam: Exam, questions: Questions, format: str) -> list[tuple[str, list[StoreAddress], int]]:
    """Each question's variants in the order of the papers, or of the practice sets."""
    if format == "practice":
        by_source = {source: dict(enumerate(mine.places)) for source, mine in questions.practice.items()}
    else:
        by_source = {source: mine.places for source, mine in questions.papers.items()}
    pools, number = [], 1
    for group in exam.groups:
        pairs = [pair for source in group.sources for pair in by_source[source].items()]
        places = [place for _, place in sorted(pairs, key=lambda pair: pair[0])]
        titles = dict.fromkeys(cells[0].printed_title for cells in group.choices)
        if places:
            name = exam.words.plain("titles.pool", number=number, titles=", ".join(titles))
            pools.append((name.strip(), places, min(group.pick, len(places))))
        number += group.pick
    return pools


def _in_batches(pool: Workers, stage: str, work: Callable[[list[T]], list[R]], items: list[T]) -> list[R]:
    batches = [items[at : at + _BATCH] for at in range(0, len(items), _BATCH)]
    done = pool.run(stage, [partial(work, batch) for batch in batches], list(map(len, batches)))
    return [result for batch in done for result in batch]


def _gathering(
    exam: Exam, job: PaperJob, seats: list[Seat], printed: list[WrittenPaper]
) -> list[Callable[[], WrittenFiles]]:
    rows, names = [one.answers for one in printed], [seat.stem for seat in seats]
    tasks: list[Callable[[], WrittenFiles]] = []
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
    return [*tasks, partial(job.workbook, rows)] if job.printers else tasks
