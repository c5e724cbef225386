"""Whom the papers are for, and what their files are called."""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from exgen.errors import ExgenError, suggest
from exgen.exam.roster import Student

MERGED = "all-papers"
_MOST_BYTES = 60  # of an ID or a name in a file's name, so that its whole path stays short enough for Windows
# Names that Windows refuses, or that a build uses for other files.
_RESERVED = re.compile(
    rf"(con|prn|aux|nul|com\d|lpt\d|logo|{MERGED}(-\d+)?|version-\d+|.*-figure-\d+)$", re.I
)


class Recipient(NamedTuple):
    """A student, or a numbered version that has none."""

    id: str  # as the roster knows the student
    name: str = ""
    version: int = 0
    slot: int = 0

    @property
    def record_id(self) -> str:
        """As the record knows the recipient."""
        return f"version {self.version}" if self.version else f"student {self.id}"

    @property
    def printed_id(self) -> str:
        return "" if self.id == self.name else self.id

    @property
    def typed(self) -> str:
        """As --redraw takes the recipient."""
        return shlex.quote(self.id or str(self.version))

    def __str__(self) -> str:
        if self.version:
            return f"version {self.version}"
        return f"{self.name} ({self.id})" if self.name and self.printed_id else self.id


def recipient_of(record_id: str, name: str = "") -> Recipient:
    """The recipient that a record knows by this ID."""
    kind, _, rest = record_id.partition(" ")
    return Recipient("", version=int(rest)) if kind == "version" else Recipient(rest, name)


def recipients_for(students: Sequence[Student], versions: int) -> list[Recipient]:
    named = [Recipient(student.id, student.name) for student in students]
    return named + [Recipient("", version=number) for number in range(1, versions + 1)]


def find_recipient(wanted: str, among: Sequence[Recipient]) -> Recipient:
    """By ID, else by name, else by the number of a version."""
    for found in (
        [recipient for recipient in among if recipient.id == wanted and not recipient.version],
        [
            recipient
            for recipient in among
            if recipient.name.casefold() == wanted.casefold() and recipient.name
        ],
        [
            recipient
            for recipient in among
            if wanted in (str(recipient.version), recipient.record_id) and recipient.version
        ],
    ):
        if len(found) > 1:
            listed = ", ".join(recipient.id for recipient in found)
            raise ExgenError(
                f"several students are called {wanted}", f"Give an ID: {listed}.", field="--redraw"
            )
        if found:
            return found[0]
    remedy = suggest(wanted, [recipient.id or str(recipient.version) for recipient in among])
    raise ExgenError(f"nobody in this build is '{wanted}'", remedy, field="--redraw")


def stems(among: Sequence[Recipient]) -> list[str]:
    """File names that are safe, and distinct, on every system. At a clash the earlier slot keeps the plain name."""
    taken: set[str] = set()
    found = {}
    for recipient in sorted(among, key=lambda recipient: recipient.slot):
        stem = "-".join(filter(None, (_slug(recipient.printed_id), _slug(recipient.name)))) or "student"
        if recipient.version:
            stem = f"version-{recipient.version:03}"
        while _folded(stem) in taken or (not recipient.version and _RESERVED.match(stem)):
            stem += f"_{recipient.slot + 1}"
        taken.add(_folded(stem))
        found[recipient] = stem
    return [found[recipient] for recipient in among]


def _slug(text: str) -> str:
    kept = (
        char if unicodedata.category(char)[0] in "LMN" else " " for char in unicodedata.normalize("NFC", text)
    )
    return "-".join("".join(kept).split()).encode()[:_MOST_BYTES].decode(errors="ignore").rstrip("-")


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFKD", stem).casefold()
