"""Single choice among computed answers."""

from collections.abc import Sequence

from msgspec import structs

from exgen.document import Text
from exgen.memo import memoised
from exgen.narrate.numbers import with_unit
from exgen.scheme import IsAnswer
from exgen.traps.distractors.option_value import OptionValue
from exgen.traps.forms.form import Form, Posing
from exgen.traps.forms.options import OptionsForm
from exgen.traps.judging import Judge, Judgement
from exgen.traps.posed_part import OPTIONS, PosedOption, PosedPart, unfit
from exgen.words import Words


class SingleChoice(OptionsForm):
    name = "choice"
    data_fields = ("options", "exact_options", "option_mistakes", "correct")

    def pose(self, posing: Posing, part: PosedPart) -> PosedPart:
        variant, words, rng = posing.variant, posing.words, posing.random(part.position)
        answer, wrong = variant.answers[part.position], _wrong_values(posing, self).get(part.position)
        offers = answer.part.offers(variant, answer, rng, words, wrong)
        if not answer.part.has_enough_options(len(offers), OPTIONS):
            raise unfit(variant.plan, part.position, f"there are not {OPTIONS} different options to offer")
        right, shuffled, unit = offers[0], rng.shuffled(offers), answer.part.unit(variant.plan)
        options = [
            PosedOption(with_unit(_full_size(o.tex), unit), o is right, o.feedback, o.asserts, o.mistakes)
            for o in shuffled
        ]
        data = {field: [offer.data[field] for offer in shuffled] for field in right.data}
        part = part.with_sentence(words.text("options.choose_one")).with_data(data)
        return self.with_options(part, options, words, part.solution.answer)

    def to_reprint(self, fresh: PosedPart, printed: PosedPart, same_wording: bool) -> PosedPart | None:
        if fresh.part.options[fresh.solution.correct[0]] not in printed.part.options:
            return None
        return with_new_prompt(fresh, printed)

    def with_judged_options(self, part: PosedPart, options: Sequence[PosedOption], words: Words) -> PosedPart:
        part = part.with_data({"option_mistakes": [list(option.mistakes) for option in options]})
        return self.with_options(part, options, words, part.solution.answer)

    def judged_feedback(self, judge: Judge, position: int, judgement: Judgement) -> Text:
        """A wrong answer that no named mistake leads to keeps what was said of it, while the key stands."""
        old = judge.printed.scheme.options[position]
        is_unexplained = not (judgement.right or judgement.mistakes or old.mistakes)
        if isinstance(old.asserts, IsAnswer) and is_unexplained and judge.same_answer:
            return judge.printed.solution.feedback[position]
        return judgement.why


def with_new_prompt(fresh: PosedPart, printed: PosedPart) -> PosedPart:
    """For options that stand apart from the prompt, which may then be reworded."""
    return printed._replace(part=structs.replace(fresh.part, options=printed.part.options))


@memoised
def _wrong_values(posing: Posing, form: Form) -> dict[int, list[OptionValue]]:
    from exgen.traps.distractors.linked import wrong_values_together  # which other forms need not load

    return wrong_values_together(posing.variant, {at: posing.random(at) for at in posing.positions_in(form)})


def _full_size(tex: str) -> str:
    """Options differ in a digit or two, which a fraction set small would hide."""
    return rf"\displaystyle {tex}" if r"\frac" in tex else tex
