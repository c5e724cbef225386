"""What a step does. Steps are grouped and compared by this, and never by the words of their titles."""

from msgspec import Struct

from exgen.plan.quantity import Origin


class StepKind(Struct, frozen=True):
    """A kind has two templates in the words file: its title, and its title within an iteration of a repeat."""

    title: str
    title_in_iteration: str


class StepHeading(Struct, frozen=True):
    kind: StepKind
    subject: str = ""  # what the step is about, where its title says: "learning rate", or "w"
    iteration: int | None = None
    continued: bool = False  # it carries on the step before, whose reason has closed it


def iteration_of(origin: Origin) -> int | None:
    return origin.step.number if origin.step else None


# Values. Within an iteration their title is only its number, unless the author has words for the value.
COMPUTE = StepKind("title.compute", "title.iteration.compute")
FORWARD_PASS = StepKind("title.forward_pass", "title.iteration.compute")
UPDATE = StepKind("title.update", "title.iteration.compute")
NAMED_VALUE = StepKind("title.named_value", "title.iteration.named_value")

# Gradients
CHAIN_RULE = StepKind("title.chain_rule", "title.iteration.chain_rule")
LOCAL_DERIVATIVES = StepKind("title.local_derivatives", "title.iteration.local_derivatives")
BACKWARD_PASS = StepKind("title.backward_pass", "title.iteration.backward_pass")
BACK_TO_NAMED = StepKind("title.back_to_named", "title.iteration.back_to_named")
REACH_NAMED = StepKind("title.reach_named", "title.iteration.reach_named")
REACH_LETTER = StepKind("title.reach_letter", "title.iteration.reach_letter")
MULTIPLY = StepKind("title.multiply", "title.iteration.multiply")
CANCEL = StepKind("title.cancel", "title.iteration.cancel")
SUM_OVER_PATHS = StepKind("title.sum_over_paths", "title.iteration.sum_over_paths")
DIFFERENTIATE = StepKind("title.differentiate", "title.iteration.differentiate")
PUT_IN_NUMBERS = StepKind("title.put_in_numbers", "title.iteration.put_in_numbers")
GRADIENT_AGAIN = StepKind("title.gradient_again", "title.iteration.gradient_again")

# The end of a part, which belongs to no iteration
CONCLUSION = StepKind("title.conclusion", "title.conclusion")
LIMIT = StepKind("title.limit", "title.limit")
