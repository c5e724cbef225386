"""Solving a question with the numbers that a paper was issued."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from gmpy2 import mpq
from msgspec import structs

from exgen.answers import make_plan
from exgen.exam.issuing.formula_digest import formula_digest
from exgen.exam.record.issued import Givens, IssuedGiven
from exgen.formula.dimensions import nest
from exgen.formula.evaluate import Values
from exgen.formula.naming import plain_name
from exgen.formula.numbers import DomainError, rounded
from exgen.formula.printed import literal
from exgen.formula.tree import entry_names
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.question.givens import Given
from exgen.question.load import Question
from exgen.question.scenario import Options, Scenario
from exgen.variant.draws import draws
from exgen.variant.stream import SettingStream
from exgen.variant.variant import Precision, Unmet, Variant, solve
from exgen.variant.visible_givens import shown_givens, varied_givens

_IRRATIONAL_PLACES = 20  # as in the JSON


@dataclass(frozen=True)
class _Recipe:
    text: str  # all that a plan depends on
    scenario: tuple[Question, Options, str | None] = field(compare=False)


@lru_cache(maxsize=128)  # someone composing an exam previews it after every edit, and most questions stay
def _plan(recipe: _Recipe) -> Plan:
    return make_plan(Scenario(*recipe.scenario))


def plan_for(question: Question, options: Options, setting: str | None) -> Plan:
    text = repr((question.file, question.source, options, setting))
    return _plan(_Recipe(text, (question, options, setting)))


def givens_of(variant: Variant) -> dict[str, IssuedGiven]:
    """A variant's givens, as a record keeps them."""
    return {
        name: structs.replace(given, entries=_entries(variant.values, names))
        for name, (names, given) in _blank_givens(variant.plan).items()
    }


@memoised
def _blank_givens(plan: Plan) -> dict[str, tuple[list[str], IssuedGiven]]:
    """By its stored name, the keys of each given's entries, and all that is stored about it but their values."""
    scenario, found = plan.scenario, {}
    for name in scenario.order:
        if name in scenario.givens or name in plan.model:
            shape = scenario.givens[name].shape if name in scenario.givens else plan.model[name].shape
            computed_by = formula_digest(scenario.computed[name]) if name in scenario.computed else ""
            given = IssuedGiven((), shape, name not in shown_givens(plan), computed_by)
            found[plain_name(name)] = entry_names(name, shape), given
    return found


def _entries(values: Values, names: list[str]) -> tuple[str, ...]:
    exact = (
        values[name] if type(values[name]) is mpq else rounded(values[name], _IRRATIONAL_PLACES)
        for name in names
    )
    return tuple([literal(value).text for value in exact])


def admitted(plan: Plan, issued: Givens) -> dict[str, Given]:
    """Those of the plan's givens whose ranges admit the issued value, each fixed at it."""
    kept = {}
    for name, given in plan.scenario.givens.items():
        old = issued.get(plain_name(name))
        if old and given.admits(old.shape, old.numbers):
            kept[name] = Given(old.shape, [old.numbers])
    return kept


def with_admitted(plan: Plan, issued: Givens, seed: str) -> Iterable[Variant]:
    """The variants that keep as much as the ranges admit, and draw the rest anew. None if nothing drawn is kept."""
    kept = admitted(plan, issued)
    keeps_a_draw = any(plan.scenario.givens[name].size > 1 for name in kept.keys() & varied_givens(plan))
    return SettingStream(plan, seed, partial(_narrowed, kept)) if keeps_a_draw else ()


def _narrowed(kept: Mapping[str, Given], plan: Plan, seed: str) -> list[Iterator[Values]]:
    return [draws({**plan.scenario.givens, **kept}, varied_givens(plan), seed)]


def computed_as_before(plan: Plan, issued: Givens) -> Givens:
    """The printed givens that are worked out from others by the same formula as when they were issued."""
    formulas = {name: given.computed_by for name, (_, given) in _blank_givens(plan).items()}
    return {
        name: given
        for name, given in issued.items()
        if given.computed_by and not given.unseen and given.computed_by == formulas.get(name)
    }


def solve_issued(plan: Plan, issued: Givens, held: Givens, stated: Precision | None) -> Variant:
    """With the issued value of each drawn given, whether or not the conditions still hold.

    The `held` givens keep their values too, even where the question would now work out others.
    """
    scenario = plan.scenario
    if moved := _moved(plan, issued, held):
        pins = {name: nest(list(given.numbers), given.shape) for name, given in moved.items()}
        options = replace(scenario.options, values={**scenario.options.values, **pins})
        plan = plan_for(scenario.question, options, scenario.setting)
    try:
        return solve(plan, _drawn(plan, issued), stated)
    except Unmet:
        options = replace(plan.scenario.options, conditions=False)
        plan = plan_for(scenario.question, options, scenario.setting)
        return solve(plan, _drawn(plan, issued), stated)


def _drawn(plan: Plan, issued: Givens) -> Values:
    """A given that was not issued takes its first value, which is right only if it is fixed or unseen."""
    values: Values = {}
    for name, given in plan.scenario.givens.items():
        old = issued.get(plain_name(name))
        entries = old.numbers if old and old.shape == given.shape else given.value(0)
        values.update(zip(entry_names(name, given.shape), entries, strict=True))
    return values


def _moved(plan: Plan, issued: Givens, held: Givens) -> Givens:
    """The held givens to which the plan would give another value."""
    scenario = plan.scenario
    known = {plain_name(name): name for name in (*scenario.order, *scenario.formulas)}
    try:
        values = plan.conditions.computation(_drawn(plan, issued))
    except DomainError:
        values = _drawn(plan, issued)

    def differs(name: str, given: IssuedGiven) -> bool:
        names = entry_names(name, given.shape)
        is_given = name in scenario.order and all(entry in values for entry in names)
        return (
            not is_given or plan.model[name].shape != given.shape or _entries(values, names) != given.entries
        )

    return {
        known[name]: given
        for name, given in held.items()
        if known.get(name) in plan.model and differs(known[name], given)
    }
