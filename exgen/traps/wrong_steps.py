"""Ways for one step of a solution to go wrong, each as a variant that is carried on correctly from there."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from exgen.document import Math, Text
from exgen.errors import ExgenError
from exgen.formula.branches import smooth
from exgen.formula.evaluate import Line, Values, make_line, run
from exgen.formula.naming import gradient_name
from exgen.formula.numbers import exact_places, precisely
from exgen.formula.shapes import times
from exgen.formula.tree import Node, contains, names, number, walk
from exgen.memo import memoised
from exgen.narrate import placeholders
from exgen.narrate.outline import outline
from exgen.narrate.sections import Section, Work
from exgen.plan.parts import Part
from exgen.plan.patched_model import PatchedModel
from exgen.plan.plan import Plan
from exgen.plan.quantity import Quantity
from exgen.traps.posed_part import SeededRandom
from exgen.traps.variations import rescalings, variations
from exgen.variant.answer import Answer, make_answer
from exgen.variant.exact_working import exact_working
from exgen.variant.rounded_working import rounded_working
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words

_MOST_TRIES = 6  # of each kind, in one step


class Flaw(NamedTuple):
    variant: Variant
    says: Text
    mistake: str | None = None
    miswritten: Line | None = None  # a line whose numbers are put in wrongly


def flaws(
    variant: Variant, place: int, section: Section, hidden: Container[str], rng: SeededRandom, words: Words
) -> Iterator[Flaw]:
    """Named mistakes that are made in this step alone, then slips in its arithmetic or its algebra.

    The results of the `hidden` lines are not printed.
    """
    plan = variant.plan
    at = (place, next(i for i, other in enumerate(outline(plan)[place]) if other is section))
    for mistake in rng.shuffled(plan.mistakes):
        if mistake.places and (found := _rerouted(plan, mistake.patched)) and found[1] == at:
            with suppress(ExgenError):
                wrong = _solved(variant, found[0], mistake.patched(variant.values), found[0].working)
                prose = mistake.says.get(place) or next(iter(mistake.says.values()))
                yield Flaw(wrong, placeholders.sentence(variant, prose, words), mistake.name)
    works = rng.shuffled([item for item in section.items if isinstance(item, Work)])
    for work in works:
        yield from _miscalculated(variant, work, hidden, rng, words)
    for work in works:
        for patched, says in rng.shuffled(
            _misderived(plan, work.quantity.name, words) if work.sides[1:] else []
        ):
            if (found := _rerouted(plan, patched)) and found[1] == at:
                with suppress(ExgenError):
                    yield Flaw(_solved(variant, found[0], patched(variant.values), found[0].working), says)
    if section is outline(plan)[place][-1] and not works:
        for wrong, sentence in plan.parts[place].wrong_conclusions(variant, rng):
            yield Flaw(wrong, sentence.text(words))


def _solved(variant: Variant, plan: Plan, values: Values, lines: list[Line]) -> Variant:
    """`plan` has the formulas that are printed, and `lines` those that are really used."""
    answers = [_answer(part, values, right) for part, right in zip(plan.parts, variant.answers, strict=True)]
    keys = {line.key for line in plan.exact_lines}
    exact = exact_working(plan, [line for line in lines if line.key in keys], values)
    working = rounded_working(exact, lines, answers, least_guard=variant.working.guard)
    return replace(variant, plan=plan, values=values, answers=answers, working=working)


def _answer(part: Part, values: Values, right: Answer) -> Answer:
    """Where the right answer needs no rounding, a short wrong one is not rounded either."""
    unusual = right.places != make_answer(part, right.exact).places  # as for a tiny step
    exact = [values[key] for key in part.keys]
    answer = replace(
        make_answer(part, exact, right.asked_places if unusual else None), expression=right.expression
    )
    places = [exact_places(value) for value in answer.exact]
    if right.key != right.exact or part.ask.figures or any(count is None or count > 6 for count in places):
        return answer
    most = max([*answer.places, *filter(None, places)], default=0)
    return replace(answer, key=answer.exact, places=[most] * len(places))


def _miscalculated(
    variant: Variant, work: Work, hidden: Container[str], rng: SeededRandom, words: Words
) -> Iterator[Flaw]:
    """The right formula and numbers, with the result of a slip. If that is hidden, the numbers show the slip."""
    plan, values = variant.plan, variant.values
    keys = [
        key
        for key in work.keys
        if _takes_arithmetic(plan.correct_lines[key].formula, values) and work.quantity.role != "shift"
    ]
    if len(keys) > 3 and not work.tabular:  # only one entry is worked in full
        keys = [key for key in keys if values[key] or key in hidden][:1]
    for key in rng.shuffled(keys):
        line = plan.correct_lines[key]
        slips = rng.shuffled(list(islice(variations(line.formula, plan.printer), 4 * _MOST_TRIES)))
        signed = contains(line.formula, ["neg"]) or any(values[used] < 0 for used in line.inputs)
        if key in hidden:
            slips += rescalings(line.formula)
        else:
            slips += islice(rescalings(line.formula), int(signed and line.formula.op == "mul"))
            slips.append((times(number(10), line.formula), Sentence("formula_mistakes.decimal_point")))
        for formula, says in slips:
            with suppress(ExgenError):
                wrong = make_line(key, formula)
                value = precisely(wrong.compute, values)
                if abs(value - values[key]) * 50 <= abs(values[key]) or (value < 0 and not signed):
                    continue
                lines = [wrong if other.key == key else other for other in plan.working]
                solved = _solved(variant, plan, precisely(run, lines, values), lines)
                symbol = Math(plan.printer.key(key))
                if key not in hidden:
                    yield Flaw(solved, ("The value of ", symbol, " is miscalculated. ", *says.text(words)))
                else:
                    lead = ("The numbers are put into the formula for ", symbol, " wrongly. ")
                    yield Flaw(solved, (*lead, *says.text(words)), miswritten=wrong)


def _takes_arithmetic(formula: Node, values: Values) -> bool:
    """Nobody would write β = 2 = 20."""
    if formula.op in ("relu", "abs", "max", "min"):  # choosing the wrong side is a slip that people make
        return True
    taken = precisely(smooth, formula, values)
    return bool(names(taken)) and any(node.op not in ("name", "neg") for node in walk(taken))


@memoised
def _misderived(plan: Plan, name: str, words: Words) -> list[tuple[PatchedModel, Text]]:
    quantity, found = plan.model[name], []
    if quantity.formula and quantity.role in ("local", "gradient"):
        lead = ("The formula for ", Math(plan.printer(quantity.node)), " is wrong. ")
        slips = [
            *islice(variations(quantity.formula, plan.printer), 2),
            *islice(rescalings(quantity.formula), 2),
        ]
        for formula, says in slips:

            def change(_: Node, formula: Node = formula) -> Node:
                return formula

            with suppress(ExgenError):
                found.append(
                    (
                        plan.patched(edits={name: change}),
                        (*lead, *says.text(words)),
                    )
                )
    return found


@memoised
def _rerouted(plan: Plan, patched: PatchedModel) -> tuple[Plan, tuple[int, int]] | None:
    """The plan that this student follows, with the part and step where it strays, if that is just one step."""
    target, *more = [*patched.changes, *patched.edits] or [""]
    elsewhere = any(
        q.origin.text == target and q.role == "formula" and q.name != target for q in _shown(plan)
    )
    if more or elsewhere or [part.shape for part in patched.parts] != [part.shape for part in plan.parts]:
        return None
    try:
        wrong = plan.with_mistake(patched)
    except ExgenError:
        return None
    for place, (mine, right) in enumerate(zip(outline(wrong), outline(plan), strict=True)):
        for index, (section, other) in enumerate(zip(mine, right, strict=False)):
            if _algebra(section) != _algebra(other):
                return (wrong, (place, index)) if _holds(wrong, section, target) else None
    return None


def _shown(plan: Plan) -> Iterator[Quantity]:
    for sections in outline(plan):
        yield from (item.quantity for s in sections for item in s.items if isinstance(item, Work))


def _algebra(section: Section) -> list[object]:
    return [(item.sides, item.quantity.formula) if isinstance(item, Work) else item for item in section.items]


def _holds(plan: Plan, section: Section, target: str) -> bool:
    """Whether the changed formula is written in this step. Between arrays, a link is part of a gradient."""
    gradients = plan.gradients
    shown = [item.quantity.name for item in section.items if isinstance(item, Work)]
    links = [gradient_name(link.consumer, g.by) for g in map(gradients.get, shown) if g for link in g.links]
    return target in shown or (target in links and target not in plan.model)
