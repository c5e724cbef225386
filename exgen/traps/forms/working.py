"""The forms that print working on the student's paper, where nothing of another part's may show."""

from collections.abc import Callable

from gmpy2 import mpq
from msgspec import structs

from exgen.document import Bullets, Part, PartSolution, Text, Working, joined
from exgen.inputs import Input, NumberInput, TextInput
from exgen.memo import memoised
from exgen.scheme import Gap, PartScheme
from exgen.traps.blanks import Blanks, masked_working
from exgen.traps.context import Context
from exgen.traps.error import find_the_error
from exgen.traps.forms.form import EditedQuestion, Form, Posing
from exgen.traps.gaps import Gaps
from exgen.traps.hiding import consequences, hidden_parts
from exgen.traps.posed_part import PosedPart, SeededRandom, run_on
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words


class WorkingForm(Form):
    def judge_again(self, edit: EditedQuestion, fresh: PosedPart, printed: PosedPart) -> PosedPart | None:
        """The working stands while every answer does, and whatever fills its gaps."""
        if not edit.same_answers or not all(_still_fills(edit.variant, gap) for gap in printed.scheme.gaps):
            return None
        return PosedPart(
            printed.part,
            structs.replace(printed.solution, accept=fresh.solution.accept, slips=fresh.solution.slips),
            fresh.data | printed.data,
            structs.replace(printed.scheme, answers=fresh.scheme.answers, by_hand=""),
        )


class FillTheGaps(WorkingForm):
    name = "gaps"
    data_fields = ("gaps",)

    def pose_together(self, posing: Posing, parts: dict[int, PosedPart]) -> dict[int, PosedPart]:
        parts = _each_from_step_one(parts)
        gaps = _chosen_gaps(posing)
        masked = masked_working(posing.variant, gaps.blanks)
        for position in filter(gaps.has_any, posing.positions_in(self)):
            steps = masked.parts[position]
            parts[position] = gaps.posed_part(
                parts[position], position, steps, _context(posing).note([position], steps)
            )
        return parts

    def summary(self, scheme: PartScheme, answer: str, words: Words) -> str:
        return "; ".join(gap.key or gap.latex for gap in scheme.gaps)

    def answer_to_mark(self, solution: PartSolution) -> Text:
        filled = _filled_gaps(solution)
        return joined(filled, "; ") if len(filled) > 1 else solution.answer

    def points_rule(
        self, part: Part, solution: PartSolution, number: Callable[[float], str]
    ) -> Sentence | None:
        count = len(_filled_gaps(solution))
        return Sentence("split_gaps", each=number(part.points / count)) if count > 1 else None

    def input(self, open_input: Input) -> Input:
        """Only the answer itself is entered."""
        return (
            structs.replace(open_input, skips_gaps=True)
            if isinstance(open_input, NumberInput)
            else open_input
        )


class FindTheError(WorkingForm):
    name = "error"
    data_fields = ("error",)

    def pose_together(self, posing: Posing, parts: dict[int, PosedPart]) -> dict[int, PosedPart]:
        """One part takes the place of all those in this form."""
        parts, positions = _each_from_step_one(parts), posing.positions_in(self)
        rng, hidden = SeededRandom(posing.seed, self.name), _hidden_from_error(posing)
        part, steps = find_the_error(
            posing.variant, positions, list(parts.values()), hidden, rng, posing.words
        )
        if note := _context(posing).note(positions, steps):
            *lead, working = part.part.prompt
            part = part.with_prompt((*run_on(tuple(lead), note), working))
        parts[positions[0]] = part
        return {position: part for position, part in parts.items() if position not in positions[1:]}

    def summary(self, scheme: PartScheme, answer: str, words: Words) -> str:
        return words.plain("marking.wrong_step", number=scheme.wrong_step, answer=answer)

    def points_rule(
        self, part: Part, solution: PartSolution, number: Callable[[float], str]
    ) -> Sentence | None:
        """Half for finding the step, and half for the right answer."""
        return Sentence("split_error", each=number(part.points / 2))

    def input(self, open_input: Input) -> Input:
        return TextInput()


def _positions(posing: Posing, form: type[Form]) -> list[int]:
    return [position for position, other in enumerate(posing.forms) if isinstance(other, form)]


def _worked_by_hand(posing: Posing) -> list[int]:
    return [position for position, form in enumerate(posing.forms) if not isinstance(form, WorkingForm)]


@memoised
def _context(posing: Posing) -> Context:
    return Context(posing.variant, posing.statement, posing.words)


@memoised
def _chosen_gaps(posing: Posing) -> Gaps:
    """Their blanks hold the gaps, and a box for each value from which another part's could be worked back."""
    variant, gapped, every_place = posing.variant, _positions(posing, FillTheGaps), range(len(posing.forms))
    blanks = hidden_parts(variant, every_place, _worked_by_hand(posing) + _positions(posing, FindTheError))
    gaps, own = Gaps(variant, blanks, posing.words), {}
    for position in gapped:
        before = dict(blanks.values)
        gaps.choose(variant.answers[position], posing.random(position))
        own[position] = {name for name, box in blanks.values.items() if before.get(name) != box}
    for position in gapped:
        others = hidden_parts(variant, [other for other in every_place if other != position], [])
        secrets = (blanks.values.keys() - own[position]) | others.values.keys()
        blanks.values = consequences(variant, [position], secrets) | blanks.values
    return gaps


def _hidden_from_error(posing: Posing) -> Blanks:
    """What the other parts ask for, and all that is hidden around their gaps, but for the wrong working's own."""
    variant, by_hand, gapped = posing.variant, _worked_by_hand(posing), _positions(posing, FillTheGaps)
    blanks = hidden_parts(variant, sorted(by_hand + gapped), by_hand)
    if gapped:
        wrong = _positions(posing, FindTheError)
        around_gaps, own = _chosen_gaps(posing).blanks, hidden_parts(variant, wrong, wrong)
        blanks.values |= {k: box for k, box in around_gaps.values.items() if own.values.get(k) != box}
        blanks.formulas |= {k: box for k, box in around_gaps.formulas.items() if own.formulas.get(k) != box}
    return blanks


def _each_from_step_one(parts: dict[int, PosedPart]) -> dict[int, PosedPart]:
    """The paper shows the steps of only some parts, so each part counts its own, in the key too."""
    renumbered = {}
    for position, part in parts.items():
        blocks = (Working(b.steps) if isinstance(b, Working) else b for b in part.solution.blocks)
        renumbered[position] = part._replace(solution=structs.replace(part.solution, blocks=tuple(blocks)))
    return renumbered


def _filled_gaps(solution: PartSolution) -> tuple[Text, ...]:
    """The solution closes with a list of what fills them."""
    filled = solution.blocks[-1]
    return filled.items if isinstance(filled, Bullets) else ()


def _still_fills(variant: Variant, gap: Gap) -> bool:
    value = variant.values.get(gap.line)
    return not gap.line or (value is not None and bool(mpq(gap.low) <= value <= mpq(gap.high)))
