"""Fill the gap: the working with its answer and a value or two on the way left blank."""

from collections.abc import Hashable, Iterable, Sequence

from msgspec import Struct, structs

from exgen.document import Bullets, Text, Working, joined
from exgen.formula.plain import plain
from exgen.formula.printed import Printed
from exgen.formula.tree import Node, name, names
from exgen.narrate.steps.calculations import worked_value
from exgen.narrate.steps.lines import GapBox, Side, SideKind, WorkedLine, WorkedStep
from exgen.narrate.steps.outline import outline
from exgen.narrate.steps.writer import appearance, inline, latex, write_steps
from exgen.scheme import Gap
from exgen.traps.blanks import Blanks, answer_appearance, masked_working
from exgen.traps.copies import with_copies
from exgen.traps.posed_part import PosedPart, SeededRandom, run_on
from exgen.traps.reading import has_derivatives, spells_out
from exgen.variant.answer import Answer
from exgen.variant.line_range import line_range
from exgen.variant.variant import Variant
from exgen.words import Words

_LONG = 5  # a working of this many steps gets two gaps on the way, and a shorter one gets one


class _Filled(Struct, frozen=True):
    """A gap, and what belongs in it."""

    box: GapBox
    position: int
    line: WorkedLine  # for the key
    entry: str | None  # None for a formula


class Gaps:
    """The gaps of all the parts, numbered in one run. `blanks` starts with every answer, and gains their boxes."""

    def __init__(self, variant: Variant, blanks: Blanks, words: Words) -> None:
        self.variant, self.plan, self.blanks, self.words = variant, variant.plan, blanks, words
        self._whole = masked_working(variant, Blanks())
        self._gaps: dict[Hashable, _Filled] = {}

    def choose(self, answer: Answer, rng: SeededRandom) -> None:
        if not self._whole.parts[answer.part.position]:
            return
        if answer.part.worked_entries:
            self._hide_values(answer, rng)
        else:
            self._hide_formulas(answer, rng)

    def _box(self, same: Hashable, position: int, line: WorkedLine, entry: str | None = None) -> GapBox:
        """Blanks that are the `same` share a box."""
        return self._gaps.setdefault(same, _Filled(GapBox(len(self._gaps) + 1), position, line, entry)).box

    def _hide_values(self, answer: Answer, rng: SeededRandom) -> None:
        variant, part = self.variant, answer.part
        sections = outline(self.plan)[part.position]
        by_step = [
            sections[step.section].entries
            for step in self._whole.parts[part.position]
            if step.section is not None
        ]
        candidates = [
            worthy for entries in by_step if (worthy := list(filter(self._is_worth_a_gap, entries)))
        ]
        count = 2 if len(by_step) >= _LONG else 1
        on_the_way = [rng.pick(entries) for entries in rng.shuffled(candidates)[:count]]
        chosen = with_copies(variant, [*on_the_way, *part.entry_names])
        own = {entry for entries in by_step for entry in entries}
        rounded = answer.rounded_entries()
        for entry in (line.name for line in self.plan.working if line.name in chosen):
            if entry in own or entry not in self.blanks.values:  # or else it is another part's
                # Copies share a gap, unless one has the other sign or other digits.
                same = appearance(variant, worked_value(variant, entry)), min(with_copies(variant, [entry]))
                line = self._result_line(entry, rounded.get(entry))
                self.blanks.values[entry] = self._box(same, part.position, line, entry)

    def _result_line(self, entry: str, rounded: Printed | None) -> WorkedLine:
        working = self.variant.working
        sides = [Side(SideKind.RESULT, worked_value(self.variant, entry), working.is_rounded(entry))]
        if rounded and rounded.value != working.values[entry]:
            sides.append(Side(SideKind.ROUNDED, rounded, approximate=True))
        return WorkedLine(name(entry), tuple(sides))

    def _is_worth_a_gap(self, entry: str) -> bool:
        """It takes a calculation, is not hidden already, and no other line happens to give it."""
        values = self.variant.values
        if not values[entry] or not names(self._whole.calculations[entry].correct.formula):
            return False
        copies = with_copies(self.variant, [entry])
        twins = (
            line.name for line in self.plan.working if values[line.name] in (values[entry], -values[entry])
        )
        return self.blanks.values.keys().isdisjoint(copies) and all(twin in copies for twin in twins)

    def _hide_formulas(self, answer: Answer, rng: SeededRandom) -> None:
        """The last line's, the answer wherever a line ends on it, and one on the way."""
        position, final = answer.part.position, answer_appearance(self.variant, answer)
        lines = _lines(self._whole.parts[position])
        candidates = list(filter(self._formula_is_worth_a_gap, lines))
        on_the_way = rng.pick(candidates) if candidates else None
        for line in lines:
            formula = line.sides[-1].expression
            same = appearance(self.variant, formula)
            if line is on_the_way or line is lines[-1] or same == final:
                filled = WorkedLine(line.left, (Side(SideKind.FORMULA, formula),))
                self.blanks.formulas[same] = self._box(same, position, filled)

    def _formula_is_worth_a_gap(self, line: WorkedLine) -> bool:
        """It is more than the chain rule, is not hidden already, and no other line spells it out."""
        formula = line.sides[-1].expression
        if has_derivatives(self.plan, formula) or appearance(self.variant, formula) in self.blanks.formulas:
            return False
        others = (other for steps in self._whole.parts for other in _lines(steps) if other is not line)
        return not any(
            spells_out(self.variant, side.expression, formula) for other in others for side in other.sides
        )

    def has_any(self, position: int) -> bool:
        """A part whose answer was worked out under an earlier one has none."""
        return any(gap.position == position for gap in self._gaps.values())

    def posed_part(
        self, posed_part: PosedPart, position: int, steps: Sequence[WorkedStep], note: Text
    ) -> PosedPart:
        variant, words = self.variant, self.words
        gaps = [gap for gap in self._gaps.values() if gap.position == position]
        request = joined(filter(None, [words.text("gaps.request", count=len(gaps)), note]))
        prompt = (*run_on(posed_part.part.prompt, request), Working(write_steps(variant, words, steps)))
        filled = [
            words.text("gaps.filled", number=gap.box.number, equation=inline(variant, gap.line))
            for gap in gaps
        ]
        marked = tuple(map(self._marked, gaps))
        return PosedPart(
            structs.replace(posed_part.part, prompt=prompt),
            structs.replace(
                posed_part.solution, blocks=(*posed_part.solution.blocks, Bullets(tuple(filled)))
            ),
            posed_part.data | {"gaps": [gap.key or gap.latex for gap in marked]},
            structs.replace(posed_part.scheme, form="gaps", gaps=marked),
        )

    def _marked(self, gap: _Filled) -> Gap:
        if gap.entry is None:
            return Gap(gap.box.number, latex=latex(self.variant, gap.line.sides[-1].expression))
        value = worked_value(self.variant, gap.entry)
        text = plain(value) if isinstance(value, Node) else value.text
        low, high = line_range(self.variant, gap.entry)
        return Gap(gap.box.number, gap.entry, text, low.text, high.text)


def _lines(steps: Iterable[WorkedStep]) -> list[WorkedLine]:
    return [item for step in steps for item in step.items if isinstance(item, WorkedLine) and item.sides]
