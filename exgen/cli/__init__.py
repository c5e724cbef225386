"""The command line: a thin layer over the Python API."""

import gc
import io
import os
import sys

import click

from exgen.cli import bank, building, checking, serving, solving
from exgen.errors import ExgenError

app = click.Group(
    "exgen",
    [
        solving.solve,
        solving.examples,
        building.build,
        building.key,
        checking.check,
        bank.list_bank,
        bank.new,
        serving.serve,
    ],
    help="Worked examples and exams for machine-learning courses. Write the forward formulas; exgen derives the rest.",
    epilog="Start with: exgen examples losses",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def main() -> None:
    # Variants make many small objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(500_000, 50, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # redirected output is UTF-8 whatever the locale
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            app(prog_name="exgen")
        finally:
            gc.freeze()  # or leaving would search all that is left for garbage
            sys.stdout.flush()
    except OSError as error:  # such as a full disk behind redirected output
        print(f"error: cannot write the output ({error.strerror})", file=sys.stderr)
        os._exit(2)  # a normal exit would try to flush it again
    except ExgenError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
