"""Products as a mathematician writes them, where a vector is a column or a row and the sizes must conform.

The language has NumPy's vectors, which lie neither way. On the page every vector lies the course's way, so that
any two can be added: with columns, `x @ A` is Aᵀx, and `x @ A @ x` is xᵀAx.
"""

from exgen.formula.tree import ONE, Node

_ONES = Node("spread", (ONE,), shape=(1,))  # a vector of ones, as long as its place needs


def factors(product: Node, rows: bool) -> list[Node]:
    """The factors of `@`, an outer product or a slice, from left to right. `rows` is whether vectors are rows."""
    if product.op == "outer":
        left, right = product.args
        return [*_lying(left, False, rows), *_lying(right, True, rows)]
    return _lying(product, rows, rows) if len(product.shape) == 1 else _in_order(product, rows)


def is_slice(node: Node) -> bool:
    """Whether it is one row or one column of a matrix."""
    return node.op == "index" and len(node.shape) == 1 and len(node.args[0].shape) == 2


def repeated(node: Node) -> Node:
    """A vector in every row (1bᵀ), a column in every column (c1ᵀ), or a matrix of ones (11ᵀ)."""
    if node.op == "column":
        return Node("outer", (node.args[0], _ONES))
    if len(node.shape) < 2:
        return Node("outer", (_ONES, node if node.shape else _ONES))
    before = Node("outer", (_ONES, node), shape=node.shape) if node.shape[0] == 1 else node
    return Node("outer", (before, _ONES)) if node.shape[1] == 1 else before


def _in_order(product: Node, rows: bool) -> list[Node]:
    """In the author's order, a vector on the left is a row and one on the right a column."""
    left, right = product.args
    return [*_lying(left, True, rows), *_lying(right, False, rows)]


def _lying(node: Node, as_row: bool, rows: bool) -> list[Node]:
    """The factors of a vector that lies this way. A matrix has only one way to lie."""
    if len(node.shape) != 1:
        return _in_order(node, rows) if node.op == "matmul" else [node]
    if is_slice(node):
        in_place = node._replace(shape=())  # so that it prints as it stands in its matrix
        return [in_place if as_row == (node.args[1].op != "every") else _transposed(in_place)]
    if node.op != "matmul":
        return [node if as_row == rows else _transposed(node)]
    is_row = len(node.args[0].shape) == 1
    written = _in_order(node, rows)
    return written if is_row == as_row else [_transposed(factor) for factor in reversed(written)]


def _transposed(node: Node) -> Node:
    return node.args[0] if node.op == "transpose" else Node("transpose", (node,))
