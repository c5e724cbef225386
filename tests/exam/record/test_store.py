import json
from pathlib import Path

import pytest

import exgen
from exgen import ExgenError
from tests.exam.samples import CLASS


def test_any_key_can_be_printed_after_its_files_are_edited_or_gone(course):
    old = course.build(roster=course.roster(*CLASS)).papers[0]
    key = course.files()["staff/keys/007-Ann-Lee.md"]
    course.write(
        "line.toml", (course.folder / "line.toml").read_text().replace("101, to = 199", "201, to = 299")
    )
    course.build(roster=course.roster(*CLASS))
    latest = course.files()["staff/keys/007-Ann-Lee.md"]
    for path in course.folder.glob("*.toml"):
        path.unlink()
    assert exgen.key(course.exam, old.code.lower().replace("-", "")) == {f"key-{old.code}.md": key}
    assert latest != key
    with pytest.raises(ExgenError, match=f"007 has had 2 papers, from first to latest: {old.code}, "):
        exgen.key(course.exam, "007")
    with pytest.raises(ExgenError, match=f"Did you mean '{old.code}'"):
        exgen.key(course.exam, old.code[:-1])


def test_a_corrected_key_supersedes_the_old_one_which_is_kept(course):
    (paper,) = course.build().papers
    course.write(
        "line.toml", (course.folder / "line.toml").read_text().replace("is left out", "is forgotten")
    )
    report = course.build()
    assert report.papers == [paper] and len(list((report.record / "papers").iterdir())) == 2
    assert b"is forgotten" in exgen.key(course.exam, paper.code)[f"key-{paper.code}.md"]


def test_a_record_of_format_1_still_prints_its_key():
    (text,) = exgen.key(Path(__file__).with_name("stored.toml"), "007", alone=True).values()
    assert b"Ann Lee" in text and b"z = 6.25" in text  # 2 × 3 + 0.25


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 99}', "has format 99"), ("{", "cannot be read"), (None, "missing")]
)
def test_a_newer_or_damaged_record_is_left_alone(course, content, message):
    path = course.build().record / "record.json"
    assert json.loads(path.read_text())["format"] == 2
    path.write_text(content) if content else path.unlink()
    with pytest.raises(ExgenError, match=message):
        course.build()
    assert (path.read_text() if path.exists() else None) == content


def test_a_key_is_found_by_a_name_that_only_one_student_has(course):
    report = course.build(roster=course.roster("Ann Lee,1", "Bo Li,2", "Ann Lee,3"))
    assert list(exgen.key(course.exam, "bo li")) == [f"key-{report.papers[1].code}.md"]
    with pytest.raises(ExgenError, match="Give an ID: 1, 3"):
        exgen.key(course.exam, "Ann Lee")
