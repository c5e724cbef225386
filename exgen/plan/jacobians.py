"""A Jacobian's formula as one matrix, ½(A + Aᵀ), where its rows would each repeat that formula for a unit vector."""

from exgen.formula import matrices
from exgen.formula.shapes import build
from exgen.formula.tree import Node, replace, walk
from exgen.plan.pullback import transposed

_UNIT = "unit vector"


def as_one_matrix(formula: Node) -> Node:
    """The formula is left as it is unless row k is the same linear map of the k-th unit vector."""
    if formula.op != "array" or len(formula.shape) != 2:
        return formula
    identity = matrices.identity(formula.shape[0])
    unit = Node(_UNIT, shape=formula.shape[:1])
    maps = {replace(row, {mine: unit}) for row, mine in zip(formula.args, identity.args, strict=True)}
    return (len(maps) == 1 and _of_every_row(maps.pop(), identity)) or formula


def _of_every_row(linear: Node, identity: Node) -> Node | None:
    """The map, applied to all the rows of the identity at once. None if it takes more than sums and products."""
    if linear.op == _UNIT:
        return identity
    varying = [arg for arg in linear.args if any(node.op == _UNIT for node in walk(arg))]
    fixed = [arg for arg in linear.args if arg not in varying]
    applied = {arg: matrix for arg in varying if arg.shape and (matrix := _of_every_row(arg, identity))}
    if (
        not varying
        or len(applied) < len(set(varying))
        or any(arg.shape for arg in fixed if linear.op != "matmul")
    ):
        return None
    if linear.op == "matmul" and len(varying) == 1 and linear.shape:
        factor = fixed[0] if linear.args[0] in applied else transposed(fixed[0])
        return _times(applied[varying[0]], factor, identity)
    is_multiple = len(varying) == 1 and (
        linear.op == "mul" or (linear.op == "div" and linear.args[0] in applied)
    )
    if is_multiple or (linear.op in ("add", "neg") and not fixed):
        return build(linear.op, *(applied.get(arg, arg) for arg in linear.args), value=linear.value)
    return None


def _times(left: Node, right: Node, identity: Node) -> Node:
    """(½I)A is ½A."""
    if left == identity:
        return right
    if left.op in ("add", "neg", "mul", "div") and identity in walk(left):
        args = (_times(arg, right, identity) if arg.shape else arg for arg in left.args)
        return build(left.op, *args, value=left.value)
    return build("matmul", left, right)
