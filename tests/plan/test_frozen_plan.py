"""Nothing that is done with a plan changes it."""

from dataclasses import FrozenInstanceError
from functools import cached_property

import pytest
from msgspec import Struct, structs

from exgen.answers import make_plans
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.traps.forms import FORMS
from exgen.traps.posing import pose
from exgen.variant.stream import Stream
from tests.support import question

CACHES = {"memo", "_lines", "_operations"}

# It has all that is worked out late: a graph, a plot with tangents, a bare check and a mistake's formula.
NEURON = question(
    "w = {from=-2, to=2, step=0.1}; b = 0.5; x = {from=1, to=3, step=0.5}",
    "z = w*x + b; p = sigmoid(z); L = -ln(p) + w^2",
    "L",
    "grad(L, b)",
    'find = "grad(L, w)"\nin_terms_of = ["p", "x", "w"]',
    top='diagram = "graph"\nremark = "Twice the loss is <<2*L>>."',
    extra="""
[[plot]]
x = "w"
from = -2
to = 2
curves = ["L", "w^3"]
tangents = true

[[check]]
holds = "p < 1"

[mistakes.doubled]
says = "The slope is doubled."
change = { "grad(L, z)" = "2*grad(L, z)" }
""",
)


def plan_of(source):
    (plan,) = make_plans(parse_question(source), Options())
    return plan


def contents(thing):
    """A deep copy of all that it holds but its caches, as lists that can be compared."""
    if isinstance(thing, dict):
        return [(contents(key), contents(value)) for key, value in thing.items()]
    if isinstance(thing, list | tuple):
        return list(map(contents, thing))
    if isinstance(thing, Struct):
        return contents(structs.asdict(thing))
    if isinstance(thing, set):
        return set(thing)
    if (
        isinstance(thing, type)
        or not type(thing).__module__.startswith("exgen")
        or not hasattr(thing, "__dict__")
    ):
        return thing
    return {
        name: contents(value)
        for name, value in vars(thing).items()
        if name not in CACHES and not isinstance(getattr(type(thing), name, None), cached_property)
    }


@pytest.mark.parametrize("form", FORMS)
def test_narrating_and_posing_leave_a_plan_unchanged(form):
    plan = plan_of(NEURON)
    before = contents(plan)
    stream = Stream([plan], 0)
    for slot in range(3):
        pose(stream[slot], form, str(slot))
    assert contents(plan) == before


def test_the_comparison_sees_a_model_that_has_grown():
    plan = plan_of(NEURON)
    assert contents(plan.extended("grad(L, x)").model) != contents(plan.model)


def test_neither_a_plan_nor_its_model_can_be_assigned_to():
    plan = plan_of(NEURON)
    with pytest.raises(FrozenInstanceError):
        plan.parts = []
    with pytest.raises(TypeError):
        plan.model["v"] = plan.model["w"]
    for model in (plan.model, plan.extended("x^2").model, plan.mistakes[0].patched.model):
        assert not hasattr(model, "add")


def test_an_extended_plan_computes_a_new_formula_from_the_same_variant():
    plan = plan_of(question("w = 3; x = 2", "L = (w*x)^2", "L"))
    slope = plan.extended("grad(L, x)").extra_value("grad(L, x)").computation
    assert slope(Stream([plan], 0)[0].values)[slope.entry_names[0]] == 2 * 3**2 * 2
    assert list(plan.model) == ["w", "x", "L"]


def test_an_extension_does_not_depend_on_those_before_it():
    def printed(plan, formula):
        return plan.printer(plan.extra_value(formula).node)

    plan, square, cube = plan_of(question("w = 3", "L = w + 1", "L")), "grad(w^2, w)", "grad(w^3, w)"
    assert printed(plan.extended(square), square) == r"\frac{\partial f}{\partial w}"
    assert printed(plan.extended(cube), cube) == r"\frac{\partial f}{\partial w}"
    assert printed(plan.extended(square, cube), cube) == r"\frac{\partial F}{\partial w}"


def test_a_plan_that_has_a_formula_needs_no_extension():
    plan = plan_of(NEURON)
    assert plan.extended("2*L") is plan
