"""What goes into an export, what it is made of, and what comes out."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol

from exgen.narrate.solution import Posed

QuestionType = Literal["number", "one-option", "many-options", "essay", "cloze"]


class Variants(Protocol):
    def __iter__(self) -> Iterator[Posed]: ...
    def __len__(self) -> int: ...


class Pool(NamedTuple):
    """One question of an exam: its variants, of which each student gets `pick`."""

    name: str
    variants: Variants
    pick: int = 1


class PlatformAnswer(NamedTuple):
    text: str  # an option's HTML, or a number
    percent: float
    feedback: str = ""
    tolerance: str = ""  # round a number


class PlatformQuestion(NamedTuple):
    question_type: QuestionType
    text: str
    feedback: str
    answers: tuple[PlatformAnswer, ...] = ()
    marking: str = ""  # for whoever marks an essay


class PlatformItem(NamedTuple):
    """One question on the platform, which asks some or all of a variant's parts."""

    labels: str  # of the parts that it asks, as in "a, b"; empty if it asks them all
    points: float
    question: PlatformQuestion


class Export(NamedTuple):
    files: dict[str, bytes]
    notes: tuple[str, ...]  # every conversion, and last how to import the files
