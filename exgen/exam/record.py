"""What an exam has issued: its secret seed, who has which slot, and every key. docs/records.md has the format."""

import gzip
import re
import secrets
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from exgen.errors import ExgenError, suggest
from exgen.exam.holders import Holder
from exgen.exam.locks import locked
from exgen.exam.paper import Key, read_code
from exgen.files import write_files

T = TypeVar("T")
FORMAT = 1
_SUFFIX = ".json.gz"


class Issue(Struct):
    """One holder's history."""

    slot: int
    name: str = ""
    codes: list[str] = []  # the latest last
    current: bool = False  # whether the last build had this paper


class State(Struct):
    format: int
    seed: str = ""  # the secret one; a seed in the exam file comes first
    slots: int = 0  # how many were ever given out
    holders: dict[str, Issue] = {}


class _Stored(Struct):
    format: int
    key: Key


class _Versioned(Struct):
    format: int


class Record:
    def __init__(self, exam: Path) -> None:
        self.folder = exam.parent / f"{exam.stem}.record"
        self.papers = self.folder / "papers"
        self.drafts = self.folder / "unfinished"  # where a build puts keys until it has succeeded

    def read(self) -> State:
        if (path := self.folder / "record.json").exists():
            return _read(path, State)
        if any(self.papers.glob("*")):
            raise ExgenError("this file is missing", _RESTORE, str(path))
        return State(FORMAT)

    @contextmanager
    def building(self) -> Iterator[State]:
        """The state, which is saved only by `commit`."""
        with locked(self.folder, "this exam's record"):
            state = self.read()
            shutil.rmtree(self.drafts, ignore_errors=True)
            self.drafts.mkdir()
            try:
                yield state
            finally:
                shutil.rmtree(self.drafts, ignore_errors=True)

    def commit(self, state: State) -> None:
        """A key that differs from the one kept under its code, say after a mistake was added, supersedes it."""
        self.save(state)
        self.papers.mkdir(exist_ok=True)
        for draft in sorted(self.drafts.glob(f"*{_SUFFIX}")):
            kept = self.papers / draft.name
            if kept.exists():
                if (old := kept.read_bytes()) == draft.read_bytes():
                    continue
                names = (f"{draft.name.removesuffix(_SUFFIX)}.{number}{_SUFFIX}" for number in count(1))
                write_files(self.papers, {next(n for n in names if not (self.papers / n).exists()): old})
            draft.replace(kept)

    def save(self, state: State) -> None:
        write_files(
            self.folder, {"record.json": msgspec.json.format(msgspec.json.encode(state), indent=1) + b"\n"}
        )

    def draft(self, key: Key) -> str:
        """Returns a digest of the key."""
        data = msgspec.json.encode(_Stored(FORMAT, key))
        (self.drafts / f"{key.paper.code}{_SUFFIX}").write_bytes(gzip.compress(data, 3, mtime=0))
        return sha256(data).hexdigest()

    def same_answers(self, state: State, codes: dict[Holder, str]) -> bool:
        """Whether some papers changed, yet each has the answers and points of the one that it replaces."""

        def answers(code: str) -> list[object]:
            key = _read(self.papers / f"{code}{_SUFFIX}", _Stored).key
            points = [[part.points for part in item.problem.parts] for item in key.paper.items]
            return [points, [[(part.answer, part.accept) for part in one.parts] for one in key.solutions]]

        before = {holder: state.holders[holder.key].codes[-1:] for holder in codes}
        pairs = [(old, code) for holder, code in codes.items() for old in before[holder] if old != code]
        try:
            return bool(pairs) and all(answers(old) == answers(new) for old, new in pairs)
        except ExgenError:  # an old key is lost, which need not stop a new build
            return False

    def key(self, wanted: str) -> Key:
        """By the code on a paper, or by the ID or name of a student who has had only one."""
        if not self.papers.is_dir():
            raise ExgenError(
                "this exam has no record",
                "Build it first, or put its record back beside it.",
                str(self.folder),
            )
        code = read_code(wanted)
        if not (self.papers / f"{code}{_SUFFIX}").is_file():
            issue = _issue_to(self.read(), wanted, str(self.folder))
            if not issue or not issue.codes:
                known = sorted({path.name.partition(".")[0] for path in self.papers.glob(f"*{_SUFFIX}")})
                raise ExgenError(
                    f"no paper has the code '{wanted}'", suggest(wanted, known), str(self.folder)
                )
            if len(issue.codes) > 1:  # only the paper itself says which one the student sat
                raise ExgenError(
                    f"{wanted} has had {len(issue.codes)} papers, from first to latest: {', '.join(issue.codes)}",
                    "Give the code that is printed on the paper.",
                    str(self.folder),
                )
            code = issue.codes[0]
        return _read(self.papers / f"{code}{_SUFFIX}", _Stored).key


def _issue_to(state: State, student: str, file: str) -> Issue | None:
    if issue := state.holders.get(Holder(student).key):
        return issue
    named = {
        key: mine for key, mine in state.holders.items() if mine.name.casefold() == student.casefold() != ""
    }
    if len(named) > 1:
        listed = ", ".join(key.removeprefix("student ") for key in named)
        raise ExgenError(f"several students are called {student}", f"Give an ID: {listed}.", file)
    return next(iter(named.values()), None)


_RESTORE = "Restore it from a backup. To start again with new papers, move the whole record folder away."


def _read(path: Path, kind: type[T]) -> T:
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if (found := msgspec.json.decode(data, type=_Versioned).format) != FORMAT:
            raise ExgenError(
                f"the record has format {found}, and this exgen reads format {FORMAT}",
                "Upgrade exgen.",
                str(path),
            )
        return msgspec.json.decode(data, type=kind)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ExgenError(f"cannot be read ({error})", _RESTORE, str(path)) from None


def secret_seed(state: State) -> str:
    state.seed = state.seed or secrets.token_hex(16)
    return state.seed


def seat(state: State, among: Sequence[Holder], redrawn: Sequence[Holder] = ()) -> list[Holder]:
    """Give each holder a slot. No slot is given out twice, so nobody inherits numbers that another has seen."""
    keys = {holder.key for holder in among}
    dropped = {
        (_without_zeros(key), mine.name): key for key, mine in state.holders.items() if key not in keys
    }
    for holder in among:
        if holder.key not in state.holders and (
            old := dropped.get((_without_zeros(holder.key), holder.name))
        ):
            raise ExgenError(
                f"the roster has {holder}, but the record has {old}",
                "A spreadsheet has changed the leading zeros. Export the roster again, with IDs as text.",
            )
        if (issue := state.holders.get(holder.key)) is None or holder in redrawn:
            state.holders[holder.key] = msgspec.structs.replace(issue or Issue(0), slot=state.slots)
            state.slots += 1
    return [holder._replace(slot=state.holders[holder.key].slot) for holder in among]


def _without_zeros(key: str) -> str:
    return re.sub(r"^student 0+", "student ", key)


def has_class(state: State) -> bool:
    """Whether the last build was for named students."""
    return any(mine.current and key.startswith("student ") for key, mine in state.holders.items())


def issue(state: State, codes: dict[Holder, str]) -> tuple[bool, list[str], list[str], list[str]]:
    """Note what was built. Returns whether anything was before, and whose papers changed, came and went."""
    changed, added, keys = [], [], {holder.key for holder in codes}
    gone = [
        str(Holder(key.removeprefix("student "), mine.name))
        for key, mine in state.holders.items()
        if mine.current and key not in keys
    ]
    rebuilt = any(mine.codes for mine in state.holders.values())
    for holder, code in codes.items():
        mine = state.holders[holder.key]
        if mine.codes and mine.codes[-1] != code:
            changed.append(str(holder))
        elif not mine.current and rebuilt:
            added.append(str(holder))
        mine.name, mine.codes = holder.name, [*(old for old in mine.codes if old != code), code]
    for key, mine in state.holders.items():
        mine.current = key in keys
    return rebuilt, changed, added, gone
