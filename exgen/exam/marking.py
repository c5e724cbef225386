"""What markers need: marks for each step, and a sheet of answers and likely mistakes."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec import structs

from exgen.document import Part, PartSolution, Slip, Solution, Text, Working
from exgen.exam.paper import Key
from exgen.render.heights import text_height


class Row(NamedTuple):
    """One part on the marking sheet."""

    label: str  # such as 3b
    points: float
    answer: Text
    accept: Text
    slips: list[tuple[Slip, float]]  # each with the points that it earns


class MarkingSheet(NamedTuple):
    rows: list[Row]

    @property
    def size(self) -> float:
        """The largest type, in points, at which the sheet fills no more than a page of A4 or Letter."""
        lines = [(*row.answer, " ", *row.accept, " [0 points]") for row in self.rows]
        slips = [
            ("If they wrote : 0.5 of 2 points.", *slip.answer, *slip.explanation)
            for row in self.rows
            for slip, _ in row.slips
        ]
        for size in (10, 9, 8, 7.5, 7, 6.5):
            width = 505 / size - 3
            if sum(text_height(line, width) for line in (*lines, *slips)) + 0.7 * len(lines) < 660 / size:
                return size
        return 6


def marking_sheet(key: Key) -> MarkingSheet:
    return MarkingSheet(
        [
            Row(
                f"{item.number}{part.label}",
                part.points,
                solved.answer,
                solved.accept,
                [(slip, round(slip.credit * part.points, 2)) for slip in solved.slips],
            )
            for item, solution in zip(key.paper.items, key.solutions, strict=True)
            for part, solved in zip(item.problem.parts, solution.parts, strict=True)
        ]
    )


def step_marks(points: float, steps: int) -> list[float]:
    """Points shared evenly between steps, in quarters at the finest. The last step, with the result, always scores."""
    total = Decimal(str(points))
    unit = next(unit for unit in map(Decimal, ("1", "0.5", "0.25")) if total / unit >= steps or unit < 0.5)
    reached = [total * step / steps // unit * unit for step in range(steps)]
    return [float(after - before) for before, after in zip(reached, [*reached[1:], total], strict=True)]


def with_marks(solution: Solution, parts: Sequence[Part], worded: Callable[[float], str]) -> Solution:
    """The solution with its marks in the steps' titles. A choice is marked whole."""
    marked = (
        solved if part.options else _marked(solved, part.points, worded)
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
