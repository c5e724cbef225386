"""A question that a paper has already printed, set again with the same numbers after it was edited.

Options, claims and printed working depend on the mistakes and the model, so a fresh pose may choose others.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from gmpy2 import mpq
from msgspec import structs

from exgen.document import PartSolution, joined
from exgen.narrate.solution import Posed, narrate
from exgen.scheme import ByHand, Gap, PartScheme
from exgen.traps.concepts import with_reason
from exgen.traps.judging import feedback, judged
from exgen.traps.posed_part import PosedPart
from exgen.traps.posing import open_pieces, posed_parts_of, with_posed_parts
from exgen.variant.variant import Variant
from exgen.words import Words

# What a form adds to a part's JSON, which a record keeps so that the part can be printed again.
FORM_DATA = ("options", "exact_options", "option_mistakes", "correct", "gaps", "error")


class Corrected(NamedTuple):
    """A part to be marked by hand keeps its last key in `posed`, in case the edit is undone."""

    posed: Posed
    stand_ins: dict[
        int, PartSolution
    ]  # for those parts, by position: the corrected solution, without the form


def reprinted(variant: Variant, fresh: Posed, printed: Posed, same_wording: bool, words: Words) -> Posed:
    """The question for a new paper. It keeps what was printed wherever that is still right and up to date."""
    if len(fresh.scheme) != len(printed.scheme):
        return fresh
    again = _Again(variant, fresh, printed, words)
    return with_posed_parts(fresh, [again.reprinted(new, old, same_wording) for new, old in again.pairs])


def corrected(
    variant: Variant, fresh: Posed, printed: Posed, in_doubt: Collection[int], words: Words
) -> Corrected:
    """The printed question with the key that it has now. `fresh` has the same parts, in the same forms.

    The asks at the places `in_doubt` may no longer be the ones that were printed.
    """
    again = _Again(variant, fresh, printed, words)
    posed_parts, stand_ins = [], {}
    for at, (new, old) in enumerate(again.pairs):
        is_doubtful = any(answer.place in in_doubt for answer in new.scheme.answers)
        is_reworded = is_doubtful and _values([new.scheme]) != _values([old.scheme])
        if is_reworded or not (posed_part := again.keyed(new, old)):
            misfit = ByHand.NO_OPTION if old.part.options else ByHand.OLD_WORKING
            why = ByHand.REWORDED if is_reworded else misfit
            posed_part = old._replace(scheme=structs.replace(old.scheme, by_hand=why))
            stand_ins[at] = again.stand_in(new, old)
        posed_parts.append(_worth(posed_part._replace(part=old.part), new.scheme.points))
    return Corrected(
        with_posed_parts(structs.replace(fresh, problem=printed.problem), posed_parts), stand_ins
    )


class _Again:
    def __init__(self, variant: Variant, fresh: Posed, printed: Posed, words: Words) -> None:
        self.variant, self.words = variant, words
        self.pairs = list(zip(posed_parts_of(fresh), posed_parts_of(printed), strict=True))
        self._same_answers = _values(fresh.scheme) == _values(printed.scheme)

    def reprinted(self, new: PosedPart, old: PosedPart, same_wording: bool) -> PosedPart:
        if new.scheme.form != old.scheme.form or new.part.label != old.part.label:
            return new
        # The author's options and those of a choice stand apart from the prompt, which may be reworded.
        with_new_prompt = old._replace(part=structs.replace(new.part, options=old.part.options))
        if self.variant.plan.parts[new.scheme.answers[0].place].ask.options:
            old, up_to_date = with_new_prompt, set(new.part.options) == set(old.part.options)
        elif new.scheme.form == "choice":
            old, up_to_date = with_new_prompt, new.part.options[new.solution.correct[0]] in old.part.options
        else:
            up_to_date = same_wording
        # Without the JSON of its form, as from a record of format 1, a part cannot be printed again.
        kept = self.keyed(new, old) if up_to_date and old.data else None
        return _worth(kept, new.scheme.points) if kept else new

    def keyed(self, new: PosedPart, old: PosedPart) -> PosedPart | None:
        """The printed part with its key, or None if no key fits it."""
        both_open = old.scheme.form == new.scheme.form == "open"
        if both_open or structs.replace(old.part, points=new.part.points) == new.part:
            return new
        if old.scheme.form == "open":
            return self._plain[new.scheme.answers[0].place]
        if old.part.options:
            return judged(self.variant, old, self._plain[new.scheme.answers[0].place], self.words)
        if not self._same_answers or not all(map(self._still_fills, old.scheme.gaps)):
            return None
        return PosedPart(
            old.part,
            structs.replace(old.solution, accept=new.solution.accept, slips=new.solution.slips),
            new.data | old.data,
            structs.replace(old.scheme, answers=new.scheme.answers, by_hand=""),
        )

    def _still_fills(self, gap: Gap) -> bool:
        value = self.variant.values.get(gap.line)
        return not gap.line or (value is not None and bool(mpq(gap.low) <= value <= mpq(gap.high)))

    @cached_property
    def _plain(self) -> list[PosedPart]:
        posed_parts = open_pieces(
            self.variant, narrate(self.variant, self.words), ["open"] * len(self.variant.answers)
        )
        return [with_reason(self.variant, posed_part, self.words) for posed_part in posed_parts]

    def stand_in(self, new: PosedPart, old: PosedPart) -> PartSolution:
        plain = [self._plain[answer.place] for answer in new.scheme.answers]
        mine = [posed_part.solution for posed_part in plain]
        return PartSolution(
            old.part.label,
            tuple(block for solution in mine for block in solution.blocks),
            joined((solution.answer for solution in mine if solution.answer), "; "),
            joined(solution.accept for solution in mine if solution.accept),
            feedback=feedback(self.variant, old, plain[0], self.words) if old.part.options else (),
        )


def _values(scheme: Sequence[PartScheme]) -> list[object]:
    return [answer.value for part in scheme for answer in part.answers]


def _worth(posed_part: PosedPart, points: float) -> PosedPart:
    return posed_part._replace(
        part=structs.replace(posed_part.part, points=points),
        scheme=structs.replace(posed_part.scheme, points=points),
    )
