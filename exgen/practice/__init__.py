"""A page on which students check their own answers. It holds them all, so it is never part of a paper."""

from collections.abc import Sequence
from pathlib import Path

from exgen.export.model import Pool

__all__ = ["practice_page"]


def practice_page(
    title: str, pools: Sequence[Pool], decimal_comma: bool = False, layouts: Path | None = None
) -> bytes:
    """One HTML file that works offline, with a question for each pool and its variants as new numbers."""
    from exgen.practice.page import page

    return page(title, pools, decimal_comma, layouts)
