"""One solution of every cell, read back from its printed form by a reader that shares no code with the printer."""

from itertools import cycle, product

import pytest

import exgen
from exgen.question.load import load_question
from tests.oracles.numeric_lines import check_result
from tests.oracles.symbolic_lines import check_question


@pytest.mark.parametrize("listing", exgen.list_questions(), ids=lambda listing: listing.id)
def test_every_printed_line_is_true(listing):
    tallies = [
        check_result(exgen.solve(listing.id, cell=cell, seed=3), own_notation=True) for cell in listing.cells
    ]
    assert sum(tally.numeric for tally in tallies) >= len(listing.cells)


OTHER_COURSE = {"vectors": "rows", "first_class": 0, "labels": "signed"}


@pytest.mark.parametrize("listing", exgen.list_questions(), ids=lambda listing: listing.id)
def test_every_symbolic_line_is_true_and_uses_defined_symbols(listing):
    """Each cell once, taking the two kinds of answer and two courses in turn."""
    question, ways = load_question(listing.id), product([None, OTHER_COURSE], [None, "formula"])
    cells = [*listing.cells, *listing.cells][: max(len(listing.cells), 4)]
    for cell, (conventions, answer) in zip(cells, cycle(ways)):
        check_question(question, cell, answer, conventions)
