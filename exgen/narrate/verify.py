"""The Verify lines: checks by another route, printed only because they held for these numbers."""

from exgen.document import Math, Text
from exgen.formula.numbers import DomainError, Number, precisely, rounded, ten
from exgen.formula.printed import literal
from exgen.formula.tree import owner
from exgen.memo import memoised
from exgen.narrate import placeholders
from exgen.narrate.numbers import quoted
from exgen.plan.crosscheck import GradientCheck
from exgen.plan.plan import Plan
from exgen.variant.variant import Variant
from exgen.words import Words

_NUDGES = [ten(-power) for power in (3, 4, 5, 6)]
_TINY = ten(-15)
_MOST = 2


def verifications(variant: Variant, words: Words) -> tuple[Text, ...]:
    plan = variant.plan
    lines = [
        placeholders.sentence(variant, plan.prose(check.says), words)
        if check.says
        else words.text(
            "verification.holds",
            condition=Math(plan.printer(plan.as_written(plan.extra_value(check.holds).node))),
        )
        for check, held in variant.checks
        if held
    ]
    lines += [
        _finite_difference(variant, gradient_check, words) for gradient_check in _worth_verifying(variant)
    ]
    return tuple(filter(None, lines))


def _worth_verifying(variant: Variant) -> list[GradientCheck]:
    """For each loss, its deepest gradient that is not zero, since that rests on the ones before it."""
    best: dict[str, tuple[tuple[bool, int], GradientCheck]] = {}
    for loss, gradient_check in _gradient_checks(variant.plan):
        rank = any(variant.values[key] for key, _, _ in gradient_check.entries), len(gradient_check.lines)
        if loss not in best or rank >= best[loss][0]:
            best[loss] = rank, gradient_check
    return [
        gradient_check
        for _, gradient_check in sorted(best.values(), key=lambda item: item[0], reverse=True)[:_MOST]
    ]


@memoised
def _gradient_checks(plan: Plan) -> list[tuple[str, GradientCheck]]:
    """A part that assumes a value has left the real model, so nudging that would prove nothing."""
    worked, order = {owner(line.key) for line in plan.working}, list(plan.model)
    gradient_checks = [
        gradient_check
        for gradient_check in (
            *plan.conditions.computation.gradient_checks,
            *plan.computation.gradient_checks,
        )
        if gradient_check.gradient in worked and not plan.model[gradient_check.of].assumed_scope
    ]
    gradient_checks.sort(key=lambda gradient_check: order.index(gradient_check.gradient))
    return [
        (plan.model[gradient_check.of].origin.text_without_step, gradient_check)
        for gradient_check in gradient_checks
    ]


def _finite_difference(variant: Variant, gradient_check: GradientCheck, words: Words) -> Text:
    values, printer = variant.values, variant.plan.printer
    entries = [entry for entry in gradient_check.entries if entry[0] in variant.working.results] or list(
        gradient_check.entries
    )
    key, by, _ = next((entry for entry in entries if values[entry[0]]), entries[0])
    asked = [entry for answer in variant.answers if (entry := answer.rounded_entries().get(key))]
    shown = asked[0] if asked else quoted(values[key], 4)
    places = max(len(shown.text.partition(".")[2]), 0 if asked else 4)

    def rate(nudge: Number) -> Number:
        return (
            gradient_check.moved(values, {by: nudge}, True) - gradient_check.moved(values, {by: -nudge}, True)
        ) / (2 * nudge)

    def is_smooth() -> bool:
        """At a kink the two sides disagree, even if their average happens to be the key."""
        up, down = (
            gradient_check.moved(values, {by: side * _TINY}, True) - values[gradient_check.of]
            for side in (1, -1)
        )
        return bool(abs(up + down) <= (_TINY + abs(up)) / 10**5)

    for nudge in _NUDGES:
        try:
            if rounded(precisely(rate, nudge), places) == shown.value and precisely(is_smooth):
                return words.text(
                    "verification.finite_difference",
                    input=Math(printer.key(by)),
                    nudge=Math(rf"\pm {literal(nudge).tex}"),
                    output=Math(printer.key(gradient_check.of)),
                    rate=Math(shown.tex),
                )
        except DomainError:
            continue
    return ()
