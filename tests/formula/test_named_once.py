"""What is true of an operation belongs in its record, so few other files have any reason to name one."""

import ast
from collections import defaultdict
from pathlib import Path

import exgen
from exgen.formula.operations.registry import REGISTRY

MOST_FILES = 4  # its family, the checker's table, and at most two more, such as the tree and the parser
TREE_MODULES = ("exgen.formula.tree", "exgen.formula.parse", "exgen.formula.operations")
SOURCE = Path(exgen.__file__).parent


def operations_in(tree):
    named = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)} & REGISTRY.keys()
    # Many things have a "name", so that word counts only where a node's operation is read or registered.
    words = {getattr(node, "attr", None) or getattr(node, "id", None) for node in ast.walk(tree)}
    return named if words & {"op", "Operation"} else named - {"name"}


def handles_operations(path, tree):
    """Whether a file has anything to do with the tree. Elsewhere, "array" and "sum" are only words."""
    imported = {node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    return (
        path.as_posix() in ("formula/tree.py", "checker/evaluators.py")
        or any(module.startswith(TREE_MODULES) for module in imported)
        or not attributes.isdisjoint({"op", "calls", "function"})
    )


def files_by_operation():
    trees = {
        path.relative_to(SOURCE): ast.parse(path.read_text(encoding="utf-8")) for path in SOURCE.rglob("*.py")
    }
    # A constant that holds names, as WINDOWS = {"conv", …} would, names them again wherever it is imported.
    constants = {
        (".".join(["exgen", *path.with_suffix("").parts]), target.id): operations_in(statement)
        for path, tree in trees.items()
        for statement in tree.body
        if isinstance(statement, ast.Assign) and not any(isinstance(n, ast.Call) for n in ast.walk(statement))
        for target in statement.targets
        if isinstance(target, ast.Name)
    }
    files = defaultdict(list)
    for path, tree in trees.items():
        named = operations_in(tree)
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                named.update(*(constants.get((node.module, alias.name), ()) for alias in node.names))
        for operation in named if handles_operations(path, tree) else ():
            files[operation].append(path.as_posix())
    return files


def test_no_operation_is_named_in_more_than_four_files():
    files = files_by_operation()
    assert files.keys() == REGISTRY.keys()
    assert {operation: paths for operation, paths in files.items() if len(paths) > MOST_FILES} == {}
