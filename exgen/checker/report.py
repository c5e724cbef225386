"""What `exgen check` found, as data and as text."""

from collections.abc import Iterator
from textwrap import fill

from msgspec import Struct, field, json, to_builtins

from exgen.english import counted
from exgen.errors import ExgenError, suggest

NO_CELL = "(no cell)"
_WIDTH = 110


class Fault(Struct, frozen=True):
    says: str
    command: str  # reproduces it


class AnswerSpan(Struct, frozen=True):
    """The least and greatest key of one part, over all its entries."""

    find: str
    low: str
    high: str


class CellReport(Struct, kw_only=True):
    """One cell in one setting."""

    cell: str | None
    setting: str | None = None
    draws: int = 0
    rejected: dict[str, int] = {}  # by cause, commonest first
    variants: int = 0  # all different
    exhausted: bool = False  # there are no others
    answers: list[AnswerSpan] = []
    guard_digits: int = 0  # the most that any working needed
    keep_figures: int = 0  # the most that a student is told to keep
    shown: list[str] = []  # mistakes whose result some variant tells from the key
    never_shown: list[str] = []
    guessing: dict[str, float] = {}  # each strategy's score less chance, in single choice
    recomputed: int = 0  # answers that NumPy worked out again
    beyond: int = 0  # sampled answers that it could not reach
    lines: int = 0  # printed calculations that were read again
    faults: list[Fault] = []
    notes: list[str] = []

    @property
    def name(self) -> str:
        return " / ".join(filter(None, [self.cell, self.setting])) or NO_CELL

    @property
    def accepted(self) -> float:
        return 1 - sum(self.rejected.values()) / self.draws if self.draws else 0


class QuestionReport(Struct, frozen=True):
    id: str
    cells: list[CellReport]
    faults: list[Fault] = field(default_factory=list)  # of the whole question

    def text(self) -> str:
        return "".join(f"{line}\n" for line in _question(self))


class CheckReport(Struct, frozen=True):
    questions: list[QuestionReport]

    @property
    def faults(self) -> list[Fault]:
        return [fault for question in self.questions for _, fault in _faults(question)]

    @property
    def ok(self) -> bool:
        return not self.faults

    def text(self, format: str = "text") -> str:
        """The report as "text" or "json"."""
        if format == "json":
            data = to_builtins(self)
            for question, written in zip(self.questions, data["questions"], strict=True):
                for cell, entry in zip(question.cells, written["cells"], strict=True):
                    entry["accepted"] = round(cell.accepted, 4)
            return json.format(json.encode({"ok": self.ok, **data}), indent=1).decode() + "\n"
        if format != "text":
            raise ExgenError(f"unknown format '{format}'", suggest(format, ["text", "json"]))
        return "".join(question.text() for question in self.questions) + self.ending()

    def ending(self) -> str:
        """Faults come last, where they stay on the screen."""
        lines = []
        for question in self.questions:
            for where, fault in _faults(question):
                lines += [_wrapped(f"FAULT {where}: {fault.says}", 0), f"  {fault.command}", ""]
        return "\n".join([*lines, self._summary(), ""])

    __str__ = text

    def _repr_markdown_(self) -> str:
        return f"```text\n{self}```"

    def _summary(self) -> str:
        cells = [cell for question in self.questions for cell in question.cells]
        verdict = counted(len(self.faults), "fault") if self.faults else "No faults"
        return (
            f"{verdict} in {counted(len(self.questions), 'question')}, {counted(len(cells), 'cell')} "
            f"and {counted(sum(cell.variants for cell in cells), 'variant')}."
        )


def _faults(question: QuestionReport) -> Iterator[tuple[str, Fault]]:
    for cell in question.cells:
        where = question.id if cell.name == NO_CELL else f"{question.id}, {cell.name}"
        yield from ((where, fault) for fault in cell.faults)
    yield from ((question.id, fault) for fault in question.faults)


def _share(share: float) -> str:
    """With more places where it would otherwise read as none or all."""
    return f"{share:.0%}" if share in (0, 1) or 0.01 <= share <= 0.99 else f"{share:.2%}"


def _wrapped(text: str, indent: int) -> str:
    margin = " " * indent
    return fill(text, _WIDTH, initial_indent=margin, subsequent_indent=f"{margin}  ", break_on_hyphens=False)


def _question(question: QuestionReport) -> Iterator[str]:
    width = max(len(question.id) - 2, *(len(cell.name) for cell in question.cells))
    yield f"{question.id:{width + 2}}  accepted  variants  guard  figures  guessing"
    for cell in question.cells:
        strategy = max(cell.guessing, key=lambda name: abs(cell.guessing[name]), default="")
        guessing = f"{round(100 * cell.guessing[strategy]):+} {strategy}" if strategy else "-"
        variants = f"{cell.variants:,}{' ' if cell.exhausted or not cell.variants else '+'}"
        yield (
            f"  {cell.name:{width}}  {_share(cell.accepted):>8}  {variants:>8}  {cell.guard_digits:>5}  "
            f"{cell.keep_figures or '-':>7}  {guessing}{'  FAULT' if cell.faults else ''}"
        )
        details = {
            "answers": [
                f"{span.find} = {span.low}"
                if span.low == span.high
                else f"{span.find} from {span.low} to {span.high}"
                for span in cell.answers
            ],
            "rejected": [f"{_share(count / cell.draws)} {cause}" for cause, count in cell.rejected.items()],
            "never shows": cell.never_shown,
            "note": cell.notes,
        }
        yield from (_wrapped(f"{label}: {'; '.join(items)}", 6) for label, items in details.items() if items)
    recomputed, beyond, lines = (
        sum(getattr(cell, count) for cell in question.cells) for count in ("recomputed", "beyond", "lines")
    )
    missed = f" ({beyond:,} out of its reach)" if beyond else ""
    yield f"  Recomputed {counted(recomputed, 'answer')} with NumPy{missed}, and re-read {counted(lines, 'line')}."
    yield ""
