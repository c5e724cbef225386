"""The digest by which a record tells whether a given is still computed by the same formula.

Records already hold these, so the text that is digested is a stored format. It is spelt out here, and does not
depend on how the tree's classes are named or which fields they have.
"""

from exgen.exam.file.identity import text_digest
from exgen.formula.tree import Node


def formula_digest(parsed: Node) -> str:
    return text_digest(_listed([_stored(parsed)]))


def _stored(node: Node) -> str:
    args = _listed([_stored(arg) for arg in node.args])
    return f"Node(op='{node.op}', args={args}, value={_detail(node)}, shape=())"


def _detail(node: Node) -> str:
    if node.is_number:
        return f"mpq({node.value.numerator},{node.value.denominator})"
    if node.is_name:
        return f"'{node.value}'"
    if node.is_call:
        keywords = [f"'{keyword}'" for keyword in node.options.keywords]
        return _listed([f"'{node.options.function}'", _listed(keywords)])
    return "None"


def _listed(items: list[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
