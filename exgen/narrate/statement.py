"""What the student is given and asked. With no prose from the author, it is written from the model."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from exgen.document import Block, Math, Paragraph, Part, Problem, Text
from exgen.formula.tree import constant, names, owner, walk
from exgen.narrate import wording
from exgen.narrate.definitions import called, given_values, listed, model_blocks
from exgen.narrate.numbers import part_symbol, part_unit
from exgen.narrate.pictures import statement_figures
from exgen.plan import parts
from exgen.plan.plan import Plan
from exgen.question import conventions
from exgen.question.prose import read_prose
from exgen.question.scenario import assumed
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant


def problem(variant: Variant) -> Problem:
    plan = variant.plan
    precisions = [_precision(answer) for answer in variant.answers]
    closing = [shared] if (shared := shared_precision(variant)) else []
    if variant.figures and any(part.kind == "decimal" for part in plan.parts):
        closing.append(f"Keep at least {variant.figures} significant figures in your working.")
    sentences: list[Text] = [*((text,) for text in closing), *conventions_in_force(plan)]
    asked = (
        _part(variant, part, "" if shared else how) for part, how in zip(plan.parts, precisions, strict=True)
    )
    return Problem(
        plan.scenario.question.title,  # a cell's title would give the game away
        (*_setting(variant), *statement_figures(variant)),
        tuple(asked),
        tuple(span for sentence in sentences for span in (" ", *sentence))[1:],
    )


def shared_precision(variant: Variant) -> str:
    """A precision that several parts share is said once."""
    first, *rest = [_precision(a) for a in variant.answers if a.part.kind != "concept"] or [""]
    return f"Give each answer {first}." if first and set(rest) == {first} else ""


def _setting(variant: Variant) -> list[Block]:
    plan = variant.plan
    values = given_values(variant, _unmentioned(plan))
    if plan.content.text:
        blocks = list(wording.blocks(variant, plan.prose(plan.content.text)))
        return [*blocks, Paragraph(("Take ", *values, "."))] if values else blocks
    if not (formulas := model_blocks(plan)):
        return [Paragraph(("Let ", *values, "."))] if values else []
    return [
        Paragraph(("Consider the model",)),
        *formulas,
        *([Paragraph(("with ", *values, "."))] if values else []),
    ]


@lru_cache(maxsize=1024)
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
        key for p in stated if not plan.aside(p.formula).limit for key in plan.aside(p.formula).program.keys
    }
    return [
        given for given in plan.stated if "@" not in given and not keys.issuperset(plan.model[given].keys)
    ]


def _precision(answer: Answer) -> str:
    if answer.part.kind != "decimal":
        return "in exact form" if answer.part.kind == "exact" else ""
    if figures := answer.part.ask.figures:
        return f"to {figures} significant figure{'s' * (figures > 1)}"
    places = answer.places[0]
    return f"to {places} decimal place{'s' * (places > 1)}" if places else "as a whole number"


def _part(variant: Variant, part: parts.Part, precision: str) -> Part:
    plan = variant.plan
    if part.kind == "concept":  # exgen.traps adds any options
        text = wording.blocks(variant, plan.prose(part.ask.text))
        return Part(part.label, text, float(part.ask.points), "words")
    symbol, unit = part_symbol(plan, part, variant), part_unit(plan, part)
    lead: Text = ()
    if part.ask.assume:
        values = given_values(
            variant, [assumed(key, part.place) for key in part.ask.assume], with_names=False
        )
        lead = ("For this part only, take ", *values, ". ")
    terms: Text = ()
    if part.kind == "formula":
        terms = listed([(Math(plan.resolver.symbol(key).whole),) for key in plan.symbolic[part.place].terms])
    if part.ask.text:
        prompt = list(wording.blocks(variant, plan.prose(part.ask.text)))
        how = (
            ("Write it in terms of ", *terms, ".")
            if terms
            else (f"Give your answer {precision}.",)
            if precision
            else ()
        )
        if lead:
            prompt[:1] = (
                [Paragraph(lead + prompt[0].text)]
                if isinstance(prompt[0], Paragraph)
                else [Paragraph(lead), prompt[0]]
            )
        if how:
            prompt[-1:] = (
                [Paragraph((*prompt[-1].text, " ", *how))]
                if isinstance(prompt[-1], Paragraph)
                else [prompt[-1], Paragraph(how)]
            )
    else:
        words = called(plan, part.node.value) if part.node.op == "name" and not part.limit else ""
        verb = "Derive " if part.kind == "formula" else "Find "
        how = (
            (" in terms of ", *terms)
            if terms
            else (
                f", in {unit}," if unit and precision else f", in {unit}" if unit else "",
                f" {precision}".rstrip(),
            )
        )
        prompt = [
            Paragraph(
                (*lead, verb + (f"the {words} " if words else ""), Math(symbol), *filter(None, how), ".")
            )
        ]
    response: Literal["number", "formula"] = "number" if part.numeric else "formula"
    return Part(part.label, tuple(prompt), float(part.ask.points), response, (), symbol, part.shape, unit)


@lru_cache(maxsize=1024)
def conventions_in_force(plan: Plan) -> list[Text]:
    """A sentence for each convention that can change this question's answers."""
    scenario, catalogue = plan.scenario, conventions.catalogue()
    used = [convention for convention in catalogue if convention in scenario.used]
    sentences = [catalogue[convention][scenario.conventions[convention]].says for convention in used]
    paragraphs = [
        block
        for says in dict.fromkeys([*sentences, *_of_functions(plan)])
        for block in read_prose(says).blocks
    ]
    return [block.text for block in paragraphs if isinstance(block, Paragraph)]


def _of_functions(plan: Plan) -> Iterator[str]:
    model, requests = plan.model, plan.resolver.backward.requests
    involved = plan.involved()
    crossed = {
        key for g in involved if g in requests for key in model.between(requests[g].by, requests[g].of)
    }
    kink = plan.scenario.conventions["relu_at_zero"]
    for key in dict.fromkeys([*involved, *(key for key in model if key in crossed)]):
        rule = model[key].rule
        for node in walk(rule) if rule and model[key].role not in ("shift", "gradient", "local") else ():
            if node.op == "conv":
                yield f"The convolution has stride {node.value[0]} and padding {node.value[1]}, and does not flip its kernel."
            elif node.op in ("maxpool", "avgpool"):
                yield f"Pooling windows are {node.value[2]} wide, with stride {node.value[0]}."
            elif node.op == "softmax" and len(node.shape) == 2:
                yield "Softmax acts on each row."
            elif node.op in ("argmax", "argmin"):
                yield "A tie goes to the first of the equal entries."
            if key not in crossed or crossed.isdisjoint(map(owner, names(node))):
                continue
            if node.op == "relu":
                yield conventions.catalogue()["relu_at_zero"][kink].says
            elif node.op == "abs":
                yield "At its kink, the absolute value has slope $0$."
            elif (
                node.op in ("max", "min")
                and len(node.args) == 2
                and any(constant(a) is not None for a in node.args)
            ):
                yield rf"At the kink of $\{node.op}$, take the slope of the {'sloping' if kink == '1' else 'flat'} side."
            elif node.op in ("max", "min", "largest", "smallest", "maxpool"):
                yield "At a tie, the gradient goes to the first of the equal values."
