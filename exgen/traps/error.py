"""Find the error: a solution with one wrong step, laid out just as the right one is."""

from collections.abc import Sequence

from msgspec import Struct, structs

from exgen.document import Paragraph, Part, PartSolution, Styled, Text, Working, joined
from exgen.narrate.steps.calculations import calculator_lines
from exgen.narrate.steps.lines import AnyBox, WorkedStep
from exgen.narrate.steps.writer import write_steps
from exgen.scheme import PartScheme
from exgen.traps.blanks import Blanks, masked_working
from exgen.traps.copies import with_copies
from exgen.traps.hiding import consequences
from exgen.traps.posed_part import PosedPart, SeededRandom, unfit
from exgen.traps.wrong_steps import StepAddress, WrongStep, wrong_steps
from exgen.variant.variant import Variant
from exgen.words import Words, listed


class _WrongWorking(Struct, frozen=True):
    steps: list[WorkedStep]
    number: int  # of the wrong step, from 1
    wrong: WrongStep
    lines: list[dict[str, str]]  # for the JSON


def find_the_error(
    variant: Variant,
    positions: Sequence[int],
    posed_parts: Sequence[PosedPart],
    blanks: Blanks,
    rng: SeededRandom,
    words: Words,
) -> tuple[PosedPart, list[WorkedStep]]:
    """One part in place of all these, since their working is one story. Its steps are returned too."""
    working = _wrong_working(variant, positions, blanks, rng, words)
    joining = [posed_parts[position] for position in positions]
    label = "" if len(positions) == len(posed_parts) else ", ".join(posed.part.label for posed in joining)
    part = _part([posed.part for posed in joining], label, working, words)
    solution = _solution([posed.solution for posed in joining], label, working, words)
    data = dict(joining[-1].data)
    if len(joining) > 1:
        data["earlier"] = [posed.data for posed in joining[:-1]]
    data["error"] = {
        "step": working.number,
        "steps": len(working.steps),
        "mistake": working.wrong.mistake,
        "lines": working.lines,
    }
    expected = tuple(answer for posed in joining for answer in posed.scheme.answers)
    scheme = PartScheme(label, "error", part.points, expected, wrong_step=working.number)
    return PosedPart(part, solution, data, scheme), working.steps


def _wrong_working(
    variant: Variant, positions: Sequence[int], blanks: Blanks, rng: SeededRandom, words: Words
) -> _WrongWorking:
    boxes = consequences(variant, positions, blanks.values) | blanks.values
    right_parts = masked_working(variant, Blanks(boxes, blanks.formulas)).parts
    right = [(position, step) for position in positions for step in right_parts[position]]
    # The step is drawn before the mistake, so that every step that can go wrong does so as often.
    for index in rng.shuffled(range(len(right))):
        position, right_step = right[index]
        if right_step.section is None:
            continue
        for wrong in wrong_steps(variant, StepAddress(position, right_step.section), boxes, rng, words):
            if not any(variant.plan.parts[at].is_spoilt(variant, wrong.variant) for at in positions):
                continue
            hidden = Blanks(_boxes_in(wrong.variant, variant, positions, blanks), blanks.formulas)
            masked = masked_working(wrong.variant, hidden, wrong.miswritten)
            steps = [step for position in positions for step in masked.parts[position]]
            if [step.heading for step in steps] != [step.heading for _, step in right]:
                continue  # its layout would tell
            # Steps that differ may still print alike, as when two boxes hold the same letter.
            if write_steps(wrong.variant, words, [steps[index]]) != write_steps(variant, words, [right_step]):
                return _WrongWorking(steps, index + 1, wrong, calculator_lines(masked.calculations.values()))
    cause = "no step of this part's own working can be made to change its answer"
    if boxes or blanks.formulas:
        cause += ", with what the other parts ask for hidden"
    raise unfit(variant.plan, positions[-1], cause)


def _boxes_in(
    wrong: Variant, variant: Variant, positions: Sequence[int], blanks: Blanks
) -> dict[str, AnyBox]:
    """What the right working hides, the wrong one hides too, since undoing the error would give it away.

    A mistake may number the inner values differently, so an entry counts only where it still means the same.
    """
    kept: dict[str, AnyBox] = {}
    for entry, box in blanks.values.items():
        if entry not in wrong.working.results:
            continue
        is_same = wrong.plan.correct_lines[entry].formula == variant.plan.correct_lines[entry].formula
        if is_same or wrong.values[entry] == variant.values[entry]:
            kept |= dict.fromkeys(with_copies(wrong, [entry]), box)
    kept |= {entry: blanks.values[entry] for entry in kept if entry in blanks.values}
    return consequences(wrong, positions, kept) | kept


def _part(parts: Sequence[Part], label: str, working: _WrongWorking, words: Words) -> Part:
    id = "find_the_error.request" if len(working.steps) > 1 else "find_the_error.request_for_one_step"
    prompt = (
        *(block for part in parts for block in part.prompt),
        Paragraph(words.text(id, count=len(parts))),
        Working(write_steps(working.wrong.variant, words, working.steps)),
    )
    points = sum(part.points for part in parts)
    return structs.replace(parts[-1], label=label, prompt=prompt, points=points, response="words")


def _solution(
    solutions: Sequence[PartSolution], label: str, working: _WrongWorking, words: Words
) -> PartSolution:
    number = working.number
    workings = [block for solution in solutions for block in solution.blocks if isinstance(block, Working)]
    right_steps = [step for block in workings for step in block.steps]
    blocks = (
        Paragraph(words.text("find_the_error.correction", number=number)),
        Working(tuple(right_steps[number - 1 :]), number),
    )
    answer = words.text(
        "find_the_error.verdict",
        step=Styled("strong", words.text("find_the_error.step", number=number)),
        explanation=working.wrong.explanation,
        answers=listed([solution.answer for solution in solutions]),
    )
    accept = _accepted(solutions, words)
    return structs.replace(solutions[-1], label=label, blocks=blocks, answer=answer, accept=accept, slips=())


def _accepted(solutions: Sequence[PartSolution], words: Words) -> Text:
    if len(solutions) == 1:
        return solutions[0].accept
    return joined(
        words.text("find_the_error.part_range", label=solution.label, range=solution.accept)
        for solution in solutions
        if solution.accept
    )
