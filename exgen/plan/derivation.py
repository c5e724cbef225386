"""Deriving the formulas that parts ask for, while the model can still gain the names that they need."""

from exgen.plan.parts import PlannedPart
from exgen.plan.resolve import Resolver
from exgen.plan.spoilers import find_spoilers, is_typed_out, names_to_withhold
from exgen.plan.symbolic import Symbolic, symbolic_answer


class Deriver:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def derive(self, part: PlannedPart) -> Symbolic:
        return symbolic_answer(self._resolver, part)

    def derive_for_paper(self, part: PlannedPart) -> Symbolic | None:
        """None where the statement prints the formula, and only `--answer` or an exam asks for one.

        Where the author asks for it, it is left out of the displayed model, or else the question is refused.
        """
        derived = self.derive(part)
        spoilers = list(find_spoilers(self._resolver, part, derived))
        is_authors_choice = part.ask.answer or part.ask.in_terms_of
        if not is_authors_choice and (spoilers or is_typed_out(self._resolver, part)):
            return None
        return derived._replace(withheld=names_to_withhold(self._resolver, part, spoilers))
