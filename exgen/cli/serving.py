"""The `serve` command."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, launch


def serve(
    folder: Annotated[
        Path,
        Argument(metavar="FOLDER", help="The course's folder.  [default: this one]", show_default=False),
    ] = Path(),
    port: Annotated[
        int, Option(metavar="N", help="The port on 127.0.0.1.  [default: any free one]", show_default=False)
    ] = 0,
    browser: Annotated[bool, Option(help="Open the page, when run from a terminal.")] = True,
) -> None:
    """Browse questions, compose an exam and write a question, in the browser.

    Example: exgen serve
    """
    from exgen.serve import Server

    server = Server(folder, port)
    print(f"Serving {server.course.root} at\n\n    {server.url}\n")
    print("The link shows answers, so keep it to yourself. Ctrl-C stops the server.", flush=True)
    if browser and sys.stdout.isatty():
        launch(server.single_use_url)
    server.run()
