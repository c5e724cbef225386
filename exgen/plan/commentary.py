"""What an author adds around the answers: checks, claims, reasons, and the values that prose quotes."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from exgen.errors import ExgenError, located
from exgen.formula.operations.reductions import everywhere
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, names
from exgen.plan import powers
from exgen.plan.computation import Computation
from exgen.plan.limits import Limit, read_limit
from exgen.plan.quantity import Origin
from exgen.plan.resolve import Resolver
from exgen.question.schema import Check, Claim


class ExtraValue(Struct, frozen=True):
    """A formula that prose or a figure needs. A variant computes it only when it is printed."""

    node: Node
    computation: Computation
    limit: Limit | None = None


class PlannedCheck(Struct, frozen=True):
    check: Check
    when: Computation | None  # None if it always applies
    holds: Computation


class PlannedClaim(Struct, frozen=True):
    claim: Claim
    when: Computation | None  # None if it always applies
    holds: Computation | None  # None if the author just says whether it is true


class Commentary(NamedTuple):
    checks: Sequence[PlannedCheck]
    claims: Sequence[PlannedClaim]
    why: Mapping[str, str]  # the author's reason for a step, by the name or gradient that the step finds
    extra_values: Mapping[str, ExtraValue]  # by the formula's text


def read_condition(resolver: Resolver, text: str, field: str) -> str:
    """The entry that is 1 where a condition holds. One about arrays must hold for all of their entries."""
    with located(resolver.scenario.question.file, field), resolver.model.reading(Origin("field", field)):
        node = resolver.read(text)
        powers.check_formula(resolver, node)
        if not operation_of(node).gives_truth:
            raise ExgenError(f"'{text}' is not a condition", "Compare two values, as in z > 0.")
        return resolver.entries(everywhere(node) if node.shape else node)[0]


def _test(resolver: Resolver, text: str, field: str, known: Collection[str]) -> Computation:
    return Computation(resolver.scenario, resolver.model, [read_condition(resolver, text, field)], known)


def read_checks(resolver: Resolver, known: Collection[str]) -> list[PlannedCheck]:
    checks = []
    for number, check in enumerate(resolver.scenario.content.check, 1):
        field = f"check[{number}]"
        when = _test(resolver, check.when, f"{field}.when", known) if check.when else None
        checks.append(PlannedCheck(check, when, _test(resolver, check.holds, f"{field}.holds", known)))
    return checks


def read_claims(resolver: Resolver, known: Collection[str]) -> list[PlannedClaim]:
    claims = []
    for number, claim in enumerate(resolver.scenario.content.claim, 1):
        field = f"claim[{number}]"
        when = _test(resolver, claim.when, f"{field}.when", known) if claim.when else None
        holds = (
            _test(resolver, claim.holds, f"{field}.holds", known) if isinstance(claim.holds, str) else None
        )
        claims.append(PlannedClaim(claim, when, holds))
    return claims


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
