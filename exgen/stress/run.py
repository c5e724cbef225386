"""Sharing the cells among processes. A cell's report rests on its own job alone, so their number changes nothing."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby, islice
from multiprocessing import get_context

from exgen.question.load import Question
from exgen.question.scenario import Options
from exgen.stress.cell import Job, check_cell
from exgen.stress.report import CellReport, Fault, QuestionReport, Report

USUAL, FEWEST = 300, 20  # variants of a cell. In fewer, a sound mistake might never show.
Progress = Callable[[int, int], object]  # called with the cells done, and how many there are
Finished = Callable[[QuestionReport], object]


def jobs_for(question: Question, reference: str, options: Options, seed: int, count: int | None) -> list[Job]:
    """An exam may name no cell, so the question is also tried as it stands."""
    cells = (None, *question.content.cells)
    share = USUAL if count is None else max(-(-count // len(cells)), FEWEST)
    return [
        Job(question, reference, replace(options, cell=cell), setting, seed, share)
        for cell in cells
        for setting in question.content.settings or [None]
    ]


def run(jobs: Sequence[Job], workers: int, progress: Progress, finished: Finished) -> Report:
    questions, done = [], 0
    progress(done, len(jobs))
    with _mapper(min(workers, len(jobs))) as mapped:
        reports = mapped(check_cell, jobs)
        for _, group in groupby(jobs, lambda job: job.question):
            mine, cells = list(group), []
            for report in islice(reports, len(mine)):
                cells.append(report)
                progress(done := done + 1, len(jobs))
            questions.append(_question(mine[0], cells))
            finished(questions[-1])
    return Report(questions)


@contextmanager
def _mapper(workers: int) -> Iterator[Callable[..., Iterator[CellReport]]]:
    if workers <= 1:
        yield map
        return
    # A cell keeps thousands of variants, which the collector would otherwise search again and again.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), gc.set_threshold, (200_000,))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _question(job: Job, cells: list[CellReport]) -> QuestionReport:
    """A cell may hide a mistake, but one that the author named must show somewhere."""
    content = job.question.content
    overlays = [content, *content.cells.values(), *content.settings.values()]
    named = dict.fromkeys(name for overlay in overlays for name in overlay.mistakes)
    never = {name for cell in cells for name in cell.never_shown} - {n for cell in cells for n in cell.shown}
    faults = [
        Fault(
            f"the mistake {name} never gives a wrong answer. Change it or the ranges, or remove it.",
            job.command(*["--cell", "all"] * bool(content.cells), "--format", "json"),
        )
        for name in named
        if name in never
    ]
    return QuestionReport(job.question.id, cells, faults)
