"""Options that several commands share."""

import sys
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from exgen.errors import ExgenError
from exgen.scheme import ANSWER_KINDS

PATH = click.Path(path_type=Path)
convention_option = click.option(
    "--convention",
    metavar="NAME=OPTION",
    multiple=True,
    help="A course convention, such as squared_error=half-sum. Repeatable.",
)
answer_option = click.option(
    "--answer",
    type=click.Choice(ANSWER_KINDS),
    help="The kind of answer, for parts that do not say.",
)
layouts_option = click.option(
    "--layouts",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of Jinja2 layouts that override the built-in ones.",
)
file_option = click.option(
    "--out",
    metavar="PATH",
    type=PATH,
    help="A file, or a folder, in place of standard output. PDFs go to output/.",
)
workers_option = click.option(
    "--workers", metavar="N", type=int, help="How many processes.  [default: one a core]"
)
report_option = click.option(
    "--format", type=click.Choice(["text", "json"]), default="text", help="How to print the result."
)


def pairs(items: Iterable[str], option: str) -> dict[str, str]:
    found = {}
    for item in items:
        name, equals, value = item.partition("=")
        if not equals or not value.strip():
            raise ExgenError(
                f"cannot read '{item}'", "Write name=value, with no spaces round the =.", field=option
            )
        found[name.strip()] = value.strip()
    return found


def toml_value(text: str) -> Any:
    """A number, array or range as a question file has it. Anything else is a formula, such as 1/3."""
    try:
        return tomllib.loads(f"value = {text}", parse_float=Decimal)["value"]
    except (ValueError, ArithmeticError, RecursionError):
        return text


def formats(text: str) -> list[str]:
    return list(dict.fromkeys(format.strip().lower() for format in text.split(",")))


def report(notes: Iterable[str], written: Iterable[Path] = ()) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    for path in written:
        print(f"wrote {path}")


def file_format(out: Path | None, format: str | None) -> str:
    """The format that --out's suffix names, if it is one file. It must be a safe one to replace."""
    if out and any(
        up.name == "student" and (up.parent / ".exgen").is_dir() for up in (out.resolve() / "_").parents
    ):
        raise ExgenError(
            "this holds answers, so it can't go with the students' papers",
            "Choose another place.",
            field="--out",
        )
    suffix = out.suffix[1:].lower() if out and not out.is_dir() else ""
    written = {"jupyter": "md"}.get(format or suffix, format or suffix)
    if out and suffix and (suffix == "toml" or (out.exists() and suffix != written.lower())):
        raise ExgenError(
            f"this must not replace {out}, a file of another kind", "Choose another name.", field="--out"
        )
    return suffix
