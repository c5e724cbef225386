import shutil

import pytest

from exgen import ExgenError
from tests.exam.samples import CLASS, LINE, python


def test_a_secret_seed_is_drawn_once_and_survives_cleaning_the_output(course, other_course):
    course.build(LINE, versions=3)
    first = course.files()
    shutil.rmtree(course.out)
    assert not course.build(versions=3).changed
    assert course.files() == first
    other_course.build(LINE, versions=3)
    assert other_course.givens() != course.givens()


def test_late_leaving_and_redrawn_students_change_nobody_else(course):
    course.build(roster=course.roster(*CLASS))
    before, files = course.givens(), course.files()
    report = course.build(roster=course.roster("Di Eze,001", CLASS[2], CLASS[0]), redraw=["009"], spares=1)
    assert (report.changed, report.removed) == (["Cy Diaz (009)"], ["Bo Chan (008)"])
    assert report.added == ["Di Eze (001)", "version 1"]
    after = course.givens()
    assert course.files()["student/007-Ann-Lee.md"] == files["student/007-Ann-Lee.md"]
    assert all(after[who] not in before.values() for who in ("001", "009", 1))
    assert not [name for name in course.files() if "008" in name]
    course.build(roster=course.roster(*CLASS))
    assert course.givens() == before | {"009": after["009"]}


@pytest.mark.parametrize("edit", [f'title = "Final"\n{LINE}', f"{LINE}points = 7", f"{LINE}space = 3"])
def test_the_code_changes_with_the_paper(course, edit):
    (old,) = course.build().papers
    report = course.build(f"seed = 1\n{edit}")
    assert report.papers[0].code != old.code and report.changed == ["version 1"]


def test_workers_and_their_start_method_change_no_byte(course):
    roster = course.roster(*(f"Student {number},{number}" for number in range(6)))
    course.build(f'seed = 1\n{LINE}[[question]]\nuse = "cases.toml"', roster=roster, formats=["pdf", "md"])
    alone = course.files()
    for method, count in (("None", 2), ("'spawn'", 3)):
        shutil.rmtree(course.out)
        shutil.rmtree(course.folder / "quiz.record")
        run = python(
            course,
            f"import multiprocessing\nmultiprocessing.set_start_method({method}, force=True)\n"
            f"exgen.build('quiz.toml', roster='class.csv', formats=['pdf', 'md'], out='out', workers={count})",
        )
        assert run.returncode == 0, run.stderr
        assert course.files() == alone


def test_a_forgotten_roster_or_lost_zeros_do_not_replace_the_class(course):
    course.build(roster=course.roster(*CLASS))
    before = course.files()
    with pytest.raises(ExgenError, match="--roster again"):
        course.build()
    with pytest.raises(ExgenError, match="leading zeros"):
        course.build(roster=course.roster(*(row.replace("007", "7") for row in CLASS)))
    assert course.files() == before


def test_a_rebuild_says_whether_the_answers_stayed(course):
    course.build(versions=3)
    source = (course.folder / "line.toml").read_text()
    course.write("line.toml", source.replace("A line has", "The line has"))
    reworded = course.build(versions=3)
    course.write("line.toml", source.replace('"z^2"', '"z^3"'))
    assert len(reworded.changed) == 3 and reworded.same_answers
    assert not course.build(versions=3).same_answers
    course.write("line.toml", source.replace('"z^2"', '"z^3"').replace("points = 2", "points = 3"))
    assert not course.build(versions=3).same_answers
