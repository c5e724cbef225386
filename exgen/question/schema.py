"""The keys of a question file. docs/questions.md describes each."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from exgen.scheme import AnswerKind, FormName

MAX_OPTIONS = 12


class Option(Struct, frozen=True, kw_only=True):
    says: str
    why: str = ""


class Claim(Struct, frozen=True, kw_only=True):
    says: str
    holds: str | bool
    why: str
    why_not: str = ""  # in place of `why`, where the claim fails
    opposite: str = ""  # a wording that is true exactly when `says` is false
    when: str = ""


class Ask(Struct, frozen=True, kw_only=True):
    """A part has one of `find`, `key` and `right`. With none, it puts the question's claims."""

    find: str = ""
    form: FormName | None = field(name="as", default=None)
    key: str | bool | None = None
    right: tuple[str | Option, ...] | str = ()
    wrong: tuple[str | Option, ...] = ()
    why: str = ""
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
        if sum([bool(self.find), self.key is not None, bool(self.right or self.wrong)]) > 1:
            raise ValueError("give only one of find, key, and right with wrong")
        if self.find and self.why:
            raise ValueError("the reasons for a computed part go under [why]")
        if not self.find:
            self._check_conceptual()

    def _check_conceptual(self) -> None:
        if self.puts_claims:
            if self.form not in self.own_forms:
                raise ValueError('missing find (or key, right and wrong, or as = "select-all" for claims)')
        elif not self.text.strip() or self.key == "":
            raise ValueError("a conceptual part needs its text and its answer")
        elif self.form not in (None, *self.own_forms):
            raise ValueError(f"this part can only be set as {' or '.join(self.own_forms)}")
        if self.assume or self.in_terms_of or self.answer:
            raise ValueError("assume, in_terms_of and answer need a find")
        wordings = [option.says.strip() for option, _ in self.options]
        if wordings and not (self.right and 2 <= len(wordings) <= MAX_OPTIONS):
            raise ValueError(f"give 2 to {MAX_OPTIONS} options, at least one of them right")
        if len(set(wordings) - {""}) < len(wordings):
            raise ValueError("an option is empty or appears twice")

    @property
    def puts_claims(self) -> bool:
        return not (self.find or self.right or self.wrong) and self.key is None

    @property
    def options(self) -> list[tuple[Option, bool]]:
        """Each written option, and whether it is right."""
        right = (self.right,) if isinstance(self.right, str) else self.right
        return [
            (Option(says=option) if isinstance(option, str) else option, is_right)
            for group, is_right in ((right, True), (self.wrong, False))
            for option in group
        ]

    @property
    def own_forms(self) -> tuple[FormName, ...]:
        """The forms that a part with no `find` can take, the usual one first."""
        if self.puts_claims:
            return ("select-all", "true-false")
        if self.key is not None:
            return ("true-false",) if isinstance(self.key, bool) else ("open",)
        several = sum(is_right for _, is_right in self.options) > 1
        return ("select-all",) if several else ("choice", "select-all")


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
    claim: tuple[Claim, ...] = ()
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
