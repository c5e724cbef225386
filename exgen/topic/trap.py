"""A topic page's exam trap: one example again, with its usual mistakes among the options."""

from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from exgen.answers import make_plans
from exgen.document import Block, Exercise, Heading, Paragraph, Solution
from exgen.errors import ExgenError, suggest
from exgen.narrate.solution import Posed
from exgen.scheme import FormName
from exgen.topic.cases import Case
from exgen.traps import pose
from exgen.traps.posed_part import OPTIONS
from exgen.variant.stream import Stream
from exgen.variant.variant import Variant
from exgen.words import Words

_DEALS = 24  # sets of options to look through for the one with the most mistakes in it
_WRONG_OPTIONS = OPTIONS - 1
# By how many mistakes lead to an option. One teaches more than two made together.
_WORTH = (0, 2, 1)


class _RichestPart(NamedTuple):
    wrong_answers: int  # different ones, up to what fits among the options
    position: int


def exam_trap(wanted: str | bool, cases: list[Case], seed: int, words: Words) -> list[Block | Exercise]:
    """The example with the most ways to go wrong, with new numbers, as a single choice."""
    if isinstance(wanted, str):
        known = {case.label: f"{case.use}:{case.variant.plan.scenario.options.cell or ''}" for case in cases}
        cases = [case for case in cases if wanted in (case.use, known[case.label])]
        if not cases:
            choices = dict.fromkeys(name.rstrip(":") for name in known.values())
            raise ExgenError(f"no example is '{wanted}'", suggest(wanted, choices))
    case = max(cases, key=lambda case: _richest(case.variant).wrong_answers)
    if not wanted or not _richest(case.variant).wrong_answers:
        if isinstance(wanted, str):
            raise ExgenError(f"no mistake shows in '{wanted}'", "Choose another example, or add [mistakes].")
        return []
    scenario = case.variant.plan.scenario
    stream = Stream(make_plans(scenario.question, replace(scenario.options, example=False)), seed, 1)
    fresh = [drawn for drawn in (stream[0], stream[1]) if drawn.givens != case.variant.givens]
    variant = max((*fresh, case.variant), key=lambda drawn: _richest(drawn).wrong_answers)
    position = _richest(variant).position
    forms: list[FormName] = ["choice" if part.position == position else "open" for part in variant.plan.parts]
    deals = (pose(variant, forms, stream.form_seed(deal), words) for deal in range(_DEALS))
    trap = max(deals, key=lambda deal: _worth(deal, position))
    asked, solved = trap.problem.parts[: position + 1], trap.solution.parts[: position + 1]
    if not position:
        asked, solved = (structs.replace(asked[0], label=""),), (structs.replace(solved[0], label=""),)
    return [
        Heading(words.text("topic.trap")),
        Paragraph(words.text("topic.trap_lead", letter=case.label)),
        Exercise(
            structs.replace(trap.problem, title="", parts=asked),
            Solution(tuple(structs.replace(part, accept=()) for part in solved)),
        ),
    ]


def _richest(variant: Variant) -> _RichestPart:
    """The first of the parts that can go wrong in the most ways."""
    counts = [
        min(len(set(map(tuple, answer.mistakes.values()))), _WRONG_OPTIONS)
        if answer.part.worked_entries
        else 0
        for answer in variant.answers
    ]
    return _RichestPart(max(counts), counts.index(max(counts)))


def _worth(posed: Posed, position: int) -> int:
    return sum(_WORTH[len(mistakes)] for mistakes in posed.data["answers"][position]["option_mistakes"])
