"""Drawing a topic's cases: one variant for every cell of every question that it names."""

from collections.abc import Mapping
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from exgen.answers import make_plans
from exgen.errors import ExgenError, located
from exgen.question.load import Question, load_question
from exgen.question.scenario import Options
from exgen.topic.schema import TopicFile
from exgen.variant.stream import Stream
from exgen.variant.variant import Variant

MAX_CASES = 100


class Case(NamedTuple):
    label: str
    section: int
    use: str
    variant: Variant


def draw_cases(
    topic: TopicFile, path: Path, seed: int | None, conventions: Mapping[str, str | int]
) -> list[Case]:
    """With no seed, a cell shows the numbers that its author chose for it, if any."""
    questions: dict[str, Question] = {}
    entries = []
    for section_position, section in enumerate(topic.section):
        for entry in section.examples:
            use, _, cell = entry.partition(":")
            with located(path, f"section[{section_position + 1}].examples"):
                questions[use] = questions.get(use) or load_question(use, path.parent)
            entries.append((section_position, use, cell))
    named = {(use, cell) for _, use, cell in entries}
    last = {use: position for position, (_, use, _) in enumerate(entries)}
    wanted: list[tuple[int, str, str | None]] = []
    for position, (section_position, use, cell) in enumerate(entries):
        cells = questions[use].content.cells
        wanted += [(section_position, use, cell or None)] if cell or not cells else []
        # Cells that nobody named follow their question's last mention, so that the page covers them all.
        if not cell or (position == last[use] and (use, "") not in named):
            wanted += [(section_position, use, other) for other in cells if (use, other) not in named]
    if not 0 < len(wanted) <= MAX_CASES:
        raise ExgenError(
            f"the topic has {len(wanted)} examples", f"List 1 to {MAX_CASES}.", str(path), "section"
        )
    cases = []
    for count, (section_position, use, chosen) in enumerate(wanted):
        options = Options(chosen, conventions=conventions, example=seed is None)
        variant = Stream(make_plans(questions[use], options), seed or 0)[0]
        label = ("", *ascii_uppercase)[count // 26] + ascii_uppercase[count % 26]
        cases.append(Case(label, section_position, use, variant))
    return cases
