"""The keys of an exam file. docs/exams.md describes each."""

import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from exgen.scheme import AnswerKind, FormName

MAX_PAPERS = 10_000

PaperLayout = Literal["exam", "worksheet", "problems"]
PaperSize = Literal["a4", "letter"]
ShortText = Annotated[str, Meta(max_length=200)]
Length = float | str  # centimetres, or with a unit: "2in"


class QuestionEntry(Struct, frozen=True, kw_only=True):
    """One [[question]]. A list under `form`, `points` or `space` has an item for each part."""

    use: str | Annotated[tuple[str, ...], Meta(min_length=1)]
    pick: Annotated[int, Meta(ge=1)] | None = None
    cell: str | Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    title: ShortText | None = None
    form: FormName | tuple[FormName, ...] | None = None
    parts: Annotated[tuple[str | int, ...], Meta(min_length=1)] | None = None
    points: Decimal | tuple[Decimal, ...] | None = None
    space: Length | tuple[Length, ...] | None = None
    decimals: Annotated[int, Meta(ge=0, le=12)] | None = None
    answer: AnswerKind | None = None
    values: dict[str, Any] = field(name="set", default={})
    conventions: dict[str, str | int] = {}


class SectionEntry(Struct, frozen=True, kw_only=True):
    title: ShortText
    text: str = ""
    shuffle: bool | None = None
    question: tuple[QuestionEntry, ...] = ()


class ExamFile(Struct, frozen=True, kw_only=True):
    title: ShortText = ""
    course: ShortText = ""
    date: Any = ""  # text or a TOML date, which msgspec can't tell apart in a union
    duration: ShortText | Annotated[int, Meta(ge=1, le=100_000)] = ""
    instructions: str = ""
    aids: str | tuple[str, ...] = ""
    logo: str = ""
    paper: PaperSize = "a4"
    layout: PaperLayout = "exam"
    seed: int | Annotated[str, Meta(min_length=1)] | None = None
    versions: Annotated[int, Meta(ge=1, le=MAX_PAPERS)] | None = None
    roster: str = ""
    shuffle: bool = False
    space: Length | None = None
    conventions: dict[str, str | int] = {}
    question: tuple[QuestionEntry, ...] = ()
    section: tuple[SectionEntry, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.date, str | datetime.date) or len(str(self.date)) > 200:
            raise ValueError("date must be a date, such as 2027-03-12, or a short text in quotes")
        if self.versions and self.roster:
            raise ValueError("give versions or roster, not both")
