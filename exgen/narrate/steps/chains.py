"""Every side that an entry's line could show. A mask may take some out, and the line's place decides on the rest."""

from collections.abc import Mapping

from msgspec import Struct

from exgen.formula.printed import Printed
from exgen.formula.tree import names
from exgen.narrate.steps.arithmetic import BranchTest
from exgen.narrate.steps.calculations import Calculation
from exgen.narrate.steps.lines import AnyBox, Side, SideKind, Substitution, Value
from exgen.variant.variant import Variant


class Chain(Struct, frozen=True):
    sides: tuple[Side, ...]
    tests: tuple[BranchTest, ...]  # for the note that says why it takes its branch
    branch: tuple[bool, ...]  # entries that differ in this are not worked alike
    result: Value
    rounded: Printed | None  # as a part asks for it
    has_struck_terms: bool


def chains(variant: Variant, calculations: Mapping[str, Calculation]) -> dict[str, Chain]:
    """By entry."""
    rounded = {
        entry: shown for answer in variant.answers for entry, shown in answer.rounded_entries().items()
    }
    return {
        entry: _chain(variant, entry, worked, rounded.get(entry)) for entry, worked in calculations.items()
    }


def _chain(variant: Variant, entry: str, calculation: Calculation, rounded: Printed | None) -> Chain:
    correct, written, result = calculation.correct, calculation.written, calculation.result
    inputs, pattern = variant.plan.correct_lines[entry].inputs, written.pattern
    sides = []
    if not correct.is_piecewise and inputs:
        sides.append(Side(SideKind.FORMULA, correct.formula))
    elif names(correct.formula):
        sides.append(Side(SideKind.BRANCH, correct.formula))
    has_rounded_inputs = any(map(variant.working.is_rounded, inputs))
    sides.append(
        Side(SideKind.SUBSTITUTION, Substitution(pattern.substitution, written.numbers), has_rounded_inputs)
    )
    if pattern.stage:
        sides.append(Side(SideKind.STAGE, Substitution(pattern.stage, written.numbers)))
    sides.append(Side(SideKind.RESULT, result, not calculation.is_exact))
    if rounded and isinstance(result, AnyBox):  # it would tell what the box hides
        rounded = None
    if rounded and rounded.value != calculation.value:
        sides.append(Side(SideKind.ROUNDED, rounded, approximate=True))
    branch = tuple([test.holds for test in correct.tests])
    return Chain(tuple(sides), correct.tests, branch, result, rounded, pattern.has_struck_terms)
