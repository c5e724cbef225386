"""Which givens are labels and classes, and how they follow the course's numbering."""

from collections.abc import Iterable, Mapping

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.numbers import Number, brief
from exgen.formula.tree import Node, walk
from exgen.question.givens import Given


def first_arguments(calls: Iterable[Node], *functions: str) -> set[str]:
    firsts = [call.args[0] for call in calls if call.value[0] in functions and call.args]
    return {node.value for node in firsts if node.op == "name"}


def classes(formulas: Mapping[str, Node]) -> set[str]:
    """The names that are used as a subscript, made one-hot, or compared with an argmax."""

    def is_position(node: Node) -> bool:
        node = formulas.get(node.value, node) if node.op == "name" else node
        return node.op == "call" and node.value[0] in ("argmax", "argmin")

    nodes = [node for formula in formulas.values() for node in walk(formula)]
    uses = [subscript for node in nodes if node.op == "index" for subscript in node.args[1:]]
    uses += [
        side
        for node in nodes
        if node.op in ("eq", "ne") and any(map(is_position, node.args))
        for side in node.args
    ]
    found = {node.value for node in uses if node.op == "name"}
    return found | first_arguments((node for node in nodes if node.op == "call"), "onehot")


def values(given: Given) -> set[Number]:
    return {value for block in given.blocks() for value in block}


def as_labels(given: Given, negative: int) -> Given:
    """Both 0 and −1 can only mean the negative label."""
    return given.mapped(lambda value: value if value > 0 else mpq(negative))


def require_labels(given: Given, negative: int) -> None:
    """The page will say what the two labels are. Between 0 and 1 there are soft labels too."""
    for value in sorted(values(given)):
        if value not in (-1, 0, 1) and not (negative == 0 and 0 < value < 1):
            raise ExgenError(
                f"{brief(value)} is not a label", f"In this course, labels are {negative} and 1."
            )
