"""A [[question]] of an exam file, read as the questions that a student may get in its place."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from msgspec import Struct, structs

from exgen.errors import ExgenError, suggest
from exgen.exam.file.default_cell import default_cell
from exgen.exam.file.identity import QuestionIdentity, digest
from exgen.exam.file.schema import ExamFile, Length, QuestionEntry
from exgen.question import conventions
from exgen.question.load import Question, load_question
from exgen.question.scenario import Options, Scenario
from exgen.question.schema import Ask
from exgen.scheme import FormName
from exgen.words import Words

MAX_SPACE = 200  # mm, which leaves a page space for the prompt
_MOST_POINTS = 1000
_POINT_UNITS = [Decimal(unit) for unit in ("0.5", "0.25", "0.1", "0.01")]  # the roundest first
_MM = {"mm": 1, "cm": 10, "in": 25.4, "": 10}
_MARKING_KEYS = {"ask", "mistakes", "points", "key", "holds", "why", "why_not", "check", "remark", "forecast"}


@dataclass(frozen=True, eq=False)
class ExamQuestion:
    """One question in one cell."""

    question: Question
    options: dict[str | None, Options]  # by setting, since each may ask its own parts
    occurrence: int
    form: FormName | tuple[FormName, ...] | None
    title: str | None
    space: tuple[float, ...]  # mm for each part; empty to go by the solution
    points: Decimal
    field: str
    use: str  # as the exam file refers to the question
    by_default: bool  # whether the exam file names no cell
    words: Words

    @cached_property
    def identity(self) -> QuestionIdentity:
        return QuestionIdentity(self.question.id, next(iter(self.options.values())).cell, self.occurrence)

    @property
    def name(self) -> str:
        """For staff only."""
        return f"{self.question.id} ({self.identity.cell})" if self.identity.cell else self.question.id

    @property
    def printed_title(self) -> str:
        return self.question.title if self.title is None else self.title

    @cached_property
    def recipe(self) -> str:
        """A digest of all that its keys depend on."""
        return digest(
            self.question.digest, self.options, self.form, self.title, *self.words.changed_sentences
        )

    @cached_property
    def wording(self) -> str:
        """A digest that stays the same through changes to the marking alone."""
        chosen = [replace(options, asks=None) for options in self.options.values()]
        asks = [Scenario(self.question, options, setting).asks for setting, options in self.options.items()]
        return digest(
            _without_marking((self.question.content, asks)), chosen, self.form, *self.words.changed_sentences
        )


def _without_marking(content: object) -> object:
    """Part of a question file, less what only keys show. The exam's own parts stand in for the file's."""
    if isinstance(content, Struct):
        fields = structs.asdict(content).items()
        return {key: _without_marking(value) for key, value in fields if key not in _MARKING_KEYS}
    if isinstance(content, dict):
        return {key: _without_marking(value) for key, value in content.items()}
    return list(map(_without_marking, content)) if isinstance(content, tuple | list) else content


# The questions to pick from, each with the cells that it may come in.
Choices = tuple[tuple[ExamQuestion, ...], ...]
# For a question, the cell that earlier builds took by default, if there is one.
KeptCells = Callable[[Question], Sequence[str | None]]


class EntryReader:
    """Errors have no file, and a field within the entry."""

    def __init__(self, exam: ExamFile, folder: Path, words: Words, kept_cells: KeptCells | None) -> None:
        self.exam, self.folder, self.words, self._kept_cells = exam, folder, words, kept_cells
        self._seen: Counter[tuple[str, str | None]] = Counter()

    def read(self, entry: QuestionEntry, field: str) -> list[Choices]:
        """One set of choices, or one for each cell of a question that is given once per cell."""
        uses = [entry.use] if isinstance(entry.use, str) else entry.use
        questions = list(map(self._load, uses))
        if len({question.id for question in questions}) < len(questions):
            raise ExgenError("two of these questions have the same id", "List each once.", field="use")
        if (entry.pick or 1) > len(questions):
            raise ExgenError(
                f"cannot pick {entry.pick} of {len(questions)}", "List more under use.", field="pick"
            )
        if len(questions) > 1 and entry.pick is None:
            raise ExgenError(
                "a list of questions needs pick",
                "Add pick = 1 to give each student one of them, or give each its own [[question]].",
                field="use",
            )
        choices = tuple(
            tuple(
                self._exam_question(entry, use, question, cell, field)
                for cell in self._cells(entry, question)
            )
            for use, question in zip(uses, questions, strict=True)
        )
        if entry.cell != "any" and any(len(cells) > 1 for cells in choices):
            if len(choices) > 1:
                raise ExgenError("picked questions can't be given once per cell", "Use 'any'.", field="cell")
            return [((one,),) for one in choices[0]]
        _refuse_unequal({one.points: one.name for cells in choices for one in cells})
        return [choices]

    def _load(self, use: str) -> Question:
        try:
            return load_question(use, self.folder)
        except ExgenError as error:
            error.field = error.field if error.file else "use"
            raise
        except (OSError, ValueError):
            raise ExgenError(
                "this cannot be a file's name", "Give a bank id or a path.", field="use"
            ) from None

    def _cells(self, entry: QuestionEntry, question: Question) -> list[str | None]:
        if entry.cell is not None:
            return _named_cells(question, entry.cell)
        for cell in self._kept_cells(question) if self._kept_cells else ():
            if cell is None or cell in question.content.cells:
                return [cell]
        return [default_cell(question, partial(self._options, entry, question))]

    def _options(
        self, entry: QuestionEntry, question: Question, cell: str | None
    ) -> dict[str | None, Options]:
        try:
            conventions.choose(entry.conventions)
        except ExgenError as error:
            raise ExgenError(error.cause, error.remedy, field="conventions") from None
        plain = Options(
            cell, entry.values, self.exam.conventions | entry.conventions, entry.answer, marked=True
        )
        options: dict[str | None, Options] = {}
        for setting in question.content.settings or [None]:
            try:
                own = Scenario(question, plain, setting).asks
            except ExgenError as error:
                if error.field.startswith("--set"):
                    error.file, error.field = "", error.field[2:].replace(" ", ".")
                raise
            if not own:
                raise ExgenError("the question asks nothing", "Add an [[ask]].", question.file)
            asks = _asks(entry, own)
            options[setting] = replace(plain, asks=asks) if asks != own else plain
        return options

    def _exam_question(
        self, entry: QuestionEntry, use: str, question: Question, cell: str | None, field: str
    ) -> ExamQuestion:
        options = self._options(entry, question, cell)
        by_setting = {
            name: chosen.asks or Scenario(question, chosen, name).asks for name, chosen in options.items()
        }
        _refuse_unequal({_total(asks): f"setting {name}" for name, asks in by_setting.items()})
        *_, asks = by_setting.values()
        _each(entry.form, len(asks), "form")
        space = self.exam.space if entry.space is None else entry.space
        spaces = (
            () if space is None else tuple(millimetres(each) for each in _each(space, len(asks), "space"))
        )
        occurrence = self._seen[question.id, cell]
        self._seen[question.id, cell] += 1
        points = _total(asks)
        return ExamQuestion(
            question,
            options,
            occurrence,
            entry.form,
            entry.title,
            spaces,
            points,
            field,
            use,
            entry.cell is None,
            self.words,
        )


def _total(asks: Sequence[Ask]) -> Decimal:
    return sum((ask.points for ask in asks), Decimal())


def _refuse_unequal(worth: dict[Decimal, str]) -> None:
    """`worth` names something that a student may get, by its points."""
    if len(worth) > 1:
        listed = ", ".join(f"{name} is worth {points.normalize():f}" for points, name in worth.items())
        raise ExgenError(f"papers would have different totals: {listed}", "Set points.", field="points")


def _named_cells(question: Question, wanted: str | tuple[str, ...]) -> list[str | None]:
    cells = list(question.content.cells)
    if wanted in ("all", "any", "none") and wanted not in cells:
        return [*cells] if cells and wanted != "none" else [None]
    named = [wanted] if isinstance(wanted, str) else wanted
    for cell in named:
        if cell not in cells:
            remedy = suggest(cell, [*cells, "all", "any", "none"])
            raise ExgenError(f"{question.id} has no cell '{cell}'", remedy, field="cell")
    return [*named]


def _asks(entry: QuestionEntry, own: tuple[Ask, ...]) -> tuple[Ask, ...]:
    positions = sorted({_position(part, own) for part in entry.parts}) if entry.parts else range(len(own))
    asks = [own[position] for position in positions]
    for dropped in (ask for ask in own if ask.id and ask not in asks):
        for ask in asks:
            if re.search(rf"\b{re.escape(dropped.id)}\b", " ".join([ask.find, *ask.in_terms_of])):
                raise ExgenError(
                    f"the part that finds {ask.find} builds on '{dropped.id}'", "Ask both.", field="parts"
                )
    if entry.decimals is not None:
        asks = [structs.replace(ask, decimals=entry.decimals, figures=None) for ask in asks]
    if entry.points is None:
        return tuple(asks)
    given = entry.points if isinstance(entry.points, tuple) else (entry.points,)
    if not all(
        points.is_finite() and 0 <= points <= _MOST_POINTS and not points * 100 % 1 for points in given
    ):
        raise ExgenError(
            f"points lie between 0 and {_MOST_POINTS}, to 2 decimal places", "Correct them.", field="points"
        )
    if isinstance(entry.points, tuple):
        points = _each(entry.points, len(asks), "points")
    else:
        points = shares(entry.points, [ask.points for ask in asks])
    return tuple(structs.replace(ask, points=share) for ask, share in zip(asks, points, strict=True))


def _position(part: str | int, asks: tuple[Ask, ...]) -> int:
    known = {letter: position for position, letter in enumerate(ascii_lowercase[: len(asks)])}
    for position, ask in enumerate(asks):
        known.setdefault(str(position + 1), position)
        known.setdefault(ask.id or ask.find.replace(" ", ""), position)
        known.setdefault(ask.find.replace(" ", ""), position)
    if (wanted := str(part).replace(" ", "")) not in known:
        listed = ", ".join(
            f"{letter} finds {ask.find}" for letter, ask in zip(ascii_lowercase, asks, strict=False)
        )
        raise ExgenError(f"there is no part '{part}'", f"Part {listed}.", field="parts")
    return known[wanted]


def shares(total: Decimal, weights: list[Decimal]) -> list[Decimal]:
    """Share points in proportion, in the roundest unit that leaves nobody out, so that they add up exactly."""
    weights = weights if any(weights) else [Decimal(1)] * len(weights)
    exact = [total * weight / sum(weights) for weight in weights]
    for unit in _POINT_UNITS:
        if not total % unit and all(share >= unit for share in exact if share):
            break
    points = [share // unit * unit for share in exact]
    # What is left goes to the largest remainders, and at a tie to the later part, which is usually the harder.
    order = sorted(range(len(exact)), key=lambda position: (points[position] - exact[position], -position))
    for position in order[: int((total - sum(points)) / unit)]:
        points[position] += unit
    return points


def _each(value: object, parts: int, key: str) -> list[Any]:
    if not isinstance(value, tuple):
        return [value] * parts
    if len(value) != parts:
        raise ExgenError(
            f"the list has {len(value)} but {parts} part{'s are' if parts > 1 else ' is'} asked",
            "Give one value, or one for each part.",
            field=key,
        )
    return list(value)


def millimetres(length: Length) -> float:
    found = re.fullmatch(r"\s*([0-9]{1,4}(?:\.[0-9]+)?) *(mm|cm|in|)\s*", str(length))
    if not found or (mm := float(found[1]) * _MM[found[2]]) > MAX_SPACE:
        raise ExgenError(
            f"cannot leave a space of {length}",
            f'Give 0 to {MAX_SPACE // 10} centimetres, as in space = 6 or space = "2.5in".',
            field="space",
        )
    return mm
