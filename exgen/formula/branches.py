"""Following a piecewise scalar formula down the branches that given numbers take."""

from exgen.formula.evaluate import Values, calculator
from exgen.formula.operations.record import BranchKind
from exgen.formula.operations.registry import operation_of
from exgen.formula.options import QUIET
from exgen.formula.tree import Node


def smooth(node: Node, values: Values) -> Node:
    """The formula near these values, with no kinks, steps or conditions left in it."""
    if branches := operation_of(node).branches:
        return smooth(branches.taken(node, values), values)
    return node.with_args([smooth(arg, values) for arg in node.args])


def chosen(node: Node, values: Values, tests: list[tuple[Node, bool]]) -> Node:
    """The formula with each choice made. The tests that are worth a remark join `tests`, with their outcomes."""
    if not node.args:
        return node
    branches = operation_of(node).branches
    if not branches or branches.kind is not BranchKind.CHOICE:
        return node.with_args([chosen(arg, values, tests) for arg in node.args])
    if node.is_conditional and node.options != QUIET:
        outcome = node.args[0], bool(calculator(node.args[0])(values))
        if outcome not in tests:
            tests.append(outcome)
    return chosen(branches.taken(node, values), values, tests)
