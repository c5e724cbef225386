"""Papers, keys and answer tables as files, in any format that has their layouts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from pathlib import Path

from msgspec import structs

from exgen.exam.file.cover import Cover
from exgen.exam.file.logo import Logo
from exgen.exam.paper.answer_table import Answers, tables
from exgen.exam.paper.blank import blank_paper
from exgen.exam.paper.documents import Key, KeyWithForms, Paper, PaperItem
from exgen.exam.paper.marking_sheet import marking_sheet, with_marks
from exgen.exam.paper.pagination import paginate
from exgen.exam.paper.space import SpaceNeeded
from exgen.render import render_layout, writer_for
from exgen.words import load_words

PAGED = ("pdf", "tex")
Files = dict[str, bytes]


@dataclass(frozen=True)
class PaperPrinter:
    format: str
    layouts: Path | None = None
    logo: Logo | None = None
    alone: bool = False  # with no figures beside the file

    def paper(
        self, paper: Paper, needs: Sequence[Sequence[SpaceNeeded]], stem: str, blank: bool = False
    ) -> Files:
        """A `blank` paper has the headings and boxes, for marking out regions on a scan, and no more."""
        paged = self.format in PAGED
        if blank:
            paper = blank_paper(paper, needs)
        context = {
            "paper": self.printable(paper),
            "pages": paginate(paper, needs, blank) if paged and paper.front.layout != "problems" else [],
            "qr": qr_runs(paper.code) if paged and not blank else [],
            "points_rows": _points_rows(paper),
            "logo": self.logo,
            "blank": blank,
            "custom": self.layouts
            is not None,  # and so perhaps with other fonts or margins than were estimated
        }
        return self._render("paper", context, paper.front, stem)

    def key(self, marked: KeyWithForms, stem: str, hand_back: bool = False) -> Files:
        """The copy to hand back to the student has no marks and no marking sheet."""
        key = marked.key
        front = key.paper.front
        w = writer_for(self.format)(load_words(self.layouts), stem, front.decimal_comma)
        solutions = key.solutions if hand_back else with_marks(marked, w.points)
        context = {
            "key": Key(self.printable(key.paper), solutions),
            "sheet": None if hand_back else marking_sheet(marked, self.format in PAGED, w),
            "hand_back": hand_back,
        }
        return self._render("key", context, front, stem)

    def answers(self, front: Cover, rows: Sequence[Answers], stem: str) -> Files:
        known = load_words(self.layouts)
        who = [
            known.plain("labelled.version", number=recipient.version)
            if recipient.version
            else " ".join(filter(self.can_print, (recipient.printed_id, recipient.name))).strip()
            for recipient, *_ in rows
        ]
        context = {"front": front, "tables": tables(rows, who, known, front.decimal_comma)}
        return self._render("answers", context, front, stem)

    def can_print(self, text: str) -> bool:
        return writer_for(self.format).can_print(text)

    def printable(self, paper: Paper) -> Paper:
        """Without a name or ID that would come out as empty boxes."""
        lost = {field: "" for field in ("name", "student_id") if not self.can_print(getattr(paper, field))}
        return structs.replace(paper, **lost)

    def _render(self, layout: str, context: Mapping[str, object], front: Cover, stem: str) -> Files:
        context = {**context, "size": front.size}
        return render_layout(
            layout, context, self.format, self.layouts, stem, front.decimal_comma, self.alone
        )


def _points_rows(paper: Paper) -> list[list[PaperItem | None]]:
    """The columns of the cover's table, in even rows that fit the page. None stands for the total."""
    columns = [*paper.items, None]
    each = ceil(len(columns) / ceil(len(columns) / 13))
    return [columns[at : at + each] for at in range(0, len(columns), each)]


def qr_runs(code: str) -> list[list[tuple[int, int]]]:
    """Each row of a 21 by 21 QR code, as the start and length of its dark runs."""
    from segno import make_qr

    rows = []
    # Trying all eight masks takes six times as long, and a symbol this small reads well with any.
    for modules in make_qr(code, error="h", version=1, mask=2).matrix:
        runs = [(dark, list(run)) for dark, run in groupby(range(len(modules)), modules.__getitem__)]
        rows.append([(run[0], len(run)) for dark, run in runs if dark])
    return rows
