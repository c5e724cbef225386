"""Fitting equations and tables to a width, given in em."""

from collections.abc import Iterator, Sequence

from exgen.document import Table, Text
from exgen.markup import vocabulary as v
from exgen.markup.maths import MathNode, MathRow, parse_maths
from exgen.markup.widths import maths_width, row_width, text_width
from exgen.render.latex_maths import to_source

ChainRows = list[tuple[str, ...]]

COLUMN_GAP = 1.2
_NARROWEST_COLUMN = 7
_TABLE_LINES = 32
_RELATIONS = frozenset([*v.RELATIONS, *"=<>"])
_PRODUCTS = frozenset([r"\cdot", r"\times", r"\odot"])
_OPENS = frozenset([*v.OPENING, *"([", *(size for size in v.SIZES if size.endswith("l"))])
_CLOSES = frozenset([*v.CLOSING, *")]", *(size for size in v.SIZES if size.endswith("r"))])
_SEPARATORS = frozenset([",", ";", r"\quad", r"\qquad"])
_BEFORE_SIGN = _RELATIONS | _OPENS | _SEPARATORS | {*v.BINARY, *v.SPACES, "+", "-"}


def break_chain(left: str, chain: Sequence[tuple[str, str]], width: float) -> ChainRows:
    """The left and right of each row of an alignment, for a chain that is too wide for one line."""
    sides = [f"{relation} {side}" for relation, side in chain]
    if not sides:
        left, *sides = map(to_source, _cut(parse_maths(left), _RELATIONS, 0))
    margin = maths_width(left)
    # A short left side stands beside the first row, unless that would cost a side its own line.
    widest = max(map(maths_width, sides), default=0)
    beside = bool(sides) and (margin <= width / 6 or (margin <= width / 2 and margin + widest <= width))
    if beside:
        lines = _packed(sides, width - margin)
        return [(left, lines[0]), *(("", line) for line in lines[1:])]
    lines = _continued(left, width)
    lines += [rf"\quad {{}} {line}" for line in _packed(sides, width - 1)]
    return [("", line) for line in lines]


def _packed(sides: Sequence[str], width: float) -> list[str]:
    """As many whole sides on each line as fit."""
    lines: list[str] = []
    used = width
    for side in sides:
        pieces = _continued(side, width)
        need = maths_width(pieces[-1])
        if len(pieces) == 1 and used + need <= width * 0.9 and lines:
            lines[-1] += f" {side}"
            used += need
        else:
            lines += pieces
            used = need
    return lines


def _continued(tex: str, width: float) -> list[str]:
    if maths_width(tex) <= width:
        return [tex]
    first, *rest = break_side(tex, width - 2.5)
    return [first, *(rf"\qquad {line}" for line in rest)]


def break_side(tex: str, width: float) -> list[str]:
    """Lines that each fit, except where nothing can be broken."""
    lines: list[MathRow] = []
    for piece in _pieces(parse_maths(tex), width):
        if lines and row_width(lines[-1] + piece) <= width:
            lines[-1] += piece
        else:
            # After an empty group, a leading minus is spaced as a subtraction.
            lines.append((MathNode("{", ((),)), *piece) if lines and piece[0].name in _BEFORE_SIGN else piece)
    return [to_source(line) for line in lines] or [tex]


def _pieces(row: MathRow, width: float, depth: int = 0) -> Iterator[MathRow]:
    """Cut between terms, then a term that is too wide between factors, and only then inside its brackets."""
    for term in _cut(row, _RELATIONS | {"+", "-"}, depth):
        for factor in _cut(term, _PRODUCTS, depth) if row_width(term) > width else [term]:
            if row_width(factor) <= width or depth == 4:
                yield factor
            else:
                yield from _pieces(_opened(factor, width), width, depth + 1)


def _cut(row: MathRow, operators: frozenset[str], deepest: int) -> list[MathRow]:
    """Cut before each of the operators, and with sums after each comma, within `deepest` brackets."""
    pieces, start, depth = [], 0, 0
    for index, node in enumerate(row):
        previous = row[index - 1].name
        sign = node.name in "+-" and previous in _BEFORE_SIGN
        listed = "+" in operators and previous in _SEPARATORS and node.name not in (*"^_'", *_SEPARATORS)
        if index and depth <= deepest and (listed or (node.name in operators and not sign)):
            pieces.append(row[start:index])
            start = index
        depth += (node.name in _OPENS) - (node.name in _CLOSES)
    return [*pieces, row[start:]]


def _opened(row: MathRow, width: float) -> MathRow:
    r"""Rewrite what can't span lines: \left( as \Bigl(, and a long sum over n as 1/n times the sum."""
    out: list[MathNode] = []
    for index, node in enumerate(row):
        wide = row_width((node,)) > width / 2
        if wide and node.name == r"\left" and all(child.name != r"\middle" for child in node.args[1]):
            (opening,), body, (closing,) = node.args
            out += [MathNode(r"\Bigl", text=opening.name), *body, MathNode(r"\Bigr", text=closing.name)]
        elif node.name == r"\frac" and _long_sum(node, width) and _stands_alone(row, index):
            out += [MathNode(r"\frac", ((MathNode("1"),), node.args[1])), MathNode(r"\Bigl", text="(")]
            out += [*node.args[0], MathNode(r"\Bigr", text=")")]
        else:
            out.append(node)
    return tuple(out)


def _long_sum(fraction: MathNode, width: float) -> bool:
    top, bottom = fraction.args
    return row_width(top) > width > 2 * row_width(bottom) and any(node.name in "+-" for node in top)


def _stands_alone(row: MathRow, index: int) -> bool:
    """Whether no function before this node, or script after it, would take only a part of a product."""
    before = index == 0 or row[index - 1].name in _BEFORE_SIGN
    return before and all(node.name not in "^_'!" for node in row[index + 1 : index + 2])


def table_columns(table: Table, width: float) -> tuple[list[float | None], float]:
    """The width of each column that must wrap (None for the others), and that of the whole table."""
    rows = [row for row in (table.header, *table.rows) if row]
    natural = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    wrapped: list[float | None] = [None] * len(natural)
    flexible = sorted((natural[index], index) for index, kind in enumerate(table.align) if kind == "l")
    spare = width - COLUMN_GAP * len(natural) - sum(natural) + sum(need for need, _ in flexible)
    for done, (need, index) in enumerate(flexible):
        share = max(spare / (len(flexible) - done), _NARROWEST_COLUMN)
        if need > share:
            wrapped[index] = natural[index] = int(share * 10) / 10
        spare -= natural[index]
    return wrapped, sum(natural) + COLUMN_GAP * len(natural)


def table_pages(table: Table, wrapped: Sequence[float | None]) -> list[list[tuple[Text, ...]]]:
    """The rows in runs that each fit on a page, for a table that is set as one box."""
    pages: list[list[tuple[Text, ...]]] = [[]]
    used = 0.0
    for row in table.rows:
        cells = zip(row, wrapped, strict=True)
        lines = 1 + max((text_width(cell) // em for cell, em in cells if em), default=0)
        if used and used + lines > _TABLE_LINES:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages
