"""The arithmetic of every entry that a solution works, whether or not its line is shown."""

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from msgspec import Struct

from exgen.formula.evaluate import Line
from exgen.formula.numbers import Number
from exgen.formula.plain import plain
from exgen.formula.printed import Printed
from exgen.formula.tree import Node, names
from exgen.narrate.numbers import quoted
from exgen.narrate.steps.arithmetic import Arithmetic, BranchTest, substitute
from exgen.narrate.steps.lines import AnyBox, Side, SideKind, Substitution, Value
from exgen.narrate.steps.outline import numeric_works
from exgen.narrate.steps.sections import Work
from exgen.variant.variant import Variant

NO_BOXES: Mapping[str, AnyBox] = MappingProxyType({})
_HIDDEN = "?"  # a box, in the JSON


class Calculation(Struct, frozen=True):
    """One entry. The first three fields are what its line may show, and a mask may take from them."""

    sides: tuple[Side, ...]
    tests: tuple[BranchTest, ...]  # for the note that says why it takes its branch
    branch: tuple[bool, ...]  # entries that differ in this are not worked alike
    arithmetic: Arithmetic
    value: Number
    result: Value
    is_exact: bool  # whether the result is just what the printed numbers give
    rounded: Printed | None  # as a part asks for it


def calculations(
    variant: Variant, boxes: Mapping[str, AnyBox] = NO_BOXES, miswritten: Line | None = None
) -> dict[str, Calculation]:
    """By entry, in the solution's order.

    The `boxes` stand in place of some values. One entry's numbers may be put into a `miswritten` formula.
    """
    rounded = {
        entry: shown
        for answer in variant.answers
        for entry, shown in answer.rounded_entries().items()
        if entry not in boxes
    }
    return {
        entry: _calculation(variant, entry, boxes, miswritten, rounded.get(entry))
        for work in numeric_works(variant.plan)
        if not is_idle(variant, work)
        for entry in work.entries
    }


def is_idle(variant: Variant, work: Work) -> bool:
    """Softmax shifts its logits only when they are huge."""
    return work.quantity.role == "shift" and not any(variant.working.values[entry] for entry in work.entries)


def worked_value(variant: Variant, entry: str) -> Printed | Node:
    return variant.working.closed.get(entry) or variant.working.printed(entry)


def _calculation(
    variant: Variant,
    entry: str,
    boxes: Mapping[str, AnyBox],
    miswritten: Line | None,
    rounded: Printed | None,
) -> Calculation:
    working, line = variant.working, variant.plan.correct_lines[entry]
    arithmetic = substitute(variant, line.formula, boxes)
    sides, tests = [], arithmetic.tests
    if not arithmetic.is_piecewise and line.inputs:
        sides.append(Side(SideKind.FORMULA, line.formula))
    elif names(arithmetic.formula):
        sides.append(Side(SideKind.BRANCH, arithmetic.formula))
    if miswritten and miswritten.name == entry:
        arithmetic = substitute(variant, miswritten.formula, boxes)
    has_rounded_inputs = any(map(working.is_rounded, line.inputs))
    sides.append(Side(SideKind.SUBSTITUTION, arithmetic.substitution, has_rounded_inputs))
    if stage := arithmetic.pattern.stage:
        sides.append(Side(SideKind.STAGE, Substitution(stage, arithmetic.numbers)))
    value, is_exact = working.values[entry], working.results[entry].equal
    result = boxes[entry] if entry in boxes else worked_value(variant, entry)
    sides.append(Side(SideKind.RESULT, result, not is_exact))
    if rounded and rounded.value != value:
        sides.append(Side(SideKind.ROUNDED, rounded, approximate=True))
    branch = tuple([test.holds for test in tests])
    return Calculation(tuple(sides), tests, branch, arithmetic, value, result, is_exact, rounded)


class CalculatorLine(NamedTuple):
    """A calculation as the JSON has it."""

    calc: str
    relation: str
    result: str


def calculator_lines(worked: Iterable[Calculation]) -> Iterator[CalculatorLine]:
    """Each as plain text that a script can check. An exact form is a calculation too."""
    for calculation in worked:
        arithmetic, result = calculation.arithmetic, calculation.result
        digits = [number and _text(number).lstrip("-") for number in arithmetic.numbers]
        typed = [arithmetic.pattern.for_calculator.format(*digits)]
        if isinstance(result, Node):
            typed.append(plain(result))
            relation, answer = "≈", quoted(calculation.value).text
        else:
            relation, answer = "=" if calculation.is_exact else "≈", _text(result)
        for calc in dict.fromkeys(typed):
            if calc and calc != answer:
                yield CalculatorLine(calc, relation, answer)


def _text(number: Printed | AnyBox) -> str:
    return number.text if isinstance(number, Printed) else _HIDDEN
