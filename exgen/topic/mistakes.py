"""A topic page's "Common mistake" notes and its exam trap."""

from dataclasses import replace

from msgspec import structs

from exgen.answers import make_plans
from exgen.document import Block, Exercise, Heading, MistakeNote, Paragraph, Solution, Text
from exgen.errors import ExgenError, suggest
from exgen.narrate.solution import Posed
from exgen.scheme import FormName
from exgen.topic.cases import Case
from exgen.traps import pose
from exgen.variant.stream import Stream
from exgen.variant.variant import Variant
from exgen.words import Words

NOTES = 2  # under one example
_DEALS = 24  # sets of options to look through for the one with the most mistakes in it


def with_notes(cases: list[Case], posed: list[Posed]) -> list[Posed]:
    """Each solution with only the slips to print. No sentence comes twice, and firsts are dealt before seconds."""
    said: set[Text] = set()
    chosen: list[list[MistakeNote]] = [[] for _ in cases]
    ranked = [_ranked(case.variant, mine.solution) for case, mine in zip(cases, posed, strict=True)]
    for _ in range(NOTES):
        for slips, mine in zip(ranked, chosen, strict=True):
            names = {slip.name for slip in mine}
            if fresh := [slip for slip in slips if slip.explanation not in said and slip.name not in names]:
                mine.append(fresh[0])
                said.add(fresh[0].explanation)
    return [_keeping(mine, slips) for mine, slips in zip(posed, chosen, strict=True)]


def _ranked(variant: Variant, solution: Solution) -> list[MistakeNote]:
    """The cell's own mistakes, then the question's, then those of any model; each where it first shows."""
    content = variant.plan.content
    general = variant.plan.scenario.question.content.mistakes
    slips = [slip for part in solution.parts for slip in part.slips if slip.explanation]
    return sorted(slips, key=lambda slip: (slip.name not in content.mistakes, slip.name in general))


def _keeping(posed: Posed, slips: list[MistakeNote]) -> Posed:
    parts = tuple(
        structs.replace(part, slips=tuple(mine for mine in part.slips if any(mine is slip for slip in slips)))
        for part in posed.solution.parts
    )
    return structs.replace(posed, solution=structs.replace(posed.solution, parts=parts))


def exam_trap(wanted: str | bool, cases: list[Case], seed: int, words: Words) -> list[Block | Exercise]:
    """The example with the most ways to go wrong, with new numbers, as a single choice."""
    if isinstance(wanted, str):
        known = {case.label: f"{case.use}:{case.variant.plan.scenario.options.cell or ''}" for case in cases}
        cases = [case for case in cases if wanted in (case.use, known[case.label])]
        if not cases:
            choices = dict.fromkeys(name.rstrip(":") for name in known.values())
            raise ExgenError(f"no example is '{wanted}'", suggest(wanted, choices))
    case = max(cases, key=lambda case: _richest(case.variant)[0])
    if not wanted or not _richest(case.variant)[0]:
        if isinstance(wanted, str):
            raise ExgenError(f"no mistake shows in '{wanted}'", "Choose another example, or add [mistakes].")
        return []
    scenario = case.variant.plan.scenario
    stream = Stream(make_plans(scenario.question, replace(scenario.options, example=False)), seed, 1)
    fresh = [mine for mine in (stream[0], stream[1]) if mine.givens != case.variant.givens]
    variant = max((*fresh, case.variant), key=lambda mine: _richest(mine)[0])
    place = _richest(variant)[1]
    forms: list[FormName] = ["choice" if part.place == place else "open" for part in variant.plan.parts]
    deals = (pose(variant, forms, stream.form_seed(deal), words) for deal in range(_DEALS))
    trap = max(deals, key=lambda deal: sum(map(_worth, deal.data["answers"][place]["option_mistakes"])))
    asked, solved = trap.problem.parts[: place + 1], trap.solution.parts[: place + 1]
    if not place:
        asked, solved = (structs.replace(asked[0], label=""),), (structs.replace(solved[0], label=""),)
    return [
        Heading(words.text("topic.trap")),
        Paragraph(words.text("topic.trap_lead", letter=case.label)),
        Exercise(
            structs.replace(trap.problem, title="", parts=asked),
            Solution(tuple(structs.replace(part, accept=()) for part in solved)),
        ),
    ]


def _richest(variant: Variant) -> tuple[int, int]:
    """How many different wrong answers the best part has, up to what fits among the options; and that part."""
    counts = [
        min(len(set(map(tuple, answer.mistakes.values()))), 3) if answer.part.worked_entries else 0
        for answer in variant.answers
    ]
    return max(counts), counts.index(max(counts))


def _worth(mistakes: list[str]) -> int:
    """An option from one mistake teaches more than one from two."""
    return (0, 2, 1)[len(mistakes)]
