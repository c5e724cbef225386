"""Saving generated files without losing a user's work: a file that is not as exgen wrote it is kept."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from hashlib import sha256
from itertools import count
from pathlib import Path

import msgspec

from exgen.errors import ExgenError
from exgen.files import write_errors, write_files

WRITTEN_LIST = ".exgen-written.json"  # in each folder: the digest of every file saved there, by name
DIGEST_LENGTH = 24


class Saved(list[Path]):
    """The paths that were written, and a note for each of the user's files that had to make way."""

    def __init__(self, paths: Iterable[Path], notes: Iterable[str]) -> None:
        super().__init__(paths)
        self.notes = tuple(notes)


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:DIGEST_LENGTH]


def file_digest(path: Path) -> str:
    return digest(path.read_bytes())


def yours_name(path: Path, *other_folders: Path) -> str:
    """The first of NAME.yours.EXT, NAME.yours2.EXT, … that is free beside the file and in the other folders."""
    folders = (path.parent, *other_folders)
    names = (f"{path.stem}.yours{number if number > 1 else ''}{path.suffix}" for number in count(1))
    return next(name for name in names if not any(os.path.lexists(folder / name) for folder in folders))


def kept_note(path: Path, name: str) -> str:
    return f"{path} was not as exgen wrote it, so it is kept as {name}."


def save_files(folder: Path, files: Mapping[str, bytes]) -> Saved:
    """Write the files into a folder. If that fails, the user's files get their names back."""
    digests = {name: digest(content) for name, content in files.items()}
    notes = []
    with write_errors(folder), ExitStack() as undo:
        written = _read_list(folder)
        for name in files:
            path = folder / name
            if _is_yours(path, ours={digests[name], written.get(name)}):
                kept = path.rename(folder / yours_name(path))
                undo.callback(kept.replace, path)
                notes.append(kept_note(path, kept.name))
        listed = msgspec.json.encode(written | digests, order="deterministic")
        write_files(folder, {**files, WRITTEN_LIST: listed})
        undo.pop_all()
    return Saved((folder / name for name in files), notes)


def save_as(path: Path, files: Mapping[str, bytes]) -> Saved:
    """Write the first file under this very name, and the others beside it."""
    (_, main), *others = files.items()
    return save_files(path.parent, {path.name: main, **dict(others)})


def _read_list(folder: Path) -> dict[str, str]:
    """With no list, or a damaged one, every file counts as the user's, which loses nothing."""
    try:
        written = msgspec.json.decode((folder / WRITTEN_LIST).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return {}
    return {name: written[name] for name in written if os.path.lexists(folder / name)}


def _is_yours(path: Path, ours: set[str | None]) -> bool:
    """Whether replacing what is at this path would lose something."""
    if path.is_dir():
        raise ExgenError("this is a folder, so no file can take its name", "Choose another --out.", str(path))
    if path.is_file() and not path.is_symlink():
        return file_digest(path) not in ours
    return os.path.lexists(path)
