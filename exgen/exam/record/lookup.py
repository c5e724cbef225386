"""Finding the key of a paper by its code or its student, and an exam's record after a rename."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from exgen.errors import ExgenError, suggest
from exgen.exam.file.load import Exam
from exgen.exam.paper.documents import Key, read_code
from exgen.exam.record.recipients import Recipient, holder_of
from exgen.exam.record.slots import RecipientHistory, RecordIndex
from exgen.exam.record.store import SUFFIX, Record
from exgen.words import Words


def find_key(exam: Path, wanted: str, words: Words) -> Key:
    """By the code on a paper, or by the ID or name of a student whose papers all have the same key."""
    record = Record(exam)
    file = str(record.folder)
    if not record.papers.is_dir():
        orphans = [orphan.folder.name for orphan in _orphans(exam)]
        renamed = f" If the file was renamed, rename {' or '.join(orphans)} to match." * bool(orphans)
        raise ExgenError(
            "this exam has no record", f"Build it first, or put its record beside it.{renamed}", file
        )
    if record.has(code := read_code(wanted)):
        return record.paper(code).key_to_print(words)
    issue = _issue_to(record.read(), wanted, file)
    if not issue or not issue.codes:
        raise ExgenError(f"no paper has the code '{wanted}'", suggest(wanted, record.codes()), file)
    *earlier, latest = map(record.paper, issue.codes)
    if any(paper.marks() != latest.marks() for paper in earlier):  # only the paper says which one they sat
        raise ExgenError(
            f"{wanted} has had {len(issue.codes)} papers, from first to latest: {', '.join(issue.codes)}",
            "Their keys differ, so give the code that is printed on the paper.",
            file,
        )
    return latest.key_to_print(words)


def _issue_to(state: RecordIndex, student: str, file: str) -> RecipientHistory | None:
    for key in (Recipient(student).key, student.casefold()):  # the second is a key such as "version 3"
        if key in state.holders:
            return state.holders[key]
    named = {
        key: mine for key, mine in state.holders.items() if mine.name.casefold() == student.casefold() != ""
    }
    if len(named) > 1:
        listed = ", ".join(holder_of(key).id for key in named)
        raise ExgenError(f"several students are called {student}", f"Give an ID: {listed}.", file)
    return next(iter(named.values()), None)


def refuse_renamed(exam: Exam) -> None:
    """An exam with no record must not start new papers while what looks like its record lies beside it."""
    own = Record(exam.path)
    if own.index.exists():
        return
    for orphan in _orphans(exam.path):
        if _looks_like(orphan, exam):
            old, new = orphan.folder.name, own.folder.name
            first = f"Delete the empty {new}, then rename" if own.folder.exists() else "Rename"
            raise ExgenError(
                f"this exam has no record, but {old} lies beside it with the same questions and no exam file",
                f"{first} {old} to {new} to keep its papers. If this is a new exam, move {old} to another folder.",
                str(exam.path),
            )


def _orphans(exam: Path) -> Iterator[Record]:
    """The records beside an exam file whose own file has gone."""
    stems = {
        path.stem
        for path in exam.parent.glob("*")
        if path.is_file() and path.suffix in (".toml", exam.suffix)
    }
    for folder in sorted(exam.parent.glob(f"*{SUFFIX}")):
        if folder.stem not in stems and (record := Record(folder)).index.is_file():
            yield record


def _looks_like(record: Record, exam: Exam) -> bool:
    """Whether it shares a question with the exam. Format 1 knows questions only by their titles."""
    titles = {source.printed_title for source in exam.sources}
    ids = {source.question.id for source in exam.sources}
    with suppress(ExgenError):  # a damaged record of another exam is no reason to stop
        state = record.read()
        if ids & {practised.id for practised in state.practice}:
            return True
        latest = [issue.codes[-1] for issue in state.holders.values() if issue.codes][-1:]
        for paper in map(record.paper, latest):
            issued = {question.identity.id for question in paper.questions if question}
            return bool(ids & issued or titles & {item.problem.title for item in paper.key.paper.items})
    return False
