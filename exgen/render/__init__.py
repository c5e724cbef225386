"""Documents as files. To add a format, write a `Writer` and its page layout, and list it in `WRITERS`."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from exgen.document import Page
from exgen.errors import ExgenError, suggest
from exgen.render.layouts import fill
from exgen.render.markdown import FigureMode, GitHubWriter, JupyterWriter
from exgen.render.writer import Writer
from exgen.words import load_words

__all__ = ["WRITERS", "render", "render_layout", "to_markdown", "writer_for"]

# Each format's module and class. They are named, so that a command loads only the writers that it uses.
WRITERS = {
    "md": ("markdown", "GitHubWriter"),
    "jupyter": ("markdown", "JupyterWriter"),
    "tex": ("latex", "LatexWriter"),
    "pdf": ("typst", "TypstWriter"),
    "html": ("html", "HtmlWriter"),
}


@cache
def writer_for(format: str) -> type[Writer]:
    if format not in WRITERS:
        raise ExgenError(f"unknown format '{format}'", suggest(format, WRITERS))
    module, name = WRITERS[format]
    writer: type[Writer] = getattr(import_module(f"exgen.render.{module}"), name)
    return writer


def render(page: Page, format: str, layouts: Path | None = None, stem: str = "page") -> dict[str, bytes]:
    """The files that make up a page, by name. The main one comes first."""
    return render_layout("page", {"page": page}, format, layouts, stem, page.decimal_comma)


def render_layout(
    layout: str,
    context: Mapping[str, object],
    format: str,
    layouts: Path | None = None,
    stem: str = "page",
    decimal_comma: bool = False,
    alone: bool = False,
) -> dict[str, bytes]:
    """Fill LAYOUT.md.j2, LAYOUT.tex.j2 or LAYOUT.typ.j2, which sees the context and the writer as `w`."""
    writer = writer_for(format)(load_words(layouts), stem, decimal_comma)
    if alone and isinstance(writer, GitHubWriter):
        writer.show_figures = "alt"
    return writer.files(_source(layout, context, writer, layouts))


def to_markdown(
    page: Page, format: str = "md", figure_mode: FigureMode = "alt", layouts: Path | None = None
) -> str:
    """A page as one string, with figures "inline" as data URIs or replaced by their "alt" text."""
    writer = (JupyterWriter if format == "jupyter" else GitHubWriter)(
        load_words(layouts), "page", page.decimal_comma
    )
    writer.show_figures = figure_mode
    return _source("page", {"page": page}, writer, layouts).rstrip("\n") + "\n"


def _source(layout: str, context: Mapping[str, object], writer: Writer, layouts: Path | None) -> str:
    return fill(f"{layout}.{writer.layout_suffix}.j2", {**context, "w": writer}, layouts)
