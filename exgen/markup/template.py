"""The syntax of a template in the words file: text with {placeholders}, {@words} and $maths$."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from exgen.document import Math
from exgen.errors import ExgenError
from exgen.markup.maths import check_escapes, check_maths

_MARKUP = re.compile(
    r"\{(?P<field>\w+)(?::(?P<case>upper|lower))?\}|\{@(?P<word>\w+)\}|\$(?P<maths>(?:[^$\\]|\\.)+)\$"
    r"|(?P<escaped>\{\{|\}\}|\\\$)|(?P<stray>[{}$])"
)


class TemplateField(NamedTuple):
    """A placeholder, such as {low}. In {name:upper} and {name:lower}, a language sets the first letter's case."""

    name: str
    case: str | None = None

    def cased(self, value: str) -> str:
        if not self.case:
            return value
        return (value[:1].upper() if self.case == "upper" else value[:1].lower()) + value[1:]


class WordReference(NamedTuple):
    """{@page} stands for the fixed word `page`, so that a user who sets only that word changes the phrase too."""

    key: str


class SpanBreak:
    """Between the strings of a template that is written as a list."""


TemplatePiece = str | Math | TemplateField | WordReference | SpanBreak


def parse_template(strings: Sequence[str]) -> list[TemplatePiece]:
    pieces: list[TemplatePiece] = []
    for position, string in enumerate(strings):
        if position:
            pieces.append(SpanBreak())
        pieces += (piece for piece in _pieces(string) if piece != "")
    return pieces


def check_template(strings: Sequence[str]) -> None:
    """Refuse what a writer could not print. Only a user's templates need this."""
    for string in strings:
        check_escapes(string)
    for piece in parse_template(strings):
        if isinstance(piece, Math):
            check_maths(piece.tex)


def _pieces(string: str) -> Iterator[TemplatePiece]:
    end = 0
    for found in _MARKUP.finditer(string):
        yield string[end : found.start()]
        end = found.end()
        if found["field"]:
            yield TemplateField(found["field"], found["case"])
        elif found["word"]:
            yield WordReference(found["word"])
        elif found["maths"]:
            yield Math(found["maths"])
        elif found["escaped"]:
            yield found["escaped"][-1]
        elif found["stray"] == "$":
            raise ExgenError("a $ has no partner", r"Put maths between two, or write \$ to print one.")
        else:
            raise ExgenError(
                f"a {found['stray']} is not part of a placeholder",
                "Write a placeholder as {name}, with no spaces, or double a brace to print it.",
            )
    yield string[end:]
