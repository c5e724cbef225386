"""Parts whose options or answer the author wrote."""

from msgspec import structs

from exgen.document import Paragraph, Text
from exgen.narrate import placeholders
from exgen.question.schema import Ask, Form
from exgen.scheme import Written
from exgen.traps.claims import SELECT_ALL, in_words, verdict
from exgen.traps.posed_part import Dice, Option, Piece, run_on, unfit, with_options
from exgen.variant.variant import Variant


def concept(variant: Variant, place: int, form: Form, piece: Piece, dice: Dice) -> Piece:
    ask: Ask = variant.plan.parts[place].ask

    def said(text: str) -> Text:
        return placeholders.sentence(variant, variant.plan.prose(text))

    def prompted(words: Text) -> Piece:
        return piece._replace(part=structs.replace(piece.part, prompt=run_on(piece.part.prompt, words)))

    if isinstance(ask.key, bool):
        return verdict(prompted(("True or false?",)), ask.key, said(ask.why), Written(ask.text))
    piece = with_reason(variant, piece)
    if ask.key:
        return piece._replace(data=piece.data | {"value": in_words(piece.solution.answer)})
    options = dice.shuffled(
        [Option(said(o.says), right, said(o.why), Written(o.says)) for o, right in ask.options]
    )
    words = [in_words(option.text) for option in options]
    if len(set(words) - {""}) < len(words):
        raise unfit(variant.plan, place, "with these numbers, an option is empty or two read alike")
    many = form == "select-all"
    piece = prompted(SELECT_ALL if many else ("Choose one.",))
    answer = () if many else next(option.text for option in options if option.right)
    return with_options(piece._replace(data=piece.data | {"options": words}), options, form, answer)


def with_reason(variant: Variant, piece: Piece) -> Piece:
    """The author's `why` stands in for a working, except in true or false, whose answer gives it."""
    ask = variant.plan.parts[piece.scheme.answers[0].place].ask
    if not ask.why or isinstance(ask.key, bool):
        return piece
    why = Paragraph(placeholders.sentence(variant, variant.plan.prose(ask.why)))
    return piece._replace(solution=structs.replace(piece.solution, blocks=(why,) if why.text else ()))
