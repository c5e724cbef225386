"""Refuse a roster that lacks names or IDs while a column with an unknown heading plainly holds them."""

import re
from collections.abc import Callable, Sequence, Sized
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.exam.roster.columns import ColumnLayout
from exgen.exam.roster.headings import known_heading, plain_words
from exgen.exam.roster.table import RosterRow, tidy

MOST = 0.8  # the share of the students whose cells must fit
MANY_NAMES = 12  # different ones, which is more than a column of groups, or of yes and no, has
# A heading with one of these words is about something else, however its cells look.
_OTHER_WORD = re.compile(
    r"(section|group|gruppe|groupe|grupo|team|lab|class|course|cohort|major|minor|program|programme|degree|plan"
    r"|studiengang|department|faculty|institution|level|year|term|semester|room|raum|seat|city|country"
    r"|advis[eo]r|tutor|instructor|teacher|supervisor|parent|guardian|middle|patronymic|отчество|nickname|title"
    r"|suffix|pronoun|gender|sex|note|comment|remark|accommodation|grade|mark|score|point|punkte|total|credit"
    r"|midterm|quiz|homework|assignment|submission|phone|telephone|telefon|telefono|tel|mobile|zip|postcode"
    r"|date|birth|dob|time|timestamp|downloaded)s?"
)
# One Latin letter is a grade or an initial, but 王 is a name.
_NAME = re.compile(r"(?![A-Za-z][-+.]?\Z)[^\W\d_][^\d@:/_]*")
# Three digits or more: 221, s0042, 21-915-004. Marks and row numbers mostly have fewer.
_ID = re.compile(r"""(?=(\D*\d){3})[\w#'="./-]+""")
_MARK_OR_DATE = re.compile(r"\d{1,3}[./]\d+|\d{4}([-/.]\d\d?){2}|(\d\d?[-/.]){2}\d+")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+")


def _most(some: Sized, among: Sized) -> bool:
    return len(some) >= MOST * len(among)


def _are_names(_heading: str, cells: list[str]) -> bool:
    names = list(filter(_NAME.fullmatch, cells))
    return _most(names, cells) and len(set(names)) > min(len(cells) / 2, MANY_NAMES)


def _are_ids(heading: str, cells: list[str]) -> bool:
    if "id" in plain_words(heading) or heading.endswith("ID"):
        ids = {cell for cell in cells if " " not in cell}
    else:
        ids = {cell for cell in cells if _ID.fullmatch(cell) and not _MARK_OR_DATE.fullmatch(cell)}
    return _most(ids, cells)


def _are_emails(_heading: str, cells: list[str]) -> bool:
    return _most(set(filter(_EMAIL.fullmatch, cells)), cells)


class Lack(NamedTuple):
    """Something that the known headings don't give."""

    what: str
    heading: str  # that would give it
    held_by: Callable[[str, list[str]], bool]  # a column's heading and filled cells


NAMES = Lack("names", "Name (or to First name or Last name, for half a name)", _are_names)
FIRST_NAMES = Lack("first names", "First name", _are_names)
LAST_NAMES = Lack("last names", "Last name", _are_names)
HALF_OF_NAMES = Lack("other half of the names", "First name or Last name", _are_names)
IDS = Lack("student IDs", "Student ID", _are_ids)
EMAILS = Lack("email addresses", "Email", _are_emails)


def refuse_unread(layout: ColumnLayout, rows: Sequence[RosterRow], lack: Lack) -> None:
    """`rows` are those of the students."""
    if not layout.header:
        return
    found = []
    for position, heading in enumerate(map(tidy, layout.header.cells)):
        known = known_heading(heading)
        # `Enrolment` heads a status in one country, and an ID in another.
        free = not known or (known.field == "status" and lack is IDS)
        if not free or any(map(_OTHER_WORD.fullmatch, plain_words(heading))):
            continue
        cells = [cell for row in rows if (cell := row.cell(position))]
        if _most(cells, rows) and lack.held_by(heading, cells):
            column = f"'{heading[:60]}'" if heading else str(position + 1)
            found.append(f"column {column} ({cells[0][:60]}, …)")
    if found:
        raise ExgenError(
            f"no known heading gives the {lack.what}, but {' or '.join(found)} seems to hold them",
            f"Change that column's heading to {lack.heading}. If it holds something else, change it to Notes.",
            field=f"row {layout.header.number}",
        )
