"""A variant as a problem and its worked solution."""

from gmpy2 import mpq
from msgspec import Struct

from exgen.document import (
    Block,
    Equation,
    Math,
    MistakeNote,
    Paragraph,
    PartSolution,
    Problem,
    Solution,
    Step,
    Text,
    Working,
)
from exgen.formula.latex import PRODUCT
from exgen.formula.printed import as_fraction, literal
from exgen.narrate import placeholders
from exgen.narrate.data import Data, variant_data
from exgen.narrate.figures import solution_figures
from exgen.narrate.numbers import (
    ABOUT,
    EQUAL,
    decimal_tex,
    limit_sign,
    limit_value,
    part_symbol,
    part_unit,
    with_unit,
    worked_tex,
)
from exgen.narrate.outline import outline
from exgen.narrate.statement import problem
from exgen.narrate.steps import StepWriter
from exgen.narrate.verify import verifications
from exgen.plan import calculus
from exgen.plan.mistakes import Mistake
from exgen.scheme import PartScheme
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant
from exgen.words import BUILT_IN_WORDS, Words


class Posed(Struct, frozen=True):
    """A variant put into words and data, with no tie left to the engine. It can be pickled or stored as JSON."""

    problem: Problem
    solution: Solution
    data: Data
    scheme: tuple[PartScheme, ...] = ()  # one for each part, once `pose` has given it its form


def narrate(variant: Variant, words: Words = BUILT_IN_WORDS) -> Posed:
    plan, writer = variant.plan, StepWriter(variant, words)
    parts, count = [], 0
    for answer, steps in zip(variant.answers, worked_steps(writer), strict=True):
        blocks = (Working(tuple(steps), count + 1),) if steps else ()
        count += len(steps)
        parts.append(
            PartSolution(
                answer.part.label,
                blocks,
                answer_text(variant, answer, words),
                _accepted(variant, answer),
                _slips(variant, answer, words),
            )
        )
    remark = placeholders.sentence(variant, plan.prose(plan.content.remark), words)
    closing: list[Block] = [*solution_figures(variant, words), *([Paragraph(remark)] if remark else [])]
    solution = Solution(tuple(parts), verifications(variant, words), tuple(closing))
    return Posed(problem(variant, words), solution, variant_data(variant, writer))


def worked_steps(writer: StepWriter) -> list[list[Step]]:
    """Each part's steps."""
    variant = writer.variant
    return [
        [step for section in sections if (step := writer.step(section)).blocks]
        + _limit_steps(variant, answer)
        for answer, sections in zip(variant.answers, outline(variant.plan), strict=True)
    ]


def _limit_steps(variant: Variant, answer: Answer) -> list[Step]:
    plan, limit = variant.plan, answer.part.limit
    if not limit or not answer.limit:
        return []
    sign = limit_sign(plan, limit, variant.values)
    chain = (
        (EQUAL, f"{sign} {plan.printer.operand(calculus.tidy(limit.substituted(variant.values)), PRODUCT)}"),
        (EQUAL, limit_value(answer.limit)),
    )
    return [Step("Take the limit", (Equation(part_symbol(plan, answer.part, variant), chain),))]


def answer_text(variant: Variant, answer: Answer, words: Words) -> Text:
    plan, part = variant.plan, answer.part
    if part.kind == "concept":
        return (
            placeholders.sentence(variant, plan.prose(part.ask.key), words)
            if isinstance(part.ask.key, str)
            else ()
        )
    relation = EQUAL if answer.key == answer.exact else ABOUT
    if answer.limit:
        value = f"= {limit_value(answer.limit)}"
    elif part.kind == "formula":
        value = f"= {plan.printer(plan.symbolic[part.place].formula)}"
    elif part.kind == "exact":
        value = f"= {plan.printer.array([worked_tex(variant, key) for key in part.keys], part.shape, inline=True)}"
        if not part.shape and part.keys[0] in variant.working.closed:
            value += f" {ABOUT} {decimal_tex(variant, answer)}"
    else:
        value = f"{relation} {decimal_tex(variant, answer)}"
    return with_unit(
        f"{part_symbol(plan, part, variant)} {value}", part_unit(plan, part) if part.numeric else ""
    )


def _accepted(variant: Variant, answer: Answer) -> Text:
    if answer.part.kind != "decimal" or not any(answer.tolerance):
        return ()
    if answer.part.shape:
        rooms = [literal(room).tex for room in answer.tolerance]
        if len(set(rooms)) == 1:
            return ("Accept each entry within ", Math(rf"\pm {rooms[0]}"), ".")
        return (
            "Accept the entries within ",
            Math(rf"\pm {variant.plan.printer.array(rooms, answer.part.shape, inline=True)}"),
            ".",
        )
    (low,), (high,) = answer.accepted()
    return ("Accept ", Math(low.tex), " to ", Math(high.tex), ".")


def _mistaken(variant: Variant, answer: Answer, mistake: Mistake) -> str:
    """What that student writes. In an exact part it is a fraction, or else the value of their closed form."""
    part, rounded = answer.part, answer.mistakes[mistake.name]
    if part.kind != "exact":
        return decimal_tex(variant, answer, rounded)
    results = mistake.patched(variant.values)
    values = [results[key] for key in mistake.patched.parts[part.place].keys]
    if any(type(value) is not mpq or value.denominator > 10**6 for value in values):
        return f"{ABOUT} {decimal_tex(variant, answer, rounded)}"
    show = as_fraction if part.keys[0] in variant.working.fractions else literal
    return variant.plan.printer.array([show(value).tex for value in values], part.shape, inline=True)


def _slips(variant: Variant, answer: Answer, words: Words) -> tuple[MistakeNote, ...]:
    if not answer.part.numeric:
        return ()
    return tuple(
        MistakeNote(
            mistake.name,
            (Math(_mistaken(variant, answer, mistake)),),
            placeholders.sentence(variant, mistake.says[answer.part.place], words),
            # Credit rewards the work that led to a mistake, and a 0 needs none.
            mistake.credit if any(answer.mistakes[mistake.name]) else 0.0,
        )
        for mistake in variant.plan.mistakes
        if mistake.name in answer.mistakes
    )
