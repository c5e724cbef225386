"""Where things stand in a TOML file. No parser tells: tomllib and tomlkit both drop the positions."""

import re
import tomllib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from exgen.errors import ExgenError
from exgen.files import parse_toml

Address = tuple[str | int, ...]  # ("ask", 0, "find") is the field ask[1].find

_STRING = r""""(?:\\.|[^"\\\n])*+"|'[^'\n]*+'"""
_LONG_STRING = r'''"""(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)|''' + r"""'''[\s\S]*?(?:'{3,5}|\Z)"""
_TOKEN = re.compile(rf"""{_LONG_STRING}|{_STRING}|["'#].*|[][{{}}\n]""")
HEAD = re.compile(rf"[ \t]*+(\[{{0,2}})((?:{_STRING}|[\w. \t-])++)[]=]")


class Statement(NamedTuple):
    """A table's header, a key with its value, a comment or a blank line."""

    text: str
    line: int
    address: Address = ()  # empty for comments and blank lines
    header: bool = False

    @property
    def comment(self) -> bool:
        return self.text.lstrip().startswith("#")


def field_name(address: Address) -> str:
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in address).removeprefix(".")


def statements(text: str) -> list[Statement]:
    """Their texts join up to the file's. A broken file is read as far as it makes sense."""
    found, line = [], 1
    table: Address = ()
    lengths: Counter[Address] = Counter()  # of the lists of tables so far
    for piece in _pieces(text):
        head = HEAD.match(piece)
        keys = _keys(head[2]) if head else ()
        if head and head[1] and keys:
            table = ()
            for depth, key in enumerate(keys, 1):
                table = (*table, key)
                lengths[table] += head[1] == "[[" and depth == len(keys)
                table = (*table, lengths[table] - 1) if lengths[table] else table
            found.append(Statement(piece, line, table, header=True))
        else:
            found.append(Statement(piece, line, (*table, *keys) if keys else ()))
        line += piece.count("\n")
    return found


def _pieces(text: str) -> Iterator[str]:
    start = depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and depth <= 0:
            yield text[start : token.end()]
            start, depth = token.end(), 0
    if text[start:]:
        yield text[start:]


def _keys(dotted: str) -> tuple[str, ...]:
    try:
        table: Any = tomllib.loads(f"{dotted[:1000]} = 0")
    except tomllib.TOMLDecodeError:
        return ()
    keys = []
    while table:
        ((key, table),) = table.items()
        keys.append(key)
    return tuple(keys)


def line_of(error: ExgenError, text: str, schema: type, cell: str | None = None) -> int | None:
    """The line of `text` that an error is about, given the file's schema and the cell that was in use."""
    if error.cause.startswith("not valid TOML"):
        at = re.search(r"at line (\d+), column \d+\)$", error.cause)
        return int(at[1]) if at else statements(text)[-1].line
    keyed = [(field_name(one.address), one) for one in statements(text) if one.address]
    field = error.field
    if unknown := re.fullmatch(r"unknown (?:key|convention) '(.*)'", error.cause):
        field = f"{field or 'conventions' * ('convention' in error.cause)}.{unknown[1]}".lstrip(".")
    if "[...]" in field:
        return _first_to_fail(error, text, schema, keyed)
    if unmet := re.search(r"the condition (.*) does not hold", error.cause):
        # The question's conditions and its cell's apply together, under one field.
        for name, one in keyed:
            if name in (f"cells.{cell}.where", "where") and unmet[1] in one.text:
                return one.line + one.text.partition(unmet[1])[0].count("\n")
    # A cell's own text or parts stand in for the question's, under the same field.
    restated = f"cells.{cell}.{field}"
    if any(_within(name, restated.partition("[")[0]) for name, _ in keyed):
        field = restated
    inside = [one.line for name, one in keyed if _within(name, field)]
    around = [(len(name), one.line) for name, one in keyed if _within(field, name)]
    return inside[0] if inside else max(around)[1] if around else None


def _within(inner: str, outer: str) -> bool:
    return inner == outer or inner.startswith((f"{outer}.", f"{outer}["))


def _first_to_fail(
    error: ExgenError, text: str, schema: type, keyed: list[tuple[str, Statement]]
) -> int | None:
    """msgspec writes model[...] and does not say which key, so find how much of the file gives the error."""
    table, lines = error.field.partition("[...]")[0], text.split("\n")
    suspects = [one for name, one in keyed if _within(name, table)]

    def fails(last: Statement) -> bool:
        try:
            parse_toml("\n".join([*lines[: last.line - 1], last.text]), schema)
        except ExgenError as other:
            return (other.cause, other.field) == (error.cause, error.field)
        return False

    return suspects[min(bisect_left(suspects, True, key=fails), len(suspects) - 1)].line if suspects else None
