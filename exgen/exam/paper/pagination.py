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

PAGE = {"a4": 249.0, "letter": 231.0}  # within the margins
_MASTHEAD = 34  # a worksheet's title and name line
_TITLE_LINE, _TITLE_CHARACTERS = 8, 35  # the height of each further line of it, and what fits on one
_COURSE_LINE, _COURSE_CHARACTERS = 5, 40
_AIDS_INDENT, _BLOCK_INDENT = 8, 2  # em
_CUT = 12  # lost where text is cut between pages
_TOO_FULL_TO_START = 0.6  # of a page, beyond which text that must be cut starts on the next
_FLOAT_ERROR = 0.01
_MOST_STRETCH = 1.3  # times the working space, that is added to it to fill a page
_WORST_ESTIMATE = 1.2  # times its estimated height, that text may really take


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


class _Draft(NamedTuple):
    """What will be a frame, before it is known which page it is on."""

    item: PaperItem
    content: FrameContent
    need: SpaceNeeded
    part: Part | None = None  # whose answer goes in the box

    @property
    def height(self) -> float:
        return self.need.text + self.need.foot + self.need.least


def paginate(paper: Paper, needs: Sequence[Sequence[SpaceNeeded]], blank: bool = False) -> list[PaperPage]:
    """`needs` go by question. The heights depend on nothing else that differs between papers.

    The boxes of a `blank` paper show only what all papers have in common.
    """
    full = PAGE[paper.front.size]
    used = masthead = min(_masthead(paper.front), full)
    pages: list[list[_Draft]] = [[]]
    for item, its_needs in zip(paper.items, needs, strict=True):
        drafts = list(_drafts(item, its_needs))
        whole = sum(draft.height for draft in drafts)
        # A question starts afresh rather than part its givens from its parts, unless that wastes half a page.
        afresh = used > full / 2 and used + whole > full >= whole
        for uncut in drafts:
            for draft in _cut(uncut, full - used if used < full * _TOO_FULL_TO_START else full, full):
                if used and (afresh or used + draft.height > full + _FLOAT_ERROR):
                    pages.append([])
                    used = 0
                pages[-1].append(draft)
                used, afresh = used + draft.height, False
    first, *later = pages
    return [_page(first, full, masthead, blank), *(_page(page, full, 0, blank) for page in later)]


def _masthead(cover: Cover) -> float:
    if cover.layout != "worksheet":
        return 0
    title = _TITLE_LINE * (len(cover.title) // _TITLE_CHARACTERS)
    course = _COURSE_LINE * (len(cover.course) // _COURSE_CHARACTERS)
    return _MASTHEAD + title + course + height(cover.instructions) + line_height(cover.aids, _AIDS_INDENT)


def _drafts(item: PaperItem, needs: Sequence[SpaceNeeded]) -> Iterator[_Draft]:
    """One of several questions to pick from may have fewer parts than there is space for."""
    problem, (statement, *parts) = item.problem, needs
    parts += [parts[-1]] * (len(problem.parts) - len(parts))
    for position, need in enumerate(parts):
        part = problem.parts[position] if position < len(problem.parts) else None
        content = FrameContent(part=part)
        if position == 0:
            content = FrameContent(True, problem.statement, problem.closing, part)
            need = need._replace(text=need.text + statement.text + _section_height(item))
        yield _Draft(item, content, need, part)


def _section_height(item: PaperItem) -> float:
    """Of the heading and text of the section that the question opens, if it opens one."""
    return (HEADING if item.heading else 0) + height(item.intro)


def _opening_height(item: PaperItem, content: FrameContent) -> float:
    return HEADING + _section_height(item) if content.opens else 0


def _cut(draft: _Draft, first: float, full: float) -> list[_Draft]:
    """A draft that is taller than a page, over several. `first` is the height that the first of them has left."""
    if draft.height <= full:
        return [draft]
    heights: list[float] = []
    left = draft.need.text
    while left + draft.need.foot + draft.need.least > full and left > 0:
        heights.append(full if heights else first)
        left = max(left + _CUT - heights[-1], 0)
    *early, last = _shared(draft, [*heights, left])
    return [
        *(
            _Draft(draft.item, content, SpaceNeeded(tall))
            for content, tall in zip(early, heights, strict=True)
        ),
        draft._replace(content=last, need=draft.need._replace(text=left)),
    ]


def _shared(draft: _Draft, heights: Sequence[float]) -> list[FrameContent]:
    """The text, cut between blocks and steps so as to fill each of these heights in turn."""
    whole, part = draft.content, draft.content.part
    contents = [FrameContent(whole.opens), *[FrameContent()] * (len(heights) - 1)]
    page, used = 0, _opening_height(draft.item, whole)
    blocks = [(block, None) for block in stepwise(whole.statement)]
    for block, owner in [*blocks, *((block, part) for block in stepwise(part.prompt if part else ()))]:
        tall = height([block], _BLOCK_INDENT)
        if used and used + tall > heights[page] and page + 1 < len(heights):
            page, used = page + 1, 0
        used, content = used + tall, contents[page]
        if owner is None:
            contents[page] = content._replace(statement=(*content.statement, block))
            continue
        begun = any(earlier.part for earlier in contents[:page])
        if not begun and not content.part:  # the closing comes just before the part's first block
            content, used = content._replace(closing=whole.closing), used + line_height(whole.closing)
        prompt = (*(content.part.prompt if content.part else ()), block)
        contents[page] = content._replace(
            part=structs.replace(owner, prompt=prompt, options=()), continues=begun
        )
    if part and part.options:  # they stay with the box
        last = contents[-1]
        options = structs.replace(part, prompt=last.part.prompt if last.part else ())
        contents[-1] = last._replace(part=options, continues=any(content.part for content in contents[:-1]))
    return contents


def _page(drafts: list[_Draft], full: float, masthead: float, blank: bool) -> PaperPage:
    """Working space stretches to fill the page."""
    spare = full - masthead - sum(draft.height for draft in drafts)
    stretch = min(max(spare, 0) / (sum(draft.need.space for draft in drafts) or 1), _MOST_STRETCH)
    frames = []
    for draft in drafts:
        item, content, need, part = draft
        tall = min(draft.height + stretch * need.space, full)
        text = _opening_height(item, content) + height(content.statement)
        text += line_height(content.closing) + (part_height(content.part) if content.part else 0)
        share, tight = _share(tall, full), _WORST_ESTIMATE * text + need.foot > tall
        if blank or not need.box:
            frames.append(Frame(item, content, need.box, share, tight))
        elif part:
            box = answer_box(part)._replace(width=need.box.width, height=need.box.height)
            frames.append(Frame(item, content, box, share, tight))
        else:
            frames.append(Frame(item, content, None, share, tight, unused=need.box))
    return PaperPage(frames, _share(masthead, full))


def _share(tall: float, full: float) -> float:
    """In thousandths and rounded down, with one to spare, so that a page's frames never add up to more than it."""
    return int(tall / full * 999) / 1000
