"""Sharing the cells among processes. A cell's report rests on its own job alone, so their number changes nothing."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import replace
from itertools import groupby
from multiprocessing import get_context

from exgen.question.load import Question
from exgen.question.scenario import Options
from exgen.stress.cell import Job, check_cell
from exgen.stress.report import CellReport, Fault, QuestionReport, Report

USUAL, FEWEST = 300, 20  # variants of a cell. In fewer, a sound mistake might never show.
Progress = Callable[[int, int], object]  # called with the cells done, and how many there are


def jobs_for(question: Question, reference: str, options: Options, seed: int, count: int | None) -> list[Job]:
    """An exam may name no cell, so the question is also tried as it stands."""
    cells = (None, *question.content.cells)
    share = USUAL if count is None else max(-(-count // len(cells)), FEWEST)
    return [
        Job(question, reference, replace(options, cell=cell), setting, seed, share)
        for cell in cells
        for setting in question.content.settings or [None]
    ]


def run(jobs: Sequence[Job], workers: int, progress: Progress) -> Report:
    reports: dict[int, CellReport] = {}
    progress(0, len(jobs))
    for place, report in _finished(jobs, min(workers, len(jobs))):
        reports[place] = report
        progress(len(reports), len(jobs))
    groups = [list(places) for _, places in groupby(range(len(jobs)), lambda place: jobs[place].question)]
    return Report([_question(jobs[places[0]], [reports[place] for place in places]) for places in groups])


def _finished(jobs: Sequence[Job], workers: int) -> Iterator[tuple[int, CellReport]]:
    if workers <= 1:
        yield from enumerate(map(check_cell, jobs))
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    try:
        places = {pool.submit(check_cell, job): place for place, job in enumerate(jobs)}
        yield from ((places[future], future.result()) for future in as_completed(places))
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
