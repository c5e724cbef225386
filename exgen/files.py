"""Reading users' TOML files into typed structures, and writing files whole or not at all."""

import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from exgen.errors import ExgenError, located, suggest

T = TypeVar("T")
MAX_BYTES = 200_000
# For a folder that holds answers. The pattern covers this file too, so git sees nothing there.
IGNORE_ALL = {".gitignore": b"# This folder holds answers, so it stays out of version control.\n*\n"}
TEMPLATES = Path(str(resources.files("exgen.templates")))
_OTHER_FILES = {
    "ask": "This looks like a question file: give it to exgen solve, or `use` it in an exam file.",
    "question": "This looks like an exam file: give it to exgen build.",
    "section": "This looks like an exam or a topic: give it to exgen build or exgen examples.",
}
# Describing a schema takes longer than reading a question does.
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)
_TYPES = {"str": "text in quotes", "int": "a whole number", "object": "a table", "array": "a list"}


def check_size(size: int, file: str = "") -> None:
    if size > MAX_BYTES:
        raise ExgenError(f"the file is over {MAX_BYTES // 1000} kB", "Split it up.", file)


def title_from(stem: str) -> str:
    """For a file that gives no title: week_3-quiz is "Week 3 quiz"."""
    return stem.replace("-", " ").replace("_", " ").strip().capitalize()


def read_text(path: Path) -> str:
    try:
        check_size(path.stat().st_size, str(path))
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ExgenError(
            "the file is not UTF-8 text", "Save it again with UTF-8 encoding.", str(path)
        ) from None
    except OSError as error:
        raise ExgenError(f"cannot be read ({error.strerror})", "Check the path.", str(path)) from None


def read_toml(path: Path, schema: type[T]) -> T:
    with located(path):
        return parse_toml(read_text(path), schema)


def parse_toml(text: str, schema: type[T], check: Callable[[dict[str, Any]], None] | None = None) -> T:
    """`check` sees the data before the schema does, so that it can give the better advice."""
    try:
        data = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError) as error:
        raise ExgenError(f"not valid TOML: {error}", _toml_advice(text, str(error))) from None
    except RecursionError:
        raise ExgenError("lists or tables are nested too deeply", "A matrix is two lists deep.") from None
    _check_keys(data, _type_info(schema), "")
    if check:
        check(data)
    try:
        return msgspec.convert(data, schema)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        field = re.sub(r"\[(\d+)\]", lambda m: f"[{int(m[1]) + 1}]", path.strip("`."))
        cause = re.sub(r"`(\w+)( \| null)?`", lambda m: _TYPES.get(m[1], m[1]), cause)
        cause = cause.replace("Object missing required field", "missing")
        quoted = re.search(r"(number|float|decimal), got text", cause)
        remedy = "Write the number without quotes." if quoted else "Correct this entry."
        raise ExgenError(cause[0].lower() + cause[1:], remedy, field=field) from None


def _toml_advice(text: str, error: str) -> str:
    at = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(at[1]) - 1].strip() if at else ""
    if "\\" in error or "hex" in error:
        return "Put text that holds LaTeX in single quotes: '…' or '''…'''."
    if line.startswith("```"):
        return "Remove the ``` lines, which belong to the page that this was copied from."
    if "\u00a0" in line:
        return "That line holds a no-break space, as pasted text often does. Retype its spaces."
    if re.search("[“”‘’]", line):
        return f"Use straight quotes in: {line[:80]}"
    if re.search(r"= *-?\d+,\d", line):
        return f"Write decimals with a point in: {line[:80]}"
    return (
        f"Text and formulas need quotes, and each key appears once. Look at: {line[:80] or 'the last line'}"
    )


def _check_keys(data: Any, kind: inspect.Type, path: str) -> None:
    """Catch misspelt keys and words before msgspec does, so as to suggest the right one."""
    if isinstance(kind, inspect.StructType) and isinstance(data, dict):
        fields = {field.encode_name: field.type for field in kind.fields}
        for key, value in data.items():
            if key not in fields:
                kinds = [_OTHER_FILES[k] for k in data if k in _OTHER_FILES and k not in fields and not path]
                raise ExgenError(
                    f"unknown key '{key}'", kinds[0] if kinds else suggest(key, fields), field=path
                )
            _check_keys(value, fields[key], f"{path}.{key}".lstrip("."))
    elif isinstance(kind, inspect.DictType) and isinstance(data, dict):
        for key, value in data.items():
            _check_keys(value, kind.value_type, f"{path}.{key}")
    elif isinstance(kind, inspect.CollectionType):
        if isinstance(data, dict) and isinstance(kind.item_type, inspect.StructType):
            raise ExgenError("expected a list of tables", f"Use double brackets: [[{path}]].", field=path)
        for number, item in enumerate(data if isinstance(data, list) else [], 1):
            _check_keys(item, kind.item_type, f"{path}[{number}]")
    elif isinstance(kind, inspect.UnionType):
        for member in kind.types:
            _check_keys(data, member, path)
    elif isinstance(kind, inspect.LiteralType) and isinstance(data, str) and data not in kind.values:
        raise ExgenError(f"unknown value '{data}'", suggest(data, map(str, kind.values)), field=path)


@contextmanager
def write_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ExgenError(
            f"cannot write here ({error.strerror})", "Choose another --out.", str(folder)
        ) from None


def write_files(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write all the files beside their places first, so that a failure leaves the old ones whole.

    This replaces whatever is there. For files that a user may have edited, see `exgen.saving`.
    """
    drafts = {folder / name: folder / f".{name}.{os.getpid()}.part" for name in files}
    with write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for draft, content in zip(drafts.values(), files.values(), strict=True):
                draft.write_bytes(content)
            return [draft.replace(path) for path, draft in drafts.items()]
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)
