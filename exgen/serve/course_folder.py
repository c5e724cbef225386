"""A course folder: finding its files, and reading and saving them without ever leaving it."""

import os
import re
import threading
from collections.abc import Iterator
from hashlib import sha256
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec import Struct

from exgen.errors import ExgenError
from exgen.exam.file.schema import ExamFile
from exgen.exam.record.locks import file_errors
from exgen.exam.roster import read_roster
from exgen.files import check_size, read_text, write_files
from exgen.serve.toml_positions import statements

FileKind = Literal["question", "exam", "roster"]
ROSTERS = (".csv", ".tsv", ".xlsx")
MAX_FOLDERS = 2000  # so that starting in a home folder does not hang
MAX_DEPTH = 4
_SKIPPED = re.compile(r"\..*|.*\.record|output|node_modules|site-packages|__pycache__")


class Conflict(ExgenError):
    """Writing would have replaced something that the writer has not seen."""


class Opened(Struct, frozen=True):
    name: str
    text: str
    stamp: str  # changes whenever the text does


class Course:
    """Files go by their path from the folder, with forward slashes."""

    def __init__(self, folder: str | Path) -> None:
        self.root = Path(folder).resolve()
        self._saving = threading.Lock()
        if not self.root.is_dir():
            raise ExgenError("this is not a folder", "Give your course's folder.", str(folder))

    def inside(self, path: Path) -> Path:
        """The same path, if it stays in the folder with every link followed."""
        try:
            if path.resolve().is_relative_to(self.root):
                return path
        except (OSError, ValueError, RuntimeError):
            pass
        raise ExgenError(f"'{self.name(path)}' lies outside the course folder", "Keep the file itself in it.")

    def path(self, name: str, suffixes: tuple[str, ...] = (".toml",)) -> Path:
        parts = name.split("/")
        if re.search(r'[\x00-\x1f\\:*?"<>|]', name) or not all(
            0 < len(part.encode()) <= 200 for part in parts
        ):
            raise ExgenError(f"'{name[:80]}' cannot be a file's name", "Use letters, digits and hyphens.")
        path = self.inside(self.root / name)
        if any(part.startswith(".") for part in parts) or path.resolve().suffix.lower() not in suffixes:
            remedy = f"Its name must end in {' or '.join(suffixes)}, and not start with a dot."
            raise ExgenError(f"'{name}' is not a file that can be used here", remedy)
        return path

    def name(self, path: str | Path) -> str:
        return Path(path).relative_to(self.root).as_posix() if self.root in Path(path).parents else str(path)

    def files(self) -> dict[FileKind, list[str]]:
        found: dict[FileKind, list[str]] = {"question": [], "exam": [], "roster": []}
        for name in self._names():
            try:
                if name.lower().endswith(ROSTERS) and self.path(name, ROSTERS).is_file():
                    found["roster"].append(name)
                elif name.endswith(".toml") and (kind := _kind(self.open(name).text)):
                    found[kind].append(name)
            except ExgenError:  # a link that leads out, or not a text file
                continue
        return found

    def _names(self) -> Iterator[str]:
        for folder, folders, files in islice(os.walk(self.root), MAX_FOLDERS):
            deep = len(Path(folder).relative_to(self.root).parts) >= MAX_DEPTH
            folders[:] = [] if deep else sorted(name for name in folders if not _SKIPPED.fullmatch(name))
            yield from (self.name(Path(folder, name)) for name in sorted(files))

    def open(self, name: str) -> Opened:
        if not (path := self.path(name)).is_file():
            raise ExgenError("there is no such file", "It may have been moved or deleted.", name)
        return _opened(name, read_text(path))

    def save(self, name: str, text: str, stamp: str | None = None) -> Opened:
        """Replace the file if it still has this stamp. With no stamp, the file must be new."""
        path, text = self.path(name).resolve(), re.sub(r"\r\n?", "\n", text)
        with self._saving, file_errors(Path(name)):
            if stamp is None or not path.exists():
                _create(path, within_limit(text).encode(), name)
                return _opened(name, text)
            if self.open(name).stamp != stamp:
                remedy = "Save yours under another name, or load the one on disk."
                raise Conflict("the file has changed on disk since it was opened", remedy, name)
            if not os.access(path, os.W_OK):
                raise ExgenError("the file is read-only", "Save it under another name.", name)
            ending, mode = "\r\n" if b"\r\n" in path.read_bytes() else "\n", path.stat().st_mode
            _replace(path, within_limit(text.replace("\n", ending)).encode(), name)
            path.chmod(mode)
        return _opened(name, text)

    def add_roster(self, name: str, content: bytes) -> str:
        """Keep a readable roster under this name, or a numbered one if that holds something else."""
        path = self.path(name, ROSTERS)
        with self._saving, file_errors(Path(name)), TemporaryDirectory(prefix=".", dir=self.root) as scratch:
            (trial := Path(scratch, path.name)).write_bytes(content)
            try:
                read_roster(trial)
            except ExgenError as error:
                error.file = name
                raise
            for number in count(1):
                target = self.inside(path.with_stem(f"{path.stem}-{number}") if number > 1 else path)
                if not target.exists():
                    _create(target, content, name)
                if target.is_file() and target.read_bytes() == content:
                    break
        return self.name(target)


def within_limit(text: str) -> str:
    check_size(len(text.encode()))
    return text


def _create(path: Path, content: bytes, name: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise Conflict("there is already a file of this name", "Choose another name.", name) from None
    try:
        _replace(path, content, name)
    except ExgenError:
        path.unlink()
        raise


def _replace(path: Path, content: bytes, name: str) -> None:
    try:
        write_files(path.parent, {path.name: content})
    except ExgenError as error:
        raise ExgenError(error.cause, "Check the folder's permissions and the free space.", name) from None


def _opened(name: str, text: str) -> Opened:
    return Opened(name, text, sha256(text.encode()).hexdigest())


def _kind(text: str) -> FileKind | None:
    """Told by its keys, so that a file with a mistake in it is still listed."""
    keys = {one.address[0] for one in statements(text) if one.address}
    if keys & {"given", "model", "ask"} or not keys:
        return "question"
    if keys <= set(ExamFile.__struct_fields__) or re.search(r"(?m)^use *=", text):
        return "exam"
    return None
