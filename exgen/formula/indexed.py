"""Array formulas rewritten with index letters, for printing."""

from math import prod

from exgen.formula.functions import FUNCTIONS
from exgen.formula.orientation import is_slice
from exgen.formula.shapes import ELEMENTWISE
from exgen.formula.tree import ONE, Node, Shape

BIG_SIGNS = {"sum": r"\sum", "mean": r"\sum", "prod": r"\prod", "largest": r"\max", "smallest": r"\min"}

# Of a matrix, exp is the matrix exponential and |A| the determinant. An activation is always taken by entries.
_MATRIX_FUNCTIONS = {"pow", *FUNCTIONS} - {"sigmoid", "tanh", "relu", "softplus", "floor", "ceil"}


def needs_entries(node: Node) -> bool:
    """Whether an operation on the entries of a matrix would read as matrix algebra, as A², 1/A and √A do."""
    if len(node.shape) != 2 or node.op not in ELEMENTWISE:
        return False
    if min(node.shape) > 1 and (node.op in _MATRIX_FUNCTIONS or (node.op == "div" and node.args[1].shape)):
        return True
    # A vector that is added to each row is still plain as XW + 1bᵀ. In anything else it is not.
    if node.op != "add" and any(is_stretched(arg, node) for arg in node.args):
        return True
    return any(map(needs_entries, node.args))


def is_stretched(operand: Node, node: Node) -> bool:
    """Whether a vector, row or column is repeated to fill a matrix."""
    return len(node.shape) == 2 and operand.shape != node.shape and prod(operand.shape) > 1


def entrywise(node: Node, letters: str, within: Shape = ()) -> Node:
    """An array formula as it reads for a general entry: y − ŷ becomes yᵢ − ŷᵢ. `within` is the shape that it fills."""
    if not node.shape:
        return node
    within = within or node.shape
    if node.op in ELEMENTWISE:
        return Node(node.op, tuple(entrywise(arg, letters, within) for arg in node.args), node.value)
    if node.op == "spread":
        return entrywise(node.args[0], letters, within)
    if node.op == "column":
        return entrywise(node.args[0], letters[:1])
    mine = letters[len(letters) - len(node.shape) :]
    if len(node.shape) == 2 and node.shape[0] > node.shape[1] == 1:
        mine = mine[0]
    if is_slice(node):  # entry i of the first row is X₁ᵢ
        subscripts = [
            Node("tex", value=mine) if arg.op == "every" else arg for arg in (*node.args[1:], Node("every"))
        ]
        return Node("index", (node.args[0], *subscripts[:2]), node.value)
    if node.op in BIG_SIGNS:
        return summation(node, mine[-1] if node.value[0] == 0 else mine[0])
    if node.shape[0] == 1 and node.shape != within[-len(node.shape) :]:  # a repeated row is always row 1
        rest = [ONE if side == 1 else Node("tex", value=mine[-1]) for side in node.shape[1:]]
        return Node("index", (node, ONE, *rest))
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
