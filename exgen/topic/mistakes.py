"""The "Common mistake" notes under a topic page's examples."""

from msgspec import structs

from exgen.document import MistakeNote, Solution, Text
from exgen.narrate.solution import Posed
from exgen.topic.cases import Case
from exgen.variant.variant import Variant

NOTES = 2  # under one example


def with_notes(cases: list[Case], posed: list[Posed]) -> list[Posed]:
    """Each solution with only the notes to print. No sentence comes twice, and firsts are dealt before seconds."""
    said: set[Text] = set()
    chosen: list[list[MistakeNote]] = [[] for _ in cases]
    ranked = [_ranked(case.variant, example.solution) for case, example in zip(cases, posed, strict=True)]
    for _ in range(NOTES):
        for notes, kept in zip(ranked, chosen, strict=True):
            names = {note.name for note in kept}
            if fresh := [note for note in notes if note.explanation not in said and note.name not in names]:
                kept.append(fresh[0])
                said.add(fresh[0].explanation)
    return [_keeping(example, kept) for example, kept in zip(posed, chosen, strict=True)]


def _ranked(variant: Variant, solution: Solution) -> list[MistakeNote]:
    """The cell's own mistakes, then the question's, then those of any model; each where it first shows."""
    content = variant.plan.content
    general = variant.plan.scenario.question.content.mistakes
    notes = [note for part in solution.parts for note in part.slips if note.explanation]
    return sorted(notes, key=lambda note: (note.name not in content.mistakes, note.name in general))


def _keeping(posed: Posed, kept: list[MistakeNote]) -> Posed:
    parts = tuple(
        structs.replace(
            part, slips=tuple(note for note in part.slips if any(note is other for other in kept))
        )
        for part in posed.solution.parts
    )
    return structs.replace(posed, solution=structs.replace(posed.solution, parts=parts))
