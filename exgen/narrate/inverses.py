"""What a solution says as it inverts a matrix."""

from exgen.document import Math, Text
from exgen.formula.shapes import build
from exgen.plan.plan import Plan
from exgen.plan.quantity import Quantity


def step(plan: Plan, quantity: Quantity) -> tuple[str, Text] | None:
    """The title and the reason, if this quantity is a step towards an inverse."""
    call = quantity.call
    if not call or call.op not in ("cofactors", "det", "inv"):
        return None
    matrix, side = Math(plan.printer(call.args[0])), call.args[0].shape[0]
    if call.op == "cofactors":
        return "Cofactors", (
            Math(plan.symbol(quantity.name).entry("ij")),
            " is the determinant that is left of ",
            matrix,
            " without row ",
            Math("i"),
            " and column ",
            Math("j"),
            ", with its sign changed where ",
            Math("i + j"),
            " is odd.",
        )
    if call.op == "det":
        how = "Expand along the first row. " if side > 2 else ""
        return "Determinant", (f"{how}The inverse exists only if the determinant is not zero.",)
    if side == 2:
        return "Invert", ("Swap the diagonal, change the other two signs, and divide by the determinant.",)
    return "Invert", ("The inverse is the matrix of cofactors, transposed, over the determinant.",)


def slope_reason(plan: Plan, inverse: Quantity) -> Text:
    """Why the inverse stands on both sides of the gradient."""
    assert inverse.defining_formula
    product = plan.printer(build("matmul", inverse.defining_formula.args[0], inverse.node))
    return (
        "The product ",
        Math(product),
        " stays the identity, so a small change in the matrix changes its inverse by minus that change, "
        "multiplied by the inverse on both sides.",
    )
