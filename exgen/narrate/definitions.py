"""The model and its givens, as a statement sets them out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from exgen.document import Block, Equation, Math, Paragraph, Span, Text
from exgen.formula import notation
from exgen.formula.notation import Symbol
from exgen.formula.tree import Node
from exgen.memo import memoised
from exgen.narrate.numbers import EQUAL, unit_of, value_of, with_unit
from exgen.plan.plan import Plan
from exgen.variant.variant import Variant


def listed(items: Sequence[Text], last: str = "and") -> Text:
    """a, b and c"""
    text: list[Span] = []
    for place, item in enumerate(items):
        text += ["" if not place else ", " if place < len(items) - 1 else f" {last} ", *item]
    return tuple(span for span in text if span)


def called(plan: Plan, key: str) -> str:
    """The author's words for a name, such as "learning rate"."""
    return (
        "" if key.startswith("#") else plan.content.names.get(plan.scenario.stem(plan.model[key].origin), "")
    )


def given_values(variant: Variant, keys: Iterable[str], with_names: bool = True) -> Text:
    plan, items = variant.plan, []
    for key in keys:
        quantity = plan.model[key]
        tex = f"{plan.printer(quantity.node)} = {value_of(variant, variant.values, quantity.node, quantity.keys)[1]}"
        words = called(plan, key) if with_names else ""
        items.append(((f"the {words} ",) if words else ()) + with_unit(tex, unit_of(plan, quantity.node)))
    return listed(items)


@memoised
def definition(plan: Plan, key: str) -> list[str]:
    """A name's symbol and formula. A repeated name is defined for a general step t."""
    model = plan.model
    stem = plan.scenario.stem(key)
    if stem == key or f"{stem}_2" not in model:
        quantity = model[key]
        rule = quantity.defining_formula if quantity.pinned else quantity.call or quantity.formula
        return plan.printer.equation(quantity.node, plan.as_written(rule or quantity.node))

    def symbol(name: str) -> Symbol:
        if gradient := plan.gradients.get(name):
            return notation.derivative(symbol(gradient.of).whole, symbol(gradient.by))
        root = plan.scenario.stem(name)
        step = "" if root == name else "t" if name.endswith("_2") else "t-1"
        return notation.for_name(root, model[name].shape, plan.content.notation.get(root), step)

    def general(first: Node, second: Node) -> Node:
        if first.op == "num" and first != second:
            return Node("tex", value="t")
        return second._replace(args=tuple(map(general, first.args, second.args)))

    first, second = (
        plan.as_written(step.call or step.formula_to_differentiate or model[key].node)
        for step in (model[f"{stem}_1"], model[f"{stem}_2"])
    )
    printer = replace(plan.printer, symbol=symbol)
    return printer.equation(model[f"{stem}_2"].node, general(first, second))


@memoised
def defined(plan: Plan) -> list[str]:
    """The author's formulas that the question turns on, a repeated one only once."""
    by_stem = {
        plan.scenario.stem(key): key
        for key in plan.model
        if key in plan.turns_on and key in plan.scenario.formulas
    }
    return list(by_stem.values())


@memoised
def model_blocks(plan: Plan) -> tuple[Block, ...]:
    blocks: list[Block] = []
    repeat, repeating = plan.content.repeat, False
    shown = [key for key in defined(plan) if plan.scenario.stem(key) not in plan.withheld]
    for key in sorted(shown, key=lambda key: _position(plan, key)):
        if repeat and repeat.times > 1 and (plan.scenario.stem(key) != key) != repeating:
            repeating = not repeating
            steps = "t = 1, 2" if repeat.times == 2 else rf"t = 1, \dots, {repeat.times}"
            blocks.append(Paragraph(("for ", Math(steps), ",") if repeating else ("and then",)))
        left, right = definition(plan, key)
        blocks.append(
            Equation(left, ((EQUAL, right),), (f"({words})",) if (words := called(plan, key)) else ())
        )
    return tuple(blocks)


def _position(plan: Plan, key: str) -> tuple[int, int]:
    """Formulas that feed a repeat come before it, and those that use it after."""
    stem, model = plan.scenario.stem, plan.model
    if plan.content.repeat and stem(key) != key:
        return 1, list(plan.content.repeat.each).index(stem(key))
    after = any(stem(used) != used for used in model.ancestors([key], lambda quantity: quantity.value_inputs))
    return 2 * after, list(model).index(key)
