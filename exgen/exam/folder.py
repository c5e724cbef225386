"""The output folder. A build is written beside it and swapped in whole, with the user's own files carried over."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from exgen.errors import ExgenError
from exgen.exam.locks import locked
from exgen.files import write_files
from exgen.saving import file_digest, kept_note, yours_name

SIDES = ("staff", "student")


class Manifest(Struct):
    exam: str  # its path from the folder, which survives moving the two together
    edition: str = ""  # a digest of every key
    formats: dict[str, str] = {}  # by file
    digests: dict[str, list[str]] = {}  # by file; two while a swap is under way


class Folder:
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

    def publish(self, formats: Mapping[str, str], edition: str) -> list[str]:
        """Swap in the new files, given with their formats. Returns notes."""
        before = self.manifest()
        after = Manifest(
            self.exam, edition, dict(formats), {name: [file_digest(self.new / name)] for name in formats}
        )
        notes = self._carry_over(before, after)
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

    def _carry_over(self, before: Manifest, after: Manifest) -> list[str]:
        """Keep what exgen did not write, and its files in other formats if they still show the same papers."""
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
                if before.edition != after.edition:
                    stale.add(format)
                    continue
                after.formats[name], after.digests[name] = format, [digest]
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


def _link(path: Path, target: Path) -> None:
    try:
        os.link(path, target, follow_symlinks=False)
    except (OSError, NotImplementedError):  # memory sticks and some shares have no hard links
        shutil.copy2(path, target, follow_symlinks=False)
