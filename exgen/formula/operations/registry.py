"""The one table of operations, and the questions that are most often asked of it."""

from typing import Any, NoReturn

from exgen.formula.dimensions import checked
from exgen.formula.operations.record import BranchKind, MissingRule, Operation, Signature, Slope
from exgen.formula.tree import Node


class _Registry(dict[str, Operation]):
    def __missing__(self, name: str) -> NoReturn:
        raise MissingRule(f"there is no operation '{name}'")


REGISTRY = _Registry()


def register(*operations: Operation) -> None:
    for operation in operations:
        if operation.name in REGISTRY:
            raise ValueError(f"two operations are called '{operation.name}'")
        REGISTRY[operation.name] = operation


def operation_of(node: Node) -> Operation:
    return REGISTRY[node.op]


def functions() -> dict[str, Operation]:
    """The operations that an author can call, each under its usual name."""
    return {
        operation.signature.name or operation.name: operation
        for operation in REGISTRY.values()
        if operation.signature
    }


def called(function: str) -> tuple[str, Signature] | None:
    """The operation that an author means by this name or alias, and how it is called."""
    for op, operation in REGISTRY.items():
        if (signature := operation.signature) and function in (signature.name or op, *signature.aliases):
            return op, signature
    return None


def operation_called(parsed: Node) -> Operation | None:
    """None unless it is a call of one. An unknown function is reported once its formula is resolved."""
    found = called(parsed.options.function) if parsed.is_call else None
    return REGISTRY[found[0]] if found else None


def build(op: str, *args: Node, options: Any = None) -> Node:
    """A node that knows its shape. Operands that do not fit raise an error for the author."""
    return Node(op, args, options, checked(REGISTRY[op].shape(Node(op, args, options))))


def rebuilt(node: Node, *args: Node) -> Node:
    """The same operation on other operands, with whatever shape those give it."""
    return build(node.op, *args, options=node.options)


def is_function(node: Node) -> bool:
    return REGISTRY[node.op].is_function


def is_test(node: Node) -> bool:
    """Whether each of its entries is true or false: a comparison, or comparisons joined by logic."""
    operation = REGISTRY[node.op]
    return operation.gives_truth and operation.entrywise


def is_comparison(node: Node) -> bool:
    return bool(REGISTRY[node.op].opposite)


def has_slope(node: Node) -> bool:
    """Whether SymPy can differentiate it, entry by entry."""
    return isinstance(REGISTRY[node.op].derivative, Slope)


def branch_kind(node: Node) -> BranchKind | None:
    branches = REGISTRY[node.op].branches
    return branches.kind if branches else None


def is_choice(node: Node) -> bool:
    """Whether its first operand only selects one of the others."""
    return branch_kind(node) is BranchKind.CHOICE
