"""Putting a variant's numbers into one formula: the branches that they take, and the pattern that they fit."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from exgen.formula.branches import chosen
from exgen.formula.numbers import precisely
from exgen.formula.operations.registry import is_choice
from exgen.formula.printed import Printed
from exgen.formula.tree import Node, name, names, walk
from exgen.memo import memoised
from exgen.narrate.steps.brackets import bracket_values, find_brackets
from exgen.narrate.steps.lines import AnyBox, Substitution
from exgen.narrate.steps.patterns import NumberKind, Pattern, make_pattern
from exgen.plan.plan import Plan
from exgen.variant.variant import Variant

_ZERO_OR_ONE = {"0": 0, "1": 1}
_BOX: NumberKind = (False, "digits", None)  # as a plain positive number, or its brackets would tell its sign
_FORMULAS_KEPT = 50_000  # several times the lines of the largest network that a page can hold


class BranchTest(NamedTuple):
    condition: Node
    holds: bool


class Arithmetic(NamedTuple):
    formula: Node  # with only the branches taken
    is_piecewise: bool
    tests: tuple[BranchTest, ...]  # what chose those branches
    pattern: Pattern
    numbers: tuple[Printed | AnyBox | None, ...]  # for the pattern's slots

    @property
    def substitution(self) -> Substitution:
        return Substitution(self.pattern.substitution, self.numbers)


class _Structure:
    """What a formula's arithmetic needs that no numbers change."""

    def __init__(self, formula: Node) -> None:
        self.formula, self.inputs = formula, names(formula)
        self.is_piecewise = any(map(is_choice, walk(formula)))
        self.brackets = find_brackets(formula)


_structure = lru_cache(_FORMULAS_KEPT)(_Structure)


def substitute(variant: Variant, formula: Node, boxes: Mapping[str, AnyBox]) -> Arithmetic:
    """The `boxes` stand in place of some entries' values."""
    working, structure = variant.working, _structure(formula)
    is_piecewise = structure.is_piecewise
    tests: list[tuple[Node, bool]] = []
    if is_piecewise:
        structure = _structure(precisely(chosen, formula, working.values, tests))
    numbers: list[Printed | AnyBox | None] = []
    kinds: list[NumberKind | Node | None] = []
    for entry in structure.inputs:
        if entry in boxes:
            numbers.append(boxes[entry])
            kinds.append(_BOX)
        elif entry in working.closed:
            numbers.append(None)
            kinds.append(working.closed[entry])
        else:
            numbers.append(number := working.printed(entry))
            kinds.append(_kind(number))
    if structure.brackets:
        beside_fractions = any(isinstance(n, Printed) and n.form == "fraction" for n in numbers)
        for value in bracket_values(structure.brackets, working.values, boxes, beside_fractions):
            numbers.append(value)
            kinds.append(_kind(value) if value else None)
    pattern = _pattern(variant.plan, structure, tuple(kinds))
    return Arithmetic(
        structure.formula, is_piecewise, tuple(map(BranchTest._make, tests)), pattern, tuple(numbers)
    )


def _kind(number: Printed) -> NumberKind:
    return number.text[0] == "-", number.form, _ZERO_OR_ONE.get(number.text)


@memoised
def _pattern(plan: Plan, structure: _Structure, kinds: tuple[NumberKind | Node | None, ...]) -> Pattern:
    brackets = [bracket.tree for bracket in structure.brackets]
    known = dict(zip([*map(name, structure.inputs), *brackets], kinds, strict=True))
    return make_pattern(structure.formula, known, brackets)
