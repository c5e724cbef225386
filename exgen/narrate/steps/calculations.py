"""The arithmetic of every entry that a solution works, whether or not its line is shown."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from exgen.formula.evaluate import Line
from exgen.formula.numbers import Number
from exgen.formula.plain import plain
from exgen.formula.printed import Printed
from exgen.formula.tree import Node
from exgen.narrate.numbers import quoted
from exgen.narrate.steps.arithmetic import Arithmetic, Substituter
from exgen.narrate.steps.lines import AnyBox, Value
from exgen.narrate.steps.outline import numeric_works
from exgen.narrate.steps.sections import Work
from exgen.variant.variant import Variant

_HIDDEN = "?"  # a box, in the JSON


class Calculation(Struct, frozen=True):
    correct: Arithmetic
    written: Arithmetic  # the same, unless the numbers are put into a wrong formula
    value: Number
    result: Value
    is_exact: bool  # whether the result is just what the printed numbers give


def calculations(
    variant: Variant, boxes: Mapping[str, AnyBox] | None = None, miswritten: Line | None = None
) -> dict[str, Calculation]:
    """By entry, in the solution's order.

    The `boxes` stand in place of some values. One entry's numbers may be put into a `miswritten` formula.
    """
    working, lines, numbers = variant.working, variant.plan.correct_lines, Substituter(variant, boxes)
    found = {}
    for work in numeric_works(variant.plan):
        for entry in () if is_idle(variant, work) else work.entries:
            correct = written = numbers.substitute(lines[entry].formula)
            if miswritten and miswritten.name == entry:
                written = numbers.substitute(miswritten.formula)
            is_exact = working.results[entry].equal
            found[entry] = Calculation(
                correct, written, working.values[entry], numbers.value(entry), is_exact
            )
    return found


def is_idle(variant: Variant, work: Work) -> bool:
    """Softmax shifts its logits only when they are huge."""
    return work.quantity.role == "shift" and not any(variant.working.values[entry] for entry in work.entries)


def worked_value(variant: Variant, entry: str) -> Printed | Node:
    return variant.working.closed.get(entry) or variant.working.printed(entry)


def calculator_lines(worked: Iterable[Calculation]) -> list[dict[str, str]]:
    """Each as the JSON has it, in plain text that a script can check. An exact form is a calculation too."""
    lines = []
    for calculation in worked:
        written, result = calculation.written, calculation.result
        digits = [n.text.lstrip("-") if isinstance(n, Printed) else _HIDDEN for n in written.numbers]
        typed = [written.pattern.for_calculator.format(*digits)]
        if isinstance(result, Node):
            typed = list(dict.fromkeys([*typed, plain(result)]))
            relation, answer = "≈", quoted(calculation.value).text
        else:
            relation = "=" if calculation.is_exact else "≈"
            answer = result.text if isinstance(result, Printed) else _HIDDEN
        for calc in typed:
            if calc and calc != answer:
                lines.append({"calc": calc, "relation": relation, "result": answer})
    return lines
