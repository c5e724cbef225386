"""A variant's values as LaTeX, outside the working: in prose, in figures and as answers."""

from exgen.document import Math, Text
from exgen.formula.dimensions import indices
from exgen.formula.evaluate import Values
from exgen.formula.latex import Printer
from exgen.formula.notation import custom
from exgen.formula.numbers import Number, exact_places, places_for, rounded
from exgen.formula.printed import Printed, in_places, literal
from exgen.formula.tree import Node, names, owner
from exgen.memo import memoised
from exgen.plan.limits import Limit
from exgen.plan.parts import DEFAULT_DECIMALS, PlannedPart
from exgen.plan.plan import Plan
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant

EQUAL, ABOUT = "=", r"\approx"
_ANSWER = r"\text{answer}"


def quoted(value: Number, places: int | None = None) -> Printed:
    """Exact if that is short, and otherwise rounded, though never to nothing."""
    needed = exact_places(value)
    if needed is not None and needed <= (DEFAULT_DECIMALS + 2 if places is None else places):
        return literal(value)
    places = DEFAULT_DECIMALS if places is None else places
    if value and not rounded(value, places):
        places = places_for(value, 2)
    return in_places(rounded(value, places), places)


def value_of(
    variant: Variant, values: Values, node: Node, names: list[str], places: int | None = None
) -> tuple[str, str]:
    """The relation and the LaTeX of some entries, to stand in a sentence. Givens are never rounded."""
    plan = variant.plan
    if places is None and all(plan.model[owner(name)].role == "given" for name in names):
        return EQUAL, plan.printer.array(
            [worked_tex(variant, name) for name in names], node.shape, inline=True
        )
    shown = [quoted(values[name], places) for name in names]
    equal = all(number.value == values[name] for number, name in zip(shown, names, strict=True))
    return EQUAL if equal else ABOUT, plan.printer.array(
        [number.tex for number in shown], node.shape, inline=True
    )


def unit_of(plan: Plan, node: Node) -> str:
    if not plan.content.units:  # as in most questions, and every line asks
        return ""
    array = node.args[0] if node.is_index else node
    if not array.is_name:
        return ""
    quantity = plan.model[array.value]
    return "" if quantity.made_up else plan.content.units.get(quantity.origin.stem, "")


def part_unit(plan: Plan, part: PlannedPart) -> str:
    return part.ask.unit or unit_of(plan, part.node)


def with_unit(tex: str, unit: str) -> Text:
    return (Math(tex), f"\u00a0{unit}") if unit else (Math(tex),)


@memoised
def written_symbol(plan: Plan, node: Node) -> str:
    return plan.printer(plan.as_written(node))


def formula_tex(plan: Plan, formula: str) -> str:
    """A formula's text, as LaTeX."""
    plan = plan.extended(formula)
    return written_symbol(plan, plan.extra_value(formula).node)


def quantity_symbol(plan: Plan, node: Node) -> str:
    is_under_at = node.is_name and plan.model[owner(node.value)].at_scope
    return plan.printer(plan.as_written(node) if is_under_at else node)


def asked_symbol(plan: Plan, part: PlannedPart, variant: Variant) -> str:
    """What a student's paper calls the answer."""
    return _ANSWER if is_asked_in_words(plan, part) else part.symbol(variant)


def asked_entry(plan: Plan, part: PlannedPart, name: str, variant: Variant) -> str:
    """The same for one value, which may be the answer, an entry of it, or neither."""
    if part.entry_names == [name]:
        return asked_symbol(plan, part, variant)
    if name in part.entry_names and is_asked_in_words(plan, part):
        return f"{_ANSWER}_{{{plan.printer.subscripts(indices(part.shape)[part.entry_names.index(name)])}}}"
    return plan.printer.entry(name)


def is_asked_in_words(plan: Plan, part: PlannedPart) -> bool:
    """The author's words ask for something with no name. Its symbol would be its formula, as in "πr² =" for an area."""
    return bool(part.ask.text) and not _is_named(plan, part.node)


def _is_named(plan: Plan, node: Node) -> bool:
    if node.is_index:
        return _is_named(plan, node.args[0]) and not any(map(names, node.args[1:]))
    if node.is_array:
        return all(_is_named(plan, arg) for arg in node.args)
    if not node.is_name:
        return False
    quantity = plan.model[owner(node.value)]
    if gradient := plan.requested_gradients.get(quantity.name):
        return all(_is_named(plan, plan.model[name].node) for name in (gradient.of, gradient.by))
    if quantity.made_up:
        return quantity.formula is not None and _is_named(plan, quantity.formula)
    # The Jacobian of a formula prints that formula, and a value under other givens prints theirs.
    return not plan.model.mentions_made_up(quantity.name) and not quantity.at_scope


def limit_sign(plan: Plan, limit: Limit, values: Values) -> str:
    if isinstance(limit.point, float):
        point = r"\infty" if limit.point > 0 else r"-\infty"
    else:
        point = f"{literal(limit.point).tex}^{{{'+' if limit.side(values) > 0 else '-'}}}"
    return rf"\lim_{{{plan.printer.entry(limit.variable)} \to {point}}}"


def limit_value(node: Node) -> str:
    return rf"+{node.value}" if node.is_typeset else Printer(custom)(node)


def decimal_tex(variant: Variant, answer: Answer, values: list[Number] | None = None) -> str:
    """The key, or a mistake's values, as the question asks for them."""
    return variant.plan.printer.array(
        [number.tex for number in answer.printed(values)], answer.part.shape, inline=True
    )


def worked_tex(variant: Variant, name: str) -> str:
    working = variant.working
    return variant.plan.printer(working.closed[name]) if name in working.closed else working.printed(name).tex
