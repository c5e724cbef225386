"""Array formulas rewritten with index letters, for printing."""

from math import prod

from exgen.formula.dimensions import Shape
from exgen.formula.operations.registry import operation_of
from exgen.formula.options import Along, Subscript
from exgen.formula.tree import ONE, Node, subscripted, typeset, walk


def needs_entries(node: Node) -> bool:
    """Whether an operation on the entries of a matrix would read as matrix algebra, as A², 1/A and √A do."""
    if len(node.shape) != 2 or not (operation := operation_of(node)).entrywise:
        return False
    if min(node.shape) > 1 and operation.notation.reads_as_matrix_algebra(node):
        return True
    # A vector that is added to each row is still plain as XW + 1bᵀ. In anything else it is not.
    if not node.is_sum and any(is_stretched(arg, node) for arg in node.args):
        return True
    return any(map(needs_entries, node.args))


def is_stretched(operand: Node, node: Node) -> bool:
    """Whether a vector, row or column is repeated to fill a matrix."""
    return len(node.shape) == 2 and operand.shape != node.shape and prod(operand.shape) > 1


def entrywise(node: Node, letters: str, within: Shape = ()) -> Node:
    """An array formula as it reads for a general entry: y − ŷ becomes yᵢ − ŷᵢ. `within` is the shape that it fills."""
    if not node.shape:
        return node
    within, operation = within or node.shape, operation_of(node)
    if operation.entrywise:
        return Node(node.op, tuple(entrywise(arg, letters, within) for arg in node.args), node.options)
    if (rule := operation.notation.general_entry) and (general := rule(node, letters, within)):
        return general
    own = own_letters(node, letters)
    if node.shape[0] == 1 and node.shape != within[-len(node.shape) :]:  # a repeated row is always row 1
        return subscripted(node, ONE, *(ONE if side == 1 else typeset(own[-1]) for side in node.shape[1:]))
    return with_letters(node, own)


def with_letters(array: Node, letters: str) -> Node:
    """A general entry of an array, such as Wᵢⱼ."""
    return Node("entry", (array,), Subscript(letters))


def own_letters(node: Node, letters: str) -> str:
    """Those of a result's letters that an operand takes. A matrix of one column needs only one."""
    own = letters[len(letters) - len(node.shape) :]
    return own[0] if is_one_column(node.shape) else own


def is_one_column(shape: Shape) -> bool:
    return shape[1:] == (1,) and shape[0] > 1


def equation_sides(left: Node, *forms: Node) -> list[Node]:
    """Both sides, for a general entry if whole arrays would not say it: μⱼ = ⅓ Σᵢ Xᵢⱼ, or Vᵢⱼ = Gᵢⱼ²."""
    along = any(_is_along_an_axis(node) for form in forms for node in walk(form))
    if not left.shape or not (along or any(map(needs_entries, forms))):
        return [left, *forms]
    options = forms[0].options
    one_for_each_column = len(left.shape) == 1 and isinstance(options, Along) and options == Along(axis=0)
    letters = "j" if one_for_each_column else "ij"[: len(left.shape)]
    return [entrywise(node, letters) for node in (left, *forms)]


def _is_along_an_axis(node: Node) -> bool:
    if node.is_name:
        return node.shape[1:] == (1,)
    return bool(node.shape) and operation_of(node).notation.needs_letters
