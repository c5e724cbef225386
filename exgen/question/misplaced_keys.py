"""Keys that belong elsewhere. In TOML, `decimals = 2` below [given] is a given, and would silently do nothing."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, structs

from exgen.errors import ExgenError
from exgen.question import conventions, givens
from exgen.question.prose import PLACEHOLDER
from exgen.question.schema import Ask, Check, Claim, Mistake, QuestionFile, Repeat

TomlTable = dict[str, Any]

# Where the author chooses the keys, so that the schema lets any word through.
_TABLES_OF_NAMES = ("given", "pin", "model", "each", "example", "names", "notation", "units", "why")
_HOLD_FORMULAS = {
    *("given", "pin", "model", "each", "example", "assume", "change"),
    *("where", "find", "id", "in_terms_of", "holds", "when", "x", "curves"),
}


def _keys(struct: type[Struct]) -> list[str]:
    return [field.encode_name for field in structs.fields(struct)]


_HOMES = [
    (_keys(QuestionFile), "at the top of the file, above the first [table]"),
    (_keys(Ask), "under the [[ask]] that it is for"),
    (givens.KEYS, "inside a given's braces, as in w = { from = 1, to = 5, step = 0.5 }"),
    (_keys(Repeat), "under [repeat]"),
    (_keys(Check), "under [[check]]"),
    (_keys(Claim), "under [[claim]]"),
    (_keys(Mistake), "under [mistakes.NAME]"),
    (("seed", "cell"), "in the exam file, or on the command line"),
]


def refuse_strays(file: TomlTable) -> None:
    """Any word is a legal name, so only those that no formula or placeholder uses are refused."""
    used = _used(file)
    for path, table in _tables_of_names(file):
        for key, value in table.items():
            if key not in used and (homes := _homes(key, value)):
                raise ExgenError(
                    f"'{key}' is a setting, but here it is read as a name that nothing uses",
                    f"Put it {', or '.join(homes)}.",
                    field=f"{path}.{key}",
                )


def _homes(key: str, value: Any) -> list[str]:
    if isinstance(value, str | int) and str(value) in conventions.catalogue().get(key, ()):
        return ["under [conventions]"]
    return [home for keys, home in _HOMES if key in keys]


def _tables_of_names(file: TomlTable) -> Iterator[tuple[str, TomlTable]]:
    overlays = [("", file), *_inside(file, "cells"), *_inside(file, "settings")]
    overlays += [pair for path, options in _inside(file, "under") for pair in _tables(options, path)]
    repeats = [(f"{path}.repeat", overlay.get("repeat")) for path, overlay in overlays]
    for path, holder in (*overlays, *repeats):
        for key in _TABLES_OF_NAMES:
            if isinstance(holder, dict) and isinstance(holder.get(key), dict):
                yield f"{path}.{key}".lstrip("."), holder[key]


def _inside(file: TomlTable, key: str) -> list[tuple[str, TomlTable]]:
    return _tables(file.get(key), key)


def _tables(table: Any, path: str) -> list[tuple[str, TomlTable]]:
    """The tables in a table, with their paths. The file has not met its schema yet, so it may hold anything."""
    items = table.items() if isinstance(table, dict) else ()
    return [(f"{path}.{key}", inner) for key, inner in items if isinstance(inner, dict)]


def _used(file: TomlTable) -> set[str]:
    """A repeated `step` is used as `step_2` or `step_last`. No key uses itself, as `title = "A title"` seems to."""
    words = {word for key, formula in _formulas(file) for word in re.findall(r"\w+", formula) if word != key}
    return words | {re.sub(r"_(\d+|last)$", "", word) for word in words}


def _formulas(file: TomlTable) -> Iterator[tuple[str, str]]:
    """Every formula and placeholder, with the name that it defines, if any."""
    stack: list[tuple[str, Any, bool]] = [("", file, False)]
    while stack:
        key, value, is_formula = stack.pop()
        if isinstance(value, dict):
            for name, inner in value.items():
                stack.append((name, inner, True) if is_formula else ("", inner, name in _HOLD_FORMULAS))
        elif isinstance(value, list):
            stack += [(key, inner, is_formula) for inner in value]
        elif isinstance(value, str):
            yield from ((key, formula) for formula in ([value] if is_formula else PLACEHOLDER.findall(value)))
