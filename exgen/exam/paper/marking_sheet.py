"""What markers need: marks for each step, and a sheet of answers and likely mistakes."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec import structs

from exgen.document import MistakeNote, Part, PartSolution, Solution, Text, Working, joined
from exgen.exam.paper.documents import KeyWithForms
from exgen.render.heights import extent
from exgen.render.writer import Writer
from exgen.traps.forms import FORMS
from exgen.traps.forms.form import Form

_SIZES = (10, 9, 8.5, 8, 7.5, 7)  # of type, in points
_WIDTH, _HEIGHT = 505, 670  # points that both A4 and Letter have below the sheet's title
_LABEL_WIDTH = 3  # em
_GAP_BELOW_ROW = 0.6  # em


class MarkingRow(NamedTuple):
    """One part on the marking sheet."""

    number: int
    label: str  # such as 3b
    points: float
    answer: Text
    accept: Text
    slips: list[tuple[MistakeNote, float]]  # each with the points that it earns
    # Those that the page has no room for, which follow the worked solution.
    more: list[tuple[MistakeNote, float]]


class MarkingSheet(NamedTuple):
    rows: list[MarkingRow]
    size: float


def marking_sheet(marked: KeyWithForms, one_page: bool, w: Writer) -> MarkingSheet:
    """To fit one page the type shrinks, and then each part keeps only its first few mistakes."""
    key, forms = marked
    rows = [
        _row(item.number, part, solved, FORMS[form], w)
        for item, solution, names in zip(key.paper.items, key.solutions, forms, strict=True)
        for part, solved, form in zip(item.problem.parts, solution.parts, names, strict=True)
    ]
    if not one_page:
        return MarkingSheet(rows, _SIZES[0])
    # Typical marks stand in for each row's own, since only their length matters.
    credit = w.words.plain("marking.credit", earned="0.5", points=w.points(2))
    lead = w.words.plain("marking.if_wrote", answer="", credit=credit, explanation="").rstrip()
    answers = [extent((*row.answer, f" [{w.points(0)}] ", *row.accept)) for row in rows]
    mistakes = [[extent((lead, *note.answer, *note.explanation)) for note, _ in row.slips] for row in rows]

    def fits(size: float, most: int) -> bool:
        lines = [*answers, *(line for row in mistakes for line in row[:most])]
        return (
            sum(line.height(_WIDTH / size - _LABEL_WIDTH) for line in lines) + _GAP_BELOW_ROW * len(rows)
            < _HEIGHT / size
        )

    most = next((most for most in range(max(map(len, mistakes)), 0, -1) if fits(_SIZES[-1], most)), 0)
    size = next((size for size in _SIZES if fits(size, most)), _SIZES[-1])
    return MarkingSheet([row._replace(slips=row.slips[:most], more=row.slips[most:]) for row in rows], size)


def _row(number: int, part: Part, solved: PartSolution, form: Form, w: Writer) -> MarkingRow:
    answer, rule = solved.answer, None
    if not solved.by_hand:
        answer, rule = form.answer_to_mark(solved), form.points_rule(part, solved, w.number)
    accept = joined(filter(any, [solved.accept, (rule.plain(w.words),) if rule else ()]))
    mistakes = [(note, round(note.credit * part.points, 2)) for note in _distinct(solved.slips, w)]
    return MarkingRow(number, f"{number}{part.label}", part.points, answer, accept, mistakes, [])


def _distinct(notes: Sequence[MistakeNote], w: Writer) -> list[MistakeNote]:
    """Mistakes that give the same answer can't be told apart, so they share a row and the lesser credit."""
    rows: dict[Text, MistakeNote] = {}
    for note in notes:
        if (first := rows.setdefault(note.answer, note)) is not note:
            both = w.words.text("marking.either_mistake", first=first.explanation, second=note.explanation)
            rows[note.answer] = MistakeNote(first.name, first.answer, both, min(first.credit, note.credit))
    return list(rows.values())


def step_marks(points: float, steps: int) -> list[float]:
    """Points shared evenly between steps, in quarters at the finest. The last step, with the result, always scores."""
    total = Decimal(str(points))
    unit = next(unit for unit in map(Decimal, ("1", "0.5", "0.25")) if total / unit >= steps or unit < 0.5)
    reached = [total * step / steps // unit * unit for step in range(steps)]
    return [float(after - before) for before, after in zip(reached, [*reached[1:], total], strict=True)]


def with_marks(marked: KeyWithForms, worded: Callable[[float], str]) -> tuple[Solution, ...]:
    """Each solution with marks in its steps' titles, where the part's form is marked step by step."""
    key, forms = marked
    solutions = []
    for item, solution, names in zip(key.paper.items, key.solutions, forms, strict=True):
        parts = (
            _marked(solved, part.points, worded) if FORMS[form].marks_steps else solved
            for part, solved, form in zip(item.problem.parts, solution.parts, names, strict=True)
        )
        solutions.append(structs.replace(solution, parts=tuple(parts)))
    return tuple(solutions)


def _marked(solved: PartSolution, points: float, worded: Callable[[float], str]) -> PartSolution:
    count = sum(len(block.steps) for block in solved.blocks if isinstance(block, Working))
    if not count:
        return solved
    marks, blocks = iter(step_marks(points, count)), []
    for block in solved.blocks:
        if isinstance(block, Working):
            steps = (
                structs.replace(step, title=f"{step.title.rstrip('.')} [{worded(mark)}]") if mark else step
                for step, mark in zip(block.steps, marks, strict=False)
            )
            block = structs.replace(block, steps=tuple(steps))
        blocks.append(block)
    return structs.replace(solved, blocks=tuple(blocks))
