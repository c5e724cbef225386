"""Find the error: a solution with one wrong step, laid out just as the right one is."""

from collections.abc import Sequence

from msgspec import structs

from exgen.document import Block, Paragraph, Step, Styled, Text, Working, joined
from exgen.scheme import PartScheme
from exgen.traps.blanks import Blanks, Sheet, with_copies
from exgen.traps.hiding import consequences
from exgen.traps.posed_part import PosedPart, SeededRandom, unfit
from exgen.traps.wrong_steps import Flaw, flaws
from exgen.variant.variant import Variant
from exgen.words import BUILT_IN_WORDS, Words, listed


def find_the_error(
    variant: Variant,
    places: Sequence[int],
    posed_parts: Sequence[PosedPart],
    blanks: Blanks,
    rng: SeededRandom,
    words: Words,
) -> tuple[PosedPart, list[Step]]:
    """One part in place of all these, since their working is one story. Its steps are returned too."""
    boxes = consequences(variant, places, blanks.values) | blanks.values
    right = Sheet(variant, Blanks(boxes, blanks.formulas), words)
    spots = [(place, section) for place in places for section in right.sections[place]]
    expected = [step for place in places for step in right.parts[place]]
    # The step is drawn before the flaw, so that every step that can go wrong does so as often.
    for index in rng.shuffled(range(len(spots))):
        place, section = spots[index]
        for flaw in flaws(variant, place, section, boxes.keys(), rng, words) if section else ():
            if not any(variant.plan.parts[at].is_spoilt(variant, flaw.variant) for at in places):
                continue
            hidden = Blanks(_boxes_in(flaw.variant, variant, places, blanks), blanks.formulas)
            sheet = Sheet(flaw.variant, hidden, words, flaw.miswritten)
            steps = [step for place in places for step in sheet.parts[place]]
            if [s.title for s in steps] == [s.title for s in expected] and steps[index] != expected[index]:
                posed_part = _piece(places, posed_parts, steps, index, flaw)
                posed_part.data["error"]["lines"] = [line._asdict() for line in sheet.calculations]
                return posed_part, steps
    cause = "no step of this part's own working can be made to change its answer"
    if boxes or blanks.formulas:
        cause += ", with what the other parts ask for hidden"
    raise unfit(variant.plan, places[-1], cause)


def _boxes_in(wrong: Variant, variant: Variant, places: Sequence[int], blanks: Blanks) -> dict[str, str]:
    """What the right working hides, the wrong one hides too, since undoing the error would give it away.

    A mistake may number the inner values differently, so a key counts only where it still means the same.
    """
    kept: dict[str, str] = {}
    for key, tex in blanks.values.items():
        if key not in wrong.working.results:
            continue
        is_same = wrong.plan.correct_lines[key].formula == variant.plan.correct_lines[key].formula
        if is_same or wrong.values[key] == variant.values[key]:
            kept |= dict.fromkeys(with_copies(wrong, [key]), tex)
    kept |= {key: blanks.values[key] for key in kept if key in blanks.values}
    return consequences(wrong, places, kept) | kept


def _piece(
    places: Sequence[int],
    posed_parts: Sequence[PosedPart],
    steps: list[Step],
    index: int,
    flaw: Flaw,
) -> PosedPart:
    mine = [posed_parts[place] for place in places]
    label = "" if len(places) == len(posed_parts) else ", ".join(posed_part.part.label for posed_part in mine)
    tasks: list[Block] = [block for posed_part in mine for block in posed_part.part.prompt]
    answers = "answers" if len(mine) > 1 else "answer"
    request = (
        f"Exactly one step is wrong, and the rest follow from it. Say which, correct it, and give the right {answers}."
        if len(steps) > 1
        else f"It holds one mistake. Say what it is, and give the right {answers}."
    )
    prompt = (*tasks, Paragraph((f"Here is a student's working. {request}",)))
    part = structs.replace(
        mine[-1].part,
        label=label,
        prompt=(*prompt, Working(tuple(steps))),
        points=sum(posed_part.part.points for posed_part in mine),
        response="words",
    )
    worked = [
        s
        for posed_part in mine
        for b in posed_part.solution.blocks
        if isinstance(b, Working)
        for s in b.steps
    ]
    verdict: Text = (Styled("strong", (f"Step {index + 1}",)), " is wrong.")
    blocks = (
        Paragraph((f"From step {index + 1} it should read:",)),
        Working(tuple(worked[index:]), index + 1),
    )
    ranges = [
        (f"({posed_part.part.label}) ", *posed_part.solution.accept)
        for posed_part in mine
        if posed_part.solution.accept
    ]
    solution = structs.replace(
        mine[-1].solution,
        label=label,
        blocks=blocks,
        answer=(
            *verdict,
            " ",
            *flaw.says,
            " Corrected, ",
            *BUILT_IN_WORDS.spans(listed([posed_part.solution.answer for posed_part in mine])),
            ".",
        ),
        accept=mine[0].solution.accept if len(mine) == 1 else joined(ranges),
        slips=(),
    )
    error = {"step": index + 1, "steps": len(steps), "mistake": flaw.mistake}
    earlier = {"earlier": [posed_part.data for posed_part in mine[:-1]]} if len(mine) > 1 else {}
    expected = tuple(answer for posed_part in mine for answer in posed_part.scheme.answers)
    scheme = PartScheme(label, "error", part.points, expected, wrong_step=index + 1)
    return PosedPart(part, solution, mine[-1].data | earlier | {"error": error}, scheme)
