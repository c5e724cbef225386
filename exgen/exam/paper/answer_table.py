"""One table of every paper's answers."""

import datetime
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from exgen.answers import summary_of
from exgen.document import Table
from exgen.exam.paper.documents import Paper
from exgen.exam.roster.recipients import Recipient
from exgen.markup.widths import text_width
from exgen.scheme import PartScheme
from exgen.words import Words

_WIDTH = 86  # em across a landscape page
_WIDEST_CELL = 16
_NUMBER = re.compile(r"-?[0-9]+(?:\.([0-9]+))?")


class Answers(NamedTuple):
    recipient: Recipient
    code: str
    by_part: dict[tuple[int, str], str]  # by the number and letter on this paper


class _Data(msgspec.Struct):
    answers: list[dict[str, Any]]


def answers_of(
    paper: Paper, schemes: Sequence[Sequence[PartScheme]], data: Sequence[msgspec.Raw], words: Words
) -> dict[tuple[int, str], str]:
    """`schemes` and `data` run over the paper's questions."""
    found = {}
    for item, parts, raw in zip(paper.items, schemes, data, strict=True):
        for scheme, answer in zip(parts, msgspec.json.decode(raw, type=_Data).answers, strict=True):
            found[item.number, scheme.label] = summary_of(scheme, answer, words)
    return found


def _columns(rows: Sequence[Answers]) -> list[tuple[int, str]]:
    return sorted({part for row in rows for part in row.by_part})


def tables(rows: Sequence[Answers], who: Sequence[str], words: Words, comma: bool) -> list[Table]:
    """As many tables as it takes to fit the page, each led by whose paper it is."""
    lead = [[words["paper"], *who], [words["code"], *(row.code for row in rows)]]
    groups: list[list[list[str]]] = []
    used = float(_WIDTH)
    for part in _columns(rows):
        column = [f"{part[0]}{part[1]}", *(_typeset(row.by_part.get(part, ""), comma) for row in rows)]
        if (used := used + _width(column)) > _WIDTH:
            groups.append([*lead])
            used = sum(map(_width, (*lead, column)))
        groups[-1].append(column)
    found = []
    for group in groups:
        header, *body = (tuple((cell,) for cell in row) for row in zip(*group, strict=True))
        found.append(
            Table(header, tuple(body), "ll" + "".join("lr"[_width(c) < _WIDEST_CELL] for c in group[2:]))
        )
    return found


def _typeset(cell: str, comma: bool) -> str:
    cell = re.sub(r"(?<!\w)-", "−", cell)
    return re.sub(r"(?<=\d)\.(?=\d)", ",", re.sub(r"(?<=[\d\]]), ", "; ", cell)) if comma else cell


def _width(column: Sequence[str]) -> float:
    return min(text_width((max(column, key=len),)), _WIDEST_CELL) + 1.1


def write_workbook(rows: Sequence[Answers], words: Words, path: Path) -> None:
    """Names and IDs are text cells, so that none is taken for a formula, a date or a number."""
    from xlsxwriter import Workbook

    columns = _columns(rows)
    with path.open("wb") as file, Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # in place of the clock
        sheet = book.add_worksheet()
        text = book.add_format({"num_format": "@"})
        bold = book.add_format({"bold": True})
        places = [book.add_format({"num_format": f"0.{'0' * count}".rstrip(".")}) for count in range(15)]
        headings = [words[word] for word in ("code", "name", "student_id", "version")]
        for at, heading in enumerate([*headings, *(f"{number}{label}" for number, label in columns)]):
            sheet.write_string(0, at, heading, bold)
        for line, (recipient, code, by_part) in enumerate(rows, 1):
            for at, cell in enumerate((code, recipient.name, recipient.printed_id)):
                sheet.write_string(line, at, cell, text)
            if recipient.version:
                sheet.write_number(line, 3, recipient.version)
            for at, cell in enumerate((by_part.get(part, "") for part in columns), len(headings)):
                if len(cell) < 16 and (number := _NUMBER.fullmatch(cell)):
                    sheet.write_number(line, at, float(cell), places[len(number[1] or "")])
                else:
                    sheet.write_string(line, at, cell, text)
        sheet.freeze_panes(1, 3)
        sheet.set_column(0, len(headings) + len(columns), 12)
        sheet.set_column(1, 1, 28)
