"""Why a line takes its branch: since z = −1.2 ≤ 0."""

from collections.abc import Sequence

from exgen.formula.operations.logic import allows_equality, denied, equal, is_equation
from exgen.formula.operations.order import is_contest
from exgen.formula.operations.registry import is_choice, is_comparison
from exgen.formula.tree import ZERO, names, walk
from exgen.narrate.steps.arithmetic import BranchTest, Substituter
from exgen.narrate.steps.lines import BranchFact, ComparedFormulas, ComparedValue, Since, Substitution
from exgen.variant.variant import Variant

_MOST_FACTS = 3  # the note has to fit beside its line


def branch_note(variant: Variant, tests: Sequence[BranchTest]) -> Since:
    needed = [test for test in tests if test.holds or not _is_superseded(test, tests)]
    return Since(tuple(_fact(variant, test) for test in needed[:_MOST_FACTS]), len(needed) > _MOST_FACTS)


def _is_superseded(failed: BranchTest, tests: Sequence[BranchTest]) -> bool:
    """A test that held says it all, after others of the same value that failed."""
    return any(other.holds and other.condition.args[:1] == failed.condition.args[:1] for other in tests)


def _fact(variant: Variant, test: BranchTest) -> BranchFact:
    condition = test.condition if test.holds else denied(test.condition)
    if not is_comparison(condition):
        return condition
    left, right = condition.args
    # The numbers would add nothing to y = 1, and would hide the choice within a choice.
    if (is_equation(condition) and not names(right)) or any(
        is_choice(n) or is_contest(n) for n in walk(condition)
    ):
        return condition
    arithmetic = Substituter(variant).substitute(condition)
    comparison = Substitution(arithmetic.pattern.substitution, arithmetic.numbers)
    if not left.is_name or names(right):
        return ComparedFormulas(condition, comparison)
    if allows_equality(condition) and right == ZERO and not variant.working.values[left.value]:
        return equal(left, ZERO)  # and not z = 0 ≤ 0
    return ComparedValue(left, variant.working.is_rounded(left.value), comparison)
