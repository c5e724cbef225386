"""What the forms share in which a student ticks lettered options."""

from abc import abstractmethod
from collections.abc import Sequence
from string import ascii_uppercase
from typing import ClassVar

from msgspec import structs

from exgen.document import Styled, Text
from exgen.inputs import Input, OptionInput
from exgen.scheme import ByHand, OptionScheme, Otherwise, PartScheme
from exgen.traps.forms.form import EditedQuestion, Form
from exgen.traps.judging import Judge, Judgement
from exgen.traps.posed_part import PosedOption, PosedPart
from exgen.words import Words, listed


class OptionsForm(Form):
    data_fields: ClassVar[Sequence[str]] = ("options", "correct")
    why_by_hand = ByHand.NO_OPTION
    several: ClassVar[bool] = False  # whether more than one option may be right

    def with_options(
        self, part: PosedPart, options: Sequence[PosedOption], words: Words, answer: Text = ()
    ) -> PosedPart:
        """The key gives the right letters, then `answer`. Ranges and mistakes have no place beside options."""
        correct = tuple(position for position, option in enumerate(options) if option.right)
        letters = words.spans(listed(Styled("strong", (ascii_uppercase[position],)) for position in correct))
        asked = structs.replace(
            part.part,
            response="many-options" if self.several else "one-option",
            options=tuple(option.text for option in options),
        )
        solution = structs.replace(
            part.solution,
            answer=(*letters, ": ", *answer) if answer else letters,
            accept=(),
            slips=(),
            correct=correct,
            feedback=tuple(option.feedback for option in options),
        )
        marked = tuple(OptionScheme(option.right, option.asserts, option.mistakes) for option in options)
        data = part.data | {"correct": list(correct) if self.several else correct[0]}
        return PosedPart(asked, solution, data, structs.replace(part.scheme, form=self.name, options=marked))

    def summary(self, scheme: PartScheme, answer: str, words: Words) -> str:
        return " ".join(ascii_uppercase[at] for at, option in enumerate(scheme.options) if option.right)

    def input(self, open_input: Input) -> Input:
        return OptionInput(self.several)

    def judge_again(self, edit: EditedQuestion, fresh: PosedPart, printed: PosedPart) -> PosedPart | None:
        options = self._completed(self._judged(edit, fresh, printed), printed)
        right = sum(option.right for option in options)
        if not right or (right > 1 and not self.several):
            return None
        corrected = edit.open_parts[fresh.position]
        part = corrected._replace(part=printed.part, data=corrected.data | printed.data | {"form": self.name})
        return self.with_judged_options(part, options, edit.words)

    def feedback_by_hand(
        self, edit: EditedQuestion, fresh: PosedPart, printed: PosedPart
    ) -> tuple[Text, ...]:
        return tuple(option.feedback if option else () for option in self._judged(edit, fresh, printed))

    @abstractmethod
    def with_judged_options(self, part: PosedPart, options: Sequence[PosedOption], words: Words) -> PosedPart:
        """`part` has the printed prompt and options, and the corrected solution in the open."""

    @abstractmethod
    def judged_feedback(self, judge: Judge, position: int, judgement: Judgement) -> Text:
        """What is said of a printed option now."""

    def _judged(self, edit: EditedQuestion, fresh: PosedPart, printed: PosedPart) -> list[PosedOption | None]:
        """None for each option that can't be decided by itself."""
        judge = Judge(edit.variant, printed, edit.open_parts[fresh.position], edit.words)
        options: list[PosedOption | None] = []
        for position, (text, old) in enumerate(
            zip(printed.part.options, printed.scheme.options, strict=True)
        ):
            if not old.asserts and judge.same_answer:
                options.append(PosedOption(text, old.right, printed.solution.feedback[position], None))
            elif judgement := judge.decide(old):
                feedback = self.judged_feedback(judge, position, judgement)
                options.append(PosedOption(text, judgement.right, feedback, old.asserts, judgement.mistakes))
            else:
                options.append(None)
        return options

    def _completed(self, options: Sequence[PosedOption | None], printed: PosedPart) -> list[PosedOption]:
        """With the options filled in that follow from the others. Empty if one is left undecided."""
        has_right = any(option and option.right for option in options)
        completed = []
        for option, text, old in zip(options, printed.part.options, printed.scheme.options, strict=True):
            if isinstance(old.asserts, Otherwise):
                completed.append(PosedOption(text, not has_right, (), old.asserts))
            elif option:
                completed.append(option)
            elif has_right and not self.several:
                completed.append(PosedOption(text, False, (), old.asserts))
            else:
                return []
        return completed
