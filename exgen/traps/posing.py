"""A variant with each of its parts in the form asked for."""

from collections.abc import Sequence

from msgspec import structs

from exgen.document import Problem, Solution, joined
from exgen.english import counted
from exgen.errors import ExgenError, suggest
from exgen.narrate.data import Data, variant_data
from exgen.narrate.rules import rules_in_force
from exgen.narrate.solution import Posed, narrate, solution
from exgen.narrate.statement import problem
from exgen.narrate.steps.calculations import calculations
from exgen.plan.plan import Plan
from exgen.scheme import FORM_NAMES, FormName
from exgen.traps.forms import FORMS, OPEN
from exgen.traps.forms.form import Form, Posing
from exgen.traps.open_parts import open_parts
from exgen.traps.posed_part import with_posed_parts
from exgen.variant.variant import Variant
from exgen.words import BUILT_IN_WORDS, Words

# One form for every part, or one for each. None leaves it to the part's `as`.
FormsAsked = FormName | Sequence[FormName | None] | None


def pose(variant: Variant, form: FormsAsked = None, seed: str = "", words: Words = BUILT_IN_WORDS) -> Posed:
    """`seed` decides all that is random.

    The problem's parts, the solution's and the data's answers line up. All the "error" parts become one.
    """
    forms, narrated = forms_of(variant.plan, form), narrate(variant, words)
    parts = dict(enumerate(open_parts(variant, narrated, [form.name for form in forms])))
    if _are_all_open(forms):
        return structs.replace(narrated, scheme=tuple(part.scheme for part in parts.values()))
    posing = Posing(variant, forms, narrated.problem.statement, seed, words)
    parts = {position: forms[position].pose(posing, part) for position, part in parts.items()}
    for shared_form in FORMS.values():
        if posing.positions_in(shared_form):
            parts = shared_form.pose_together(posing, parts)
    asked = narrated.problem
    if not any(form.needs_precision for form in forms):
        asked = structs.replace(asked, closing=joined(rules_in_force(variant.plan, words)))
    return with_posed_parts(structs.replace(narrated, problem=asked), list(parts.values()))


def pose_data(
    variant: Variant, form: FormsAsked = None, seed: str = "", words: Words = BUILT_IN_WORDS
) -> Data:
    """The data of `pose`, without writing the page where the data does not depend on it."""
    if _are_all_open(forms_of(variant.plan, form)):
        return variant_data(variant)
    return pose(variant, form, seed, words).data


def pose_page(variant: Variant, form: FormsAsked, seed: str, words: Words) -> tuple[Problem, Solution]:
    """What `pose` prints, without the data and the mark scheme where the page does not depend on them."""
    if _are_all_open(forms_of(variant.plan, form)):
        return problem(variant, words), solution(variant, calculations(variant), words)
    posed = pose(variant, form, seed, words)
    return posed.problem, posed.solution


def _are_all_open(forms: Sequence[Form]) -> bool:
    return all(form is OPEN for form in forms)


def forms_of(plan: Plan, form: FormsAsked) -> list[Form]:
    """The form that each part takes."""
    names = [form] * len(plan.parts) if form is None or isinstance(form, str) else list(form)
    if len(names) != len(plan.parts):
        cause = f"{len(names)} forms are given for {counted(len(plan.parts), 'part')}"
        raise ExgenError(cause, "Give one form, or one for each part.", plan.file, "as")
    for name in names:
        if name not in (None, *FORMS):
            raise ExgenError(f"unknown form '{name}'", suggest(str(name), FORM_NAMES), field="as")
    return [part.form(name) for part, name in zip(plan.parts, names, strict=True)]
