"""Work out which column of a roster holds what."""

import re

import msgspec

from exgen.errors import ExgenError
from exgen.exam.roster.headings import STATUS_FIELDS, known_heading, plain
from exgen.exam.roster.table import RosterRow, RosterTable, tidy

MAX_TITLE_ROWS = 30
ADD_HEADINGS = "Start the table with a row of headings such as: First name, Last name, Student ID, Email."
# Sid is a student, and SID a heading.
_ALSO_NAMES = {"Sid", "Eid", "Uni", "Nia", "Niu", "Nim", "Zid", "Ho", "Ime", "Nev", "Ten"}


class ColumnLayout(msgspec.Struct, frozen=True):
    table: RosterTable
    columns: dict[str, int]  # a field's place in each row
    header: RosterRow | None = None
    statuses: dict[int, str] = {}  # the field of each column that may say who has left, by place


def find_layout(tables: list[RosterTable]) -> ColumnLayout:
    """Pick the reading of a file that has the most known headings, or else read it as a bare list."""
    # Titles and notes have colons too, so only Moodle's kind of file is split at them.
    tables = [table for table in tables if table.separator != ":" or _has_several_headings(table)]
    headed = [(table, header) for table in tables if (header := _header(table))]
    candidates = [table for table, _ in headed] or [table for table in tables if table.rows]
    if len(sheets := [f"'{table.sheet}'" for table in candidates if table.sheet]) > 1:
        raise ExgenError(
            f"more than one sheet could be the roster: {', '.join(sheets)}",
            "Put all the students on one sheet, and hide or delete the others.",
        )
    if not headed:
        return _bare_list(candidates or tables)
    table, header = max(headed, key=lambda pair: (_score(pair[1]), len(pair[1].cells)))
    if table.fault:
        raise table.fault
    fields = {
        position: known.field for position, cell in enumerate(header.cells) if (known := known_heading(cell))
    }
    statuses = {position: field for position, field in fields.items() if field in STATUS_FIELDS | {"role"}}
    return ColumnLayout(table, _columns(header), header, statuses)


def _has_several_headings(table: RosterTable) -> bool:
    header = _header(table)
    return header is not None and len(_fields(header)) > 1


def _fields(row: RosterRow) -> set[str]:
    cells = (cell for cell in row.cells if cell.strip() not in _ALSO_NAMES)
    # A status such as `Enrolled` is as often a value as a heading.
    return {known.field for cell in cells if (known := known_heading(cell))} - STATUS_FIELDS


def _score(row: RosterRow) -> int:
    fields = _fields(row)
    if fields == {"role"} or any(_kind(tidy(cell)) == "email" for cell in row.cells):
        return 0
    if fields == {"student"} and any(cell.isdigit() for cell in row.cells):
        return 0  # a role, as in `Ann Lee,20481937,Student`
    # `Students` alone may be a title, so it gives way to any other heading.
    return sum(1 if field == "student" else 2 for field in fields)


def _header(table: RosterTable) -> RosterRow | None:
    scores = [_score(row) for row in table.rows[: MAX_TITLE_ROWS + 1]]
    if not any(scores):
        return None
    best = scores.index(max(scores))
    if scores[best + 1 : best + 2] == [scores[best]]:
        best += 1  # the title `Class list` above the heading `Student`
    return table.rows[best]


def _columns(header: RosterRow) -> dict[str, int]:
    columns: dict[str, int] = {}
    headings = [known_heading(cell) for cell in header.cells]
    for known, position in sorted((known, position) for position, known in enumerate(headings) if known):
        if known.field in STATUS_FIELDS:
            continue
        if columns.setdefault(known.field, position) != position and headings[columns[known.field]] == known:
            raise ExgenError(
                f"two columns are headed '{tidy(header.cells[position])}'",
                "Rename or delete one of them.",
                field=f"row {header.number}",
            )
    words = [plain(cell) for cell in header.cells]
    if "id" in words and {"sisloginid", "sisuserid"} & set(words):
        # Canvas's own row number, which students have never seen.
        columns["canvas_id"] = words.index("id")
        if columns["student_id"] == columns["canvas_id"]:
            del columns["student_id"]
    if "name" in columns and ("first_name" in columns) != ("last_name" in columns):
        columns["last_name" if "first_name" in columns else "first_name"] = columns.pop("name")
    return columns


def _kind(cell: str) -> str:
    """The field that a value looks like, if any."""
    if re.fullmatch(r"[^\s@,;|]+@[^\s@,;|]+", cell):
        return "email"
    # `Lee, Ann` is one name, but `Ann,Lee` is two columns in an unknown order.
    if not re.search(r"[\d@:;|]|,(?!\s)", cell):
        return "full_name" if re.search(r"\w", cell) else ""
    return "student_id" if re.fullmatch(r"""[\w#'="./+-]+|\d,\d+[Ee]\+\d+""", cell) else ""


def _refuse_title(rows: list[RosterRow]) -> None:
    """A line or two set apart at the top of a bare list may be a title, which must not get a paper."""
    gaps = [at for at in range(1, len(rows)) if rows[at].number > rows[at - 1].number + 1]
    if len(gaps) == 1 and gaps[0] <= 2 and gaps[0] < len(rows) / 2:
        raise ExgenError(
            f"'{tidy(' '.join(rows[0].cells))[:80]}' could be a title or a student",
            "Put a heading such as Name directly above the first student.",
            field=f"row {rows[0].number}",
        )


def _bare_list(tables: list[RosterTable]) -> ColumnLayout:
    """With no headings, each column must be all names, all IDs or all email addresses."""
    whole = [table for table in tables if not table.fault]
    if tables and not whole:
        raise next(table.fault for table in tables if table.fault)
    if not any(table.rows for table in whole):
        return ColumnLayout(RosterTable([]), {})
    for table in sorted(whole, key=lambda table: -min((len(row.cells) for row in table.rows), default=0)):
        found = {(_kind(tidy(c)), i) for row in table.rows for i, c in enumerate(row.cells) if tidy(c)}
        columns = dict(found)
        if columns and "" not in columns and len(found) == len(columns) == len(set(columns.values())):
            _refuse_title(table.rows)
            return ColumnLayout(table, columns)
    first = next(table.rows[0] for table in whole if table.rows)
    raise ExgenError(
        f"no known headings in '{tidy(' '.join(first.cells))[:80]}' or below it, "
        "and the rows are not a plain list of names or IDs",
        ADD_HEADINGS,
        field=f"row {first.number}",
    )
