"""Parts whose options or answer the author wrote."""

from msgspec import structs

from exgen.document import Paragraph, Text
from exgen.narrate import placeholders
from exgen.question.schema import Ask, Form
from exgen.scheme import Written
from exgen.traps.claims import in_words, verdict
from exgen.traps.posed_part import PosedOption, PosedPart, SeededRandom, run_on, unfit, with_options
from exgen.variant.variant import Variant
from exgen.words import Words


def concept(
    variant: Variant, place: int, form: Form, posed_part: PosedPart, rng: SeededRandom, words: Words
) -> PosedPart:
    ask: Ask = variant.plan.parts[place].ask

    def said(text: str) -> Text:
        return placeholders.sentence(variant, variant.plan.prose(text), words)

    def prompted(id: str) -> PosedPart:
        return posed_part._replace(
            part=structs.replace(posed_part.part, prompt=run_on(posed_part.part.prompt, words.text(id)))
        )

    if isinstance(ask.key, bool):
        return verdict(prompted("options.true_or_false"), ask.key, said(ask.why), Written(ask.text), words)
    posed_part = with_reason(variant, posed_part, words)
    if ask.key:
        return posed_part._replace(data=posed_part.data | {"value": in_words(posed_part.solution.answer)})
    options = rng.shuffled(
        [PosedOption(said(o.says), right, said(o.why), Written(o.says)) for o, right in ask.options]
    )
    texts = [in_words(option.text) for option in options]
    if len(set(texts) - {""}) < len(texts):
        raise unfit(variant.plan, place, "with these numbers, an option is empty or two read alike")
    many = form == "select-all"
    posed_part = prompted("options.select_all" if many else "options.choose_one")
    answer = () if many else next(option.text for option in options if option.right)
    return with_options(
        posed_part._replace(data=posed_part.data | {"options": texts}), options, form, words, answer
    )


def with_reason(variant: Variant, posed_part: PosedPart, words: Words) -> PosedPart:
    """The author's `why` stands in for a working, except in true or false, whose answer gives it."""
    ask = variant.plan.parts[posed_part.scheme.answers[0].place].ask
    if not ask.why or isinstance(ask.key, bool):
        return posed_part
    why = Paragraph(placeholders.sentence(variant, variant.plan.prose(ask.why), words))
    return posed_part._replace(
        solution=structs.replace(posed_part.solution, blocks=(why,) if why.text else ())
    )
