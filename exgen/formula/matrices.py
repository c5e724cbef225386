"""The determinant and cofactors of a square matrix, written out as they are worked by hand."""

from exgen.formula.tree import (
    ONE,
    ZERO,
    Node,
    array_of,
    minus,
    negation,
    number,
    product_of,
    subscripted,
    sum_of,
)

MatrixRows = list[list[Node]]  # by rows


def entries(matrix: Node) -> MatrixRows:
    subscripts = [number(k + 1) for k in range(matrix.shape[0])]
    return [[subscripted(matrix, i, j) for j in subscripts] for i in subscripts]


def identity(side: int) -> Node:
    return array_of(array_of(ONE if i == j else ZERO for j in range(side)) for i in range(side))


def determinant(rows: MatrixRows) -> Node:
    """Expanded along the first row."""
    if len(rows) < 2:
        return rows[0][0] if rows else ONE
    terms = [product_of(entry, _minor(rows, 0, j)) for j, entry in enumerate(rows[0])]
    return sum_of(*(minus(term) if j % 2 else term for j, term in enumerate(terms)))


def cofactors(rows: MatrixRows) -> Node:
    sides = range(len(rows))
    return array_of(array_of(_cofactor(rows, i, j) for j in sides) for i in sides)


def adjugate(rows: MatrixRows) -> Node:
    sides = range(len(rows))
    return array_of(array_of(_cofactor(rows, j, i) for j in sides) for i in sides)


def _cofactor(rows: MatrixRows, i: int, j: int) -> Node:
    return negation(_minor(rows, i, j)) if (i + j) % 2 else _minor(rows, i, j)


def _minor(rows: MatrixRows, i: int, j: int) -> Node:
    return determinant([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])
