"""Older names, until their users have moved."""

from exgen.formula.operations.registry import REGISTRY

FUNCTIONS = {op: operation.teaching for op, operation in REGISTRY.items() if operation.is_function}
