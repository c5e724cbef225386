"""A variant with each of its parts in the form asked for."""

from collections.abc import Sequence
from typing import get_args

from msgspec import structs

from exgen.document import Paragraph, Step, Text, joined
from exgen.english import counted
from exgen.errors import ExgenError, suggest
from exgen.narrate.data import Data, variant_data
from exgen.narrate.rules import conventions_in_force, definitions_in_force
from exgen.narrate.solution import Posed, narrate
from exgen.plan.plan import Plan
from exgen.question.schema import Form
from exgen.traps.blanks import Blanks, Sheet, answer_formula, box, with_copies
from exgen.traps.choice import choice
from exgen.traps.claims import Claims
from exgen.traps.concepts import concept
from exgen.traps.error import find_the_error
from exgen.traps.gaps import Gaps
from exgen.traps.piece import Dice, Piece
from exgen.variant.variant import Variant

_BOXED_LETTER = "A boxed letter stands for a value that belongs to that part."


def pose(variant: Variant, form: Form | Sequence[Form | None] | None = None, key: str = "") -> Posed:
    """`form` is for every part, or one for each; None leaves it to the part's `as`. `key` decides all that is random.

    The problem's parts, the solution's and the data's answers line up. All the "error" parts become one.
    """
    forms, posed = forms_of(variant.plan, form), narrate(variant)
    if _is_plain(variant.plan, forms):
        return posed
    pieces = [
        Piece(part, solution, data | {"form": mine})
        for part, solution, data, mine in zip(
            posed.problem.parts, posed.solution.parts, posed.data["answers"], forms, strict=True
        )
    ]
    claims = Claims(variant)
    for place, (answer, mine) in enumerate(zip(variant.answers, forms, strict=True)):
        dice, piece = Dice(key, place, mine), pieces[place]
        if answer.part.kind == "concept" and not answer.part.ask.puts_claims:
            pieces[place] = concept(variant, place, mine, piece, dice)
        elif mine == "choice":
            pieces[place] = choice(variant, answer, piece, dice)
        elif mine in ("true-false", "select-all"):
            put = claims.true_or_false if mine == "true-false" else claims.select_all
            pieces[place] = put(answer, piece, dice)
    if "gaps" in forms or "error" in forms:
        pieces = _with_working(variant, forms, pieces, key)
    closing = posed.problem.closing
    if set(forms) <= {"true-false", "select-all"}:  # nobody writes a number
        closing = joined((*conventions_in_force(variant.plan), *definitions_in_force(variant.plan)))
    return Posed(
        structs.replace(posed.problem, parts=tuple(piece.part for piece in pieces), closing=closing),
        structs.replace(posed.solution, parts=tuple(piece.solution for piece in pieces)),
        posed.data | {"answers": [piece.data for piece in pieces]},
    )


def pose_data(variant: Variant, form: Form | Sequence[Form | None] | None = None, key: str = "") -> Data:
    """The data of `pose`, without writing the page where the data does not depend on it."""
    plain = _is_plain(variant.plan, forms_of(variant.plan, form))
    return variant_data(variant) if plain else pose(variant, form, key).data


def _is_plain(plan: Plan, forms: list[Form]) -> bool:
    return all(
        form == "open" and part.kind != "concept" for form, part in zip(forms, plan.parts, strict=True)
    )


def forms_of(plan: Plan, form: Form | Sequence[Form | None] | None) -> list[Form]:
    """A conceptual part keeps its own form where it cannot take the one asked for."""
    asked = [form] * len(plan.parts) if form is None or isinstance(form, str) else list(form)
    if len(asked) != len(plan.parts):
        cause = f"{len(asked)} forms are given for {counted(len(plan.parts), 'part')}"
        raise ExgenError(cause, "Give one form, or one for each part.", plan.file, "as")
    forms: list[Form] = []
    for part, mine in zip(plan.parts, asked, strict=True):
        if mine not in (None, *get_args(Form)):
            raise ExgenError(f"unknown form '{mine}'", suggest(str(mine), get_args(Form)), field="as")
        if part.ask.find:
            forms.append(mine or part.ask.form or "open")
        else:
            forms.append(
                mine if mine and mine in part.ask.own_forms else part.ask.form or part.ask.own_forms[0]
            )
    return forms


def _with_working(variant: Variant, forms: list[Form], pieces: list[Piece], key: str) -> list[Piece]:
    """The forms that print working on the student's paper, where no other part's answer may show."""
    blanks = _answers(variant, [place for place, form in enumerate(forms) if form not in ("gaps", "error")])
    wrong = [place for place, form in enumerate(forms) if form == "error"]
    if "gaps" in forms:
        mine = _answers(variant, range(len(forms)))
        gaps = Gaps(variant, mine)
        for place in (place for place, form in enumerate(forms) if form == "gaps"):
            gaps.choose(variant.answers[place], Dice(key, place, "gaps"))
        start = 1
        for place, steps in enumerate(Sheet(variant, mine).parts):
            pieces[place] = gaps.piece(pieces[place], place, steps, start, _note(steps))
            start += len(steps)
        own = _answers(variant, wrong)
        blanks.values = {k: tex for k, tex in mine.values.items() if own.values.get(k) != tex} | blanks.values
        blanks.formulas = {k: tex for k, tex in mine.formulas.items() if own.formulas.get(k) != tex}
    if not wrong:
        return pieces
    piece, steps = find_the_error(variant, wrong, pieces, blanks, Dice(key, "error"))
    if _note(steps):
        piece = piece._replace(
            part=structs.replace(piece.part, prompt=(*piece.part.prompt, Paragraph((_BOXED_LETTER,))))
        )
    pieces[wrong[0]] = piece
    return [piece for place, piece in enumerate(pieces) if place not in wrong[1:]]


def _answers(variant: Variant, places: Sequence[int]) -> Blanks:
    blanks = Blanks()
    for answer in (variant.answers[place] for place in reversed(places)):
        letter = box(rf"\text{{({answer.part.label})}}")
        if answer.part.numeric:
            blanks.values |= dict.fromkeys(with_copies(variant, answer.part.keys), letter)
        elif answer.part.kind != "concept":
            blanks.formulas[answer_formula(variant, answer)] = letter
    return blanks


def _note(steps: list[Step]) -> Text:
    return (f" {_BOXED_LETTER}",) if r"boxed{\\text{(" in repr(steps) else ()
