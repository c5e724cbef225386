"""One student's paper and its key, as documents. The record stores these, so their fields are a stored format."""

import re
from hashlib import sha256

import msgspec
from msgspec import Struct

from exgen.document import Block, Problem, Solution, Text
from exgen.exam.file.schema import PaperLayout, PaperSize

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no letter that reads as a digit
_LOOKALIKES = str.maketrans("OIL", "011", "- ")


# These never omit defaults: msgspec knows one by identity, which pickling loses, and the code would change.
class Cover(Struct, frozen=True):
    """What all the papers of an exam share."""

    title: str
    course: str = ""
    date: str = ""
    duration: str = ""
    instructions: tuple[Block, ...] = ()
    aids: Text = ()
    size: PaperSize = "a4"
    layout: PaperLayout = "exam"
    decimal_comma: bool = False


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


def with_code(paper: Paper, *others: object) -> Paper:
    """The code is a digest of what the paper shows, so it gives nothing away. `others` also tell papers apart."""
    number = int.from_bytes(sha256(msgspec.json.encode([paper, *others])).digest()[:5])
    code = "".join(_ALPHABET[number >> shift & 31] for shift in range(35, -1, -5))
    return msgspec.structs.replace(paper, code=f"{code[:4]}-{code[4:]}")


def read_code(typed: str) -> str:
    """A code as it is printed, from one typed in any case. Empty if the text can't be a code."""
    code = typed.strip().upper().translate(_LOOKALIKES)
    return f"{code[:4]}-{code[4:]}" if re.fullmatch(f"[{_ALPHABET}]{{8}}", code) else ""
