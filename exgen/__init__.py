"""Worked examples and exams for machine-learning courses, derived from forward formulas."""

from importlib import import_module
from typing import TYPE_CHECKING

from exgen.errors import ExgenError

if TYPE_CHECKING:
    from exgen.api.bank import list_questions, list_topics, new
    from exgen.api.building import build, key, preview
    from exgen.api.checking import check
    from exgen.api.pages import examples
    from exgen.api.result import Result
    from exgen.api.solving import solve

# Each verb loads on first use, so that `exgen --help` pays for none of them.
_HOMES = {
    "Result": "result",
    "check": "checking",
    "build": "building",
    "key": "building",
    "preview": "building",
    "examples": "pages",
    "list_questions": "bank",
    "list_topics": "bank",
    "new": "bank",
    "solve": "solving",
}
__all__ = [
    "ExgenError",
    "Result",
    "build",
    "check",
    "examples",
    "key",
    "list_questions",
    "list_topics",
    "new",
    "preview",
    "solve",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'exgen' has no attribute '{name}'")
    return getattr(import_module(f"exgen.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
