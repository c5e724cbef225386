"""Fill the gap: the working with its answer and a value or two on the way left blank."""

import re
from typing import NamedTuple

from msgspec import structs

from exgen.document import Bullets, Equation, Math, Step, Text, Working, joined
from exgen.formula.plain import plain
from exgen.formula.tree import names
from exgen.narrate.numbers import ABOUT, EQUAL, worked_tex
from exgen.narrate.sections import Work
from exgen.scheme import Gap
from exgen.traps.blanks import Blanks, Sheet, box, with_copies
from exgen.traps.posed_part import PosedPart, SeededRandom, run_on
from exgen.variant.answer import Answer
from exgen.variant.line_range import line_range
from exgen.variant.variant import Variant
from exgen.words import Words

_LONG = 5  # a working of this many steps gets two gaps on the way


class _Filled(NamedTuple):
    number: int
    place: int
    filled: str  # its whole equation, for the key
    value: str  # as the JSON has it
    line: str  # of the working; empty for a formula


class Gaps:
    """The gaps of all the parts, numbered in one run. `blanks` starts with every answer, and gains their boxes."""

    def __init__(self, variant: Variant, blanks: Blanks, words: Words) -> None:
        self.variant, self.plan, self.blanks = variant, variant.plan, blanks
        self._whole = Sheet(variant, Blanks(), words)
        self._gaps: list[_Filled] = []
        self._boxes: dict[object, str] = {}

    def choose(self, answer: Answer, rng: SeededRandom) -> None:
        if self._whole.parts[answer.part.place]:
            (self._values if answer.part.worked_entries else self._formulas)(answer, rng)

    def _box(self, same: object, place: int, filled: str, value: str, line: str = "") -> str:
        """Blanks that are the `same` share a box."""
        if same not in self._boxes:
            self._gaps.append(_Filled(len(self._gaps) + 1, place, filled, value, line))
            self._boxes[same] = box(f"?_{{{len(self._gaps)}}}")
        return self._boxes[same]

    def _values(self, answer: Answer, rng: SeededRandom) -> None:
        variant, working, part = self.variant, self.variant.working, answer.part
        sections = [section for section in self._whole.sections[part.place] if section]
        by_step = [[key for item in s.items if isinstance(item, Work) for key in item.keys] for s in sections]
        steps = [free for keys in by_step if (free := list(filter(self._is_worth_a_gap, keys)))]
        picked = [rng.pick(keys) for keys in rng.shuffled(steps)[: 1 + (len(sections) >= _LONG)]]
        chosen = with_copies(variant, [*picked, *part.keys])
        own = {key for keys in by_step for key in keys}
        rounded = answer.rounded_entries()
        for key in (line.key for line in self.plan.working if line.key in chosen):
            if key not in own and key in self.blanks.values:  # it is another part's
                continue
            tex = worked_tex(variant, key)
            value = plain(working.closed[key]) if key in working.closed else working.printed(key).text
            filled = f"{self.plan.printer.key(key)} {ABOUT if working.is_rounded(key) else EQUAL} {tex}"
            if key in rounded and rounded[key].value != working.values[key]:
                filled += f" {ABOUT} {rounded[key].tex}"
            self.blanks.values[key] = self._box(
                (tex, min(with_copies(variant, [key]))), part.place, filled, value, key
            )

    def _is_worth_a_gap(self, key: str) -> bool:
        """It takes a calculation, is not hidden already, and no other line happens to give it."""
        if not names(self._whole.sum(key).formula) or not self.variant.values[key]:
            return False
        copies, values = with_copies(self.variant, [key]), self.variant.values
        twins = (line.key for line in self.plan.working if values[line.key] in (values[key], -values[key]))
        return self.blanks.values.keys().isdisjoint(copies) and all(twin in copies for twin in twins)

    def _formulas(self, answer: Answer, rng: SeededRandom) -> None:
        """A formula on the way is blanked only if no other line spells it out."""
        place, final = answer.part.place, answer.part.answer_in_working(self.variant, answer)
        mine = _equations(self._whole.parts[place])
        everywhere = [equation for steps in self._whole.parts for equation in _equations(steps)]
        alone = [
            equation
            for equation in mine
            if (last := equation.chain[-1][1]) not in self.blanks.formulas
            and r"\partial" not in last
            and not any(_spells(other, last) for other in everywhere if other is not equation)
        ]
        chosen = [rng.pick(alone)] if alone else []
        for equation in mine:
            tex = equation.chain[-1][1]
            if equation in chosen or equation is mine[-1] or tex == final:
                self.blanks.formulas[tex] = self._box(tex, place, f"{equation.left} = {tex}", tex)

    def has_any(self, place: int) -> bool:
        """A part whose answer was worked out under an earlier one has none."""
        return any(gap.place == place for gap in self._gaps)

    def posed_part(self, posed_part: PosedPart, place: int, steps: list[Step], note: Text) -> PosedPart:
        gaps = [gap for gap in self._gaps if gap.place == place]
        count = "the gap" if len(gaps) == 1 else f"the {len(gaps)} gaps"
        prompt = run_on(
            posed_part.part.prompt,
            joined(filter(None, [(f"To do so, fill {count} in this working.",), note])),
        )
        part = structs.replace(posed_part.part, prompt=(*prompt, Working(tuple(steps))))
        filled = Bullets(tuple((f"Gap {gap.number}: ", Math(gap.filled)) for gap in gaps))
        solution = structs.replace(posed_part.solution, blocks=(*posed_part.solution.blocks, filled))
        scheme = structs.replace(posed_part.scheme, form="gaps", gaps=tuple(map(self._marked, gaps)))
        return PosedPart(part, solution, posed_part.data | {"gaps": [gap.value for gap in gaps]}, scheme)

    def _marked(self, gap: _Filled) -> Gap:
        if not gap.line:
            return Gap(gap.number, latex=gap.value)
        low, high = line_range(self.variant, gap.line)
        return Gap(gap.number, gap.line, gap.value, low.text, high.text)


def _spells(equation: Equation, formula: str) -> bool:
    """Whether the formula can be read off it, even with a factor struck out."""
    bare, *sides = (
        re.sub(r"\\cancel|[{} ]", "", tex) for tex in (formula, *(side for _, side in equation.chain))
    )
    return any(bare in side for side in sides)


def _equations(steps: list[Step]) -> list[Equation]:
    return [block for step in steps for block in step.blocks if isinstance(block, Equation) and block.chain]
