"""An exam file, checked and with its questions opened."""

from dataclasses import dataclass
from pathlib import Path

from exgen.document import Block
from exgen.errors import ExgenError, located, suggest
from exgen.exam.file.cover import Cover, read_cover
from exgen.exam.file.entries import Choices, EntryReader, ExamQuestion, KeptCells, millimetres
from exgen.exam.file.logo import Logo, read_logo
from exgen.exam.file.schema import ExamFile, QuestionEntry, SectionEntry
from exgen.files import parse_toml, read_text
from exgen.markup.prose import parse_prose
from exgen.words import Words

MAX_QUESTIONS = 200


@dataclass(frozen=True, eq=False)
class PickGroup:
    """Each student gets `pick` of the choices."""

    choices: Choices
    pick: int = 1

    @property
    def questions(self) -> list[ExamQuestion]:
        return [one for cells in self.choices for one in cells]


@dataclass(frozen=True)
class ExamSection:
    """A section, or with no heading the questions outside any."""

    heading: str
    intro: tuple[Block, ...]
    shuffle: bool
    groups: tuple[PickGroup, ...]


@dataclass(frozen=True)
class Exam:
    path: Path
    content: ExamFile
    cover: Cover
    logo: Logo | None
    sections: tuple[ExamSection, ...]
    words: Words

    @property
    def groups(self) -> list[PickGroup]:
        return [group for section in self.sections for group in section.groups]

    @property
    def questions(self) -> list[ExamQuestion]:
        return [one for group in self.groups for one in group.questions]

    @property
    def roster(self) -> Path | None:
        with located(self.path, "roster"):
            return _beside(self.path, self.content.roster) if self.content.roster else None


def load_exam(path: Path, words: Words, text: str | None = None, kept_cells: KeptCells | None = None) -> Exam:
    """`text` stands in for the file's content."""
    with located(path):
        content = parse_toml(read_text(path) if text is None else text, ExamFile)
        if content.space is not None:
            millimetres(content.space)
        with located(path, "logo"):
            logo = read_logo(_beside(path, content.logo)) if content.logo else None
        return Exam(
            path,
            content,
            read_cover(content, path, words),
            logo,
            _sections(content, path, words, kept_cells),
            words,
        )


def _beside(exam: Path, name: str) -> Path:
    path = exam.parent / name
    try:
        inside, found = path.resolve().is_relative_to(exam.parent.resolve()), path.is_file()
    except (OSError, ValueError):
        inside, found = True, False
    if not inside:
        raise ExgenError(f"'{name}' lies outside this file's folder", "Copy it into the folder.")
    if not found:
        raise ExgenError(
            f"there is no file '{name}'", suggest(name, sorted(p.name for p in exam.parent.iterdir()))
        )
    return path


def _sections(
    content: ExamFile, path: Path, words: Words, kept_cells: KeptCells | None
) -> tuple[ExamSection, ...]:
    reader = EntryReader(content, path.parent, words, kept_cells)
    listed = [("", SectionEntry(title="", question=content.question))] if content.question else []
    listed += [(f"section[{number}].", section) for number, section in enumerate(content.section, 1)]
    if not listed:
        raise ExgenError("the exam has no questions", 'Add [[question]] and under it use = "logistic-step".')
    sections, count = [], 0
    for prefix, section in listed:
        if not section.question:
            raise ExgenError(
                "the section has no questions", "Head each of them [[section.question]].", field=prefix[:-1]
            )
        groups = []
        for number, entry in enumerate(section.question, 1):
            field = f"{prefix}question[{number}]"
            groups += (added := _groups(reader, entry, field))
            if (count := count + sum(len(group.questions) for group in added)) > MAX_QUESTIONS:
                raise ExgenError(
                    f"the exam draws on over {MAX_QUESTIONS} questions", "Split it.", field=field
                )
        with located(path, f"{prefix}text"):
            intro = parse_prose(section.text)
        shuffle = content.shuffle if section.shuffle is None else section.shuffle
        sections.append(ExamSection(section.title.strip(), intro, shuffle, tuple(groups)))
    return tuple(sections)


def _groups(reader: EntryReader, entry: QuestionEntry, field: str) -> list[PickGroup]:
    try:
        if "decimal" in entry.conventions:
            raise ExgenError(
                "a paper has one decimal sign",
                "Move decimal to the exam's [conventions].",
                field="conventions",
            )
        return [PickGroup(choices, entry.pick or 1) for choices in reader.read(entry, field)]
    except ExgenError as error:
        if not error.file:
            error.field = f"{field}.{error.field}".rstrip(".")
        raise
