"""What `solve` and `examples` return."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from exgen.document import Page
from exgen.errors import ExgenError, suggest
from exgen.saving import Saved, save_as, save_files


@dataclass(frozen=True)
class Result:
    """A page of solved questions. In Jupyter it shows itself. Words and data are made when first needed."""

    name: str
    _page: Callable[[], Page] = field(repr=False)
    _variants: Callable[[], list[dict[str, Any]]] = field(repr=False)
    notes: tuple[str, ...] = ()  # things that the caller should know
    layouts: Path | None = None

    @cached_property
    def page(self) -> Page:
        return self._page()

    @cached_property
    def variants(self) -> list[dict[str, Any]]:
        """Each variant as in the JSON output."""
        return self._variants()

    def text(self, format: str = "md") -> str:
        """The page as "md", "jupyter", "tex", "html" or "json". Markdown describes its figures."""
        if format in ("md", "jupyter"):
            from exgen.render import to_markdown

            return to_markdown(self.page, format, "alt", self.layouts)
        if format == "pdf":
            raise ExgenError("a PDF is not text", "Save it to a file with --out.")
        return next(iter(self.files(format).values())).decode()

    def files(self, format: str, stem: str | None = None) -> dict[str, bytes]:
        """The content of each file that the page has in one format, the main file first."""
        stem = stem or self.name
        if format == "json":
            text = json.dumps(
                {"variants": self.variants}, ensure_ascii=False, indent=1 if len(self.variants) < 20 else None
            )
            return {f"{stem}.json": f"{text}\n".encode()}
        from exgen.render import WRITERS, render

        if format not in WRITERS:
            raise ExgenError(f"unknown format '{format}'", suggest(format, [*WRITERS, "json"]))
        return render(self.page, format, self.layouts, stem)

    def save(self, folder: str | Path, formats: Iterable[str] = ("md", "tex", "pdf")) -> Saved:
        """Write the page into a folder, and return the paths. If any format fails, nothing is written.

        A file in the way that is not as exgen wrote it is kept as NAME.yours.EXT; the list's `notes` say so.
        """
        return save_files(
            Path(folder), {name: data for format in formats for name, data in self.files(format).items()}
        )

    def save_as(self, path: str | Path, format: str) -> Saved:
        """Write the page under this very name, with any figures beside it. Edited files are kept as by `save`."""
        return save_as(Path(path), self.files(format, Path(path).stem))

    def _repr_markdown_(self) -> str:
        from exgen.render import to_markdown

        return to_markdown(self.page, "jupyter", "inline", self.layouts)
