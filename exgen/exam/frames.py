"""Where each part goes on the page. Heights are in millimetres.

Each part has a frame of one height in every version, with its text at the top and its answer box at the bottom.
The working space between them takes up the difference between versions.
"""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import prod
from typing import NamedTuple

from exgen.document import Block, Equation, Part, PartSolution, Table, Working
from exgen.exam.paper import Item, Paper
from exgen.narrate.solution import Posed
from exgen.render.heights import GAP, blocks_height, text_height

EM = 3.88
WIDTH = 41.7  # em, between margins of 24 mm on A4
PAGE = {"a4": 249.0, "letter": 231.0}
_HEADING = 3.0  # em
_MASTHEAD = 34  # a worksheet's title and name line
_ROW, _CELL = 9, 25  # of a box for one entry of an array


class Box(NamedTuple):
    """An answer box, divided if the answer is an array."""

    width: float
    height: float
    rows: int = 1
    columns: int = 1


class Need(NamedTuple):
    """The room for a statement, or for one part."""

    text: float = 0
    box: float = 0
    space: float = 0


class Frame(NamedTuple):
    item: Item
    opens: bool  # with the question's heading and statement
    part: Part | None
    box: Box | None
    share: float | None  # of the page's height; None for text that is longer than a page, and so must flow
    space: float = 0  # the working space of a frame that flows


class Sheet(NamedTuple):
    """One page."""

    frames: list[Frame]
    masthead: float = 0  # the share of the height that a worksheet's title takes


def answer_box(part: Part) -> Box:
    if part.options:
        rows = -(-len(part.options) // 12)
        return Box(max(50, 9 * min(len(part.options), 12) + 4), 2 + 9 * rows, rows)
    if part.response != "number":
        return Box(150, 22) if part.response == "words" else Box(115, 15 + 6 * min(prod(part.shape) - 1, 5))
    rows, columns = (1, 1, *part.shape)[-2:]
    if len(part.shape) > 2 or rows > 8 or columns > 5:
        return Box(125, min(_ROW * (prod(part.shape[:-1]) + 1), 72))
    return Box(_CELL * columns, _ROW * rows + 2, rows, columns) if part.shape else Box(50, 11)


def needs(pilot: Iterable[Posed], spaces: Sequence[float]) -> list[Need]:
    """The statement's need, then each part's."""
    return largest([_needs(posed, spaces) for posed in pilot])


def largest(lists: Sequence[Sequence[Need]]) -> list[Need]:
    return [Need(*map(max, zip(*same, strict=True))) for same in zip_longest(*lists, fillvalue=Need())]


def _needs(posed: Posed, spaces: Sequence[float]) -> list[Need]:
    problem = posed.problem
    statement = (
        _HEADING + blocks_height(problem.statement, WIDTH) + text_height(problem.closing, WIDTH * 1.15)
    )
    found = [Need(EM * (statement + GAP))]
    for place, (part, solution) in enumerate(zip(problem.parts, posed.solution.parts, strict=True)):
        text = blocks_height(part.prompt, WIDTH - 7) + 1
        text += sum(text_height(option, WIDTH - 5) + GAP for option in part.options)
        space = spaces[min(place, len(spaces) - 1)] if spaces else _space(part, solution)
        found.append(Need(EM * text, answer_box(part).height + 4, space))
    return found


def _space(part: Part, solution: PartSolution) -> float:
    """A line of handwriting for each line of the solution. Options need only rough work."""
    space = min(10 + 8 * _lines(solution.blocks), 110)
    return min(space / 2, 25) if part.options else space


def _lines(blocks: Iterable[Block]) -> int:
    return sum(
        sum(_lines(step.blocks) for step in block.steps)
        if isinstance(block, Working)
        else len(block.rows)
        if isinstance(block, Table)
        else isinstance(block, Equation)
        for block in blocks
    )


class _Piece(NamedTuple):
    item: Item
    opens: bool
    place: int | None  # of the part
    fixed: float
    space: float

    @property
    def height(self) -> float:
        return self.fixed + self.space


def paginate(paper: Paper, room: Sequence[Sequence[Need]]) -> list[Sheet]:
    """`room` has each question's needs. The pages depend on nothing else that differs between papers."""
    front, full = paper.front, PAGE[paper.front.size]
    masthead = 0.0
    if front.layout == "worksheet":
        masthead = _MASTHEAD + EM * (
            blocks_height(front.instructions, WIDTH) + text_height(front.aids, WIDTH - 8)
        )
        masthead = min(masthead + 8 * (len(front.title) // 30) + 5 * (len(front.course) // 40), full)
    pages: list[list[_Piece]] = [[]]
    used = masthead
    for item, mine in zip(paper.items, room, strict=True):
        pieces = _pieces(item, mine, full)
        whole = sum(piece.height for piece in pieces)
        for piece in pieces:
            # A question starts afresh rather than part its givens from its parts, unless that wastes half a page.
            afresh = piece.opens and used > full / 2 and used + whole > full >= whole
            if used and (afresh or used + piece.fixed + 0.8 * piece.space > full):
                pages.append([])
                used = 0
            pages[-1].append(piece)
            used += piece.height
    return [_sheet(page, full, 0 if place else masthead) for place, page in enumerate(pages)]


def _pieces(item: Item, room: Sequence[Need], full: float) -> list[_Piece]:
    statement = room[0].text + EM * (_HEADING * bool(item.heading) + blocks_height(item.intro, WIDTH))
    # A variant may have more parts than any of the pilot had.
    parts = [*room[1:], *[room[-1]] * (len(item.problem.parts) + 1 - len(room))]
    pieces = [
        _Piece(item, False, place, need.text + need.box, need.space) for place, need in enumerate(parts)
    ]
    if statement + pieces[0].fixed + pieces[0].space / 2 > full:
        return [_Piece(item, True, None, statement, 0), *pieces]
    return [pieces[0]._replace(opens=True, fixed=pieces[0].fixed + statement), *pieces[1:]]


def _sheet(pieces: list[_Piece], full: float, masthead: float) -> Sheet:
    """Working space stretches, at most to double, or shrinks to fill the page."""
    fixed, space = sum(piece.fixed for piece in pieces), sum(piece.space for piece in pieces)
    stretch = max(min((full - masthead - fixed) / (space or 1), 2), 0)
    frames = []
    for piece in pieces:
        parts = piece.item.problem.parts
        part = parts[piece.place] if piece.place is not None and piece.place < len(parts) else None
        height = min(piece.fixed + stretch * piece.space, full)
        share = int(height / full * 1000) / 1000 if piece.fixed < 1.25 * full else None
        frames.append(
            Frame(piece.item, piece.opens, part, answer_box(part) if part else None, share, piece.space)
        )
    return Sheet(frames, int(masthead / full * 1000) / 1000)
