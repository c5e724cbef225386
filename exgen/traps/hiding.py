"""Which values a printed working must hide, so that it gives away no other part's answer.

Hiding the answer itself is not enough, since 1.5 − 0.1 · [g] = 1.42 gives g. So whatever is computed from a
hidden value is hidden too, and so on to the end of the part.
"""

from collections.abc import Iterable, Sequence

from exgen.formula.tree import name, owner
from exgen.narrate.steps.lines import AnyBox, PartBox, SymbolBox
from exgen.narrate.steps.outline import outline
from exgen.narrate.steps.writer import appearance
from exgen.plan.plan import Plan
from exgen.traps.blanks import Blanks, answer_appearance, is_shift
from exgen.traps.copies import with_copies
from exgen.variant.variant import Variant


def hidden_parts(variant: Variant, answered: Sequence[int], worked: Sequence[int]) -> Blanks:
    """Boxes for the answers to some parts, and for all the working of others. Each holds a symbol or a letter."""
    plan, blanks = variant.plan, Blanks()
    for position in reversed(answered):
        answer = variant.answers[position]
        for entry in answer.part.worked_entries:
            for copy in with_copies(variant, [entry]):
                is_opposite = variant.values[copy] * variant.values[entry] < 0
                blanks.values[copy] = _box(variant, entry, position, is_opposite)
        if formula := answer_appearance(variant, answer):
            blanks.formulas[formula] = PartBox(answer.part.label)
    for position in worked:
        for entry in _worked_in(plan, position):
            if plan.correct_lines[entry].inputs and not _is_idle(variant, entry):
                blanks.values[entry] = _box(variant, entry, position)
    return blanks


def consequences(variant: Variant, positions: Sequence[int], secrets: Iterable[str]) -> dict[str, AnyBox]:
    """Boxes for the values in these parts' working that are computed from the secrets, at any remove."""
    plan, hidden, boxes = variant.plan, set(secrets), {}
    homes = {entry: position for position in positions for entry in _worked_in(plan, position)}
    for line in plan.working:
        if line.name in homes and not _is_idle(variant, line.name) and not hidden.isdisjoint(line.inputs):
            hidden.add(line.name)
            boxes[line.name] = _box(variant, line.name, homes[line.name])
    return boxes


def _is_idle(variant: Variant, entry: str) -> bool:
    """A softmax's shift of 0 is not printed, and passes nothing on."""
    return is_shift(variant.plan, entry) and not variant.values[entry]


def _worked_in(plan: Plan, position: int) -> list[str]:
    return [entry for section in outline(plan)[position] for entry in section.entries]


def _box(variant: Variant, entry: str, position: int, negated: bool = False) -> AnyBox:
    if variant.plan.model[owner(entry)].symbol:
        return SymbolBox(appearance(variant, name(entry)), negated)
    return PartBox(variant.plan.parts[position].label, negated)
