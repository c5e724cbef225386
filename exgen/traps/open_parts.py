"""Each part as it is asked in the open, which is where every form starts."""

from collections.abc import Sequence

from msgspec import structs

from exgen.document import Paragraph
from exgen.narrate import placeholders
from exgen.narrate.solution import Posed
from exgen.question.prose import read_prose
from exgen.scheme import FormName, PartScheme
from exgen.traps.posed_part import PosedPart
from exgen.variant.variant import Variant
from exgen.words import Words


def open_parts(variant: Variant, narrated: Posed, forms: Sequence[FormName] | None = None) -> list[PosedPart]:
    """The JSON names the `forms` asked for, even where a part then stays open."""
    found = []
    for position, answer in enumerate(variant.answers):
        part, solution = narrated.problem.parts[position], narrated.solution.parts[position]
        data = narrated.data["answers"][position]
        expected = answer.part.expected(answer, solution.slips, data)
        scheme = PartScheme(part.label, "open", part.points, (expected,))
        found.append(PosedPart(part, solution, data | {"form": forms[position] if forms else "open"}, scheme))
    return found


def with_reason(variant: Variant, posed_part: PosedPart, words: Words) -> PosedPart:
    """The author's `why` stands in for a working, except in true or false, whose answer gives it."""
    ask = variant.plan.parts[posed_part.position].ask
    if not ask.why or isinstance(ask.key, bool):
        return posed_part
    why = placeholders.sentence(variant, read_prose(ask.why), words)
    blocks = (Paragraph(why),) if why else ()
    return posed_part._replace(solution=structs.replace(posed_part.solution, blocks=blocks))
