"""The cell of a question for which an exam names none: the first in which students get different answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil
from statistics import fmean
from typing import NamedTuple

from exgen.answers import make_plan
from exgen.errors import ExgenError
from exgen.question.load import Question
from exgen.question.scenario import Options, Scenario
from exgen.variant.stream import SettingStream
from exgen.variant.variety import answers_by_part, commonest_share, is_shared

_SAMPLE = 24  # variants, over all the settings
_CROWDED = 1 / 3  # of the students with one answer
BySetting = Mapping[str | None, Options]


def default_cell(question: Question, options_in: Callable[[str | None], BySetting]) -> str | None:
    """`options_in` gives what the exam chooses about the question in a cell, such as its parts. No seed matters.

    If some answer is shared in every cell, the cell with the fewest is taken, or none if that does better still.
    """
    cells = list(question.content.cells)
    # Several cells divide a question into cases of unequal difficulty. A lone cell is a special case.
    if len(cells) < 2:
        return None

    def sameness(cell: str | None) -> _Sameness | None:
        try:
            options = options_in(cell)
        except ExgenError:
            return None
        return _sameness(_Case(question.source, repr(options), question, options))

    first = sameness(cells[0])
    if first is None or not first.shared:  # a fault in the first cell is for the build to report
        return cells[0]
    better: dict[str, _Sameness] = {}
    for cell in cells[1:]:
        if (found := sameness(cell)) and found.shared < first.shared:
            better[cell] = found
            if not found.shared and not found.crowded:
                break
    best = min(better, key=better.__getitem__, default=cells[0])
    least = better.get(best, first).shared
    return None if least and (plain := sameness(None)) and plain.shared < least else best


class _Sameness(NamedTuple):
    """Shares of the numeric parts."""

    shared: float  # whose answer most students share
    crowded: float  # that have only two or three likely answers, which decides between the later cells


@dataclass(frozen=True)
class _Case:
    """A question in one cell, compared by its text, since the browser opens an exam anew at each keystroke."""

    question_text: str
    options_text: str
    question: Question = field(compare=False)
    options: BySetting = field(compare=False)


@lru_cache(maxsize=1024)
def _sameness(case: _Case) -> _Sameness | None:
    """None if the cell has no numeric parts, or no numbers to draw."""
    try:
        plans = [
            make_plan(Scenario(case.question, options, setting)) for setting, options in case.options.items()
        ]
        streams = [SettingStream(plan, "default cell") for plan in plans]
        variants = [stream[slot] for stream in streams for slot in range(ceil(_SAMPLE / len(streams)))]
    except ExgenError:
        return None
    if not (parts := answers_by_part(variants).values()):
        return None
    return _Sameness(fmean(map(is_shared, parts)), fmean(commonest_share(part) > _CROWDED for part in parts))
