"""What every form works with: one part's share of a posed question, and its own random numbers."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from msgspec import structs

from exgen.document import Block, Paragraph, Part, PartSolution, Styled, Text
from exgen.errors import ExgenError
from exgen.narrate.data import Data
from exgen.plan.plan import Plan
from exgen.scheme import Assertion, Form, OptionScheme, PartScheme
from exgen.variant.draws import below, shuffled
from exgen.words import Words, listed

T = TypeVar("T")
OPTIONS = 4


class PosedPart(NamedTuple):
    part: Part
    solution: PartSolution
    data: Data
    scheme: PartScheme


class PosedOption(NamedTuple):
    text: Text
    right: bool
    feedback: Text
    asserts: Assertion | None
    mistakes: tuple[str, ...] = ()


class SeededRandom:
    def __init__(self, *key: object) -> None:
        self._key, self._thrown = "\x1f".join(map(str, key)), 0

    def below(self, limit: int) -> int:
        self._thrown += 1
        return below(limit, self._key, self._thrown)

    def flip(self) -> bool:
        return bool(self.below(2))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        self._thrown += 1
        return shuffled(items, self._key, self._thrown)


def with_options(
    posed_part: PosedPart, options: Sequence[PosedOption], form: Form, words: Words, answer: Text = ()
) -> PosedPart:
    """The key gives the right letters, then `answer`. Ranges and slips have no place beside options."""
    many = form == "select-all"
    correct = tuple(place for place, option in enumerate(options) if option.right)
    letters = words.spans(listed(Styled("strong", (ascii_uppercase[place],)) for place in correct))
    part = structs.replace(
        posed_part.part,
        response="many-options" if many else "one-option",
        options=tuple(option.text for option in options),
    )
    solution = structs.replace(
        posed_part.solution,
        answer=(*letters, *((": ", *answer) if answer else ())),
        accept=(),
        slips=(),
        correct=correct,
        feedback=tuple(option.feedback for option in options),
    )
    marked = tuple(OptionScheme(option.right, option.asserts, option.mistakes) for option in options)
    data = posed_part.data | {"correct": list(correct) if many else correct[0]}
    return PosedPart(part, solution, data, structs.replace(posed_part.scheme, form=form, options=marked))


def run_on(blocks: tuple[Block, ...], text: Text) -> tuple[Block, ...]:
    """A prompt with one more sentence."""
    if blocks and isinstance(blocks[-1], Paragraph):
        return (*blocks[:-1], Paragraph((*blocks[-1].text, " ", *text)))
    return (*blocks, Paragraph(text))


def unfit(plan: Plan, place: int, cause: str) -> ExgenError:
    return ExgenError(cause, "Set this part in another form.", plan.file, f"ask[{place + 1}]")
