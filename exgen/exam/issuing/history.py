"""What earlier builds issued, under the exam's questions as they are now."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from exgen.errors import ExgenError
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.identity import QuestionIdentity
from exgen.exam.issuing.matching import PrintedQuestion, Revision, are_alike, match, renamed, revision_of
from exgen.exam.record.issued import Givens, IssuedQuestion
from exgen.exam.record.slots import RecordIndex
from exgen.exam.record.store import Record
from exgen.question.load import Question, load_question, parse_question


class EarlierQuestion(NamedTuple):
    """A question on a stored paper."""

    code: str
    position: int  # on that paper, from 0
    slot: int | None
    is_latest: bool  # whether that is its recipient's latest paper
    question: IssuedQuestion


class StoredPapers(NamedTuple):
    """A record's papers, as far as drawing needs them."""

    questions: list[EarlierQuestion]  # each recipient's latest first
    seeds: dict[int, str]  # by slot


def read_stored(record: Record, index: RecordIndex) -> StoredPapers:
    stored = StoredPapers([], {})
    for history in index.recipients.values():
        # A build that was killed may have listed a code and not stored its paper.
        for age, code in enumerate(filter(record.has, reversed(history.codes))):
            head = record.head(code)
            if head.slot is not None:
                stored.seeds.setdefault(head.slot, head.seed)
            stored.questions.extend(
                EarlierQuestion(code, at, head.slot, not age, question)
                for at, question in enumerate(head.questions)
                if question
            )
    return stored


@dataclass(frozen=True)
class CurrentQuestion:
    """A printed question as it is now. `exam_question` is None once the exam no longer has it in that cell."""

    recipe: str
    before: Question = field(compare=False)
    question: Question = field(compare=False)
    exam_question: ExamQuestion | None = field(compare=False, default=None)

    def updated(self, issued: IssuedQuestion) -> IssuedQuestion:
        """The printed question under its present names."""
        before, now = self.before.content, self.question.content
        setting = renamed(issued.setting, before.settings, now.settings)
        cell = renamed(issued.identity.cell, before.cells, now.cells)
        identity = (
            self.exam_question.identity
            if self.exam_question
            else QuestionIdentity(self.question.id, cell, issued.identity.occurrence)
        )
        use = self.exam_question.use if self.exam_question else issued.use
        return structs.replace(
            issued, identity=identity, setting=setting, use=use, source=self.question.digest
        )

    def differs_from(self, issued: IssuedQuestion) -> bool:
        return (
            self.recipe != issued.recipe
            or self.question.id != issued.identity.id
            or (self.exam_question is not None and self.exam_question.identity != issued.identity)
        )


class QuestionHistory(NamedTuple):
    """All that bears on the numbers of one of the exam's questions."""

    # The latest first. A record of format 1 may leave a slot unknown.
    by_slot: dict[int | None, list[EarlierQuestion]]
    # These three cover the question in every cell, and its copies.
    siblings: list[ExamQuestion]  # the question itself among them
    on_papers: list[Givens]
    practice: Sequence[Givens]


class ExamHistory:
    def __init__(
        self, exam: Path, index: RecordIndex, stored: StoredPapers, exam_questions: Sequence[ExamQuestion]
    ) -> None:
        self._record = Record(exam)
        self._folder = exam.parent
        self._index = index
        self._exam_questions = exam_questions
        self._by_revision: defaultdict[Revision, list[EarlierQuestion]] = defaultdict(list)
        for earlier in stored.questions:
            self._by_revision[revision_of(earlier.question)].append(earlier)
        self._printed = {
            revision: PrintedQuestion(
                copies[0].question, self._file(revision.source), any(one.is_latest for one in copies)
            )
            for revision, copies in self._by_revision.items()
        }
        self._matched = match(self._printed, exam_questions)
        self.current = {revision: now for revision in self._printed if (now := self._current(revision))}
        self._dealt: defaultdict[int | None, list[QuestionIdentity]] = defaultdict(list)
        for earlier in stored.questions:
            if exam_question := self._matched.get(revision_of(earlier.question)):
                self._dealt[earlier.slot].append(exam_question.identity)

    def _file(self, digest: str) -> Question:
        """A question file as the record has it. One that a later exgen refuses is like no other."""
        unchanged = (one.question for one in self._exam_questions if one.question.digest == digest)
        return next(unchanged, None) or _parsed(self._record.source(digest) or "")

    def _current(self, revision: Revision) -> CurrentQuestion | None:
        before = self._printed[revision].question
        if exam_question := self._matched.get(revision):
            return CurrentQuestion(exam_question.recipe, before, exam_question.question, exam_question)
        question = self._followed(revision)
        return CurrentQuestion(question.digest, before, question) if question else None

    def _followed(self, revision: Revision) -> Question | None:
        """The present file of a question that has left the exam, or that the exam now sets in another cell."""
        issued, before, _ = self._printed[revision]
        for other, exam_question in self._matched.items():
            if (other.identity.id, other.source) == (revision.identity.id, revision.source):
                return exam_question.question
        for exam_question in self._exam_questions:
            if exam_question.question.id == revision.identity.id:
                is_anothers = any(
                    one.question.id == exam_question.question.id for one in self._matched.values()
                )
                is_alike = are_alike(before.content, exam_question.question.content)
                return exam_question.question if is_alike or not is_anothers else None
        with suppress(ExgenError):
            if are_alike(before.content, (question := load_question(issued.use, self._folder)).content):
                return question
        return None

    def outdated(self) -> set[str]:
        """The codes of the papers whose questions have changed since their keys were made."""
        return {
            earlier.code
            for revision, now in self.current.items()
            for earlier in self._by_revision[revision]
            if now.differs_from(earlier.question)
        }

    def dealt_before(self, slot: int) -> list[QuestionIdentity]:
        """The questions that a slot has had, the latest paper's first."""
        return self._dealt.get(slot, [])

    def past(self, exam_question: ExamQuestion) -> QuestionHistory:
        past = QuestionHistory(
            {},
            self.siblings(exam_question),
            self.on_papers(exam_question.question),
            self.practice(exam_question.question),
        )
        for revision in (revision for revision, matched in self._matched.items() if matched is exam_question):
            for earlier in self._by_revision[revision]:
                updated = earlier._replace(question=self.current[revision].updated(earlier.question))
                past.by_slot.setdefault(earlier.slot, []).append(updated)
        return past

    def siblings(self, exam_question: ExamQuestion) -> list[ExamQuestion]:
        return [
            other
            for other in self._exam_questions
            if _is_related(other.question.id, other.question, exam_question.question)
        ]

    def on_papers(self, question: Question) -> list[Givens]:
        return [
            earlier.question.givens
            for revision, old in self._printed.items()
            if _is_related(revision.identity.id, old.question, question)
            for earlier in self._by_revision[revision]
        ]

    def practice(self, question: Question) -> list[Givens]:
        related = (
            one for one in self._index.practice if _is_related(one.id, self._file(one.source), question)
        )
        return [givens for one in related for givens in one.sets]


def _is_related(old_id: str, old: Question, question: Question) -> bool:
    """Whether the answers to one may give away those to the other."""
    return old_id == question.id or are_alike(old.content, question.content)


@lru_cache(maxsize=256)  # a preview reads them after every edit
def _parsed(text: str) -> Question:
    try:
        return parse_question(text)
    except ExgenError:
        return parse_question("")
