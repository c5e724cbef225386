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
        ("Ann Lee\nEid\nHo\n", ["Ann Lee", "Eid", "Ho"]),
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
        ("Name,ID\nJos\ufffd Ruiz,1\n", "is garbled"),
        ("Name,Status\nBo Bell,Dropped\n", "has no students .*Dropped"),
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
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]),
    separator=st.sampled_from(",;\t|:"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    title=st.sampled_from([[], [["ML 101, group A"], []]]),
)
def test_saving_another_way_changes_nothing(read, rows, encoding, separator, quoting, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([*title, ["Name", "ID"], *rows])
    assert people(read(text.getvalue().encode(encoding))) == rows


def read_right_or_refused(read, text, encoding, names):
    try:
        assert [student.name for student in read(text.encode(encoding)).students] == names
    except ExgenError as error:
        assert "could be" in error.cause and "CSV UTF-8" in error.remedy


def test_each_latin_1_letter_in_a_one_line_roster(read):
    for letter in filter(str.isalpha, map(chr, range(0xC0, 0x100))):
        name = f"Ann L{letter}e"
        assert read(name).students[0].name == name
        read_right_or_refused(read, name, "latin-1", [name])


LEGACY_NAMES = {
    "cp1252": [*NAMES, "José Núñez", "Hélène Lefèvre", "João Gonçalves"],
    "cp1250": ["Jiří Dvořák", "Petr Němec", "Pál Erdős", "Paweł Dąbrowski", "Ivana Kovačić", "Jan Šťastný"],
    "cp1254": ["Ayşe Yılmaz", "Emre Doğan", "İpek Öztürk"],
    "cp1257": ["Jānis Bērziņš", "Rūta Žukauskaitė"],
    "cp1251": ["Иван Петров", "Олена Коваль"],
    "mac-roman": ["José García", "Zoë Müller", "Hélène Lefèvre", "Jörg Schäfer"],
    "cp850": ["Jürgen Müller", "José Núñez"],
    "gbk": ["王伟", "李娜"],
    "cp932": ["山田太郎", "佐藤花子"],
}


@given(data=st.data(), encoding=st.sampled_from(list(LEGACY_NAMES)), plain=st.sampled_from([0, 3, 1000]))
def test_a_legacy_file_is_never_garbled(read, data, encoding, plain):
    names = ["Ann Lee"] * plain + data.draw(st.lists(st.sampled_from(LEGACY_NAMES[encoding]), min_size=1))
    text = "Name,ID\n" + "".join(f"{name},{20480000 + place}\n" for place, name in enumerate(names))
    read_right_or_refused(read, text, encoding, names)


@pytest.mark.parametrize(
    ("names", "encoding", "readings"),
    [
        (["Jiří Dvořák", "Tereza Černá", "Petr Němec"], "cp1250", ["Jiří Dvořák", "Jiøí Dvoøák"]),
        (["Ayşe Yılmaz", "Emre Doğan"], "cp1254", ["Ayşe Yılmaz", "Ayþe Yýlmaz"]),
        (["José García", "Zoë Müller"], "mac-roman", ["José García", "JosŽ Garc’a"]),
        (["José Núñez", "Jürgen Weiß"], "cp1252", ["José Núñez", "José Núńez"]),
        (["Иван Петров"], "cp1251", ["Иван Петров", "Èâàí Ïåòðîâ"]),
    ],
)
def test_a_name_with_two_readings_is_refused_with_both(read, names, encoding, readings):
    text = "Name,Student ID\n" + "".join(f"{name},{place}\n" for place, name in enumerate(names))
    with pytest.raises(ExgenError) as caught:
        read(text.encode(encoding))
    assert caught.value.field == "row 2"
    assert all(f"'{reading}'" in caught.value.cause for reading in readings)
    assert [student.name for student in read(text).students] == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Name;Vorname;Matrikelnummer\nWeiß;Jürgen;1\nSchön;Käthe;2", ["Jürgen Weiß", "Käthe Schön"]),
        ("Nom;Prénom;N° étudiant;Dernier accès\nDupont;René;1;Très tôt", ["René Dupont"]),
        ("Nombre;Matrícula;Año\nAna Ruiz;1;2", ["Ana Ruiz"]),
    ],
)
def test_a_legacy_file_is_read_if_its_names_have_one_reading(read, text, names):
    students = read(text.encode("cp1252")).students
    assert [student.name for student in students] == names
    assert students[0].id == "1"


@pytest.mark.parametrize("name", ["Ann +AGE- Lee", "Ann ~{ab~}", "Ann Lee\x1a"])
def test_ascii_has_one_reading(read, name):
    others = "".join(f"{number},Bo Chen\n" for number in range(2, 30))
    assert people(read(f"ID,Name\n{others}1,{name}"))[-1] == (name.strip("\x1a"), "1")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Nombre;Primer apellido;Segundo apellido;ID\nAna;García;López;221", "Ana García López"),
        ("Apellido materno;Apellido paterno;Nombres;Matrícula\nLópez;García;Ana;221", "Ana García López"),
        ("Nombre;Apellido 1;Apellido 2;NIA\nAna;García;-;221", "Ana García"),
        ("Voornaam;Tussenvoegsel;Achternaam;Studentnummer\nJan;van der;Berg;221", "Jan van der Berg"),
        ("Voornaam;Tussenvoegsel;Achternaam;Studentnummer\nJan;van;van Dam;221", "Jan van Dam"),
        ("Naam;Voorvoegsels;Roepnaam;Voorletters;ID\nBerg;de;Jan;J.P.;221", "Jan de Berg"),
        ("Vezetéknév;Keresztnév;Neptun kód\nErdős;Pál;221", "Pál Erdős"),
        ("Ime;Prezime;ID\nIvana;Kovačić;221", "Ivana Kovačić"),
        ("Name,UIN\nAnn Lee,221", "Ann Lee"),
        ("Student's Legal Surname,Legal First Name,Student PUID\nLee,Ann,221", "Ann Lee"),
        ("Name (Last),Name (First),Banner ID\nLee,Ann,221", "Ann Lee"),
        ('"First name":"Last name":"ID number":"Quiz: 1 (Real)"\nAnn:"de Lee":221:12.50', "Ann de Lee"),
        ("Name: ML midterm\nStudent,ID\nAnn Lee,221", "Ann Lee"),
        ("First name,Last name,Preferred name,ID\nRobert,Ames,Robin,221", "Robin Ames"),
        ("First name,Last name,Preferred name,ID\nRobert,Ames,,221", "Robert Ames"),
        ("First name,Last name,Preferred name,ID\nRobert,Ames,N/A,221", "Robert Ames"),
        ("First name,Last name,Preferred name,ID\nRobert,Ames,Robin Ames,221", "Robin Ames"),
        ('First name,Last name,Preferred name,ID\nRobert,Ames,"Ames, Robin",221', "Robin Ames"),
        ("First name,Last name,Preferred name,ID\nMaria,Ames,Mary Jane,221", "Mary Jane Ames"),
        ("First name,Last name,Preferred last name,ID\nRobert,Ames,Bell,221", "Robert Bell"),
        ('Name,Chosen name,ID\n"Ames, Robert John",Robin,221', "Robin Ames"),
        ("Name,Preferred name,ID\nRobert de Ames,Robin,221", "Robin de Ames"),
        ("Name,Preferred name,ID\nRobert Ames,Robin Ames,221", "Robin Ames"),
        ("Name,Preferred name,ID\nRobert Ames,,221", "Robert Ames"),
        ("Preferred name,Last name,ID\nRobin,Ames,221", "Robin Ames"),
    ],
)
def test_names_and_ids_are_read_whole(read, text, name):
    assert people(read(text)) == [(name, "221")]


@pytest.mark.parametrize(
    ("text", "column", "heading"),
    [
        ("Name,Kennziffer\nAnn Lee,2051\nBo Chen,2052", "Kennziffer", "Student ID"),
        ("Name,Kennziffer\nAnn Lee,2051\nAnn Lee,2052", "Kennziffer", "Student ID"),
        ("Name,Email,Card\nAnn Lee,a@x.edu,21-915-004\nBo Chen,b@x.edu,21-915-007", "Card", "Student ID"),
        ("Name,HawkID\nAnn Lee,alee\nBo Chen,bchen", "HawkID", "Student ID"),
        ("Name,Enrolment\nAnn Lee,s0041\nBo Chen,s0042", "Enrolment", "Student ID"),
        ("Name,Contact\nAnn Lee,a@x.edu\nBo Chen,b@x.edu", "Contact", "Email"),
        ("Who,Student ID,Section\nAnn Lee,1,Early\nBo Chen,2,Late", "Who", "Name"),
        ("ID,Name,学员\n1,,王伟\n2,,李娜", "学员", "Name"),
        ("First name,Kenninafn,ID\nAnn,Lee,1\nBo,Chen,2", "Kenninafn", "Last name"),
        ("Eiginnafn,Surname,ID\nAnn,Lee,1\nBo,Chen,2", "Eiginnafn", "First name"),
        ("Nombre,Abizena,ID\nAnn,Lee,1\nBo,Chen,2", "Abizena", "Last name"),
    ],
)
def test_an_unknown_column_that_is_needed_is_named_and_the_remedy_works(read, text, column, heading):
    with pytest.raises(ExgenError, match=f"row 1: no known heading gives .* column '{column}'") as caught:
        read(text)
    assert heading in caught.value.remedy and "Notes" in caught.value.remedy
    mended = text.replace("ID,Name,", "ID,Full name,").replace(column, heading)
    student = read(mended).students[0]
    assert student.name in ("Ann Lee", "王伟") and student.id != student.name
    if "Ann Lee,2052" not in text:
        assert len(read(text.replace(column, "Notes")).students) == 2


def test_a_needed_column_with_no_heading_is_named_by_its_place(read):
    with pytest.raises(ExgenError, match=r"column 2 \(2051"):
        read("Name,\nAnn Lee,2051\nBo Chen,2052")


@pytest.mark.parametrize(
    "text",
    [
        "No.,Name,Test 1,Test 2,Joined\n1,Ann Lee,87,12.50,2026-09-01\n2,Bo Chen,100,13.25,02/09/2026",
        "Name,Phone,Room,Intake\nAnn Lee,5550101,101,2026\nBo Chen,5550102,102,2026",
        "ID,Major,Result,Paid\n1,Physics,A,Yes\n2,Maths,B+,Yes",
        "Name,ID,Home town,Card\nAnn Lee,1,Leeds,2051\nBo Chen,2,York,2052",
        "Name,ID,专业\n王伟,1,物理\n李娜,2,数学",
        "Student,ID,SIS Login ID,Integration ID\nAnn Lee,501,alee,9001\nBo Chen,502,bchen,9002",
    ],
)
def test_other_unknown_columns_are_ignored(read, text):
    assert len(read(text).students) == 2


@pytest.mark.parametrize(
    ("heading", "stay", "leave"),
    [
        ("Status", ["Enrolled", "", "Waitlisted", "W", "Missing"], ["Dropped", "WITHDRAWN", "Web Drop"]),
        ("Enrollment Status", ["Withdrawal pending", "Not dropped"], ["Not enrolled", "inactive"]),
        ("Anmeldestatus", ["angemeldet"], ["abgemeldet", "Zurückgetreten"]),
        ("Estado", ["Matriculado", "Baja California"], ["Baja"]),
        ("Role", ["Student"], ["Dropped"]),
        ("Suspended", ["", "No"], ["Yes"]),
        ("Drop date", ["", "-", "0000-00-00"], ["2026-09-30", "9/30/2026", "30-Sep-26"]),
        ("Availability", ["Yes", ""], ["No"]),
        ("Quiz 1", ["Dropped"], []),
    ],
)
def test_students_who_left_are_skipped_and_reported(read, heading, stay, leave):
    rows = "".join(f"Bo Bell,{place},{status}\n" for place, status in enumerate(stay + leave))
    roster = read(f"Name,ID,{heading}\n{rows}")
    assert [student.id for student in roster.students] == [str(place) for place in range(len(stay))]
    assert [row.reason for row in roster.skipped] == [f"'Bo Bell' has left ({heading}: {s})" for s in leave]


def test_a_student_who_changed_sections_keeps_a_paper(read):
    roster = read("Name,ID,Status,Status\nBo Bell,1,Full-time,Dropped\nBo Bell,1,Full-time,Enrolled")
    assert people(roster) == [("Bo Bell", "1")]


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
