"""Finding an exam's record, even after a rename, and in it the key of a paper by its code or its student."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from exgen.errors import ExgenError, suggest
from exgen.exam.file.load import Exam, load_exam
from exgen.exam.paper.documents import KeyWithForms, read_code
from exgen.exam.record.slots import RecipientHistory, RecordIndex, kept_cells
from exgen.exam.record.store import SUFFIX, Record
from exgen.exam.roster.recipients import Recipient, recipient_of
from exgen.words import Words, load_words


def open_exam(
    path: Path, layouts: Path | None, text: str | None = None, keeps_cells: bool = True
) -> tuple[Exam, RecordIndex]:
    """An exam with the index of its record. With `keeps_cells`, each question stays in its recorded default cell."""
    index = Record(path).read()
    return load_exam(
        path, load_words(layouts), text, partial(kept_cells, index) if keeps_cells else None
    ), index


def find_key(exam: Path, wanted: str, words: Words) -> KeyWithForms:
    """By the code on a paper, or by the ID or name of a student whose papers all have the same key."""
    record = Record(exam)
    file = str(record.folder)
    if not record.papers.is_dir():
        orphans = [orphan.folder.name for orphan in _orphans(exam)]
        renamed = f" If the file was renamed, rename {' or '.join(orphans)} to match." if orphans else ""
        raise ExgenError(
            "this exam has no record", f"Build it first, or put its record beside it.{renamed}", file
        )
    if record.has(code := read_code(wanted)):
        return record.paper(code).key_to_print(words)
    history = _history_of(record.read(), wanted, file)
    if not history or not history.codes:
        raise ExgenError(f"no paper has the code '{wanted}'", suggest(wanted, record.codes()), file)
    *earlier, latest = map(record.paper, history.codes)
    if any(paper.marks() != latest.marks() for paper in earlier):  # only the paper says which one they sat
        raise ExgenError(
            f"{wanted} has had {len(history.codes)} papers, from first to latest: {', '.join(history.codes)}",
            "Their keys differ, so give the code that is printed on the paper.",
            file,
        )
    return latest.key_to_print(words)


def _history_of(index: RecordIndex, student: str, file: str) -> RecipientHistory | None:
    # The second finds a paper with no student, such as "version 3".
    for record_id in (Recipient(student).record_id, student.casefold()):
        if record_id in index.recipients:
            return index.recipients[record_id]
    named = {
        record_id: history
        for record_id, history in index.recipients.items()
        if history.name.casefold() == student.casefold() != ""
    }
    if len(named) > 1:
        listed = ", ".join(recipient_of(record_id).id for record_id in named)
        raise ExgenError(f"several students are called {student}", f"Give an ID: {listed}.", file)
    return next(iter(named.values()), None)


def refuse_renamed(exam: Exam) -> None:
    """An exam with no record must not start new papers while what looks like its record lies beside it."""
    own = Record(exam.path)
    if own.index_file.exists():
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
        if folder.stem not in stems and (record := Record(folder)).index_file.is_file():
            yield record


def _looks_like(record: Record, exam: Exam) -> bool:
    """Whether it shares a question with the exam. Format 1 knows questions only by their titles."""
    titles = {one.printed_title for one in exam.questions}
    ids = {one.question.id for one in exam.questions}
    with suppress(ExgenError):  # a damaged record of another exam is no reason to stop
        index = record.read()
        if ids & {practised.id for practised in index.practice}:
            return True
        latest = [history.codes[-1] for history in index.recipients.values() if history.codes][-1:]
        for paper in map(record.paper, latest):
            issued = {question.identity.id for question in paper.questions if question}
            return bool(ids & issued or titles & {item.problem.title for item in paper.key.paper.items})
    return False
