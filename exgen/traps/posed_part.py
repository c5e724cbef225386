"""What every form works with: one part's share of a posed question, and its own random numbers."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct, structs

from exgen.document import Block, Paragraph, Part, PartSolution, Text
from exgen.errors import ExgenError
from exgen.narrate.data import Data
from exgen.narrate.solution import Posed
from exgen.plan.plan import Plan
from exgen.scheme import Assertion, PartScheme
from exgen.variant.draws import below, joined_seed, shuffled

T = TypeVar("T")
OPTIONS = 4


class PosedPart(NamedTuple):
    part: Part
    solution: PartSolution
    data: Data
    scheme: PartScheme

    @property
    def position(self) -> int:
        """Of its [[ask]], or of the first if it stands for several."""
        return self.scheme.answers[0].position

    def with_prompt(self, prompt: tuple[Block, ...]) -> "PosedPart":
        return self._replace(part=structs.replace(self.part, prompt=prompt))

    def with_sentence(self, text: Text) -> "PosedPart":
        return self.with_prompt(run_on(self.part.prompt, text))

    def with_data(self, data: Data) -> "PosedPart":
        return self._replace(data=self.data | data)


class PosedOption(Struct, frozen=True):
    text: Text
    right: bool
    feedback: Text
    asserts: Assertion | None
    mistakes: tuple[str, ...] = ()


class SeededRandom:
    def __init__(self, *seed: object) -> None:
        self._seed, self._drawn = joined_seed(*seed), 0

    def below(self, limit: int) -> int:
        self._drawn += 1
        return below(limit, self._seed, self._drawn)

    def flip(self) -> bool:
        return bool(self.below(2))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        self._drawn += 1
        return shuffled(items, self._seed, self._drawn)


def posed_parts_of(posed: Posed) -> list[PosedPart]:
    parts = zip(posed.problem.parts, posed.solution.parts, posed.data["answers"], posed.scheme, strict=True)
    return [PosedPart(*part) for part in parts]


def with_posed_parts(posed: Posed, posed_parts: Sequence[PosedPart]) -> Posed:
    return Posed(
        structs.replace(posed.problem, parts=tuple(posed_part.part for posed_part in posed_parts)),
        structs.replace(posed.solution, parts=tuple(posed_part.solution for posed_part in posed_parts)),
        posed.data | {"answers": [posed_part.data for posed_part in posed_parts]},
        tuple(posed_part.scheme for posed_part in posed_parts),
    )


def run_on(blocks: tuple[Block, ...], text: Text) -> tuple[Block, ...]:
    """A prompt with one more sentence."""
    if blocks and isinstance(blocks[-1], Paragraph):
        return (*blocks[:-1], Paragraph((*blocks[-1].text, " ", *text)))
    return (*blocks, Paragraph(text))


def unfit(plan: Plan, position: int, cause: str) -> ExgenError:
    return ExgenError(cause, "Set this part in another form.", plan.file, f"ask[{position + 1}]")
