"""Fill the gap: the working with its answer and a value or two on the way left blank."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from exgen.document import Bullets, Equation, Math, Paragraph, Step, Text, Working
from exgen.formula.plain import plain
from exgen.formula.tree import names
from exgen.narrate.numbers import ABOUT, EQUAL, limit_value, worked_tex
from exgen.narrate.outline import Work
from exgen.traps.blanks import Blanks, Sheet, box, with_copies
from exgen.traps.piece import Dice, Piece, run_on
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant

_LONG = 5  # a working of this many steps gets two gaps on the way


class Gap(NamedTuple):
    box: str
    left: str
    relation: str
    tex: str
    value: str  # as the JSON has it


def answer_formula(variant: Variant, answer: Answer) -> str:
    """How an answer that is not a number stands in the working."""
    if answer.limit:
        return limit_value(answer.limit)
    return variant.plan.printer(variant.plan.symbolic[answer.part.place].formula)


class Gaps:
    """The gaps of all the parts, numbered in one run. `blanks` gains their boxes."""

    def __init__(self, variant: Variant, blanks: Blanks) -> None:
        self.variant, self.plan, self.blanks = variant, variant.plan, blanks
        self.open = Sheet(variant, Blanks())
        self.by_part: dict[int, list[Gap]] = {}
        self._count = 0

    def choose(self, answer: Answer, dice: Dice) -> None:
        place = answer.part.place
        if self.open.parts[place]:
            chosen = self._values(answer, dice) if answer.part.numeric else self._formulas(answer, dice)
            self.by_part[place] = list(chosen)

    def _box(self) -> str:
        self._count += 1
        return box(f"?_{{{self._count}}}")

    def _values(self, answer: Answer, dice: Dice) -> Iterator[Gap]:
        variant, working, part = self.variant, self.variant.working, answer.part
        sections = [section for section in self.open.sections[part.place] if section]
        by_step = [[k for item in s.items if isinstance(item, Work) for k in item.keys] for s in sections]
        final = with_copies(variant, part.keys)
        taken = {*final, *self.blanks.values}
        worthwhile = [
            [
                key
                for key in keys
                if key not in taken and names(self.plan.right[key].formula) and working.values[key]
            ]
            for keys in by_step
        ]
        steps = dice.shuffled([keys for keys in worthwhile if keys])[: 1 + (len(sections) >= _LONG)]
        chosen = {*final, *with_copies(variant, [dice.pick(keys) for keys in steps])}
        boxes: dict[tuple[str, str], str] = {}
        for key in (line.key for line in self.plan.working if line.key in chosen):
            here = any(key in keys for keys in by_step)
            if key in self.blanks.values and not (here and key in part.keys):
                continue
            tex, value = (
                worked_tex(variant, key),
                working.printed(key).text if key not in working.closed else "",
            )
            twin = (tex, min(with_copies(variant, [key])))
            if twin in boxes:
                self.blanks.values[key] = boxes[twin]
                continue
            self.blanks.values[key] = boxes[twin] = self._box()
            relation = ABOUT if working.is_rounded(key) else EQUAL
            yield Gap(
                boxes[twin], self.plan.printer.key(key), relation, tex, value or plain(working.closed[key])
            )

    def _formulas(self, answer: Answer, dice: Dice) -> Iterator[Gap]:
        """A formula on the way is blanked only if no other line spells it out."""
        final = answer_formula(self.variant, answer)
        mine, everywhere = (
            [block for step in steps for block in step.blocks if isinstance(block, Equation) and block.chain]
            for steps in (self.open.parts[answer.part.place], [s for steps in self.open.parts for s in steps])
        )
        alone = [
            equation
            for equation in mine
            if (last := equation.chain[-1][1]) != final
            and r"\partial" not in last
            and not any(
                last in side for other in everywhere if other is not equation for _, side in other.chain
            )
        ]
        chosen = [dice.pick(alone)] if alone else []
        for equation in mine:
            tex = equation.chain[-1][1]
            if equation in chosen or equation is mine[-1] or tex == final:
                if tex not in self.blanks.formulas or (tex == final and "?" not in self.blanks.formulas[tex]):
                    self.blanks.formulas[tex] = self._box()
                    yield Gap(self.blanks.formulas[tex], equation.left, EQUAL, tex, tex)

    def piece(self, piece: Piece, place: int, steps: list[Step], start: int, note: Text) -> Piece:
        """A part whose answer was worked out under an earlier one has no gaps of its own."""
        if not (gaps := self.by_part.get(place)):
            return piece
        count = "the gap" if len(gaps) == 1 else f"the {len(gaps)} gaps"
        prompt = run_on(piece.part.prompt, (f"To do so, fill {count} in this working.", *note))
        part = structs.replace(piece.part, prompt=(*prompt, Working(tuple(steps), start)))
        filled = Bullets(tuple((Math(g.box), " is ", Math(f"{g.left} {g.relation} {g.tex}")) for g in gaps))
        blocks = (*piece.solution.blocks, Paragraph(("The gaps:",)), filled)
        data = piece.data | {"gaps": [gap.value for gap in gaps]}
        return Piece(part, structs.replace(piece.solution, blocks=blocks), data)
