"""The cell of a question for which an exam names none: the first in which students get different answers."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from exgen.errors import ExgenError
from exgen.plan.plan import Plan
from exgen.question.load import Question
from exgen.question.scenario import Options, Scenario
from exgen.variant.stream import Source
from exgen.variant.variety import answers_by_part, is_shared

_SAMPLE = 24  # variants, over all the settings
BySetting = Mapping[str | None, Options]


def default_cell(question: Question, options_in: Callable[[str | None], BySetting]) -> str | None:
    """`options_in` gives what the exam chooses about the question in a cell, such as its parts. No seed matters.

    If some answer is shared in every cell, the cell with the fewest is taken, or none if that does better still.
    """
    cells = list(question.content.cells)
    # Several cells divide a question into cases of unequal difficulty. A lone cell is a special case.
    if len(cells) < 2:
        return None
    shares: dict[str | None, float] = {}
    for cell in (*cells, None):
        with suppress(ExgenError):
            options = options_in(cell)
            share = _shared_share(_Case(question.source, repr(options), question, options))
            if share is not None:
                shares[cell] = share
        # A fault in the first cell is for the build to report, so no other cell stands in for it.
        if cells[0] not in shares or shares.get(cell) == 0:
            break
    return min(shares, key=shares.__getitem__, default=cells[0])


@dataclass(frozen=True)
class _Case:
    """A question in one cell, compared by its text, since the browser opens an exam anew at each keystroke."""

    question_text: str
    options_text: str
    question: Question = field(compare=False)
    options: BySetting = field(compare=False)


@lru_cache(maxsize=1024)
def _shared_share(case: _Case) -> float | None:
    """The share of the numeric parts whose answer is shared. None if there are none, or no numbers to draw."""
    try:
        plans = [Plan(Scenario(case.question, mine, setting)) for setting, mine in case.options.items()]
        sources = [Source(plan, "default cell") for plan in plans]
        variants = [source[slot] for source in sources for slot in range(-(-_SAMPLE // len(sources)))]
    except ExgenError:
        return None
    parts = answers_by_part(variants)
    return sum(map(is_shared, parts.values())) / len(parts) if parts else None
