"""Sharing the cells among processes. A cell's report rests on its own job alone, so their number changes nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import groupby

from exgen.checker.cell import CellJob, check_cell
from exgen.checker.report import CellReport, CheckReport, Fault, QuestionReport
from exgen.question.load import Question
from exgen.question.scenario import Options
from exgen.workers import workers

USUAL_VARIANTS = 300  # of a cell
FEWEST_VARIANTS = 20  # in fewer, a sound mistake might never show
CheckProgress = Callable[[int, int], object]  # called with the cells done, and how many there are
Finished = Callable[[QuestionReport], object]


def jobs_for(
    question: Question, reference: str, options: Options, seed: int, count: int | None
) -> list[CellJob]:
    """An exam may name no cell, so the question is also tried as it stands."""
    cells = (None, *question.content.cells)
    share = USUAL_VARIANTS if count is None else max(-(-count // len(cells)), FEWEST_VARIANTS)
    return [
        CellJob(question, reference, replace(options, cell=cell), setting, seed, share)
        for cell in cells
        for setting in question.content.settings or [None]
    ]


def run(jobs: Sequence[CellJob], processes: int, progress: CheckProgress, finished: Finished) -> CheckReport:
    questions, done = [], 0
    progress(done, len(jobs))
    with workers(min(processes, len(jobs)), None, partial(import_module, "exgen.plan.algebra")) as pool:
        started = [(job, pool.start(partial(check_cell, job))) for job in jobs]
        for _, group in groupby(started, lambda pair: pair[0].question):
            its_jobs, results = zip(*group, strict=True)
            cells = []
            for result in results:
                cells.append(result())
                progress(done := done + 1, len(jobs))
            questions.append(_question(its_jobs[0], cells))
            finished(questions[-1])
    return CheckReport(questions)


def _question(job: CellJob, cells: list[CellReport]) -> QuestionReport:
    """A cell may hide a mistake, but one that the author named must show somewhere."""
    content = job.question.content
    overlays = [content, *content.cells.values(), *content.settings.values()]
    named = dict.fromkeys(name for overlay in overlays for name in overlay.mistakes)
    never = {name for cell in cells for name in cell.never_shown} - {n for cell in cells for n in cell.shown}
    every_cell = ["--cell", "all"] if content.cells else []
    faults = [
        Fault(
            f"the mistake {name} never gives a wrong answer. Change it or the ranges, or remove it.",
            job.command(*every_cell, "--format", "json"),
        )
        for name in named
        if name in never
    ]
    return QuestionReport(job.question.id, cells, faults)
