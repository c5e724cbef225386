"""What the student is given and asked. With no prose from the author, it is written from the model."""

from exgen.document import Block, Paragraph, Problem, Text, fused, joined
from exgen.memo import memoised
from exgen.narrate import placeholders
from exgen.narrate.definitions import around_formulas, given_values, model_blocks
from exgen.narrate.figures import statement_figures
from exgen.narrate.introductions import subjects_defined, terms_in_force
from exgen.narrate.rules import rules_in_force
from exgen.plan.plan import Plan
from exgen.question.prose import read_prose
from exgen.variant.variant import Variant
from exgen.words import BUILT_IN_WORDS, Sentence, Words


def problem(variant: Variant, words: Words = BUILT_IN_WORDS) -> Problem:
    plan, precisions = variant.plan, _precisions(variant)
    shared = _usual(precisions)
    sentences = [shared_precision(variant, words)] if shared else []
    if variant.significant_figures and any(part.is_rounded for part in plan.parts):
        sentences.append(words.text("statement.keep_figures", figures=variant.significant_figures))
    sentences += [*rules_in_force(plan, words), *terms_in_force(variant, words)]
    setting = [*_setting(variant, words), *map(Paragraph, subjects_defined(variant, words))]
    parts = []
    for answer, precision in zip(variant.answers, precisions, strict=True):
        parts.append(answer.part.asked(variant, None if precision == shared else precision, words))
    return Problem(
        plan.scenario.question.title,  # a cell's title would give the game away
        (*setting, *statement_figures(variant, words)),
        tuple(parts),
        joined(sentences),
    )


def _precisions(variant: Variant) -> list[Sentence | None]:
    return [answer.part.precision(answer) for answer in variant.answers]


def _usual(precisions: list[Sentence | None]) -> Sentence | None:
    """A precision that several parts share is said once."""
    usual = max(filter(None, precisions), key=precisions.count, default=None)
    return usual if precisions.count(usual) > 1 else None


def shared_precision(variant: Variant, words: Words) -> Text:
    precisions = _precisions(variant)
    if not (usual := _usual(precisions)):
        return ()
    has_exceptions = any(precision and precision != usual for precision in precisions)
    if all(precisions):
        id = "statement.each_answer_unless" if has_exceptions else "statement.each_answer"
    else:
        id = "statement.each_number_unless" if has_exceptions else "statement.each_number"
    return fused(words.text(id, precision=usual))


def _setting(variant: Variant, words: Words) -> list[Block]:
    plan = variant.plan
    values = given_values(variant, _unmentioned(plan), words)
    if plan.content.text:
        blocks = list(placeholders.blocks(variant, read_prose(plan.content.text), words))
        return [*blocks, Paragraph(words.text("statement.take", values=values))] if values else blocks
    if not (formulas := model_blocks(plan, words)):
        return [Paragraph(words.text("statement.let", values=values))] if values else []
    if values:
        return around_formulas("statement.model_with_values", formulas, words, values=values)
    return around_formulas("statement.model", formulas, words)


@memoised
def _unmentioned(plan: Plan) -> list[str]:
    """The givens that the prose does not state, so that no statement lacks a number."""
    placeholders = [
        p
        for text in (plan.content.text, *(a.text for a in plan.scenario.asks))
        for p in read_prose(text).placeholders
    ]
    if any(placeholder.kind == "givens" for placeholder in placeholders):
        return []
    stated = [p for p in placeholders if p.kind in ("value", "equation") and p.places is None]
    names = {
        name
        for p in stated
        if not plan.extra_value(p.formula).limit
        for name in plan.extra_value(p.formula).computation.entry_names
    }
    return [
        given
        for given in plan.statement.givens
        if not plan.model[given].assumed_scope and not names.issuperset(plan.model[given].entry_names)
    ]
