"""The work on each paper, and on the files that cover them all. Any of it may run in another process."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from exgen.document import Block, Problem
from exgen.exam.issuing.changes import KeyChange, key_changes
from exgen.exam.issuing.correcting import correct_paper
from exgen.exam.issuing.history import Current
from exgen.exam.issuing.matching import Revision
from exgen.exam.issuing.variant_store import StoreAddress, StoredQuestion, StoredVariants, read
from exgen.exam.paper.answer_table import Answers, answers_of, write_workbook
from exgen.exam.paper.documents import Cover, Key, Paper, PaperItem, with_code
from exgen.exam.paper.merging import Cut, merge
from exgen.exam.paper.printing import Files, PaperPrinter
from exgen.exam.paper.space import SpaceNeeded
from exgen.exam.record.issued import FORMAT, IssuedPaper
from exgen.exam.record.recipients import Recipient
from exgen.exam.record.slots import RecipientHistory
from exgen.exam.record.store import Record
from exgen.words import Words

EARLIER_KEYS = "staff/earlier-keys"
_TABLE_CELLS = 2500  # in one run of Typst, which takes about 40 kB for each


class Seat(NamedTuple):
    """All that makes one paper."""

    holder: Recipient
    stem: str
    seed: str  # that its questions were dealt with
    places: list[StoreAddress]
    openings: list[tuple[str, tuple[Block, ...]]]  # the heading and text of the section that a question opens
    room: list[list[SpaceNeeded]]
    before: RecipientHistory  # the holder's earlier papers


class WrittenFiles(NamedTuple):
    formats: dict[str, str]  # by file
    notes: tuple[str, ...] = ()


class WrittenPaper(NamedTuple):
    answers: Answers
    points: float
    digest: str  # of the key
    formats: dict[str, str]
    unprintable: list[str]  # the formats that could not show the name or ID
    changes: set[KeyChange]  # to the keys of the holder's earlier papers
    renumbered: bool  # whether it has other numbers or questions than the holder's last paper
    fits_last: bool  # whether its key also marks that paper
    earlier_keys: int  # how many earlier papers have its numbers but need a key of their own


def make_paper(
    front: Cover,
    holder: Recipient,
    problems: Sequence[Problem],
    openings: Sequence[tuple[str, tuple[Block, ...]]],
    look: str,
) -> Paper:
    items = (
        PaperItem(number, problem, *opening)
        for number, (problem, opening) in enumerate(zip(problems, openings, strict=True), 1)
    )
    return with_code(
        Paper(front, tuple(items), "", holder.name, holder.printed_id, holder.version), holder.slot, look
    )


@dataclass(frozen=True)
class PaperJob:
    front: Cover
    printers: tuple[PaperPrinter, ...]
    layouts: Path | None
    words: Words
    look: str  # a digest of what shapes a paper but is not in its documents
    record: Record
    root: Path
    scratch: Path

    def papers(self, current: Mapping[Revision, Current], seats: Sequence[Seat]) -> list[WrittenPaper]:
        return [self._paper(seat, current) for seat in seats]

    def correct(
        self, current: Mapping[Revision, Current], codes: Sequence[Sequence[str]]
    ) -> list[set[KeyChange]]:
        """For each of some holders who get no new paper, what changed in their keys."""
        return [self._corrected(mine, current, None)[1] for mine in codes]

    def _corrected(
        self, codes: Sequence[str], current: Mapping[Revision, Current], new: IssuedPaper | None
    ) -> tuple[dict[str, IssuedPaper], set[KeyChange]]:
        """One holder's earlier papers by code, with their keys brought up to date. One of them may be the `new`."""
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

    def _paper(self, seat: Seat, current: Mapping[Revision, Current]) -> WrittenPaper:
        holder, stem = seat.holder, seat.stem
        mine = list(read(seat.places, StoredQuestion))
        paper = make_paper(self.front, holder, [one.problem for one in mine], seat.openings, self.look)
        key, data = Key(paper, tuple(one.solution for one in mine)), [one.data for one in mine]
        questions, markings = tuple(one.question for one in mine), tuple(one.marking for one in mine)
        issued = IssuedPaper(FORMAT, key, holder.slot, seat.seed, questions, markings)
        self.record.draft(issued)
        earlier, changes = self._corrected(seat.before.codes, current, issued)
        last = earlier.get(seat.before.latest, issued)
        apart = _marked_otherwise(issued, earlier.values()) if self.printers else []
        entry = {
            "code": paper.code,
            "student_id": holder.id or None,
            "name": holder.name or None,
            "version": holder.version or None,
            "questions": data,
        }
        (self.scratch / f"{holder.slot}.json").write_bytes(msgspec.json.encode(entry))
        formats: dict[str, str] = {}
        for printer in self.printers:
            formats |= self._write("student", printer.paper(paper, seat.room, stem), printer.format)
            formats |= self._write("staff/keys", printer.key(key, stem), printer.format)
            if not holder.version:
                formats |= self._write(
                    "staff/solutions", printer.key(key, stem, hand_back=True), printer.format
                )
            for old in apart:
                files = printer.key(old.key_to_print(self.words), f"{stem}-{old.key.paper.code}")
                formats |= self._write(EARLIER_KEYS, files, printer.format)
        unprintable = [printer.format for printer in self.printers if printer.printable(paper) != paper]
        answers = Answers(holder, paper.code, answers_of(key, data, self.words) if self.printers else {})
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

    def _write(self, folder: str, files: Files, format: str) -> dict[str, str]:
        (self.root / folder).mkdir(exist_ok=True)
        for name, content in files.items():
            (self.root / folder / name).write_bytes(content)
        return {f"{folder}/{name}": format for name in files}

    def logo(self, printer: PaperPrinter) -> WrittenFiles:
        """For the formats that refer to it by name."""
        files = {printer.logo.name: printer.logo.data} if printer.logo else {}
        return WrittenFiles(self._write("student", files, printer.format))

    def template(self, printer: PaperPrinter, seat: Seat) -> WrittenFiles:
        problems = [one.problem for one in read(seat.places, StoredQuestion)]
        paper = msgspec.structs.replace(
            make_paper(self.front, Recipient(""), problems, seat.openings, ""), code=""
        )
        files = printer.paper(paper, seat.room, "gradescope-template", blank=True)
        return WrittenFiles(self._write("staff", files, printer.format))

    def merged(self, name: str, folder: str, stems: Sequence[str], cut: Cut) -> WrittenFiles:
        merge([self.root / folder / f"{stem}.pdf" for stem in stems], self.root / name, self.front.title, cut)
        return WrittenFiles({name: "pdf"})

    def answers(self, printer: PaperPrinter, rows: Sequence[Answers]) -> WrittenFiles:
        most = max(_TABLE_CELLS // (len(rows[0].by_part) + 2), 1)
        if printer.format != "pdf" or len(rows) <= most:
            return WrittenFiles(
                self._write("staff", printer.answers(self.front, rows, "answers"), printer.format)
            )
        most = max(most // 4, 1)  # Typst keeps its last few runs in memory too
        pieces = {self.scratch / f"answers-{at}.pdf": at for at in range(0, len(rows), most)}
        for path, at in pieces.items():
            path.write_bytes(printer.answers(self.front, rows[at : at + most], "answers")["answers.pdf"])
        merge(list(pieces), self.root / "staff/answers.pdf", self.front.title)
        return WrittenFiles({"staff/answers.pdf": "pdf"})

    def workbook(self, rows: Sequence[Answers]) -> WrittenFiles:
        write_workbook(rows, self.words, self.root / "staff/answers.xlsx")
        return WrittenFiles({"staff/answers.xlsx": "xlsx"})

    def json(self, slots: Sequence[int]) -> WrittenFiles:
        with (self.root / "staff/exam.json").open("wb") as file:
            file.write(b'{"papers": [')
            for place, slot in enumerate(slots):
                file.write(b",\n" if place else b"\n")
                with (self.scratch / f"{slot}.json").open("rb") as entry:
                    shutil.copyfileobj(entry, file)
            file.write(b"\n]}\n")
        return WrittenFiles({"staff/exam.json": "json"})

    def export(self, format: str, groups: Sequence[tuple[str, list[StoreAddress], int]]) -> WrittenFiles:
        from exgen.export import Pool, export

        title, comma = self.front.title, self.front.decimal_comma
        pools = [Pool(name, StoredVariants(places), pick) for name, places, pick in groups]
        if format == "practice":
            from exgen.practice import practice_page

            return WrittenFiles(
                self._write(
                    "staff", {"practice.html": practice_page(title, pools, comma, self.layouts)}, format
                )
            )
        made = export("moodle" if format == "moodle" else "canvas", title, pools, comma, self.layouts)
        return WrittenFiles(self._write("staff", made.files, format), made.notes)


def _marked_otherwise(paper: IssuedPaper, earlier: Iterable[IssuedPaper]) -> list[IssuedPaper]:
    """The earlier papers that a marker would take for this one, although its key does not fit them."""
    others = (old for old in earlier if old is not paper)
    return [old for old in others if old.numbers() == paper.numbers() and old.marks() != paper.marks()]


def edition(printed: Sequence[WrittenPaper]) -> str:
    return sha256(" ".join(one.digest for one in printed).encode()).hexdigest()
