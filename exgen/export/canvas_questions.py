"""A variant as Canvas questions: one for each part, since Canvas links none."""

from exgen.errors import ExgenError
from exgen.export.groups import Notes, named
from exgen.export.items import as_typed, essay, typing
from exgen.export.marking import entries, mistaken, plain
from exgen.export.model import PlatformAnswer, PlatformItem, PlatformQuestion
from exgen.export.one_number import one_number
from exgen.export.scaling import for_canvas
from exgen.export.wording import PlatformWording, how_to_type
from exgen.inputs import NumberInput, OptionInput

# The importer throws away a text of over 16,384 characters, counted after it has rewritten the links.
LONGEST_TEXT = 15_500


def questions(wording: PlatformWording, name: str, notes: Notes) -> list[PlatformItem]:
    items = []
    for index, part in enumerate(wording.parts):
        match wording.inputs[index]:
            case OptionInput():
                question = _choice(wording, index, name, notes)
            case NumberInput():
                question = _number(wording, index, name, notes)
            case _:
                question = essay(wording, index, name, notes)
        if len(question.text) > LONGEST_TEXT:
            raise ExgenError(
                f"its text is over {LONGEST_TEXT:,} characters, and Canvas would discard it",
                "Shorten the statement, or split the question.",
                field=named(name, part.label),
            )
        items.append(PlatformItem(part.label, part.points, question))
    return items


def _choice(wording: PlatformWording, index: int, name: str, notes: Notes) -> PlatformQuestion:
    part, correct = wording.parts[index], wording.solved[index].correct
    pairs = zip(wording.options(index), wording.reasons(index), strict=True)
    answers = tuple(
        PlatformAnswer(text, 100 * (position in correct), why) for position, (text, why) in enumerate(pairs)
    )
    text, feedback = wording.question({index: ""}), wording.feedback(index)
    if not wording.takes_several_options(index):
        return PlatformQuestion("one-option", text, feedback, answers)
    notes.add(name, part.label, "each wrong tick cancels a right one, by Canvas's own rule.")
    return PlatformQuestion("many-options", text, feedback, answers)


def _number(wording: PlatformWording, index: int, name: str, notes: Notes) -> PlatformQuestion:
    w, part = wording.w, wording.parts[index]
    numbers = entries(wording.posed, index)
    asked = one_number(numbers, mistaken(wording.posed, index))
    if not asked:
        return essay(wording, index, name, notes, "an array whose mistakes no one number can show")
    if not (fit := for_canvas(asked.entry)):
        return essay(wording, index, name, notes)
    (entry,) = fit.entries
    hint = typing(wording, index, fit, name, notes, asked.terms if numbers[1:] else None)
    if len(numbers) > 1:
        notes.add(
            name,
            part.label,
            "there is one box, so it asks for an entry, or a sum of entries, that every known mistake changes.",
        )
    if fit.widened:
        notes.add(
            name,
            part.label,
            "a range narrower than ±0.0001 is widened to that. It still holds no known mistake.",
        )
    # Canvas would mark any other numeric condition as right, even one that scores nothing.
    if any(note.credit for note, _ in entry.mistakes):
        notes.add("numeric parts", "", "known mistakes earn no partial credit. The feedback explains them.")
    text = wording.question({index: ""}, f"{hint} {how_to_type(w)}".strip())
    feedback = wording.feedback(index, mistakes=True)
    if len(asked.terms) > 1:
        feedback += w.paragraph(w.sentence("sum_is", answer=w.maths(f"{asked.entry.key:f}")))
    feedback += as_typed(wording, fit)
    return PlatformQuestion(
        "number", text, feedback, (PlatformAnswer(plain(entry.key), 100, tolerance=plain(entry.tolerance)),)
    )
