"""Array formulas rewritten with index letters, for printing."""

from math import prod

from exgen.formula.functions import FUNCTIONS
from exgen.formula.shapes import ELEMENTWISE
from exgen.formula.tree import Node

BIG_SIGNS = {"sum": r"\sum", "mean": r"\sum", "prod": r"\prod", "largest": r"\max", "smallest": r"\min"}

# Of a matrix, exp is the matrix exponential and |A| the determinant. An activation is always taken by entries.
_MATRIX_FUNCTIONS = {"pow", *FUNCTIONS} - {"sigmoid", "tanh", "relu", "softplus", "floor", "ceil"}


def needs_entries(node: Node) -> bool:
    """Whether an operation on the entries of a matrix would read as matrix algebra, as A², 1/A and √A do."""
    if len(node.shape) != 2 or node.op not in ELEMENTWISE:
        return False
    if node.op in _MATRIX_FUNCTIONS or (node.op == "div" and node.args[1].shape):
        return True
    # A vector that is added to each row is still plain as XW + 1bᵀ. In anything else it is not.
    if node.op != "add" and any(is_stretched(arg, node) for arg in node.args):
        return True
    return any(map(needs_entries, node.args))


def is_stretched(operand: Node, node: Node) -> bool:
    """Whether a vector, row or column is repeated to fill a matrix."""
    return len(node.shape) == 2 and operand.shape not in ((), node.shape)


def entrywise(node: Node, letters: str) -> Node:
    """An array formula as it reads for a general entry: y − ŷ becomes yᵢ − ŷᵢ."""
    if not node.shape:
        return node
    if node.op in ELEMENTWISE:
        return Node(node.op, tuple(entrywise(arg, letters) for arg in node.args), node.value)
    if node.op in ("spread", "column"):
        return entrywise(node.args[0], letters if node.op == "spread" else letters[:1])
    mine = letters[len(letters) - len(node.shape) :]
    if len(node.shape) == 2 and node.shape[0] > node.shape[1] == 1:
        mine = mine[0]
    if node.op in BIG_SIGNS:
        return summation(node, mine[-1] if node.value[0] == 0 else mine[0])
    return Node("entry", (node,), mine)


def is_along_an_axis(node: Node) -> bool:
    return bool(node.shape) and (
        node.op in BIG_SIGNS or node.op == "spread" or (node.op == "name" and node.shape[1:] == (1,))
    )


def summation(node: Node, free: str) -> Node:
    """A reduction under its big sign. `free` is the letter of the axis that is left, if one is."""
    array, axis = node.args[0], node.value[0]
    if not free:
        letters = "ij"[: len(array.shape)]
        bound = "i" if array.shape[1:] == (1,) and array.shape[0] > 1 else ",".join(letters)
        return Node("over", (entrywise(array, letters),), (node.op, bound, prod(array.shape)))
    bound = "k" if "ij"[axis] == free else "ij"[axis]
    letters = free + bound if axis else bound + free
    return Node("over", (entrywise(array, letters),), (node.op, bound, array.shape[axis]))
