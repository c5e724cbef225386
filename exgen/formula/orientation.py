"""Products as a mathematician writes them, where a vector is a column or a row and the sizes must conform.

The language has NumPy's vectors, which lie neither way. On the page every vector lies the course's way, so that
any two can be added: with columns, `x @ A` is Aᵀx, and `x @ A @ x` is xᵀAx.
"""

from exgen.formula.tree import EVERY, ONE, Node, spread

_ONES = spread(ONE, (1,))  # a vector of ones, as long as its use needs
_TURNED = "turned vector"  # lasts only while a formula is read, so it is not in the registry


def as_meant(op: str, args: list[Node]) -> tuple[str, list[Node]] | Node:
    """The operation that an author means, or else the finished node.

    Transposing a vector changes nothing, except that `u @ transpose(v)` is then an outer product.
    """
    first = args[0]
    if op == "transpose" and len(first.shape) < 2:
        is_unturned_vector = first.shape and first.op != _TURNED
        return Node(_TURNED, (first,), shape=first.shape) if is_unturned_vector else unturned(first)
    if op == "matmul" and args[1].op == _TURNED and len(first.shape) == 1:
        op = "outer"
    return op, list(map(unturned, args))


def unturned(node: Node) -> Node:
    return node.args[0] if node.op == _TURNED else node


def factors(product: Node, rows: bool) -> list[Node]:
    """The factors of `@` or a slice, from left to right. `rows` is whether vectors are rows."""
    return _lying(product, rows, rows) if len(product.shape) == 1 else _in_order(product, rows)


def outer_factors(product: Node, rows: bool) -> list[Node]:
    left, right = product.args
    return [*_lying(left, False, rows), *_lying(right, True, rows)]


def is_slice(node: Node) -> bool:
    """Whether it is one row or one column of a matrix."""
    return node.is_index and len(node.shape) == 1 and len(node.args[0].shape) == 2


def in_every_column(vector: Node) -> Node:
    """c1ᵀ"""
    return Node("outer", (vector, _ONES))


def repeated(node: Node) -> Node:
    """A vector in every row (1bᵀ), a column in every column (c1ᵀ), or a matrix of ones (11ᵀ)."""
    if len(node.shape) < 2:
        return Node("outer", (_ONES, node if node.shape else _ONES))
    before = Node("outer", (_ONES, node), shape=node.shape) if node.shape[0] == 1 else node
    return in_every_column(before) if node.shape[1] == 1 else before


def with_transpose_sign(node: Node) -> Node:
    """For printing only, so it has no shape."""
    return Node("transpose", (node,))


def _in_order(product: Node, rows: bool) -> list[Node]:
    """In the author's order, a vector on the left is a row and one on the right a column."""
    left, right = product.args
    return [*_lying(left, True, rows), *_lying(right, False, rows)]


def _lying(node: Node, as_row: bool, rows: bool) -> list[Node]:
    """The factors of a vector that lies this way. A matrix has only one way to lie."""
    if len(node.shape) != 1:
        return _in_order(node, rows) if node.is_matrix_product else [node]
    if is_slice(node):
        in_place = node._replace(shape=())  # so that it prints as it stands in its matrix
        return [in_place if as_row == (node.args[1] != EVERY) else _turned(in_place)]
    if not node.is_matrix_product:
        return [node if as_row == rows else _turned(node)]
    is_row = len(node.args[0].shape) == 1
    written = _in_order(node, rows)
    return written if is_row == as_row else [_turned(factor) for factor in reversed(written)]


def _turned(node: Node) -> Node:
    return node.args[0] if node.is_transpose else with_transpose_sign(node)
