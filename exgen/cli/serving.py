"""The `serve` command."""

import sys
from pathlib import Path

import click

from exgen.cli import options


@click.command()
@click.argument("folder", type=options.PATH, default=".")
@click.option("--port", metavar="N", default=0, help="The port on 127.0.0.1.  [default: any free one]")
@click.option("--browser/--no-browser", default=True, help="Open the page, when run from a terminal.")
def serve(folder: Path, port: int, browser: bool) -> None:
    """Write questions and compose exams in the browser.

    FOLDER is the course's, by default this one.

    Example: exgen serve
    """
    from exgen.serve import Server

    server = Server(folder, port)
    print(f"Serving {server.course.root} at\n\n    {server.url}\n")
    print("The link shows answers, so keep it to yourself. Ctrl-C stops the server.", flush=True)
    if browser and sys.stdout.isatty():
        click.launch(server.single_use_url)
    server.run()
