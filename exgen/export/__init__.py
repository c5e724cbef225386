"""Question banks for Moodle and Canvas."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from exgen.errors import ExgenError, suggest
from exgen.export.model import Export, Pool

__all__ = ["Export", "Pool", "export"]


def export(
    format: Literal["moodle", "canvas"],
    title: str,
    pools: Sequence[Pool],
    decimal_comma: bool = False,
    layouts: Path | None = None,
) -> Export:
    """The files to import, and notes that report every conversion and end by saying how to import them."""
    from exgen.export.canvas import canvas
    from exgen.export.groups import one_line
    from exgen.export.moodle import moodle
    from exgen.words import load_words

    platforms = {"moodle": moodle, "canvas": canvas}
    if format not in platforms:
        raise ExgenError(f"unknown platform '{format}'", suggest(format, platforms))
    words = load_words(layouts)
    return platforms[format](one_line(title) or words.plain("titles.exam"), pools, words, decimal_comma)
