"""A page on which students check their own answers."""

from collections.abc import Sequence

from exgen.export.model import Pool


def practice_page(title: str, pools: Sequence[Pool], decimal_comma: bool = False) -> bytes:
    raise NotImplementedError
