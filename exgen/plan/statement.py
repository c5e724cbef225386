"""Which givens and formulas a question's statement must hold, and which it must not."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from exgen.formula.tree import owner
from exgen.plan.commentary import Commentary, PlannedClaim
from exgen.plan.model import Model
from exgen.plan.parts import PlannedPart
from exgen.plan.quantity import Quantity
from exgen.question.prose import read_prose
from exgen.question.prose_fields import prose_on_the_paper
from exgen.question.scenario import Scenario


class StatementContents(Struct, frozen=True):
    givens: Sequence[str]  # those whose values it must hold, in the author's order
    entries: Sequence[
        str
    ]  # all whose values a student is told: those of the givens, and what the text quotes
    formulas: Collection[str]  # the author's names whose formulas a student needs
    withheld: Collection[str]  # those whose formulas it leaves out, since a part asks for them
    consistent_givens: Sequence[str]  # every given, but for unstated ones whose values would contradict a pin


def statement_contents(
    scenario: Scenario, model: Model, parts: Sequence[PlannedPart], commentary: Commentary
) -> StatementContents:
    givens = _stated_givens(scenario, model, parts, commentary.claims)
    stated = (entry for given in givens for entry in model[given].entry_names)
    entries = list(dict.fromkeys([*stated, *_quoted_entries(scenario, commentary)]))
    formulas = _needed_formulas(model, involved(model, parts, commentary.claims))
    withheld = {name for part in parts for name in part.withheld}
    return StatementContents(
        givens, entries, formulas, withheld, _consistent_givens(scenario, model, entries)
    )


def involved(model: Model, parts: Sequence[PlannedPart], claims: Sequence[PlannedClaim]) -> list[str]:
    """The quantities that a student meets in the whole question."""
    asked = [name for part in parts for name in part.subjects]
    return needed_for(model, [*asked, *_claimed(parts, claims)])


def needed_for(model: Model, names: Iterable[str]) -> list[str]:
    """What a student meets on the way to these: their inputs, and whatever is differentiated for them."""

    def sources(quantity: Quantity) -> list[str]:
        gradient = model.requested_gradients.get(quantity.name)
        return [*quantity.value_inputs, gradient.of] if gradient else quantity.value_inputs

    return model.ancestors(names, sources)


def _claimed(parts: Sequence[PlannedPart], claims: Sequence[PlannedClaim]) -> list[str]:
    """What the author's claims are about, if a part puts them to the student."""
    if not any(part.ask.puts_claims for part in parts):
        return []
    return [owner(claim.holds.entry_names[0]) for claim in claims if claim.holds]


def _stated_givens(
    scenario: Scenario, model: Model, parts: Sequence[PlannedPart], claims: Sequence[PlannedClaim]
) -> list[str]:
    asked = [name for part in parts if part.worked_entries for name in part.subjects]
    needed = set(needed_for(model, [*asked, *_claimed(parts, claims)]))
    needed.update(owner(entry) for part in parts for entry in part.stated_entries)
    return [given for given in scenario.order if given in needed]


def _quoted_entries(scenario: Scenario, commentary: Commentary) -> Iterator[str]:
    for _, text in prose_on_the_paper(scenario):
        for placeholder in read_prose(text).placeholders:
            if placeholder.prints_value and not (extra := commentary.extra_values[placeholder.formula]).limit:
                yield from extra.computation.entry_names


def _needed_formulas(model: Model, involved: Sequence[str]) -> set[str]:
    """A pinned formula counts only if it is differentiated."""
    gradients = [model.requested_gradients[name] for name in involved if name in model.requested_gradients]
    differentiated = [name for gradient in gradients for name in model.between(gradient.by, gradient.of)[1:]]
    computed = [name for name in involved if not model[name].pinned]
    return {model[name].origin.name for name in (*computed, *differentiated)} - {""}


def _consistent_givens(scenario: Scenario, model: Model, told: Iterable[str]) -> list[str]:
    """`told` are the entries on the page. What a pin's formula uses is drawn, but does not give the pinned value."""
    givens = [model[given] for given in scenario.order if given in model]
    pinned = [given.name for given in givens if given.pinned and not given.assumed_scope]
    overruled = set(model.ancestors(pinned, lambda quantity: quantity.gradient_inputs)) - set(pinned)
    overruled -= set(model.ancestors(map(owner, told), lambda quantity: quantity.value_inputs))
    return [given.name for given in givens if given.name not in overruled]
