"""Draws in which an `argmax` or `argmin` is tied. They test a convention, which other students are spared."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from exgen.formula.evaluate import calculator
from exgen.formula.numbers import DomainError, difference, precisely
from exgen.formula.operations.order import is_contest
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, owner, walk
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.variant.variant import Variant

_ONLY_TIES = 200  # so many in a row mean that the cell is about the tie


def ties_last(variants: Iterator[Variant]) -> Iterator[Variant]:
    """The same variants, with the tied ones held back for as long as there are others."""
    held: deque[Variant] = deque()
    run = 0
    for variant in variants:
        if not _is_tied(variant):
            run = 0
            yield variant
            continue
        held.append(variant)
        if (run := run + 1) >= _ONLY_TIES:
            yield held.popleft()
    yield from held


def _is_tied(variant: Variant) -> bool:
    for contest in _contests(variant.plan):
        with suppress(DomainError):  # on a branch that is not taken
            if precisely(_winners, contest, variant) > 1:
                return True
    return False


def _winners(contest: Node, variant: Variant) -> int:
    best, *entries = (calculator(arg)(variant.values) for arg in contest.args)
    return sum(not difference(entry, best) for entry in entries)


@memoised
def _contests(plan: Plan) -> list[Node]:
    """Each `argmax` and `argmin` that a student works out, as the best value followed by the entries."""
    return [
        node
        for line in plan.working
        if (written := plan.model[owner(line.name)].formula)
        and any(operation_of(inner).gives_class for inner in walk(written))
        for node in walk(line.formula)
        if is_contest(node)
    ]
