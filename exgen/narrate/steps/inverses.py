"""What a solution says as it inverts a matrix."""

from exgen.document import Math
from exgen.formula.shapes import build
from exgen.narrate.steps.kinds import StepKind
from exgen.plan.plan import Plan
from exgen.plan.quantity import Quantity
from exgen.words import Sentence

COFACTORS = StepKind("title.cofactors", "title.iteration.cofactors")
DETERMINANT = StepKind("title.determinant", "title.iteration.determinant")
INVERT = StepKind("title.invert", "title.iteration.invert")


def step(plan: Plan, quantity: Quantity) -> tuple[StepKind, Sentence] | None:
    """The kind and the reason, if this quantity is a step towards an inverse."""
    call = quantity.call
    if not call or call.op not in ("cofactors", "det", "inv"):
        return None
    matrix = call.args[0]
    if call.op == "cofactors":
        entry = Math(plan.symbol(quantity.name).entry("ij"))
        return COFACTORS, Sentence("reason.cofactors", cofactor=entry, matrix=Math(plan.printer(matrix)))
    side = matrix.shape[0]
    if call.op == "det":
        return DETERMINANT, Sentence("reason.determinant_by_row" if side > 2 else "reason.determinant")
    return INVERT, Sentence("reason.invert_two_by_two" if side == 2 else "reason.invert")


def slope_reason(plan: Plan, inverse: Quantity) -> Sentence:
    """Why the inverse stands on both sides of the gradient."""
    assert inverse.defining_formula
    product = build("matmul", inverse.defining_formula.args[0], inverse.node)
    return Sentence("reason.inverse_slope", product=Math(plan.printer(product)))
