"""The output folder. A build is written beside it and swapped in whole, with the user's own files carried over."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from exgen.errors import ExgenError
from exgen.exam.record.locks import locked
from exgen.files import IGNORE_ALL, write_files
from exgen.render import WRITERS
from exgen.saving import file_digest, kept_note, yours_name

SIDES = ("staff", "student")
EXPORTS = ("moodle", "canvas", "practice")  # the formats whose files do not depend on who has which paper


class BuildContents(NamedTuple):
    """What one build has written."""

    formats: Mapping[str, str]  # by file
    edition: str | None  # a digest of every key; None for a build that leaves the papers as they are
    questions: str  # a digest of the exam's questions


class Manifest(Struct):
    exam: str  # its path from the folder, which survives moving the two together
    edition: str = ""  # a digest of every key
    formats: dict[str, str] = {}  # by file
    digests: dict[str, list[str]] = {}  # by file; two while a swap is under way
    questions: dict[str, str] = {}  # by format, the digest of the questions that it was built from


def write_into(root: Path, folder: str, files: Mapping[str, bytes], format: str) -> dict[str, str]:
    """Returns the format of each file, by its path from the root."""
    (root / folder).mkdir(exist_ok=True)
    for name, content in files.items():
        (root / folder / name).write_bytes(content)
    return {f"{folder}/{name}": format for name in files}


class OutputFolder:
    def __init__(self, out: Path, exam: Path) -> None:
        self.out, self.own = out, out / ".exgen"
        self.new, self.old = self.own / "new", self.own / "old"
        try:
            self.exam = Path(os.path.relpath(exam.resolve(), out.resolve())).as_posix()
        except ValueError:  # on another drive
            self.exam = exam.resolve().as_posix()

    def manifest(self) -> Manifest:
        """Refuses a folder that can't take this exam."""
        for path in (self.out, *(self.out / side for side in SIDES)):
            if (path.exists() and not path.is_dir()) or (path != self.out and path.is_symlink()):
                raise ExgenError("this is not a plain folder", "Choose another --out.", str(path))
        if not (path := self.own / "manifest.json").exists():
            if (self.out / "staff/exam.json").exists():
                raise ExgenError(
                    "this folder holds an exam, but not the list of its files",
                    "Choose another --out.",
                    str(self.out),
                )
            return Manifest(self.exam)
        try:
            found = msgspec.json.decode(path.read_bytes(), type=Manifest)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise ExgenError("this list of files is damaged", "Choose another --out.", str(path)) from None
        if found.exam != self.exam:
            raise ExgenError(
                f"this folder holds another exam, {os.path.normpath(self.out / found.exam)}",
                "Choose another --out, or move this folder away.",
                str(self.out),
            )
        return found

    @contextmanager
    def building(self) -> Iterator[Path]:
        """The folder to write into."""
        with locked(self.own, "this output folder"):
            self.manifest()
            self._tidy()
            try:
                for side in SIDES:
                    (self.new / side).mkdir(parents=True)
                for private in (self.own, self.new / "staff"):
                    write_files(private, IGNORE_ALL)
                yield self.new
            finally:
                self._tidy()

    def _tidy(self) -> None:
        """Undo a swap that stopped halfway, and clear up. A swap is over once `new` is empty."""
        if self.old.is_dir() and any((self.new / side).exists() for side in SIDES):
            for side in SIDES:
                if (self.out / side).exists() and not (self.new / side).exists():
                    (self.out / side).rename(self.new / side)
                if (self.old / side).exists() and not (self.out / side).exists():
                    (self.old / side).rename(self.out / side)
        # In this order, so that being killed here never looks like half a swap.
        for folder in (self.old, self.new):
            if folder.exists():
                shutil.rmtree(folder)

    def publish(self, contents: BuildContents) -> list[str]:
        """Swap in the new files. Returns notes."""
        before, ignore_files = self.manifest(), [f"staff/{name}" for name in IGNORE_ALL]
        after = Manifest(
            self.exam,
            before.edition if contents.edition is None else contents.edition,
            dict(contents.formats),
            {name: [file_digest(self.new / name)] for name in (*contents.formats, *ignore_files)},
            dict.fromkeys(contents.formats.values(), contents.questions),
        )
        notes = self._carry_over(before, after, _outdated(before, after, contents.questions))
        papers_from = {questions for format, questions in after.questions.items() if format in WRITERS}
        if contents.edition is None and papers_from - {"", contents.questions}:
            notes.append(
                f"The papers and keys in {self.out} are from before the last edit. Build them again."
            )
        both = {
            name: [*before.digests.get(name, []), *after.digests.get(name, [])]
            for name in before.digests | after.digests
        }
        self._save(Manifest(self.exam, "", {}, both))
        self.old.mkdir()
        for side in SIDES:
            if (self.out / side).exists():
                (self.out / side).rename(self.old / side)
            (self.new / side).rename(self.out / side)
        self._save(after)
        return notes

    def _carry_over(self, before: Manifest, after: Manifest, outdated: set[str]) -> list[str]:
        """Keep what exgen did not write, and its files in other formats unless those are `outdated`."""
        notes, rebuilt, stale = [], set(after.formats.values()), set()
        ours = {parent for name in before.digests for parent in Path(name).parents}
        for path in sorted(path for side in SIDES for path in (self.out / side).rglob("*")):
            relative = path.relative_to(self.out)
            name, target = relative.as_posix(), self.new / relative
            if path.is_dir() and not path.is_symlink():
                if relative not in ours:
                    target.mkdir(parents=True, exist_ok=True)
                continue
            digest = (
                file_digest(path) if path.is_file() and (name in before.digests or target.exists()) else ""
            )
            if digest in after.digests.get(name, ()):
                continue
            if digest in before.digests.get(name, ()):
                format = before.formats.get(name)
                if format is None or format in rebuilt or name in after.formats:
                    continue
                if format in outdated:
                    stale.add(format)
                    continue
                after.formats[name], after.digests[name] = format, [digest]
                after.questions[format] = before.questions.get(format, "")
            elif name in before.digests or target.exists():
                target = target.with_name(yours_name(path, target.parent))
                notes.append(kept_note(path, target.name))
            target.parent.mkdir(parents=True, exist_ok=True)
            _link(path, target)
        if stale:
            notes.append(f"The earlier {', '.join(sorted(stale))} files were out of date, and are removed.")
        return notes

    def _save(self, manifest: Manifest) -> None:
        write_files(self.own, {"manifest.json": msgspec.json.encode(manifest, order="deterministic")})


def _outdated(before: Manifest, after: Manifest, questions: str) -> set[str]:
    """An export lasts as long as the questions stay the same, and any other format as long as the papers do."""
    return {
        format
        for format in before.formats.values()
        if (
            before.questions.get(format) != questions
            if format in EXPORTS
            else before.edition != after.edition
        )
    }


def _link(path: Path, target: Path) -> None:
    try:
        os.link(path, target, follow_symlinks=False)
    except (OSError, NotImplementedError):  # memory sticks and some shares have no hard links
        shutil.copy2(path, target, follow_symlinks=False)
