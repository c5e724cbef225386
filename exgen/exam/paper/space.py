"""How much space a question needs on the page, in millimetres."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import ceil, prod
from string import ascii_lowercase
from typing import NamedTuple

from exgen.document import Block, Equation, Part, PartSolution, Problem, Table, Text, Working
from exgen.narrate.solution import Posed
from exgen.render.heights import GAP, blocks_height, text_height

EM = 3.88  # at 11 points
WIDTH = 41.7  # em, between margins of 24 mm on A4
HEADING = 3 * EM
_PROMPT_INDENT, _OPTION_INDENT = 7, 5  # em, for the label and the points, and for an option's letter
_CLOSING_INDENT = -6  # em, since smaller type fits more on a line

_ROW = 9  # the height of a line of handwriting in a box, and the width for an option's letter
_ENTRY = 25  # the width for one entry of an array
_NARROWEST = 50  # of any box
_PADDING = 2
_BELOW_BOX = 4
_LETTERS_A_ROW = 12
_WORDS_BOX = (140, 22)  # for a sentence or two
_FORMULA_WIDTH, _FORMULA_HEIGHT = 115, 15
_FURTHER_FORMULA, _MOST_FURTHER_FORMULAS = 6, 5  # the height that each other entry adds, and for how many
_MOST_ROWS, _MOST_COLUMNS = 8, 5  # of a divided box. A larger array gets a plain one of that size at most.

_SPACE_TO_START, _SPACE_A_LINE, _MOST_SPACE = 8, 7, 90  # for working
_ROUGH_SHARE, _MOST_ROUGH_SPACE = 1 / 2, 25  # where the working is not marked
_LEAST_SHARE = 0.65  # to which an estimated space may shrink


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
    """The space for a statement, or for one part, on whichever paper needs most."""

    text: float = 0
    box: AnswerBox | None = None
    space: float = 0  # for working
    least: float = 0  # to which the space may shrink, to save a page
    names: tuple[str, ...] = ()  # the titles of the questions, or the letters of the parts, that share it

    @property
    def foot(self) -> float:
        """The height of the box and the gap below it."""
        return self.box.height + _BELOW_BOX if self.box else 0


def answer_box(part: Part) -> AnswerBox:
    if count := len(part.options):
        width = max(_NARROWEST, _ROW * min(count, _LETTERS_A_ROW) + 2 * _PADDING)
        tall = _ROW * ceil(count / _LETTERS_A_ROW) + _PADDING
        return AnswerBox(width, tall, options=count, many=part.response == "many-options")
    if part.response == "words" or shows_working(part):
        return AnswerBox(*_WORDS_BOX)
    if part.response == "formula":
        tall = _FORMULA_HEIGHT + _FURTHER_FORMULA * min(prod(part.shape) - 1, _MOST_FURTHER_FORMULAS)
        return AnswerBox(_FORMULA_WIDTH, tall, symbol=part.symbol)
    rows, columns = (1, 1, *part.shape)[-2:]
    if len(part.shape) > 2 or rows > _MOST_ROWS or columns > _MOST_COLUMNS:
        tall = _ROW * min(prod(part.shape[:-1]) + 1, _MOST_ROWS)
        return AnswerBox(_ENTRY * _MOST_COLUMNS, tall, symbol=part.symbol, unit=part.unit)
    width = max(_ENTRY * columns, _NARROWEST)
    return AnswerBox(width, _ROW * rows + _PADDING, rows, columns, part.symbol, part.unit)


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
    return HEADING + height(problem.statement) + line_height(problem.closing, _CLOSING_INDENT)


def part_height(part: Part) -> float:
    options = sum(line_height(option, _OPTION_INDENT) + EM * GAP for option in part.options)
    return height(part.prompt, _PROMPT_INDENT) + options + EM


def _needs(posed: Posed, spaces: Sequence[float]) -> list[SpaceNeeded]:
    found = [SpaceNeeded(statement_height(posed.problem), names=(posed.problem.title,))]
    for part, solution in zip(posed.problem.parts, posed.solution.parts, strict=True):
        # By letter, since find-the-error makes one part of several.
        space = spaces[ascii_lowercase.index(part.label[:1])] if spaces else _space(part, solution)
        least = space if spaces else _LEAST_SHARE * space
        found.append(SpaceNeeded(part_height(part), answer_box(part), space, least, (part.label,)))
    return found


def _space(part: Part, solution: PartSolution) -> float:
    """A line of handwriting for each line of the solution. Some forms need only rough work."""
    space = min(_SPACE_TO_START + _SPACE_A_LINE * _lines(solution.blocks), _MOST_SPACE)
    return min(space * _ROUGH_SHARE, _MOST_ROUGH_SPACE) if part.options or shows_working(part) else space


def shows_working(part: Part) -> bool:
    return any(isinstance(block, Working) for block in part.prompt)


def _lines(blocks: Iterable[Block]) -> int:
    count = 0
    for block in blocks:
        if isinstance(block, Working):
            count += sum(_lines(step.blocks) for step in block.steps)
        elif isinstance(block, Table):
            count += len(block.rows)
        elif isinstance(block, Equation):
            count += 1
    return count
