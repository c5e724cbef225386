"""The mistakes that a plan knows of, the author's and the common ones. Each is a patched model."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from exgen.errors import ExgenError, located, suggest
from exgen.formula.evaluate import Line
from exgen.formula.naming import gradient_name
from exgen.plan.common_mistakes import CommonMistake, find_common_mistakes
from exgen.plan.model import Model
from exgen.plan.part_reader import Kinds
from exgen.plan.parts import Part
from exgen.plan.patched_model import PatchedModel
from exgen.plan.resolve import Resolver
from exgen.question.prose import Prose, read_prose
from exgen.words import Sentence

COMMON_MISTAKE_CREDIT = 0.5


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str
    says: Mapping[int, Prose | Sentence]  # for each part that it can change
    credit: float
    patched: PatchedModel
    authored: bool
    steers: bool = False  # whether a draw that hides it is put off, and more figures are asked to show it

    @property
    def places(self) -> Collection[int]:
        return self.says.keys()


def authored_mistakes(
    resolver: Resolver, kinds: Kinds, parts: list[Part], right: Mapping[str, Line]
) -> list[Mistake]:
    scenario, mistakes = resolver.scenario, []
    for name, mistake in scenario.content.mistakes.items():
        try:
            changes = {_target(resolver, key): text for key, text in mistake.change.items()}
            patched = PatchedModel(scenario, kinds, right, changes)
        except ExgenError as error:
            error.file, error.field = scenario.question.file, f"mistakes.{name}.change"
            raise
        with located(scenario.question.file, f"mistakes.{name}.says"):
            says = read_prose(mistake.says)
        by_part = {part.place: says for part in parts if patched.reaches(part)}
        mistakes.append(Mistake(name, by_part, mistake.credit, patched, authored=True, steers=True))
    return mistakes


def _target(resolver: Resolver, key: str) -> str:
    scenario = resolver.scenario
    known = [*scenario.written, *scenario.formulas, *(ask.id for ask in scenario.asks if ask.id)]
    if key in known:
        return key
    node = scenario.read(key)
    if not node.calls("grad") or len(node.args) != 2 or not all(arg.is_name for arg in node.args):
        raise ExgenError(f"'{key}' is not a formula, a part's id or a gradient", suggest(key, sorted(known)))
    return gradient_name(*(resolver.whole(arg).value for arg in node.args))


def common_mistakes(
    resolver: Resolver,
    kinds: Kinds,
    parts: list[Part],
    right: Mapping[str, Line],
    worked: set[str],
    taken: Collection[str],
) -> list[Mistake]:
    """A slip that fits in several places, such as each step of a repeat, is made in all of them."""
    model = resolver.model
    by_name: dict[str, list[CommonMistake]] = {}
    for slip in find_common_mistakes(resolver, [key for part in parts for key in part.quantities], worked):
        if slip.name not in taken:
            by_name.setdefault(slip.name, []).append(slip)

    def derived(part: Part) -> bool:
        return any(
            key in model.gradients for key in model.ancestors(part.quantities, lambda q: q.value_inputs)
        )

    mistakes = []
    for name, slips in by_name.items():
        open_to = [part for part in parts if not (slips[0].forward_only and derived(part))]
        if not open_to:
            continue
        with suppress(ExgenError):  # a slip that leaves no model is one that nobody could carry through
            patched = PatchedModel(
                resolver.scenario, kinds, right, edits={slip.target: slip.change for slip in slips}
            )
            says = {part.place: _explanation(slips, part, model) for part in open_to if patched.reaches(part)}
            steers = all(slip.steers for slip in slips)
            mistakes.append(
                Mistake(name, says, COMMON_MISTAKE_CREDIT, patched, authored=False, steers=steers)
            )
    return [mistake for mistake in mistakes if mistake.places]


def _explanation(slips: list[CommonMistake], part: Part, model: Model) -> Sentence:
    """In terms of a place that this part passes through."""
    behind = set(model.ancestors(part.quantities, lambda quantity: quantity.value_inputs))
    mine = [slip for slip in slips if slip.target in behind] or [
        slip for slip in slips if slip.within in behind
    ]
    first, *others = dict.fromkeys(slip.says for slip in mine or slips[:1])
    return Sentence("mistakes.recurs", explanation=first) if others else first
