"""The Verify lines: checks by another route, printed only because they held for these numbers."""

from exgen.document import Math, Text
from exgen.formula.numbers import DomainError, Number, precisely, rounded, ten
from exgen.formula.printed import literal
from exgen.formula.tree import owner
from exgen.memo import memoised
from exgen.narrate import placeholders
from exgen.narrate.numbers import formula_tex, quoted
from exgen.plan.crosscheck import GradientCheck
from exgen.plan.plan import Plan
from exgen.question.prose import read_prose
from exgen.variant.variant import Variant
from exgen.words import Words

_NUDGES = [ten(-power) for power in (3, 4, 5, 6)]  # the largest that gives the printed digits is quoted
_TINY = ten(-15)  # a nudge so small that only a kink makes its two sides differ
_SIDES_AGREE = 10**5  # to one part in this many, where there is no kink
_MOST_DIFFERENCES = 2  # under one solution
_PLACES = 4  # of a rate that no part asks for


def verifications(variant: Variant, words: Words) -> tuple[Text, ...]:
    plan = variant.plan
    lines = [
        placeholders.sentence(variant, read_prose(check.says), words)
        if check.says
        else words.text(
            "verification.holds",
            condition=Math(formula_tex(plan, check.holds)),
        )
        for check, held in variant.checks
        if held
    ]
    lines += [_finite_difference(variant, check, words) for check in _worth_verifying(variant)]
    return tuple(filter(None, lines))


def _worth_verifying(variant: Variant) -> list[GradientCheck]:
    """For each loss, its deepest gradient that is not zero, since that rests on the ones before it."""
    best: dict[str, tuple[tuple[bool, int], GradientCheck]] = {}
    for loss, check in _gradient_checks(variant.plan):
        rank = any(variant.values[name] for name, _, _ in check.entries), len(check.lines)
        if loss not in best or rank >= best[loss][0]:
            best[loss] = rank, check
    return [
        check
        for _, check in sorted(best.values(), key=lambda item: item[0], reverse=True)[:_MOST_DIFFERENCES]
    ]


@memoised
def _gradient_checks(plan: Plan) -> list[tuple[str, GradientCheck]]:
    """A part that assumes a value has left the real model, so nudging that would prove nothing."""
    worked, order = {owner(line.name) for line in plan.working}, list(plan.model)
    checks = [
        check
        for check in (
            *plan.conditions.computation.gradient_checks,
            *plan.computation.gradient_checks,
        )
        if check.gradient in worked and not plan.model[check.of].assumed_scope
    ]
    checks.sort(key=lambda check: order.index(check.gradient))
    return [(plan.model[check.of].origin.text_without_step, check) for check in checks]


def _finite_difference(variant: Variant, check: GradientCheck, words: Words) -> Text:
    values, printer = variant.values, variant.plan.printer
    entries = [entry for entry in check.entries if entry[0] in variant.working.results] or list(check.entries)
    name, by, _ = next((entry for entry in entries if values[entry[0]]), entries[0])
    asked = [entry for answer in variant.answers if (entry := answer.rounded_entries().get(name))]
    shown = asked[0] if asked else quoted(values[name], _PLACES)
    places = max(len(shown.text.partition(".")[2]), 0 if asked else _PLACES)

    def rate(nudge: Number) -> Number:
        return (check.moved(values, {by: nudge}, True) - check.moved(values, {by: -nudge}, True)) / (
            2 * nudge
        )

    def is_smooth() -> bool:
        """At a kink the two sides disagree, even if their average happens to be the key."""
        up, down = (check.moved(values, {by: side * _TINY}, True) - values[check.of] for side in (1, -1))
        return bool(abs(up + down) <= (_TINY + abs(up)) / _SIDES_AGREE)

    for nudge in _NUDGES:
        try:
            if rounded(precisely(rate, nudge), places) == shown.value and precisely(is_smooth):
                return words.text(
                    "verification.finite_difference",
                    input=Math(printer.entry(by)),
                    nudge=Math(rf"\pm {literal(nudge).tex}"),
                    output=Math(printer.entry(check.of)),
                    rate=Math(shown.tex),
                )
        except DomainError:
            continue
    return ()
