"""One thing that a question asks, and everything that depends on its kind of answer.

Each kind is a subclass of `PlannedPart` in exgen/answers. The other packages call these methods and never ask which
kind they have. The subclasses use those packages in turn, so they stand above them, and a plan is handed their list.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from exgen.formula.dimensions import Shape
from exgen.formula.tree import Node, owner

if TYPE_CHECKING:  # the methods serve every later stage, so they name its types
    from exgen import document
    from exgen.document import MistakeNote, Text
    from exgen.formula.evaluate import Values
    from exgen.inputs import Input
    from exgen.narrate.data import Data
    from exgen.narrate.steps.lines import Expression, WorkedStep
    from exgen.plan.derivation import Deriver
    from exgen.plan.part_reader import PartReader
    from exgen.plan.plan import Plan
    from exgen.question.schema import Ask
    from exgen.scheme import Expected, FormName, IsAnswer, KindName
    from exgen.traps.distractors.option_value import OptionValue
    from exgen.traps.distractors.selection import OtherParts
    from exgen.traps.forms.form import Form
    from exgen.traps.offers import Offer
    from exgen.traps.posed_part import SeededRandom
    from exgen.variant.answer import Answer
    from exgen.variant.variant import Variant
    from exgen.words import Sentence, Words

DEFAULT_DECIMALS = 4


@dataclass(frozen=True)
class PlannedPart(ABC):
    ask: Ask
    position: int
    label: str
    node: Node  # a name, or entries of one
    entry_names: list[str]  # the entries of its value

    name: ClassVar[KindName]  # of its kind, as records store it
    is_computed: ClassVar[bool] = True  # whether the answer comes from the model, and not from the author
    is_rounded: ClassVar[bool] = False  # whether the student rounds it, and with it the working
    default_decimals: ClassVar[int] = DEFAULT_DECIMALS

    @property
    def shape(self) -> Shape:
        return self.node.shape

    @property
    def decimals(self) -> int:
        return self.default_decimals if self.ask.decimals is None else self.ask.decimals

    @property
    def quantities(self) -> list[str]:
        return list(dict.fromkeys(map(owner, self.entry_names)))

    # Planning

    @classmethod
    @abstractmethod
    def read(cls, reader: PartReader) -> PlannedPart | None:
        """The part that an [[ask]] describes, or None if it is not of this kind."""

    def settled(self, deriver: Deriver) -> PlannedPart:
        """With the symbolic work that must wait until every part is read."""
        return self

    def following(self, deriver: Deriver, right: PlannedPart) -> PlannedPart:
        """The same for a part of a patched model, where `right` is the part as it was settled in the true one."""
        return self

    @property
    def computed_entries(self) -> Sequence[str]:
        """The entries that every variant must compute."""
        return self.entry_names

    @property
    def worked_entries(self) -> Sequence[str]:
        """The entries that the student works out as numbers. The solution shows the arithmetic behind them."""
        return ()

    @property
    def amounts(self) -> Sequence[str]:
        """The entries whose size means something, so that one can be near a given, or above a bound."""
        return self.entry_names

    @property
    def stated_entries(self) -> Sequence[str]:
        """What else the student must be told the value of, beside the givens behind the worked entries."""
        return ()

    @property
    def deciding_entries(self) -> Sequence[str]:
        """Those whose givens must be drawn afresh for each variant, even if the page does not show them."""
        return self.entry_names

    @property
    def subjects(self) -> Sequence[str]:
        """The quantities that the part is about."""
        return self.quantities

    @property
    def terms(self) -> Sequence[str]:
        """The quantities that the answer is to be written in, which the statement must introduce."""
        return ()

    @property
    def withheld(self) -> Collection[str]:
        """The author's names whose formulas the statement leaves out, since they would give the answer away."""
        return ()

    # Solving

    def finish(self, answer: Answer, values: Values) -> None:  # noqa: B027
        """Add what the answer needs beyond the values of its entries, and check it. May raise `CheckFailed`."""

    # Writing

    def precision(self, answer: Answer) -> Sentence | None:
        """Such as "to 2 decimal places"."""
        return None

    @abstractmethod
    def asked(self, variant: Variant, precision: Sentence | None, words: Words) -> document.Part:
        """The prompt and the answer box. `precision` is None if the question says it once for several parts."""

    @abstractmethod
    def symbol(self, variant: Variant) -> str:
        """LaTeX for what is asked, if it has any."""

    def unit(self, plan: Plan) -> str:
        """What is printed after the answer."""
        return ""

    @property
    def final_formulas(self) -> Sequence[Node]:
        """The sides of an equation that the working ends on, the same for every variant."""
        return ()

    def final_steps(self, variant: Variant, answer: Answer) -> list[WorkedStep]:
        """Steps that follow the working of the model."""
        return []

    @abstractmethod
    def answer_text(self, variant: Variant, answer: Answer, words: Words) -> Text:
        """The answer as the key prints it."""

    def accepted_text(self, variant: Variant, answer: Answer, words: Words) -> Text:
        """What else a marker accepts."""
        return ()

    def mistake_notes(self, variant: Variant, answer: Answer, words: Words) -> tuple[MistakeNote, ...]:
        """What each known mistake makes of the answer."""
        return ()

    @abstractmethod
    def data(self, variant: Variant, answer: Answer) -> Data:
        """Its JSON: `value`, `accept`, `mistakes` and any keys of its own."""

    # Marking

    @abstractmethod
    def expected(self, answer: Answer, notes: Sequence[MistakeNote], data: Data) -> Expected:
        """Its mark scheme, given what `mistake_notes` and `data` returned."""

    def judge(self, answer: Answer, claimed: IsAnswer) -> bool | None:
        """Whether a claimed answer is right. None if that can't be told."""
        return False if claimed.value else None

    @classmethod
    def summary(cls, data: Data) -> object:
        """From what `data` returned, the value for the table of every paper's answers."""
        return data["value"]

    @classmethod
    @abstractmethod
    def input(cls, expected: Expected) -> Input:
        """What a student enters on a screen."""

    # Posing in other forms

    @abstractmethod
    def form(self, name: FormName | None = None) -> Form:
        """The form that it takes when this one is asked for. With no name, the one that its author chose."""

    def offers(
        self,
        variant: Variant,
        answer: Answer,
        rng: SeededRandom,
        words: Words,
        wrong: list[OptionValue] | None,
    ) -> list[Offer]:
        """The right answer and then wrong ones, for options and claims. `wrong` is from `wrong_values`, if known."""
        return []

    def wrong_values(
        self, variant: Variant, answer: Answer, rng: SeededRandom, others: OtherParts
    ) -> list[OptionValue]:
        """Wrong values for its worked entries, which suit the options of the question's other parts."""
        return []

    def has_enough_options(self, count: int, usual: int) -> bool:
        return count >= usual

    def answer_in_working(self, answer: Answer) -> Expression | None:
        """An answer that stands in the working as a formula, where a box may have to hide it."""
        return None

    def is_spoilt(self, variant: Variant, wrong: Variant) -> bool:
        """Whether a marker would refuse the answer that a `wrong` working of this variant ends on."""
        return False

    def wrong_conclusions(self, variant: Variant, rng: SeededRandom) -> Iterator[tuple[Variant, Sentence]]:
        """Workings that go wrong only in their `final_formulas`, each with what its mistake is."""
        return iter(())
