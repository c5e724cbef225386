"""What an author adds around the answers: checks, claims, reasons, and the values that prose quotes."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from exgen.formula.tree import Node, names
from exgen.plan import powers
from exgen.plan.computation import Computation
from exgen.plan.limits import Limit, read_limit
from exgen.plan.quantity import Origin
from exgen.plan.resolve import Resolver
from exgen.question.schema import Check, Claim


class ExtraValue(NamedTuple):
    """A formula that prose or a figure needs. A variant computes it only when it is printed."""

    node: Node
    computation: Computation
    limit: Limit | None = None


class PlannedCheck(NamedTuple):
    check: Check
    when: Computation | None  # None if it always applies
    holds: Computation


class PlannedClaim(NamedTuple):
    claim: Claim
    when: Computation | None  # None if it always applies
    holds: Computation | None  # None if the author just says whether it is true


class Commentary(NamedTuple):
    checks: Sequence[PlannedCheck]
    claims: Sequence[PlannedClaim]
    why: Mapping[str, str]  # the author's reason for a step, by the name or gradient that the step finds
    extra_values: Mapping[str, ExtraValue]  # by the formula's text


def read_extra_value(resolver: Resolver, text: str, known: Collection[str]) -> ExtraValue:
    """`known` are the entries that every variant has computed already."""
    with resolver.model.reading(Origin("formula", text)):
        if limit := read_limit(resolver, resolver.scenario.read(text)):
            node, entries = limit.of, [*names(limit.formula), limit.variable]
        else:
            node = resolver.read(text)
            powers.check_formula(resolver, node)
            entries = resolver.entries(node)
    return ExtraValue(node, Computation(resolver.scenario, resolver.model, entries, known), limit)
