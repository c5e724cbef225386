"""A tree as plain text that a calculator or a script can read."""

from exgen.formula.operations.record import Fragment
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node

SUM, SIGN, PRODUCT, POWER, ATOM = range(5)  # how tightly a fragment binds


def plain(node: Node, tightness: int = SUM) -> str:
    text, binds = fragment(node)
    return f"({text})" if binds < tightness else text


def fragment(node: Node) -> Fragment:
    return operation_of(node).notation.plain(node)


def as_call(node: Node, *options: object, function: str = "") -> Fragment:
    """As an author would call it: its operands, then any options."""
    return f"{function or node.op}({', '.join([*map(plain, node.args), *map(str, options)])})", ATOM


def listed(items: tuple[Node, ...]) -> str:
    return f"[{', '.join(map(plain, items))}]"
