"""What the student is given and asked. With no prose from the author, it is written from the model."""

from typing import Literal

from exgen.document import Block, Math, Paragraph, Part, Problem, Text, fused, joined
from exgen.english import counted
from exgen.memo import memoised
from exgen.narrate import placeholders
from exgen.narrate.definitions import around_formulas, called, continued, given_values, model_blocks
from exgen.narrate.figures import statement_figures
from exgen.narrate.introductions import terms_in_force
from exgen.narrate.numbers import asked_symbol, part_unit
from exgen.narrate.rules import rules_in_force
from exgen.plan.plan import Plan
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import BUILT_IN_WORDS, Words, listed


def problem(variant: Variant, words: Words = BUILT_IN_WORDS) -> Problem:
    plan, shared = variant.plan, _usual_precision(variant)
    sentences = [shared_precision(variant, words)] if shared else []
    if variant.figures and any(part.kind == "decimal" for part in plan.parts):
        sentences.append(words.text("statement.keep_figures", figures=variant.figures))
    sentences += [*rules_in_force(plan, words), *terms_in_force(variant, words)]
    return Problem(
        plan.scenario.question.title,  # a cell's title would give the game away
        (*_setting(variant, words), *statement_figures(variant, words)),
        tuple(_part(variant, answer, _precision(answer) != shared, words) for answer in variant.answers),
        joined(sentences),
    )


def _usual_precision(variant: Variant) -> str:
    """A precision that several parts share is said once."""
    precisions = [precision for answer in variant.answers if (precision := _precision(answer))]
    usual = max(precisions, key=precisions.count, default="")
    return usual if precisions.count(usual) > 1 else ""


def shared_precision(variant: Variant, words: Words) -> Text:
    if not (usual := _usual_precision(variant)):
        return ()
    precisions = list(map(_precision, variant.answers))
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
        blocks = list(placeholders.blocks(variant, plan.prose(plan.content.text), words))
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
        for p in plan.prose(text).placeholders
    ]
    if any(placeholder.kind == "givens" for placeholder in placeholders):
        return []
    stated = [p for p in placeholders if p.kind in ("value", "equation") and p.places is None]
    keys = {
        key
        for p in stated
        if not plan.extra_value(p.formula).limit
        for key in plan.extra_value(p.formula).computation.keys
    }
    return [
        given
        for given in plan.stated
        if not plan.model[given].assumed_scope and not keys.issuperset(plan.model[given].keys)
    ]


def _precision(answer: Answer) -> str:
    if answer.part.classes and not answer.part.decimals:
        return ""
    if answer.part.kind != "decimal":
        return "in exact form" if answer.part.kind == "exact" else ""
    if figures := answer.part.ask.figures:
        return f"to {counted(figures, 'significant figure')}"
    places = answer.asked_places
    return f"to {counted(places, 'decimal place')}" if places else "in whole numbers"


def _part(variant: Variant, answer: Answer, says_precision: bool, words: Words) -> Part:
    plan, part = variant.plan, answer.part
    written = list(placeholders.blocks(variant, plan.prose(part.ask.text), words))
    if part.kind == "concept":  # exgen.traps adds any options
        return Part(part.label, tuple(written), float(part.ask.points), "words")
    symbol, unit = asked_symbol(plan, part, variant), part_unit(plan, part)
    how: Text = (_precision(answer),) if says_precision and _precision(answer) else ()
    if part.kind == "formula" and (terms := plan.symbolic[part.place].terms):
        how = words.text(
            "precision.in_terms_of", symbols=listed([(Math(plan.symbol(key).whole),) for key in terms])
        )
    if written:
        prompt = continued(written, [Paragraph(("Give your answer ", *how, "."))] if how else [])
    else:
        name = called(plan, part.node.value) if part.node.op == "name" and not part.limit else ""
        start = ("Derive " if part.kind == "formula" else "Find ") + (f"the {name} " if name else "")
        end = (f", in {unit}" + "," * bool(how) if unit and part.numeric else "") + " " * bool(how)
        prompt = [Paragraph(tuple(filter(None, (start, Math(symbol), end, *how, "."))))]
    if part.ask.assume:
        values = given_values(
            variant,
            [assumption.given for assumption in plan.scenario.assumed_in(part.place)],
            words,
            with_names=False,
        )
        prompt = continued([Paragraph(words.text("statement.take_for_part", values=values))], prompt)
    response: Literal["number", "formula"] = "number" if part.numeric else "formula"
    return Part(part.label, tuple(prompt), float(part.ask.points), response, (), symbol, part.shape, unit)
