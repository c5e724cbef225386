"""The `solve` and `examples` commands."""

import sys
from pathlib import Path
from typing import Any

import click

import exgen
from exgen.cli import options
from exgen.cli.options import file_format, formats, pairs, report, toml_value
from exgen.scheme import FORM_NAMES, AnswerKind


@click.command()
@click.argument("question")
@click.option("--cell", metavar="NAME", help="The scenario to draw, or 'all' for one of each.")
@click.option("--seed", metavar="N", default=0, help="The same seed gives the same numbers.")
@click.option("--count", metavar="N", default=1, help="How many variants, all different.")
@click.option(
    "--set",
    "values",
    metavar="NAME=VALUE",
    multiple=True,
    help="Fix a given or pin a formula: w=1.5, 'x=[1, 2]'. Repeatable.",
)
@options.answer_option
@click.option(
    "--as",
    "--form",
    "form",
    metavar="FORM",
    help=f"{', '.join(FORM_NAMES[:-1])} or {FORM_NAMES[-1]}; or one for each part, with commas.",
)
@options.convention_option
@click.option(
    "--format",
    metavar="LIST",
    help="md (for GitHub; the default), jupyter, html, tex, pdf or json. --out's suffix also says.",
)
@options.file_option
@options.layouts_option
def solve(
    question: str,
    cell: str | None,
    seed: int,
    count: int,
    values: tuple[str, ...],
    answer: AnswerKind | None,
    form: str | None,
    convention: tuple[str, ...],
    format: str | None,
    out: Path | None,
    layouts: Path | None,
) -> None:
    """Print a question with its worked solution.

    QUESTION is a question file, or an id from `exgen list`.

    Example: exgen solve logistic-step --set w=1.5 --set x=-2
    """
    forms: list[Any] = [word.strip() or None for word in (form or "").split(",")]
    result = exgen.solve(
        question,
        cell=cell,
        seed=seed,
        count=count,
        values={name: toml_value(text) for name, text in pairs(values, "--set").items()},
        answer=answer,
        form=forms[0] if len(forms) == 1 else forms,
        conventions=pairs(convention, "--convention"),
        layouts=layouts,
    )
    suffix = file_format(out, format)
    wanted = formats(format or suffix or "md")
    if out and suffix and len(wanted) == 1:
        saved = result.save_as(out, wanted[0])
        report(result.notes + saved.notes, saved)
    elif out or "pdf" in wanted or len(wanted) > 1:
        saved = result.save(out or "output", wanted)
        report(result.notes + saved.notes, saved)
    else:
        sys.stdout.write(result.text(wanted[0]))
        report(result.notes)


@click.command()
@click.argument("topic")
@click.option("--seed", metavar="N", type=int, help="Draw fresh numbers for the same cells.")
@click.option(
    "--format",
    metavar="LIST",
    default="md,tex,pdf",
    show_default=True,
    help="Any of md, jupyter, html, tex, pdf and json.",
)
@click.option("--out", metavar="DIR", type=options.PATH, help="Where to write.  [default: output/TOPIC]")
@options.convention_option
@options.layouts_option
def examples(
    topic: str,
    seed: int | None,
    format: str,
    out: Path | None,
    convention: tuple[str, ...],
    layouts: Path | None,
) -> None:
    """Write a page of worked examples for a topic.

    TOPIC is one of the bank's, such as losses, or a topic file. Every cell gets an example.

    Example: exgen examples losses
    """
    result = exgen.examples(topic, seed=seed, conventions=pairs(convention, "--convention"), layouts=layouts)
    saved = result.save(out or Path("output", result.name), formats(format))
    report(result.notes + saved.notes, saved)
