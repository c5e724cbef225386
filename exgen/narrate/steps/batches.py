"""Which vectors hold the examples of a batch, and so are worked in a table."""

from exgen.formula.operations.registry import operation_of
from exgen.formula.options import QUIET
from exgen.formula.tree import names, walk
from exgen.plan.quantity import Quantity


def is_batch(quantity: Quantity, involved: list[Quantity], sums: bool) -> bool:
    """Whether it is a vector worked example by example, on its way into a sum or a mean."""
    formula = quantity.formula
    if (
        len(quantity.shape) != 1
        or not formula
        or quantity.role not in ("formula", "inner")
        or not quantity.entrywise
        or formula.options == QUIET
        or (quantity.defining_formula and operation_of(quantity.defining_formula).normalises)
    ):
        return False
    users = [user for user in involved if quantity.name in user.value_inputs]
    return any(
        _averages(user, quantity, sums) or is_batch(user, involved, sums)
        for user in users
        if user.role != "gradient"
    )


def _averages(user: Quantity, terms: Quantity, sums: bool) -> bool:
    """With `sums` (no layers about), a sum may count too."""
    assert terms.formula
    for node in walk(user.formula) if user.formula else ():
        if (pools := operation_of(node).teaching.pools_examples) and terms.name in names(node):
            return pools(node, terms.formula, sums)
    return False
