"""An exam that was sat is corrected: the numbers stay, and every code leads to the corrected key."""

import json
import re
import subprocess
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exgen
from exgen import ExgenError
from exgen.exam.record.store import Record
from tests.exam.conftest import Course
from tests.exam.issuing.step import (
    HALVED,
    MISTAKE,
    STEP,
    USE,
    gradient,
    keyed_letters,
    keyed_value,
    marking_rows,
    printed_givens,
    printed_options,
)

CLASS = ("Ann Lee,007", "Bo Chan,008", "Cy Diaz,009")
CLAIMS = """
[[ask]]
as = "true-false"

[[ask]]
text = "Which loss is this?"
right = "The absolute error."
wrong = ["The squared error.", "The hinge loss."]

[[claim]]
says = "The output is above the target."
opposite = "The output is not above the target."
holds = "z < y"
why = "Compare the two."
"""


@pytest.fixture
def course(course):
    course.write("step.toml", STEP)
    course.write("quiz.toml", f"seed = 1\n{USE}")
    return course


def handed_out(course, report):
    """The text of each paper by its code."""
    return {one.code: (course.out / f"student/{one.stem}.md").read_text("utf-8") for one in report.papers}


def add_mistake(course):
    course.edit("step.toml", "[[ask]]\nfind", f"{MISTAKE}[[ask]]\nfind")


def assert_keyed(course, papers, halved):
    for code, paper in papers.items():
        (numbers,) = printed_givens(paper)
        assert keyed_value(marking_rows(course.key(code))["1"]) == gradient(*numbers, halved), code


def test_three_corrections_leave_the_numbers_and_mend_every_key(course):
    papers, givens = handed_out(course, course.build(versions=30)), course.givens()
    add_mistake(course)
    report = course.build(versions=30)
    assert not report.changed and len(report.corrected) > 20 and course.givens() == givens
    assert sum("0.25 of 1 point" in course.key(code) for code in papers) > 10
    assert "No paper changed, so none need be printed again." in report.changes()

    report = course.build(f'title = "Quiz 1"\nseed = 1\n{USE}', versions=30)
    assert len(report.changed) == 30 and report.same_answers and not report.renumbered
    assert report.changes()[0] == "No key changed." and course.givens() == givens
    papers |= handed_out(course, report)

    course.edit("step.toml", *HALVED)
    report = course.build(versions=30)
    assert "In step, the answers changed for 30 papers." in report.changes()
    assert not report.changed and course.givens() == givens and len(papers) == 60
    assert_keyed(course, papers, halved=True)
    assert course.build(versions=30).changes()[0] == "No key changed."


EDITS = {
    "halve": ("step.toml", *HALVED),
    "mistake": ("step.toml", "[[ask]]\nfind", f"{MISTAKE}[[ask]]\nfind"),
    "words": ("step.toml", "The weight is", "A weight is"),
    "condition": ("step.toml", "[given]", 'where = "w > 0"\n[given]'),
    "wider": ("step.toml", "from = -3, to = 3", "from = -4, to = 4"),
    "points": ("quiz.toml", 'step.toml"', 'step.toml"\npoints = 3'),
    "decimals": ("quiz.toml", "[[question]]", "[[question]]\ndecimals = 3"),
    "seed": ("quiz.toml", "seed = 1", "seed = 2"),
}


@settings(max_examples=12)
@given(st.lists(st.sampled_from(sorted(EDITS)), unique=True, min_size=1, max_size=4))
def test_any_run_of_edits_keeps_the_numbers_and_keys_every_code(edits):
    with TemporaryDirectory() as folder:
        course = Course(Path(folder))
        course.write("step.toml", STEP)
        papers, givens = handed_out(course, course.build(f"seed = 1\n{USE}", versions=4)), course.givens()
        for count, edit in enumerate(edits, 5):  # a late student comes with each
            course.edit(*EDITS[edit])
            papers |= handed_out(course, course.build(versions=count))
            assert givens.items() <= course.givens().items()
            givens = course.givens()
        assert len({json.dumps(mine) for mine in givens.values()}) == len(givens)
        assert_keyed(course, papers, "halve" in edits)


def test_late_students_get_nobody_elses_numbers_after_a_correction(course):
    course.build(versions=30)
    add_mistake(course)
    course.edit("step.toml", '"w*x"', '"w*x + 1"')
    course.build(versions=90)
    assert len({json.dumps(mine) for mine in course.givens().values()}) == 90


def test_a_student_with_a_reworded_paper_is_found_by_id_but_not_after_a_redraw(course):
    roster = course.roster(*CLASS)
    papers = handed_out(course, course.build(roster=roster))
    course.edit("step.toml", *HALVED)
    course.build(f'title = "Quiz 1"\nseed = 1\n{USE}', roster=roster, redraw=["008"])
    assert keyed_value(marking_rows(course.key("007"))["1"]) == gradient(
        *printed_givens(course.key("007"))[0], True
    )
    with pytest.raises(ExgenError, match="008 has had 2 papers"):
        course.key("008")
    assert_keyed(course, papers, halved=True)


def test_the_key_of_a_student_who_left_is_corrected_too(course):
    papers = handed_out(course, course.build(roster=course.roster(*CLASS)))
    course.edit("step.toml", *HALVED)
    assert "Cy Diaz (009)" in course.build(roster=course.roster(*CLASS[:2])).corrected
    assert_keyed(course, papers, halved=True)


def test_new_ranges_change_only_the_numbers_that_they_exclude(course):
    papers, before = handed_out(course, course.build(versions=20)), course.givens()
    course.edit("step.toml", "w = { from = -2", "w = { from = 0.5")
    course.edit("step.toml", *HALVED)
    report = course.build(versions=20)
    excluded = [version for version, (old,) in before.items() if Fraction(old["w"]) < 0.5]
    assert report.renumbered == [f"version {version}" for version in excluded] != []
    for version, (new,) in course.givens().items():
        (old,) = before[version]
        assert new == old | ({"w": new["w"]} if version in excluded else {}) and Fraction(new["w"]) >= 0.5
    assert_keyed(course, papers | handed_out(course, report), halved=True)


def test_a_changed_constant_reaches_new_papers_but_not_the_keys_of_old_ones(course):
    course.edit("step.toml", "y = { choose = [0, 1, 2] }", "y = 5")
    papers, before = handed_out(course, course.build(versions=5)), course.givens()
    course.edit("step.toml", "y = 5", "y = 7")
    report = course.build(versions=5)
    assert course.givens() == {version: [old | {"y": "7"}] for version, (old,) in before.items()}
    assert len(report.renumbered) == 5 and not report.corrected
    assert_keyed(course, papers | handed_out(course, report), halved=False)


def test_a_computed_given_keeps_its_printed_value_when_the_model_moves(course):
    course.edit("step.toml", "y = { choose = [0, 1, 2] }", 'd = { choose = [1, 2] }\ny = "z + d"')
    papers, before = handed_out(course, course.build(versions=4)), course.givens()
    course.edit("step.toml", '"w*x"', '"w*x/2"')
    assert not course.build(versions=4).changed and course.givens() == before
    for code, paper in papers.items():
        ((w, x, y),) = printed_givens(paper)
        assert keyed_value(marking_rows(course.key(code))["1"]) == (w * x / 2 - y) * x


def test_an_old_paper_that_lacks_a_new_given_says_so_until_the_edit_is_undone(course):
    papers, before = handed_out(course, course.build(versions=3)), course.givens()
    course.edit("step.toml", '"w*x"', '"w*x + b"')
    course.edit("step.toml", "[model]", "b = { from = 1, to = 9 }\n[model]")
    course.build(versions=3)
    assert all(old.items() < course.givens()[version][0].items() for version, (old,) in before.items())
    assert all("Mark by hand" in course.key(code) and "needs b" in course.key(code) for code in papers)
    course.write("step.toml", STEP)
    course.build(versions=3)
    assert not any("Mark by hand" in course.key(code) for code in papers)


def test_a_kept_draw_with_no_value_stops_the_build_and_names_the_student(course):
    roster = course.roster(*CLASS)
    course.build(roster=roster)
    files, (bo,) = course.files(), course.givens()["008"]
    course.edit("step.toml", '"w*x"', f'"w*x/((w - {bo["w"]})^2 + (x - {bo["x"]})^2)"')
    with pytest.raises(ExgenError, match=rf"issued to Bo Chan \(008\) \(w = {bo['w']}, ") as caught:
        course.build(roster=roster)
    assert "--redraw 008" in caught.value.remedy and course.files() == files
    assert course.build(roster=roster, redraw=["008"]).renumbered == ["Bo Chan (008)"]


def test_a_new_seed_keeps_the_numbers_until_all_are_redrawn(course):
    course.build(versions=5)
    before = course.givens()
    report = course.build(f"seed = 2\n{USE}", versions=5)
    assert course.givens() == before and "--redraw all" in report.notes[0]
    report = course.build(versions=5, redraw="all")
    assert len(report.renumbered) == 5 and not report.notes


def test_an_old_paper_is_marked_to_the_places_that_it_asked_for(course):
    course.edit("step.toml", '"w*x"', '"w*x/7"')
    papers = handed_out(course, course.build(f"seed = 1\n{USE}decimals = 2", versions=3))
    course.build(f"seed = 1\n{USE}decimals = 5\npoints = 4", versions=3)
    for code, paper in papers.items():
        ((w, x, y),), row = printed_givens(paper), marking_rows(course.key(code))["1"]
        assert keyed_value(row) == round(2 * (w * x / 7 - y) * x / 7, 2) and "4 points" in row


@pytest.mark.parametrize("form", ["choice", "gaps", "error", "true-false", "select-all"])
def test_a_new_mistake_or_other_points_change_no_option_claim_or_working(course, form):
    papers = handed_out(course, course.build(f'seed = 1\n{USE}form = "{form}"\npoints = 1', versions=12))
    rows = [marking_rows(course.key(code))["1"] for code in papers]
    add_mistake(course)
    assert not course.build(versions=12).changed
    assert [marking_rows(course.key(code))["1"] for code in papers] == rows
    course.edit("quiz.toml", "points = 1", "points = 2")
    report = course.build(versions=12)
    assert "In step, the points changed for 12 papers." in report.changes()
    for old, new in zip(papers.values(), handed_out(course, report).values(), strict=True):
        assert (
            old.partition("## Question")[2].replace("1 point", "2 points") == new.partition("## Question")[2]
        )


def test_printed_options_are_judged_again_when_the_answer_changes(course):
    papers = handed_out(course, course.build(f'seed = 1\n{USE}form = "choice"', versions=20))
    course.edit("step.toml", *HALVED)
    report, by_hand = course.build(versions=20), []
    for code, paper in papers.items():
        right, row = gradient(*printed_givens(paper)[0], halved=True), marking_rows(course.key(code))["1"]
        options = printed_options(paper)
        assert len(options) == 4 and keyed_value(row) == right
        assert keyed_letters(row) == [letter for letter, value in options.items() if value == right]
        assert ("Mark by hand" in row) == (right not in options.values())
        by_hand += [code] * ("Mark by hand" in row)
    assert 0 < len(by_hand) == len(report.changed) < 20
    assert sorted(path.stem[-9:] for path in (course.out / "staff/earlier-keys").iterdir()) == sorted(by_hand)


def test_printed_claims_are_judged_again_when_the_model_changes(course):
    papers = handed_out(course, course.build(f'seed = 1\n{USE}form = "true-false"', versions=40))
    course.edit("step.toml", '"(z - y)^2"', '"-(z - y)^2"')
    course.build(versions=40)
    judged = 0
    for code, paper in papers.items():
        right, row = -gradient(*printed_givens(paper)[0]), marking_rows(course.key(code))["1"]
        if claim := re.search(r"\\partial w\} ([<>=]) (\S+)`\$\.", paper):
            bound = Fraction(claim[2])
            truth = {"<": right < bound, ">": right > bound, "=": right == bound}[claim[1]]
        elif claim := re.search(r"increase in .* (raises|lowers)|would (decrease|increase)", paper):
            truth = (right > 0) == (claim[0].endswith(("raises", "decrease")))
        else:
            continue
        judged += 1
        assert keyed_letters(row) == ["A" if truth else "B"], paper
    assert judged > 15


@pytest.mark.parametrize("form", ["gaps", "error"])
def test_printed_working_of_the_old_model_is_marked_by_hand_against_the_new_answer(course, form):
    papers = handed_out(course, course.build(f'seed = 1\n{USE}form = "{form}"', versions=4))
    keys = list(map(course.key, papers))
    course.edit("step.toml", *HALVED)
    course.build(versions=4)
    assert all("Mark by hand" in course.key(code) and "Give 0.5" not in course.key(code) for code in papers)
    assert_keyed(course, papers, halved=True)
    course.write("step.toml", STEP)
    assert len(course.build(versions=4).changed) == 4 and list(map(course.key, papers)) == keys


def test_a_mended_claim_or_right_option_changes_the_key_and_not_the_paper(course):
    course.write("step.toml", STEP + CLAIMS)
    papers = handed_out(course, course.build(versions=8))
    course.edit("step.toml", '"z < y"', '"z > y"')
    course.edit("step.toml", 'right = "The absolute', 'right = "The squared')
    course.edit("step.toml", 'wrong = ["The squared', 'wrong = ["The absolute')
    course.build(versions=8)
    for code, paper in papers.items():
        ((w, x, y),), rows = printed_givens(paper), marking_rows(course.key(code))
        truth = (w * x > y) != ("not above" in paper)
        assert keyed_letters(rows["1b"]) == ["A" if truth else "B"]
        assert keyed_letters(rows["1c"]) == re.findall(r"\b([A-C])\b\W*The squared error", paper)


def test_an_old_paper_keeps_its_parts_when_the_question_gains_and_loses_some(course):
    papers = handed_out(course, course.build(versions=3))
    course.edit("step.toml", *HALVED)
    course.edit("step.toml", 'find = "grad(L, w)"', 'find = "z"\n[[ask]]\nfind = "L"')
    course.build(versions=3)
    assert_keyed(course, papers, halved=True)


def test_a_find_that_is_mended_under_the_same_words_is_a_correction(course):
    course.edit("step.toml", 'find = "grad(L, w)"', 'text = "Find the gradient."\nfind = "grad(L, w)"')
    papers = handed_out(course, course.build(versions=3))
    course.edit("step.toml", '"grad(L, w)"', '"grad(L, w)/2"')
    course.build(f'title = "Other"\nseed = 1\n{USE}', versions=3)
    assert_keyed(course, papers, halved=True)


def test_a_question_that_left_the_exam_still_follows_its_file(course):
    papers = handed_out(course, course.build(versions=3))
    course.edit("step.toml", *HALVED)
    course.build('seed = 1\n[[question]]\nuse = "line.toml"', versions=3)
    assert_keyed(course, papers, halved=True)


def test_a_bank_question_is_corrected_by_copying_it(course):
    report = course.build('[[question]]\nuse = "logistic-step"\nparts = ["a"]', versions=5)
    before = course.givens()
    path = exgen.new(course.folder / "mine.toml", source="logistic-step")
    mistake = '[mistakes.tripled]\nsays = "The loss is tripled."\nchange = { L = "3*L" }\n'
    course.write("mine.toml", path.read_text(encoding="utf-8") + mistake)
    course.build('title = "Mended"\n[[question]]\nuse = "mine.toml"\nparts = ["a"]', versions=5)
    assert course.givens() == before
    assert all("The loss is tripled." in course.key(one.code) for one in report.papers)


def test_picks_and_cells_stay_when_there_are_more_to_choose_from(course):
    exam = 'seed = 1\n[[question]]\nuse = ["step.toml", "line.toml"]\npick = 1\npoints = 3\n'
    course.build(exam + '[[question]]\nuse = "cases.toml"\ncell = "any"', versions=12)
    before = course.givens()
    course.edit("quiz.toml", '"line.toml"]', '"line.toml", "squared-error"]')
    course.edit("cases.toml", "cells.low", 'cells.middle = { where = "abs(a) < 100" }\ncells.low')
    assert not course.build(versions=12).changed and course.givens() == before


def test_the_default_cell_stays_and_a_renamed_cell_keeps_its_numbers(course):
    course.build('seed = 1\n[[question]]\nuse = "cases.toml"', versions=4)
    before = course.givens()
    course.edit("cases.toml", "cells.low", 'cells.middle = { where = "abs(a) < 100" }\ncells.low')
    assert not course.build(versions=4).changed
    course.edit("cases.toml", "cells.low", "cells.negative")
    course.build('seed = 1\n[[question]]\nuse = "cases.toml"\ncell = "negative"', versions=4)
    assert course.givens() == before
    course.build('seed = 1\n[[question]]\nuse = "cases.toml"\ncell = "high"', versions=4)
    assert all(int(mine["a"]) > 100 for (mine,) in course.givens().values())


def test_a_student_keeps_their_numbers_when_their_id_is_mended(course):
    course.build(roster=course.roster(*CLASS))
    before = course.givens()
    report = course.build(roster=course.roster("Ann Lee,107", *CLASS[1:]))
    assert course.givens()["107"] == before["007"] and not report.removed + report.added + report.renumbered


def test_a_renamed_exam_file_is_refused_until_its_record_follows(course):
    course.build(USE, versions=3)
    before = course.givens()
    course.exam = course.exam.rename(course.folder / "final.toml")
    course.out = course.folder / "other"
    with pytest.raises(ExgenError, match=r"Rename quiz\.record to final\.record"):
        course.build(versions=3)
    assert exgen.build(
        course.write("new.toml", '[[question]]\nuse = "line.toml"'), formats=[], out=course.folder / "n"
    )
    (course.folder / "quiz.record").rename(course.folder / "final.record")
    course.build(versions=3)
    assert course.givens() == before


def test_the_record_holds_the_givens_the_source_and_a_typed_scheme(course):
    (paper,) = course.build(f'seed = 1\n{USE}points = 2\n{USE}form = "gaps"').papers
    stored = Record(course.exam).paper(paper.code)
    assert Record(course.exam).source(stored.questions[0].source) == STEP
    for question, marking in zip(stored.questions, stored.markings, strict=True):
        w, x, y = (Fraction(*question.givens[name].entries) for name in "wxy")
        ((expected,),) = (part.answers for part in marking.scheme)
        assert (
            Fraction(*expected.low)
            <= Fraction(*expected.key)
            == gradient(w, x, y)
            <= Fraction(*expected.high)
        )
        assert -gradient(w, x, y) in [Fraction(*mistake.value) for mistake in expected.mistakes]
    (first,), (second,) = (marking.scheme for marking in stored.markings)
    assert (first.form, first.points, second.form) == ("open", 2, "gaps")
    on_the_way = {w * x, 2 * (w * x - y), gradient(w, x, y)}
    assert {Fraction(gap.key) for gap in second.gaps} <= on_the_way and len(second.gaps) > 1
    assert all(Fraction(gap.low) <= Fraction(gap.key) <= Fraction(gap.high) for gap in second.gaps)


def test_git_sees_neither_the_record_nor_the_staff_files(course, program):
    course.build(formats=["md", "moodle", "practice"])
    git = [program("git"), "-C", course.folder]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "add", "-A"], check=True)
    added = subprocess.check_output([*git, "ls-files"], text=True).split()
    assert [name for name in added if "/" in name] == ["out/student/version-001.md"]


def test_a_build_says_when_a_named_cell_gives_everyone_one_answer(course):
    course.edit("cases.toml", '"3*a"', '"max(3*a, 0)"')
    (note,) = course.build('[[question]]\nuse = "cases.toml"\ncell = "low"', versions=10).notes
    assert "cases (low), has the same answer on every paper" in note


def test_claims_of_which_none_is_true_any_more_each_get_their_verdict(course):
    claims = "".join(
        f'[[claim]]\nsays = "Claim {n}."\nholds = {n < 2}\nwhy = "So."\n'.lower() for n in range(4)
    )
    course.write("step.toml", f'{STEP}[[ask]]\nas = "select-all"\n{claims}')
    (paper,) = course.build().papers
    course.edit("step.toml", "holds = true", "holds = false")
    course.build()
    assert "Mark by hand" in marking_rows(course.key(paper.code))["1b"]
    assert len(re.findall(r"[A-D]\W+False", course.key(paper.code))) == 4


def test_a_reworded_claim_is_not_judged_by_its_new_meaning(course):
    course.write("step.toml", STEP + CLAIMS.replace('opposite = "The output is not above the target."', ""))
    (paper,) = course.build().papers
    course.edit("step.toml", "is above", "is below")
    course.build()
    assert "Mark by hand" in marking_rows(course.key(paper.code))["1b"]


def other_question(title, loss):
    return STEP.replace('"Step"', f'"{title}"').replace("The weight", f"{title}: the weight").replace(*loss)


def keyed_factors(course, code):
    """Each question's key as a multiple of (wx − y)x."""
    key = course.key(code)
    pairs = zip(marking_rows(key).values(), printed_givens(key), strict=True)
    return [keyed_value(row) / gradient(*numbers, halved=True) for row, numbers in pairs]


@pytest.mark.parametrize("title", ["Other", "Step"])
def test_files_that_swap_names_keep_their_own_numbers_and_keys(course, title):
    other = other_question(title, HALVED)
    course.write("other.toml", other)
    (paper,) = course.build(f'seed = 1\n{USE}[[question]]\nuse = "other.toml"').papers
    (before,) = course.givens().values()
    course.write("step.toml", other)
    course.write("other.toml", STEP)
    assert not course.build().corrected and course.givens() == {1: before[::-1]}
    course.edit("other.toml", '"(z - y)^2"', '"3*(z - y)^2"')
    course.build()
    assert keyed_factors(course, paper.code) == [6, 1]


def test_a_question_that_is_displaced_by_a_renamed_one_keeps_its_key(course):
    other = other_question("Other", HALVED)
    course.write("other.toml", other)
    (paper,) = course.build(f'seed = 1\n{USE}[[question]]\nuse = "other.toml"').papers
    (course.folder / "other.toml").replace(course.folder / "step.toml")
    for _ in range(2):
        course.build(f"seed = 1\n{USE}")
        assert keyed_factors(course, paper.code) == [2, 1]


def test_a_correction_to_one_of_two_copies_lands_on_that_one(course):
    (paper,) = course.build(f"seed = 1\n{USE}{USE}").papers
    before = course.givens()
    course.write("mended.toml", STEP.replace(*HALVED))
    course.build(f'seed = 1\n[[question]]\nuse = "mended.toml"\n{USE}')
    assert course.givens() == before and keyed_factors(course, paper.code) == [1, 2]


def test_a_question_may_be_renamed_retitled_and_mended_at_once(course):
    papers, before = handed_out(course, course.build(versions=3)), course.givens()
    course.write("mended.toml", STEP.replace(*HALVED).replace('"Step"', '"Descent"'))
    course.build('seed = 1\n[[question]]\nuse = "mended.toml"', versions=3)
    assert course.givens() == before
    assert_keyed(course, papers, halved=True)


def test_a_renamed_setting_keeps_its_numbers(course):
    course.write("step.toml", STEP + '[settings.cars]\nremark = "Cars."\n[settings.fish]\nremark = "Fish."\n')
    papers, before = handed_out(course, course.build(versions=4)), course.givens()
    course.edit("step.toml", "settings.cars", "settings.vans")
    course.edit("step.toml", *HALVED)
    course.build(f'title = "Other"\nseed = 1\n{USE}', versions=4)
    assert course.givens() == before and not any("Mark by hand" in course.key(code) for code in papers)
    assert_keyed(course, papers, halved=True)


def test_a_part_with_other_words_and_another_find_is_left_to_the_marker(course):
    course.edit("step.toml", 'find = "grad(L, w)"', 'text = "Find the slope."\nfind = "grad(L, w)"')
    papers = handed_out(course, course.build(versions=3))
    course.edit("step.toml", 'slope."\nfind = "grad(L, w)"', 'slope of the loss."\nfind = "grad(L, w)/2"')
    assert len(course.build(versions=3).corrected) == 3
    assert all("check that it asks the same" in course.key(code) for code in papers)
    assert_keyed(course, papers, halved=True)


@pytest.mark.parametrize("ids", [("008", "007", "009"), ("008", "009", "010")])
def test_students_keep_their_numbers_when_their_ids_were_mixed_up(course, ids):
    papers = course.build(roster=course.roster(*CLASS)).papers
    before = list(course.givens().values())
    course.build(
        roster=course.roster(*(f"{row.split(',')[0]},{id}" for row, id in zip(CLASS, ids, strict=True)))
    )
    assert list(course.givens().values()) == before
    assert all(printed_givens(course.key(one.name)) == printed_givens(course.key(one.code)) for one in papers)


def test_a_student_who_takes_a_leavers_id_does_not_lose_the_leavers_key(course):
    papers = handed_out(course, course.build(roster=course.roster(*CLASS)))
    course.edit("step.toml", *HALVED)
    course.build(roster=course.roster("Ann Lee,008", CLASS[2]))
    assert_keyed(course, papers, halved=True)
