"""From a roster's rows to its students."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from exgen.errors import ExgenError, located
from exgen.exam.roster import unknown_headings
from exgen.exam.roster.columns import ADD_HEADINGS, MAX_TITLE_ROWS, ColumnLayout, find_layout
from exgen.exam.roster.encodings import CODE_PAGES
from exgen.exam.roster.enrolment import has_left
from exgen.exam.roster.headings import ID_FIELDS, NAME_FIELDS, plain
from exgen.exam.roster.names import ABSENT, first_and_last
from exgen.exam.roster.table import SAVE_AGAIN, RosterRow, read_tables, tidy

MAX_STUDENTS = 10_000
MAX_ROWS = MAX_STUDENTS + MAX_TITLE_ROWS + 1_000  # with space for staff and other skipped rows
MAX_CELL = 200

STUDENT_ROLE = re.compile(r"student|learner|teilnehmer|etudiant|estudiante|alumno|aluno")
STAFF_ROLE = re.compile(
    r"\A[gu]?ta\Z|instructor|teach|assist|tutor|grader|marker|reader|lecturer|professor|faculty|staff|admin"
    r"|manager|designer|builder|observer|guest|dozent|trainer|enseignant|profesor|docent"
)
SUMMARY = re.compile(r"(points( possible)?|date|count|sum|(class )?average|mean|median):?", re.I)
# What another code page becomes in Windows-1252: Èâàí for Иван, Pawe³ for Paweł, JosÃ© for José.
GARBLED = re.compile("[¡-ÿ]{4}|[¡-©¬¯±-³µ¶¸¹¼-¿×÷ƒˆ‰˜\ufffd]")


class Student(msgspec.Struct, frozen=True):
    """A name that the roster doesn't divide is kept whole in `last_name`."""

    first_name: str = ""
    last_name: str = ""
    student_id: str = ""
    username: str = ""
    email: str = ""

    @property
    def name(self) -> str:
        """The name to print; empty if the roster has none."""
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def id(self) -> str:
        """The identity by which an exam's record knows the student."""
        return self.student_id or self.username or self.email or self.name


class Skipped(msgspec.Struct, frozen=True):
    row: int
    reason: str

    def __str__(self) -> str:
        return f"row {self.row}: {self.reason}"


class Roster(msgspec.Struct, frozen=True):
    students: tuple[Student, ...]
    skipped: tuple[Skipped, ...] = ()


def read_roster(path: Path) -> Roster:
    """The students in file order. Every other row that isn't empty or the headings is in `skipped`."""
    with located(path):
        tables = read_tables(path, MAX_ROWS + 1)
        if any(len(table.rows) > MAX_ROWS for table in tables):
            raise _too_many()
        layout = find_layout(tables)
    students: dict[int, Student] = {}
    skipped = []
    for row in layout.table.rows:
        if row is not layout.header:
            with located(path, f"row {row.number}"):
                found = _read_row(row, layout)
            if isinstance(found, Student):
                students[row.number] = found
            else:
                skipped.append(Skipped(row.number, found))
    with located(path):
        if not students:
            last = f" ({skipped[-1]})" if skipped else ""
            raise ExgenError(f"has no students{last}", f"List one student a row. {ADD_HEADINGS}")
        if len(students) > MAX_STUDENTS:
            raise _too_many()
        # First, since names may repeat only for lack of an ID or of their other half.
        rows = [row for row in layout.table.rows if row.number in students]
        for lack in _lacks(list(students.values()), layout):
            unknown_headings.refuse_unread(layout, rows, lack)
        _refuse_repeats(students)
    return Roster(tuple(students.values()), tuple(skipped))


def _too_many() -> ExgenError:
    return ExgenError(f"has more than the limit of {MAX_STUDENTS:,} students", "Split the class.")


def _read_row(row: RosterRow, layout: ColumnLayout) -> Student | str:
    """The row's student, or the reason why it has none."""
    header = layout.header
    start = next(filter(None, map(tidy, row.cells)))[:60]
    if header and row.number < header.number:
        return f"'{start}' is above the headings"
    if header and all(plain(a) == plain(b) for a, b in zip(row.cells, header.cells, strict=False)):
        return "the headings again"
    if re.match(r"#+\s", start):
        return f"'{start}' is a comment"
    if header and any(map(tidy, row.cells[len(header.cells) :])):
        raise ExgenError(
            f"has {len(row.cells)} cells, but row {header.number} has {len(header.cells)} headings",
            'Give each column a heading, and put quotation marks round a name with a comma: "Doe, Jo".',
        )
    _refuse_two_readings(row, layout)
    values = {field: row.cell(at) for field, at in layout.columns.items()}
    student = _student(values)
    if not re.search(r"\w", student.id):
        return f"'{start}' has no name or ID"
    if reason := _not_a_student(student, values, layout):
        return f"'{student.name or student.id}' is {reason}"
    for position, field in layout.statuses.items():
        if header and has_left(field, row.cell(position)):
            return f"'{student.name or student.id}' has left ({header.cell(position)}: {row.cell(position)[:60]})"
    _refuse_damage(student)
    return student


def _student(values: dict[str, str]) -> Student:
    whole = values.get("full_name") or values.get("name", "")
    student_id = values.get("student_id", "")
    # A column headed `Student` may hold either names or IDs.
    if re.fullmatch(r"\S*\d\S*", either := values.get("student", "")):
        student_id = student_id or either
    else:
        whole = whole or either
    first, last = first_and_last(values, whole)
    return Student(first, last, *map(_identifier, (student_id, values.get("username"), values.get("email"))))


def _identifier(text: str | None) -> str:
    """Without the wrappers that keep an ID as text (#007, '007, ="007") or make it a float (7.0)."""
    if not text or text.casefold() in ABSENT:
        return ""
    if wrapped := re.fullmatch(r"""[#'](.*)|="(.*)"|(\d+)[.,]00?""", text):
        return "".join(wrapped.groups(""))
    return text


def _not_a_student(student: Student, values: dict[str, str], layout: ColumnLayout) -> str:
    role = plain(values.get("role", ""))
    if STAFF_ROLE.search(role) and not STUDENT_ROLE.search(role):
        return f"staff ({values['role']})"
    if any(text.casefold().endswith("_previewuser") for text in (student.username, student.last_name)):
        return "a preview user"
    # Canvas translates the test student's name, but the login is always a hash.
    hashed = re.fullmatch(r"[0-9a-f]{40}", student.username, re.I) and not student.student_id
    if hashed or (plain(student.name) == "teststudent" and not student.email):
        return "the test student"
    return "a note or summary" if _is_note(student, values, layout) else ""


def _is_note(student: Student, values: dict[str, str], layout: ColumnLayout) -> bool:
    if "canvas_id" in layout.columns and student.id == student.name:
        return not values.get("canvas_id")
    if plain(student.name or student.id) in {"total", "totals"} and not student.email:
        return True
    # Only a row with a single value can be a note, so a student called Points is safe.
    if len(layout.columns) == 1 or sum(map(bool, msgspec.structs.astuple(student))) > 1:
        return False
    has_ids = layout.columns.keys() & ID_FIELDS
    return bool(SUMMARY.fullmatch(student.id) or (has_ids and re.search(r"[\d:]", student.name)))


def _lacks(students: Sequence[Student], layout: ColumnLayout) -> Iterator[unknown_headings.Lack]:
    """What the known headings leave out, and another column may hold."""
    fields, names = layout.columns.keys(), [student.name for student in students if student.name]
    # Scripts without capitals, such as Chinese, write a whole name as one word.
    halves = [name for name in names if " " not in name and name.lower() != name.upper()]
    if not names:
        yield unknown_headings.NAMES
    elif fields & NAME_FIELDS <= {"first_name", "preferred_name", "particle", "second_last_name"}:
        yield unknown_headings.LAST_NAMES
    elif not fields & {"first_name", "full_name", "name", "student", "preferred_name"}:
        yield unknown_headings.FIRST_NAMES
    elif not {"first_name", "last_name"} <= fields and len(halves) > len(names) / 2:
        yield unknown_headings.HALF_OF_NAMES
    if not fields & {"student_id", "canvas_id"} and not any(student.student_id for student in students):
        yield unknown_headings.IDS
    if all(student.id == student.name for student in students):
        yield unknown_headings.EMAILS


def _refuse_two_readings(row: RosterRow, layout: ColumnLayout) -> None:
    positions = {position for field, position in layout.columns.items() if field in NAME_FIELDS | ID_FIELDS}
    for position, cell in enumerate(row.cells):
        if position in positions and len(readings := layout.table.readings(cell)) > 1:
            first, second, *_ = (f"'{text[:60]}' ({CODE_PAGES[page]})" for text, page in readings.items())
            raise ExgenError(
                f"the file does not say which encoding it has, so this could be {first} or {second}",
                f"Open it in a spreadsheet, with the encoding in which the names are right. {SAVE_AGAIN}",
            )


def _refuse_damage(student: Student) -> None:
    if re.fullmatch(r"\d([.,]\d+e\+?|e\+)\d+|[\d-]{10} 00:00:00", student.id, re.I):
        raise ExgenError(
            f"a spreadsheet has turned the ID into '{student.id}', and digits are lost",
            "Export the roster again and use it unopened, or format the ID column as text and retype it.",
        )
    if GARBLED.search(student.name):
        raise ExgenError(
            f"the name '{student.name[:60]}' is garbled, probably by the file's encoding",
            f"{SAVE_AGAIN} If it looks like this there too, retype it.",
        )
    for text in msgspec.structs.astuple(student):
        if re.fullmatch(r"#?(REF!|VALUE!|NAME\?|DIV/0!|NUM!|N/A)|##+", text):
            raise ExgenError(f"'{text}' is a spreadsheet's error", "Type the right value in its place.")
        if len(text) > MAX_CELL:
            raise ExgenError(f"'{text[:30]}…' is over the limit of {MAX_CELL} characters", "Shorten it.")


def _refuse_repeats(students: dict[int, Student]) -> None:
    # Case is ignored because logins ignore it, and so do the file names made from IDs on most machines.
    rows: dict[str, int] = {}
    for row, student in students.items():
        if (earlier := rows.setdefault(student.id.casefold(), row)) != row:
            named = student.id == student.name
            raise ExgenError(
                f"the {'name' if named else 'ID'} '{student.id}' is repeated",
                f"Delete one row, or {'add a Student ID column' if named else 'correct its ID'}.",
                field=f"rows {earlier} and {row}",
            )
