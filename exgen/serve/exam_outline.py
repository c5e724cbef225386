"""An exam file as the page outlines it, for someone who is composing it."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path, PurePosixPath
from typing import Any

import tomlkit
from msgspec import Struct, structs

from exgen.errors import ExgenError
from exgen.exam.file.load import load_exam
from exgen.exam.file.schema import ExamFile, QuestionEntry
from exgen.exam.roster import read_roster
from exgen.files import parse_toml, title_from
from exgen.question import conventions
from exgen.question.load import load_question
from exgen.render.html import HtmlWriter
from exgen.serve.course_folder import Course, Opened, within_limit
from exgen.serve.error_info import ErrorInfo
from exgen.serve.toml_positions import Address, field_name, line_of
from exgen.words import BUILT_IN_WORDS


class OutlineRow(Struct, frozen=True):
    at: Address
    entry: QuestionEntry
    title: str
    cells: dict[str, str]  # their titles
    worth: Decimal | None  # unknown while the exam has a fault
    at_fault: bool


class Outline(Struct, frozen=True):
    """With no settings, the text does not have the shape of an exam file."""

    settings: dict[str, Any] | None = None
    # The questions outside any section, then each section, with their titles.
    runs: tuple[tuple[str | None, list[OutlineRow]], ...] = ()
    trouble: ErrorInfo | None = None
    points: Decimal | None = None
    students: int | None = None
    skipped: tuple[str, ...] = ()  # rows of the roster


def start_exam(course: Course, name: str) -> Opened:
    return course.save(name, tomlkit.dumps({"title": title_from(PurePosixPath(name).stem)}))


def beside(exam: str, use: str) -> str:
    """How an exam file refers to a file of the course. A bank id stays as it is."""
    return posixpath.relpath(f"/{use}", f"/{posixpath.dirname(exam)}") if PurePosixPath(use).suffix else use


def outline(course: Course, name: str, text: str) -> Outline:
    path, content, found = course.path(name), None, Outline()
    worth: defaultdict[str, Decimal] = defaultdict(Decimal)
    try:
        content = parse_toml(within_limit(text), ExamFile)
        if content.question or content.section:
            exam = load_exam(path, BUILT_IN_WORDS, text)
            for group in exam.groups:
                worth[group.questions[0].field] += group.questions[0].points * group.pick
            found = Outline(points=sum(worth.values(), Decimal()))
            if exam.roster:
                roster = read_roster(exam.roster)
                found = structs.replace(
                    found, students=len(roster.students), skipped=tuple(map(str, roster.skipped))
                )
    except ExgenError as error:
        found = structs.replace(found, trouble=exam_error(error, course, name, text))
    if content is None:
        return found
    lists: list[tuple[str | None, Address, tuple[QuestionEntry, ...]]] = [(None, (), content.question)]
    lists += [(one.title, ("section", n), one.question) for n, one in enumerate(content.section)]
    runs = tuple(
        (
            title,
            [_row((*at, "question", n), one, path, worth, found.trouble) for n, one in enumerate(entries)],
        )
        for title, at, entries in lists
    )
    settings = {
        key: value for key, value in structs.asdict(content).items() if key not in ("question", "section")
    }
    return structs.replace(found, settings=settings, runs=runs)


def exam_error(error: ExgenError, course: Course, name: str, text: str) -> ErrorInfo:
    here = course.name(error.file) in ("", name)
    return ErrorInfo.of(error, course, line_of(error, text, ExamFile) if here else None)


def _row(
    at: Address, entry: QuestionEntry, exam: Path, worth: Mapping[str, Decimal], trouble: ErrorInfo | None
) -> OutlineRow:
    field, titles, cells = field_name(at), [], {}
    for use in [entry.use] if isinstance(entry.use, str) else entry.use:
        try:
            question = load_question(use, exam.parent)
            titles.append(question.title)
            cells = {name: cell.title for name, cell in question.content.cells.items()}
        except (ExgenError, OSError, ValueError):  # the exam's error says why
            titles.append(use)
    if len(titles) == 1:
        title = entry.title or titles[0]
    else:
        title, cells = f"{entry.pick or 1} of: {'; '.join(titles)}", {}
    at_fault = bool(trouble and trouble.field.startswith(field))
    return OutlineRow(at, entry, title, cells, worth.get(field), at_fault)


def convention_choices() -> dict[str, list[tuple[str, str]]]:
    """What each option of each convention says, in HTML. The first option is the default."""
    writer = HtmlWriter(BUILT_IN_WORDS, "", False)

    def says(convention: str, option: str) -> str:
        sentence = conventions.sentence(convention, option)
        return writer.text(sentence.text(BUILT_IN_WORDS)) if sentence else ""

    return {
        convention: [(name, says(convention, name)) for name in options]
        for convention, options in conventions.catalogue().items()
    }
