"""Putting a variant's numbers into one formula: the branches that they take, and the pattern that they fit."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from exgen.formula.branches import chosen
from exgen.formula.numbers import precisely
from exgen.formula.operations.registry import is_choice
from exgen.formula.printed import Printed
from exgen.formula.tree import Node, name, names, walk
from exgen.memo import memoised
from exgen.narrate.steps.brackets import bracket_values, find_brackets
from exgen.narrate.steps.lines import AnyBox, Value
from exgen.narrate.steps.patterns import NumberKind, Pattern, make_pattern
from exgen.plan.plan import Plan
from exgen.variant.variant import Variant

_ZERO_OR_ONE = {"0": 0, "1": 1}
_BOX: NumberKind = (False, "digits", None)  # as a plain positive number, or its brackets would tell its sign
_FORMULAS_KEPT = 50_000  # several times the lines of the largest network that a page can hold


class BranchTest(NamedTuple):
    condition: Node
    holds: bool


class Arithmetic(Struct, frozen=True):
    formula: Node  # with only the branches taken
    is_piecewise: bool
    tests: tuple[BranchTest, ...]  # what chose those branches
    pattern: Pattern
    numbers: tuple[Printed | AnyBox | None, ...]  # for the pattern's slots


class _Structure:
    """What a formula's arithmetic needs that no numbers change."""

    def __init__(self, formula: Node) -> None:
        self.formula, self.inputs = formula, names(formula)
        self.is_piecewise = any(map(is_choice, walk(formula)))
        self.brackets = find_brackets(formula)


_structure = lru_cache(_FORMULAS_KEPT)(_Structure)


class Substituter:
    """One variant's numbers, with `boxes` in place of some. Each is printed once, however many lines use it."""

    def __init__(self, variant: Variant, boxes: Mapping[str, AnyBox] | None = None) -> None:
        self._plan, self._working, self._boxes = variant.plan, variant.working, boxes or {}
        self._known: dict[str, tuple[Value, NumberKind | Node]] = {
            entry: (box, _BOX) for entry, box in self._boxes.items()
        }

    def value(self, entry: str) -> Value:
        return (self._known.get(entry) or self._look_up(entry))[0]

    def _look_up(self, entry: str) -> tuple[Value, NumberKind | Node]:
        """An exact form is a kind of its own, since it stands in the pattern itself."""
        if form := self._working.closed.get(entry):
            self._known[entry] = form, form
        else:
            number = self._working.printed(entry)
            self._known[entry] = number, _kind(number)
        return self._known[entry]

    def substitute(self, formula: Node) -> Arithmetic:
        values, structure = self._working.values, _structure(formula)
        is_piecewise = structure.is_piecewise
        tests: tuple[BranchTest, ...] = ()
        if is_piecewise:
            outcomes: list[tuple[Node, bool]] = []
            structure = _structure(precisely(chosen, formula, values, outcomes))
            tests = tuple(map(BranchTest._make, outcomes))
        numbers: list[Printed | AnyBox | None] = []
        kinds: list[NumberKind | Node | None] = []
        for entry in structure.inputs:
            value, kind = self._known.get(entry) or self._look_up(entry)
            numbers.append(None if isinstance(value, Node) else value)
            kinds.append(kind)
        if structure.brackets:
            beside_fractions = any(isinstance(n, Printed) and n.form == "fraction" for n in numbers)
            for bracket in bracket_values(structure.brackets, values, self._boxes, beside_fractions):
                numbers.append(bracket)
                kinds.append(_kind(bracket) if bracket else None)
        pattern = _pattern(self._plan, structure, tuple(kinds))
        return Arithmetic(structure.formula, is_piecewise, tests, pattern, tuple(numbers))


def _kind(number: Printed) -> NumberKind:
    return number.text[0] == "-", number.form, _ZERO_OR_ONE.get(number.text)


@memoised
def _pattern(plan: Plan, structure: _Structure, kinds: tuple[NumberKind | Node | None, ...]) -> Pattern:
    brackets = [bracket.tree for bracket in structure.brackets]
    known = dict(zip([*map(name, structure.inputs), *brackets], kinds, strict=True))
    return make_pattern(structure.formula, known, brackets)
