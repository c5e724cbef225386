"""Questions as someone browsing or writing them sees them: a catalogue, and previews of unsaved text."""

from functools import cache

from msgspec import Struct

from exgen.api.solving import solve
from exgen.errors import ExgenError, suggest
from exgen.files import TEMPLATES, read_text, read_toml
from exgen.question.load import Question, parse_question, shipped
from exgen.question.schema import AnswerKind, Form, QuestionFile
from exgen.serve.course import Course, Opened, within_limit
from exgen.serve.positions import line_of
from exgen.topic.schema import TopicFile


class CatalogueEntry(Struct, frozen=True):
    use: str  # a bank id, or a file's name in the course
    own: bool
    title: str
    topic: str = ""
    difficulty: str = ""
    words: str = ""  # what a search looks through


class ErrorInfo(Struct, frozen=True):
    """An error, with its line if it lies in the text at hand."""

    cause: str
    remedy: str
    file: str
    field: str
    line: int | None = None

    @classmethod
    def of(cls, error: ExgenError, course: Course, line: int | None = None) -> "ErrorInfo":
        return cls(error.cause, error.remedy, course.name(error.file), error.field, line)


class QuestionPreview(Struct, frozen=True):
    """A page of HTML, or else the trouble."""

    html: str | None
    trouble: ErrorInfo | None = None
    cells: dict[str, str] | None = None  # their titles; None if the file could not be read
    cell: str | None = None
    notes: tuple[str, ...] = ()


def catalogue(course: Course, files: list[str]) -> list[CatalogueEntry]:
    """These questions of the course, broken ones included, then the bank's."""
    cards = []
    for name in files:
        try:
            cards.append(_card(name, True, parse_question(course.open(name).text, name)))
        except ExgenError:
            cards.append(CatalogueEntry(name, True, name, words=name.lower()))
    return [*cards, *_bank()]


@cache
def _bank() -> list[CatalogueEntry]:
    return [
        _card(use, False, parse_question(read_text(path), path)) for use, path in shipped("questions").items()
    ]


@cache
def topic_titles() -> dict[str, str]:
    return {topic: read_toml(path, TopicFile).title for topic, path in shipped("topics").items()}


def _card(use: str, own: bool, question: Question) -> CatalogueEntry:
    content = question.content
    return CatalogueEntry(
        use, own, question.title, content.topic, content.difficulty, f"{use.lower()} {question.words}"
    )


def source(course: Course, use: str) -> str:
    """The text of a question of the bank or the course."""
    if use.endswith(".toml"):
        return course.open(use).text
    if use not in (bank := shipped("questions")):
        raise ExgenError(f"the bank has no question '{use}'", suggest(use, bank))
    return read_text(bank[use])


def start_question(course: Course, name: str, use: str | None = None) -> Opened:
    """A new file that holds the starter, or a copy of another question."""
    return course.save(name, source(course, use) if use else read_text(TEMPLATES / "starter.toml"))


def show(
    course: Course,
    use: str,
    text: str | None = None,
    *,
    cell: str | None = None,
    seed: int = 0,
    form: Form | None = None,
    answer: AnswerKind | None = None,
) -> QuestionPreview:
    """A variant with its solution. `text` stands in for the file's, and a cell that it lacks is left out."""
    text = source(course, use) if text is None else within_limit(text)
    cells = None
    try:
        question = parse_question(text, use)
        cells = {name: overlay.title for name, overlay in question.content.cells.items()}
        cell = cell if cell in cells else None
        result = solve(question, cell=cell, seed=seed, form=form, answer=answer)
        return QuestionPreview(result.text("html"), None, cells, cell, result.notes)
    except ExgenError as error:
        return QuestionPreview(
            None, ErrorInfo.of(error, course, line_of(error, text, QuestionFile, cell)), cells, cell
        )
