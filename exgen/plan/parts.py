"""What a question asks, tied to the model."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Literal, NamedTuple

from exgen.errors import ExgenError, located
from exgen.formula.tree import ZERO, Node, Shape, entry_keys, names, owner, rewrite
from exgen.plan.introduced import introduced
from exgen.plan.limits import Limit, read_limit
from exgen.plan.model import Model
from exgen.plan.model_builder import INVERSE_LETTERS, ModelBuilder
from exgen.plan.quantity import Origin
from exgen.plan.resolve import Resolver
from exgen.plan.symbolic import tidied, written_out
from exgen.question.schema import AnswerKind, Ask

DEFAULT_DECIMALS = 4


class Part(NamedTuple):
    ask: Ask
    place: int
    label: str
    kind: AnswerKind | Literal["limit", "concept"]
    node: Node  # a name, or entries of one
    keys: list[str]
    limit: Limit | None = None
    classes: Sequence[int] = ()  # all that an entry can be, if it is an argmax

    @property
    def shape(self) -> Shape:
        return self.node.shape

    @property
    def decimals(self) -> int:
        usual = 0 if self.classes else DEFAULT_DECIMALS
        return usual if self.ask.decimals is None else self.ask.decimals

    @property
    def numeric(self) -> bool:
        return self.kind in ("decimal", "exact")

    @property
    def quantities(self) -> list[str]:
        return list(dict.fromkeys(map(owner, self.keys)))


def read_parts(resolver: Resolver, changes: Mapping[str, str] | None = None) -> list[Part]:
    """`changes` replaces what the parts with those ids find."""
    scenario, parts = resolver.scenario, []
    if len(scenario.asks) > len(ascii_lowercase):
        raise ExgenError("the question has over 26 parts", "Split it.", scenario.question.file, "ask")
    for place, ask in enumerate(scenario.asks):
        field = f"ask[{place + 1}].find"
        label = ascii_lowercase[place] if len(scenario.asks) > 1 else ""
        with located(scenario.question.file, field), resolver.model.reading(Origin("field", field)):
            if ask.id in resolver.parts:
                raise ExgenError(
                    f"two parts have the id '{ask.id}'", "Rename one.", field=f"ask[{place + 1}].id"
                )
            if not ask.find:
                parts.append(Part(ask, place, label, "concept", ZERO, []))
                continue
            if limit := read_limit(resolver, scenario.read(ask.find)):
                parts.append(Part(ask, place, label, "limit", limit.of, [], limit))
                continue
            node = resolver.read((changes or {}).get(ask.id, ask.find), resolver.assuming(place))
            keys = resolver.entries(node)
            if owner(keys[0]) not in names(node):
                node = resolver.model[owner(keys[0])].node
        kind = ask.answer or ("formula" if ask.in_terms_of else scenario.options.answer or "decimal")
        classes, *others = dict.fromkeys(_classes(resolver.model, key) for key in keys)
        parts.append(Part(ask, place, label, kind, node, keys, None, () if others else classes))
        if ask.id:
            resolver.parts[ask.id] = node
    return parts


def _classes(model: Model, key: str) -> Sequence[int]:
    line = model.line(key)
    if line and line.formula.op == "name":
        return _classes(model, line.formula.value)
    if not line or line.formula.op != "which":
        return ()
    return range(line.formula.value, line.formula.value + len(line.formula.args) - 1)


class Symbolic(NamedTuple):
    """A part's answer as a formula, with the keys of its value, which must equal the part's."""

    formula: Node
    keys: list[str]
    terms: list[str]
    substituted: Node  # before tidying


def symbolic_answer(resolver: Resolver, part: Part) -> Symbolic:
    with resolver.model.reading(Origin("field", f"ask[{part.place + 1}].find")):
        return _symbolic_answer(resolver, part)


def _symbolic_answer(resolver: Resolver, part: Part) -> Symbolic:
    with located(resolver.scenario.question.file, f"ask[{part.place + 1}].in_terms_of"):
        listed = [resolver.read(term, scope=resolver.assuming(part.place)) for term in part.ask.in_terms_of]
        if any(term.op != "name" for term in listed):
            raise ExgenError(
                "only names, gradients and earlier parts can be listed", "Name the formula in [model]."
            )
        stems = introduced(resolver.scenario, resolver.model)
        known = {key for key in resolver.scenario.names if resolver.scenario.stem(key) in stems}
        substituted = written_out(resolver.model, part.node, [term.value for term in listed], known)
    formula = tidied(substituted)
    value = resolver.model.named(_in_steps(resolver.model, formula), role="unlettered")
    terms = [term.value for term in listed] or list(dict.fromkeys(map(owner, names(formula))))
    return Symbolic(formula, entry_keys(value.value, value.shape), terms, substituted)


def _in_steps(model: ModelBuilder, formula: Node) -> Node:
    """With its inverses and matrix powers named, since written out they run to thousands of terms."""

    def named(node: Node) -> Node:
        if node.op not in ("inv", "matpow"):
            return node
        return model.named(
            node._replace(args=(model.named(node.args[0], role="unlettered"),)), INVERSE_LETTERS
        )

    return rewrite(formula, named)
