"""What a correction changed about a paper's key, in the terms that an instructor cares about."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from exgen.exam.record.issued import IssuedPaper, Marking
from exgen.scheme import PartScheme


class KeyChange(NamedTuple):
    question: str  # its id
    what: str


ANSWERS, POINTS = "the answers changed", "the points changed"


def _answers(part: PartScheme) -> object:
    return [option.right for option in part.options] or [answer.value for answer in part.answers]


def _ranges(part: PartScheme) -> object:
    return [] if part.options else [(answer.low, answer.high) for answer in part.answers]


def _credit(part: PartScheme) -> object:
    return [] if part.options or part.wrong_step else [answer.mistakes for answer in part.answers]


# New answers bring new ranges and mistakes with them, so only the first of these that differs is told.
_ASPECTS: dict[str, Callable[[PartScheme], object]] = {
    ANSWERS: _answers,
    "the mistakes that earn credit changed": _credit,
    "the accepted ranges changed": _ranges,
}


def key_changes(before: IssuedPaper, after: IssuedPaper) -> Iterator[KeyChange]:
    """Between two keys of one paper."""
    for question, old, new in zip(after.questions, before.markings, after.markings, strict=True):
        if question and old and new and old != new:
            yield from (KeyChange(question.identity.id, what) for what in _changed(old, new))


def _by_hand(marking: Marking) -> int:
    """How many of its parts are marked by hand."""
    return len(marking.scheme) if marking.outdated else len(marking.stand_ins)


def _changed(old: Marking, new: Marking) -> Iterator[str]:
    def differs(aspect: Callable[[PartScheme], object]) -> bool:
        return list(map(aspect, old.scheme)) != list(map(aspect, new.scheme))

    if (by_hand := _by_hand(new)) != (was_by_hand := _by_hand(old)):
        yield (
            "a printed part is now to be marked by hand"
            if by_hand > was_by_hand
            else "a part has a key again"
        )
    elif first := next((what for what, aspect in _ASPECTS.items() if differs(aspect)), None):
        yield first
    if differs(lambda part: part.points):
        yield POINTS
