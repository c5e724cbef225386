"""Older names, until their users have moved."""

from typing import Any

from exgen.formula.dimensions import broadcast as broadcast
from exgen.formula.dimensions import describe as describe
from exgen.formula.dimensions import printable
from exgen.formula.operations import registry
from exgen.formula.tree import Node, _named_options
from exgen.formula.tree import minus as minus
from exgen.formula.tree import times as times
from exgen.formula.tree import total as total

checked = printable
ELEMENTWISE = {op for op, operation in registry.REGISTRY.items() if operation.entrywise}


def build(op: str, *args: Node, value: Any = None) -> Node:
    return registry.build(op, *args, options=_named_options(op, value))
