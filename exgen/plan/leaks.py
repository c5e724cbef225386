"""Telling whether a value on the student's paper is an answer, under its own name or spelt another way."""

from collections.abc import Iterable, Sequence

from exgen.formula.tree import Node
from exgen.plan.model import Model
from exgen.plan.parts import PlannedPart


def holds_an_answer(model: Model, parts: Sequence[PlannedPart], names: Iterable[str]) -> bool:
    """A given is no secret, even if a part asks for it."""
    if not (computed := list(filter(model.worked, names))):
        return False
    answers = [name for part in parts for name in part.entry_names if model.worked(name)]
    marks = _fingerprints(model, [*computed, *answers])
    return not {marks[name] for name in computed}.isdisjoint(marks[name] for name in answers)


def _fingerprints(model: Model, names: list[str]) -> dict[str, int]:
    """Equal for formulas that are the same once written out in the givens, in any order of terms."""
    marks: dict[str, int] = {}

    def mark(node: Node) -> int:
        if node.is_name:
            return marks.get(node.value, hash(node.value))
        parts = list(map(mark, node.args))
        if node.is_sum or node.is_product:
            parts.sort()
        return hash((node.op, repr((node.value, node.options)), *parts))

    for line in model.lines(names, model.worked):
        # Two values that are each just a number or a given are alike only by chance.
        is_plain = not line.formula.args and line.formula.value not in marks
        marks[line.name] = hash(line.name) if is_plain else mark(line.formula)
    return marks
