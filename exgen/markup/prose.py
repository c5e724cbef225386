"""An author's Markdown, read into blocks. HTML, links and images are not markup here: they stay as typed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from exgen.document import Block, Bullets, Equation, Heading, Math, Paragraph, Span, Styled, Table, Text
from exgen.errors import ExgenError
from exgen.markup.maths import check_escapes, check_maths

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.tree import SyntaxTreeNode

MAX_LENGTH = 50_000
_INLINE_MARKUP = re.compile(r"[\\`*$]|(?<![^\W_])_")
_BLOCK_MARKUP = re.compile(r"\||^\s*(?:[-+#~]|\d+[.)])", re.MULTILINE)
_GAP = re.compile(r"[ \t\r\n]+")
# Pandoc's rule, under which "$5 and $10" is text. Unlike the plugin's, it lets "3$\times$" be maths.
_DOLLARS = re.compile(r"\$\$((?:[^$\\]|\\.)+)\$\$|\$(?!\s)((?:[^$\\]|\\.)+)(?<!\s)\$(?!\d)", re.DOTALL)


def parse_prose(source: str) -> tuple[Block, ...]:
    """Paragraphs, lists, tables, headings and display maths."""
    _check(source)
    if not _INLINE_MARKUP.search(source) and not _BLOCK_MARKUP.search(source):
        return tuple(Paragraph(text) for piece in re.split(r"\n\s*\n", source) if (text := _plain(piece)))
    from markdown_it.tree import SyntaxTreeNode

    # On one line, a row of display maths that starts with "- " can't open a list.
    source = _DOLLARS.sub(lambda found: _one_line(found[0]) if found[1] else found[0], source)
    return tuple(
        block for node in SyntaxTreeNode(_markdown().parse(source)).children for block in _blocks(node)
    )


def parse_text(source: str) -> Text:
    """One run of text with emphasis, code and maths."""
    _check(source)
    if not _INLINE_MARKUP.search(source):
        return _plain(source)
    from markdown_it.tree import SyntaxTreeNode

    return _text(SyntaxTreeNode(_markdown().parseInline(source.strip())).children)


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
    if not (found := _DOLLARS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("display" if found[1] else "maths", "math", 0).content = found[1] or found[2]
    state.pos = found.end()
    return True


def _maths(node: SyntaxTreeNode) -> str:
    check_maths(node.content)
    return _GAP.sub(" ", node.content).strip()


def _blocks(node: SyntaxTreeNode) -> Iterator[Block]:
    match node.type:
        case "heading":
            yield Heading(_text(node.children), max(1, int(node.tag[1]) - 1))
        case "bullet_list" | "ordered_list":
            yield Bullets(tuple(_items(node)), node.type == "ordered_list")
        case "table":
            head, *rows = (row.children for section in node.children for row in section.children)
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
    spans = list(_joined(nodes))
    if spans and isinstance(spans[0], str):
        spans[0] = spans[0].lstrip(" ")
    if spans and isinstance(spans[-1], str):
        spans[-1] = spans[-1].rstrip(" ")
    return tuple(span for span in spans if span != "")


def _joined(nodes: Iterable[SyntaxTreeNode]) -> Iterator[Span]:
    for plain, run in groupby(_spans(nodes), lambda span: isinstance(span, str)):
        yield from [_GAP.sub(" ", "".join(map(str, run)))] if plain else run


def _spans(nodes: Iterable[SyntaxTreeNode]) -> Iterator[Span]:
    for node in nodes:
        match node.type:
            case "inline" | "paragraph":
                yield from _spans(node.children)
                yield " "
            case "maths" | "display":
                yield Math(_maths(node))
            case "em" | "strong":
                yield Styled("emphasis" if node.type == "em" else "strong", tuple(_joined(node.children)))
            case "code_inline":
                yield Styled("code", (node.content,))
            case "softbreak" | "hardbreak":
                yield " "
            case _:
                yield node.content
