"""Worked examples from books, courses and libraries. The figures are recomputed, as some were misprinted."""

import json
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pytest

import exgen
from tests.oracles.judge import flat
from tests.oracles.numeric_lines import check_result

FOLDER = Path(__file__).parent / "published"
FIGURES = json.loads((FOLDER / "figures.json").read_text(), parse_float=Decimal)


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.stem)
def test_forward_formulas_give_the_recomputed_figures(path):
    result = exgen.solve(path)
    found = {
        answer["find"]: list(map(Decimal, flat(answer["value"]))) for answer in result.variants[0]["answers"]
    }
    assert found == {
        find: [figure.quantize(Decimal("1e-9"), ROUND_HALF_UP) for figure in figures]
        for find, figures in FIGURES[path.stem]["recomputed"].items()
    }
    assert check_result(result).numeric >= 2


def test_every_example_has_a_question_file():
    assert {path.stem for path in FOLDER.glob("*.toml")} == set(FIGURES)
