"""Whether students who get different numbers also get different answers."""

from collections import Counter
from collections.abc import Iterable, Sequence

from exgen.variant.answer import Answer
from exgen.variant.variant import Variant

_MOST_ALIKE = 3 / 4  # well above the half that share an answer with two possible values
_MOST_ZEROS = 1 / 4


def answers_by_part(variants: Iterable[Variant]) -> dict[int, list[Answer]]:
    """The answers to each numeric part, by its position."""
    parts: dict[int, list[Answer]] = {}
    for answer in (
        answer for variant in variants for answer in variant.answers if answer.part.worked_entries
    ):
        parts.setdefault(answer.part.position, []).append(answer)
    return parts


def commonest_share(answers: Sequence[Answer]) -> float:
    return max(Counter(tuple(answer.key) for answer in answers).values()) / len(answers)


def is_shared(answers: Sequence[Answer]) -> bool:
    """Whether copying a neighbour's answer usually earns the marks, or writing 0 often does."""
    # A class that is numbered 0 is an answer like any other.
    zeros = sum(not any(answer.key) and bool(answer.part.amounts) for answer in answers)
    return commonest_share(answers) > _MOST_ALIKE or zeros > _MOST_ZEROS * len(answers)
