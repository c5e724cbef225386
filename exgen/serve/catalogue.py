"""The questions to choose from: the course's own, and the bank's."""

from functools import cache

from msgspec import Struct

from exgen.errors import ExgenError, suggest
from exgen.files import TEMPLATES, read_text, read_toml
from exgen.question.load import Question, parse_question, shipped
from exgen.serve.course_folder import Course, Opened
from exgen.topic.schema import TopicFile


class CatalogueEntry(Struct, frozen=True):
    use: str  # a bank id, or a file's name in the course
    own: bool
    title: str
    topic: str = ""
    difficulty: str = ""
    words: str = ""  # what a search looks through


def entries(course: Course, files: list[str]) -> list[CatalogueEntry]:
    """These questions of the course, broken ones included, then the bank's."""
    own = []
    for name in files:
        try:
            own.append(_entry(name, True, parse_question(course.open(name).text, name)))
        except ExgenError:
            own.append(CatalogueEntry(name, True, name, words=name.lower()))
    return [*own, *_bank()]


@cache
def _bank() -> list[CatalogueEntry]:
    return [
        _entry(use, False, parse_question(read_text(path), path))
        for use, path in shipped("questions").items()
    ]


@cache
def topic_titles() -> dict[str, str]:
    return {topic: read_toml(path, TopicFile).title for topic, path in shipped("topics").items()}


def _entry(use: str, own: bool, question: Question) -> CatalogueEntry:
    content = question.content
    return CatalogueEntry(
        use, own, question.title, content.topic, content.difficulty, f"{use.lower()} {question.words}"
    )


def question_text(course: Course, use: str) -> str:
    """The text of a question of the bank or the course."""
    if use.endswith(".toml"):
        return course.open(use).text
    if use not in (bank := shipped("questions")):
        raise ExgenError(f"the bank has no question '{use}'", suggest(use, bank))
    return read_text(bank[use])


def start_question(course: Course, name: str, use: str | None = None) -> Opened:
    """A new file that holds the starter, or a copy of another question."""
    return course.save(name, question_text(course, use) if use else read_text(TEMPLATES / "starter.toml"))
