"""Which of an exam's questions each printed question has become.

An id is not enough to tell, since files are renamed, swapped, and copied out of the bank to be mended.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.identity import QuestionIdentity
from exgen.exam.record.issued import IssuedQuestion
from exgen.question.load import Question
from exgen.question.schema import Overlay, QuestionFile


class Revision(NamedTuple):
    """A printed question, as the papers that have it know it."""

    identity: QuestionIdentity
    source: str  # the digest of its file


def revision_of(issued: IssuedQuestion) -> Revision:
    return Revision(issued.identity, issued.source)


class PrintedQuestion(NamedTuple):
    issued: IssuedQuestion  # on one of its papers
    question: Question  # as its file was
    is_recent: bool  # whether it is on anyone's latest paper


def match(
    printed: Mapping[Revision, PrintedQuestion], exam_questions: Sequence[ExamQuestion]
) -> dict[Revision, ExamQuestion]:
    """One to one, with the surest pairs first."""
    copies_before = Counter(_case(old.issued.identity) for old in printed.values() if old.is_recent)
    copies_now = Counter(_case(one.identity) for one in exam_questions)

    def sureness(pair: tuple[Revision, ExamQuestion]) -> tuple[int, ...]:
        old, exam_question = printed[pair[0]], pair[1]
        before, now = old.issued.identity, exam_question.identity
        return (
            old.is_recent,
            old.question.content == exam_question.question.content,
            _likeness(old.question.content, exam_question.question.content),
            before == now and copies_before[_case(before)] == copies_now[_case(now)],
            old.issued.recipe == exam_question.recipe and old.issued.field == exam_question.field,
            old.issued.recipe == exam_question.recipe,
            old.issued.field == exam_question.field,
            before == now,
        )

    pairs = [
        (revision, one) for revision, old in printed.items() for one in exam_questions if _may_be(old, one)
    ]
    found: dict[Revision, ExamQuestion] = {}
    for revision, exam_question in sorted(pairs, key=sureness, reverse=True):
        if revision not in found and exam_question not in found.values():
            found[revision] = exam_question
    return found


def _case(identity: QuestionIdentity) -> tuple[str, str | None]:
    return identity.id, identity.cell


def _may_be(old: PrintedQuestion, exam_question: ExamQuestion) -> bool:
    """An exam that chooses another cell means to have other numbers, so only a cell's name may change."""
    before, now = old.question.content, exam_question.question.content
    same_cell = renamed(old.issued.identity.cell, before.cells, now.cells) == exam_question.identity.cell
    return same_cell and (old.issued.identity.id == exam_question.question.id or are_alike(before, now))


def are_alike(before: QuestionFile, now: QuestionFile) -> bool:
    """Whether two files are plainly one question, before and after an edit."""
    if before.given.keys() != now.given.keys():
        return False
    shares_words = before.title == now.title != "" or before.text == now.text != ""
    same_words = (before.title, before.text) == (now.title, now.text)  # even if there are none
    same_outline = same_words and before.given == now.given and _finds(before) == _finds(now)
    return shares_words or (bool(before.given) and same_outline) or before == now


def _likeness(before: QuestionFile, now: QuestionFile) -> int:
    return sum(
        getattr(before, key) == getattr(now, key) for key in ("title", "text", "given", "model", "ask")
    )


def _finds(overlay: Overlay) -> list[str]:
    return [ask.find for ask in overlay.ask]


def renamed(name: str | None, before: Mapping[str, Overlay], now: Mapping[str, Overlay]) -> str | None:
    """The present name of a cell or setting. One that has gone may be a new one with the same formulas."""
    if name is None or name in now or name not in before:
        return name

    def formulas(overlay: Overlay) -> object:
        return overlay.model, overlay.given.keys(), overlay.pin.keys(), _finds(overlay)

    lost = [old for old in before if old not in now and formulas(before[old]) == formulas(before[name])]
    gained = [new for new in now if new not in before and formulas(now[new]) == formulas(before[name])]
    return dict(zip(lost, gained, strict=False)).get(name, name)
