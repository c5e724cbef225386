"""Changing the words file of an exam that is already built is a change of wording like any other."""

import pytest

import exgen
from exgen.exam.record.store import Record
from tests.exam.issuing.step import HALVED, STEP, USE, gradient, keyed_value, marking_rows, printed_givens
from tests.exam.issuing.test_migration import GIVENS, assert_keyed, build_class, opened
from tests.words.pseudo import write_translation, write_words


def built(course, form, **options):
    course.write("step.toml", STEP)
    return course.build(f'seed = 1\n{USE}form = "{form}"', versions=4, **options)


def stored(course, report):
    return [Record(course.exam).paper(paper.code) for paper in report.papers]


@pytest.mark.parametrize("form", ["open", "choice", "error", "gaps", "true-false", "select-all"])
def test_papers_keep_their_numbers_and_old_codes_keep_their_keys(course, form):
    first = built(course, form)
    givens, before = course.givens(), stored(course, first)
    second = built(course, form, layouts=write_translation(course.folder / "layouts"))
    assert course.givens() == givens and len(second.changed) == 4
    assert not second.renumbered and not second.corrections
    for old, now in zip(before, stored(course, first), strict=True):
        assert now.key.paper == old.key.paper and now.marks() == old.marks()
    for new in stored(course, second):
        (prompt, *_) = new.key.paper.items[0].problem.parts[0].prompt
        assert not "".join(span for span in prompt.text if isinstance(span, str)).isascii()
    assert [paper.code for paper in built(course, form).papers] == [paper.code for paper in first.papers]


def test_the_key_of_an_old_code_is_corrected_in_the_new_words(course):
    (code, *_) = [paper.code for paper in built(course, "open").papers]
    built(
        course,
        "open",
        layouts=write_words(course.folder / "layouts", {"mistakes.lost_two": "Die 2 fehlt."}),
    )
    assert "Die 2 fehlt." in course.key(code)


def test_a_notice_to_mark_by_hand_is_in_the_users_words(course):
    (code, *_) = [paper.code for paper in built(course, "gaps").papers]
    givens = printed_givens((course.out / "student/version-001.md").read_text(encoding="utf-8"))[0]
    course.edit("step.toml", *HALVED)
    course.build(versions=4)
    layouts = write_words(course.folder / "layouts", {"by_hand.old_working": "Veraltet. {label}"})
    (key,) = exgen.key(course.exam, code, layouts=layouts, alone=True).values()
    row = marking_rows(key.decode())["1"]
    assert "Veraltet. **Mark by hand:**" in row and keyed_value(row) == gradient(*givens, halved=True)


def test_fixed_words_alone_leave_the_records_digests_as_they_are(course):
    plain = stored(course, built(course, "open"))
    layouts = write_words(course.folder / "layouts", {"answer": "Antwort"})
    assert [p.questions for p in stored(course, built(course, "open", layouts=layouts))] == [
        p.questions for p in plain
    ]


def test_a_record_of_format_1_is_read_in_english_whatever_the_users_words(course):
    codes = opened(course, "sat")
    report = build_class(course, layouts=write_translation(course.folder / "layouts"))
    assert course.givens() == {student: GIVENS[issued[-1]] for student, issued in codes.items()}
    assert not report.corrections and not report.renumbered
    course.edit("step.toml", *HALVED)
    build_class(course)
    assert_keyed(course, codes, halved=True)
