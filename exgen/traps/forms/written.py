"""The forms as they put what an author wrote. They are marked and summarised as the usual ones are."""

from collections.abc import Sequence

from exgen.document import Text, plain_text
from exgen.narrate import placeholders
from exgen.question.prose import read_prose
from exgen.scheme import Written
from exgen.traps.forms.choice import SingleChoice, with_new_prompt
from exgen.traps.forms.claims import SelectAll, TrueFalse, options_in_words
from exgen.traps.forms.form import Posing
from exgen.traps.forms.open import Open
from exgen.traps.judging import Judge, Judgement
from exgen.traps.open_parts import with_reason
from exgen.traps.posed_part import PosedOption, PosedPart, unfit
from exgen.words import Words


class WrittenOpen(Open):
    def pose(self, posing: Posing, part: PosedPart) -> PosedPart:
        part = with_reason(posing.variant, part, posing.words)
        return part.with_data({"value": plain_text(part.solution.answer)})


class WrittenTrueFalse(TrueFalse):
    def pose(self, posing: Posing, part: PosedPart) -> PosedPart:
        ask, words = posing.variant.plan.parts[part.position].ask, posing.words
        part = part.with_sentence(words.text("options.true_or_false"))
        return self.with_truth(part, bool(ask.key), _said(posing, ask.why), Written(ask.text), words)


class WrittenChoice(SingleChoice):
    def pose(self, posing: Posing, part: PosedPart) -> PosedPart:
        part, options = _with_written_options(posing, part, posing.words.text("options.choose_one"))
        return self.with_options(part, options, posing.words, _right_option(options))

    def to_reprint(self, fresh: PosedPart, printed: PosedPart, same_wording: bool) -> PosedPart | None:
        return _if_same_options(fresh, printed)

    def with_judged_options(self, part: PosedPart, options: Sequence[PosedOption], words: Words) -> PosedPart:
        return self.with_options(part, options, words, _right_option(options))


class WrittenSelectAll(SelectAll):
    def pose(self, posing: Posing, part: PosedPart) -> PosedPart:
        part, options = _with_written_options(posing, part, posing.words.text("options.select_all"))
        return self.with_options(part, options, posing.words)

    def to_reprint(self, fresh: PosedPart, printed: PosedPart, same_wording: bool) -> PosedPart | None:
        return _if_same_options(fresh, printed)

    def judged_feedback(self, judge: Judge, position: int, judgement: Judgement) -> Text:
        return judgement.why


def _right_option(options: Sequence[PosedOption]) -> Text:
    return next(option.text for option in options if option.right)


def _said(posing: Posing, text: str) -> Text:
    return placeholders.sentence(posing.variant, read_prose(text), posing.words)


def _with_written_options(
    posing: Posing, part: PosedPart, instruction: Text
) -> tuple[PosedPart, list[PosedOption]]:
    """The part with its reason, prompt and JSON, and the options in the order that this paper has."""
    plan = posing.variant.plan
    part = with_reason(posing.variant, part, posing.words)
    written = [
        PosedOption(_said(posing, option.says), right, _said(posing, option.why), Written(option.says))
        for option, right in plan.parts[part.position].ask.options
    ]
    options = posing.random(part.position).shuffled(written)
    if len({plain_text(option.text) for option in options} - {""}) < len(options):
        raise unfit(plan, part.position, "with these numbers, an option is empty or two read alike")
    return part.with_sentence(instruction).with_data(options_in_words(options)), options


def _if_same_options(fresh: PosedPart, printed: PosedPart) -> PosedPart | None:
    return with_new_prompt(fresh, printed) if set(fresh.part.options) == set(printed.part.options) else None
