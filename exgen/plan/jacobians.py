"""A Jacobian's formula as one matrix, ½(A + Aᵀ), where its rows would each repeat that formula for a unit vector."""

from exgen.formula import matrices
from exgen.formula.operations.linear_algebra import matrix_product
from exgen.formula.operations.registry import rebuilt
from exgen.formula.tree import Node, name, names, replace, transposed, walk

_UNIT = "unit vector"  # no author's name has a space


def as_one_matrix(formula: Node) -> Node:
    """The formula is left as it is unless row k is the same linear map of the k-th unit vector."""
    if not formula.is_array or len(formula.shape) != 2:
        return formula
    identity = matrices.identity(formula.shape[0])
    unit = name(_UNIT, formula.shape[:1])
    maps = {replace(row, {unit_row: unit}) for row, unit_row in zip(formula.args, identity.args, strict=True)}
    return (len(maps) == 1 and _of_every_row(maps.pop(), identity)) or formula


def _of_every_row(linear: Node, identity: Node) -> Node | None:
    """The map, applied to all the rows of the identity at once. None if it takes more than sums and products."""
    if linear.is_name and linear.value == _UNIT:
        return identity
    varying = [arg for arg in linear.args if _UNIT in names(arg)]
    fixed = [arg for arg in linear.args if arg not in varying]
    applied = {arg: matrix for arg in varying if arg.shape and (matrix := _of_every_row(arg, identity))}
    if (
        not varying
        or len(applied) < len(set(varying))
        or any(arg.shape for arg in fixed if not linear.is_matrix_product)
    ):
        return None
    if linear.is_matrix_product and len(varying) == 1 and linear.shape:
        factor = fixed[0] if linear.args[0] in applied else transposed(fixed[0])
        return _times(applied[varying[0]], factor, identity)
    is_multiple = len(varying) == 1 and (
        linear.is_product or (linear.is_quotient and linear.args[0] in applied)
    )
    if is_multiple or ((linear.is_sum or linear.is_negation) and not fixed):
        return rebuilt(linear, *(applied.get(arg, arg) for arg in linear.args))
    return None


def _times(left: Node, right: Node, identity: Node) -> Node:
    """(½I)A is ½A."""
    if left == identity:
        return right
    if left.is_arithmetic and identity in walk(left):
        args = (_times(arg, right, identity) if arg.shape else arg for arg in left.args)
        return rebuilt(left, *args)
    return matrix_product(left, right)
