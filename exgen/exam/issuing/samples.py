"""Numbers that no paper has or will get, for previews and practice pages."""

from collections.abc import Iterator
from itertools import filterfalse, islice

from exgen.exam.file.entries import ExamQuestion
from exgen.exam.issuing.kept_numbers import plan_for
from exgen.exam.issuing.number_sets import NumberSets
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.variant.sample_draws import LateDraws
from exgen.variant.stream import SettingStream, Stream
from exgen.variant.variant import Variant

UNSEEDED = "preview"  # the seed of a preview before the first build has chosen the secret one
SAMPLES = 3  # that a preview goes round, for each question and setting


def stream_of(exam_question: ExamQuestion, seed: object) -> Stream:
    plans = [
        plan_for(exam_question.question, options, setting)
        for setting, options in exam_question.options.items()
    ]
    return Stream(plans, seed, exam_question.occurrence)


@memoised
def _late(plan: Plan, seed: str) -> LateDraws:
    return LateDraws(plan, seed)


def unissued(draws: SettingStream, on_papers: NumberSets) -> Iterator[Variant]:
    return (variant for variant in _late(draws.plan, draws.seed) if variant not in on_papers)


def samples(draws: SettingStream, on_papers: NumberSets) -> tuple[list[Variant], bool]:
    """What a preview shows, and whether the question has enough numbers for the papers to pass these over."""
    found = list(islice(unissued(draws, on_papers), SAMPLES))
    return found, bool(found) and _late(draws.plan, draws.seed).has_plenty


def practice_sets(stream: Stream, on_papers: NumberSets, count: int) -> list[Variant]:
    """Up to `count` variants, from the settings in turn."""
    by_setting = [
        list(islice(filterfalse(on_papers.shares_a_part, unissued(draws, on_papers)), count))
        for draws in stream.settings
    ]
    return [variants[turn] for turn in range(count) for variants in by_setting if turn < len(variants)][
        :count
    ]
