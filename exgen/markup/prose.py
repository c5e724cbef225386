"""An author's Markdown, read into blocks. HTML, links and images are not markup here: they stay as typed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

from exgen.document import Block, Bullets, Equation, Heading, Math, Paragraph, Span, Styled, Table, Text
from exgen.errors import ExgenError
from exgen.markup.maths import COMMANDS, MAX_DEPTH, check_escapes, check_maths

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token
    from markdown_it.tree import SyntaxTreeNode

MAX_LENGTH = 50_000
_INLINE_MARKUP = re.compile(r"[\\`*$]|(?<![^\W_])_")
_BLOCK_MARKUP = re.compile(r"\||^\s*(?:[-+#~]|\d+[.)])", re.MULTILINE)
_ROW = re.compile(r"^ *\|.*", re.MULTILINE)
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_GAP = re.compile(r"[ \t\r\n]+")
# Pandoc's rule, under which "$5 and $10" is text. Unlike the plugin's, it lets "3$\times$" be maths.
_DOLLARS = re.compile(r"\$\$((?:[^$\\]|\\.)+)\$\$|\$(?!\s)((?:[^$\\]|\\.)+)(?<!\s)\$(?!\d)", re.DOTALL)


def parse_prose(source: str) -> tuple[Block, ...]:
    """Paragraphs, lists, tables, headings and display maths."""
    _check(source)
    if not _INLINE_MARKUP.search(source) and not _BLOCK_MARKUP.search(source):
        return tuple(Paragraph(text) for piece in re.split(r"\n\s*\n", source) if (text := _plain(piece)))
    # On one line, a row of display maths that starts with "- " can't open a list.
    source = _DOLLARS.sub(lambda found: _one_line(found[0]) if found[1] else found[0], source)
    source = _ROW.sub(lambda row: _DOLLARS.sub(_without_bars, row[0]), source)
    lines = source.split("\n")
    return tuple(block for node in _tree(_markdown().parse(source)) for block in _blocks(node, lines))


def parse_text(source: str) -> Text:
    """One run of text with emphasis, code and maths."""
    _check(source)
    if not _INLINE_MARKUP.search(source):
        return _plain(source)
    return _text(_tree(_markdown().parseInline(source.strip())))


def _tree(tokens: list[Token]) -> list[SyntaxTreeNode]:
    from markdown_it.tree import SyntaxTreeNode

    flat = (each for token in tokens for each in (token, *(token.children or ())))
    if max(accumulate(token.nesting for token in flat), default=0) > MAX_DEPTH:
        raise ExgenError(f"markup is nested over {MAX_DEPTH} deep", r"Write \* or \_ to print those signs.")
    return SyntaxTreeNode(tokens).children


def _without_bars(maths: re.Match[str]) -> str:
    """In a table's row, a bar would end the cell."""
    return re.sub(r"(\\?)\|", lambda bar: r"\Vert " if bar[1] else r"\vert ", maths[0]).replace(" $", "$")


def _check(source: str) -> None:
    if len(source) > MAX_LENGTH:
        raise ExgenError(f"this text is over {MAX_LENGTH} characters long", "Shorten it.")
    check_escapes(source)


def _plain(source: str) -> Text:
    return (text,) if (text := _GAP.sub(" ", source).strip()) else ()


def _one_line(tex: str) -> str:
    check_escapes(tex, maths=True)
    return _GAP.sub(" ", tex)


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero").enable(
        ["list", "table", "heading", "fence", "emphasis", "backticks", "escape", "newline"]
    )
    parser.inline.ruler.before("escape", "maths", _dollar_maths)
    return parser


def _dollar_maths(state: StateInline, silent: bool) -> bool:
    if state.src.startswith(r"\(", state.pos) and r"\)" in state.src:
        raise _outside_maths(r"\( … \)")
    if not (found := _DOLLARS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("display" if found[1] else "maths", "math", 0).content = found[1] or found[2]
    state.pos = found.end()
    return True


def _maths(node: SyntaxTreeNode) -> str:
    check_maths(node.content)
    return _GAP.sub(" ", node.content).strip()


def _blocks(node: SyntaxTreeNode, lines: list[str]) -> Iterator[Block]:
    match node.type:
        case "heading":
            if text := _text(node.children):
                yield Heading(text, max(1, int(node.tag[1]) - 1))
        case "ordered_list" if node.attrs.get("start", 1) != 1:
            # Renumbering from 1 would lose what may be a value that happens to start a line.
            for item, text in zip(node.children, _items(node), strict=True):
                yield Paragraph(_merged((f"{item.info}{item.markup} ", *text)))
        case "bullet_list" | "ordered_list":
            yield Bullets(tuple(_items(node)), node.type == "ordered_list")
        case "table":
            head, *rows = (row.children for section in node.children for row in section.children)
            for line in lines[slice(*node.map or (0, 0))]:
                if len(re.findall(r"(?<!\\)\|", line.strip().strip("|"))) >= len(head):
                    raise ExgenError("a table's row has more cells than its header", r"Write \| for a bar.")
            align = "".join(str(cell.attrs.get("style", ":l")).partition(":")[2][0] for cell in head)
            header, *body = (tuple(_text(cell.children) for cell in row) for row in (head, *rows))
            yield Table(header, tuple(body), align)
        case "fence" if node.info.strip() == "math":
            yield Equation(_maths(node))
        case "fence":
            for line in node.content.splitlines():
                yield Paragraph((Styled("code", (line.replace(" ", "\u00a0") or "\u00a0",)),))
        case _:
            for display, run in groupby(node.children[0].children, lambda child: child.type == "display"):
                if display:
                    yield from (Equation(_maths(child)) for child in run)
                elif text := _text(run):
                    yield Paragraph(text)


def _items(node: SyntaxTreeNode) -> Iterator[Text]:
    for item in node.children:
        if any(child.type != "paragraph" for child in item.children):
            raise ExgenError("a list item holds a list or another block", "Keep each item to text and maths.")
        yield _text(item.children)


def _text(nodes: Iterable[SyntaxTreeNode]) -> Text:
    spans = list(_merged(_spans(nodes)))
    if spans and isinstance(spans[0], str):
        spans[0] = spans[0].lstrip(" ")
    if spans and isinstance(spans[-1], str):
        spans[-1] = spans[-1].rstrip(" ")
    return tuple(span for span in spans if span != "")


def _merged(spans: Iterable[Span]) -> Text:
    merged: list[Span] = []
    for span in spans:
        if isinstance(span, str) and merged and isinstance(merged[-1], str):
            merged[-1] += span
        elif span != "":
            merged.append(span)
    return tuple(_GAP.sub(" ", span) if isinstance(span, str) else span for span in merged)


def _spans(nodes: Iterable[SyntaxTreeNode]) -> Iterator[Span]:
    for node in nodes:
        match node.type:
            case "inline" | "paragraph":
                yield from _spans(node.children)
                yield " "
            case "maths" | "display":
                yield Math(_maths(node))
            case "em" | "strong":
                yield Styled("emphasis" if node.type == "em" else "strong", _merged(_spans(node.children)))
            case "code_inline":
                yield Styled("code", (node.content,))
            case "softbreak" | "hardbreak":
                yield " "
            case _:
                if stray := next((name for name in _COMMAND.findall(node.content) if name in COMMANDS), ""):
                    raise _outside_maths(stray)
                yield node.content


def _outside_maths(command: str) -> ExgenError:
    return ExgenError(
        f"{command} stands outside maths",
        "Put maths between dollars, with no space just inside them and no digit straight after: $x + 1$.",
    )
