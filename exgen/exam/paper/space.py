"""How much room a question needs on the page, in millimetres."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import prod
from string import ascii_lowercase
from typing import NamedTuple

from exgen.document import Block, Equation, Part, PartSolution, Problem, Table, Text, Working
from exgen.narrate.solution import Posed
from exgen.render.heights import GAP, blocks_height, text_height

EM = 3.88
WIDTH = 41.7  # em, between margins of 24 mm on A4
HEADING = 3 * EM
_ROW, _CELL = 9, 25  # of a box for one entry of an array
_BELOW_BOX = 4


class AnswerBox(NamedTuple):
    """An answer box, divided if the answer is an array."""

    width: float
    height: float
    rows: int = 1
    columns: int = 1
    symbol: str = ""  # LaTeX for its left
    unit: str = ""
    options: int = 0  # how many letters there are to mark
    many: bool = False


class SpaceNeeded(NamedTuple):
    """The room for a statement, or for one part, on whichever paper needs most."""

    text: float = 0
    box: AnswerBox | None = None
    space: float = 0
    least: float = 0  # to which the space may shrink, to save a page
    names: tuple[str, ...] = ()  # the titles of the questions, or the letters of the parts, that share it

    @property
    def foot(self) -> float:
        """The height of the box and the gap below it."""
        return self.box.height + _BELOW_BOX if self.box else 0


def answer_box(part: Part) -> AnswerBox:
    if count := len(part.options):
        width, rows = max(50, 9 * min(count, 12) + 4), -(-count // 12)
        return AnswerBox(width, 2 + 9 * rows, options=count, many=part.response == "many-options")
    if part.response == "words" or shows_working(part):
        return AnswerBox(140, 22)
    if part.response == "formula":
        return AnswerBox(115, 15 + 6 * min(prod(part.shape) - 1, 5), symbol=part.symbol)
    rows, columns = (1, 1, *part.shape)[-2:]
    if len(part.shape) > 2 or rows > 8 or columns > 5:
        return AnswerBox(125, min(_ROW * (prod(part.shape[:-1]) + 1), 72), symbol=part.symbol, unit=part.unit)
    return AnswerBox(max(_CELL * columns, 50), _ROW * rows + 2, rows, columns, part.symbol, part.unit)


def needs(pilot: Iterable[Posed], spaces: Sequence[float]) -> list[SpaceNeeded]:
    """The statement's need, then each part's."""
    return largest([_needs(posed, spaces) for posed in pilot])


def largest(lists: Sequence[Sequence[SpaceNeeded]]) -> list[SpaceNeeded]:
    return [_largest(same) for same in zip_longest(*lists, fillvalue=SpaceNeeded())]


def _largest(same: Sequence[SpaceNeeded]) -> SpaceNeeded:
    return SpaceNeeded(
        max(need.text for need in same),
        _common_box({need.box for need in same if need.box}),
        max(need.space for need in same),
        max(need.least for need in same),
        tuple(dict.fromkeys(name for need in same for name in need.names if name)),
    )


def _common_box(boxes: set[AnswerBox]) -> AnswerBox | None:
    """Where papers differ, a plain box that is large enough for each."""
    if len(boxes) > 1:
        return AnswerBox(max(box.width for box in boxes), max(box.height for box in boxes))
    return next(iter(boxes), None)


def height(blocks: Iterable[Block], indent: float = 0) -> float:
    return EM * blocks_height(blocks, WIDTH - indent)


def line_height(text: Text, indent: float = 0) -> float:
    return EM * text_height(text, WIDTH - indent)


def statement_height(problem: Problem) -> float:
    return HEADING + height(problem.statement) + line_height(problem.closing, -6)


def part_height(part: Part) -> float:
    return height(part.prompt, 7) + sum(line_height(option, 5) + EM * GAP for option in part.options) + EM


def _needs(posed: Posed, spaces: Sequence[float]) -> list[SpaceNeeded]:
    found = [SpaceNeeded(statement_height(posed.problem), names=(posed.problem.title,))]
    for part, solution in zip(posed.problem.parts, posed.solution.parts, strict=True):
        # By letter, since find-the-error makes one part of several.
        space = spaces[ascii_lowercase.index(part.label[:1])] if spaces else _space(part, solution)
        least = space if spaces else 0.65 * space
        found.append(SpaceNeeded(part_height(part), answer_box(part), space, least, (part.label,)))
    return found


def _space(part: Part, solution: PartSolution) -> float:
    """A line of handwriting for each line of the solution. Some forms need only rough work."""
    space = min(8 + 7 * _lines(solution.blocks), 90)
    return min(space / 2, 25) if part.options or shows_working(part) else space


def shows_working(part: Part) -> bool:
    return any(isinstance(block, Working) for block in part.prompt)


def _lines(blocks: Iterable[Block]) -> int:
    count = 0
    for block in blocks:
        if isinstance(block, Working):
            count += sum(_lines(step.blocks) for step in block.steps)
        else:
            count += len(block.rows) if isinstance(block, Table) else isinstance(block, Equation)
    return count
