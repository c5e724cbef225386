"""Single choice among computed answers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from exgen.document import Text, joined
from exgen.formula.plain import plain
from exgen.formula.printed import as_fraction, literal
from exgen.formula.shapes import minus
from exgen.formula.tree import ONE, ZERO, Node, nest, number
from exgen.narrate import placeholders
from exgen.narrate.data import Data
from exgen.narrate.numbers import decimal_tex, limit_value, part_unit, with_unit
from exgen.plan.limits import INFINITY
from exgen.plan.mistakes import Mistake
from exgen.scheme import IsAnswer
from exgen.traps.distractors.choosing import wrong_values
from exgen.traps.distractors.option_value import OptionValue, right_value
from exgen.traps.formulas import Formula, candidates, wrong_formulas
from exgen.traps.posed_part import OPTIONS, PosedOption, PosedPart, SeededRandom, run_on, unfit, with_options
from exgen.traps.schemes import entries
from exgen.variant.answer import Answer
from exgen.variant.exact import closed_form
from exgen.variant.variant import Variant
from exgen.words import Words


class Offer(NamedTuple):
    """A possible answer, as the page and the JSON have it."""

    tex: str
    data: Data  # its entry in each of the answer's lists of options
    asserts: IsAnswer
    feedback: Text = ()
    mistakes: tuple[str, ...] = ()


def choice(
    variant: Variant,
    answer: Answer,
    posed_part: PosedPart,
    rng: SeededRandom,
    words: Words,
    wrong: list[OptionValue] | None = None,
) -> PosedPart:
    """`wrong` holds a numeric part's wrong options, if they were chosen with those of other parts."""
    found = offers(variant, answer, rng, words, wrong)
    if len(found) < (2 if answer.part.classes else OPTIONS):
        raise unfit(variant.plan, answer.part.place, f"there are not {OPTIONS} different options to offer")
    unit = part_unit(variant.plan, answer.part) if answer.part.numeric else ""
    mixed = rng.shuffled(found)
    options = [
        PosedOption(with_unit(_full_size(o.tex), unit), o is found[0], o.feedback, o.asserts, o.mistakes)
        for o in mixed
    ]
    part = structs.replace(
        posed_part.part, prompt=run_on(posed_part.part.prompt, words.text("options.choose_one"))
    )
    data = posed_part.data | {field: [offer.data[field] for offer in mixed] for field in found[0].data}
    return with_options(
        posed_part._replace(part=part, data=data), options, "choice", words, posed_part.solution.answer
    )


def _full_size(tex: str) -> str:
    """Options differ in a digit or two, which a fraction set small would hide."""
    return rf"\displaystyle {tex}" if r"\frac" in tex else tex


def offers(
    variant: Variant, answer: Answer, rng: SeededRandom, words: Words, wrong: list[OptionValue] | None = None
) -> list[Offer]:
    """The right answer, then wrong ones."""
    plan, place = variant.plan, answer.part.place
    if answer.limit:
        return list(_limits(answer.limit, rng))[:OPTIONS]
    if answer.part.kind == "formula":
        formulas = (candidates(plan, place)[0], *wrong_formulas(plan, place, rng))
        return [_formula(variant, place, formula, words) for formula in formulas]
    values = [
        right_value(variant, answer),
        *(wrong_values(variant, answer, rng) if wrong is None else wrong),
    ]
    return [_number(variant, answer, value, value is values[0], words) for value in values]


def explained(variant: Variant, place: int, mistakes: Sequence[Mistake], words: Words) -> Text:
    """The feedback on an option that these mistakes, made together, lead to."""
    explanations = joined(placeholders.sentence(variant, mistake.says[place], words) for mistake in mistakes)
    return words.text("feedback.two_mistakes", explanations=explanations) if mistakes[1:] else explanations


def _offer(
    variant: Variant,
    place: int,
    tex: str,
    asserts: IsAnswer,
    mistakes: Sequence[Mistake],
    words: Words,
    says: Text = (),
) -> Offer:
    names = tuple(mistake.name for mistake in mistakes)
    value = asserts.formula or nest(list(asserts.value), variant.plan.parts[place].shape)
    data = {"options": value, "option_mistakes": list(names)}
    return Offer(tex, data, asserts, (*explained(variant, place, mistakes, words), *says), names)


def _formula(variant: Variant, place: int, formula: Formula, words: Words) -> Offer:
    tex, asserts = variant.plan.printer(formula.node), IsAnswer(formula=plain(formula.node))
    says = formula.says.text(words) if formula.says else ()
    return _offer(variant, place, tex, asserts, [formula.mistake] if formula.mistake else [], words, says)


def _number(variant: Variant, answer: Answer, value: OptionValue, is_right: bool, words: Words) -> Offer:
    part, rounded = answer.part, answer.round(value.entries)
    decimals = IsAnswer(entries(answer.printed(rounded)))
    if part.kind == "decimal":
        return _offer(
            variant, part.place, decimal_tex(variant, answer, rounded), decimals, value.mistakes, words
        )
    show = literal if variant.working.fractions.isdisjoint(part.keys) else as_fraction
    written = [(shown.tex, shown.text) for shown in map(show, () if value.forms else value.entries)]
    for form in value.forms or ():
        tidy = form if is_right else closed_form(form, show is as_fraction)
        written.append((variant.plan.printer(tidy), plain(tidy)))
    tex = variant.plan.printer.array([tex for tex, _ in written], part.shape, inline=True)
    offer = _offer(variant, part.place, tex, decimals, value.mistakes, words)
    offer.data["exact_options"] = nest([text for _, text in written], part.shape)
    return offer


def _limits(right: Node, rng: SeededRandom) -> Iterator[Offer]:
    usual = [ZERO, ONE, INFINITY, minus(INFINITY), minus(ONE)]
    if right not in usual:
        usual += [minus(right), number(2)]
    for node in dict.fromkeys([right, *rng.shuffled(usual)]):
        text = "inf" if node == INFINITY else "-inf" if node == minus(INFINITY) else plain(node)
        yield Offer(limit_value(node), {"options": text, "option_mistakes": []}, IsAnswer(formula=text))
