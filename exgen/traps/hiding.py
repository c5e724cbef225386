"""Which values a printed working must hide, so that it gives away no other part's answer.

Hiding the answer itself is not enough, since 1.5 − 0.1 · [g] = 1.42 gives g. So whatever is computed from a
hidden value is hidden too, and so on to the end of the part.
"""

from collections.abc import Iterable, Sequence

from exgen.formula.tree import owner
from exgen.narrate.outline import outline
from exgen.narrate.sections import Work
from exgen.plan.plan import Plan
from exgen.traps.blanks import Blanks, box, is_shift, with_copies
from exgen.variant.variant import Variant


def hidden_parts(variant: Variant, answered: Sequence[int], worked: Sequence[int]) -> Blanks:
    """Boxes for the answers to some parts, and for all the working of others. Each holds a symbol or a letter."""
    plan, blanks = variant.plan, Blanks()
    for place in reversed(answered):
        answer = variant.answers[place]
        for key in answer.part.worked_entries:
            for copy in with_copies(variant, [key]):
                opposite = variant.values[copy] * variant.values[key] < 0
                blanks.values[copy] = box("-" * opposite + _label(plan, key, place))
        if formula := answer.part.answer_in_working(variant, answer):
            blanks.formulas[formula] = box(rf"\text{{({answer.part.label})}}")
    for place in worked:
        keys = (
            key
            for key in _worked_in(plan, place)
            if plan.correct_lines[key].inputs and not _is_idle(variant, key)
        )
        blanks.values |= {key: box(_label(plan, key, place)) for key in keys}
    return blanks


def consequences(variant: Variant, places: Sequence[int], secrets: Iterable[str]) -> dict[str, str]:
    """Boxes for the values in these parts' working that are computed from the secrets, at any remove."""
    plan, hidden, boxes = variant.plan, set(secrets), {}
    homes = {key: place for place in places for key in _worked_in(plan, place)}
    for line in plan.working:
        if line.key in homes and not _is_idle(variant, line.key) and not hidden.isdisjoint(line.inputs):
            hidden.add(line.key)
            boxes[line.key] = box(_label(plan, line.key, homes[line.key]))
    return boxes


def _is_idle(variant: Variant, key: str) -> bool:
    """A softmax's shift of 0 is not printed, and passes nothing on."""
    return is_shift(variant.plan, key) and not variant.values[key]


def _worked_in(plan: Plan, place: int) -> list[str]:
    items = (item for section in outline(plan)[place] for item in section.items)
    return [key for item in items if isinstance(item, Work) for key in item.keys]


def _label(plan: Plan, key: str, place: int) -> str:
    return (
        plan.printer.key(key) if plan.model[owner(key)].symbol else rf"\text{{({plan.parts[place].label})}}"
    )
