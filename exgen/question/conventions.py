"""Course conventions. Most are functions, such as `squared_error(e)`, whose formula depends on the course."""

from collections.abc import Mapping
from functools import cache

from msgspec import Struct

from exgen.errors import ExgenError, suggest
from exgen.files import TEMPLATES, read_toml
from exgen.formula.parse import parse
from exgen.formula.tree import Node, replace, rewrite, size
from exgen.words import BUILT_IN_WORDS, Sentence

MAX_NODES = 2000


class ConventionOption(Struct, frozen=True):
    define: dict[str, str] = {}


@cache
def catalogue() -> dict[str, dict[str, ConventionOption]]:
    """Each convention's options; the first is the default."""
    return read_toml(TEMPLATES / "conventions.toml", dict[str, dict[str, ConventionOption]])


def sentence(convention: str, option: str) -> Sentence | None:
    """What a question says about it. The decimal sign needs no sentence, since every number shows it."""
    id = f"conventions.{convention}.{option}"
    return Sentence(id) if id in BUILT_IN_WORDS else None


def choose(*choices: Mapping[str, str | int]) -> dict[str, str]:
    """An option for every convention, with later choices overriding earlier ones."""
    chosen = {convention: next(iter(options)) for convention, options in catalogue().items()}
    for choice in choices:
        for convention, option in choice.items():
            if convention not in chosen:
                raise ExgenError(f"unknown convention '{convention}'", suggest(convention, chosen))
            if str(option) not in (options := catalogue()[convention]):
                raise ExgenError(f"{convention} has no option '{option}'", suggest(str(option), options))
            chosen[convention] = str(option)
    return chosen


@cache
def functions() -> dict[str, str]:
    """The convention behind each function."""
    return {
        head.partition("(")[0]: convention
        for convention, options in catalogue().items()
        for head in next(iter(options.values())).define
    }


def expand(formula: Node, chosen: Mapping[str, str]) -> Node:
    def apply(node: Node) -> Node:
        if not node.is_call or node.options.function not in functions():
            return node
        convention = functions()[node.options.function]
        definitions = catalogue()[convention][chosen[convention]].define
        head = next(head for head in definitions if head.startswith(f"{node.options.function}("))
        parameters = parse(head).args
        if len(parameters) != len(node.args) or node.options.keywords:
            raise ExgenError(f"{node.options.function} takes {len(parameters)} arguments", f"Write {head}.")
        body = replace(parse(definitions[head]), dict(zip(parameters, node.args, strict=True)))
        if size(body) > MAX_NODES:
            raise ExgenError("the formula is too large", "Split it into named formulas.")
        return body

    return rewrite(formula, apply)
