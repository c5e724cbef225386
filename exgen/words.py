"""Every sentence that exgen writes on a page, by its id in words.toml, and how a template is filled.

    words.text("accept.range", low=Math("0.49"), high=Math("0.51"))  →  Accept $0.49$ to $0.51$.

What is worked out before the words are known, such as a plan or an outline, holds a `Sentence` instead.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from msgspec import Struct

from exgen.document import Math, Span, Styled, Text, plain_text
from exgen.errors import ExgenError, located, suggest
from exgen.files import TEMPLATES, parse_toml, read_text, read_toml
from exgen.markup.template import (
    SpanBreak,
    TemplateField,
    TemplatePiece,
    WordReference,
    check_template,
    parse_template,
)

_FILE_NAME = "words.toml"
_FILES_KEPT = 4  # so that a long-running program does not keep every edit of a user's file
_WORDINGS_KEPT = 1024  # every variant asks for the same few sentences and labels
# A list would double in length with each item, and displayed formulas have one place in their sentence.
_ONLY_ONCE = ("earlier", "formulas")


@dataclass(frozen=True, init=False)
class Sentence:
    """A template's id and what fills it. Two are equal if those are, whatever the words."""

    id: str
    arguments: tuple[tuple[str, Argument], ...]

    def __init__(self, id: str, /, **arguments: Argument) -> None:
        object.__setattr__(self, "id", id)
        object.__setattr__(self, "arguments", tuple(arguments.items()))

    def text(self, words: Words) -> Text:
        return _worded(words, self.id, self.arguments)

    def plain(self, words: Words) -> str:
        return words.plain(self.id, **dict(self.arguments))


class _ListOf(Struct, frozen=True):
    items: tuple[Argument, ...]
    last: str
    between: str


# A string or a number becomes part of the words around it, and anything else keeps its own spans. A paper's
# code is a digest of its spans, so passing a string where a `Text` was passed gives papers new codes.
Argument: TypeAlias = str | int | Math | Styled | Text | Sentence | _ListOf
_Source = tuple[str, ...]  # a template as the file has it: one string, or several that keep their own spans
_Template = tuple[str | Math | Text | TemplateField, ...]


def listed(items: Iterable[Argument], last: str = "list.and", between: str = "list.comma") -> Argument:
    """The list "a, b and c", to fill a placeholder. `last` is the template that adds its last item."""
    return _ListOf(tuple(items), last, between)


class Words(Mapping[str, str]):
    """The templates by id: a user's own, and the built-in ones for the rest.

    Layouts read a fixed word as `w.words.answer`, so no method may have the name of one.
    """

    def __init__(self, own: Mapping[str, _Source] | None = None) -> None:
        self._own = dict(own or {})
        self._templates: dict[str, _Template] = {}
        self._hash = hash(frozenset(self._own.items()))

    def text(self, id: str, /, **arguments: Argument) -> Text:
        """A template, filled. If it has the forms `one` and `other`, the argument `count` chooses."""
        spans: list[Span] = []
        run = ""  # the plain words since the last span
        for piece in self._template(id, arguments):
            value = _filled(piece, arguments) if isinstance(piece, TemplateField) else piece
            if isinstance(value, str):
                run += value
            elif isinstance(value, Math):  # the usual argument, which needs no more work
                spans += run, value
                run = ""
            else:
                spans.append(run)
                spans += self.spans(value)
                run = ""
        spans.append(run)
        return tuple(filter(None, spans))

    def plain(self, id: str, /, **arguments: Argument) -> str:
        """The same for a title, a label or alt text, which cannot hold maths."""
        return _plain(self, id, **arguments)

    def markup(self, id: str, write: Callable[[Text], str], /, **arguments: str | int) -> str:
        """A template in a writer's markup. The arguments are markup already, and `write` converts the rest."""
        return "".join(
            [
                str(arguments[piece.name]) if isinstance(piece, TemplateField) else write(self.spans(piece))
                for piece in self._template(id, arguments)
            ]
        )

    def spans(self, value: Argument) -> Text:
        """Anything that could fill a placeholder, on its own."""
        if isinstance(value, str):
            return (value,)
        if isinstance(value, tuple):
            return value
        if isinstance(value, Sentence):
            return value.text(self)
        if isinstance(value, _ListOf):
            return self._listed(value)
        return (str(value) if isinstance(value, int) else value,)

    def changes(self, table: str) -> list[str]:
        """The ids in one table whose templates are not the built-in ones."""
        return [id for id, _ in self.changed_sentences if id.startswith(f"{table}.")]

    @property
    def changed_sentences(self) -> list[tuple[str, _Source]]:
        """The user's templates that differ from the built-in ones. The fixed words are left out, since no stored
        question holds them."""
        own = self._own.items()
        return sorted((id, text) for id, text in own if _is_in_a_table(id) and text != _built_in()[id])

    def _listed(self, whole: _ListOf) -> Text:
        text = self.spans(whole.items[0]) if whole.items else ()
        for position, item in enumerate(whole.items[1:], 2):
            text = self.text(
                whole.last if position == len(whole.items) else whole.between, earlier=text, item=item
            )
        return text

    def _template(self, id: str, arguments: Mapping[str, Argument]) -> _Template:
        if "count" in arguments and id not in _built_in():
            id += ".one" if arguments["count"] == 1 else ".other"
        if id not in self._templates:
            self._templates[id] = tuple(map(self._resolved, _parse(id, self._source(id))))
        return self._templates[id]

    def _resolved(self, piece: TemplatePiece) -> str | Math | Text | TemplateField:
        if isinstance(piece, SpanBreak):
            return ()  # an empty `Text`, which keeps the strings on either side apart
        return self[piece.key] if isinstance(piece, WordReference) else piece

    def _source(self, id: str) -> _Source:
        return self._own.get(id) or _built_in()[id]

    def __getitem__(self, id: str) -> str:
        return "".join(self._source(id))

    def __iter__(self) -> Iterator[str]:
        return iter(_built_in())

    def __len__(self) -> int:
        return len(_built_in())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Words) and self._own == other._own

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type[Words], tuple[dict[str, _Source]]]:
        """A string's hash differs from one process to the next, so it is not sent to a worker."""
        return Words, (self._own,)


BUILT_IN_WORDS = Words()


@lru_cache(_WORDINGS_KEPT)
def _worded(words: Words, id: str, arguments: tuple[tuple[str, Argument], ...]) -> Text:
    return words.text(id, **dict(arguments))


@lru_cache(_WORDINGS_KEPT, typed=True)
def _plain(words: Words, id: str, /, **arguments: Argument) -> str:
    return plain_text(words.text(id, **arguments))


def load_words(layouts: Path | None) -> Words:
    """The words for a layouts folder. Its words.toml need hold only those that differ."""
    if layouts is None:
        return BUILT_IN_WORDS
    if not layouts.is_dir():
        raise ExgenError("this is not a folder", "Give the folder that holds your layouts.", str(layouts))
    if not (path := layouts / _FILE_NAME).exists():
        return BUILT_IN_WORDS
    with located(path):
        return _parse_file(read_text(path))


@lru_cache(_FILES_KEPT)  # a build asks again for every file that it writes
def _parse_file(text: str) -> Words:
    own = _sources(parse_toml(text, dict[str, Any]))
    for id, source in own.items():
        with located(field=id):
            _check(id, source)
    return Words(own)


@cache
def _built_in() -> dict[str, _Source]:
    return _sources(read_toml(TEMPLATES / "layouts" / _FILE_NAME, dict[str, Any]))


def _sources(table: Mapping[str, Any], prefix: str = "") -> dict[str, _Source]:
    sources: dict[str, _Source] = {}
    for key, value in table.items():
        id, pieces = prefix + key, value if isinstance(value, list) else [value]
        if isinstance(value, dict):
            sources |= _sources(value, f"{id}.")
        elif pieces and all(isinstance(piece, str) for piece in pieces):
            sources[id] = tuple(pieces)
        else:
            raise ExgenError("this is not text", "Put it in quotes.", field=id)
    return sources


def _filled(field: TemplateField, arguments: Mapping[str, Argument]) -> Argument:
    value = arguments[field.name]
    if isinstance(value, str):
        return field.cased(value)
    return str(value) if isinstance(value, int) else value


def _is_in_a_table(id: str) -> bool:
    """The keys before the first table are the fixed words, which layouts and scripts print as they are typed."""
    return "." in id


def _parse(id: str, source: _Source) -> list[TemplatePiece]:
    if _is_in_a_table(id):
        return parse_template(source)
    # A fixed word holds no maths, and its braces are plain text unless the built-in one has placeholders.
    word = "".join(source)
    return parse_template([word.replace("$", r"\$")]) if "{" in BUILT_IN_WORDS[id] else [word]


def _check(id: str, source: _Source) -> None:
    if id not in _built_in():
        if inside := [known for known in _built_in() if known.startswith(f"{id}.")]:
            raise ExgenError("this is a table, not text", f"Set its keys, such as {inside[0]}.")
        raise ExgenError("unknown word", suggest(id, _built_in()))
    if _is_in_a_table(id):
        check_template(source)
    _check_placeholders(id, source)
    for piece in _parse(id, source):
        if isinstance(piece, WordReference) and piece.key not in _built_in():
            fixed_words = [known for known in _built_in() if not _is_in_a_table(known)]
            raise ExgenError(f"there is no fixed word '{piece.key}'", suggest(piece.key, fixed_words))


def _check_placeholders(id: str, source: _Source) -> None:
    """Refuse a template that could not be filled, or that would leave something out of a page."""
    expected, used = _placeholders(id, _built_in()[id]), _placeholders(id, source)
    example = f"the built-in text: {BUILT_IN_WORDS[id]}"
    # "to one decimal place" need not print its count, and "fill the gap" may.
    optional = ["count"] if id.endswith((".one", ".other")) else []
    for name in used:
        if name not in expected + optional:
            raise ExgenError(f"there is no placeholder {{{name}}} here", f"Keep to those of {example}")
        if name in _ONLY_ONCE and used.count(name) > 1:
            raise ExgenError(f"the placeholder {{{name}}} is repeated", f"Use it once, as in {example}")
    for name in expected if _is_in_a_table(id) else ():
        if name not in used + optional:
            remedy = f"Put it in, outside any maths, as in {example}"
            raise ExgenError(f"the placeholder {{{name}}} is missing", remedy)


def _placeholders(id: str, source: _Source) -> list[str]:
    return [piece.name for piece in _parse(id, source) if isinstance(piece, TemplateField)]
