"""Practice pages and previews show numbers that no paper has or will get."""

import json
import re
import zlib
from base64 import b64decode

import pytest

import exgen
from exgen import ExgenError

CLASS = ("Ann Lee,007", "Bo Chan,008", "Cy Diaz,009")


def small(course, count, seed="seed = 1", more=""):
    """An exam whose one question has only the givens 1001, 1002, … up to this count."""
    given = f"given = {{ a = {{ from = 1001, to = {1000 + count} }} }}"
    course.write("small.toml", f'{more}\n{given}\nask = [{{ find = "a/8" }}]')
    course.write("quiz.toml", f'{seed}\n[[question]]\nuse = "small.toml"\n')


def on_papers(course):
    return [int(mine[0]["a"]) for mine in course.givens().values()]


def practice_questions(course):
    page = (course.out / "staff/practice.html").read_text("utf-8")
    (packed,) = re.findall(r'\{"questions":(\[\[.*?\]\])', page)
    return [[zlib.decompress(b64decode(one)).decode() for one in sets] for sets in json.loads(packed)]


def on_practice_page(course):
    return {int(re.search(r"<mn>(\d{4,5})</mn>", html)[1]) for html in practice_questions(course)[0]}


def previewed(course):
    previews = [exgen.preview(course.exam, version=version, format="md") for version in range(1, 7)]
    numbers = {int(re.search(r"a = (\d+)", preview.paper.decode())[1]) for preview in previews}
    return numbers, previews[0].notes


def test_practice_has_no_papers_numbers_and_no_later_paper_gets_its_own(course):
    small(course, 30)
    course.build(versions=8, formats=["md", "practice"])
    practice = on_practice_page(course)
    assert len(practice) == 8 and practice.isdisjoint(on_papers(course))
    course.build(versions=22)
    assert len(set(on_papers(course)) - practice) == 22 and on_practice_page(course) == practice
    assert "some repeat" in course.build(versions=60, redraw="all").notes[0]
    assert practice.isdisjoint(on_papers(course))


def test_practice_that_comes_first_issues_no_paper_and_leaves_half_the_numbers(course):
    small(course, 30, seed="")
    report = course.build(formats=["practice"])
    practice = on_practice_page(course)
    assert not report.papers and course.papers() == [] and len(practice) == 15
    assert "too few sets of numbers" in report.notes[0]
    assert not course.build(versions=15).rebuilt
    assert len(set(on_papers(course)) - practice) == 15


def test_practice_avoids_the_numbers_of_every_cell_and_every_earlier_paper(course):
    small(course, 40, more='cells.low = { where = "a < 1031" }\ncells.high = { where = "a > 1010" }')
    course.edit("quiz.toml", 'small.toml"', 'small.toml"\ncell = "any"')
    course.build(versions=12)
    issued = set(on_papers(course))
    course.build(versions=12, redraw="all", formats=["md", "practice"])
    assert on_practice_page(course).isdisjoint(issued | set(on_papers(course)))


def test_a_question_with_no_numbers_to_spare_is_left_off_the_practice_page(course):
    small(course, 1)
    with pytest.raises(ExgenError, match="too few sets of numbers"):
        course.build(formats=["practice"])
    course.edit("quiz.toml", "seed = 1", 'seed = 1\n[[question]]\nuse = "line.toml"')
    (note,) = course.build(formats=["practice"]).notes
    assert "small, has too few" in note and len(practice_questions(course)) == 1


def test_a_paper_cannot_be_fixed_to_numbers_that_were_practised(course):
    small(course, 30)
    course.build(formats=["practice"])
    course.edit("quiz.toml", 'small.toml"', f'small.toml"\nset = {{ a = {min(on_practice_page(course))} }}')
    with pytest.raises(ExgenError, match="has been on a practice page"):
        course.build()


@pytest.mark.parametrize("format", ["practice", "moodle", "canvas"])
@pytest.mark.parametrize("versions", [None, 7])
def test_a_practice_page_or_export_leaves_the_papers_as_they_are(course, format, versions):
    roster = course.roster(*CLASS)
    course.build(roster=roster)
    before = course.files()
    report = course.build(formats=[format], versions=versions)
    assert before.items() < course.files().items() and not report.removed
    course.edit("line.toml", "A line has", "The line has")
    notes = course.build(formats=[format], versions=versions).notes
    assert before.items() < course.files().items() and any("before the last edit" in note for note in notes)
    report = course.build(roster=roster)
    assert len(report.changed) == 3 and not report.added + report.removed
    assert len(course.files()) == len(before) + 1


@pytest.mark.parametrize("seed", ["seed = 1", ""])
def test_no_paper_gets_the_numbers_of_a_preview(course, seed):
    small(course, 1010, seed)
    before, notes = previewed(course)
    course.build(versions=5, formats=[])
    after, _ = previewed(course)
    course.build(versions=1000, formats=[])
    assert not notes and len(before) > 1 and len(set(on_papers(course)) - before - after) == 1000


def test_a_preview_says_that_a_question_has_too_few_numbers_and_still_avoids_the_next_papers(course):
    small(course, 40)
    course.build(versions=5)
    numbers, (note,) = previewed(course)
    course.build(versions=30)
    assert note.startswith("Question 1 has too few") and numbers.isdisjoint(on_papers(course))


def test_a_conceptual_part_stays_off_the_practice_page(course):
    concept = '[[ask]]\ntext = "Why a bias?"\nkey = "It shifts the line."\n[mistakes.no-bias]'
    course.edit("line.toml", "[mistakes.no-bias]", concept)
    course.build(formats=["md", "practice"])
    ((html, *_),) = practice_questions(course)
    assert "A line has" in html and "Why a bias" not in html and "It shifts" not in html
    assert "It shifts" in course.key("version 1")


@pytest.mark.parametrize("practice_first", [True, False])
def test_renaming_a_question_does_not_mix_practice_and_papers(course, practice_first):
    small(course, 40)
    course.build(versions=20, formats=["practice" if practice_first else "md"])
    seen = on_practice_page(course) if practice_first else set(on_papers(course))
    (course.folder / "small.toml").rename(course.folder / "other.toml")
    course.edit("quiz.toml", "small.toml", "other.toml")
    course.build(versions=20, formats=["md" if practice_first else "practice"])
    assert seen.isdisjoint(on_papers(course) if practice_first else on_practice_page(course))


def test_practice_sets_follow_questions_that_swap_their_names(course):
    small(course, 40, more='title = "Small"')
    course.write("quiz.toml", 'seed = 1\n[[question]]\nuse = "small.toml"\n[[question]]\nuse = "line.toml"')
    course.build(formats=["practice"])
    practice = on_practice_page(course)
    texts = [(course.folder / name).read_text("utf-8") for name in ("small.toml", "line.toml")]
    course.write("line.toml", texts[0])
    course.write("small.toml", texts[1])
    course.build(versions=1)
    course.build(versions=20)
    assert practice.isdisjoint(int(mine[1]["a"]) for mine in course.givens().values())


def two_parts(course, count):
    small(course, count)
    course.edit("small.toml", "} }", "}, b = { from = 1, to = 9 } }")
    course.edit("small.toml", '"a/8" }', '"a/8" }, { find = "a*b" }')


def test_no_paper_shares_the_numbers_of_one_part_with_the_practice_page(course):
    two_parts(course, 1000)
    assert not course.build(versions=100, formats=["practice"]).notes
    practice = on_practice_page(course)
    course.build(versions=100, formats=[])
    assert practice.isdisjoint(on_papers(course))


def test_a_build_names_a_part_with_too_few_numbers_of_its_own(course):
    two_parts(course, 12)
    (note,) = course.build(formats=["practice"]).notes
    assert "too few sets of numbers for part a alone" in note
