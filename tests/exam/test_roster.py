import csv
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exgen.errors import ExgenError
from exgen.exam.roster import Student, read_roster

ROSTERS = Path(__file__).parent / "rosters"
EXPECTED = json.loads((ROSTERS / "expected.json").read_text(encoding="utf-8"))
PAIR = [("Zoë Müller", "00731204"), ("José Núñez", "20510442")]
ROWS = "Zoë Müller,00731204\nJosé Núñez,20510442\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("roster") / "class.csv"

    def write_and_read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path)

    return write_and_read


def people(roster):
    return [(student.name, student.student_id) for student in roster.students]


def workbook(*sheets, id_format="General", hidden=()):
    book = openpyxl.Workbook()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Group {index}")
        sheet.sheet_state = "hidden" if index in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cell in sheet["B"]:
            cell.number_format = id_format
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_platform_exports(name):
    about = EXPECTED["files"][name]
    fields = [field for field in about["fields"] if field != "canvas_id"]
    roster = read_roster(ROSTERS / name)
    assert list(roster.students) == [Student(**{f: s[f] for f in fields}) for s in EXPECTED["students"]]
    assert len(roster.skipped) == len(about["rows_to_skip"])


def test_skipped_rows_are_reported():
    assert [str(row) for row in read_roster(ROSTERS / "canvas.csv").skipped] == [
        "row 2: 'Manual Posting' has no name or ID",
        "row 3: 'Points Possible' is a note or summary",
        "row 10: 'Test Student' is the test student",
    ]


def test_identity_is_id_then_username_then_email_then_name(read):
    roster = read("Name,SID,Username,Email\nA B,1,ab,a@x.edu\nC D,,cd,c@x.edu\nE F,-,,e@x.edu\nG H,,,\n")
    assert [student.id for student in roster.students] == ["1", "cd", "e@x.edu", "G H"]


def test_translated_canvas_export_without_student_ids(read):
    roster = read(
        f'Student,ID,SIS Login ID\n  Mögliche Punkte,,\n"Lee, Ann",503,alee\nTestperson,504,{"a1" * 20}\n'
    )
    assert roster.students == (Student("Ann", "Lee", username="alee"),)


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "NAME,student_id\n" + ROWS,
        "Nombre,Matrícula\n" + ROWS,
        "姓名,学号\n" + ROWS,
        "Name (required),Student #\n" + ROWS,
        "ML 101; spring, 2027\n\nName,ID\n,\n" + ROWS + "\n,\n",
        "Students\nName,ID\n" + ROWS,
        "sep=,\n" + ROWS,
        "Name,ID\n" + ROWS.replace("\n", "\nName,ID\n"),
        "Name,ID\n" + ROWS + "Total,2\n2 students\n# checked\n```\n",
        "Name,ID\r" + ROWS.replace("\n", "\r"),
        "ID,Name\n00731204,Zoë Müller\n20510442,José Núñez\nAverage,\n",
        "Name;Vorname;Matrikel-Nr.\nMüller;Zoë;00731204\nNúñez;José;20510442",
        "Nom;Prénom;N° étudiant\nMüller;Zoë;00731204\nNúñez;José;20510442",
        "Nombre|Apellidos|ID\nZoë|Müller|00731204\nJosé|Núñez|20510442",
        "Student,Name\n00731204,Zoë Müller\n20510442,José Núñez",
        'Name, ID\n "Müller, Zoe\u0308", ="00731204"\nJosé  Núñez\u00a0,\u200b20510442.0',
    ],
)
def test_ways_to_write_one_class(read, text):
    assert people(read(text)) == PAIR


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Ann Lee\nSid\nPoints\n", ["Ann Lee", "Sid", "Points"]),
        ('Doe, Jo\n"Lee, Ann"\nMartin King, Jr.\n', ["Jo Doe", "Ann Lee", "Martin King, Jr."]),
        ("Class list\nStudent\nDoe, Jo\n", ["Jo Doe"]),
        ("007\n\ns0042\n", ["007", "s0042"]),
        ("a@x.edu\nb2@x.edu\n", ["a@x.edu", "b2@x.edu"]),
        ("Last name,First name,ID\nTest,Ann,1\nPoints,,2\nPoints,Bo,\n", ["1", "2", "Bo Points"]),
        ('Name,Role\nA,Student\nB,"Student, Tutor"\nC,Data scribe\nD,Non-editing teacher', ["A", "B", "C"]),
    ],
)
def test_who_gets_a_paper(read, text, ids):
    assert [student.id for student in read(text).students] == ids


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name,ID\nA,s1\n\nB,2\nC,S1\n", "rows 2 and 5: the ID 'S1' is repeated"),
        ("Ann Lee\nAnn Lee\n", "rows 1 and 2: the name 'Ann Lee' is repeated"),
        ("Name,ID\nA,2.05E+07\n", "row 2: a spreadsheet has turned the ID"),
        ("Name;ID\nA;2,05E+07\n", "row 2: a spreadsheet has turned the ID"),
        ("2E+07\n", "row 1: a spreadsheet has turned the ID"),
        ("Name,ID\nA,#N/A\n", "row 2: 'N/A' is a spreadsheet's error"),
        ("Name,ID\nDoe, Jo,1\n", "row 2: has 3 cells"),
        ('Name,ID\n"Doe,1\nLee,2\n', "row 2: a quotation mark"),
        ("ID,Name,ID\n1,A,2\n", "two columns are headed 'ID'"),
        ("Ann,Lee\nJo,Doe\n", "no known headings"),
        ("Ann Lee,1,Student\nJo Doe,2,Student\n", "no known headings"),
        ("Who,Code\n" + ROWS, "no known headings in 'Who,Code'"),
        ("Machine learning\n\nAnn Lee\nJo Doe\n", "could be a title or a student"),
        (f"Name\n{'x' * 201}\n", "limit of 200 characters"),
        ("", "has no students"),
        ("Name,ID\n", "has no students"),
        (b"PK\x03\x04 cut short", "is damaged"),
        (bytes.fromhex("d0cf11e0a1b11ae1") + bytes(range(256)), "is not an xlsx workbook, nor text"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(ExgenError, match=message) as caught:
        read(content)
    assert caught.value.file.endswith("class.csv") and caught.value.remedy


def test_missing_file(tmp_path):
    with pytest.raises(ExgenError, match="can't be read"):
        read_roster(tmp_path / "absent.csv")


def test_size_limits(read):
    def ids(count):
        return "ID\n" + "".join(f"{number}\n" for number in range(count))

    assert len(read(ids(10_000)).students) == 10_000
    with zipfile.ZipFile(zipped := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(50_000_001))
    for content, limit in [
        (ids(10_001), "10,000 students"),
        (ids(20_000), "10,000 students"),
        (bytes(20_000_001), "20 MB"),
        (zipped.getvalue(), "50 MB"),
    ]:
        with pytest.raises(ExgenError, match=limit):
            read(content)


@pytest.mark.parametrize(
    ("value", "id_format", "shown"),
    [
        (731204, "00000000", "00731204"),
        (731204, "0000\\-0000", "0073-1204"),
        (731204, '"S"0000000', "S0731204"),
        (20481937, "000", "20481937"),
        (20481937.0, "0.00E+00", "20481937"),
        (20481937, "#,##0", "20481937"),
        ("007", "@", "007"),
    ],
)
def test_workbook_ids(read, value, id_format, shown):
    rows = [["ML 101"], [], ["Name", "ID"], ["Ann Lee", value, "a note"]]
    assert people(read(workbook(rows, id_format=id_format))) == [("Ann Lee", shown)]


def test_workbook_id_too_long_for_a_number(read):
    with pytest.raises(ExgenError, match="digits are lost"):
        read(workbook([["Name", "ID"], ["Ann Lee", 1234567890123450000]]))


def test_one_sheet_is_the_roster(read):
    rows, other = [("Name", "ID"), *PAIR], [("Name", "ID"), ("Ann Lee", 1)]
    assert people(read(workbook([["Read me"]], other, rows, hidden=[1]))) == PAIR
    with pytest.raises(ExgenError, match="'Group 0', 'Group 1'"):
        read(workbook(rows, other))


NAMES = ["Zoë Müller", "Siobhán O’Corrigan", "Søren Ågård", "Þór Guðmundsson", "Jürgen Weiß", "Šárka Žák"]


@given(
    rows=st.lists(
        st.tuples(st.sampled_from(NAMES), st.text("0123456789", min_size=1, max_size=9)),
        min_size=1,
        max_size=4,
        unique_by=lambda row: row[1],
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    title=st.sampled_from([[], [["ML 101, group A"], []]]),
)
def test_saving_another_way_changes_nothing(read, rows, encoding, separator, quoting, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([*title, ["Name", "ID"], *rows])
    assert people(read(text.getvalue().encode(encoding))) == rows


def test_each_latin_1_letter_in_a_one_line_roster(read):
    for letter in filter(str.isalpha, map(chr, range(0xC0, 0x100))):
        assert read(f"Ann L{letter}e".encode("latin-1")).students[0].name == f"Ann L{letter}e"


@given(st.lists(st.sampled_from(["Name", "ID", "Student", "Role", "Ann", "7", "a@b", *',;\t\n\n" #-\0'])))
def test_any_text_is_read_or_refused(read, pieces):
    try:
        assert all(student.id for student in read("".join(pieces)).students)
    except ExgenError as error:
        assert error.file and error.remedy


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Иван Петров", "cp1251"), ("Paweł Dąbrowski", "cp1250"), ("Μαρία Δήμου", "cp1253"), ("王伟", "gbk")],
)
def test_names_in_another_code_page_are_not_printed_garbled(read, name, encoding):
    with pytest.raises(ExgenError, match="CSV UTF-8"):
        read(f"Name,ID\nAnn Lee,1\n{name},2\n".encode(encoding))


@pytest.mark.parametrize(
    "name", ["Sæþór Þórðarson", "Mª José", "Marcel·lí Puig", "Sean O´Neil", "Nguyễn Đức"]
)
def test_unusual_letters_are_not_taken_for_garble(read, name):
    assert read(f"Name,ID\n{name},2\n").students[0].name == name
