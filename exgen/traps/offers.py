"""Possible answers to a part, which become its options, or claims about it."""

from collections.abc import Sequence
from typing import NamedTuple

from exgen.document import Text, joined
from exgen.formula.dimensions import nest
from exgen.narrate import placeholders
from exgen.narrate.data import Data
from exgen.plan.mistakes import PlannedMistake
from exgen.scheme import IsAnswer
from exgen.variant.variant import Variant
from exgen.words import Words


class Offer(NamedTuple):
    """A possible answer, as the page and the JSON have it."""

    tex: str
    data: Data  # its entry in each of the answer's lists of options
    asserts: IsAnswer
    feedback: Text
    mistakes: tuple[str, ...]


def make_offer(
    variant: Variant,
    position: int,
    tex: str,
    asserts: IsAnswer,
    mistakes: Sequence[PlannedMistake],
    words: Words,
) -> Offer:
    names = tuple(mistake.name for mistake in mistakes)
    value = asserts.formula or nest(list(asserts.value), variant.plan.parts[position].shape)
    data = {"options": value, "option_mistakes": list(names)}
    return Offer(tex, data, asserts, explained(variant, position, mistakes, words), names)


def explained(variant: Variant, position: int, mistakes: Sequence[PlannedMistake], words: Words) -> Text:
    """The feedback on an option that these mistakes, made together, lead to."""
    explanations = joined(
        placeholders.sentence(variant, mistake.says[position], words) for mistake in mistakes
    )
    if len(mistakes) > 1:
        return words.text("feedback.two_mistakes", explanations=explanations)
    return explanations
