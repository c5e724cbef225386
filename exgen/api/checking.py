"""Stress-testing questions."""

from collections.abc import Mapping
from pathlib import Path

from exgen.api.solving import MAX_COUNT
from exgen.checker.report import CheckReport
from exgen.checker.run import CheckProgress, Finished, jobs_for, run
from exgen.errors import ExgenError
from exgen.question.load import Question, load_question, shipped
from exgen.question.scenario import Options
from exgen.scheme import AnswerKind


def check(
    *questions: str | Path | Question,
    count: int | None = None,
    seed: int = 0,
    answer: AnswerKind | None = None,
    conventions: Mapping[str, str | int] | None = None,
    workers: int = 1,
    progress: CheckProgress | None = None,
    finished: Finished | None = None,
) -> CheckReport:
    """Try every cell of these questions, or of the whole bank. See `Report.ok`.

    `count` is the variants of each question, which its cells share; by default each cell gets 300.
    `finished` is called with each question's report, in order, as soon as it is ready.
    With several `workers`, a script must make this call under `if __name__ == "__main__":`.
    """
    if count is not None and not 1 <= count <= MAX_COUNT:
        raise ExgenError(f"cannot try {count} variants", f"Ask for 1 to {MAX_COUNT:,}.", field="--count")
    if workers < 1:
        raise ExgenError(f"cannot use {workers} processes", "Ask for at least 1.", field="--workers")
    options, jobs = Options(conventions=conventions or {}, answer=answer), []
    for source in dict.fromkeys(questions) or shipped("questions"):
        if isinstance(source, Question):
            jobs += jobs_for(source, source.file, options, seed, count)
        else:
            jobs += jobs_for(load_question(source), str(source), options, seed, count)
    return run(jobs, workers, progress or (lambda done, total: None), finished or (lambda question: None))
