"""What markers need: marks for each step, and a sheet of answers and likely mistakes."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec import structs

from exgen.document import Bullets, MistakeNote, Part, PartSolution, Solution, Text, Working, joined
from exgen.exam.paper.documents import Key
from exgen.exam.paper.space import shows_working
from exgen.render.heights import extent
from exgen.render.writer import Writer

_SIZES = (10, 9, 8.5, 8, 7.5, 7)  # of type, in points
_WIDTH, _HEIGHT = 505, 670  # points that both A4 and Letter have below the sheet's title


class MarkingRow(NamedTuple):
    """One part on the marking sheet."""

    number: int
    label: str  # such as 3b
    points: float
    answer: Text
    accept: Text
    slips: list[tuple[MistakeNote, float]]  # each with the points that it earns
    more: list[
        tuple[MistakeNote, float]
    ]  # those that the page has no room for, which follow the worked solution


class MarkingSheet(NamedTuple):
    rows: list[MarkingRow]
    size: float


def marking_sheet(key: Key, one_page: bool, w: Writer) -> MarkingSheet:
    """To fit one page the type shrinks, and then each part keeps only its first few mistakes."""
    rows = [
        MarkingRow(
            item.number,
            f"{item.number}{part.label}",
            part.points,
            joined(gaps, "; ") if len(gaps := _gaps(part, solved)) > 1 else solved.answer,
            joined(filter(any, [solved.accept, (_split(part, solved, w),)])),
            [(slip, round(slip.credit * part.points, 2)) for slip in _distinct(solved.slips, w)],
            [],
        )
        for item, solution in zip(key.paper.items, key.solutions, strict=True)
        for part, solved in zip(item.problem.parts, solution.parts, strict=True)
    ]
    if not one_page:
        return MarkingSheet(rows, _SIZES[0])
    # Typical marks stand in for each row's own, since only their length matters.
    credit = w.words.plain("marking.credit", earned="0.5", points=w.points(2))
    lead = w.words.plain("marking.if_wrote", answer="", credit=credit, explanation="").rstrip()
    answers = [extent((*row.answer, f" [{w.points(0)}] ", *row.accept)) for row in rows]
    slips = [[extent((lead, *slip.answer, *slip.explanation)) for slip, _ in row.slips] for row in rows]

    def fits(size: float, most: int) -> bool:
        lines = [*answers, *(line for mine in slips for line in mine[:most])]
        return sum(line.height(_WIDTH / size - 3) for line in lines) + 0.6 * len(rows) < _HEIGHT / size

    most = next((most for most in range(max(map(len, slips)), 0, -1) if fits(_SIZES[-1], most)), 0)
    size = next((size for size in _SIZES if fits(size, most)), _SIZES[-1])
    return MarkingSheet([row._replace(slips=row.slips[:most], more=row.slips[most:]) for row in rows], size)


def _gaps(part: Part, solved: PartSolution) -> tuple[Text, ...]:
    """Working with gaps is solved by a closing list of what fills them."""
    last = solved.blocks[-1] if solved.blocks else None
    return last.items if isinstance(last, Bullets) and shows_working(part) and not solved.by_hand else ()


def _split(part: Part, solved: PartSolution, w: Writer) -> str:
    """How a part with several things to get right shares its points, so that all markers do it alike."""
    if solved.by_hand:
        return ""
    if part.response == "many-options":  # as Moodle marks it
        right, wrong = len(solved.correct), max(len(part.options) - len(solved.correct), 1)
        rule, shares = "split_ticks", {"right": right, "wrong": wrong}
    elif len(gaps := _gaps(part, solved)) > 1:
        rule, shares = "split_gaps", {"each": len(gaps)}
    elif shows_working(part) and not gaps:
        rule, shares = "split_error", {"each": 2}
    else:
        return ""
    return w.words.plain(rule, **{name: w.number(part.points / count) for name, count in shares.items()})


def _distinct(slips: Sequence[MistakeNote], w: Writer) -> list[MistakeNote]:
    """Mistakes that give the same answer can't be told apart, so they share a row and the lesser credit."""
    rows: dict[Text, MistakeNote] = {}
    for slip in slips:
        if (first := rows.setdefault(slip.answer, slip)) is not slip:
            both = w.words.text("marking.either_mistake", first=first.explanation, second=slip.explanation)
            rows[slip.answer] = MistakeNote(first.name, first.answer, both, min(first.credit, slip.credit))
    return list(rows.values())


def step_marks(points: float, steps: int) -> list[float]:
    """Points shared evenly between steps, in quarters at the finest. The last step, with the result, always scores."""
    total = Decimal(str(points))
    unit = next(unit for unit in map(Decimal, ("1", "0.5", "0.25")) if total / unit >= steps or unit < 0.5)
    reached = [total * step / steps // unit * unit for step in range(steps)]
    return [float(after - before) for before, after in zip(reached, [*reached[1:], total], strict=True)]


def with_marks(solution: Solution, parts: Sequence[Part], worded: Callable[[float], str]) -> Solution:
    """The solution with its marks in the steps' titles. The other forms are not marked step by step."""
    marked = (
        solved if part.options or shows_working(part) else _marked(solved, part.points, worded)
        for part, solved in zip(parts, solution.parts, strict=True)
    )
    return structs.replace(solution, parts=tuple(marked))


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
