"""Checking one cell, in one setting."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import ceil

from exgen.answers import make_plan
from exgen.checker.guessable import judge
from exgen.checker.recompute import false_lines, recompute
from exgen.checker.report import AnswerSpan, CellReport, Fault
from exgen.document import Exercise, Page
from exgen.errors import ExgenError
from exgen.formula.dimensions import nest
from exgen.formula.evaluate import Values
from exgen.formula.printed import literal
from exgen.formula.tree import entry_names
from exgen.narrate.solution import narrate
from exgen.plan.plan import Plan
from exgen.question.load import Question
from exgen.question.scenario import Options, Scenario
from exgen.render import to_markdown
from exgen.scheme import FormName
from exgen.traps import pose
from exgen.traps.distractors.guessing import offered_together
from exgen.traps.posed_part import SeededRandom
from exgen.variant.rejections import Rejections
from exgen.variant.stream import SettingStream, Stream
from exgen.variant.variant import Unmet, Variant
from exgen.variant.visible_givens import has_fixed_numbers

_ALL_EXAMINED = 50  # the first so many variants get the slower checks
_THEN_EVERY = 20  # and after them, one in so many
_MOST_POSED = 1000  # as single choice, at which luck is already well within the limit for guessing
_FEW_ACCEPTED = 0.01  # of the draws, below which drawing takes longer than solving
_SCORE_PLACES = 3


@dataclass(frozen=True)
class CellJob:
    question: Question
    reference: str  # as the user named it
    options: Options
    setting: str | None
    seed: int
    count: int

    def command(self, *more: str) -> str:
        options, words = self.options, ["exgen", "solve", self.reference]
        words += ["--cell", options.cell] if options.cell else []
        words += ["--seed", str(self.seed)] if self.seed else []
        words += ["--answer", options.answer] if options.answer else []
        words += [
            word for pair in options.conventions.items() for word in ("--convention", "{}={}".format(*pair))
        ]
        return shlex.join([*words, *more])


def check_cell(job: CellJob) -> CellReport:
    """Raises `ExgenError` if the file is at fault before any number is drawn."""
    report = CellReport(cell=job.options.cell, setting=job.setting)
    try:
        plan = make_plan(Scenario(job.question, job.options, job.setting))
    except ExgenError as error:
        if job.options.cell or not job.question.content.cells:
            raise
        report.notes.append(f"a cell must be chosen, since without one {error.cause}")
        return report
    _CellCheck(job, plan, report).run()
    return report


class _CellCheck:
    def __init__(self, job: CellJob, plan: Plan, report: CellReport) -> None:
        self.job, self.plan, self.report = job, plan, report
        self.settings = max(len(job.question.content.settings), 1)
        self.count = ceil(job.count / self.settings)
        self._kinds: set[str] = set()

    def run(self) -> None:
        stream = Stream([self.plan], self.job.seed)
        variants = self._draw(stream.settings[0])
        if not variants:
            return
        self._describe(variants)
        for slot, variant in enumerate(variants):
            if slot < _ALL_EXAMINED or not slot % _THEN_EVERY:
                self._examine(slot, variant)
        self._try_guessing(variants, stream)
        if self.plan.content.example:
            self._try_example()

    def _fault(self, kind: str, says: str, arguments: list[str]) -> None:
        """The first of each kind is enough to mend it by."""
        if kind not in self._kinds:
            self._kinds.add(kind)
            self.report.faults.append(Fault(says, self.job.command(*arguments)))

    @contextmanager
    def _guarded(self, kind: str, arguments: list[str]) -> Iterator[None]:
        try:
            yield
        except ExgenError as error:
            self._fault(
                kind,
                " ".join(filter(None, [error.field and f"{error.field}:", f"{error.cause}.", error.remedy])),
                arguments,
            )
        except Exception as error:  # one broken cell must not cost the report on all the others
            self._fault(kind, f"exgen itself failed, with {type(error).__name__}: {error}", arguments)

    def _up_to(self, slots: int) -> list[str]:
        return ["--count", str(slots * self.settings)] if slots * self.settings > 1 else []

    def _fixing(self, values: Values, slot: int = 0) -> list[str]:
        """The arguments that bring back these numbers."""
        drawn = {name: given for name, given in self.plan.scenario.givens.items() if given.size > 1}
        if drawn.keys() & self.plan.scenario.assumptions.keys():  # what one part assumes cannot be set
            return self._up_to(slot + 1)
        words = []
        for name, given in drawn.items():
            texts = nest(
                [literal(values[entry]).text for entry in entry_names(name, given.shape)], given.shape
            )
            words += ["--set", f"{name}={texts}".replace("'", "").replace(" ", "")]
        return [*words, *self._up_to(1)]

    def _draw(self, stream: SettingStream) -> list[Variant]:
        report, rejections = self.report, stream.search.rejections
        variants: list[Variant] = []
        with self._guarded("draw", self._up_to(self.count)):
            while len(variants) < self.count and not report.exhausted:
                variant = stream[len(variants)]
                if variants and variant is variants[0]:  # a stream that is used up starts again
                    report.exhausted = True
                else:
                    variants.append(variant)
        report.exhausted |= has_fixed_numbers(self.plan)
        if rejections.failed_checks and not variants:  # they are why nothing was drawn
            report.faults.clear()
        for error, drawn in rejections.failed_checks:
            self._fault(
                error.cause,
                f"{error.cause} in {rejections.counts[error.cause]:,} of {stream.search.tries:,} draws",
                self._fixing(drawn),
            )
        for check in (check for variant in variants[:1] for check, held in variant.checks if not held):
            self._fault(check.holds, f"the check {check.holds} fails", [])
        report.draws, report.variants = stream.search.tries, len(variants)
        report.rejected = {
            _brief(cause, rejections): count for cause, count in rejections.counts.most_common()
        }
        if variants and report.accepted < _FEW_ACCEPTED:
            report.notes.append("few draws are accepted, so narrower ranges would make it quicker")
        return variants

    def _describe(self, variants: list[Variant]) -> None:
        report, mistakes = self.report, self.plan.mistakes
        for part in (part for part in self.plan.parts if part.worked_entries):
            answers = [variant.answers[part.position] for variant in variants]
            low, high = min(answers, key=lambda a: min(a.key)), max(answers, key=lambda a: max(a.key))
            report.answers.append(
                AnswerSpan(part.ask.find, min(low.printed()).text, max(high.printed()).text)
            )
        report.guard_digits = max(variant.working.guard for variant in variants)
        report.keep_figures = max(variant.significant_figures for variant in variants)
        always_hidden = set.intersection(*(set(variant.hidden) for variant in variants))
        for mistake in mistakes:
            shows = any((mistake.name, position) not in always_hidden for position in mistake.part_positions)
            (report.shown if shows else report.never_shown).append(mistake.name)
        applied = {check for variant in variants for check, _ in variant.checks}
        if self.job.options.cell is None:
            report.notes += [
                f"the check {check.holds} never applies"
                for check in self.plan.content.check
                if check not in applied and not self.job.question.content.cells
            ]

    def _examine(self, slot: int, variant: Variant) -> None:
        report, arguments = self.report, self._fixing(variant.values, slot)
        with self._guarded("recompute", arguments):
            reached, wrong = recompute(variant)
            report.recomputed += reached
            report.beyond += sum(bool(answer.key) for answer in variant.answers) - reached
            for says in wrong:
                self._fault("answer", says, arguments)
        with self._guarded("narrate", arguments):
            posed = narrate(variant)
            report.lines += len(posed.data["lines"])
            for says in false_lines(posed.data["lines"]):
                self._fault("line", says, arguments)
            if not slot:
                to_markdown(Page("", (Exercise(posed.problem, posed.solution),)), "md", "alt", None)

    def _try_guessing(self, variants: list[Variant], stream: Stream) -> None:
        forms: list[FormName | None] = ["choice" if part.is_computed else None for part in self.plan.parts]
        count = min(self.count, ceil(_MOST_POSED / self.settings))
        arguments = ["--as", "choice", *self._up_to(count)]
        with self._guarded("choice", arguments):
            try:
                pose(variants[0], forms, stream.form_seed(0))
            except ExgenError as error:
                self.report.notes.append(f"it cannot be set as single choice: {error.cause}")
                return
            drawn = [variants[slot % len(variants)] for slot in range(count)]
            parts = [part for part in self.plan.parts if part.worked_entries]
            offered = [
                offered_together(
                    variant,
                    {p.position: SeededRandom(stream.form_seed(slot), p.position, "choice") for p in parts},
                )
                for slot, variant in enumerate(drawn)
            ]
            for part in parts:
                answers = [variant.answers[part.position] for variant in drawn]
                if all(answer.key == answers[0].key for answer in answers):
                    continue  # exempt, and its letters come from the same shuffle as any other's
                scores, fault, notes = judge(part.ask.find, [paper[part.position] for paper in offered])
                worst = self.report.guessing
                for strategy, score in scores.items():
                    worst[strategy] = max(round(score, _SCORE_PLACES), worst.get(strategy, 0.0), key=abs)
                self.report.notes += notes
                if fault:
                    self._fault(f"choice {part.position}", fault, arguments)

    def _try_example(self) -> None:
        job = self.job
        try:
            plan = make_plan(Scenario(job.question, replace(job.options, example=True), job.setting))
            narrate(Stream([plan], 0)[0])
        except ExgenError as error:
            self.report.notes.append(f"its example numbers cannot be used: {error.cause}")


def _brief(cause: str, rejections: Rejections) -> str:
    """The commonest cause, a condition that does not hold, in fewer words."""
    error = rejections.first_errors[cause]
    return f"by {error.condition}" if isinstance(error, Unmet) and error.condition else cause
