"""A mark scheme: what marking a part needs, as data and not as display text.

Records store these, so the fields are a stored format. A number is a decimal string, or a fraction such as 1/3,
and an array is its entries in reading order.
"""

from enum import StrEnum
from typing import Literal, get_args

from msgspec import Struct

# The forms are in exgen/traps/forms, and the kinds in exgen/answers. Files and commands are checked by these names.
FormName = Literal["open", "choice", "error", "gaps", "true-false", "select-all"]
AnswerKind = Literal["decimal", "exact", "formula"]  # the kinds that an author can ask for by name
KindName = Literal[AnswerKind, "limit", "concept"]
FORM_NAMES: tuple[FormName, ...] = get_args(FormName)
ANSWER_KINDS: tuple[AnswerKind, ...] = get_args(AnswerKind)
Entries = tuple[str, ...]


class ByHand(StrEnum):
    """Why a correction has left a part to be marked by hand. Records store these; words.toml has the notices."""

    NO_OPTION = "the printed options do not fit the corrected question"
    REWORDED = "this part now has other words and another answer, so check that it asks the same"
    OLD_WORKING = "the printed working does not fit the corrected question"


class MistakenAnswer(Struct, frozen=True):
    name: str
    value: Entries
    credit: float  # the share of the part's points still earned


class Expected(Struct, frozen=True, omit_defaults=True, rename={"position": "place"}):
    """The answer to one [[ask]]. A number has a `key` and a range; a formula or a limit has a `formula`."""

    position: int  # among the question's asks, from 0
    kind: KindName
    shape: tuple[int, ...] = ()
    key: Entries = ()
    low: Entries = ()
    high: Entries = ()
    formula: str = ""
    mistakes: tuple[MistakenAnswer, ...] = ()

    @property
    def value(self) -> tuple[tuple[int, ...], Entries, str]:
        """What is right, whatever is accepted beside it."""
        return self.shape, self.key, self.formula


class Gap(Struct, frozen=True, omit_defaults=True):
    """A blank in printed working: the value of one `line` of the model, or else a formula in `latex`."""

    number: int
    line: str = ""
    key: str = ""
    low: str = ""
    high: str = ""
    latex: str = ""


class _Assertion(Struct, frozen=True, tag=True, omit_defaults=True):
    """What an option says, so that it can be judged again after the question is corrected."""


# An entry of the part's own answer, counted from 0, or the name of another line of the model.
Subject = int | str


class IsAnswer(_Assertion, frozen=True):
    """The answer is this value, or this formula."""

    value: Entries = ()
    formula: str = ""


class Compares(_Assertion, frozen=True):
    """A value is above a bound, or below it."""

    subject: Subject
    bound: str
    above: bool


class Responds(_Assertion, frozen=True):
    """A value rises, or falls, when one entry of a given is changed."""

    subject: Subject
    given: str
    to: str
    rises: bool


class Descends(_Assertion, frozen=True):
    """The update that the part asks for raises the loss, or lowers it."""

    rises: bool


class Written(_Assertion, frozen=True):
    """An author's claim or option, as the question file has it."""

    says: str


class Otherwise(_Assertion, frozen=True):
    """No other option is right, as "False" and "None of these" say."""


Assertion = IsAnswer | Compares | Responds | Descends | Written | Otherwise


class OptionScheme(Struct, frozen=True, omit_defaults=True):
    right: bool
    asserts: Assertion | None = None  # unknown on a paper from a record of format 1
    mistakes: tuple[str, ...] = ()  # the named ones that lead to it


class PartScheme(Struct, frozen=True, omit_defaults=True):
    label: str
    form: FormName
    points: float
    answers: tuple[Expected, ...]  # several where find-the-error makes one part of several
    options: tuple[OptionScheme, ...] = ()
    gaps: tuple[Gap, ...] = ()
    wrong_step: int = 0  # in find-the-error, from 1
    by_hand: str = ""  # after a correction, the `ByHand` reason why the rest no longer decides the marks

    @property
    def values(self) -> list[object]:
        """What is right in each of its answers."""
        return [answer.value for answer in self.answers]
