"""The mark scheme of a part as it is asked in the open. Each other form adds to it."""

from collections.abc import Iterable

from exgen.document import Part, PartSolution
from exgen.formula.printed import Printed
from exgen.narrate.data import Data
from exgen.scheme import Entries, Expected, MistakenAnswer, PartScheme
from exgen.variant.answer import Answer


def entries(numbers: Iterable[Printed]) -> Entries:
    return tuple([number.text for number in numbers])


def part_scheme(answer: Answer, part: Part, solution: PartSolution, data: Data) -> PartScheme:
    return PartScheme(part.label, "open", part.points, (_expected(answer, solution, data),))


def _expected(answer: Answer, solution: PartSolution, data: Data) -> Expected:
    part = answer.part
    if part.kind == "concept":
        return Expected(part.place, part.kind)
    if not part.numeric:
        formula = data["value"] if part.kind == "limit" else data["formula"]
        return Expected(part.place, part.kind, part.shape, formula=formula)
    low, high = answer.accepted()
    mistakes = tuple(
        MistakenAnswer(slip.name, entries(answer.printed(answer.mistakes[slip.name])), slip.credit)
        for slip in solution.slips
    )
    key = entries(answer.printed())
    return Expected(part.place, part.kind, part.shape, key, entries(low), entries(high), "", mistakes)
