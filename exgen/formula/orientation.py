"""Products as a mathematician writes them, where a vector is a column or a row and the sizes must conform.

The language has NumPy's vectors, which lie neither way. On the page every vector lies the course's way, so that
any two can be added: with columns, `x @ A` is Aᵀx, and `x @ A @ x` is xᵀAx.
"""

from exgen.formula.tree import EVERY, ONE, Node, spread, transposed

_ONES = spread(ONE, (1,))  # a vector of ones, as long as its use needs
_TURNED = "turned vector"  # lasts only while a formula is read, so it is not in the registry


def turned(vector: Node) -> Node:
    """Transposing a vector changes nothing, except that `u @ transpose(v)` is then an outer product."""
    if vector.shape and vector.op != _TURNED:
        return Node(_TURNED, (vector,), shape=vector.shape)
    return unturned(vector)


def as_meant(written: Node) -> Node:
    """The operation that an author means, with no turned vector left in it."""
    if written.is_matrix_product and len(written.args[0].shape) == 1 and written.args[1].op == _TURNED:
        written = written._replace(op="outer")
    return written.with_args(map(unturned, written.args))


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
        return [in_place if as_row == (node.args[1] != EVERY) else transposed(in_place)]
    if not node.is_matrix_product:
        return [node if as_row == rows else transposed(node)]
    is_row = len(node.args[0].shape) == 1
    written = _in_order(node, rows)
    return written if is_row == as_row else [transposed(factor) for factor in reversed(written)]
