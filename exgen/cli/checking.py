"""The `check` command."""

import sys
from typing import Literal

import click

import exgen
from exgen.cli import options
from exgen.cli.options import pairs
from exgen.scheme import AnswerKind


@click.command()
@click.argument("questions", nargs=-1)
@click.option(
    "--count",
    metavar="N",
    type=int,
    help="Variants of each question, shared by its cells.  [default: 300 a cell]",
)
@click.option("--seed", metavar="N", default=0, help="Try other draws.")
@options.answer_option
@options.convention_option
@options.workers_option
@options.report_option
def check(
    questions: tuple[str, ...],
    count: int | None,
    seed: int,
    answer: AnswerKind | None,
    convention: tuple[str, ...],
    workers: int | None,
    format: Literal["text", "json"],
) -> None:
    """Stress-test questions before students see them.

    QUESTIONS are files or ids, by default the whole bank. It exits 1 on a fault, with a command that shows it.

    Example: exgen check my-question.toml
    """
    from rich.console import Console
    from rich.progress import Progress

    from exgen.checker.report import QuestionReport
    from exgen.workers import cores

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
            *questions,
            count=count,
            seed=seed,
            answer=answer,
            conventions=pairs(convention, "--convention"),
            workers=cores() if workers is None else workers,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
            finished=show if format == "text" else None,
        )
    sys.stdout.write(report.ending() if format == "text" else report.text(format))
    sys.exit(0 if report.ok else 1)
