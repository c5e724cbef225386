"""The folder that holds what an exam has issued. docs/records.md has the format."""

import gzip
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from exgen.errors import ExgenError
from exgen.exam.paper.documents import Key
from exgen.exam.record.issued import FORMAT, IssuedPaper, IssuedQuestion
from exgen.exam.record.locks import locked
from exgen.exam.record.slots import RecordIndex
from exgen.files import IGNORE_ALL, write_files

T = TypeVar("T")
SUFFIX = ".record"
_PAPER_SUFFIX = ".json.gz"
_COMPRESSION = 3  # higher levels take twice as long for a tenth less
_RESTORE = "Restore it from a backup. To start again with new papers, move the whole record folder away."


class PaperHead(Struct, frozen=True):
    """A stored paper without its documents and mark schemes, which take most of the time to read."""

    format: int
    slot: int | None = None
    seed: str = ""
    questions: tuple[IssuedQuestion | None, ...] = ()


class _FirstFormat(Struct):
    format: int
    key: Key


class _Versioned(Struct):
    format: int


class Record:
    def __init__(self, exam: Path) -> None:
        self.folder = exam.parent / f"{exam.stem}{SUFFIX}"
        self.papers = self.folder / "papers"
        self.drafts = self.folder / "unfinished"  # where a build puts keys until it has succeeded
        self.index_file = self.folder / "record.json"

    def read(self) -> RecordIndex:
        """A state of format 1 keeps that number until its papers are migrated."""
        if not self.index_file.exists():
            if self.codes():
                raise ExgenError("this file is missing", _RESTORE, str(self.index_file))
            return RecordIndex(FORMAT)
        index = _read(self.index_file, {1: RecordIndex, FORMAT: RecordIndex})
        for history in index.recipients.values() if index.format == 1 else ():
            history.latest = history.codes[-1] if history.codes else ""
        return index

    def codes(self) -> list[str]:
        return sorted({path.name.partition(".")[0] for path in self.papers.glob(f"*{_PAPER_SUFFIX}")})

    def has(self, code: str) -> bool:
        return self._path(code).is_file()

    def head(self, code: str) -> PaperHead:
        return _read(self._path(code), {1: PaperHead, FORMAT: PaperHead})

    def paper(self, code: str) -> IssuedPaper:
        kinds: dict[int, type[IssuedPaper | _FirstFormat]] = {1: _FirstFormat, FORMAT: IssuedPaper}
        stored = _read(self._path(code), kinds)
        if isinstance(stored, IssuedPaper):
            return stored
        unknown = (None,) * len(stored.key.solutions)
        return IssuedPaper(stored.format, stored.key, None, "", unknown, unknown)

    def source(self, name: str) -> str | None:
        """The text of a question file that a key was made from."""
        path = self.folder / "questions" / f"{name}.toml"
        return path.read_bytes().decode() if path.is_file() else None

    def _path(self, code: str) -> Path:
        return self.papers / f"{code}{_PAPER_SUFFIX}"

    @contextmanager
    def building(self) -> Iterator[RecordIndex]:
        """The state, which is saved only by `commit` and `save`."""
        with locked(self.folder, "this exam's record"):
            index = self.read()
            if not (self.folder / ".gitignore").exists():
                write_files(self.folder, IGNORE_ALL)
            shutil.rmtree(self.drafts, ignore_errors=True)
            self.drafts.mkdir()
            try:
                yield index
            finally:
                shutil.rmtree(self.drafts, ignore_errors=True)

    def draft(self, paper: IssuedPaper) -> None:
        data = gzip.compress(msgspec.json.encode(paper), _COMPRESSION, mtime=0)
        (self.drafts / f"{paper.key.paper.code}{_PAPER_SUFFIX}").write_bytes(data)

    def commit(self, index: RecordIndex, files: Mapping[str, str]) -> None:
        """Keep the drafts, with the question files by name. A key that one of them supersedes is kept beside it."""
        self.save(index)
        new = {f"{name}.toml": text.encode() for name, text in files.items() if self.source(name) is None}
        write_files(self.folder / "questions", new)
        self.papers.mkdir(exist_ok=True)
        for draft in sorted(self.drafts.glob(f"*{_PAPER_SUFFIX}")):
            kept = self.papers / draft.name
            if kept.exists() and (old := kept.read_bytes()) != draft.read_bytes():
                code = draft.name.removesuffix(_PAPER_SUFFIX)
                names = (f"{code}.{number}{_PAPER_SUFFIX}" for number in count(1))
                write_files(self.papers, {next(n for n in names if not (self.papers / n).exists()): old})
            draft.replace(kept)

    def save(self, index: RecordIndex) -> None:
        data = msgspec.json.format(msgspec.json.encode(index), indent=1) + b"\n"
        write_files(self.folder, {self.index_file.name: data})


def _read(path: Path, kinds: Mapping[int, type[T]]) -> T:
    """`kinds` has the type for each format."""
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if (found := msgspec.json.decode(data, type=_Versioned).format) not in kinds:
            raise ExgenError(
                f"the record has format {found}, and this exgen reads formats up to {FORMAT}",
                "Upgrade exgen.",
                str(path),
            )
        return msgspec.json.decode(data, type=kinds[found])
    except (OSError, EOFError, zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ExgenError(f"cannot be read ({error})", _RESTORE, str(path)) from None
