"""A variant as a problem and its worked solution."""

from collections.abc import Mapping

from msgspec import Struct

from exgen.document import Block, Paragraph, PartSolution, Problem, Solution, Working
from exgen.narrate import placeholders
from exgen.narrate.data import Data, variant_data
from exgen.narrate.figures import solution_figures
from exgen.narrate.statement import problem
from exgen.narrate.steps.assemble import worked_steps
from exgen.narrate.steps.calculations import Calculation, calculations
from exgen.narrate.steps.chains import chains
from exgen.narrate.steps.writer import write_steps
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
    worked = calculations(variant)
    solved = solution(variant, worked, words)
    return Posed(problem(variant, words), solved, variant_data(variant, worked))


def solution(variant: Variant, worked: Mapping[str, Calculation], words: Words) -> Solution:
    parts, count = [], 0
    for answer, steps in zip(variant.answers, worked_steps(variant, chains(variant, worked)), strict=True):
        blocks = (Working(write_steps(variant, words, steps), count + 1),) if steps else ()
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
    remark = placeholders.sentence(variant, read_prose(variant.plan.content.remark), words)
    closing: list[Block] = [*solution_figures(variant, words), *([Paragraph(remark)] if remark else [])]
    return Solution(tuple(parts), verifications(variant, words), tuple(closing))
