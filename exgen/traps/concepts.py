"""Parts whose options or answer the author wrote."""

from msgspec import structs

from exgen.document import Paragraph, Text
from exgen.narrate import placeholders
from exgen.question.schema import Ask, Form
from exgen.scheme import Written
from exgen.traps.claims import SELECT_ALL, in_words, verdict
from exgen.traps.posed_part import PosedOption, PosedPart, SeededRandom, run_on, unfit, with_options
from exgen.variant.variant import Variant


def concept(variant: Variant, place: int, form: Form, posed_part: PosedPart, rng: SeededRandom) -> PosedPart:
    ask: Ask = variant.plan.parts[place].ask

    def said(text: str) -> Text:
        return placeholders.sentence(variant, variant.plan.prose(text))

    def prompted(words: Text) -> PosedPart:
        return posed_part._replace(
            part=structs.replace(posed_part.part, prompt=run_on(posed_part.part.prompt, words))
        )

    if isinstance(ask.key, bool):
        return verdict(prompted(("True or false?",)), ask.key, said(ask.why), Written(ask.text))
    posed_part = with_reason(variant, posed_part)
    if ask.key:
        return posed_part._replace(data=posed_part.data | {"value": in_words(posed_part.solution.answer)})
    options = rng.shuffled(
        [PosedOption(said(o.says), right, said(o.why), Written(o.says)) for o, right in ask.options]
    )
    words = [in_words(option.text) for option in options]
    if len(set(words) - {""}) < len(words):
        raise unfit(variant.plan, place, "with these numbers, an option is empty or two read alike")
    many = form == "select-all"
    posed_part = prompted(SELECT_ALL if many else ("Choose one.",))
    answer = () if many else next(option.text for option in options if option.right)
    return with_options(posed_part._replace(data=posed_part.data | {"options": words}), options, form, answer)


def with_reason(variant: Variant, posed_part: PosedPart) -> PosedPart:
    """The author's `why` stands in for a working, except in true or false, whose answer gives it."""
    ask = variant.plan.parts[posed_part.scheme.answers[0].place].ask
    if not ask.why or isinstance(ask.key, bool):
        return posed_part
    why = Paragraph(placeholders.sentence(variant, variant.plan.prose(ask.why)))
    return posed_part._replace(
        solution=structs.replace(posed_part.solution, blocks=(why,) if why.text else ())
    )
