"""Bringing the key of a paper that was printed earlier up to date with its questions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from msgspec import structs

from exgen.errors import ExgenError
from exgen.exam.assigning import stated_precision
from exgen.exam.entries import Source
from exgen.exam.issued import Asked, Identity, IssuedPaper, IssuedQuestion, Marking
from exgen.exam.issuing import marking_of
from exgen.exam.keeping import plan_for, solve_issued
from exgen.exam.paper import Key
from exgen.formula.plain import plain_name
from exgen.narrate.solution import Posed
from exgen.plan.plan import Plan
from exgen.question.load import Question, load_question
from exgen.question.scenario import Options
from exgen.question.schema import Ask
from exgen.traps.posing import pose
from exgen.traps.reissue import Corrected, corrected


@dataclass(frozen=True)
class Current:
    """A printed question as it is now. `source` is None once the exam no longer has it in that cell."""

    recipe: str
    question: Question = field(compare=False)
    source: Source | None = field(compare=False, default=None)


def current_questions(
    issued: Sequence[IssuedQuestion],
    sources: Sequence[Source],
    renamed: Mapping[Identity, Identity],
    folder: Path,
) -> dict[Identity, Current]:
    """By the identity that papers know them by. One that has left the exam follows its file while that is there."""
    by_identity = {source.identity: source for source in sources}
    by_id = {source.question.id: source.question for source in sources}
    by_id |= {old.id: by_id[new.id] for old, new in renamed.items() if old.id not in by_id}
    found = {}
    for identity, use in {question.identity: question.use for question in issued}.items():
        if source := by_identity.get(renamed.get(identity, identity)):
            found[identity] = Current(source.recipe, source.question, source)
            continue
        with suppress(ExgenError):
            question = by_id.get(identity.id) or load_question(use, folder)
            found[identity] = Current(question.digest, question)
    return found


def has_changed(issued: IssuedQuestion, current: Mapping[Identity, Current]) -> bool:
    return issued.identity in current and current[issued.identity].recipe != issued.recipe


def correct_paper(paper: IssuedPaper, current: Mapping[Identity, Current]) -> IssuedPaper:
    """The paper itself if none of its questions has changed."""
    for at, issued in enumerate(paper.questions):
        printed, marking = paper.posed(at), paper.markings[at]
        if not (issued and printed and marking and has_changed(issued, current)):
            continue
        now = current[issued.identity]
        try:
            posed, stand_ins = _correct(issued, printed, now)
            marking = structs.replace(marking_of(posed), stand_ins=stand_ins)
            issued = structs.replace(issued, source=now.question.digest)
        except ExgenError as error:
            # An old paper, perhaps a draft that nobody sat, must not stop every later build.
            posed, marking = printed, structs.replace(marking, outdated=error.cause)
        identity = now.source.identity if now.source else issued.identity
        use = now.source.use if now.source else issued.use
        issued = structs.replace(issued, identity=identity, use=use, recipe=now.recipe)
        paper = _with_question(paper, at, posed, issued, marking)
    return paper


def _with_question(
    paper: IssuedPaper, at: int, posed: Posed, issued: IssuedQuestion, marking: Marking
) -> IssuedPaper:
    items, solutions = list(paper.key.paper.items), list(paper.key.solutions)
    questions, markings = list(paper.questions), list(paper.markings)
    items[at], solutions[at] = structs.replace(items[at], problem=posed.problem), posed.solution
    questions[at], markings[at] = issued, marking
    key = Key(structs.replace(paper.key.paper, items=tuple(items)), tuple(solutions))
    return structs.replace(paper, key=key, questions=tuple(questions), markings=tuple(markings))


def _correct(issued: IssuedQuestion, printed: Posed, now: Current) -> Corrected:
    conventions = tuple(issued.conventions.items())
    plan, same_parts = _printed_plan(now, issued.identity.cell, issued.setting, conventions, issued.asked)
    _refuse_unprinted(plan, issued)
    held = {name: given for name, given in issued.givens.items() if not given.unseen}
    variant = solve_issued(plan, issued.givens, held, stated_precision(issued))
    fresh = pose(variant, [asked.form for asked in issued.asked], issued.dice)
    if not same_parts:  # the exam's points are then shared among other parts
        schemes = zip(fresh.scheme, printed.scheme, strict=True)
        fresh = structs.replace(
            fresh, scheme=tuple(structs.replace(new, points=old.points) for new, old in schemes)
        )
    return corrected(variant, fresh, printed)


@lru_cache(maxsize=256)
def _printed_plan(
    now: Current,
    cell: str | None,
    setting: str | None,
    conventions: tuple[tuple[str, str | int], ...],
    printed: tuple[Asked, ...],
) -> tuple[Plan, bool]:
    """The present model, with the parts and conventions that were printed. Then whether the exam has those parts."""
    question = now.question
    if setting not in (question.content.settings or [None]):
        raise ExgenError("the question's settings have changed")
    chosen = now.source.options[setting] if now.source else Options(cell, marked=True)
    chosen = replace(chosen, conventions=dict(conventions))
    asked_now = plan_for(question, chosen, setting).scenario.asks
    others = plan_for(question, replace(chosen, asks=None), setting).scenario.asks
    matched = _matched(printed, asked_now)
    same_parts = bool(now.source) and len(asked_now) == len(printed) and None not in matched
    asks = map(_as_printed, printed, matched, _matched(printed, others))
    return plan_for(question, replace(chosen, asks=tuple(asks), answer=None), setting), same_parts


def _matched(printed: Sequence[Asked], asks: Sequence[Ask]) -> list[Ask | None]:
    """The present form of each printed part, if it is still asked. The surest rules choose first."""
    found: list[Ask | None] = [None] * len(printed)
    left = list(asks)
    for rule in _rules():
        for at, asked in enumerate(printed):
            fitting = (ask for ask in left if bool(ask.find) == bool(asked.find) and rule(asked, ask))
            if not found[at] and (ask := next(fitting, None)):
                found[at] = ask
                left.remove(ask)
    return found


def _rules() -> Iterator[Callable[[Asked, Ask], bool]]:
    """Another `find` is a correction only under the author's words. Without them the paper names what to find."""
    yield lambda asked, ask: (asked.find, asked.text) == (ask.find, ask.text)
    yield lambda asked, ask: asked.text == ask.text != ""
    yield lambda asked, ask: asked.find == ask.find != ""
    yield lambda asked, ask: asked.id == ask.id != "" and bool(asked.text)


def _as_printed(asked: Asked, in_exam: Ask | None, in_file: Ask | None) -> Ask:
    if not asked.find:
        if ask := in_exam or in_file:
            return ask
        raise ExgenError("a part with no find has been reworded or removed")
    ask = in_exam or in_file or Ask(find=asked.find, id=asked.id)
    kind = asked.kind if asked.kind in ("decimal", "exact", "formula") else None
    decimals = None if asked.figures else ask.decimals if asked.places is None else asked.places
    return structs.replace(
        ask, answer=kind, in_terms_of=asked.in_terms_of, decimals=decimals, figures=asked.figures
    )


def _refuse_unprinted(plan: Plan, issued: IssuedQuestion) -> None:
    for name in plan.stated:
        given, old = plan.scenario.givens.get(name), issued.givens.get(plain_name(name))
        if given and given.size > 1 and (not old or old.unseen):
            raise ExgenError(f"it now needs {plain_name(name)}, which this paper does not give")
