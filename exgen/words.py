"""Every sentence that exgen writes on a page, by its id in words.toml, and how a template is filled.

    words.text("accept.range", low=Math("0.49"), high=Math("0.51"))  →  Accept $0.49$ to $0.51$.

What is worked out before the words are known, such as a plan or an outline, holds a `Sentence` instead.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from exgen.document import Math, Span, Styled, Text
from exgen.errors import ExgenError, located, suggest
from exgen.files import TEMPLATES, parse_toml, read_text, read_toml
from exgen.markup.maths import check_maths

FILE_NAME = "words.toml"
# Bounded, so that a long-running program does not keep every edit of a user's file.
_FILES_KEPT, _TEMPLATES_KEPT = 4, 2048
_MARKUP = re.compile(
    r"\{(?P<placeholder>\w+)\}|\$(?P<maths>(?:[^$\\]|\\.)+)\$|(?P<escaped>\{\{|\}\}|\\\$)|(?P<stray>[{}$])"
)


@dataclass(frozen=True, init=False)
class Sentence:
    """A template's id and what fills it. Two are equal if those are, whatever the words."""

    id: str
    arguments: tuple[tuple[str, Argument], ...]

    def __init__(self, id: str, /, **arguments: Argument) -> None:
        object.__setattr__(self, "id", id)
        object.__setattr__(self, "arguments", tuple(arguments.items()))

    def text(self, words: Words) -> Text:
        return words.text(self.id, **dict(self.arguments))

    def plain(self, words: Words) -> str:
        return words.plain(self.id, **dict(self.arguments))


# A string or a number becomes part of the words around it, and anything else keeps its own spans. A paper's
# code is a digest of its spans, so passing a string where a `Text` was passed gives papers new codes.
Argument: TypeAlias = str | int | Math | Styled | Text | Sentence


def listed(items: Sequence[Argument], last: Literal["list.and", "list.or"] = "list.and") -> Argument:
    """The list "a, b and c", to fill a placeholder."""
    if not items:
        return ()
    whole = items[0]
    for position, item in enumerate(items[1:], 2):
        whole = Sentence(last if position == len(items) else "list.comma", earlier=whole, item=item)
    return whole


class Words(Mapping[str, str]):
    """The templates by id: a user's own, and the built-in ones for the rest."""

    def __init__(self, own: Mapping[str, str] | None = None) -> None:
        self._own = dict(own or {})
        self._hash = hash(frozenset(self._own.items()))

    def text(self, id: str, /, **arguments: Argument) -> Text:
        """A template, filled. If it has the forms `one` and `other`, the argument `count` chooses."""
        spans: list[Span] = []
        run = ""  # the plain words since the last span
        for piece in self._template(id, arguments):
            value = arguments[piece.name] if isinstance(piece, _Placeholder) else piece
            if isinstance(value, str | int):
                run += str(value)
            else:
                spans += (run, *self.spans(value))
                run = ""
        return tuple([span for span in (*spans, run) if span != ""])

    def plain(self, id: str, /, **arguments: Argument) -> str:
        """The same for a title, a label or alt text, which cannot hold maths."""
        return _as_typed(self.text(id, **arguments))

    def spans(self, value: Argument) -> Text:
        """Anything that could fill a placeholder, on its own."""
        if isinstance(value, tuple):
            return value
        if isinstance(value, Sentence):
            return value.text(self)
        return (str(value) if isinstance(value, int) else value,)

    @property
    def changed_sentences(self) -> list[tuple[str, str]]:
        """The user's templates that would change a question's text, with their ids."""
        own = self._own.items()
        return sorted((id, text) for id, text in own if _is_in_a_table(id) and text != _built_in()[id])

    def _template(self, id: str, arguments: Mapping[str, Argument]) -> _Template:
        if "count" in arguments and id not in _built_in():
            id += ".one" if arguments["count"] == 1 else ".other"
        return _parse_sentence(self[id]) if _is_in_a_table(id) else _parse_label(self[id], id)

    def __getitem__(self, id: str) -> str:
        return self._own[id] if id in self._own else _built_in()[id]

    def __iter__(self) -> Iterator[str]:
        return iter(_built_in())

    def __len__(self) -> int:
        return len(_built_in())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Words) and self._own == other._own

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type[Words], tuple[dict[str, str]]]:
        """A string's hash differs from one process to the next, so it is not sent to a worker."""
        return Words, (self._own,)


BUILT_IN_WORDS = Words()


def load_words(layouts: Path | None) -> Words:
    """The words for a layouts folder. Its words.toml need hold only those that differ."""
    if layouts is None:
        return BUILT_IN_WORDS
    if not layouts.is_dir():
        raise ExgenError("this is not a folder", "Give the folder that holds your layouts.", str(layouts))
    if not (path := layouts / FILE_NAME).exists():
        return BUILT_IN_WORDS
    with located(path):
        return _parse_file(read_text(path))


@lru_cache(_FILES_KEPT)  # a build asks again for every file that it writes
def _parse_file(text: str) -> Words:
    own = dict(_flattened(parse_toml(text, dict[str, Any])))
    for id, template in own.items():
        with located(field=id):
            _check(id, template)
    return Words(own)


@cache
def _built_in() -> dict[str, str]:
    return dict(_flattened(read_toml(TEMPLATES / "layouts" / FILE_NAME, dict[str, Any])))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _is_in_a_table(id: str) -> bool:
    """The keys before the first table are labels, which layouts and scripts print as they are typed."""
    return "." in id


def _as_typed(text: Text) -> str:
    typed = ""
    for span in text:
        if isinstance(span, Math):
            typed += f"${span.tex}$"
        else:
            typed += span if isinstance(span, str) else _as_typed(span.text)
    return typed


class _Placeholder(NamedTuple):
    name: str


_Template = tuple[str | Math | _Placeholder, ...]


@lru_cache(_TEMPLATES_KEPT)
def _parse_sentence(source: str) -> _Template:
    pieces: list[str | Math | _Placeholder] = []
    end = 0
    for found in _MARKUP.finditer(source):
        pieces.append(source[end : found.start()])
        end = found.end()
        if found["placeholder"]:
            pieces.append(_Placeholder(found["placeholder"]))
        elif found["maths"]:
            pieces.append(Math(found["maths"]))
        elif found["escaped"]:
            pieces.append(found["escaped"][-1])
        elif found["stray"] == "$":
            raise ExgenError("a $ has no partner", r"Put maths between two, or write \$ to print one.")
        else:
            raise ExgenError(
                f"a {found['stray']} is not part of a placeholder",
                "Write a placeholder as {name}, with no spaces, or double a brace to print it.",
            )
    return tuple(piece for piece in (*pieces, source[end:]) if piece != "")


def _parse_label(source: str, id: str) -> _Template:
    """A label holds no maths, and its braces are plain text unless the built-in one has placeholders."""
    if "{" not in _built_in()[id]:
        return (source,)
    return _parse_sentence(source.replace("$", r"\$"))


def _names(template: _Template) -> set[str]:
    return {piece.name for piece in template if isinstance(piece, _Placeholder)}


def _check(id: str, source: object) -> None:
    """Refuse a user's template that could not be filled, or that would leave something out of a page."""
    if id not in _built_in():
        if inside := [known for known in _built_in() if known.startswith(f"{id}.")]:
            raise ExgenError("this is a table, not text", f"Set its keys, such as {inside[0]}.")
        raise ExgenError("unknown word", suggest(id, _built_in()))
    if not isinstance(source, str):
        raise ExgenError("this is not text", "Put it in quotes.")
    template = _parse_sentence(source) if _is_in_a_table(id) else _parse_label(source, id)
    built_in = _built_in()[id]
    expected, used = _names(_parse_sentence(built_in)), _names(template)
    # "one decimal place" need not print its count, and "the entry" may.
    optional = {"count"} if id.endswith((".one", ".other")) else set()
    if unknown := sorted(used - expected - optional):
        raise ExgenError(
            f"there is no placeholder {{{unknown[0]}}} here",
            f"Keep to those of the built-in text: {built_in}",
        )
    if _is_in_a_table(id) and (missing := sorted(expected - used - optional)):
        raise ExgenError(
            f"the placeholder {{{missing[0]}}} is missing", f"Put it in, as in the built-in text: {built_in}"
        )
    for piece in template:
        if isinstance(piece, Math):
            check_maths(piece.tex)
