"""One solution of every cell, read back from its printed form by a reader that shares no code with the printer."""

import pytest

import exgen
from tests.properties.reader import check_result


@pytest.mark.parametrize("listing", exgen.list_questions(), ids=lambda listing: listing.id)
def test_every_printed_line_is_true(listing):
    tallies = [
        check_result(exgen.solve(listing.id, cell=cell, seed=3), own_notation=True) for cell in listing.cells
    ]
    assert sum(tally.numeric for tally in tallies) >= len(listing.cells)
