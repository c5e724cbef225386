"""Determinants, cofactors and powers of a square matrix, written out as they are worked by hand."""

from exgen.errors import ExgenError
from exgen.formula.evaluate import BY_DETERMINANT
from exgen.formula.shapes import build, describe, minus
from exgen.formula.tree import ONE, ZERO, Node, number

MAX_INVERSE_SIDE = 4  # the 25 cofactors of a 5×5 matrix have 24 terms each
MAX_MATRIX_POWER = 100

Rows = list[list[Node]]


def require_square(function: str, matrix: Node) -> None:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ExgenError(
            f"{function} needs a square matrix, not {describe(matrix.shape)}",
            "Give it one, such as transpose(X) @ X. To work entry by entry, write 1/x or x^2.",
        )


def entries(matrix: Node) -> Rows:
    places = [number(k + 1) for k in range(matrix.shape[0])]
    return [[build("index", matrix, i, j, value=1) for j in places] for i in places]


def from_rows(rows: Rows) -> Node:
    return build("array", *(build("array", *row) for row in rows))


def identity(side: int) -> Node:
    return from_rows([[ONE if i == j else ZERO for j in range(side)] for i in range(side)])


def determinant(rows: Rows) -> Node:
    """Expanded along the first row."""
    if len(rows) < 2:
        return rows[0][0] if rows else ONE
    terms = [build("mul", entry, _minor(rows, 0, j)) for j, entry in enumerate(rows[0])]
    return build("add", *(minus(term) if j % 2 else term for j, term in enumerate(terms)))


def cofactor(rows: Rows, i: int, j: int) -> Node:
    return build("neg", _minor(rows, i, j)) if (i + j) % 2 else _minor(rows, i, j)


def _minor(rows: Rows, i: int, j: int) -> Node:
    return determinant([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])


def over_determinant(adjugate: Node, determinant: Node) -> Node:
    return build("div", adjugate, determinant, value=BY_DETERMINANT)


def halves(power: int) -> tuple[int, int]:
    """The two lower powers whose product is this one: A⁴ = A²A², and A⁵ = A⁴A."""
    return (power - 1, 1) if power % 2 else (power // 2, power // 2)


def raised(matrix: Node, power: int) -> Node:
    return matrix if power == 1 else build("matpow", matrix, value=power)
