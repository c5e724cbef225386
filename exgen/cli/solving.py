"""The `solve` and `examples` commands."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import exgen
from exgen.cli.options import Conventions, Layouts, file_format, formats, pairs, report, toml_value


def solve(
    question: Annotated[
        str, Argument(metavar="QUESTION", help="A question file, or an id from `exgen list`.")
    ],
    cell: Annotated[
        str | None, Option(metavar="NAME", help="The scenario to draw, or 'all' for one of each.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same numbers.")] = 0,
    count: Annotated[int, Option(metavar="N", help="How many variants, all different.")] = 1,
    values: Annotated[
        list[str] | None,
        Option(
            "--set", metavar="NAME=VALUE", help="Fix a given or pin a formula: w=1.5, 'x=[1, 2]'. Repeatable."
        ),
    ] = None,
    answer: Annotated[
        Literal["decimal", "exact", "formula"] | None,
        Option(help="The kind of answer, for parts that do not say."),
    ] = None,
    form: Annotated[
        str | None,
        Option(
            "--as",
            "--form",
            metavar="FORM",
            help="open, choice, error, gaps, true-false or select-all; or one for each part, with commas.",
        ),
    ] = None,
    convention: Conventions = None,
    format: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="md (for GitHub; the default), jupyter, html, tex, pdf or json. --out's suffix also says.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="PATH", help="A file, or a folder, in place of standard output. PDFs go to output/."),
    ] = None,
    layouts: Layouts = None,
) -> None:
    """Print a question with its worked solution.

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
        report(result.notes, result.save_as(out, wanted[0]))
    elif out or "pdf" in wanted or len(wanted) > 1:
        report(result.notes, result.save(out or "output", wanted))
    else:
        sys.stdout.write(result.text(wanted[0]))
        report(result.notes)


def examples(
    topic: Annotated[
        str, Argument(metavar="TOPIC", help="A topic of the bank, such as losses, or a topic file.")
    ],
    seed: Annotated[int | None, Option(metavar="N", help="Draw fresh numbers for the same cells.")] = None,
    format: Annotated[
        str, Option(metavar="LIST", help="Any of md, jupyter, html, tex, pdf and json.")
    ] = "md,tex,pdf",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write.  [default: output/TOPIC]")
    ] = None,
    convention: Conventions = None,
    layouts: Layouts = None,
) -> None:
    """Write a page of worked examples that covers every cell of a topic.

    Example: exgen examples losses
    """
    result = exgen.examples(topic, seed=seed, conventions=pairs(convention, "--convention"), layouts=layouts)
    report(result.notes, result.save(out or Path("output", result.name), formats(format)))
