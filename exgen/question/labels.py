"""Which givens are labels and classes, and how they follow the course's numbering."""

from collections.abc import Iterable, Mapping

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.numbers import Number, brief
from exgen.formula.operations.logic import tests_equality
from exgen.formula.operations.registry import operation_called
from exgen.formula.tree import Node, walk
from exgen.question.givens import Given


def first_arguments(calls: Iterable[Node]) -> set[str]:
    """The names that these calls are made on."""
    return {call.args[0].value for call in calls if call.args and call.args[0].is_name}


def gives_a_class(node: Node) -> bool:
    """Whether it calls a function such as argmax."""
    operation = operation_called(node)
    return operation is not None and operation.gives_class


def classes(formulas: Mapping[str, Node], finds: Iterable[Node]) -> set[str]:
    """The names that are used as a subscript, made one-hot, or compared with an argmax."""

    def is_class(node: Node) -> bool:
        return gives_a_class(formulas.get(node.value, node) if node.is_name else node)

    uses: list[Node] = []
    for node in (node for formula in (*formulas.values(), *finds) for node in walk(formula)):
        if node.is_index:
            uses += node.args[1:]
        elif tests_equality(node) and any(map(is_class, node.args)):
            uses += node.args
        elif (operation := operation_called(node)) and operation.marks_class:
            uses += node.args[:1]
    return {node.value for node in uses if node.is_name}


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
