"""What a quantity is stands in its fields, so an author may choose any name."""

import ast
import math
from pathlib import Path

import pytest

import exgen
from exgen.answers import make_plans
from exgen.plan.quantity import Origin
from exgen.question.load import parse_question
from exgen.question.repeat import RepeatStep
from exgen.question.scenario import Options
from tests.support import answers, question, solved, statement

DESCENT = '[repeat]\ntimes = {}\n[repeat.each]\nw = "w - 0.25*grad(L, w)"'


def plan_of(*arguments, **keywords):
    (plan,) = make_plans(parse_question(question(*arguments, **keywords)), Options())
    return plan


def asked(plan, place=0):
    return plan.model[plan.parts[place].quantities[0]]


def test_an_inner_value_is_made_up_and_belongs_to_its_formula():
    plan = plan_of("z = 2", "L = 3*tanh(z + 1)", "L")
    (inner,) = (quantity for quantity in plan.model.values() if quantity.made_up)
    assert inner.origin == asked(plan).origin == Origin("name", "L")


def test_an_origin_says_which_kind_it_is():
    plan = plan_of("w = 2", "L = w^2", "w + 1", "grad(L, w)", top='remark = "<<3*w>>"')
    assert asked(plan, 0).origin == Origin("field", "ask[1].find")
    assert asked(plan, 1).origin == Origin("gradient", "grad(L, w)")
    assert plan.model[plan.extra_value("3*w").computation.entry_names[0]].origin == Origin("formula", "3*w")


def test_a_step_of_a_repeat_knows_its_stem_and_number():
    plan = plan_of("w = 2", "L = w^2", "w_last", extra=DESCENT.format(2))
    assert asked(plan).origin.step == RepeatStep("w", 2)
    assert plan.model["w"].origin.step is None


def test_a_derivative_is_in_the_scopes_of_its_ends():
    assuming = 'find = "grad(L, w)"\nassume = { z = 1 }'
    plan = plan_of("w = 2", "z = 3*w; L = z^2", "grad(L, w)", "at(grad(L, w), w=1)", assuming)
    plain, under_at, assumed = (asked(plan, place) for place in range(3))
    assert (plain.derivative.of, plain.derivative.by) == ("L", "w")
    assert (plain.at_scope, plain.assumed_scope) == (None, None)
    assert (under_at.at_scope.number, under_at.assumed_scope) == (1, None)
    assert (assumed.at_scope, assumed.assumed_scope.part) == (None, 2)


def test_a_derivative_that_leaves_out_a_longer_path_is_direct():
    plan = plan_of("w = 2", "z = 3*w; L = z^2 + w^3", "grad(L, w)")
    assert [(gradient.of, gradient.by) for gradient in plan.gradients.values() if gradient.direct] == [
        ("L", "w")
    ]


def test_an_assumed_gradient_is_a_given_and_its_loss_has_a_stand_in():
    plan = plan_of("w = 2", "z = 3*w; L = z^2", 'find = "grad(L, w)"\nassume = { "grad(L, z)" = 5 }')
    (given,) = plan.scenario.assumptions
    assert (plan.model[given].role, plan.model[given].derivative.by) == ("given", "z")
    stand_in = plan.model[asked(plan).derivative.of]
    assert (stand_in.role, stand_in.origin.name) == ("stand_in", "L")


def test_a_derivative_of_an_unnamed_formula_mentions_a_made_up_name():
    plan = plan_of("w = 2", "L = w^2", "grad(w^3, w)", "grad(L, w)")
    assert [plan.model.mentions_made_up(asked(plan, place).name) for place in (0, 1)] == [True, False]
    assert not asked(plan).made_up


@pytest.mark.parametrize(
    "name", ["direct", "grad_x", "grad", "at", "x0000", "x0001", "unpinned", "w_2", "where"]
)
@pytest.mark.parametrize("form", ["open", "choice", "error", "gaps", "select-all"])
def test_a_given_may_have_an_awkward_name(name, form):
    source = question(
        f"w = 0.5; {name} = 3", f"z = w*{name}; L = tanh(z) + w^2", "grad(L, w)", f"grad(L, {name})"
    )
    slope = 1 - math.tanh(1.5) ** 2
    assert answers(source) == [f"{3 * slope + 1:.4f}", f"{0.5 * slope:.4f}"]
    assert solved(source, form=form).text()


def test_a_given_called_where_is_not_the_origin_of_a_condition():
    plan = plan_of("z = 2; where = 1", "L = z*where", "L", top='where = "3*tanh(z + 1) > 0"')
    assert [name for name, quantity in plan.model.items() if quantity.origin.stem == "where"] == ["where"]


def test_a_given_with_the_name_of_a_step_pins_that_step():
    # Each step halves w.
    assert answers(question("w = 8; w_2 = 5", "L = w^2", "w_3", extra=DESCENT.format(3))) == ["2.5000"]


def test_a_given_that_only_looks_like_a_step_is_not_one():
    extra = DESCENT.format(2) + '\n[units]\nw = "kg"'
    source = question("w = 8; w_7 = 5", "L = w^2", "w_2 + w_7", extra=extra)
    assert answers(source) == ["7.0000"]
    assert statement(solved(source)).count("kg") == 1


MARKERS = {"#", "@", "*", "~", "°", "grad(", "direct ", "]"}
STRING_TESTS = {"startswith", "endswith", "partition", "rpartition", "removeprefix", "removesuffix"}


def sniffed(node):
    """The strings that this expression looks for in another."""
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
        return [node.left]
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in STRING_TESTS:
        return node.args
    return []


def test_no_code_looks_for_a_marker_in_a_name():
    root = Path(exgen.__file__).parent
    packages = (
        "question",
        "plan",
        "variant",
        "narrate",
        "traps",
        "answers",
        "checker",
        "topic",
        "exam/issuing",
    )
    found = [
        f"{path.relative_to(root)}:{text.lineno}"
        for package in packages
        for path in (root / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        for text in sniffed(node)
        if isinstance(text, ast.Constant) and text.value in MARKERS
    ]
    assert found == []
