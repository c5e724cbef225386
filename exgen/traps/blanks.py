"""Working that a student may see: with no reasons, and with boxes in place of some values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from gmpy2 import mpfr, mpq
from msgspec import structs

from exgen.document import Equation, Step, Text
from exgen.formula.evaluate import Line, Values
from exgen.formula.numbers import USUAL_BITS, DomainError, Number, precisely
from exgen.formula.printed import Printed
from exgen.formula.tree import names, owner
from exgen.narrate.numbers import limit_value, worked_tex
from exgen.narrate.outline import outline
from exgen.narrate.sections import Section, Work
from exgen.narrate.solution import worked_steps
from exgen.narrate.steps import Chain, StepWriter
from exgen.plan.plan import Plan
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.variant.working import Working


def box(label: str) -> str:
    return rf"{{\,\boxed{{{label}}}\,}}"


@dataclass
class Blanks:
    """The LaTeX that stands in for each hidden entry, and for each hidden formula."""

    values: dict[str, str] = field(default_factory=dict)
    formulas: dict[str, str] = field(default_factory=dict)


@dataclass
class _Masked(Working):
    boxes: dict[str, str] = field(default_factory=dict)

    def printed(self, key: str) -> Printed:
        # The value 2 gives a box the layout of an ordinary positive number, whatever it hides.
        return Printed(mpq(2), "?", self.boxes[key], "digits") if key in self.boxes else super().printed(key)


class Sheet(StepWriter):
    """`parts` holds each part's steps."""

    def __init__(self, variant: Variant, blanks: Blanks) -> None:
        working, boxes = variant.working, blanks.values
        # A bracket is worked out ahead only if it is exact, so an inexact copy keeps (? − 0) from showing.
        hidden = {key: mpfr(working.values[key], USUAL_BITS) for key in boxes if key in working.values}
        closed = {key: form for key, form in working.closed.items() if key not in boxes}
        masked = _Masked(**vars(replace(working, values=working.values | hidden, closed=closed)), boxes=boxes)
        super().__init__(replace(variant, working=masked))
        self.answers = {key: shown for key, shown in self.answers.items() if key not in boxes}
        self._unmasked, self._boxes = variant, boxes
        self._sections: dict[int, Section] = {}
        self._steps: list[Step] = []  # kept, so that no id is used again
        parts = worked_steps(self)
        self.sections = [[self._sections.get(id(step)) for step in steps] for steps in parts]
        self.parts = [[_hidden(step, blanks.formulas) for step in steps] for steps in parts]

    def line(self, key: str, with_formula: bool, brief: bool = False) -> tuple[Chain, Text]:
        """Neither a side that is just the hidden value, nor a reason that turns on one."""
        chain, note = super().line(key, with_formula, brief)
        if key in self._boxes:
            secret = worked_tex(self._unmasked, key)
            chain = [link for link in chain if link[1] != secret]
        tested = [name for test, _ in self.sum(key).tests for name in names(test)]
        return chain, note if self._boxes.keys().isdisjoint([key, *tested]) else ()

    def step(self, section: Section) -> Step:
        step = structs.replace(super().step(replace(section, why="")), why=())
        self._sections[id(step)] = section
        self._steps.append(step)
        return step


def _hidden(step: Step, formulas: dict[str, str]) -> Step:
    blocks = (_boxed(block, formulas) if isinstance(block, Equation) else block for block in step.blocks)
    return structs.replace(step, blocks=tuple(blocks)) if formulas else step


def _boxed(equation: Equation, formulas: dict[str, str]) -> Equation:
    """The forms that lead up to a hidden formula go too, but for the chain rule's bare product."""
    for place, (relation, side) in enumerate(equation.chain):
        if side in formulas:
            lead = [link for link in equation.chain[:place][:1] if r"\partial" in link[1]]
            chain = (*lead, (relation, formulas[side]), *equation.chain[place + 1 :][-1:])
            return structs.replace(equation, chain=chain)
    return equation


def hidden_parts(variant: Variant, answered: Sequence[int], worked: Sequence[int]) -> Blanks:
    """Boxes for the answers to some parts, and for all the working of others. Each holds a symbol or a letter."""
    plan, blanks = variant.plan, Blanks()

    def label(key: str, place: int) -> str:
        return (
            plan.printer.key(key)
            if plan.model[owner(key)].symbol
            else rf"\text{{({plan.parts[place].label})}}"
        )

    for place in reversed(answered):
        answer = variant.answers[place]
        for key in answer.part.keys if answer.part.numeric else ():
            for copy in with_copies(variant, [key]):
                opposite = variant.values[copy] * variant.values[key] < 0
                blanks.values[copy] = box("-" * opposite + label(key, place))
        if not answer.part.numeric and answer.part.kind != "concept":
            blanks.formulas[answer_formula(variant, answer)] = box(rf"\text{{({answer.part.label})}}")
    for place in worked:
        works = (item for section in outline(plan)[place] for item in section.items if isinstance(item, Work))
        keys = (key for work in works for key in work.keys if plan.right[key].inputs)
        blanks.values |= {key: box(label(key, place)) for key in keys}
    return blanks


def with_copies(variant: Variant, keys: Iterable[str]) -> list[str]:
    """These entries and those that only pass them on, but for a sign: z and ReLU(z), or δ and δ · 1.

    A value of many digits would be recognised wherever it stands, so its equals count too.
    """
    plan, values = variant.plan, variant.values
    found = dict.fromkeys(key for key in keys if is_worked(plan, key))
    links = [
        (line.key, source)
        for line in plan.working
        for source in line.inputs
        if is_worked(plan, source) and _passes_on(line, source, values)
    ]
    telling = [(key, values[key]) for key in found if _is_telling(values[key])]
    links += [
        (key, line.key)
        for key, value in telling
        for line in plan.working
        if abs(abs(values[line.key] / value) - 1) < 1e-12
    ]
    while more := [key for link in links if (link[0] in found) != (link[1] in found) for key in link]:
        found |= dict.fromkeys(more)
    return list(found)


def _is_telling(value: Number) -> bool:
    return bool(value) and (type(value) is not mpq or abs(value.numerator) + value.denominator > 1000)


def _passes_on(line: Line, source: str, values: Values) -> bool:
    """Equal values may be luck, so the line must also follow its source when that moves."""
    if not values[source] or values[line.key] not in (values[source], -values[source]):
        return False
    moved = mpq(values[source]) * mpq(1025, 1024)
    try:
        return bool(abs(abs(precisely(line.compute, values | {source: moved}) / moved) - 1) < 1e-12)
    except DomainError:
        return False


def answer_formula(variant: Variant, answer: Answer) -> str:
    """How an answer that is not a number stands in the working."""
    if answer.limit:
        return limit_value(answer.limit)
    return variant.plan.printer(variant.plan.symbolic[answer.part.place].formula)


def is_worked(plan: Plan, key: str) -> bool:
    return plan.model[owner(key)].role != "given"
