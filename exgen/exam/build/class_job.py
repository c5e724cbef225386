"""Writing the files that cover all the papers. Any of them may be written in another process."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from exgen.exam.build.output_folder import write_into
from exgen.exam.build.paper_job import PaperInputs
from exgen.exam.file.cover import Cover
from exgen.exam.issuing.variant_store import StoreAddress, StoredQuestion, StoredVariants, read
from exgen.exam.paper.answer_table import Answers, write_workbook
from exgen.exam.paper.assembling import make_paper
from exgen.exam.paper.merging import Cut, merge
from exgen.exam.paper.printing import PaperPrinter
from exgen.exam.roster.recipients import Recipient
from exgen.words import Words

_TABLE_CELLS = 2500  # in one run of Typst, which takes about 40 kB for each
_RUNS_IN_MEMORY = 4  # since Typst keeps its last few
_NAME_COLUMNS = 2  # of the table of answers: who, and their code


class WrittenFiles(NamedTuple):
    formats: dict[str, str]  # by file
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class ClassJob:
    cover: Cover
    layouts: Path | None
    words: Words
    root: Path
    scratch: Path  # where each paper has left its entry of exam.json

    def logo(self, printer: PaperPrinter) -> WrittenFiles:
        """For the formats that refer to it by name."""
        files = {printer.logo.name: printer.logo.data} if printer.logo else {}
        return WrittenFiles(write_into(self.root, "student", files, printer.format))

    def template(self, printer: PaperPrinter, inputs: PaperInputs) -> WrittenFiles:
        problems = [one.problem for one in read(inputs.addresses, StoredQuestion)]
        paper = msgspec.structs.replace(
            make_paper(self.cover, Recipient(""), problems, inputs.openings, ""), code=""
        )
        files = printer.paper(paper, inputs.needs, "gradescope-template", blank=True)
        return WrittenFiles(write_into(self.root, "staff", files, printer.format))

    def merged(self, name: str, folder: str, stems: Sequence[str], cut: Cut) -> WrittenFiles:
        merge([self.root / folder / f"{stem}.pdf" for stem in stems], self.root / name, self.cover.title, cut)
        return WrittenFiles({name: "pdf"})

    def answers(self, printer: PaperPrinter, rows: Sequence[Answers]) -> WrittenFiles:
        most = max(_TABLE_CELLS // (len(rows[0].by_part) + _NAME_COLUMNS), 1)
        if printer.format != "pdf" or len(rows) <= most:
            return WrittenFiles(
                write_into(self.root, "staff", printer.answers(self.cover, rows, "answers"), printer.format)
            )
        most = max(most // _RUNS_IN_MEMORY, 1)
        pieces = {self.scratch / f"answers-{at}.pdf": at for at in range(0, len(rows), most)}
        for path, at in pieces.items():
            path.write_bytes(printer.answers(self.cover, rows[at : at + most], "answers")["answers.pdf"])
        merge(list(pieces), self.root / "staff/answers.pdf", self.cover.title)
        return WrittenFiles({"staff/answers.pdf": "pdf"})

    def workbook(self, rows: Sequence[Answers]) -> WrittenFiles:
        write_workbook(rows, self.words, self.root / "staff/answers.xlsx")
        return WrittenFiles({"staff/answers.xlsx": "xlsx"})

    def json(self, slots: Sequence[int]) -> WrittenFiles:
        with (self.root / "staff/exam.json").open("wb") as file:
            file.write(b'{"papers": [')
            for position, slot in enumerate(slots):
                file.write(b",\n" if position else b"\n")
                with (self.scratch / f"{slot}.json").open("rb") as entry:
                    shutil.copyfileobj(entry, file)
            file.write(b"\n]}\n")
        return WrittenFiles({"staff/exam.json": "json"})

    def export(self, format: str, groups: Sequence[tuple[str, list[StoreAddress], int]]) -> WrittenFiles:
        from exgen.export import Pool, export

        title, comma = self.cover.title, self.cover.decimal_comma
        pools = [Pool(name, StoredVariants(addresses), pick) for name, addresses, pick in groups]
        if format == "practice":
            from exgen.practice import practice_page

            return WrittenFiles(
                write_into(
                    self.root,
                    "staff",
                    {"practice.html": practice_page(title, pools, comma, self.layouts)},
                    format,
                )
            )
        made = export("moodle" if format == "moodle" else "canvas", title, pools, comma, self.layouts)
        return WrittenFiles(write_into(self.root, "staff", made.files, format), made.notes)
