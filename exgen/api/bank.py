"""Looking through the bank, and starting a question of one's own."""

from pathlib import Path
from typing import NamedTuple

from exgen.errors import ExgenError, suggest
from exgen.files import TEMPLATES, read_text
from exgen.question.load import find_file, load_question, shipped


class Listing(NamedTuple):
    id: str
    title: str
    cells: list[str]
    topic: str
    tags: list[str]
    difficulty: str


def list_questions(words: str = "", *, topic: str | None = None, tag: str | None = None) -> list[Listing]:
    """The bank's questions that hold every one of the words, in the topic and with the tag."""
    questions = [load_question(path) for path in shipped("questions").values()]
    for wanted, known in (
        (topic, {q.content.topic for q in questions}),
        (tag, {t for q in questions for t in q.content.tags}),
    ):
        if wanted is not None and wanted.lower() not in known:
            raise ExgenError(f"the bank has nothing under '{wanted}'", suggest(wanted, sorted(known)))
    listings = []
    for question in questions:
        content = question.content
        chosen = (topic is None or topic.lower() == content.topic) and (
            tag is None or tag.lower() in content.tags
        )
        if chosen and all(word in question.words for word in words.lower().split()):
            listings.append(
                Listing(
                    question.id,
                    question.title,
                    list(content.cells),
                    content.topic,
                    list(content.tags),
                    content.difficulty,
                )
            )
    return listings


def list_topics() -> list[str]:
    return list(shipped("topics"))


def new(path: str | Path | None = None, *, source: str | None = None) -> Path:
    """Write a starter question, or a copy of the bank's question `source`. An existing file is never replaced."""
    original = find_file(source, "questions") if source else TEMPLATES / "starter.toml"
    target = Path(path or (f"my-{original.stem}" if source else "my-question"))
    target = target if target.suffix == ".toml" else target.with_name(f"{target.name}.toml")
    text = read_text(original)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.touch(exist_ok=False)
        try:
            target.write_text(text, encoding="utf-8")
        except OSError:
            target.unlink()
            raise
    except OSError as error:
        raise ExgenError(
            f"cannot be created ({error.strerror})", "Choose another name or place.", str(target)
        ) from None
    return target
