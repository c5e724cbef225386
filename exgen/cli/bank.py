"""The `list` and `new` commands."""

import json
from pathlib import Path
from shlex import quote
from textwrap import fill
from typing import Annotated, Literal

from typer import Argument, Option

import exgen


def list_bank(
    words: Annotated[
        list[str] | None, Argument(metavar="[WORD]...", help="Show questions that hold all of these.")
    ] = None,
    topic: Annotated[str | None, Option(metavar="NAME", help="Only this topic.")] = None,
    tag: Annotated[str | None, Option(metavar="NAME", help="Only questions with this tag.")] = None,
    format: Annotated[Literal["text", "json"], Option(help="How to print the list.")] = "text",
) -> None:
    """List or search the question bank."""
    found = exgen.list_questions(" ".join(words or ()), topic=topic, tag=tag)
    if format == "json":
        print(json.dumps([listing._asdict() for listing in found], ensure_ascii=False, indent=1))
        return
    width = max((len(listing.id) for listing in found), default=0)
    for name in sorted({listing.topic for listing in found}):
        print(f"{name}  (exgen examples {name})")
        for listing in (listing for listing in found if listing.topic == name):
            print(f"  {listing.id:{width}}  {listing.title} [{listing.difficulty}]")
            if listing.cells:
                indent = " " * (width + 6)
                print(
                    fill(
                        f"cells: {', '.join(listing.cells)}",
                        110,
                        initial_indent=indent,
                        subsequent_indent=indent,
                        break_on_hyphens=False,
                    )
                )
        print()
    print(f"{len(found)} question{'s' * (len(found) != 1)}." + " See one with: exgen solve ID" * bool(found))


def new(
    path: Annotated[Path | None, Argument(metavar="[FILE]", help="[default: my-question.toml]")] = None,
    source: Annotated[
        str | None, Option("--from", metavar="ID", help="Copy this question from the bank.")
    ] = None,
) -> None:
    """Start a question file of your own."""
    written = exgen.new(path, source=source)
    print(f"wrote {written}\nEdit it, then run: exgen solve {quote(str(written))}")
