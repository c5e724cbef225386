"""Figures drawn from a question's own formulas and numbers.

A plot's formulas are no part of the question's plan, so the functions that take one need a plan `extended` with it.
"""

from collections.abc import Mapping
from decimal import Decimal

from gmpy2 import mpq

from exgen.document import Figure
from exgen.errors import ExgenError, located, suggest
from exgen.formula.evaluate import Values, run
from exgen.formula.numbers import DomainError, Number, precisely
from exgen.formula.printed import literal
from exgen.narrate import diagrams, placeholders
from exgen.narrate.definitions import called
from exgen.narrate.numbers import formula_tex
from exgen.plan.calls import require_scalar
from exgen.plan.plan import Plan
from exgen.question.prose import read_prose
from exgen.question.schema import Plot
from exgen.variant.variant import Variant
from exgen.words import Words, listed

SAMPLES = 160


def statement_figures(variant: Variant, words: Words) -> list[Figure]:
    plan = variant.plan
    with located(plan.file, "diagram"):
        if plan.content.diagram == "graph":
            return [diagrams.computation_graph(variant, words, blank=True)]
        return [diagrams.layered_network(variant, words)] if plan.content.diagram == "network" else []


def solution_figures(variant: Variant, words: Words) -> list[Figure]:
    plan, figures = variant.plan, []
    if plan.content.diagram == "graph":
        with located(plan.file, "diagram"):
            figures.append(diagrams.computation_graph(variant, words, blank=False))
    for number, spec in enumerate(plan.content.plot, 1):
        with located(plan.file, f"plot[{number}]"):
            plan = _extended_for(plan, spec)
            figures.append(_plot(plan, variant, spec, words))
    return figures


def _extended_for(plan: Plan, spec: Plot) -> Plan:
    plan = plan.extended(*spec.curves, spec.x)
    for formula in (spec.x, *spec.curves):  # before their slopes, whose errors would be less clear
        require_scalar(plan.extra_value(formula).node, formula)
    return plan.extended(*(_slope(curve, spec.x) for curve in spec.curves if spec.tangents))


def _slope(curve: str, x: str) -> str:
    return f"grad({curve}, {x})"


def _scalar_entry(plan: Plan, formula: str) -> str:
    extra = plan.extra_value(formula)
    require_scalar(extra.node, formula)
    return extra.computation.entry_names[0]


def value_at(plan: Plan, values: Values, formula: str) -> float:
    return float(plan.extra_value(formula).computation(values)[_scalar_entry(plan, formula)])


def fixed_values(plan: Plan, fixed: Mapping[str, Decimal]) -> Values:
    for name, value in fixed.items():
        if name not in plan.model or not value.is_finite():
            raise ExgenError(f"cannot set '{name}' to {value}", suggest(name, plan.scenario.names))
        require_scalar(plan.model[name].node, name)
    return {name: mpq(*value.as_integer_ratio()) for name, value in fixed.items()}


def describe_fixed(plan: Plan, fixed: Values) -> str:
    return r",\ ".join(f"{plan.printer.entry(name)} = {literal(value).tex}" for name, value in fixed.items())


def trace(
    plan: Plan, values: Values, x: str, y: str, start: float, end: float, fixed: Values
) -> list[tuple[float, float]]:
    """Points on y as x moves, with everything that x does not affect left as it is."""
    if not -1e9 < start < end < 1e9:
        raise ExgenError("the range is empty or too wide", "Make 'from' less than 'to', both within ±10⁹.")
    moving, result = _scalar_entry(plan, x), _scalar_entry(plan, y)
    lines = plan.model.lines(
        [result], lambda name: None if name == moving or name in fixed else plan.model.worked(name)
    )
    values = values | fixed

    def height(at: Number) -> float:
        try:
            return float(precisely(run, lines, values | {moving: at})[result])
        except DomainError:
            return float("nan")

    low, high = mpq(str(start)), mpq(str(end))
    return [(float(at), height(at)) for at in (low + (high - low) * k / SAMPLES for k in range(SAMPLES + 1))]


def in_words(plan: Plan, formula: str) -> str:
    return (called(plan, formula) if formula in plan.model else "") or formula


def _plot(plan: Plan, variant: Variant, spec: Plot, words: Words) -> Figure:
    from exgen.figures.plot import Curve, Mark, Panel, plot

    values, panels = variant.values, []
    labels = [formula_tex(plan, curve) for curve in spec.curves]
    for setting in spec.panels or [{}]:
        fixed = fixed_values(plan, setting)
        curves = [
            Curve(
                label if len(labels) > 1 else "",
                trace(plan, values, spec.x, curve, spec.start, spec.end, fixed),
            )
            for curve, label in zip(spec.curves, labels, strict=True)
        ]
        marks = []
        if all(values.get(name) == value for name, value in fixed.items()):
            for curve in spec.curves:
                try:
                    slope = value_at(plan, values, _slope(curve, spec.x)) if spec.tangents else None
                    marks.append(
                        Mark("", value_at(plan, values, spec.x), value_at(plan, values, curve), slope)
                    )
                except DomainError:
                    continue
        panels.append(
            Panel(formula_tex(plan, spec.x), r",\ ".join(labels), curves, marks, describe_fixed(plan, fixed))
        )
    names = listed([in_words(plan, curve) for curve in spec.curves], between="list.and")
    alt = words.plain("figures.plot", curves=names, x=in_words(plan, spec.x))
    return Figure(plot(panels), alt, placeholders.sentence(variant, read_prose(spec.caption), words))
