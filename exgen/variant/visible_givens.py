"""Which givens make one variant differ from another."""

from exgen.formula.tree import owner
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.question.prose import read_prose


@memoised
def shown_givens(plan: Plan) -> list[str]:
    """What tells two variants apart on the page."""
    texts = [plan.content.text, *(part.ask.text for part in plan.parts)]
    extras = [
        plan.extra_value(p.formula)
        for text in texts
        for p in read_prose(text).placeholders
        if p.kind == "value" or p.kind == "equation"
    ]
    quoted = plan.model.ancestors(
        (owner(name) for extra in extras for name in extra.computation.entry_names), lambda q: q.value_inputs
    )
    return [given for given in plan.scenario.order if given in plan.statement.givens or given in quoted]


@memoised
def varied_givens(plan: Plan) -> set[str]:
    """The drawn givens that show on the page, or that decide a condition."""
    entries = [*plan.conditions.texts]
    entries += [entry for given in shown_givens(plan) for entry in plan.model[given].entry_names]
    entries += [entry for part in plan.parts for entry in part.deciding_entries]
    entries += [entry for line in plan.model.lines(entries) for entry in line.inputs]
    return set(map(owner, entries)) & plan.scenario.givens.keys()


@memoised
def has_fixed_numbers(plan: Plan) -> bool:
    """Whether there is only one variant, as where every given is set by hand."""
    return all(plan.scenario.givens[given].size == 1 for given in varied_givens(plan))
