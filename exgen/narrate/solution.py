"""A variant as a problem and its worked solution."""

from msgspec import Struct

from exgen.document import (
    Block,
    Paragraph,
    PartSolution,
    Problem,
    Solution,
    Step,
    Working,
)
from exgen.narrate import placeholders
from exgen.narrate.data import Data, variant_data
from exgen.narrate.figures import solution_figures
from exgen.narrate.outline import outline
from exgen.narrate.statement import problem
from exgen.narrate.steps import StepWriter
from exgen.narrate.verify import verifications
from exgen.question.prose import read_prose
from exgen.scheme import PartScheme
from exgen.variant.variant import Variant
from exgen.words import BUILT_IN_WORDS, Words


class Posed(Struct, frozen=True):
    """A variant put into words and data, with no tie left to the engine. It can be pickled or stored as JSON."""

    problem: Problem
    solution: Solution
    data: Data
    scheme: tuple[PartScheme, ...] = ()  # one for each part, once `pose` has given it its form


def narrate(variant: Variant, words: Words = BUILT_IN_WORDS) -> Posed:
    plan, writer = variant.plan, StepWriter(variant, words)
    parts, count = [], 0
    for answer, steps in zip(variant.answers, worked_steps(writer), strict=True):
        blocks = (Working(tuple(steps), count + 1),) if steps else ()
        count += len(steps)
        parts.append(
            PartSolution(
                answer.part.label,
                blocks,
                answer.part.answer_text(variant, answer, words),
                answer.part.accepted_text(variant, answer, words),
                answer.part.mistake_notes(variant, answer, words),
            )
        )
    remark = placeholders.sentence(variant, read_prose(plan.content.remark), words)
    closing: list[Block] = [*solution_figures(variant, words), *([Paragraph(remark)] if remark else [])]
    solution = Solution(tuple(parts), verifications(variant, words), tuple(closing))
    return Posed(problem(variant, words), solution, variant_data(variant, writer))


def worked_steps(writer: StepWriter) -> list[list[Step]]:
    """Each part's steps."""
    variant = writer.variant
    return [
        [step for section in sections if (step := writer.step(section)).blocks]
        + answer.part.final_steps(variant, answer, writer.words)
        for answer, sections in zip(variant.answers, outline(variant.plan), strict=True)
    ]
