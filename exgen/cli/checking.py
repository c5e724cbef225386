"""The `check` command."""

import os
import sys
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import exgen
from exgen.cli.options import Conventions, pairs


def check(
    questions: Annotated[
        list[str] | None,
        Argument(
            metavar="[QUESTION]...",
            help="Question files, or ids from `exgen list`.  [default: the whole bank]",
        ),
    ] = None,
    count: Annotated[
        int | None,
        Option(metavar="N", help="Variants of each question, shared by its cells.  [default: 300 a cell]"),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Try other draws.")] = 0,
    answer: Annotated[
        Literal["decimal", "exact", "formula"] | None,
        Option(help="The kind of answer, for parts that do not say."),
    ] = None,
    convention: Conventions = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="Processes to use.  [default: one for each core]")
    ] = None,
    format: Annotated[Literal["text", "json"], Option(help="How to print the report.")] = "text",
) -> None:
    """Stress-test questions before students see them. Exits 1 on a fault, with a command that shows it.

    Example: exgen check my-question.toml
    """
    from rich.console import Console
    from rich.progress import Progress

    from exgen.stress.report import QuestionReport

    bar = Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=False, disable=not sys.stderr.isatty()
    )

    def show(question: QuestionReport) -> None:
        if not bar.disable:  # or it would draw over the text
            bar.stop()
        print(question.text(), end="", flush=True)
        bar.start()

    with bar:
        task = bar.add_task("Checking", total=None)
        report = exgen.check(
            *questions or (),
            count=count,
            seed=seed,
            answer=answer,
            conventions=pairs(convention, "--convention"),
            workers=(os.cpu_count() or 1) if workers is None else workers,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
            finished=show if format == "text" else None,
        )
    sys.stdout.write(report.ending() if format == "text" else report.text(format))
    raise Exit(0 if report.ok else 1)
