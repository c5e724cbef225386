"""Changes to the text of an exam file. Lines that a change is not about stay as they were.

A comment directly above a table's header belongs to that table, and moves with it. tomlkit would give it to the
table before, so tables are moved as text, and tomlkit rewrites single values.
"""

import re
from typing import Any

import tomlkit
from msgspec import Struct
from tomlkit.items import Item

from exgen.errors import ExgenError
from exgen.exam.file.schema import ExamFile
from exgen.files import parse_toml
from exgen.serve.toml_positions import HEAD, Address, Statement, statements

TomlValue = str | int | float | bool


class Set(Struct, tag="set", tag_field="do"):
    """Give a key a value, or with None take it out."""

    at: Address
    value: TomlValue | None = None


class Add(Struct, tag="add", tag_field="do"):
    """Append a question, to the last section if there are any."""

    use: str
    cell: str | None = None
    form: str | None = None


class AddSection(Struct, tag="section", tag_field="do"):
    title: str


class Move(Struct, tag="move", tag_field="do"):
    """Put a question or a section just before the one now at `to`, or last if there is none."""

    at: Address
    to: Address


class Remove(Struct, tag="remove", tag_field="do"):
    at: Address


Edit = Set | Add | AddSection | Move | Remove


def edit_exam(text: str, *edits: Edit) -> str:
    """The text after the edits. Both it and the result must have the shape of an exam file."""
    parse_toml(text, ExamFile)
    for edit in edits:
        lines = statements(text if text.endswith("\n") or not text else f"{text}\n")
        match edit:
            case Set(at, value):
                text = _set(lines, at, value)
            case Add(use, cell, form):
                sections = [one.address for one in lines if one.header and _kind(one.address) == ("section",)]
                to = (*(sections[-1] if sections else ()), "question", -1)
                text = _put(lines, to, _table(to, {"use": use, "cell": cell, "form": form}))
            case AddSection(title):
                text = _put(lines, ("section", -1), _table(("section", -1), {"title": title}))
            case Move(at, to):
                text = _move(lines, at, to)
            case Remove(at):
                text = _join(lines, _with_gaps(lines, _owned(lines, at)))
    parse_toml(text, ExamFile)
    return text


def _kind(address: Address) -> tuple[str, ...]:
    return tuple(key for key in address if isinstance(key, str))


def _table(address: Address, values: dict[str, str | None]) -> str:
    given = {key: value for key, value in values.items() if value}
    return f"[[{'.'.join(_kind(address))}]]\n{tomlkit.dumps(given)}"


def _join(lines: list[Statement], without: set[int], position: int = 0, new: str = "") -> str:
    texts = ["" if index in without else one.text for index, one in enumerate(lines)]
    return "".join([*texts[:position], new, *texts[position:]])


def _spans(lines: list[Statement]) -> list[tuple[Address, range]]:
    """Each table with the comments that touch it, after the keys at the top, whose address is empty."""
    headers = [index for index, one in enumerate(lines) if one.header]
    starts = []
    for start in headers:
        while start and lines[start - 1].comment:
            start -= 1
        starts.append(start)
    spans = []
    addresses = [(), *(lines[index].address for index in headers)]
    for address, start, limit in zip(addresses, [0, *starts], [*starts, len(lines)], strict=True):
        end = max((index + 1 for index in range(start, limit) if lines[index].address), default=start)
        while end < limit and lines[end].comment:
            end += 1
        spans.append((address, range(start, end)))
    return spans


def _owned(lines: list[Statement], table: Address) -> list[range]:
    """The table and those inside it."""
    spans = _spans(lines)
    if not table or table not in (address for address, _ in spans):
        raise _inline()
    return [span for address, span in spans if address[: len(table)] == table]


def _inline() -> ExgenError:
    return ExgenError("this entry is not a table with a header of its own", "Change it in the file's text.")


def _with_gaps(lines: list[Statement], spans: list[range]) -> set[int]:
    """The spans' lines, and the blank line above each."""
    gaps = {span.start - 1 for span in spans if span.start and not lines[span.start - 1].text.strip()}
    return gaps.union(*spans)


def _put(lines: list[Statement], to: Address, table: str, without: set[int] | None = None) -> str:
    spans = _spans(lines)
    if to in (address for address, _ in spans):
        position, new = _owned(lines, to)[0].start, f"{table}\n"
    else:
        if any(one.address == to[:-1] for one in lines):
            raise _inline()
        siblings = [span for address, span in spans if address[: len(to) - 1] == to[:-1]]
        if to[:-2]:
            position = _owned(lines, to[:-2])[-1].stop
        elif siblings and to[0] == "question":
            position = siblings[-1].stop
        else:  # the first question goes above the sections, as it prints
            above = [span for address, span in spans if to[0] == "section" or "section" not in address]
            position = above[-1].stop
        below = "\n" if position < len(lines) and lines[position].text.strip() else ""
        new = f"\n{table}{below}" if position else f"{table}{below}"
    return _join(lines, without or set(), position, new)


def _move(lines: list[Statement], at: Address, to: Address) -> str:
    spans, old, new = _owned(lines, at), _kind(at), _kind(to)
    allowed = [("section",)] if old == ("section",) else [("question",), ("section", "question")]
    if new not in allowed or len(to) != 2 * len(new):
        raise ExgenError("it cannot be moved there", "Choose another place.")
    if at == to:
        return _join(lines, set())

    def renamed(one: Statement) -> str:
        head = HEAD.match(one.text)
        if not (head and one.header) or old == new:
            return one.text
        name = ".".join(tomlkit.key(key).as_string() for key in (*new, *_kind(one.address)[len(old) :]))
        return one.text[: head.start(2)] + name + one.text[head.end(2) :]

    table = "\n".join("".join(renamed(lines[index]) for index in span) for span in spans)
    return _put(lines, to, table, _with_gaps(lines, spans))


def _set(lines: list[Statement], at: Address, value: TomlValue | None) -> str:
    if not at or not isinstance(key := at[-1], str):
        raise ExgenError("there is no such key", "Name one.")
    for index, one in enumerate(lines):
        # The key's own line, or the inline table that holds it.
        if one.address and not one.header and at[: len(one.address)] == one.address:
            return _join(lines, {index}, index, _rewritten(one, at[len(one.address) :], value))
    if value is None:
        return _join(lines, set())
    spans = dict(_spans(lines))
    home = next(at[:length] for length in range(len(at) - 1, -1, -1) if at[:length] in spans)
    keys = at[len(home) :]
    if keys != _kind(keys):
        raise _inline()
    if len(keys) == 2 and not home and not any(one.address[:1] == keys[:1] for one in lines):
        table = tomlkit.dumps({str(keys[0]): {key: value}})
        return _join(lines, set(), spans[()].stop, f"\n{table}")
    position = max((index + 1 for index in spans[home] if lines[index].address), default=spans[home].stop)
    line = f"{tomlkit.key(list(_kind(keys))).as_string().strip()} = {_item(value).as_string()}\n"
    return _join(lines, set(), position, line)


def _rewritten(statement: Statement, inner: Address, value: TomlValue | None) -> str:
    document = tomlkit.parse(statement.text)
    head = HEAD.match(statement.text)
    assert head
    *path, key = (*statements(f"{head[2]} = 0")[0].address, *inner)
    table: Any = document
    try:
        for step in path:
            table = table[step]
        if value is not None:
            table[key] = _item(value)
        elif inner:
            table.pop(key, None)
        else:  # the key goes, and its comment stays
            comment = table.item(key).trivia.comment
            return f"{comment}\n" if comment else ""
    except (LookupError, TypeError, AttributeError):
        raise _inline() from None
    return tomlkit.dumps(document)


def _item(value: TomlValue) -> Item:
    if (
        isinstance(value, str)
        and re.fullmatch(r"[^\x00-\x09\x0b-\x1f\x7f]*", value)
        and "'" not in value[-1:]
    ):
        # Prose is easier to read on its own lines, and with its backslashes left alone.
        if "\n" in value and "'''" not in value:
            return tomlkit.value(f"'''\n{value}'''")
        if "\\" in value and "'" not in value:
            return tomlkit.string(value, literal=True)
    return tomlkit.item(value)
