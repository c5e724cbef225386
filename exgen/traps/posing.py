"""A variant with each of its parts in the form asked for."""

from collections.abc import Sequence
from typing import get_args

from msgspec import structs

from exgen.document import Block, Working, joined
from exgen.english import counted
from exgen.errors import ExgenError, suggest
from exgen.narrate.data import Data, variant_data
from exgen.narrate.rules import conventions_in_force, definitions_in_force
from exgen.narrate.solution import Posed, narrate
from exgen.plan.plan import Plan
from exgen.question.schema import Form
from exgen.traps.blanks import Blanks, Sheet
from exgen.traps.choice import choice
from exgen.traps.claims import Claims
from exgen.traps.concepts import concept
from exgen.traps.context import Context
from exgen.traps.error import find_the_error
from exgen.traps.gaps import Gaps
from exgen.traps.hiding import consequences, hidden_parts
from exgen.traps.linked import wrong_values_together
from exgen.traps.posed_part import Dice, Piece, run_on
from exgen.traps.schemes import part_scheme
from exgen.variant.variant import Variant


def pose(variant: Variant, form: Form | Sequence[Form | None] | None = None, key: str = "") -> Posed:
    """`form` is for every part, or one for each; None leaves it to the part's `as`. `key` decides all that is random.

    The problem's parts, the solution's and the data's answers line up. All the "error" parts become one.
    """
    forms, posed = forms_of(variant.plan, form), narrate(variant)
    pieces = open_pieces(variant, posed, forms)
    if _is_plain(variant.plan, forms):
        return structs.replace(posed, scheme=tuple(piece.scheme for piece in pieces))
    claims, all_dice = Claims(variant), [Dice(key, place, mine) for place, mine in enumerate(forms)]
    choices = {place: all_dice[place] for place, mine in enumerate(forms) if mine == "choice"}
    wrong = wrong_values_together(variant, choices)
    for place, (answer, mine) in enumerate(zip(variant.answers, forms, strict=True)):
        dice, piece = all_dice[place], pieces[place]
        if answer.part.kind == "concept" and not answer.part.ask.puts_claims:
            pieces[place] = concept(variant, place, mine, piece, dice)
        elif mine == "choice":
            pieces[place] = choice(variant, answer, piece, dice, wrong.get(place))
        elif mine in ("true-false", "select-all"):
            put = claims.true_or_false if mine == "true-false" else claims.select_all
            pieces[place] = put(answer, piece, dice)
    if "gaps" in forms or "error" in forms:
        pieces = _with_working(variant, forms, pieces, posed.problem.statement, key)
    closing = posed.problem.closing
    if set(forms) <= {"true-false", "select-all"}:  # nobody writes a number
        closing = joined((*conventions_in_force(variant.plan), *definitions_in_force(variant.plan)))
    return with_pieces(
        structs.replace(posed, problem=structs.replace(posed.problem, closing=closing)), pieces
    )


def open_pieces(variant: Variant, narrated: Posed, forms: Sequence[Form]) -> list[Piece]:
    """Each part as it stands before its form is applied."""
    parts = zip(narrated.problem.parts, narrated.solution.parts, narrated.data["answers"], strict=True)
    return [
        Piece(part, solution, data | {"form": form}, part_scheme(answer, part, solution, data))
        for answer, form, (part, solution, data) in zip(variant.answers, forms, parts, strict=True)
    ]


def pieces_of(posed: Posed) -> list[Piece]:
    parts = zip(posed.problem.parts, posed.solution.parts, posed.data["answers"], posed.scheme, strict=True)
    return [Piece(*part) for part in parts]


def with_pieces(posed: Posed, pieces: Sequence[Piece]) -> Posed:
    return Posed(
        structs.replace(posed.problem, parts=tuple(piece.part for piece in pieces)),
        structs.replace(posed.solution, parts=tuple(piece.solution for piece in pieces)),
        posed.data | {"answers": [piece.data for piece in pieces]},
        tuple(piece.scheme for piece in pieces),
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


def _with_working(
    variant: Variant, forms: list[Form], pieces: list[Piece], statement: Sequence[Block], key: str
) -> list[Piece]:
    """The forms that print working on the student's paper, where nothing of another part's may show."""
    by_hand = [place for place, form in enumerate(forms) if form not in ("gaps", "error")]
    gapped = [place for place, form in enumerate(forms) if form == "gaps"]
    wrong = [place for place, form in enumerate(forms) if form == "error"]
    pieces = list(map(_from_step_one, pieces))
    blanks, context = hidden_parts(variant, sorted(by_hand + gapped), by_hand), Context(variant, statement)
    if gapped:
        mine = hidden_parts(variant, range(len(forms)), by_hand + wrong)
        gaps = _chosen_gaps(variant, gapped, mine, key)
        sheet = Sheet(variant, mine)
        for place in filter(gaps.has_any, gapped):
            steps = sheet.parts[place]
            pieces[place] = gaps.piece(pieces[place], place, steps, context.note([place], steps))
        own = hidden_parts(variant, wrong, wrong)
        blanks.values |= {k: tex for k, tex in mine.values.items() if own.values.get(k) != tex}
        blanks.formulas |= {k: tex for k, tex in mine.formulas.items() if own.formulas.get(k) != tex}
    if not wrong:
        return pieces
    piece, steps = find_the_error(variant, wrong, pieces, blanks, Dice(key, "error"))
    if note := context.note(wrong, steps):
        *lead, working = piece.part.prompt
        piece = piece._replace(part=structs.replace(piece.part, prompt=(*run_on(tuple(lead), note), working)))
    pieces[wrong[0]] = piece
    return [piece for place, piece in enumerate(pieces) if place not in wrong[1:]]


def _chosen_gaps(variant: Variant, gapped: list[int], blanks: Blanks, key: str) -> Gaps:
    """`blanks` gains the gaps, and a box for each value from which another part's could be worked back."""
    gaps, own = Gaps(variant, blanks), {}
    for place in gapped:
        before = dict(blanks.values)
        gaps.choose(variant.answers[place], Dice(key, place, "gaps"))
        own[place] = {name for name, tex in blanks.values.items() if before.get(name) != tex}
    for place in gapped:
        others = hidden_parts(variant, [other for other in range(len(variant.answers)) if other != place], [])
        secrets = (blanks.values.keys() - own[place]) | others.values.keys()
        blanks.values = consequences(variant, [place], secrets) | blanks.values
    return gaps


def _from_step_one(piece: Piece) -> Piece:
    """The paper shows the steps of only some parts, so each part counts its own, in the key too."""
    blocks = (Working(b.steps) if isinstance(b, Working) else b for b in piece.solution.blocks)
    return piece._replace(solution=structs.replace(piece.solution, blocks=tuple(blocks)))
