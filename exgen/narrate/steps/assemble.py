"""An outline's steps, with one variant's calculations in them."""

from collections.abc import Mapping

from exgen.narrate.steps.calculations import is_idle
from exgen.narrate.steps.chains import Chain
from exgen.narrate.steps.entries import WorkLines
from exgen.narrate.steps.lines import StepItem, WorkedStep
from exgen.narrate.steps.outline import outline
from exgen.narrate.steps.sections import Section, Work
from exgen.variant.variant import Variant
from exgen.words import Sentence

_SHIFTED, _STRUCK_OUT = Sentence("reason.shifted"), Sentence("reason.struck_out")


def worked_steps(variant: Variant, chains: Mapping[str, Chain]) -> list[list[WorkedStep]]:
    """Each part's steps. A section with nothing to show for these numbers has none."""
    parts = []
    for answer, sections in zip(variant.answers, outline(variant.plan), strict=True):
        steps = [_step(variant, chains, section, position) for position, section in enumerate(sections)]
        parts.append([step for step in steps if step.items] + answer.part.final_steps(variant, answer))
    return parts


def _step(variant: Variant, chains: Mapping[str, Chain], section: Section, position: int) -> WorkedStep:
    items: list[StepItem] = []
    works = []
    for item in section.items:
        if not isinstance(item, Work):
            items.append(item)
        elif not is_idle(variant, item):
            works.append(item)
            items += WorkLines(variant, chains, item).items()
    reason = section.reason or _reason_from_numbers(works, chains)
    return WorkedStep(section.heading, tuple(items), section.why, reason, position)


def _reason_from_numbers(works: list[Work], chains: Mapping[str, Chain]) -> Sentence | None:
    """Explains what happens only in some variants."""
    reason = None
    for work in works:
        if work.quantity.role == "shift":
            return _SHIFTED
        for entry in work.entries:
            if chains[entry].has_struck_terms:
                reason = _STRUCK_OUT
    return reason
