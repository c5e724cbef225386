"""Things about a build that its instructor should know."""

from collections.abc import Iterator, Mapping, Sequence

from exgen.english import counted
from exgen.exam.build.drawing import Drawn, Practice
from exgen.exam.build.jobs import EARLIER_KEYS, WrittenPaper
from exgen.exam.build.output_folder import EXPORTS
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.load import Exam


def about_numbers(drawn: Mapping[ExamQuestion, Drawn]) -> Iterator[str]:
    for source, mine in drawn.items():
        if mine.distinct < len(mine.places):
            yield (
                f"{source.field}, {source.name}, has only {counted(mine.distinct, 'different set')} of "
                f"numbers for {len(mine.places):,} papers, so some repeat. Widen its ranges with set."
            )
        if mine.shared and mine.distinct > 1:
            parts = f" to part {', '.join(mine.shared)}" if any(mine.shared) else ""
            yield (
                f"{source.field}, {source.name}, has the same answer{parts} on every paper, although its numbers "
                "differ. Choose another cell if students might copy it."
            )
        if mine.outside:
            yield (
                f"{source.field}, {source.name}, keeps the numbers of {', '.join(map(str, mine.outside))}, though "
                "they no longer meet its conditions. If the exam is still to come, --redraw gives new ones."
            )


def about_seed(seed: object, issued_with: Sequence[str]) -> Iterator[str]:
    if others := sum(old != str(seed) for old in issued_with):
        yield (
            f"The seed has changed, but the numbers already issued on {counted(others, 'paper')} stay. "
            "For new numbers, build once with --redraw all."
        )


def about_practice(practice: Mapping[ExamQuestion, Practice], wanted: int) -> Iterator[str]:
    for source, mine in practice.items():
        if len(mine.places) < wanted:
            has = f"only {counted(len(mine.places), 'set')} there" if mine.places else "none there"
            yield (
                f"{source.field}, {source.name}, has too few sets of numbers to share with the practice page, "
                f"so it has {has}. Widen its ranges with set."
            )
        if mine.exposed:
            yield (
                f"{source.field}, {source.name}, has too few sets of numbers for part {', '.join(mine.exposed)} alone, "
                "so a paper may share that answer with the practice page. Widen those ranges with set."
            )


def about_migration(not_found: Sequence[str]) -> Iterator[str]:
    if not_found:
        yield (
            f"An earlier exgen built {counted(len(not_found), 'paper')} whose numbers could not all be found again, "
            f"so corrections do not reach those keys, and they say so: {', '.join(not_found)}."
        )


def about_exports(exam: Exam, formats: Sequence[str]) -> Iterator[str]:
    texts = {"instructions": exam.front.instructions, "section texts": any(run.intro for run in exam.runs)}
    if (lost := [name for name, text in texts.items() if text]) and set(formats) & set(EXPORTS):
        yield f"An export holds only the questions. Paste the exam's {' and '.join(lost)} in by hand."


def about_papers(printed: Sequence[WrittenPaper]) -> Iterator[str]:
    whose: dict[str, list[str]] = {}
    for one in printed:
        for format in one.unprintable:
            whose.setdefault(format, []).append(f"{one.answers.recipient}, code {one.answers.code}")
    for format, names in whose.items():
        remedy = (
            "pdflatex sets only Latin letters; use pdf."
            if format == "tex"
            else "Install a font such as Noto."
        )
        yield (
            f"There is no font for these names, so their {format} papers go by ID and code: "
            f"{'; '.join(names)}. {remedy}"
        )
    if count := sum(one.earlier_keys for one in printed):
        yield (
            f"{counted(count, 'paper')} built earlier had the same numbers but other parts, options, working or "
            f"rounding. If students sat those, mark them with {EARLIER_KEYS}, which has their corrected keys by code."
        )
