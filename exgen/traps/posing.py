"""A variant with each of its parts in the form asked for."""

from collections.abc import Sequence
from typing import get_args

from msgspec import structs

from exgen.document import Block, Working, joined
from exgen.english import counted
from exgen.errors import ExgenError, suggest
from exgen.narrate.data import Data, variant_data
from exgen.narrate.rules import rules_in_force
from exgen.narrate.solution import Posed, narrate
from exgen.plan.plan import Plan
from exgen.question.schema import Form
from exgen.traps.blanks import Blanks, Sheet
from exgen.traps.choice import choice
from exgen.traps.claims import Claims
from exgen.traps.concepts import concept
from exgen.traps.context import Context
from exgen.traps.distractors.linked import wrong_values_together
from exgen.traps.error import find_the_error
from exgen.traps.gaps import Gaps
from exgen.traps.hiding import consequences, hidden_parts
from exgen.traps.posed_part import PosedPart, SeededRandom, run_on
from exgen.traps.schemes import part_scheme
from exgen.variant.variant import Variant
from exgen.words import BUILT_IN_WORDS, Words


def pose(
    variant: Variant,
    form: Form | Sequence[Form | None] | None = None,
    key: str = "",
    words: Words = BUILT_IN_WORDS,
) -> Posed:
    """`form` is for every part, or one for each; None leaves it to the part's `as`. `key` decides all that is random.

    The problem's parts, the solution's and the data's answers line up. All the "error" parts become one.
    """
    forms, posed = forms_of(variant.plan, form), narrate(variant, words)
    posed_parts = open_pieces(variant, posed, forms)
    if _is_plain(variant.plan, forms):
        return structs.replace(posed, scheme=tuple(posed_part.scheme for posed_part in posed_parts))
    claims, all_dice = (
        Claims(variant, words),
        [SeededRandom(key, place, mine) for place, mine in enumerate(forms)],
    )
    choices = {place: all_dice[place] for place, mine in enumerate(forms) if mine == "choice"}
    wrong = wrong_values_together(variant, choices)
    for place, (answer, mine) in enumerate(zip(variant.answers, forms, strict=True)):
        rng, posed_part = all_dice[place], posed_parts[place]
        if answer.part.kind == "concept" and not answer.part.ask.puts_claims:
            posed_parts[place] = concept(variant, place, mine, posed_part, rng, words)
        elif mine == "choice":
            posed_parts[place] = choice(variant, answer, posed_part, rng, words, wrong.get(place))
        elif mine in ("true-false", "select-all"):
            put = claims.true_or_false if mine == "true-false" else claims.select_all
            posed_parts[place] = put(answer, posed_part, rng)
    if "gaps" in forms or "error" in forms:
        posed_parts = _with_working(variant, forms, posed_parts, posed.problem.statement, key, words)
    closing = posed.problem.closing
    if set(forms) <= {"true-false", "select-all"}:  # nobody writes a number
        closing = joined(rules_in_force(variant.plan, words))
    return with_posed_parts(
        structs.replace(posed, problem=structs.replace(posed.problem, closing=closing)), posed_parts
    )


def open_pieces(variant: Variant, narrated: Posed, forms: Sequence[Form]) -> list[PosedPart]:
    """Each part as it stands before its form is applied."""
    parts = zip(narrated.problem.parts, narrated.solution.parts, narrated.data["answers"], strict=True)
    return [
        PosedPart(part, solution, data | {"form": form}, part_scheme(answer, part, solution, data))
        for answer, form, (part, solution, data) in zip(variant.answers, forms, parts, strict=True)
    ]


def posed_parts_of(posed: Posed) -> list[PosedPart]:
    parts = zip(posed.problem.parts, posed.solution.parts, posed.data["answers"], posed.scheme, strict=True)
    return [PosedPart(*part) for part in parts]


def with_posed_parts(posed: Posed, posed_parts: Sequence[PosedPart]) -> Posed:
    return Posed(
        structs.replace(posed.problem, parts=tuple(posed_part.part for posed_part in posed_parts)),
        structs.replace(posed.solution, parts=tuple(posed_part.solution for posed_part in posed_parts)),
        posed.data | {"answers": [posed_part.data for posed_part in posed_parts]},
        tuple(posed_part.scheme for posed_part in posed_parts),
    )


def pose_data(
    variant: Variant,
    form: Form | Sequence[Form | None] | None = None,
    key: str = "",
    words: Words = BUILT_IN_WORDS,
) -> Data:
    """The data of `pose`, without writing the page where the data does not depend on it."""
    plain = _is_plain(variant.plan, forms_of(variant.plan, form))
    return variant_data(variant) if plain else pose(variant, form, key, words).data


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
    variant: Variant,
    forms: list[Form],
    posed_parts: list[PosedPart],
    statement: Sequence[Block],
    key: str,
    words: Words,
) -> list[PosedPart]:
    """The forms that print working on the student's paper, where nothing of another part's may show."""
    by_hand = [place for place, form in enumerate(forms) if form not in ("gaps", "error")]
    gapped = [place for place, form in enumerate(forms) if form == "gaps"]
    wrong = [place for place, form in enumerate(forms) if form == "error"]
    posed_parts = list(map(_from_step_one, posed_parts))
    blanks, context = hidden_parts(variant, sorted(by_hand + gapped), by_hand), Context(variant, statement)
    if gapped:
        mine = hidden_parts(variant, range(len(forms)), by_hand + wrong)
        gaps = _chosen_gaps(variant, gapped, mine, key, words)
        sheet = Sheet(variant, mine, words)
        for place in filter(gaps.has_any, gapped):
            steps = sheet.parts[place]
            posed_parts[place] = gaps.posed_part(
                posed_parts[place], place, steps, context.note([place], steps)
            )
        own = hidden_parts(variant, wrong, wrong)
        blanks.values |= {k: tex for k, tex in mine.values.items() if own.values.get(k) != tex}
        blanks.formulas |= {k: tex for k, tex in mine.formulas.items() if own.formulas.get(k) != tex}
    if not wrong:
        return posed_parts
    posed_part, steps = find_the_error(variant, wrong, posed_parts, blanks, SeededRandom(key, "error"), words)
    if note := context.note(wrong, steps):
        *lead, working = posed_part.part.prompt
        posed_part = posed_part._replace(
            part=structs.replace(posed_part.part, prompt=(*run_on(tuple(lead), note), working))
        )
    posed_parts[wrong[0]] = posed_part
    return [posed_part for place, posed_part in enumerate(posed_parts) if place not in wrong[1:]]


def _chosen_gaps(variant: Variant, gapped: list[int], blanks: Blanks, key: str, words: Words) -> Gaps:
    """`blanks` gains the gaps, and a box for each value from which another part's could be worked back."""
    gaps, own = Gaps(variant, blanks, words), {}
    for place in gapped:
        before = dict(blanks.values)
        gaps.choose(variant.answers[place], SeededRandom(key, place, "gaps"))
        own[place] = {name for name, tex in blanks.values.items() if before.get(name) != tex}
    for place in gapped:
        others = hidden_parts(variant, [other for other in range(len(variant.answers)) if other != place], [])
        secrets = (blanks.values.keys() - own[place]) | others.values.keys()
        blanks.values = consequences(variant, [place], secrets) | blanks.values
    return gaps


def _from_step_one(posed_part: PosedPart) -> PosedPart:
    """The paper shows the steps of only some parts, so each part counts its own, in the key too."""
    blocks = (Working(b.steps) if isinstance(b, Working) else b for b in posed_part.solution.blocks)
    return posed_part._replace(solution=structs.replace(posed_part.solution, blocks=tuple(blocks)))
