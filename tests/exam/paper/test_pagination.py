"""One Gradescope template fits every paper, whichever questions, cells and settings it has."""

from decimal import Decimal
from pathlib import Path

import pikepdf
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
BOX_STROKE = Decimal("0.7")
SHAPES = """
title = "Shapes"
ask = [{ find = "s" }]

[given]
v = { from = 1, to = 9, shape = [3] }
A = { from = 1, to = 9, shape = [2, 4] }
a = { from = 2, to = 9 }

[model]
w = "a*v"
s = "sum(w)"
a_rather_long_name_for_a_matrix = "a*A"

[{table}.one]
[{table}.two]
ask = [{ find = "w" }, { find = "a_rather_long_name_for_a_matrix" }]
[{table}.three]
ask = [{ find = "a_rather_long_name_for_a_matrix" }, { find = "s", answer = "formula", text = "Add." }, { find = "w" }]
"""


def boxes(path):
    """The page, corner and outline of each stroke as thick as an answer box's."""
    found = []
    with pikepdf.open(path) as pdf:
        for number, page in enumerate(pdf.pages):
            thick, outline = False, []
            for operands, operator in pikepdf.parse_content_stream(page, "cm w m l re S"):
                values = [round(float(value), 1) for value in operands]
                if str(operator) == "cm":
                    corner, outline = values[4:], []
                elif str(operator) == "w":
                    thick = operands[0] == BOX_STROKE
                elif str(operator) != "S":
                    outline += values
                elif thick:
                    found.append((number, corner, outline))
                    thick = False
    return found


def assert_fits(course, count):
    template = boxes(course.out / "staff/gradescope-template.pdf")
    papers = sorted(course.out.glob("student/version*.pdf"))
    assert len(template) == count and all(outline for _, _, outline in template)
    assert [path.name for path in papers if boxes(path) != template] == []
    return papers


def test_the_final_exam(course, pages):
    course.build(
        (EXAMPLES / "final.toml").read_text().replace("versions = 4", "seed = 1"), versions=8, formats=["pdf"]
    )
    picked = {paper["questions"][1]["question"] for paper in course.papers()}
    assert picked == {"huber-loss", "focal-loss", "log-cosh-loss"}
    assert_fits(course, max(sum(len(q["answers"]) for q in paper["questions"]) for paper in course.papers()))
    text = "".join(pages(course.out / "staff/gradescope-template.pdf")).lower()
    assert all(name in text for name in ("huber", "focal", "cosh"))


@pytest.mark.parametrize(("table", "entry"), [("cells", 'cell = "any"'), ("settings", "")])
def test_cells_and_settings_that_ask_different_parts(course, pages, table, entry):
    course.write("shapes.toml", SHAPES.replace("{table}", table))
    course.build(
        f'seed = 1\n[[question]]\nuse = "shapes.toml"\npoints = 6\n{entry}', versions=3, formats=["pdf"]
    )
    papers = assert_fits(course, 3)
    assert sorted("".join(pages(path)).count("Not used on this paper") for path in papers) == [0, 1, 2]
    assert "Not used" not in "".join(pages(course.out / "staff/gradescope-template.pdf"))


def test_two_picks_of_three(course):
    course.write("shapes.toml", SHAPES.replace("{table}", "settings"))
    entry = 'use = ["shapes.toml", "line.toml", "cases.toml"]\npick = 2\npoints = 6'
    course.build(f'seed = 1\nlayout = "worksheet"\n[[question]]\n{entry}', versions=6, formats=["pdf"])
    assert_fits(course, 2 * 3)
