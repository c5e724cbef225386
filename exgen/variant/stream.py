"""The stream of variants for one question and cell. Slot k takes its k-th accepted, unrepeated draw."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from gmpy2 import mpq, remove

from exgen.errors import CheckFailed, ExgenError
from exgen.formula.evaluate import Values
from exgen.formula.numbers import DomainError, exact_places, ten
from exgen.formula.tree import owner
from exgen.memo import memoised
from exgen.plan.plan import Plan
from exgen.question.givens import Given
from exgen.question.load import Question
from exgen.question.scenario import Options, Scenario, assumed
from exgen.variant.draws import below, draws
from exgen.variant.ties import ties_last
from exgen.variant.tolerance import CALCULATOR_FIGURES
from exgen.variant.variant import Unmet, Variant, solve

MOST_TRIES = 20_000  # in a row, and fewer for a large model
PATIENCE = 40  # second-best draws in a row, before the best of them is taken
_HAND_DIGITS = 4
_MOST_TOO_FINE = 500  # draws in a row that are beyond a calculator, before the question is refused


class BeyondCalculator(ExgenError):
    """The numbers make a right variant, but a student with a calculator could not reach its answers."""


class Stream:
    """A word problem with several settings takes them in turn."""

    def __init__(self, plans: list[Plan], seed: object, occurrence: int = 0) -> None:
        scenario = plans[0].scenario
        self.key = "\x1f".join(
            map(str, (seed, scenario.question.id, scenario.options.cell or "", occurrence))
        )
        self.sources = [SettingStream(plan, f"{self.key}\x1f{plan.scenario.setting or ''}") for plan in plans]
        self._first = 0 if scenario.options.example else below(len(plans), self.key)

    def __getitem__(self, slot: int) -> Variant:
        return self.source_of(slot)[slot // len(self.sources)]

    def source_of(self, slot: int) -> "SettingStream":
        return self.sources[(self._first + slot) % len(self.sources)]


def make_plans(question: Question, options: Options) -> list[Plan]:
    return [Plan(Scenario(question, options, setting)) for setting in question.content.settings or [None]]


# The draws to try for a plan and a key, as runs. Each run is given up once it stops yielding variants.
Candidates = Callable[[Plan, str], list[Iterator[Values]]]


def usual_candidates(plan: Plan, key: str) -> list[Iterator[Values]]:
    """Round numbers come first where the arithmetic is done by hand."""
    givens = plan.scenario.givens
    spaces = [coarse_givens(plan), givens] if plan.exact_lines else [givens]
    return [draws(space, varied_givens(plan), key) for space in spaces]


def coarse_givens(plan: Plan) -> dict[str, Given]:
    return {name: given.coarse() for name, given in plan.scenario.givens.items()}


class SettingStream:
    def __init__(self, plan: Plan, key: str, candidates: Candidates = usual_candidates) -> None:
        self.plan, self.key, self._candidates = plan, key, candidates
        self.tries = 0
        self.rejected: Counter[str] = Counter()  # by cause
        self.faults: list[tuple[ExgenError, Values]] = []  # failed checks, which `exgen check` reports
        self.fixed = all(plan.scenario.givens[given].size == 1 for given in varied_givens(plan))
        self._errors: dict[str, ExgenError] = {}
        self._issued: list[Variant] = []
        self._stream = ties_last(self._preferred(self.valid(key)))

    def __getitem__(self, slot: int) -> Variant:
        if not self._reaches(slot) and not self._issued:
            raise self._failure()
        return self._issued[slot % len(self._issued)]  # numbers repeat only once there are no others

    def __iter__(self) -> Iterator[Variant]:
        """Each variant once, in the order of the slots."""
        slot = 0
        while self._reaches(slot):
            yield self._issued[slot]
            slot += 1

    def _reaches(self, slot: int) -> bool:
        self._issued += islice(self._stream, max(slot + 1 - len(self._issued), 0))
        return slot < len(self._issued)

    def valid(self, key: str) -> Iterator[Variant]:
        """The distinct draws that make a right variant."""
        plan, seen = self.plan, set()
        most = max(
            100,
            min(
                MOST_TRIES,
                400_000 // (1 + len(plan.conditions.computation.lines) + len(plan.scenario.givens)),
            ),
        )
        # Failing late costs a whole solution, so it uses up the tries faster.
        late = max(1, min(most // 20, len(plan.correct_lines) // 2))
        runs = self._candidates(plan, key)
        shown = [entry for given in shown_givens(plan) for entry in plan.model[given].keys]
        for run in runs:
            spent = 0
            for drawn in run:
                variant = self._attempt(drawn)
                if (
                    isinstance(variant, Variant)
                    and (face := tuple(variant.values[k] for k in shown)) not in seen
                ):
                    seen.add(face)
                    spent = 0
                    yield variant
                    continue
                spent += (
                    1
                    if isinstance(variant, Unmet)
                    else most // 50
                    if isinstance(variant, CheckFailed)
                    else max(late, most // _MOST_TOO_FINE)
                    if isinstance(variant, BeyondCalculator)
                    else late
                )
                if spent > most:
                    # A run of repeats means that the space is used up; a run of failures, that it is too thin.
                    if (
                        run is runs[-1]
                        and not isinstance(variant, Variant)
                        and len(seen) * most < 3 * self.tries
                    ):
                        raise self._failure()
                    break

    def _attempt(self, drawn: Values) -> Variant | ExgenError:
        self.tries += 1
        try:
            variant = solve(self.plan, drawn)
            if not self.fixed and (leak := _assumed_answer(variant)):
                raise Unmet(
                    f"the value assumed for {leak} is an earlier answer",
                    "Assume other values.",
                    self.plan.file,
                )
            if variant.beyond_calculator and (not self.fixed or self.plan.scenario.options.marked):
                raise BeyondCalculator(
                    f"the working needs more than the {CALCULATOR_FIGURES} significant figures of a calculator",
                    "Use less extreme numbers, write the formula so that it subtracts no nearly equal values, "
                    'or set answer = "exact".',
                    self.plan.file,
                    "given",
                )
            for check, held in variant.checks:
                if not held and not self.fixed:
                    raise CheckFailed(
                        f"the check {check.holds} fails", "Mend it or the model.", self.plan.file, "check"
                    )
        except (Unmet, DomainError, CheckFailed, BeyondCalculator) as error:
            cause = f"{error.field} has no value" if isinstance(error, DomainError) else error.cause
            self.rejected[cause] += 1
            self._errors.setdefault(cause, error)
            if isinstance(error, CheckFailed) and len(self.faults) < 10:
                self.faults.append((error, drawn))
            return error
        return variant

    def _preferred(self, variants: Iterator[Variant]) -> Iterator[Variant]:
        """Draws that hide a mistake, or need long arithmetic by hand, wait until there are no better ones."""
        waiting: list[tuple[int, int, Variant]] = []
        run = 0
        for place, variant in enumerate(variants):
            flaws = 0 if self.fixed else _effort(variant) + _hidden_mistakes(variant)
            if not flaws:
                run = 0
                yield variant
                continue
            waiting.append((flaws, place, variant))
            if (run := run + 1) >= (PATIENCE // 4 if variant.working.closed else PATIENCE):
                waiting.remove(best := min(waiting, key=lambda item: item[:2]))
                run = run * 3 // 4
                yield best[2]
        yield from (variant for _, _, variant in sorted(waiting, key=lambda item: item[:2]))

    def _failure(self) -> ExgenError:
        cause, count = self.rejected.most_common(1)[0]
        # An earlier condition hides the later ones, so the one to blame is the last that any draw reached.
        for text in self.plan.conditions.texts.values():
            reached = f"the condition {text} does not hold"
            if reached in self.rejected and isinstance(self._errors[cause], Unmet):
                cause, count = reached, self.rejected[reached]
        late = [c for c in self.rejected if not isinstance(self._errors[c], Unmet)]
        if late and sum(self.rejected[c] for c in late) * 2 > count:
            cause = max(late, key=self.rejected.__getitem__)
            count = self.rejected[cause]
        error, cell = self._errors[cause], self.plan.scenario.options.cell
        if self.fixed:
            return error
        return type(error)(
            f"no usable numbers in {self.tries:,} draws: in {count:,} of them {error.cause}",
            error.remedy
            or "Widen the ranges or loosen the condition. To reach an equality, compute one given from others.",
            self.plan.file,
            f"cells.{cell}.where" if cell and isinstance(error, Unmet) else error.field,
        )


def _assumed_answer(variant: Variant) -> str | None:
    """A name whose assumed value would tell the student what another part asks for."""
    for part in variant.plan.parts:
        for name in filter(variant.plan.model.__contains__, part.ask.assume):
            keys, told = variant.plan.model[name].keys, variant.givens[assumed(name, part.place)]
            if any(answer.part.keys == keys and answer.accepts(told) for answer in variant.answers):
                return name
    return None


@memoised
def shown_givens(plan: Plan) -> list[str]:
    """What tells two variants apart on the page."""
    texts = [plan.content.text, *(part.ask.text for part in plan.parts)]
    extras = [
        plan.extra_value(p.formula)
        for text in texts
        for p in plan.prose(text).placeholders
        if p.kind == "value" or p.kind == "equation"
    ]
    quoted = plan.model.ancestors(
        (owner(key) for extra in extras for key in extra.computation.keys), lambda q: q.value_inputs
    )
    return [given for given in plan.scenario.order if given in plan.stated or given in quoted]


@memoised
def varied_givens(plan: Plan) -> set[str]:
    """The drawn givens that show on the page, or that decide a condition."""
    keys = [*plan.conditions.texts, *(key for given in shown_givens(plan) for key in plan.model[given].keys)]
    keys += [key for part in plan.parts for key in part.keys] + [
        p.limit.variable for p in plan.parts if p.limit
    ]
    keys += [key for line in plan.model.lines(keys) for key in line.inputs]
    return set(map(owner, keys)) & plan.scenario.givens.keys()


def _effort(variant: Variant) -> int:
    """By how many digits the longest number in an exact working is too long for mental arithmetic."""
    longest = 0
    for line in variant.plan.exact_lines:
        if type(value := variant.working.values[line.key]) is mpq and value:
            places = exact_places(value)
            digits = str(value) if places is None else str(remove(int(value * ten(places)), 10)[0])
            longest = max(longest, sum(map(str.isdigit, digits)))
    return max(longest - _HAND_DIGITS, 0)


def _hidden_mistakes(variant: Variant) -> int:
    """How many mistakes another draw would probably show, of those that may steer the draws."""
    plan = variant.plan
    steering = {mistake.name for mistake in plan.mistakes if mistake.steers}
    return sum(usually_shows(plan, name, place) for name, place in variant.hidden if name in steering)


@memoised
def _pilot(plan: Plan) -> tuple[list[Variant], Iterator[Variant]]:
    return [], SettingStream(plan, "").valid("pilot")


@memoised
def usually_shows(plan: Plan, mistake: str, place: int) -> bool:
    """Whether it shows in three draws out of four. Redrawing for a rarer one would bend what the cell is about.

    It is judged on draws that no seed changes.
    """
    drawn, more = _pilot(plan)
    most, hidden, count = 64 if len(plan.correct_lines) < 60 else 16, 0, 0
    # Stop early once it is clear either way.
    while count < most and 4 * hidden <= min(most, count + 16) and not (count >= 24 and hidden < 2):
        with suppress(ExgenError):
            drawn += islice(more, max(count + 1 - len(drawn), 0))
        if count == len(drawn):
            break
        hidden += (mistake, place) in drawn[count].hidden
        count += 1
    return 4 * hidden <= count
