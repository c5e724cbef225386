"""Things about a build that its instructor should know."""

from collections.abc import Iterator, Mapping, Sequence

from exgen.english import counted
from exgen.exam.build.output_folder import EXPORTS
from exgen.exam.build.paper_job import EARLIER_KEYS, WrittenPaper
from exgen.exam.build.question_job import DrawnForPapers, DrawnForPractice
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.load import Exam


def about_numbers(drawn: Mapping[ExamQuestion, DrawnForPapers]) -> Iterator[str]:
    for exam_question, numbers in drawn.items():
        if numbers.distinct < len(numbers.addresses):
            yield (
                f"{_named(exam_question)} has only {counted(numbers.distinct, 'different set')} of "
                f"numbers for {len(numbers.addresses):,} papers, so some repeat. Widen its ranges with set."
            )
        if numbers.shared and numbers.distinct > 1:
            parts = f" to part {', '.join(numbers.shared)}" if any(numbers.shared) else ""
            yield (
                f"{_named(exam_question)} has the same answer{parts} on every paper, although its numbers "
                "differ. Choose another cell if students might copy it."
            )
        if numbers.outside:
            yield (
                f"{_named(exam_question)} keeps the numbers of {', '.join(map(str, numbers.outside))}, though "
                "they no longer meet its conditions. If the exam is still to come, --redraw gives new ones."
            )


def _named(exam_question: ExamQuestion) -> str:
    """As the subject of a sentence."""
    return f"{exam_question.field}, {exam_question.name},"


def about_seed(seed: object, issued_with: Sequence[str]) -> Iterator[str]:
    if others := sum(old != str(seed) for old in issued_with):
        yield (
            f"The seed has changed, but the numbers already issued on {counted(others, 'paper')} stay. "
            "For new numbers, build once with --redraw all."
        )


def about_practice(practice: Mapping[ExamQuestion, DrawnForPractice], wanted: int) -> Iterator[str]:
    for exam_question, sets in practice.items():
        if len(sets.addresses) < wanted:
            has = f"only {counted(len(sets.addresses), 'set')} there" if sets.addresses else "none there"
            yield (
                f"{_named(exam_question)} has too few sets of numbers to share with the practice page, "
                f"so it has {has}. Widen its ranges with set."
            )
        if sets.exposed:
            yield (
                f"{_named(exam_question)} has too few sets of numbers for part {', '.join(sets.exposed)} alone, "
                "so a paper may share that answer with the practice page. Widen those ranges with set."
            )


def about_migration(not_found: Sequence[str]) -> Iterator[str]:
    if not_found:
        yield (
            f"An earlier exgen built {counted(len(not_found), 'paper')} whose numbers could not all be found again, "
            f"so corrections do not reach those keys, and they say so: {', '.join(not_found)}."
        )


def about_exports(exam: Exam, formats: Sequence[str]) -> Iterator[str]:
    texts = {
        "instructions": exam.cover.instructions,
        "section texts": any(section.intro for section in exam.sections),
    }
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
