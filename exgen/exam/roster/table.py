"""Read a CSV, TSV or xlsx file as rows of text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from exgen.errors import ExgenError
from exgen.exam.roster.encodings import CODE_PAGES, WESTERN, candidates

MAX_MEGABYTES = 20
MAX_UNZIPPED_MEGABYTES = 50
# Tab comes first so that, with nothing else to go by, the line `Doe, Jo` stays one cell.
SEPARATORS = "\t;,|:"
SAVE_AGAIN = "Save it as 'CSV UTF-8' or as an xlsx workbook."


class RosterRow(msgspec.Struct, frozen=True):
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]

    def cell(self, position: int) -> str:
        """Tidied, and empty if the row stops short."""
        return tidy(self.cells[position]) if position < len(self.cells) else ""


class RosterTable(msgspec.Struct, frozen=True):
    """One way to read a file, without its empty rows."""

    rows: list[RosterRow]
    sheet: str = ""
    fault: ExgenError | None = None  # why the rows stop early; it matters only if this reading is chosen
    separator: str = ""
    encoding: str = ""
    candidates: tuple[str, ...] = ()  # every encoding that the file could be in, the likeliest first

    def readings(self, cell: str) -> dict[str, str]:
        """Each thing that a cell could say, the likeliest first, with an encoding in which it does."""
        if len(self.candidates) < 2 or cell.isascii():
            return {tidy(cell): self.encoding}
        data = cell.encode(self.encoding, "replace")
        found: dict[str, str] = {}
        for encoding in self.candidates:
            text = tidy(data.decode(encoding, "replace"))
            if text not in found or encoding == WESTERN:  # the one that most people know
                found[text] = encoding
        return found


def read_tables(path: Path, max_rows: int) -> list[RosterTable]:
    """A table for each visible sheet, or each possible encoding and separator, cut off after `max_rows`.

    Only a caller that knows the headings can say which is meant: a title line defeats `csv.Sniffer`.
    """
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise ExgenError(f"can't be read ({error.strerror})", "Check the path.") from error
    if len(data) > MAX_MEGABYTES * 10**6:
        raise _too_large(f"{MAX_MEGABYTES} MB")
    if data.startswith(b"PK\x03\x04"):
        return _sheets(data, max_rows)
    if not (encodings := tuple(candidates(data))):
        raise ExgenError("is not an xlsx workbook, nor text in UTF-8, UTF-16 or Windows-1252", SAVE_AGAIN)
    tables = []
    for encoding in encodings:
        text = re.sub(
            r"\Asep=.(?=[\r\n])", "", _decode(data, encoding)
        )  # a hint for Excel, which is not a row
        for separator in SEPARATORS:
            table = _table(_split(text, separator), max_rows)
            tables.append(replace(table, separator=separator, encoding=encoding, candidates=encodings))
    return tables


def _too_large(limit: str) -> ExgenError:
    return ExgenError(f"is larger than the limit of {limit}", "Delete the columns that aren't needed.")


def _decode(data: bytes, encoding: str) -> str:
    try:
        # A code page is only a candidate, so its failure is no fault of the file.
        return data.decode(encoding, "replace" if encoding in CODE_PAGES else "strict")
    except UnicodeDecodeError as error:
        raise ExgenError(f"is not valid {encoding} at byte {error.start}", SAVE_AGAIN) from error


def _split(text: str, separator: str) -> Iterator[list[str]]:
    # Strict, or a quotation mark that is never closed would swallow the rows below it.
    return csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True
    )


def _table(lines: Iterable[list[str]], max_rows: int) -> RosterTable:
    rows: list[RosterRow] = []
    number = 0
    try:
        for number, cells in enumerate(lines, 1):
            if any(map(tidy, cells)):
                rows.append(RosterRow(number, tuple(cells)))
            if len(rows) == max_rows:
                break
    except csv.Error as error:
        cause = f"a quotation mark is out of place, or a cell is too long ({error})"
        remedy = 'Put quotation marks round whole cells only: "Doe, Jo",20481937'
        return RosterTable(rows, fault=ExgenError(cause, remedy, field=f"row {number + 1}"))
    return RosterTable(rows)


def tidy(cell: str) -> str:
    """A cell on one line, without padding or the invisible characters that come with pasted text."""
    cell = re.sub("[\ufeff\u200b\u00ad\u200e\u200f\u202a-\u202e]", "", cell)
    return unicodedata.normalize("NFC", re.sub("[\x00-\x20\x7f-\x9f\u2028\u2029]+", " ", cell).strip())


def _sheets(data: bytes, max_rows: int) -> list[RosterTable]:
    import openpyxl

    tables = []
    try:
        unzipped = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unzipped > MAX_UNZIPPED_MEGABYTES * 10**6:
            raise _too_large(f"{MAX_UNZIPPED_MEGABYTES} MB unzipped")
        # The warnings are about styles and extensions that would be lost on saving.
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
                if sheet.sheet_state != "visible":
                    continue
                sheet.reset_dimensions()  # some exporters understate the size
                lines = ([_shown(cell.value, cell.number_format) for cell in row] for row in sheet.rows)
                rows = _table(lines, max_rows).rows
                width = max((len(row.cells) for row in rows), default=0)
                padded = [RosterRow(row.number, row.cells + ("",) * (width - len(row.cells))) for row in rows]
                tables.append(RosterTable(padded, sheet.title))
    except ExgenError:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file
        raise ExgenError("is damaged, or is not an xlsx workbook", SAVE_AGAIN) from error
    return tables


def _shown(value: object, number_format: str | None) -> str:
    """A cell's text. A whole number follows a format made of zeros: 731204 in `0000-0000` is 0073-1204."""
    if not isinstance(value, int | float) or value % 1:
        return "" if value is None else str(value)
    if value >= 10**15:
        return f"{value:.5E}"  # a spreadsheet keeps 15 digits, so the rest are already lost
    pieces = re.findall(r'"[^"]*"|\\.|.', (number_format or "").partition(";")[0])
    if "0" not in pieces or any(len(piece) == 1 and piece not in "0-/ " for piece in pieces):
        return str(int(value))
    digits = str(int(value)).zfill(pieces.count("0"))
    first = len(digits) - pieces.count("0") + 1  # the first zero takes any extra digits
    groups = iter([digits[:first], *digits[first:]])
    return "".join(next(groups) if piece == "0" else piece.strip('"\\') for piece in pieces)
