"""The wrong options beside a formula. They are found once for a plan, and told apart by their values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.dimensions import indices
from exgen.formula.evaluate import Values, calculator, run
from exgen.formula.lower import lower
from exgen.formula.numbers import Number, precisely, rounded
from exgen.formula.tree import Node, minus, names, owner, size, widened
from exgen.memo import memoised
from exgen.plan import calculus
from exgen.plan.mistakes import PlannedMistake
from exgen.plan.plan import Plan
from exgen.traps.distractors.nearby_forms import names_its_mistake
from exgen.traps.formula_mistakes import formula_mistakes, rescalings
from exgen.traps.posed_part import OPTIONS, SeededRandom
from exgen.variant.draws import below, draws
from exgen.words import Sentence

_WRONG_OPTIONS = OPTIONS - 1
_MOST_MISWRITTEN = 10  # formulas, which is plenty to choose three from
_MOST_TIMES_LONGER = 2  # than the key, beyond which a formula is ruled out at a glance
_SLACK = 4  # nodes, so that a key of one letter has company

_POINTS = 12  # at which formulas are compared, which is enough to take each side of a ReLU or two
_MOST_DRAWS = 60  # to find so many points at which the formula has a value
_PLACES = 12  # to which two values must agree
# A point is nudged by up to 50/997. With a prime below it, no sum or product of a few comes out round.
_MOST_NUDGES, _NUDGE = 50, mpq(1, 997)

Fingerprint = tuple[Number, ...]  # a formula's values at those points


class FormulaOption(NamedTuple):
    node: Node
    fingerprint: Fingerprint
    mistake: PlannedMistake | None = None
    says: Sentence | None = None  # what is wrong with it, where no named mistake leads to it


def wrong_formulas(right: FormulaOption, pool: list[FormulaOption], rng: SeededRandom) -> list[FormulaOption]:
    """Either two formulas with both signs each, or so many shorter than the key as a draw decides."""
    if len(plausible := [f for f in pool if _blends_in(f.node, right.node)]) >= _WRONG_OPTIONS:
        pool = plausible
    # Named mistakes come first, and then the others that can be explained.
    pool = sorted(rng.shuffled(pool), key=lambda formula: (not formula.mistake, not formula.says))
    by_fingerprint = {formula.fingerprint: formula for formula in pool}

    def mirror(formula: FormulaOption) -> FormulaOption | None:
        return by_fingerprint.get(tuple(-value for value in formula.fingerprint))

    flipped = mirror(right)
    others = [formula for formula in pool if formula is not flipped]
    shorter = [formula for formula in others if size(formula.node) < size(right.node)]
    longer = [formula for formula in others if formula not in shorter]
    if flipped and rng.flip():
        for formula in (shorter if rng.flip() else longer) or others:
            if (partner := mirror(formula)) and partner is not formula:
                return [flipped, formula, partner]
    count = rng.below(OPTIONS)
    return [*shorter[:count], *longer, *shorter[count:]][:_WRONG_OPTIONS]


def _blends_in(wrong: Node, right: Node) -> bool:
    return size(wrong) <= _MOST_TIMES_LONGER * size(right) + _SLACK and not names_its_mistake(
        [wrong], [right]
    )


@memoised
def candidates(plan: Plan, part: int, right: Node) -> list[FormulaOption]:
    """The right formula, then wrong ones, no two of them equal."""
    points = list(islice(_points(plan, right), _POINTS))
    found: dict[Fingerprint, FormulaOption] = {}

    def add(node: Node, mistake: PlannedMistake | None = None, says: Sentence | None = None) -> None:
        with suppress(ExgenError):
            fingerprint = tuple(_values(plan, node, points))
            if fingerprint not in found:
                is_tidy = not found or mistake  # as the key and the result of a mistake are already
                tidy = node if is_tidy else widened(calculus.tidy(node), node.shape)
                found[fingerprint] = FormulaOption(tidy, fingerprint, mistake, says)

    add(right)
    for mistake in plan.mistakes:
        with suppress(ExgenError):
            node = mistake.patched.formula_for(part) if part in mistake.part_positions else right
            if all(_is_known(plan, owner(name)) for name in names(node)):
                add(node, mistake)
    for node, says in (*islice(formula_mistakes(right, plan.printer), _MOST_MISWRITTEN), *rescalings(right)):
        add(node, None, says)
    for formula in list(found.values())[1:]:
        add(minus(formula.node))
    if len(found) < OPTIONS:  # a formula that is just 0 cannot be miswritten, so other quantities stand in
        for name in plan.involved()[:OPTIONS]:
            if _is_known(plan, name) and plan.model[name].shape in ((), right.shape):
                add(widened(plan.model[name].node, right.shape))
                add(widened(minus(plan.model[name].node), right.shape))
    return list(found.values())


def _is_known(plan: Plan, name: str) -> bool:
    """Whether a student could tell what it stands for."""
    return name in plan.model and not plan.model.mentions_made_up(name)


def _values(plan: Plan, formula: Node, points: Sequence[Values]) -> list[Number]:
    entries = [lower(formula, index) for index in indices(formula.shape)]
    lines = plan.model.lines([name for entry in entries for name in names(entry)], plan.model.worked)
    calculators = list(map(calculator, entries))
    worked = [precisely(run, lines, point) for point in points]
    return [rounded(precisely(calculate, values), _PLACES) for values in worked for calculate in calculators]


def _points(plan: Plan, formula: Node) -> Iterator[Values]:
    """A formula is asked for in general, so these are nudged off the cell and off any fixed numbers."""
    givens = plan.scenario.givens
    free = [quantity.entry_names for name, quantity in plan.model.items() if _may_be_nudged(plan, name)]
    for drawn in islice(draws(givens, set(givens), "formulas"), _MOST_DRAWS):
        with suppress(ExgenError):
            point = precisely(run, plan.model.lines([name for entries in free for name in entries]), drawn)
            _values(plan, formula, [point])  # raises where there is no value
            for entries in free:
                nudged = point | {
                    name: point[name] + _NUDGE * (1 + below(_MOST_NUDGES, name)) for name in entries
                }
                with suppress(ExgenError):
                    _values(plan, formula, [nudged])
                    point = nudged
            yield point


def _may_be_nudged(plan: Plan, name: str) -> bool:
    """Labels, classes and shares of 1 are left as they are, since a formula may rely on what they are."""
    given = plan.scenario.givens.get(name)
    is_label_or_shares = given is not None and (given.rows_sum_to_one() or len(given.choices) == 2)
    return plan.model[name].role == "given" and not is_label_or_shares
