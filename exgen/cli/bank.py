"""The `list` and `new` commands."""

import json
from pathlib import Path
from shlex import quote
from textwrap import fill

import click

import exgen
from exgen.cli import options
from exgen.english import counted


@click.command("list")
@click.argument("words", nargs=-1)
@click.option("--topic", metavar="NAME", help="Only this topic.")
@click.option("--tag", metavar="NAME", help="Only questions with this tag.")
@options.report_option
def list_bank(words: tuple[str, ...], topic: str | None, tag: str | None, format: str) -> None:
    """List the bank's questions, or those that hold all the WORDS."""
    found = exgen.list_questions(" ".join(words), topic=topic, tag=tag)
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
    print(f"{counted(len(found), 'question')}." + " See one with: exgen solve ID" * bool(found))


@click.command()
@click.argument("file", type=options.PATH, required=False)
@click.option("--from", "source", metavar="ID", help="Copy this question from the bank.")
def new(file: Path | None, source: str | None) -> None:
    """Start a question file of your own.

    FILE is my-question.toml by default.
    """
    written = exgen.new(file, source=source)
    print(f"wrote {written}\nEdit it, then run: exgen solve {quote(str(written))}")
