"""What a form must do: pose a part, say how it is marked, and judge it again after a correction."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar

from msgspec import Struct, field

from exgen.document import Block, Part, PartSolution, Text
from exgen.inputs import Input
from exgen.memo import memoised
from exgen.narrate.solution import narrate
from exgen.scheme import ByHand, FormName, PartScheme
from exgen.traps.open_parts import open_parts, with_reason
from exgen.traps.posed_part import PosedPart, SeededRandom
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words


class Posing(Struct):
    """One question while its parts are given their forms. What several parts share is `memoised` on it."""

    variant: Variant
    forms: Sequence["Form"]  # by position
    statement: Sequence[Block]
    seed: str
    words: Words
    memo: dict[object, Any] = field(default_factory=dict)

    def positions_in(self, form: "Form") -> list[int]:
        return [position for position, other in enumerate(self.forms) if other is form]

    @memoised
    def random(self, position: int) -> SeededRandom:
        """Each part has its own random numbers, so that an edit to one leaves the options of the others."""
        return SeededRandom(self.seed, position, self.forms[position].name)


class EditedQuestion(Struct, dict=True):
    """The numbers of a printed question, solved again after the question was edited."""

    variant: Variant
    same_answers: bool  # whether every part has the answer that it had
    words: Words

    @cached_property
    def open_parts(self) -> list[PosedPart]:
        parts = open_parts(self.variant, narrate(self.variant, self.words))
        return [with_reason(self.variant, part, self.words) for part in parts]


class Form(ABC):
    name: ClassVar[FormName]
    data_fields: ClassVar[Sequence[str]] = ()  # what it adds to a part's JSON, which a record must keep
    needs_precision: ClassVar[bool] = True  # whether the student must be told how to round
    marks_steps: ClassVar[bool] = False  # whether the key shares the points between the solution's steps
    why_by_hand: ClassVar[ByHand] = ByHand.OLD_WORKING  # for when `judge_again` finds no key

    # Posing

    def pose(self, posing: Posing, part: PosedPart) -> PosedPart:
        """One part in this form, from the same part in the open. Parts come in their order.

        It counts as open until its `scheme.form` is set, so that a form can pass over a part that it does not suit.
        """
        return part

    def pose_together(self, posing: Posing, parts: dict[int, PosedPart]) -> dict[int, PosedPart]:
        """For a form that reaches across parts: all of them by position, once `pose` has seen each."""
        return parts

    # Marking

    @abstractmethod
    def summary(self, scheme: PartScheme, answer: str, words: Words) -> str:
        """Its cell in the table of every paper's answers, where the part in the open would have `answer`."""

    def answer_to_mark(self, solution: PartSolution) -> Text:
        """What the marking sheet gives as right."""
        return solution.answer

    def points_rule(
        self, part: Part, solution: PartSolution, number: Callable[[float], str]
    ) -> Sentence | None:
        """How several things to get right share the points, so that all markers do it alike."""
        return None

    @abstractmethod
    def input(self, open_input: Input) -> Input:
        """What a student enters on a screen, where the part in the open would take `open_input`."""

    # After a correction. `printed` is in this form, and `fresh` is the same part posed again.

    def to_reprint(self, fresh: PosedPart, printed: PosedPart, same_wording: bool) -> PosedPart | None:
        """What a new paper with the same numbers keeps of the printed part. None if it is out of date."""
        return printed if same_wording else None

    @abstractmethod
    def judge_again(self, edit: EditedQuestion, fresh: PosedPart, printed: PosedPart) -> PosedPart | None:
        """The printed part with the key that it has now, or None if no key fits it."""

    def feedback_by_hand(
        self, edit: EditedQuestion, fresh: PosedPart, printed: PosedPart
    ) -> tuple[Text, ...]:
        """For someone who marks the part by hand, what can still be said of each option."""
        return ()
