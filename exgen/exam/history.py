"""What earlier builds issued, matched with the exam's questions as they are now."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.exam.entries import Source
from exgen.exam.issued import Givens, Identity, IssuedQuestion
from exgen.exam.record import Record
from exgen.exam.slots import State
from exgen.question.load import Question, parse_question


class Earlier(NamedTuple):
    """A question on a stored paper."""

    code: str
    position: int  # on that paper, from 0
    question: IssuedQuestion


class Past(NamedTuple):
    """All that bears on the numbers of one of the exam's questions."""

    by_slot: dict[int, list[Earlier]]  # the latest first
    others: list[IssuedQuestion]  # on papers whose slot is not known
    # These three cover the question in every cell.
    siblings: list[Source]  # the source itself among them
    on_papers: list[Givens]
    practice: list[Givens]


class Stored(NamedTuple):
    """A record's papers, as far as drawing needs them."""

    questions: list[tuple[int | None, Earlier]]  # each with its slot; a holder's latest paper comes first
    seeds: dict[int, str]  # by slot


def read_stored(record: Record, state: State) -> Stored:
    stored = Stored([], {})
    for issue in state.holders.values():
        # A build that was killed may have listed a code and not stored its paper.
        for code in filter(record.has, reversed(issue.codes)):
            head = record.head(code)
            if head.slot is not None:
                stored.seeds.setdefault(head.slot, head.seed)
            stored.questions.extend(
                (head.slot, Earlier(code, at, question))
                for at, question in enumerate(head.questions)
                if question
            )
    return stored


class History:
    def __init__(self, record: Record, state: State, stored: Stored, sources: Sequence[Source]) -> None:
        self.seeds, self._state, self._sources = stored.seeds, state, sources
        self.renamed = _renamed(record, [earlier.question for _, earlier in stored.questions], sources)
        self._issued: defaultdict[Identity, list[tuple[int | None, Earlier]]] = defaultdict(list)
        self._hands: defaultdict[int | None, list[Identity]] = defaultdict(list)
        for slot, earlier in stored.questions:
            identity = self.renamed.get(earlier.question.identity, earlier.question.identity)
            self._issued[identity].append((slot, earlier))
            self._hands[slot].append(identity)

    def hand(self, slot: int) -> list[Identity]:
        """The questions that a slot has had, the latest paper's first."""
        return self._hands.get(slot, [])

    def past(self, source: Source) -> Past:
        known_as = source.question.id
        siblings = [other for other in self._sources if other.question.id == known_as]
        past = Past({}, [], siblings, self.on_papers(known_as), self._practice(known_as))
        for slot, earlier in self._issued.get(source.identity, ()):
            if slot is None:
                past.others.append(earlier.question)
            else:
                past.by_slot.setdefault(slot, []).append(earlier)
        return past

    def on_papers(self, question_id: str) -> list[Givens]:
        """The numbers that a question has had in any cell."""
        mine = (issued for identity, issued in self._issued.items() if identity.id == question_id)
        return [earlier.question.givens for issued in mine for _, earlier in issued]

    def _practice(self, question_id: str) -> list[Givens]:
        ids = dict.fromkeys(
            [question_id, *(old.id for old, new in self.renamed.items() if new.id == question_id)]
        )
        return [givens for known in ids for givens in self._state.practice.get(known, ())]


def _renamed(
    record: Record, issued: Iterable[IssuedQuestion], sources: Sequence[Source]
) -> dict[Identity, Identity]:
    """The new identity of each question whose file or cell was renamed, or that was copied out of the bank."""
    latest: dict[Identity, IssuedQuestion] = {}
    for question in issued:
        latest.setdefault(question.identity, question)
    present = {source.identity for source in sources}
    gone = [question for identity, question in latest.items() if identity not in present]
    renamed = {}
    for source in (source for source in sources if source.identity not in latest):
        if old := next((question for question in gone if _is_renamed(record, question, source)), None):
            gone.remove(old)
            renamed[old.identity] = source.identity
    return renamed


def _is_renamed(record: Record, old: IssuedQuestion, source: Source) -> bool:
    before, now, new = _stored_question(record, old), source.question, source.identity
    if not before:
        return False
    if old.identity.id == new.id:
        # The exam may just have chosen another cell, which calls for other numbers.
        lost, gained = (
            before.content.cells.keys() - now.content.cells,
            now.content.cells.keys() - before.content.cells,
        )
        return old.identity.cell in lost and new.cell in gained
    same_title = before.content.title == now.content.title != ""
    alike = same_title and before.content.given.keys() == now.content.given.keys()
    return old.identity.cell == new.cell and (alike or before.content == now.content)


def _stored_question(record: Record, issued: IssuedQuestion) -> Question | None:
    with suppress(ExgenError):
        if (text := record.source(issued.source)) is not None:
            return parse_question(text)
    return None
