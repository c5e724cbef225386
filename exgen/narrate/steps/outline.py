"""The order of a solution: which values each step of each part shows. It is the same for every variant."""

from msgspec import structs

from exgen.formula.naming import gradient_name
from exgen.formula.tree import names
from exgen.memo import memoised
from exgen.narrate.steps import calculus, kinds
from exgen.narrate.steps.backward import BackwardPass, gradient_path, is_worked_for
from exgen.narrate.steps.forward import forward_section
from exgen.narrate.steps.kinds import StepHeading
from exgen.narrate.steps.lines import WorkedLine, formula_sides
from exgen.narrate.steps.progress import WorkingProgress
from exgen.narrate.steps.sections import Section, Work, merged
from exgen.plan.parts import PlannedPart
from exgen.plan.plan import Plan


@memoised
def outline(plan: Plan) -> list[list[Section]]:
    """Each part's sections, one for each step."""
    progress = WorkingProgress(plan)
    return [_part_sections(progress, part) for part in plan.parts]


@memoised
def numeric_works(plan: Plan) -> list[Work]:
    """All the work that has arithmetic, in the solution's order."""
    return [work for part in outline(plan) for section in part for work in section.works if work.entries]


def _part_sections(progress: WorkingProgress, part: PlannedPart) -> list[Section]:
    plan = progress.plan
    progress.start(part)
    needed = _needed(progress, part)
    requests = [plan.requested_gradients[name] for name in needed if name in plan.requested_gradients]
    sections: list[Section] = []
    for name in needed:
        if served := [request for request in requests if is_worked_for(plan, name, request)]:
            # The longest path goes first, since it finds the gradients on its way too.
            longest = max(served, key=lambda request: len(gradient_path(plan, request)))
            found = gradient_path(plan, longest)
            requests = [other for other in requests if gradient_name(other.of, other.by) not in found]
            sections += BackwardPass(progress, longest).sections()
        if name in progress.pending:
            sections.append(forward_section(progress, plan.model[name]))
    if part.final_formulas:
        sections = _concluded(progress, part, sections)
    return merged(sections)


def _needed(progress: WorkingProgress, part: PlannedPart) -> list[str]:
    """The quantities behind a part, each after its inputs. For a number, only those with something new to show."""
    behind = progress.model.ancestors(part.quantities, lambda quantity: quantity.value_inputs)
    if not part.worked_entries:
        return behind
    return [
        name
        for name in behind
        if name in progress.pending or (name in part.quantities and name not in progress.derived)
    ]


def _concluded(progress: WorkingProgress, part: PlannedPart, sections: list[Section]) -> list[Section]:
    """End on the formula answer: in the same line, if the last one is about the same value."""
    plan = progress.plan
    left, *forms = calculus.conclusion(plan, part, progress.vocabulary.knows)
    last = sections[-1].items[-1] if sections and sections[-1].items else None
    if isinstance(last, Work) and not last.entries and calculus.look_alike(plan, last.left, left):
        _, *forms = calculus.distinct(plan, [last.left, *last.forms, *forms])
        items = (*sections[-1].items[:-1], structs.replace(last, forms=tuple(forms)))
        return [*sections[:-1], structs.replace(sections[-1], items=items)]
    items = (*progress.vocabulary.introduce(names(part.node)), WorkedLine(left, formula_sides(forms)))
    why = progress.explain([plan.model[part.quantities[0]]])
    return [*sections, Section(StepHeading(kinds.CONCLUSION), items, why)]
