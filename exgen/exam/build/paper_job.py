"""Writing each paper with its key, and correcting its recipient's earlier keys. It may run in another process."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from exgen.document import Block
from exgen.exam.build.output_folder import write_into
from exgen.exam.file.cover import Cover
from exgen.exam.issuing.changes import KeyChange, key_changes
from exgen.exam.issuing.correcting import correct_paper
from exgen.exam.issuing.history import CurrentQuestion
from exgen.exam.issuing.matching import Revision
from exgen.exam.issuing.variant_store import StoreAddress, StoredQuestion, read
from exgen.exam.paper.answer_table import Answers, answers_of
from exgen.exam.paper.assembling import make_paper
from exgen.exam.paper.documents import Key
from exgen.exam.paper.printing import Files, PaperPrinter
from exgen.exam.paper.space import SpaceNeeded
from exgen.exam.record.issued import FORMAT, IssuedPaper
from exgen.exam.record.slots import RecipientHistory
from exgen.exam.record.store import Record
from exgen.exam.roster.recipients import Recipient
from exgen.words import Words

EARLIER_KEYS = "staff/earlier-keys"


class PaperInputs(NamedTuple):
    """All that makes one paper."""

    recipient: Recipient
    stem: str
    seed: str  # that its questions were dealt with
    addresses: list[StoreAddress]
    openings: list[tuple[str, tuple[Block, ...]]]  # the heading and text of the section that a question opens
    needs: list[list[SpaceNeeded]]  # by question
    before: RecipientHistory  # the recipient's earlier papers


class WrittenPaper(NamedTuple):
    answers: Answers
    points: float
    digest: str  # of the key
    formats: dict[str, str]
    unprintable: list[str]  # the formats that could not show the name or ID
    changes: set[KeyChange]  # to the keys of the recipient's earlier papers
    renumbered: bool  # whether it has other numbers or questions than the recipient's last paper
    fits_last: bool  # whether its key also marks that paper
    earlier_keys: int  # how many earlier papers have its numbers but need a key of their own


@dataclass(frozen=True)
class PaperJob:
    cover: Cover
    printers: tuple[PaperPrinter, ...]
    words: Words
    layout_digest: str  # of what shapes a paper but is not in its documents
    record: Record
    root: Path
    scratch: Path

    def papers(
        self, current: Mapping[Revision, CurrentQuestion], all_inputs: Sequence[PaperInputs]
    ) -> list[WrittenPaper]:
        return [self._paper(inputs, current) for inputs in all_inputs]

    def correct(
        self, current: Mapping[Revision, CurrentQuestion], codes: Sequence[Sequence[str]]
    ) -> list[set[KeyChange]]:
        """For each of some recipients who get no new paper, what changed in their keys."""
        return [self._corrected(own_codes, current, None)[1] for own_codes in codes]

    def _corrected(
        self, codes: Sequence[str], current: Mapping[Revision, CurrentQuestion], new: IssuedPaper | None
    ) -> tuple[dict[str, IssuedPaper], set[KeyChange]]:
        """One recipient's earlier papers by code, with their keys brought up to date. One of them may be the `new`."""
        papers, changes = {}, set[KeyChange]()
        for code in filter(self.record.has, codes):
            before = self.record.paper(code)
            papers[code] = (
                new if new and code == new.key.paper.code else correct_paper(before, current, self.words)
            )
            if papers[code] is not before:
                changes.update(key_changes(before, papers[code]))
                if papers[code] is not new:
                    self.record.draft(papers[code])
        return papers, changes

    def _paper(self, inputs: PaperInputs, current: Mapping[Revision, CurrentQuestion]) -> WrittenPaper:
        recipient = inputs.recipient
        stored = list(read(inputs.addresses, StoredQuestion))
        problems = [one.problem for one in stored]
        paper = make_paper(self.cover, recipient, problems, inputs.openings, self.layout_digest)
        key, data = Key(paper, tuple(one.solution for one in stored)), [one.data for one in stored]
        questions, markings = tuple(one.question for one in stored), tuple(one.marking for one in stored)
        issued = IssuedPaper(FORMAT, key, recipient.slot, inputs.seed, questions, markings)
        self.record.draft(issued)
        earlier, changes = self._corrected(inputs.before.codes, current, issued)
        last = earlier.get(inputs.before.latest, issued)
        apart = _marked_otherwise(issued, earlier.values()) if self.printers else []
        self._leave_json(recipient, paper.code, data)
        formats: dict[str, str] = {}
        for printer in self.printers:
            for folder, files in self._printed(printer, inputs, issued, apart):
                formats |= write_into(self.root, folder, files, printer.format)
        unprintable = [printer.format for printer in self.printers if printer.printable(paper) != paper]
        schemes = [one.scheme for one in stored]
        answers = Answers(
            recipient, paper.code, answers_of(paper, schemes, data, self.words) if self.printers else {}
        )
        return WrittenPaper(
            answers=answers,
            points=paper.points,
            digest=sha256(msgspec.json.encode(key)).hexdigest(),
            formats=formats,
            unprintable=unprintable,
            changes=changes,
            renumbered=last is not issued and last.numbers() != issued.numbers(),
            fits_last=last is issued or last.marks() == issued.marks(),
            earlier_keys=len(apart),
        )

    def _leave_json(self, recipient: Recipient, code: str, data: Sequence[msgspec.Raw]) -> None:
        entry = {
            "code": code,
            "student_id": recipient.id or None,
            "name": recipient.name or None,
            "version": recipient.version or None,
            "questions": data,
        }
        (self.scratch / f"{recipient.slot}.json").write_bytes(msgspec.json.encode(entry))

    def _printed(
        self, printer: PaperPrinter, inputs: PaperInputs, issued: IssuedPaper, earlier: Sequence[IssuedPaper]
    ) -> Iterator[tuple[str, Files]]:
        """The files of one recipient, with the folder that they go in."""
        stem, key = inputs.stem, issued.key_to_print(self.words)
        yield "student", printer.paper(issued.key.paper, inputs.needs, stem)
        yield "staff/keys", printer.key(key, stem)
        if not inputs.recipient.version:
            yield "staff/solutions", printer.key(key, stem, hand_back=True)
        for old in earlier:
            yield EARLIER_KEYS, printer.key(old.key_to_print(self.words), f"{stem}-{old.key.paper.code}")


def _marked_otherwise(paper: IssuedPaper, earlier: Iterable[IssuedPaper]) -> list[IssuedPaper]:
    """The earlier papers that a marker would take for this one, although its key does not fit them."""
    others = (old for old in earlier if old is not paper)
    return [old for old in others if old.numbers() == paper.numbers() and old.marks() != paper.marks()]


def edition(printed: Sequence[WrittenPaper]) -> str:
    return sha256(" ".join(one.digest for one in printed).encode()).hexdigest()
