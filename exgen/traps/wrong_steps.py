"""Ways for one step of a solution to go wrong, each as a variant that is carried on correctly from there."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from msgspec import Struct

from exgen.document import Math, Text
from exgen.errors import ExgenError
from exgen.formula.branches import smooth
from exgen.formula.evaluate import Line, Values, make_line, run
from exgen.formula.naming import gradient_name
from exgen.formula.numbers import exact_places, precisely
from exgen.formula.operations.record import BranchKind
from exgen.formula.operations.registry import branch_kind
from exgen.formula.tree import Node, names, number, times, walk
from exgen.memo import memoised
from exgen.narrate import placeholders
from exgen.narrate.steps.outline import outline
from exgen.narrate.steps.sections import Section, Work
from exgen.plan.parts import PlannedPart
from exgen.plan.patched_model import PatchedModel
from exgen.plan.plan import Plan
from exgen.traps.formula_mistakes import formula_mistakes, rescalings
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer, make_answer
from exgen.variant.exact_working import exact_working
from exgen.variant.rounded_working import rounded_working
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words

_MOST_MISCALCULATIONS = 24  # of one line, since each that is tried solves the question again
_MISDERIVATIONS_OF_A_KIND = 2  # fewer still, since each builds the model again
_FEW_ENTRIES = 3  # of a longer array, only one entry is sure to be worked in full
_NOTICEABLE = 50  # a result that is out by less than one part in this many would pass for rounding
_SHORT_PLACES = 6  # a student would round a longer answer, however exact


class StepAddress(Struct, frozen=True):
    position: int  # of the part
    section: int  # in its outline


class WrongStep(Struct, frozen=True):
    variant: Variant
    explanation: Sentence | Text
    mistake: str | None = None  # its name, if it has one
    miswritten: Line | None = None  # a line whose numbers are put in wrongly


def wrong_steps(
    variant: Variant, at: StepAddress, hidden: Container[str], rng: SeededRandom, words: Words
) -> Iterator[WrongStep]:
    """Named mistakes that are made in this step alone, then mistakes in its arithmetic or its algebra.

    The results of the `hidden` lines are not printed.
    """
    plan = variant.plan
    sections = outline(plan)[at.position]
    for mistake in rng.shuffled(plan.mistakes):
        if mistake.part_positions and (wrong := _straying_at(variant, mistake.patched, at)):
            prose = mistake.says.get(at.position) or next(iter(mistake.says.values()))
            yield WrongStep(wrong, placeholders.sentence(variant, prose, words), mistake.name)
    works = rng.shuffled(sections[at.section].works)
    for work in works:
        for entry in rng.shuffled(_worked_in_sight(variant, work, hidden)):
            yield from _miscalculated(variant, entry, entry in hidden, rng)
    for work in works:
        for patched, explanation in rng.shuffled(_misderived(plan, work.quantity.name) if work.forms else []):
            if wrong := _straying_at(variant, patched, at):
                yield WrongStep(wrong, explanation)
    if at.section == len(sections) - 1 and not works:
        for wrong, explanation in plan.parts[at.position].wrong_conclusions(variant, rng):
            yield WrongStep(wrong, explanation)


def _solved(variant: Variant, plan: Plan, values: Values, lines: list[Line]) -> Variant:
    """`plan` has the formulas that are printed, and `lines` those that are really used."""
    answers = [_answer(part, values, right) for part, right in zip(plan.parts, variant.answers, strict=True)]
    names = {line.name for line in plan.exact_lines}
    exact = exact_working(plan, [line for line in lines if line.name in names], values)
    working = rounded_working(exact, lines, answers, least_guard=variant.working.guard)
    return replace(variant, plan=plan, values=values, answers=answers, working=working)


def _answer(part: PlannedPart, values: Values, right: Answer) -> Answer:
    """Where the right answer needs no rounding, a short wrong one is not rounded either."""
    unusual = right.places != make_answer(part, right.exact).places  # as for a tiny step
    exact = [values[name] for name in part.entry_names]
    answer = replace(
        make_answer(part, exact, right.asked_places if unusual else None), expression=right.expression
    )
    places = [exact_places(value) for value in answer.exact]
    is_short = all(count is not None and count <= _SHORT_PLACES for count in places)
    if right.key != right.exact or part.ask.figures or not is_short:
        return answer
    most = max([*answer.places, *filter(None, places)], default=0)
    return replace(answer, key=answer.exact, places=[most] * len(places))


def _worked_in_sight(variant: Variant, work: Work, hidden: Container[str]) -> list[str]:
    """The entries whose arithmetic a student could check."""
    if work.quantity.role == "shift":
        return []
    lines, values = variant.plan.correct_lines, variant.values
    entries = [entry for entry in work.entries if _takes_arithmetic(lines[entry].formula, values)]
    if len(entries) > _FEW_ENTRIES and not work.tabular:
        return [entry for entry in entries if values[entry] or entry in hidden][:1]
    return entries


def _takes_arithmetic(formula: Node, values: Values) -> bool:
    """Nobody would write β = 2 = 20."""
    if branch_kind(formula) is BranchKind.KINK:  # people do choose the wrong side
        return True
    taken = precisely(smooth, formula, values)
    return bool(names(taken)) and not all(node.is_name or node.is_negation for node in walk(taken))


def _miscalculated(variant: Variant, entry: str, is_hidden: bool, rng: SeededRandom) -> Iterator[WrongStep]:
    """The right formula and numbers, with a wrong result. If that is hidden, the numbers are put in wrongly."""
    plan, values = variant.plan, variant.values
    line, symbol = plan.correct_lines[entry], Math(plan.printer.entry(entry))
    has_signs = any(node.is_negation for node in walk(line.formula)) or any(
        values[used] < 0 for used in line.inputs
    )
    mistakes = rng.shuffled(list(islice(formula_mistakes(line.formula, plan.printer), _MOST_MISCALCULATIONS)))
    if is_hidden:
        mistakes += rescalings(line.formula)
    else:
        if has_signs and line.formula.is_product:
            mistakes.append(next(rescalings(line.formula)))  # the wrong sign
        mistakes.append((times(number(10), line.formula), Sentence("formula_mistakes.decimal_point")))
    id = "find_the_error.miswritten" if is_hidden else "find_the_error.miscalculated"
    for formula, how in mistakes:
        with suppress(ExgenError):
            wrong = make_line(entry, formula)
            value = precisely(wrong.compute, values)
            is_noticeable = abs(value - values[entry]) * _NOTICEABLE > abs(values[entry])
            if is_noticeable and (value >= 0 or has_signs):  # nobody gets a minus from nowhere
                lines = [wrong if other.name == entry else other for other in plan.working]
                solved = _solved(variant, plan, precisely(run, lines, values), lines)
                explanation = Sentence(id, symbol=symbol, explanation=how)
                yield WrongStep(solved, explanation, miswritten=wrong if is_hidden else None)


@memoised
def _misderived(plan: Plan, name: str) -> list[tuple[PatchedModel, Sentence]]:
    """Models in which one derivative has a wrong formula."""
    quantity, found = plan.model[name], []
    if not quantity.formula or quantity.role not in ("local", "gradient"):
        return []
    symbol = Math(plan.printer(quantity.node))
    mistakes = [
        *islice(formula_mistakes(quantity.formula, plan.printer), _MISDERIVATIONS_OF_A_KIND),
        *islice(rescalings(quantity.formula), _MISDERIVATIONS_OF_A_KIND),
    ]
    for formula, how in mistakes:

        def change(_: Node, formula: Node = formula) -> Node:
            return formula

        with suppress(ExgenError):
            patched = plan.patched(edits={name: change})
            found.append((patched, Sentence("find_the_error.misderived", symbol=symbol, explanation=how)))
    return found


def _straying_at(variant: Variant, patched: PatchedModel, at: StepAddress) -> Variant | None:
    """The variant of a student who works with this model, if that is wrong in just this step."""
    plan, strays_at = _followed(variant.plan, patched) or (None, None)
    if plan and strays_at == at:
        with suppress(ExgenError):
            return _solved(variant, plan, patched(variant.values), plan.working)
    return None


@memoised
def _followed(plan: Plan, patched: PatchedModel) -> tuple[Plan, StepAddress] | None:
    """The plan that this student follows, and the step where it strays, if that is just one step."""
    changed = [*patched.changes, *patched.edits]
    has_same_shapes = [part.shape for part in patched.parts] == [part.shape for part in plan.parts]
    if len(changed) != 1 or not has_same_shapes or _is_worked_twice(plan, changed[0]):
        return None
    try:
        wrong = plan.with_mistake(patched)
    except ExgenError:
        return None
    for part_position, (sections, right_sections) in enumerate(
        zip(outline(wrong), outline(plan), strict=True)
    ):
        for position, (section, right) in enumerate(zip(sections, right_sections, strict=False)):
            if _algebra(section) != _algebra(right):
                return (
                    (wrong, StepAddress(part_position, position))
                    if _writes(wrong, section, changed[0])
                    else None
                )
    return None


def _is_worked_twice(plan: Plan, name: str) -> bool:
    """Whether the solution also works this formula of the author's under other givens."""
    shown = (work.quantity for part in outline(plan) for section in part for work in section.works)
    return any(
        other.origin.text == name and other.role == "formula" and other.name != name for other in shown
    )


def _algebra(section: Section) -> list[object]:
    return [
        (item.left, item.forms, item.quantity.formula) if isinstance(item, Work) else item
        for item in section.items
    ]


def _writes(plan: Plan, section: Section, changed: str) -> bool:
    """Whether the changed formula is written in this step. Between arrays, a link is part of a gradient."""
    shown = [work.quantity.name for work in section.works]
    gradients = [plan.gradients[name] for name in shown if name in plan.gradients]
    links = [gradient_name(link.consumer, gradient.by) for gradient in gradients for link in gradient.links]
    return changed in shown or (changed in links and changed not in plan.model)
