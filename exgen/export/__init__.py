"""Question banks for Moodle and Canvas."""

from collections.abc import Sequence
from typing import Literal

from exgen.export.model import Export, Pool

__all__ = ["Export", "Pool", "export"]


def export(
    format: Literal["moodle", "canvas"], title: str, pools: Sequence[Pool], decimal_comma: bool = False
) -> Export:
    raise NotImplementedError
