"""Worked solutions of one question."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

from exgen.answers import make_plans
from exgen.api.result import Result
from exgen.document import Exercise, Page
from exgen.english import counted
from exgen.errors import ExgenError, suggest
from exgen.question.load import Question, load_question
from exgen.question.scenario import Options
from exgen.scheme import AnswerKind, FormName
from exgen.traps.posing import pose, pose_data, pose_page
from exgen.variant.stream import Stream
from exgen.variant.variant import Unmet, Variant
from exgen.variant.visible_givens import has_fixed_numbers
from exgen.words import load_words

MAX_COUNT = 20_000


def solve(
    question: str | Path | Question,
    *,
    cell: str | None = None,
    seed: int = 0,
    count: int = 1,
    values: Mapping[str, Any] | None = None,
    answer: AnswerKind | None = None,
    form: FormName | Sequence[FormName | None] | None = None,
    conventions: Mapping[str, str | int] | None = None,
    layouts: str | Path | None = None,
) -> Result:
    """Solve `count` variants of a question file or a question from the bank.

    `cell` may be "all". `values` fixes givens or pins formulas, as numbers, nested lists or NumPy arrays.
    `form` sets every part, or each in turn, in a form such as "choice" or "gaps".
    """
    loaded = question if isinstance(question, Question) else load_question(question)
    if not 1 <= count <= MAX_COUNT:
        raise ExgenError(f"cannot make {count} variants", f"Ask for 1 to {MAX_COUNT:,}.", field="--count")
    if answer not in (None, *get_args(AnswerKind)):
        raise ExgenError(f"unknown kind of answer '{answer}'", suggest(str(answer), get_args(AnswerKind)))
    folder = Path(layouts) if layouts else None
    words = load_words(folder)
    fixed = {name: _as_in_a_file(value) for name, value in (values or {}).items()}
    cells = loaded.content.cells
    notes: list[str] = []
    drawn = [
        pair
        for chosen in (list[str | None](cells) or [None] if cell == "all" and cell not in cells else [cell])
        for pair in _draw(loaded, Options(chosen, fixed, conventions or {}, answer), seed, count, notes)
    ]
    first, first_seed = drawn[0]
    pose(
        first, form, first_seed, words
    )  # so that a fault in the wording or the form is raised here, not later

    def page() -> Page:
        posed = (pose_page(variant, form, form_seed, words) for variant, form_seed in drawn)
        body = (
            Exercise(
                problem, solution, words.plain("titles.variant", number=number) if len(drawn) > 1 else ""
            )
            for number, (problem, solution) in enumerate(posed, 1)
        )
        return Page(
            loaded.title, tuple(body), decimal_comma=first.plan.scenario.conventions["decimal"] == "comma"
        )

    def data() -> list[dict[str, Any]]:
        return [pose_data(variant, form, form_seed, words) for variant, form_seed in drawn]

    return Result(re.sub(r"[^\w-]+", "-", loaded.id), page, data, tuple(notes), folder)


def _draw(
    question: Question, options: Options, seed: int, count: int, notes: list[str]
) -> list[tuple[Variant, str]]:
    """Each variant with the key for its options."""
    stream = Stream(make_plans(question, options), seed)
    try:
        variants = [stream[slot] for slot in range(count)]
    except Unmet as unmet:
        # Numbers fixed by hand are always answered, even if the file would never have drawn them.
        if not (options.values and has_fixed_numbers(stream.settings[0].plan) and options.conditions):
            raise
        notes.append(
            f"With these numbers {unmet.cause}, so they lie outside the cell and its remarks are left out."
        )
        return _draw(question, replace(options, conditions=False), seed, count, notes)
    if (distinct := len(set(variants))) < count:
        notes.append(f"The question has only {counted(distinct, 'different variant')}, so some repeat.")
    if needed := variants[0].beyond_calculator:
        notes.append(
            f"These numbers need {needed} significant figures, which is too many for an exam's calculators."
        )
    notes += [
        f"The check {check.holds} fails for these numbers." for check, held in variants[0].checks if not held
    ]
    return [(variant, stream.form_seed(slot)) for slot, variant in enumerate(variants)]


def _as_in_a_file(value: Any) -> Any:
    """0.1 means a tenth, as it does in TOML."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _as_in_a_file(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_in_a_file, value))
    return Decimal(repr(value)) if isinstance(value, float) else value
