"""Finding and opening questions, from a path or from the bank."""

from functools import cached_property
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from exgen.errors import ExgenError, located, suggest
from exgen.files import TEMPLATES, parse_toml, read_text, title_from
from exgen.question.misplaced_keys import refuse_strays
from exgen.question.schema import QuestionFile

_DIGEST_LENGTH = 16


class Question(Struct, frozen=True, eq=False, dict=True):
    id: str
    file: str  # as errors name it
    source: str
    content: QuestionFile

    @property
    def title(self) -> str:
        return self.content.title or title_from(self.id)

    @cached_property
    def digest(self) -> str:
        return sha256(self.source.encode()).hexdigest()[:_DIGEST_LENGTH]

    @property
    def words(self) -> str:
        """What a search looks through."""
        content = self.content
        cells = [f"{name} {cell.title}" for name, cell in content.cells.items()]
        return " ".join([self.id, self.title, content.topic, content.text, *content.tags, *cells]).lower()


def parse_question(source: str, file: str | Path = "question.toml") -> Question:
    with located(file):
        content = parse_toml(source, QuestionFile, refuse_strays)
    return Question(content.id or Path(file).stem, str(file), source, content)


def shipped(kind: str) -> dict[str, Path]:
    """The bank's "questions" or "topics" by id."""
    return {path.stem: path for path in sorted((TEMPLATES / kind).rglob("*.toml"))}


def find_file(reference: str | Path, kind: str, folder: Path | None = None) -> Path:
    """The file that a path or a bank id means. With `folder`, the reference came from a file and must stay there."""
    path = (folder or Path()) / reference
    if folder is not None and not path.resolve().is_relative_to(folder.resolve()):
        raise ExgenError(f"'{reference}' lies outside this file's folder", "Copy it into the folder.")
    if path.is_file():
        return path
    bank = shipped(kind)
    if str(reference) in bank:
        return bank[str(reference)]
    if path.name and path.with_name(f"{path.name}.toml").is_file():
        return find_file(f"{reference}.toml", kind, folder)
    nearby = [
        str(Path(reference).with_name(file.name)) for file in sorted(path.parent.glob("*.toml")) if path.name
    ]
    raise ExgenError(
        f"'{reference}' is neither a file nor one of the bank's {kind}",
        suggest(str(reference), [*nearby, *bank]),
    )


def load_question(reference: str | Path, folder: Path | None = None) -> Question:
    path = find_file(reference, "questions", folder)
    return parse_question(read_text(path), path)
