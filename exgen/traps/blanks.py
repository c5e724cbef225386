"""Working that a student may see: with no reasons, and with boxes in place of some values."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from gmpy2 import mpfr, mpq
from msgspec import structs

from exgen.document import Block, Equation, Step, Text
from exgen.formula import tree
from exgen.formula.evaluate import Line, Values
from exgen.formula.numbers import USUAL_BITS, DomainError, Number, precisely
from exgen.formula.printed import Printed
from exgen.formula.tree import Node, name, names, number, owner, walk
from exgen.memo import memoised
from exgen.narrate.arithmetic import Sum, substitute
from exgen.narrate.numbers import EQUAL, worked_tex
from exgen.narrate.outline import works
from exgen.narrate.sections import Section
from exgen.narrate.solution import worked_steps
from exgen.narrate.steps import Chain, StepWriter
from exgen.plan.plan import Plan
from exgen.variant.variant import Variant
from exgen.variant.working import WorkedValues
from exgen.words import Words


def box(label: str) -> str:
    return rf"{{\,\boxed{{{label}}}\,}}"


@dataclass
class Blanks:
    """The LaTeX that stands in for each hidden entry, and for each hidden formula."""

    values: dict[str, str] = field(default_factory=dict)
    formulas: dict[str, str] = field(default_factory=dict)


@dataclass
class _Masked(WorkedValues):
    boxes: dict[str, str] = field(default_factory=dict)

    def printed(self, key: str) -> Printed:
        # The value 2 gives a box the layout of an ordinary positive number, whatever it hides.
        return Printed(mpq(2), "?", self.boxes[key], "digits") if key in self.boxes else super().printed(key)


class Sheet(StepWriter):
    """`parts` holds each part's steps. A `miswritten` line has its numbers put into another formula than its own."""

    def __init__(
        self, variant: Variant, blanks: Blanks, words: Words, miswritten: Line | None = None
    ) -> None:
        working, boxes = variant.working, blanks.values
        # A bracket is worked out ahead only if it is exact, so an inexact copy keeps (? − 0) from showing.
        hidden = {key: mpfr(working.values[key], USUAL_BITS) for key in boxes if key in working.values}
        closed = {key: form for key, form in working.closed.items() if key not in boxes}
        masked = _Masked(**vars(replace(working, values=working.values | hidden, closed=closed)), boxes=boxes)
        super().__init__(replace(variant, working=masked), words)
        self.answers = {key: shown for key, shown in self.answers.items() if key not in boxes}
        self._unmasked, self._boxes, self._miswritten = variant, boxes, miswritten
        # With its numbers put in, a hidden formula could still be read.
        self._asked = {
            work.quantity.name
            for work in works(self.plan)
            if not blanks.formulas.keys().isdisjoint(work.sides)
        }
        self._sections: dict[int, Section] = {}
        self._steps: list[Step] = []  # kept, so that no id is used again
        parts = worked_steps(self)
        self.sections = [[self._sections.get(id(step)) for step in steps] for steps in parts]
        self.parts = [[_hidden(step, blanks.formulas) for step in steps] for steps in parts]

    def line(self, key: str, with_formula: bool, brief: bool = False) -> tuple[Chain, Text]:
        """Neither a side that is just the hidden value, nor a branch or a reason that turns on one."""
        chain, note = super().line(key, with_formula, brief)
        if owner(key) in self._asked:
            return [link for link in chain if link[1] in self._results(key)], ()
        if self._branch_is_hidden(key):
            formula = [(EQUAL, self.printer(self.plan.correct_lines[key].formula))] if with_formula else []
            return [*formula, (EQUAL, self._every_branch(key)), (EQUAL, self._boxes[key])], ()
        if key in self._boxes:
            secret = worked_tex(self._unmasked, key)
            chain = [link for link in chain if link[1] != secret]
        tested = [used for test, _ in self.sum(key).tests for used in names(test)]
        return chain, note if self._boxes.keys().isdisjoint([key, *tested]) else ()

    def _results(self, key: str) -> list[str]:
        """The value as the working carries it, and as it is asked for."""
        return [worked_tex(self.variant, key), *([self.answers[key].tex] if key in self.answers else [])]

    def _branch_is_hidden(self, key: str) -> bool:
        return key in self._boxes and not self._boxes.keys().isdisjoint(_selectors(self.plan, key))

    def _every_branch(self, key: str) -> str:
        """The line with its numbers put in, and with the choice of a branch left to the student."""
        working, line = self.working, self._as_written(key)
        numbers = {
            name(used): Node("tex", value=self._boxes[used])
            if used in self._boxes
            else working.closed.get(used) or number(working.values[used])
            for used in line.inputs
        }
        return self.printer(tree.replace(line.formula, numbers))

    def _as_written(self, key: str) -> Line:
        return (
            self._miswritten
            if self._miswritten and self._miswritten.key == key
            else self.plan.correct_lines[key]
        )

    def _is_worth_showing(self, key: str) -> bool:
        """To pass over a hidden entry would show that it is 0."""
        return key in self._boxes or super()._is_worth_showing(key)

    def _branches(self, key: str) -> tuple[bool, ...]:
        return () if self._branch_is_hidden(key) else super()._branches(key)

    def sum(self, key: str) -> Sum:
        right, line = super().sum(key), self._as_written(key)
        if line is self.plan.correct_lines[key]:
            return right
        wrong = substitute(line.formula, self.working, self.printer)
        return wrong._replace(formula=right.formula, tests=right.tests)

    def step(self, section: Section) -> Step:
        step = super().step(replace(section, why=""))
        telling = tuple(block for block in step.blocks if not _only_repeats(block))
        step = structs.replace(step, blocks=telling or step.blocks, why=())
        self._sections[id(step)] = section
        self._steps.append(step)
        return step


@memoised
def _selectors(plan: Plan, key: str) -> list[str]:
    """The values that choose a line's branch or entry. Whether softmax shifts its logits tells nothing."""
    chosen = (node for node in walk(plan.correct_lines[key].formula) if node.op in ("if", "pick"))
    selectors = [used for node in chosen for used in names(node.args[0])]
    return [used for used in selectors if not is_shift(plan, used) and not is_shift(plan, key)]


def is_shift(plan: Plan, key: str) -> bool:
    return plan.model[owner(key)].role == "shift"


def _only_repeats(block: Block) -> bool:
    """Such as δ = [δ]."""
    return isinstance(block, Equation) and [side for _, side in block.chain] == [box(block.left)]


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


def is_worked(plan: Plan, key: str) -> bool:
    return plan.model[owner(key)].role != "given"
