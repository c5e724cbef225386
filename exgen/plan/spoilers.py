"""Formulas that a statement must not print, because a part asks for them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from exgen.errors import ExgenError, located
from exgen.formula.tree import Node, names, owner
from exgen.plan.introduced import has_typed_definition
from exgen.plan.limits import read_limit
from exgen.plan.model import Model
from exgen.plan.parts import PlannedPart
from exgen.plan.quantity import Origin, Quantity
from exgen.plan.resolve import Resolver
from exgen.plan.symbolic import Symbolic
from exgen.question.prose import read_prose
from exgen.question.prose_fields import prose_on_the_paper


class Spoiler(NamedTuple):
    """One place where the paper would print a part's formula."""

    field: str
    what: str
    remedy: str
    name: str = ""  # set if it is a line of the displayed model, which can be left out


def names_to_withhold(resolver: Resolver, part: PlannedPart, spoilers: Sequence[Spoiler]) -> set[str]:
    """Raises for a spoiler that can't be left out, or that the part needs in order to say what it asks for."""
    scenario = resolver.scenario
    for field, what, remedy, name in spoilers:
        if not (name and (part.ask.text or name in scenario.content.names)):
            cause = f"{what} would print the formula that ask[{part.position + 1}] asks for"
            raise ExgenError(cause, remedy, scenario.question.file, field)
    return {spoiler.name for spoiler in spoilers}


def is_typed_out(resolver: Resolver, part: PlannedPart) -> bool:
    """What an author typed may be another formula than the key, so it never overrules a part that asks for one."""
    name = part.node.value if part.node.is_name else ""
    return name in resolver.scenario.names and has_typed_definition(resolver.scenario, resolver.model, name)


def find_spoilers(resolver: Resolver, part: PlannedPart, answer: Symbolic) -> Iterator[Spoiler]:
    scenario, model, field = resolver.scenario, resolver.model, f"ask[{part.position + 1}]"
    # An answer in these names needs no more work. Tidying may have cancelled some of them from the key.
    allowed = {*answer.terms, *map(owner, names(answer.substituted))}
    if not (source := _source(model, part.node, allowed)):
        return
    name, unnamed = source.origin.stem, source.made_up
    describe = "Say in words what it is, in this part's text or under [names], and it will be left out."
    alike = [
        scenario.stem(other)
        for other in scenario.formulas
        if other in model
        and _same(resolver, model[other].formula_to_differentiate, source.formula_to_differentiate)
    ]
    displayed = [
        Spoiler(field, f"the model's line for {other}", describe, other)
        for other in dict.fromkeys(alike if unnamed else [name, *alike])
    ]
    if not scenario.content.text:
        yield from displayed
    if unnamed and not part.ask.text:
        yield Spoiler(field, "the prompt", "Give this part a text that says in words what to derive.")
    for where, text in prose_on_the_paper(scenario):
        with located(scenario.question.file, where):
            for kind, formula, *_ in read_prose(text).placeholders:
                if kind == "model":
                    yield from displayed
                elif kind == "def" and not unnamed and scenario.stem(formula) == name:
                    remedy = f"Write <<symbol {formula}>> and say in words what it is."
                    yield Spoiler(where, f"<<def {formula}>>", remedy)
                elif kind in ("def", "symbol", "equation") and _prints(resolver, kind, formula, source):
                    yield Spoiler(where, f"the placeholder for {formula}", "Say in words what it is.")


def _prints(resolver: Resolver, kind: str, formula: str, source: Quantity) -> bool:
    """Whether a placeholder spells out the same formula."""
    with resolver.model.reading(Origin("formula", formula)):
        if read_limit(resolver, resolver.scenario.read(formula)):
            return False
        node = resolver.read(formula)
    if node.is_name:
        node = (resolver.model[node.value].formula_to_differentiate if kind == "def" else None) or node
    return bool(node.args) and _same(resolver, node, source.formula_to_differentiate)


def _same(resolver: Resolver, first: Node | None, second: Node | None) -> bool:
    return bool(
        first and second and resolver.symbols.as_written(first) == resolver.symbols.as_written(second)
    )


def _source(model: Model, node: Node, allowed: set[str]) -> Quantity | None:
    """What is asked for, if its own formula already is an answer in the allowed names.

    A gradient that happens to equal one of the model's formulas has none, since nothing says that it does.
    """
    asked = node.args[0] if node.is_index else node
    if not asked.is_name:
        return None
    quantity = model[asked.value]
    rule = quantity.formula_to_differentiate
    if not rule or quantity.role not in ("formula", "inner", "unlettered") or quantity.name in allowed:
        return None
    if rule.is_name and owner(rule.value) not in allowed:  # another name for a value
        return _source(model, rule if asked is node else node.with_args((rule,)), allowed)
    if node.is_index and not quantity.entrywise:  # an entry of Wx still has to be written out
        return None
    return quantity if _mentioned(model, rule) <= allowed else None


def _mentioned(model: Model, formula: Node) -> set[str]:
    """The names in a formula as the author wrote it, without those that the working adds."""
    found: set[str] = set()
    for name in map(owner, names(formula)):
        rule = model[name].formula_to_differentiate if model[name].made_up else None
        found |= _mentioned(model, rule) if rule else {name}
    return found
