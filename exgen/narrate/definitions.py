"""The model and its givens, as a statement sets them out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from exgen.document import Block, Equation, Math, Paragraph, Text
from exgen.formula import notation
from exgen.formula.indexed import entrywise
from exgen.formula.naming import step_name
from exgen.formula.notation import Symbol
from exgen.formula.tree import Node, typeset
from exgen.memo import memoised
from exgen.narrate.numbers import EQUAL, unit_of, value_of, with_unit
from exgen.plan.plan import Plan
from exgen.plan.quantity import Quantity
from exgen.variant.variant import Variant
from exgen.words import Argument, Words, listed


def called(plan: Plan, name: str) -> str:
    """The author's words for a name, such as "learning rate"."""
    quantity = plan.model[name]
    return "" if quantity.made_up else plan.content.names.get(quantity.origin.stem, "")


def named(name: str, symbol: Text, words: Words) -> Text:
    """A symbol after the author's name for it, if there is one: "the learning rate η"."""
    return words.text("statement.named", name=name, symbol=symbol) if name else symbol


def given_values(variant: Variant, names: Iterable[str], words: Words, with_names: bool = True) -> Text:
    plan, items = variant.plan, []
    for name in names:
        quantity = plan.model[name]
        value = value_of(variant, variant.values, quantity.node, quantity.entry_names)[1]
        equation = with_unit(f"{plan.printer(quantity.node)} = {value}", unit_of(plan, quantity.node))
        items.append(named(called(plan, name) if with_names else "", equation, words))
    return words.spans(listed(items))


def continued(first: Sequence[Block], second: Sequence[Block]) -> list[Block]:
    """One run of blocks after another, in the same paragraph where they meet."""
    if (
        first
        and second
        and isinstance(end := first[-1], Paragraph)
        and isinstance(start := second[0], Paragraph)
    ):
        return [*first[:-1], Paragraph((*end.text, " ", *start.text)), *second[1:]]
    return [*first, *second]


def around_formulas(id: str, formulas: Sequence[Block], words: Words, **arguments: Argument) -> list[Block]:
    """A sentence whose {formulas} are displayed, and so cut it into a paragraph before and one after."""
    gap = Math("")
    text = words.text(id, formulas=gap, **arguments)
    position = text.index(gap)
    return [*continued(_paragraph(text[:position]), formulas), *_paragraph(text[position + 1 :])]


def _paragraph(text: Text) -> list[Block]:
    """Without the spaces at its ends. Nothing, if that leaves no text."""
    spans = list(text)
    if spans and isinstance(spans[0], str):
        spans[0] = spans[0].lstrip()
    if spans and isinstance(spans[-1], str):
        spans[-1] = spans[-1].rstrip()
    return [Paragraph(kept)] if (kept := tuple(filter(None, spans))) else []


def meaning(plan: Plan, quantity: Quantity) -> Node:
    """Its formula, without the names that the working adds."""
    return plan.as_written(quantity.call or quantity.formula_to_differentiate or quantity.node)


def general_definition(plan: Plan, quantity: Quantity) -> str:
    sides = [quantity.node, meaning(plan, quantity)]
    if quantity.entrywise and not quantity.defining_formula:
        sides = [entrywise(side, "ij"[: len(quantity.shape)]) for side in sides]
    return " = ".join(plan.printer.equation(*sides))


@memoised
def definition(plan: Plan, name: str) -> list[str]:
    """A name's symbol and formula. A repeated name is defined for a general step t."""
    model, steps = plan.model, plan.scenario.steps
    stem = plan.scenario.stem(name)
    if name not in steps or step_name(stem, 2) not in model:
        quantity = model[name]
        rule = quantity.defining_formula if quantity.pinned else quantity.call or quantity.formula
        return plan.printer.equation(quantity.node, plan.as_written(rule or quantity.node))

    def symbol(name: str) -> Symbol:
        if gradient := plan.gradients.get(name):
            return notation.derivative(symbol(gradient.of).whole, symbol(gradient.by))
        root = plan.scenario.stem(name)
        step = ""
        if name in steps:
            step = "t" if steps[name].number == 2 else "t-1"
        return notation.for_name(root, model[name].shape, plan.content.notation.get(root), step)

    def general(first: Node, second: Node) -> Node:
        if first.is_number and first != second:
            return typeset("t")
        return second.with_args(map(general, first.args, second.args))

    first, second = (
        plan.as_written(step.call or step.formula_to_differentiate or model[name].node)
        for step in (model[step_name(stem, 1)], model[step_name(stem, 2)])
    )
    printer = replace(plan.printer, symbol=symbol)
    return printer.equation(model[step_name(stem, 2)].node, general(first, second))


@memoised
def defined(plan: Plan) -> list[str]:
    """The author's formulas that the question turns on, a repeated one only once."""
    by_stem = {
        plan.scenario.stem(name): name
        for name in plan.model
        if name in plan.statement.formulas and name in plan.scenario.formulas
    }
    return list(by_stem.values())


@memoised
def model_blocks(plan: Plan, words: Words) -> tuple[Block, ...]:
    """The formulas before a repeat, then those that are repeated, then those after it."""
    times = plan.content.repeat.times if plan.content.repeat else 1
    shown = [name for name in defined(plan) if plan.scenario.stem(name) not in plan.statement.withheld]
    shown.sort(key=lambda name: _position(plan, name))
    blocks: list[Block] = []
    for is_repeated, names in groupby(shown, lambda name: times > 1 and name in plan.scenario.steps):
        formulas = [_displayed(plan, name) for name in names]
        if is_repeated:
            steps = Math("t = 1, 2" if times == 2 else rf"t = 1, \dots, {times}")
            blocks += around_formulas("statement.repeated_formulas", formulas, words, steps=steps)
        elif blocks:
            blocks += around_formulas("statement.later_formulas", formulas, words)
        else:
            blocks += formulas
    return tuple(blocks)


def _displayed(plan: Plan, name: str) -> Equation:
    left, right = definition(plan, name)
    return Equation(left, ((EQUAL, right),), (f"({noun})",) if (noun := called(plan, name)) else ())


def _position(plan: Plan, name: str) -> tuple[int, int]:
    """Formulas that feed a repeat come before it, and those that use it after."""
    steps, model = plan.scenario.steps, plan.model
    if plan.content.repeat and name in steps:
        return 1, list(plan.content.repeat.each).index(steps[name].stem)
    after = any(used in steps for used in model.ancestors([name], lambda quantity: quantity.value_inputs))
    return 2 * after, list(model).index(name)
