"""Working that a student may see: with no reasons, and with boxes in place of some values and formulas."""

from msgspec import Struct, field, structs

from exgen.formula.evaluate import Line
from exgen.formula.operations.registry import is_choice
from exgen.formula.tree import Node, name, names, number, owner, replace, walk
from exgen.memo import memoised
from exgen.narrate.steps.assemble import worked_steps
from exgen.narrate.steps.calculations import Calculation, calculations, worked_value
from exgen.narrate.steps.chains import Chain, chains
from exgen.narrate.steps.lines import (
    AnyBox,
    Appearance,
    EveryBranch,
    Side,
    SideKind,
    StepItem,
    SymbolBox,
    WorkedLine,
    WorkedStep,
)
from exgen.narrate.steps.outline import numeric_works
from exgen.narrate.steps.writer import appearance, without_repeats
from exgen.plan.plan import Plan
from exgen.traps.reading import has_derivatives
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant


class Blanks(Struct):
    """The box for each hidden entry, and for each hidden formula, wherever a side looks like it."""

    values: dict[str, AnyBox] = field(default_factory=dict)
    formulas: dict[Appearance, AnyBox] = field(default_factory=dict)


class MaskedWorking(Struct, frozen=True):
    parts: list[list[WorkedStep]]  # their lines have just the sides that are printed
    calculations: dict[str, Calculation]


def masked_working(variant: Variant, blanks: Blanks, miswritten: Line | None = None) -> MaskedWorking:
    """A `miswritten` line has its numbers put into another formula than its own."""
    worked = calculations(variant, blanks.values, miswritten)
    masked = {
        entry: _without_hidden_values(variant, entry, chain, blanks, miswritten)
        for entry, chain in chains(variant, worked).items()
    }
    for entry in _entries_of_hidden_formulas(variant, blanks) & masked.keys():
        masked[entry] = _result_alone(variant, masked[entry])
    parts = [
        [_masked_step(variant, step, blanks) for step in steps] for steps in worked_steps(variant, masked)
    ]
    return MaskedWorking(parts, worked)


def answer_appearance(variant: Variant, answer: Answer) -> Appearance | None:
    """How an answer looks in the working, if it stands there as a formula."""
    formula = answer.part.answer_in_working(answer)
    return None if formula is None else appearance(variant, formula)


def is_shift(plan: Plan, entry: str) -> bool:
    return plan.model[owner(entry)].role == "shift"


def _without_hidden_values(
    variant: Variant, entry: str, chain: Chain, blanks: Blanks, miswritten: Line | None
) -> Chain:
    """Neither a side that is just the hidden value, nor a branch or a reason that turns on one."""
    hidden = blanks.values.keys()
    if entry not in hidden:
        tested = [used for test in chain.tests for used in names(test.condition)]
        return chain if hidden.isdisjoint(tested) else structs.replace(chain, tests=())
    if not hidden.isdisjoint(_selectors(variant.plan, entry)):
        line = variant.plan.correct_lines[entry]
        written = miswritten if miswritten and miswritten.name == entry else line
        sides = (
            Side(SideKind.FORMULA, line.formula),
            Side(SideKind.SUBSTITUTION, _every_branch(variant, written, blanks)),
            Side(SideKind.RESULT, chain.result),
        )
        return structs.replace(chain, sides=sides, tests=(), branch=())
    secret = appearance(variant, worked_value(variant, entry))
    safe = tuple(side for side in chain.sides if appearance(variant, side.expression) != secret)
    return structs.replace(chain, sides=safe, tests=())


@memoised
def _selectors(plan: Plan, entry: str) -> list[str]:
    """The values that choose a line's branch or entry. Whether softmax shifts its logits tells nothing."""
    choices = filter(is_choice, walk(plan.correct_lines[entry].formula))
    selectors = [used for node in choices for used in names(node.args[0])]
    return [used for used in selectors if not is_shift(plan, used) and not is_shift(plan, entry)]


def _every_branch(variant: Variant, line: Line, blanks: Blanks) -> EveryBranch:
    """The line with its numbers put in, and with the choice of a branch left to the student."""
    working = variant.working
    numbers: dict[Node, Node] = {
        name(used): working.closed.get(used) or number(working.values[used])
        for used in line.inputs
        if used not in blanks.values
    }
    boxes = tuple((used, blanks.values[used]) for used in line.inputs if used in blanks.values)
    return EveryBranch(replace(line.formula, numbers), boxes)


def _entries_of_hidden_formulas(variant: Variant, blanks: Blanks) -> set[str]:
    if not blanks.formulas:  # as is usual, and then nothing need be typeset
        return set()
    works = [
        work
        for work in numeric_works(variant.plan)
        if any(appearance(variant, side) in blanks.formulas for side in (work.left, *work.forms))
    ]
    return {entry for work in works for entry in work.quantity.entry_names}


def _result_alone(variant: Variant, chain: Chain) -> Chain:
    """With its numbers put in, a hidden formula could still be read."""
    results = [appearance(variant, value) for value in (chain.result, chain.rounded) if value]
    sides = tuple(side for side in chain.sides if appearance(variant, side.expression) in results)
    return structs.replace(chain, sides=sides, tests=())


def _masked_step(variant: Variant, step: WorkedStep, blanks: Blanks) -> WorkedStep:
    items = [without_repeats(variant, item) if isinstance(item, WorkedLine) else item for item in step.items]
    # A step keeps its lines if none says anything, so that the steps are numbered as in the key.
    items = [item for item in items if not _only_repeats(variant, item)] or items
    if blanks.formulas:
        items = [_without_hidden_formula(variant, item, blanks) for item in items]
    return structs.replace(step, items=tuple(items), why=(), reason=None)


def _only_repeats(variant: Variant, item: StepItem) -> bool:
    """Such as δ = [δ]."""
    if not isinstance(item, WorkedLine) or len(item.sides) != 1:
        return False
    own_box = SymbolBox(appearance(variant, item.left))
    return appearance(variant, item.sides[0].expression) == appearance(variant, own_box)


def _without_hidden_formula(variant: Variant, item: StepItem, blanks: Blanks) -> StepItem:
    """The line keeps its last side, and the chain rule's bare product. Any other would lead to the formula."""
    if not isinstance(item, WorkedLine):
        return item
    for position, side in enumerate(item.sides):
        if box := blanks.formulas.get(appearance(variant, side.expression)):
            before, after = item.sides[:position], item.sides[position + 1 :]
            product = [first for first in before[:1] if has_derivatives(variant.plan, first.expression)]
            return structs.replace(item, sides=(*product, structs.replace(side, expression=box), *after[-1:]))
    return item
