"""Records of format 1, which version 0.1.0 wrote, and the givens that its exam.json listed for each code.

sat.toml was built with a typo on its cover, and then without it and with student 010 redrawn.
"""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from exgen import ExgenError
from tests.exam.issuing.step import (
    HALVED,
    MISTAKE,
    gradient,
    keyed_letters,
    keyed_value,
    marking_rows,
    printed_options,
)

STORED = Path(__file__).with_name("format1")
GIVENS = json.loads((STORED / "givens.json").read_text())


def opened(course, name):
    """The course with the stored exam, and the codes of each holder."""
    shutil.copytree(STORED, course.folder, dirs_exist_ok=True)
    course.exam = course.folder / f"{name}.toml"
    holders = json.loads((STORED / f"{name}.record/record.json").read_text())["holders"]
    return {key.split()[1]: issue["codes"] for key, issue in holders.items()}


def build_class(course, **options):
    return course.build(roster=course.folder / "class.csv", **options)


def assert_keyed(course, codes, halved):
    for code in (code for mine in codes.values() for code in mine):
        key = course.key(code)
        first, second = (gradient(*(Fraction(mine[name]) for name in "wxy"), halved) for mine in GIVENS[code])
        rows, options = (
            marking_rows(key),
            printed_options(key.partition("## Question 2")[2].partition("Solution")[0]),
        )
        assert (keyed_value(rows["1"]), keyed_value(rows["2"])) == (first, second), code
        assert len(options) == 4
        assert keyed_letters(rows["2"]) == [letter for letter, value in options.items() if value == second]


def test_its_keys_print_without_a_build(course):
    codes = opened(course, "sat")
    assert_keyed(course, codes, halved=False)
    assert codes["007"][-1] in course.key("007")


def test_a_rebuild_keeps_every_paper_and_later_corrections_reach_every_code(course):
    codes = opened(course, "sat")
    report = build_class(course)
    assert [paper.code for paper in report.papers] == [mine[-1] for mine in codes.values()]
    assert not report.changed and not report.added
    assert course.givens() == {student: GIVENS[mine[-1]] for student, mine in codes.items()}
    assert json.loads((report.record / "record.json").read_text())["format"] == 2
    course.edit("step.toml", *HALVED)
    assert len(build_class(course).corrected) == 4
    assert_keyed(course, codes, halved=True)


def test_a_correction_may_come_with_the_first_build(course):
    codes = opened(course, "sat")
    course.edit("step.toml", *HALVED)
    course.edit("step.toml", "[[ask]]", f"{MISTAKE}[[ask]]")
    report = build_class(course)
    assert course.givens() == {student: GIVENS[mine[-1]] for student, mine in codes.items()}
    assert "In step, the answers changed for 4 papers." in report.changes()
    assert_keyed(course, codes, halved=True)


def test_numbers_that_cannot_be_found_again_refuse_the_build_with_the_remedy(course):
    codes = opened(course, "sat")
    before = {path: path.read_bytes() for path in course.folder.glob("sat.record/**/*.*")}
    course.edit("step.toml", "from = -2, to = 2", "from = 3, to = 7")
    with pytest.raises(ExgenError, match=r"paper of Ann Lee \(007\)") as caught:
        build_class(course)
    assert "--redraw all" in caught.value.remedy
    assert all(path.read_bytes() == content for path, content in before.items())
    assert len(build_class(course, redraw=["all"]).renumbered) == 4
    assert_keyed(course, codes, halved=False)
    assert "could not follow" in course.key(codes["007"][-1])


def test_bank_questions_keep_their_cells_numbers_and_keys_in_every_form(course):
    codes = opened(course, "bank")
    before = {code: marking_rows(course.key(code)) for (code,) in codes.values()}
    report = course.build(versions=2)
    assert course.givens() == {int(version): GIVENS[code] for version, (code,) in codes.items()}
    assert not report.renumbered and not any("answers changed" in sentence for sentence in report.changes())
    for code, rows in before.items():
        key = course.key(code)
        assert "Mark by hand" not in key and rows.keys() == marking_rows(key).keys()
        assert list(map(keyed_letters, rows.values())) == list(map(keyed_letters, marking_rows(key).values()))


def test_a_practice_page_does_not_migrate_past_numbers_that_are_lost(course):
    opened(course, "sat")
    course.edit("step.toml", "from = -2, to = 2", "from = 3, to = 7")
    with pytest.raises(ExgenError, match="no longer draws"):
        course.build(formats=["practice"])


def test_a_paper_whose_statement_showed_another_formula_is_found_by_its_givens(course):
    codes = opened(course, "sat")
    course.edit("step.toml", "of $wx$.", "of $wx$: $L = (wx - y)^2/2$.")
    course.edit("step.toml", *HALVED)
    build_class(course)
    assert_keyed(course, {"007": codes["007"]}, halved=True)
