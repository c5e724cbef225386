"""True or false, and select all that apply. Each claim's truth is drawn first, and a wording found to match."""

from collections.abc import Callable, Sequence

from exgen.document import Part, PartSolution, Text, joined, plain_text
from exgen.memo import memoised
from exgen.scheme import Assertion, IsAnswer, Otherwise
from exgen.traps.claims import Claims, asks_for_more
from exgen.traps.forms.form import Posing
from exgen.traps.forms.options import OptionsForm
from exgen.traps.generic_claims import in_fact
from exgen.traps.judging import Judge, Judgement
from exgen.traps.posed_part import OPTIONS, PosedOption, PosedPart
from exgen.words import Sentence, Words

_FEWEST_TO_SELECT_FROM = 2


class TrueFalse(OptionsForm):
    name = "true-false"
    needs_precision = False

    def pose(self, posing: Posing, part: PosedPart) -> PosedPart:
        answer, words, rng = posing.variant.answers[part.position], posing.words, posing.random(part.position)
        claims = _claims(posing)
        ((fact, truth),) = claims.draw(answer, [rng.flip()], rng, fewest=1)
        question = "options.true_or_false_only" if asks_for_more(answer) else "options.true_or_false"
        part = part.with_prompt(claims.prompt(answer, [fact], question)).with_sentence(words.spans(fact.text))
        return self.with_truth(part, truth, fact.why, fact.asserts, words)

    def with_truth(
        self, part: PosedPart, truth: bool, why: Text, asserts: Assertion | None, words: Words
    ) -> PosedPart:
        """True comes before False for everyone."""
        options = [
            PosedOption(words.text("options.true"), truth, (), asserts),
            PosedOption(words.text("options.false"), not truth, (), Otherwise()),
        ]
        answer = joined(filter(None, [words.text("feedback.true" if truth else "feedback.false"), why]))
        return self.with_options(part, options, words, answer).with_data(options_in_words(options))

    def with_judged_options(self, part: PosedPart, options: Sequence[PosedOption], words: Words) -> PosedPart:
        claim = options[0]
        return self.with_truth(part, claim.right, claim.feedback, claim.asserts, words)

    def judged_feedback(self, judge: Judge, position: int, judgement: Judgement) -> Text:
        return _reason(judge, position, judgement)


class SelectAll(OptionsForm):
    name = "select-all"
    needs_precision = False
    several = True

    def pose(self, posing: Posing, part: PosedPart) -> PosedPart:
        answer, words, rng = posing.variant.answers[part.position], posing.words, posing.random(part.position)
        claims = _claims(posing)
        pattern = 1 + rng.below(
            2**OPTIONS - 2
        )  # a bit for each option, with neither none nor all of them set
        truths = [bool(pattern >> bit & 1) for bit in range(OPTIONS)]
        drawn = rng.shuffled(claims.draw(answer, truths, rng, _FEWEST_TO_SELECT_FROM))
        options = [
            PosedOption(words.spans(fact.text), truth, _after_truth(truth, fact.why, words), fact.asserts)
            for fact, truth in drawn
        ]
        if not any(option.right for option in options):
            options.append(PosedOption(words.text("options.none"), True, (), Otherwise()))
        question = "options.which_are_true_only" if asks_for_more(answer) else "options.which_are_true"
        part = part.with_prompt(claims.prompt(answer, [fact for fact, _ in drawn], question))
        part = part.with_sentence(words.text("options.select_all")).with_data(options_in_words(options))
        return self.with_options(part, options, words)

    def points_rule(
        self, part: Part, solution: PartSolution, number: Callable[[float], str]
    ) -> Sentence | None:
        """As Moodle marks it."""
        right = len(solution.correct)
        wrong = max(len(part.options) - right, 1)
        return Sentence("split_ticks", right=number(part.points / right), wrong=number(part.points / wrong))

    def with_judged_options(self, part: PosedPart, options: Sequence[PosedOption], words: Words) -> PosedPart:
        return self.with_options(part, options, words)

    def judged_feedback(self, judge: Judge, position: int, judgement: Judgement) -> Text:
        return _after_truth(judgement.right, _reason(judge, position, judgement), judge.words)


def options_in_words(options: Sequence[PosedOption]) -> dict[str, list[str]]:
    """For the JSON."""
    return {"options": [plain_text(option.text) for option in options]}


@memoised
def _claims(posing: Posing) -> Claims:
    """Both forms draw on the same claims, so that none is put twice."""
    return Claims(posing.variant, posing.words)


def _reason(judge: Judge, position: int, judgement: Judgement) -> Text:
    """A claim that states the answer is met with the right one."""
    if not isinstance(judge.printed.scheme.options[position].asserts, IsAnswer):
        return judgement.why
    if judgement.right:
        return judge.words.text("feedback.as_worked")
    return in_fact(judgement.why, judge.corrected.solution.answer, judge.words)


def _after_truth(truth: bool, why: Text, words: Words) -> Text:
    """The feedback on one claim among several."""
    return words.text("feedback.true_because" if truth else "feedback.false_because", reason=why)
