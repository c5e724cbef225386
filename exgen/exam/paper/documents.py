"""One student's paper and its key, as documents. The record stores these, so their fields are a stored format."""

from base64 import b32encode
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import msgspec
from msgspec import Struct

from exgen.document import Block, Problem, Solution
from exgen.exam.file.cover import Cover
from exgen.scheme import FormName

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no letter that reads as a digit
_FROM_BASE_32 = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", _ALPHABET)
_CODE_LENGTH = 8  # short enough to type, and yet 40 bits
_LOOKALIKES = str.maketrans("OIL", "011", "- ")


# These never omit defaults: msgspec knows one by identity, which pickling loses, and the code would change.
class PaperItem(Struct, frozen=True):
    """A numbered question. The first of a section carries the section's heading."""

    number: int
    problem: Problem
    heading: str = ""
    intro: tuple[Block, ...] = ()

    @property
    def points(self) -> float:
        return sum(part.points for part in self.problem.parts)


class Paper(Struct, frozen=True):
    """All that a student's layout is given, so it must never hold an answer or the seed."""

    front: Cover
    items: tuple[PaperItem, ...]
    code: str = ""
    name: str = ""
    student_id: str = ""
    version: int = 0  # of a paper that has no student

    @property
    def points(self) -> float:
        return sum(item.points for item in self.items)


class Key(Struct, frozen=True):
    paper: Paper
    solutions: tuple[Solution, ...]


class KeyWithForms(NamedTuple):
    """What it takes to print a key, since each part's form says how it is marked."""

    key: Key
    forms: Sequence[Sequence[FormName]]  # for each question, those of its parts


def with_code(paper: Paper, *others: object) -> Paper:
    """The code is a digest of what the paper shows, so it gives nothing away. `others` also tell papers apart."""
    digest = sha256(msgspec.json.encode([paper, *others])).digest()
    code = b32encode(digest).decode()[:_CODE_LENGTH].translate(_FROM_BASE_32)
    return msgspec.structs.replace(paper, code=_hyphenated(code))


def read_code(typed: str) -> str:
    """A code as it is printed, from one typed in any case. Empty if the text can't be a code."""
    code = typed.strip().upper().translate(_LOOKALIKES)
    return _hyphenated(code) if len(code) == _CODE_LENGTH and set(code) <= set(_ALPHABET) else ""


def _hyphenated(code: str) -> str:
    return f"{code[: _CODE_LENGTH // 2]}-{code[_CODE_LENGTH // 2 :]}"
