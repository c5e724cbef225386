import pytest

import exgen
from tests.support import answers, question, solved, steps


def repeated(given, model, each, find):
    lines = "\n".join(
        f'{k} = "{v.strip()}"' for k, v in (formula.split("=", 1) for formula in each.split(";"))
    )
    return answers(question(given, model, find, extra=f"[repeat]\ntimes = 2\n[repeat.each]\n{lines}"))[0]


@pytest.mark.parametrize(
    ("model", "each"),
    [
        ("", "L = (w - 1)^2; w = w - 0.1*grad(L, w)"),
        ("e = w - 1; L = e^2", "w = w - 0.1*grad(L, w)"),
        ("L = (w - 1)^2", "g = at(grad(L, w), w=w); w = w - 0.1*g"),
    ],
)
def test_each_step_sees_the_current_weight_wherever_the_loss_is_written(model, each):
    assert repeated("w = 0", model, each, "w_2") == "0.3600"  # 1 − 0.8²


def test_a_stale_loss_is_refused():
    with pytest.raises(exgen.ExgenError, match="L_1 does not depend on w_1"):
        repeated("w = 0", "", "L = w^2; w = w + 1; g = grad(L, w)", "g_2")


def test_the_starting_value_stays_within_reach():
    assert repeated("w = 5", "", "w = w + w_0", "w_last") == "15.0000"


def test_gradients_pass_through_the_steps():
    assert repeated("h = 1; w = 3", "L = h_last", "h = w*h", "grad(L, w)") == "6.0000"  # w²


def test_the_steps_stay_in_order_when_a_formula_does_not_depend_on_the_state():
    extra = '[repeat]\ntimes = 2\n[repeat.each]\nc = "2*x[t]"\nh = "h + c"'
    result = solved(question("h = 0; x = [1, 2]", "L = h_last^2", "L", extra=extra))
    assert [step.title for step in steps(result)] == ["Iteration 1", "Iteration 2", "Compute"]
