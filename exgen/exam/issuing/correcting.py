"""Bringing the key of a paper that was printed earlier up to date with its questions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from exgen.errors import ExgenError
from exgen.exam.issuing.assigning import stated_precision
from exgen.exam.issuing.history import CurrentQuestion
from exgen.exam.issuing.issued_question import marking_of
from exgen.exam.issuing.kept_numbers import plan_for, solve_issued
from exgen.exam.issuing.matching import Revision, revision_of
from exgen.exam.paper.documents import Key
from exgen.exam.record.issued import Asked, IssuedPaper, IssuedQuestion, Marking
from exgen.formula.naming import plain_name
from exgen.narrate.solution import Posed
from exgen.plan.plan import Plan
from exgen.question.scenario import Options
from exgen.question.schema import Ask
from exgen.scheme import ANSWER_KINDS
from exgen.traps.posing import pose
from exgen.traps.reissue import Corrected, corrected
from exgen.words import Words


def correct_paper(
    paper: IssuedPaper, current: Mapping[Revision, CurrentQuestion], words: Words
) -> IssuedPaper:
    """The paper itself if none of its questions has changed."""
    for at, old in enumerate(paper.questions):
        if not (old and (now := current.get(revision_of(old))) and now.differs_from(old)):
            continue
        issued = structs.replace(now.updated(old), recipe=now.recipe)
        posed, marking = paper.posed(at), paper.markings[at]
        if posed and marking:
            try:
                posed, stand_ins = _correct(issued, posed, now, words)
                marking = structs.replace(marking_of(posed), stand_ins=stand_ins)
            except ExgenError as error:
                # An old paper, perhaps a draft that nobody sat, must not stop every later build.
                marking = structs.replace(marking, outdated=error.cause)
        paper = _with_question(paper, at, posed, issued, marking)
    return paper


def _with_question(
    paper: IssuedPaper, at: int, posed: Posed | None, issued: IssuedQuestion, marking: Marking | None
) -> IssuedPaper:
    items, solutions = list(paper.key.paper.items), list(paper.key.solutions)
    questions, markings = list(paper.questions), list(paper.markings)
    if posed:
        items[at], solutions[at] = structs.replace(items[at], problem=posed.problem), posed.solution
    questions[at], markings[at] = issued, marking
    key = Key(structs.replace(paper.key.paper, items=tuple(items)), tuple(solutions))
    return structs.replace(paper, key=key, questions=tuple(questions), markings=tuple(markings))


def _correct(issued: IssuedQuestion, printed: Posed, now: CurrentQuestion, words: Words) -> Corrected:
    conventions = tuple(issued.conventions.items())
    plan, same_parts, in_doubt = _printed_plan(
        now, issued.identity.cell, issued.setting, conventions, issued.asked
    )
    _refuse_unprinted(plan, issued)
    held = {name: given for name, given in issued.givens.items() if not given.unseen}
    variant = solve_issued(plan, issued.givens, held, stated_precision(issued))
    fresh = pose(variant, [asked.form for asked in issued.asked], issued.form_seed, words)
    if not same_parts:  # the exam's points are then shared among other parts
        schemes = zip(fresh.scheme, printed.scheme, strict=True)
        fresh = structs.replace(
            fresh, scheme=tuple(structs.replace(new, points=old.points) for new, old in schemes)
        )
    return corrected(variant, fresh, printed, in_doubt, words)


class _AsPrinted(NamedTuple):
    plan: Plan  # the present model, with the parts and conventions that were printed
    same_parts: bool  # whether the exam still has just those parts
    in_doubt: set[int]  # the places of the parts that may have been mended, or may have been replaced


@lru_cache(maxsize=256)
def _printed_plan(
    now: CurrentQuestion,
    cell: str | None,
    setting: str | None,
    conventions: tuple[tuple[str, str | int], ...],
    printed: tuple[Asked, ...],
) -> _AsPrinted:
    question = now.question
    if setting not in (question.content.settings or [None]):
        raise ExgenError("the question's settings have changed")
    chosen = now.exam_question.options[setting] if now.exam_question else Options(cell, marked=True)
    chosen = replace(chosen, conventions=dict(conventions))
    asked_now = plan_for(question, chosen, setting).scenario.asks
    others = plan_for(question, replace(chosen, asks=None), setting).scenario.asks
    matched = _matched(printed, asked_now)
    in_doubt = {
        at
        for at, (asked, ask) in enumerate(zip(printed, asked_now, strict=False))
        if not matched[at] and ask not in matched and all((asked.find, asked.text, ask.find, ask.text))
    }
    matched = [asked_now[at] if at in in_doubt else ask for at, ask in enumerate(matched)]
    same_parts = bool(now.exam_question) and len(asked_now) == len(printed) and None not in matched
    asks = map(_as_printed, printed, matched, _matched(printed, others))
    plan = plan_for(question, replace(chosen, asks=tuple(asks), answer=None), setting)
    return _AsPrinted(plan, same_parts, in_doubt)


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
    kind = next((name for name in ANSWER_KINDS if name == asked.kind), None)
    decimals = None if asked.figures else ask.decimals if asked.places is None else asked.places
    return structs.replace(
        ask, answer=kind, in_terms_of=asked.in_terms_of, decimals=decimals, figures=asked.figures
    )


def _refuse_unprinted(plan: Plan, issued: IssuedQuestion) -> None:
    for name in plan.statement.givens:
        given, old = plan.scenario.givens.get(name), issued.givens.get(plain_name(name))
        if given and given.size > 1 and (not old or old.unseen):
            raise ExgenError(f"it now needs {plain_name(name)}, which this paper does not give")
