"""The command line: a thin layer over the Python API."""

import gc
import io
import os
import sys

import typer

from exgen.cli import bank, building, checking, serving, solving
from exgen.errors import ExgenError

app = typer.Typer(
    help="Worked examples and exams for machine-learning courses. Write the forward formulas; exgen derives the rest.",
    epilog="Start with: exgen examples losses",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(building.build)
app.command()(building.key)
app.command()(solving.solve)
app.command()(solving.examples)
app.command()(checking.check)
app.command("list")(bank.list_bank)
app.command()(bank.new)
app.command()(serving.serve)


def main() -> None:
    # Variants make many small objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(200_000, 50, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # redirected output is UTF-8 whatever the locale
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            app(prog_name="exgen")
        finally:
            sys.stdout.flush()
    except OSError as error:  # such as a full disk behind redirected output
        print(f"error: cannot write the output ({error.strerror})", file=sys.stderr)
        os._exit(2)  # a normal exit would try to flush it again
    except ExgenError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
