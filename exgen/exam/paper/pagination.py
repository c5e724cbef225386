"""Where each part goes on the page. Heights are in millimetres.

Each part has a frame of one height in every version, with its text at the top and its answer box at the bottom.
The working space between them takes up the difference between versions. The box has one size in every version too,
so that one template marks out the answers on all the scans.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from exgen.document import Block, Part, Text, stepwise
from exgen.exam.file.cover import Cover
from exgen.exam.paper.documents import Paper, PaperItem
from exgen.exam.paper.space import (
    HEADING,
    AnswerBox,
    SpaceNeeded,
    answer_box,
    height,
    line_height,
    part_height,
)

PAGE = {"a4": 249.0, "letter": 231.0}
_MASTHEAD = 34  # a worksheet's title and name line
_CUT = 12  # lost where text is cut between pages


class FrameContent(NamedTuple):
    """The text of a frame, in its order."""

    opens: bool = False  # with the question's heading
    statement: tuple[Block, ...] = ()
    closing: Text = ()
    part: Part | None = None
    continues: bool = False  # the part began in an earlier frame


class Frame(NamedTuple):
    item: PaperItem
    content: FrameContent
    box: AnswerBox | None
    share: float  # of the page's height
    tight: bool  # whether the text might reach the box, which only the typesetter can tell
    unused: AnswerBox | None = None  # in place of a box that only other papers have a part for


class PaperPage(NamedTuple):
    """One page."""

    frames: list[Frame]
    masthead: float = 0  # the share of the height that a worksheet's title takes


class _Piece(NamedTuple):
    item: PaperItem
    content: FrameContent
    need: SpaceNeeded
    part: Part | None = None  # whose answer goes in the box

    @property
    def height(self) -> float:
        return self.need.text + self.need.foot + self.need.least


def paginate(paper: Paper, room: Sequence[Sequence[SpaceNeeded]], blank: bool = False) -> list[PaperPage]:
    """`room` has each question's needs. The heights depend on nothing else that differs between papers.

    The boxes of a `blank` paper show only what all papers have in common.
    """
    full = PAGE[paper.front.size]
    used = masthead = min(_masthead(paper.front), full)
    pages: list[list[_Piece]] = [[]]
    for item, mine in zip(paper.items, room, strict=True):
        pieces = list(_pieces(item, mine))
        whole = sum(piece.height for piece in pieces)
        # A question starts afresh rather than part its givens from its parts, unless that wastes half a page.
        afresh = used > full / 2 and used + whole > full >= whole
        for long in pieces:
            for piece in _cut(long, full - used if used < full * 0.6 else full, full):
                if used and (afresh or used + piece.height > full + 0.01):
                    pages.append([])
                    used = 0
                pages[-1].append(piece)
                used, afresh = used + piece.height, False
    return [_sheet(page, full, 0 if place else masthead, blank) for place, page in enumerate(pages)]


def _masthead(front: Cover) -> float:
    if front.layout != "worksheet":
        return 0
    title = 8 * (len(front.title) // 35) + 5 * (len(front.course) // 40)
    return _MASTHEAD + title + height(front.instructions) + line_height(front.aids, 8)


def _pieces(item: PaperItem, room: Sequence[SpaceNeeded]) -> Iterator[_Piece]:
    """One of several questions to pick from may have fewer parts than there is room for."""
    problem, (statement, *parts) = item.problem, room
    parts += [parts[-1]] * (len(problem.parts) - len(parts))
    for place, need in enumerate(parts):
        part = problem.parts[place] if place < len(problem.parts) else None
        content = FrameContent(part=part)
        if not place:
            content = FrameContent(True, problem.statement, problem.closing, part)
            need = need._replace(text=need.text + statement.text + _section(item))
        yield _Piece(item, content, need, part)


def _section(item: PaperItem) -> float:
    return HEADING * bool(item.heading) + height(item.intro)


def _cut(piece: _Piece, first: float, full: float) -> list[_Piece]:
    """A piece that is taller than a page, over several. `first` is the room on the first of them."""
    if piece.height <= full:
        return [piece]
    rooms: list[float] = []
    left = piece.need.text
    while left + piece.need.foot + piece.need.least > full and left > 0:
        rooms.append(full if rooms else first)
        left = max(left + _CUT - rooms[-1], 0)
    *early, last = _shared(piece, [*rooms, left])
    return [
        *(_Piece(piece.item, content, SpaceNeeded(room)) for content, room in zip(early, rooms, strict=True)),
        piece._replace(content=last, need=piece.need._replace(text=left)),
    ]


def _shared(piece: _Piece, rooms: Sequence[float]) -> list[FrameContent]:
    """The text, cut between blocks and steps so as to fill each room in turn."""
    whole, part = piece.content, piece.content.part
    contents = [FrameContent(whole.opens), *[FrameContent()] * (len(rooms) - 1)]
    place, used = 0, (HEADING + _section(piece.item)) * whole.opens
    blocks = [(block, None) for block in stepwise(whole.statement)]
    for block, owner in [*blocks, *((block, part) for block in stepwise(part.prompt if part else ()))]:
        tall = height([block], 2)
        if used and used + tall > rooms[place] and place + 1 < len(rooms):
            place, used = place + 1, 0
        used, mine = used + tall, contents[place]
        if owner is None:
            contents[place] = mine._replace(statement=(*mine.statement, block))
            continue
        begun = any(content.part for content in contents[:place])
        if not begun and not mine.part:
            mine, used = mine._replace(closing=whole.closing), used + line_height(whole.closing)
        prompt = (*(mine.part.prompt if mine.part else ()), block)
        contents[place] = mine._replace(
            part=structs.replace(owner, prompt=prompt, options=()), continues=begun
        )
    if part and part.options:
        last = contents[-1]
        options = structs.replace(part, prompt=last.part.prompt if last.part else ())
        contents[-1] = last._replace(part=options, continues=any(content.part for content in contents[:-1]))
    return contents


def _sheet(pieces: list[_Piece], full: float, masthead: float, blank: bool) -> PaperPage:
    """Working space stretches to fill the page, to about double at most."""
    spare = full - masthead - sum(piece.height for piece in pieces)
    stretch = min(max(spare, 0) / (sum(piece.need.space for piece in pieces) or 1), 1.3)
    frames = []
    for piece in pieces:
        item, content, need, part = piece
        room = min(piece.height + stretch * need.space, full)
        text = (HEADING + _section(item)) * content.opens + height(content.statement)
        text += line_height(content.closing) + (part_height(content.part) if content.part else 0)
        share, tight = _share(room, full), 1.2 * text + need.foot > room
        if blank or not need.box:
            frames.append(Frame(item, content, need.box, share, tight))
        elif part:
            box = answer_box(part)._replace(width=need.box.width, height=need.box.height)
            frames.append(Frame(item, content, box, share, tight))
        else:
            frames.append(Frame(item, content, None, share, tight, unused=need.box))
    return PaperPage(frames, _share(masthead, full))


def _share(room: float, full: float) -> float:
    """Rounded down, so that a page's frames never add up to more than it."""
    return int(room / full * 999) / 1000
