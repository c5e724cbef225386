"""The blank paper that stands for all the papers of an exam, on which a scanning service marks out the answers."""

from collections.abc import Sequence
from itertools import zip_longest

from msgspec import structs

from exgen.document import Part, Problem
from exgen.exam.paper.documents import Paper
from exgen.exam.paper.space import SpaceNeeded

_OR = " / "


def blank_paper(paper: Paper, needs: Sequence[Sequence[SpaceNeeded]]) -> Paper:
    """Any one paper, without its text and with every part that some paper has."""
    items = (
        structs.replace(item, problem=_blank_problem(item.problem, its_needs))
        for item, its_needs in zip(paper.items, needs, strict=True)
    )
    return structs.replace(paper, items=tuple(items))


def _blank_problem(problem: Problem, needs: Sequence[SpaceNeeded]) -> Problem:
    statement, *part_needs = needs
    parts = (
        Part(_OR.join(need.names), (), part.points if part else 0)
        for need, part in zip_longest(part_needs, problem.parts)
    )
    return Problem(_OR.join(statement.names), (), tuple(parts))
