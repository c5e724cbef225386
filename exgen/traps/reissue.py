"""A question that a paper has already printed, set again with the same numbers after it was edited.

Options, claims and printed working depend on the mistakes and the model, so a fresh pose may choose others.
"""

from collections.abc import Collection
from typing import NamedTuple

from msgspec import structs

from exgen.document import PartSolution, joined
from exgen.narrate.solution import Posed
from exgen.scheme import ByHand
from exgen.traps.forms import FORMS
from exgen.traps.forms.form import EditedQuestion, Form
from exgen.traps.posed_part import PosedPart, posed_parts_of, with_posed_parts
from exgen.variant.variant import Variant
from exgen.words import Words


class Corrected(NamedTuple):
    """A part to be marked by hand keeps its last key in `posed`, in case the edit is undone."""

    posed: Posed
    # For those parts, by position: the corrected solution, without the form.
    stand_ins: dict[int, PartSolution]


def reprinted(variant: Variant, fresh: Posed, printed: Posed, same_wording: bool, words: Words) -> Posed:
    """The question for a new paper. It keeps what was printed wherever that is still right and up to date."""
    if len(fresh.scheme) != len(printed.scheme):
        return fresh
    edit = EditedQuestion(variant, _values(fresh) == _values(printed), words)
    pairs = zip(posed_parts_of(fresh), posed_parts_of(printed), strict=True)
    return with_posed_parts(fresh, [_reprinted(edit, new, old, same_wording) for new, old in pairs])


def _reprinted(edit: EditedQuestion, fresh: PosedPart, printed: PosedPart, same_wording: bool) -> PosedPart:
    is_same_part = (fresh.scheme.form, fresh.part.label) == (printed.scheme.form, printed.part.label)
    # Without the JSON of its form, as from a record of format 1, a part cannot be printed again.
    if not is_same_part or not printed.data:
        return fresh
    kept = _printed_form(edit, fresh, printed).to_reprint(fresh, printed, same_wording)
    if kept and (keyed := _with_key(edit, fresh, kept)):
        return _worth(keyed, fresh.scheme.points)
    return fresh


def corrected(
    variant: Variant, fresh: Posed, printed: Posed, in_doubt: Collection[int], words: Words
) -> Corrected:
    """The printed question with the key that it has now. `fresh` has the same parts, in the same forms.

    The asks at the places `in_doubt` may no longer be the ones that were printed.
    """
    edit = EditedQuestion(variant, _values(fresh) == _values(printed), words)
    parts, stand_ins = [], {}
    for position, (new, old) in enumerate(zip(posed_parts_of(fresh), posed_parts_of(printed), strict=True)):
        is_doubtful = any(answer.position in in_doubt for answer in new.scheme.answers)
        is_reworded = is_doubtful and new.scheme.values != old.scheme.values
        if is_reworded or not (keyed := _with_key(edit, new, old)):
            why = ByHand.REWORDED if is_reworded else _printed_form(edit, new, old).why_by_hand
            keyed = old._replace(scheme=structs.replace(old.scheme, by_hand=why))
            stand_ins[position] = _stand_in(edit, new, old)
        parts.append(_worth(keyed._replace(part=old.part), new.scheme.points))
    return Corrected(with_posed_parts(structs.replace(fresh, problem=printed.problem), parts), stand_ins)


def _printed_form(edit: EditedQuestion, fresh: PosedPart, printed: PosedPart) -> Form:
    """The part's own version of that form, if it can still take it."""
    form = edit.variant.plan.parts[fresh.position].form(printed.scheme.form)
    return form if form.name == printed.scheme.form else FORMS[printed.scheme.form]


def _with_key(edit: EditedQuestion, fresh: PosedPart, printed: PosedPart) -> PosedPart | None:
    """The printed part with its key, or None if no key fits it."""
    if structs.replace(printed.part, points=fresh.part.points) == fresh.part:
        return fresh
    return _printed_form(edit, fresh, printed).judge_again(edit, fresh, printed)


def _stand_in(edit: EditedQuestion, fresh: PosedPart, printed: PosedPart) -> PartSolution:
    solutions = [edit.open_parts[answer.position].solution for answer in fresh.scheme.answers]
    return PartSolution(
        printed.part.label,
        tuple(block for solution in solutions for block in solution.blocks),
        joined((solution.answer for solution in solutions if solution.answer), "; "),
        joined(solution.accept for solution in solutions if solution.accept),
        feedback=_printed_form(edit, fresh, printed).feedback_by_hand(edit, fresh, printed),
    )


def _values(posed: Posed) -> list[object]:
    return [value for part in posed.scheme for value in part.values]


def _worth(posed_part: PosedPart, points: float) -> PosedPart:
    return posed_part._replace(
        part=structs.replace(posed_part.part, points=points),
        scheme=structs.replace(posed_part.scheme, points=points),
    )
