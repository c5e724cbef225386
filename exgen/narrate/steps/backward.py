"""The sections that find one requested gradient, from the output back to the input."""

from msgspec import structs

from exgen.formula.naming import gradient_name
from exgen.formula.tree import ZERO, names, owner
from exgen.memo import memoised
from exgen.narrate.definitions import called
from exgen.narrate.steps import calculus, kinds, reasons
from exgen.narrate.steps.chain_rule import chain_rule
from exgen.narrate.steps.kinds import StepHeading, iteration_of
from exgen.narrate.steps.progress import WorkingProgress
from exgen.narrate.steps.sections import Section, SectionItem, Work
from exgen.plan.plan import Plan
from exgen.plan.quantity import Gradient


def gradient_path(plan: Plan, request: Gradient) -> list[str]:
    """The gradients on the way to a requested one, from the output back."""
    values = plan.model.between(request.by, request.of)[-2::-1] or [request.by]
    path = [gradient_name(request.of, value) for value in values]
    output = plan.model[request.of].formula
    if len(path) > 1 and output and output.is_index and path[0] not in _with_numbers(plan):
        return path[1:]  # that p₁ picks the first entry of p goes without saying
    return path


@memoised
def _with_numbers(plan: Plan) -> set[str]:
    return {owner(line.name) for line in plan.working}


def is_worked_for(plan: Plan, name: str, request: Gradient) -> bool:
    """Whether a quantity is a gradient on the request's path, or a local derivative or inner value of one."""
    model = plan.model
    return any(
        name in (step, *_local_derivatives(plan, step))
        or (name in model[step].value_inputs and model[name].origin == model[step].origin)
        for step in gradient_path(plan, request)
    )


def _local_derivatives(plan: Plan, gradient: str) -> list[str]:
    return [link.local for link in plan.gradients[gradient].links if link.local]


class BackwardPass:
    def __init__(self, progress: WorkingProgress, request: Gradient) -> None:
        self.progress, self.plan, self.model = progress, progress.plan, progress.model
        self.request, self.path = request, gradient_path(self.plan, request)
        self.iteration = iteration_of(self.model[request.of].origin)
        self.is_scalar = not any(self.model[step].shape for step in self.path)

    def sections(self) -> list[Section]:
        if self._repeats_an_iteration():
            return [self._again()]
        new_steps = [step for step in self.path if step not in self.progress.derived]
        is_long = len(new_steps) > 1
        forks = len(self.plan.gradients[self.path[-1]].links) > 1
        sections: list[Section | None] = []
        if is_long or (new_steps and forks and self.is_scalar):
            sections.append(self._chain_rule(new_steps[0]))
        if is_long and self.is_scalar:
            sections.append(self._local_derivatives(new_steps))
        sections += [self._step(step, is_last=step == self.path[-1]) for step in self.path]
        return [section for section in sections if section]

    def _repeats_an_iteration(self) -> bool:
        last = self.path[-1]
        return self.progress.is_explained(self.model[last]) and last not in self.progress.derived

    def _again(self) -> Section:
        """The whole path in one step, with no derivations."""
        heading = StepHeading(kinds.GRADIENT_AGAIN, iteration=self.iteration)
        items = [item for step in self.path for item in self._work(step, again=True)]
        return Section(heading, tuple(items), group=heading)

    def _work(self, step: str, again: bool = False) -> list[SectionItem]:
        quantities = [*_local_derivatives(self.plan, step), step]
        return [item for name in quantities for item in self.progress.work(name, again)]

    def _chain_rule(self, first_step: str) -> Section:
        heading = StepHeading(kinds.CHAIN_RULE, iteration=self.iteration)
        # The solution may not have had to compute the values on the way, so they may need defining.
        on_the_way = self.model.between(self.request.by, self.request.of)
        items = (
            *self.progress.vocabulary.introduce(on_the_way),
            *chain_rule(self.plan, self.request, self.progress.derived),
        )
        # Between arrays the chain is only a sentence, so the first derivative follows in the same step.
        is_enough = self.is_scalar and len(items) > 1
        if not is_enough and (first := self._step(first_step, is_last=False)):
            return structs.replace(first, heading=heading, items=items + first.items, group=None)
        return Section(heading, items)

    def _local_derivatives(self, steps: list[str]) -> Section | None:
        derivatives = []
        for step in steps:
            is_local = self.model[step].role == "local"
            derivatives += [step] if is_local else _local_derivatives(self.plan, step)
        why = self.progress.explain(self.model[name] for name in derivatives)
        items = tuple(item for name in derivatives for item in self.progress.work(name))
        heading = StepHeading(kinds.LOCAL_DERIVATIVES, iteration=self.iteration)
        return Section(heading, items, why) if items else None

    def _step(self, step: str, is_last: bool) -> Section | None:
        """One gradient of the path, if there is anything new to show."""
        gradient, is_new = self.plan.gradients[step], step not in self.progress.derived
        slopes = self._slopes(step) if is_new else []
        items = self._work(step)
        if not items:
            return None
        why = self.progress.explain(item.quantity for item in items if isinstance(item, Work))
        reason = reasons.gradient_reason(self.plan, gradient) if is_new and not why else None
        heading = self._heading(step, is_last) if is_new else StepHeading(kinds.PUT_IN_NUMBERS)
        stands_alone = bool(why or reason) or heading.kind == kinds.CANCEL
        return Section(
            structs.replace(heading, iteration=self.iteration),
            (*slopes, *items),
            why,
            reason,
            group=None if stands_alone else heading,  # so a group runs on from one iteration to the next
        )

    def _slopes(self, step: str) -> list[SectionItem]:
        """The local derivatives between arrays, after the definitions that they need."""
        gradient = self.plan.gradients[step]
        slopes = calculus.entrywise_slopes(self.plan, gradient)
        if not slopes:
            return []
        mentioned = [
            name for link in gradient.links for name in (link.consumer, step, *names(link.slope or ZERO))
        ]
        return [*self.progress.vocabulary.introduce(mentioned), *slopes]

    def _heading(self, step: str, is_last: bool) -> StepHeading:
        gradient = self.plan.gradients[step]
        if any(link.cancelled for link in gradient.links):
            return StepHeading(kinds.CANCEL)
        if len(gradient.links) > 1:
            return StepHeading(kinds.SUM_OVER_PATHS)
        if is_last and not gradient.links:
            return StepHeading(kinds.DIFFERENTIATE)
        if subject := called(self.plan, gradient.by):
            return StepHeading(kinds.REACH_NAMED if is_last else kinds.BACK_TO_NAMED, subject)
        if not is_last or self.model[step].shape:
            return StepHeading(kinds.BACKWARD_PASS)
        symbol = self.plan.symbol(gradient.by).whole
        # A title cannot hold maths, so it names only a symbol that is one plain letter.
        return StepHeading(kinds.REACH_LETTER, symbol) if len(symbol) == 1 else StepHeading(kinds.MULTIPLY)
