"""The wrong options beside a formula. They are found once for a plan, and told apart by their values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.evaluate import Values, calculator, run
from exgen.formula.lower import lower
from exgen.formula.numbers import Number, precisely, rounded
from exgen.formula.shapes import minus
from exgen.formula.tree import Node, indices, names, owner, size
from exgen.memo import memoised
from exgen.plan import calculus
from exgen.plan.mistakes import Mistake
from exgen.plan.model import widened
from exgen.plan.plan import Plan
from exgen.traps.distractors.nearby_forms import names_its_mistake
from exgen.traps.posed_part import OPTIONS, SeededRandom
from exgen.traps.variations import rescalings, variations
from exgen.variant.draws import below, draws
from exgen.words import Sentence

_POINTS, _MOST_TRIES, _MOST_VARIATIONS = 12, 60, 10
_SLACK = 4  # nodes, so that a key of one letter has company
Signature = tuple[Number, ...]


class Formula(NamedTuple):
    node: Node
    signature: Signature  # its values at a few points
    mistake: Mistake | None = None
    says: Sentence | None = None


def wrong_formulas(right: Formula, pool: list[Formula], rng: SeededRandom) -> list[Formula]:
    """Either two formulas with both signs each, or so many shorter than the key as a draw decides."""
    if len(plausible := [f for f in pool if _blends_in(f.node, right.node)]) >= OPTIONS - 1:
        pool = plausible
    pool = sorted(rng.shuffled(pool), key=lambda formula: (not formula.mistake, not formula.says))
    by_signature = {formula.signature: formula for formula in pool}

    def mirror(formula: Formula) -> Formula | None:
        return by_signature.get(tuple(-value for value in formula.signature))

    flipped = mirror(right)
    others = [formula for formula in pool if formula is not flipped]
    shorter = [formula for formula in others if size(formula.node) < size(right.node)]
    longer = [formula for formula in others if formula not in shorter]
    if flipped and rng.flip():
        for formula in (shorter if rng.flip() else longer) or others:
            if (partner := mirror(formula)) and partner is not formula:
                return [flipped, formula, partner]
    count = rng.below(OPTIONS)
    return [*shorter[:count], *longer, *shorter[count:]][: OPTIONS - 1]


def _blends_in(wrong: Node, right: Node) -> bool:
    return size(wrong) <= 2 * size(right) + _SLACK and not names_its_mistake([wrong], [right])


@memoised
def candidates(plan: Plan, place: int, right: Node) -> list[Formula]:
    """The right formula, then wrong ones, no two of them equal."""
    points = list(islice(_points(plan, right), _POINTS))
    found: dict[Signature, Formula] = {}

    def add(node: Node, mistake: Mistake | None = None, says: Sentence | None = None) -> None:
        with suppress(ExgenError):
            signature = tuple(_values(plan, node, points))
            if signature not in found:
                tidy = widened(calculus.tidy(node), node.shape) if found and not mistake else node
                found[signature] = Formula(tidy, signature, mistake, says)

    add(right)
    for mistake in plan.mistakes:
        with suppress(ExgenError):
            node = mistake.patched.formula_for(place) if place in mistake.places else right
            if all(
                owner(key) in plan.model and not plan.model.mentions_made_up(owner(key))
                for key in names(node)
            ):
                add(node, mistake)
    for node, says in (*islice(variations(right, plan.printer), _MOST_VARIATIONS), *rescalings(right)):
        add(node, None, says)
    for formula in list(found.values())[1:]:
        add(minus(formula.node))
    # A formula that is just 0 has no variations of its own.
    for key in plan.involved()[:OPTIONS] if len(found) < OPTIONS else ():
        if not plan.model.mentions_made_up(key) and plan.model[key].shape in ((), right.shape):
            add(widened(plan.model[key].node, right.shape))
            add(widened(minus(plan.model[key].node), right.shape))
    return list(found.values())


def _values(plan: Plan, formula: Node, points: Sequence[Values]) -> list[Number]:
    entries = [lower(formula, index) for index in indices(formula.shape)]
    lines = plan.model.lines([key for entry in entries for key in names(entry)], plan.model.worked)
    calculators = list(map(calculator, entries))
    worked = [precisely(run, lines, point) for point in points]
    return [rounded(precisely(calculate, values), 12) for values in worked for calculate in calculators]


def _points(plan: Plan, formula: Node) -> Iterator[Values]:
    """A formula is asked for in general, so these are nudged off the cell and off any fixed numbers.

    Labels, classes and shares of 1 are left as they are, since a formula may rely on what they are.
    """
    givens = plan.scenario.givens
    free = [
        key
        for key, quantity in plan.model.items()
        if quantity.role == "given"
        and not (key in givens and (givens[key].rows_sum_to_one() or len(givens[key].choices) == 2))
    ]
    for drawn in islice(draws(givens, set(givens), "formulas"), _MOST_TRIES):
        with suppress(ExgenError):
            keys = [key for name, quantity in plan.model.items() if name in free for key in quantity.keys]
            point = precisely(run, plan.model.lines(keys), drawn)
            _values(plan, formula, [point])
            for name in free:
                moved = point | {k: point[k] + mpq(1 + below(50, k), 997) for k in plan.model[name].keys}
                with suppress(ExgenError):
                    _values(plan, formula, [moved])
                    point = moved
            yield point
