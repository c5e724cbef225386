"""Whatever a platform draws, a student gets all the parts of one question, for the same total."""

import re
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exgen
from exgen.export import Pool, export
from tests.export.samples import formula, number, posed
from tests.oracles.platforms import Markup, read_canvas, read_moodle

EXAMPLES = Path(__file__).parents[2] / "examples"
PLATFORMS = ["moodle", "canvas"]
TOTAL = 12


def groups_of(platform, files, notes):
    """Each group's points and questions. Moodle's points are those that the instructor is told to set."""
    if platform == "canvas":
        return [(points, questions) for _, _, points, questions in read_canvas(files["canvas.zip"]).groups]
    (slots,) = (note for note in notes if note.startswith("To import into Moodle"))
    points = map(float, re.findall(r"' at ([0-9.]+) point", slots))
    return list(zip(points, read_moodle({"": files["moodle.xml"]}).values(), strict=True))


def variant(name, kinds, cell=None):
    """A part for each letter: n is a number, and f a formula."""
    parts = (
        (formula if kind == "f" else lambda **more: number("7", **more))(
            prompt=f"Part {name}{place}.", points=TOTAL / len(kinds)
        )
        for place, kind in enumerate(kinds)
    )
    made = posed(*parts)
    made.data.update(question=name, cell=cell)
    return made


def parts_asked(question):
    """Without those that are shown for reference."""
    text = re.sub("For reference only.*?Now answer this", "", Markup(question.text).text, flags=re.DOTALL)
    return re.findall(r"Part (\w)(\d)\.", text)


@pytest.mark.parametrize("platform", PLATFORMS)
@given(st.lists(st.text("nf", min_size=1, max_size=3), min_size=1, max_size=4), st.integers(1, 3))
def test_every_possible_draw_is_whole_questions(platform, outlines, pick):
    pick, kinds = min(pick, len(outlines)), dict(zip("wxyz", outlines, strict=False))
    pools = [Pool("Q", [variant(*pair) for pair in kinds.items()], pick)]
    groups = groups_of(platform, *export(platform, "Exam", pools))
    assert sum(points for points, _ in groups) == pick * TOTAL
    assert all(len({question.boxes[0].kind == "essay" for question in group}) == 1 for _, group in groups)
    for drawn in product(*(questions for _, questions in groups)):
        parts = sorted(part for question in drawn for part in parts_asked(question))
        names = sorted({name for name, _ in parts})
        assert len(names) == pick
        assert parts == [(name, str(place)) for name in names for place in range(len(kinds[name]))]


@pytest.mark.parametrize(
    ("platform", "outlines", "pick", "kept"),
    [
        ("moodle", ["n", "nn", "nnn"], 1, "wxy"),
        ("moodle", ["nf", "nn", "f", "n"], 1, "xz"),
        ("moodle", ["nf", "nn", "n"], 2, "wxy"),
        ("canvas", ["n", "n", "nn"], 1, "wx"),
        ("canvas", ["fn", "nn"], 1, "x"),
        ("canvas", ["f", "f"], 1, "wx"),
    ],
)
def test_as_many_questions_as_possible_stay_and_the_rest_are_named(platform, outlines, pick, kept):
    kinds = dict(zip("wxyz", outlines, strict=False))
    made = export(platform, "Exam", [Pool("Q", [variant(*pair) for pair in kinds.items()], pick)])
    groups = groups_of(platform, *made)
    assert {name for _, group in groups for q in group for name, _ in parts_asked(q)} == set(kept)
    named = re.findall(r"none of ([\w, ]+)\.", "\n".join(made.notes))
    assert named == [", ".join(lost)] if (lost := sorted(set(kinds) - set(kept))) else not named


def test_cells_with_the_same_parts_are_all_drawn_from():
    variants = [variant("x", "nn", "low"), variant("x", "nnn", "odd"), variant("x", "nn", "high")]
    made = export("canvas", "Exam", [Pool("Q", variants)])
    names = [[question.name for question in group] for _, group in groups_of("canvas", *made)]
    assert names == [["Q (a) v1", "Q (a) v3"], ["Q (b) v1", "Q (b) v3"]]
    assert "none of x in the cell odd" in made.notes[0]


def test_the_final_exam(tmp_path):
    exam = tmp_path / "final.toml"
    exam.write_text((EXAMPLES / "final.toml").read_text().replace("versions = 4", "seed = 1"))
    report = exgen.build(exam, versions=8, formats=PLATFORMS, out=tmp_path / "out", workers=1)
    files = {path.name: path.read_bytes() for path in report.files}
    for platform, count in (("moodle", 1), ("canvas", 2)):
        groups = groups_of(platform, files, report.notes)
        assert sum(points for points, _ in groups) == 100
        picked = [(points, group) for points, group in groups if group[0].name.startswith("Q2 ")]
        assert len(picked) == count and sum(points for points, _ in picked) == 10
        for question in (question for _, group in picked for question in group):
            assert "Huber" in question.text and question.boxes[0].kind == "number"
