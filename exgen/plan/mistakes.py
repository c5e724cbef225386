"""The mistakes that a plan knows of, the author's and the common ones. Each is a patched model."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial

from msgspec import Struct

from exgen.errors import ExgenError, located, suggest
from exgen.formula.evaluate import Line
from exgen.formula.naming import gradient_name
from exgen.plan.common_mistakes import CommonMistake, find_common_mistakes
from exgen.plan.model import Model
from exgen.plan.part_reader import Kinds
from exgen.plan.parts import PlannedPart
from exgen.plan.patched_model import PatchedModel
from exgen.plan.resolve import Resolver
from exgen.question.prose import Prose, read_prose
from exgen.words import Sentence

COMMON_MISTAKE_CREDIT = 0.5


class PlannedMistake(Struct, frozen=True, eq=False):
    name: str
    says: Mapping[int, Prose | Sentence]  # for each part that it can change
    credit: float
    patched: PatchedModel
    authored: bool
    steers: bool = False  # whether a draw that hides it is put off, and more figures are asked to show it

    @property
    def part_positions(self) -> Collection[int]:
        return self.says.keys()


def plan_mistakes(
    resolver: Resolver,
    kinds: Kinds,
    parts: Sequence[PlannedPart],
    correct_lines: Mapping[str, Line],
    worked: set[str],
) -> list[PlannedMistake]:
    """The author's, then the common ones. `worked` are the quantities that the solution gives a number."""
    patch = partial(PatchedModel, resolver.scenario, kinds, correct_lines)
    return [*_authored(resolver, parts, patch), *_common(resolver, parts, patch, worked)]


def _authored(
    resolver: Resolver, parts: Sequence[PlannedPart], patch: Callable[..., PatchedModel]
) -> Iterator[PlannedMistake]:
    file = resolver.scenario.question.file
    for name, mistake in resolver.scenario.content.mistakes.items():
        try:
            patched = patch(changes={_target(resolver, key): text for key, text in mistake.change.items()})
        except ExgenError as error:
            error.file, error.field = file, f"mistakes.{name}.change"
            raise
        with located(file, f"mistakes.{name}.says"):
            says = read_prose(mistake.says)
        by_part = {part.position: says for part in parts if patched.reaches(part)}
        yield PlannedMistake(name, by_part, mistake.credit, patched, authored=True, steers=True)


def _target(resolver: Resolver, key: str) -> str:
    scenario = resolver.scenario
    known = [*scenario.written, *scenario.formulas, *(ask.id for ask in scenario.asks if ask.id)]
    if key in known:
        return key
    node = scenario.read(key)
    if not node.calls("grad") or len(node.args) != 2 or not all(arg.is_name for arg in node.args):
        raise ExgenError(f"'{key}' is not a formula, a part's id or a gradient", suggest(key, sorted(known)))
    return gradient_name(*(resolver.whole(arg).value for arg in node.args))


def _common(
    resolver: Resolver, parts: Sequence[PlannedPart], patch: Callable[..., PatchedModel], worked: set[str]
) -> Iterator[PlannedMistake]:
    """A mistake that fits in several places, such as each step of a repeat, is made in all of them."""
    model = resolver.model
    by_name: dict[str, list[CommonMistake]] = {}
    for found in find_common_mistakes(resolver, [name for part in parts for name in part.quantities], worked):
        if found.name not in resolver.scenario.content.mistakes:  # the author's own takes its place
            by_name.setdefault(found.name, []).append(found)
    for name, occurrences in by_name.items():
        open_to = [
            part for part in parts if not (occurrences[0].forward_only and _needs_gradient(model, part))
        ]
        if not open_to:
            continue
        try:
            patched = patch(edits={occurrence.target: occurrence.change for occurrence in occurrences})
        except ExgenError:  # a mistake that leaves no model is one that nobody could carry through
            continue
        if reached := list(filter(patched.reaches, open_to)):
            says = {part.position: _explanation(occurrences, _behind(model, part)) for part in reached}
            steers = all(occurrence.steers for occurrence in occurrences)
            yield PlannedMistake(name, says, COMMON_MISTAKE_CREDIT, patched, authored=False, steers=steers)


def _behind(model: Model, part: PlannedPart) -> set[str]:
    return set(model.ancestors(part.quantities, lambda quantity: quantity.value_inputs))


def _needs_gradient(model: Model, part: PlannedPart) -> bool:
    return not _behind(model, part).isdisjoint(model.gradients)


def _explanation(occurrences: Sequence[CommonMistake], behind: Collection[str]) -> Sentence:
    """In terms of the quantities `behind` a part, where the mistake is made in any of them."""
    made_in = [occurrence for occurrence in occurrences if occurrence.target in behind]
    made_within = [occurrence for occurrence in occurrences if occurrence.within in behind]
    first, *others = dict.fromkeys(
        occurrence.says for occurrence in made_in or made_within or occurrences[:1]
    )
    return Sentence("mistakes.recurs", explanation=first) if others else first
