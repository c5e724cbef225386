import re
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exgen
from exgen import ExgenError
from exgen.exam.file.entries import shares
from exgen.exam.paper.marking_sheet import step_marks
from exgen.exam.roster.recipients import Recipient, stems

LINE = '[[question]]\nuse = "line.toml"\n'
CASES = '[[question]]\nuse = "cases.toml"\n'
BOTH = '[[question]]\nuse = ["line.toml", "cases.toml"]\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('title = "x"', "has no questions"),
        (f'titel = "x"\n{LINE}', "Did you mean 'title'"),
        ('[question]\nuse = "line.toml"', r"double brackets"),
        ('[[question]]\nuse = "lien.toml"', r"question\[1\].use: .*\n.*line.toml"),
        ('[[question]]\nuse = "../line.toml"', "outside this file's folder"),
        (f'{LINE}{CASES}cell = "hihg"', r"question\[2\].cell: .*\n.*'high'"),
        (f'{LINE}form = "choise"', "Did you mean 'choice'"),
        (f'{LINE}form = ["choice"]', "form: the list has 1 but 2 parts"),
        (f'{LINE}parts = ["c"]', "a finds z, b finds L"),
        (f"{LINE}points = -1", "between 0 and 1000"),
        (f"{LINE}points = nan", "between 0 and 1000"),
        (f"{LINE}points = [1, 2, 3]", "the list has 3"),
        (f'{LINE}space = "lots"', r"question\[1\].space"),
        (f"space = 50\n{LINE}", "space: cannot leave"),
        (f"{LINE}set = {{ ww = 1 }}", r"question\[1\].set: .*'ww'"),
        (f"{LINE}conventions = {{ label = 'signed' }}", "Did you mean 'labels'"),
        (f"{LINE}conventions = {{ decimal = 'comma' }}", "one decimal sign"),
        (BOTH, "needs pick"),
        (f"{BOTH}pick = 3", "cannot pick 3 of 2"),
        (f"{BOTH}pick = 1", "line is worth 3, cases .low. is worth 1"),
        (f'[[section]]\ntitle = "A"\n{LINE}', r"section\[1\]: .*\n.*\[\[section.question\]\]"),
        (f"date = 5\n{LINE}", "date must be"),
        (f'logo = "line.toml"\n{LINE}', "logo: .*not a readable PNG"),
        (f'logo = "../logo.png"\n{LINE}', "outside"),
        (f'roster = "nobody.csv"\n{LINE}', "roster: there is no file"),
        (f"instructions = '$\\nope$'\n{LINE}", "instructions"),
        (LINE * 201, "over 200 questions"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_nothing_is_written(course, text, message):
    with pytest.raises(ExgenError, match=message) as caught:
        course.build(text)
    assert caught.value.file == str(course.exam)
    assert not course.out.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"versions": 0}, "cannot make 0"),
        ({"versions": 10**9}, "10,000"),
        ({"versions": 2, "roster": "class.csv"}, "not both"),
        ({"spares": 2}, "go with a roster"),
        ({"formats": ["pfd"]}, "Did you mean 'pdf'"),
        ({"workers": 0}, "1 or more"),
        ({"redraw": ["7"]}, "nobody in this build"),
    ],
)
def test_bad_options_are_refused(course, options, message):
    with pytest.raises(ExgenError, match=message):
        course.build(**options)


def cells(course):
    return [[question["cell"] for question in paper["questions"]] for paper in course.papers()]


def test_everyone_gets_the_same_cell_and_different_numbers(course):
    course.build(f"seed = 1\n{CASES}", versions=20)
    assert cells(course) == [["low"]] * 20
    numbers = {int(givens[0]["a"]) for givens in course.givens().values()}
    assert len(numbers) == 20 and max(numbers) < -100


def test_a_question_can_come_once_per_cell_or_in_any(course):
    course.build(f'seed = 1\n{CASES}cell = "all"\n{CASES}cell = "any"\n{CASES}cell = "none"', versions=10)
    assert {(low, high, none) for low, high, _, none in cells(course)} == {("low", "high", None)}
    assert Counter(row[2] for row in cells(course)) == {"low": 5, "high": 5}


def test_each_student_gets_k_different_questions_of_the_list(course):
    course.write("third.toml", (course.folder / "cases.toml").read_text())
    text = 'seed = 1\n[[question]]\nuse = ["line.toml", "cases.toml", "third.toml"]\npick = 2\npoints = 5'
    assert course.build(text, versions=20).points == 10
    picked = {tuple(question["question"] for question in paper["questions"]) for paper in course.papers()}
    assert picked == {("line", "cases"), ("line", "third"), ("cases", "third")}


def test_shuffling_stays_within_sections_and_changes_no_numbers(course):
    inner = (LINE + CASES).replace("[[", "[[section.")
    text = f'seed = 1\n{CASES}cell = "high"\n[[section]]\ntitle = "Rest"\n{inner}'
    course.build(text, versions=12)
    plain = course.givens()
    course.build(f"shuffle = true\n{text}", versions=12)
    assert {tuple(row) for row in cells(course)} == {("high", None, "low"), ("high", "low", None)}
    for version, givens in course.givens().items():
        assert sorted(map(str, givens)) == sorted(map(str, plain[version]))
    paper = (course.out / "student/version-001.md").read_text()
    assert re.findall(r"^#+ (Rest|Question \d)", paper, re.M) == [
        "Question 1",
        "Rest",
        "Question 2",
        "Question 3",
    ]


def test_parts_points_title_and_values_are_as_the_entry_says(course):
    entry = 'parts = ["L"]\npoints = 2.5\ndecimals = 1\ntitle = "Warm-up"\nset = { w = 2, x = 3, b = 0.25 }'
    report = course.build(f"{LINE}{entry}", versions=2)
    (answer,) = course.papers()[0]["questions"][0]["answers"]
    assert (answer["find"], answer["value"]) == ("L", "39.1")  # 6.25²
    assert "Question 1: Warm-up (2.5 points)" in (course.out / "student/version-001.md").read_text()
    assert "only 1 different set of numbers for 2 papers" in report.notes[0]


def test_other_questions_keep_their_numbers_when_one_is_inserted_or_changed(course):
    course.build(versions=5)
    before = course.givens()
    course.build(f'seed = 1\n{CASES}form = "choice"\n{LINE}points = 9', versions=5)
    assert {version: givens[1:] for version, givens in course.givens().items()} == before


def test_a_preview_writes_nothing(course):
    before = sorted(course.folder.iterdir())
    seen = exgen.preview(course.exam, version=2)
    unsaved = exgen.preview(course.exam, text=f'title = "Draft"\n{LINE}', format="md")
    assert unsaved.paper.startswith(b"# Draft") and sorted(course.folder.iterdir()) == before
    code, paper, key = seen
    assert paper.startswith(b"%PDF") and key.startswith(b"%PDF") and code == seen.code


def test_points_are_shared_in_round_amounts():
    assert shares(Decimal(4), [Decimal(2), Decimal(1)]) == [Decimal("2.5"), Decimal("1.5")]
    assert step_marks(2, 3) == [0.5, 0.5, 1]


@given(st.integers(0, 10_000), st.lists(st.integers(0, 9), min_size=1, max_size=26))
def test_shares_and_marks_add_up(hundredths, weights):
    total = Decimal(hundredths) / 100
    assert sum(shares(total, list(map(Decimal, weights)))) == total
    marks = step_marks(float(total), len(weights))
    assert sum(marks) == pytest.approx(float(total)) and min(marks) >= 0 and (marks[-1] > 0 or not total)


@given(
    st.lists(st.text(max_size=200) | st.sampled_from(["CON", "a", "A", "a.", "all-papers", "version-001"]))
)
def test_file_names_are_safe_and_distinct(ids):
    among = [Recipient(id, slot=slot) for slot, id in enumerate(ids)] + [
        Recipient("", version=1, slot=len(ids))
    ]
    names = stems(among)
    assert len({name.casefold() for name in names} | {"all-papers", "con", ""}) == len(names) + 3
    assert not re.search(r'[\x00-\x20<>:"/\\|?*.]', "".join(names))
    assert all(len(name.encode()) < 200 for name in names)


def test_settings_that_are_worth_different_points_need_a_total(course):
    asks = 'settings.one.ask = [{ find = "2*a" }]\nsettings.two.ask = [{ find = "3*a", points = 4 }]'
    course.write("two.toml", f"given = {{ a = {{ from = 1, to = 99 }} }}\n{asks}")
    with pytest.raises(ExgenError, match="setting one is worth 1, setting two is worth 4"):
        course.build('[[question]]\nuse = "two.toml"', versions=2)
    assert course.build('[[question]]\nuse = "two.toml"\npoints = 2', versions=2).points == 2
