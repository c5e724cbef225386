"""Every sentence that exgen writes on a page, by its id in words.toml, and how a template is filled.

    words.text("accept.range", low=Math("0.49"), high=Math("0.51"))  →  Accept $0.49$ to $0.51$.

What is worked out before the words are known, such as a plan or an outline, holds a `Sentence` instead.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from exgen.document import Math, Span, Styled, Text
from exgen.errors import ExgenError, located, suggest
from exgen.files import TEMPLATES, parse_toml, read_text, read_toml
from exgen.markup.maths import check_maths

FILE_NAME = "words.toml"
_FILES_KEPT = 4  # so that a long-running program does not keep every edit of a user's file
_MARKUP = re.compile(
    r"\{(?P<placeholder>\w+)\}|\{@(?P<label>\w+)\}|\$(?P<maths>(?:[^$\\]|\\.)+)\$"
    r"|(?P<escaped>\{\{|\}\}|\\\$)|(?P<stray>[{}$])"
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


@dataclass(frozen=True)
class _List:
    items: tuple[Argument, ...]
    last: str
    between: str


# A string or a number becomes part of the words around it, and anything else keeps its own spans. A paper's
# code is a digest of its spans, so passing a string where a `Text` was passed gives papers new codes.
Argument: TypeAlias = str | int | Math | Styled | Text | Sentence | _List
_Source = tuple[str, ...]  # a template as the file has it: one string, or pieces that keep their own spans


def listed(items: Iterable[Argument], last: str = "list.and", between: str = "list.comma") -> Argument:
    """The list "a, b and c", to fill a placeholder. `last` is the template that adds its last item."""
    return _List(tuple(items), last, between)


class Words(Mapping[str, str]):
    """The templates by id: a user's own, and the built-in ones for the rest."""

    def __init__(self, own: Mapping[str, _Source] | None = None) -> None:
        self._own = dict(own or {})
        self._templates: dict[str, _Template] = {}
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

    def markup(self, id: str, write: Callable[[Text], str], /, **arguments: str | int) -> str:
        """A template in a writer's markup. The arguments are markup already, and `write` converts the rest."""
        return "".join(
            str(arguments[piece.name]) if isinstance(piece, _Placeholder) else write(self.spans(piece))
            for piece in self._template(id, arguments)
        )

    def spans(self, value: Argument) -> Text:
        """Anything that could fill a placeholder, on its own."""
        if isinstance(value, tuple):
            return value
        if isinstance(value, Sentence):
            return value.text(self)
        if isinstance(value, _List):
            return self._listed(value)
        return (str(value) if isinstance(value, int) else value,)

    def changes(self, table: str) -> list[str]:
        """The ids in one table whose templates are not the built-in ones."""
        return [id for id, _ in self.changed_sentences if id.startswith(f"{table}.")]

    @property
    def changed_sentences(self) -> list[tuple[str, _Source]]:
        """The user's templates that would change a question's text, with their ids."""
        own = self._own.items()
        return sorted((id, text) for id, text in own if _is_in_a_table(id) and text != _built_in()[id])

    def _listed(self, whole: _List) -> Text:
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
            pieces = _parse(id, self._source(id))
            self._templates[id] = tuple(self[p.key] if isinstance(p, _Label) else p for p in pieces)
        return self._templates[id]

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
    own = _sources(parse_toml(text, dict[str, Any]))
    for id, source in own.items():
        with located(field=id):
            _check(id, source)
    return Words(own)


@cache
def _built_in() -> dict[str, _Source]:
    return _sources(read_toml(TEMPLATES / "layouts" / FILE_NAME, dict[str, Any]))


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


class _Label(NamedTuple):
    """{@page}, which stands for the word `page`, so that a user who sets only that word still changes the phrase."""

    key: str


_Piece = str | Math | Text | _Placeholder
_Template = tuple[_Piece, ...]
_Parsed = tuple[_Piece | _Label, ...]
_END_OF_SPAN: Text = ()


def _parse(id: str, source: _Source) -> _Parsed:
    if _is_in_a_table(id):
        return tuple(piece for text in source for piece in (*_pieces(text), _END_OF_SPAN))[:-1]
    # A label holds no maths, and its braces are plain text unless the built-in one has placeholders.
    label = "".join(source)
    return _pieces(label.replace("$", r"\$")) if "{" in BUILT_IN_WORDS[id] else (label,)


def _pieces(source: str) -> _Parsed:
    pieces: list[_Piece | _Label] = []
    end = 0
    for found in _MARKUP.finditer(source):
        pieces.append(source[end : found.start()])
        end = found.end()
        if found["placeholder"]:
            pieces.append(_Placeholder(found["placeholder"]))
        elif found["label"]:
            pieces.append(_Label(found["label"]))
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


def _names(template: _Parsed) -> set[str]:
    return {piece.name for piece in template if isinstance(piece, _Placeholder)}


def _check(id: str, source: _Source) -> None:
    """Refuse a user's template that could not be filled, or that would leave something out of a page."""
    if id not in _built_in():
        if inside := [known for known in _built_in() if known.startswith(f"{id}.")]:
            raise ExgenError("this is a table, not text", f"Set its keys, such as {inside[0]}.")
        raise ExgenError("unknown word", suggest(id, _built_in()))
    template, built_in = _parse(id, source), BUILT_IN_WORDS[id]
    expected, used = _names(_parse(id, _built_in()[id])), _names(template)
    # "to one decimal place" need not print its count, and "fill the gap" may.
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
        elif isinstance(piece, _Label) and piece.key not in _built_in():
            labels = [known for known in _built_in() if not _is_in_a_table(known)]
            raise ExgenError(
                f"there is no word '{piece.key}' for {{@{piece.key}}}", suggest(piece.key, labels)
            )
