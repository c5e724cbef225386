"""The keys of a question file. docs/questions.md describes each."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

AnswerKind = Literal["decimal", "exact", "formula"]


class Ask(Struct, frozen=True, kw_only=True):
    find: str
    id: str = ""
    text: str = ""
    points: Decimal = Decimal(1)
    decimals: Annotated[int, Meta(ge=0, le=12)] | None = None
    figures: Annotated[int, Meta(ge=1, le=12)] | None = None
    answer: AnswerKind | None = None
    in_terms_of: tuple[str, ...] = ()
    assume: dict[str, Any] = {}
    unit: str = ""

    def __post_init__(self) -> None:
        if not self.points.is_finite() or not 0 <= self.points <= 1000:
            raise ValueError("points must lie between 0 and 1000")
        if self.decimals is not None and self.figures is not None:
            raise ValueError("give decimals or figures, not both")


class Check(Struct, frozen=True, kw_only=True):
    holds: str
    says: str = ""
    when: str = ""


class Mistake(Struct, frozen=True, kw_only=True):
    says: str
    change: dict[str, str]
    credit: Annotated[float, Meta(ge=0, le=1)] = 0.5


class Plot(Struct, frozen=True, kw_only=True):
    x: str
    start: float = field(name="from")
    end: float = field(name="to")
    curves: Annotated[tuple[str, ...], Meta(min_length=1, max_length=4)]
    panels: Annotated[tuple[dict[str, Decimal], ...], Meta(max_length=3)] = ()
    tangents: bool = False
    caption: str = ""


class Repeat(Struct, frozen=True, kw_only=True):
    times: Annotated[int, Meta(ge=1, le=10)]
    each: dict[str, str]


class Overlay(Struct, frozen=True, kw_only=True):
    """What a question says. A cell, setting or convention may say any of it again, differently."""

    title: str = ""
    text: str = ""
    given: dict[str, Any] = {}
    pin: dict[str, Any] = {}
    model: dict[str, str] = {}
    repeat: Repeat | None = None
    where: tuple[str, ...] | str = ()
    ask: tuple[Ask, ...] = ()
    check: tuple[Check, ...] = ()
    mistakes: dict[str, Mistake] = {}
    names: dict[str, str] = {}
    notation: dict[str, str] = {}
    units: dict[str, str] = {}
    why: dict[str, str] = {}
    plot: tuple[Plot, ...] = ()
    diagram: Literal["graph", "network", "none"] | None = None
    forecast: str = ""
    remark: str = ""
    example: dict[str, Any] = {}


class QuestionFile(Overlay, frozen=True, kw_only=True):
    id: str = ""
    topic: str = ""
    tags: tuple[str, ...] = ()
    difficulty: Literal["easy", "medium", "hard"] = "medium"
    conventions: dict[str, str | int] = {}
    cells: dict[str, Overlay] = {}
    settings: dict[str, Overlay] = {}
    under: dict[str, dict[str, Overlay]] = {}
