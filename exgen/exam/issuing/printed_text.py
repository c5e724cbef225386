"""Reading a question of record format 1 back from its text, which is all that such a record holds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import Any

from msgspec import structs

from exgen.document import (
    Block,
    Bullets,
    Equation,
    Math,
    Note,
    Paragraph,
    Part,
    PartSolution,
    Problem,
    Solution,
    Table,
    Text,
    Working,
    plain_text,
)
from exgen.exam.issuing.issued_question import marking_of
from exgen.exam.record.issued import Marking
from exgen.formula.dimensions import nest
from exgen.narrate import placeholders
from exgen.narrate.definitions import given_values
from exgen.narrate.statement import problem
from exgen.question.prose import read_prose
from exgen.scheme import (
    Assertion,
    Expected,
    FormName,
    Gap,
    IsAnswer,
    OptionScheme,
    Otherwise,
    PartScheme,
    Written,
)
from exgen.traps.posing import pose
from exgen.variant.variant import Precision, Variant
from exgen.words import BUILT_IN_WORDS

# Format 1 was printed when a user's words.toml could change no sentence, so it is read in exgen's own English.
_ENGLISH = BUILT_IN_WORDS
_CLAIMS = ("true-false", "select-all")
_SUBSCRIPT = re.compile(r"_(\{[^{}]*\}|\d)")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_RELATION = re.compile(r" (?:=|\\approx) ")
_KEEP = re.compile(r"Keep at least (\d+) significant")
_PLACES = re.compile(r"to (\d+) decimal place|in whole numbers")
_WRONG_STEP = re.compile(r"Step (\d+) is wrong")


def numbers_in(blocks: Iterable[Block]) -> tuple[str, ...]:
    """The numbers in the maths of some text, but for subscripts and any printed working."""
    return tuple(number for tex in _maths(blocks) for number in _NUMBER.findall(_SUBSCRIPT.sub("", tex)))


def _maths(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        texts: Sequence[Text] = ()
        match block:
            case Equation():
                yield block.tex
            case Paragraph(text) | Note(_, text):
                texts = [text]
            case Bullets(items):
                texts = items
            case Table(_, rows):
                texts = [cell for row in rows for cell in row]
        yield from (tex for text in texts for tex in re.findall(r"\$(.*?)\$", plain_text(text)))


def _prompts(parts: Iterable[Part]) -> list[Block]:
    return [block for part in parts for block in part.prompt]


def shows(printed: Problem, variant: Variant) -> bool:
    """Whether the statement has just the variant's numbers, and the prompts have those that they should."""
    drawn, asks = problem(variant, _ENGLISH), variant.plan.scenario.asks
    written = (part for part, ask in zip(drawn.parts, asks, strict=True) if ask.text or ask.assume)
    on_paper = iter(numbers_in(_prompts(printed.parts)))
    in_order = all(number in on_paper for number in numbers_in(_prompts(written)))
    return in_order and numbers_in(drawn.statement) == numbers_in(printed.statement)


def names_givens(printed: Problem, variant: Variant) -> bool:
    """For a statement whose formulas have changed: it states each of the variant's givens, as in w = 1.5."""
    stated = list(
        _maths([Paragraph(given_values(variant, variant.plan.statement.givens, _ENGLISH, with_names=False))])
    )
    return bool(stated) and set(stated) <= set(_maths([*printed.statement, *_prompts(printed.parts)]))


def has_same_answers(printed: Problem, solution: Solution, variant: Variant) -> bool:
    """For a statement that is now worded differently: it has the variant's givens somewhere, and its answers."""
    stated = numbers_in(
        [Paragraph(given_values(variant, variant.plan.statement.givens, _ENGLISH, with_names=False))]
    )
    on_paper = Counter(numbers_in([*printed.statement, *_prompts(printed.parts)]))
    computed = [answer.part.position for answer in variant.answers if answer.part.worked_entries]
    keyed = all(any(_states(part, variant, position) for part in solution.parts) for position in computed)
    return bool(computed) and keyed and Counter(stated) <= on_paper


def _states(solution: PartSolution, variant: Variant, position: int) -> bool:
    """Whether a part's printed answer holds this one of the variant's."""

    def results(text: Text) -> set[str]:
        return {_RELATION.split(span.tex)[-1] for span in text if isinstance(span, Math)}

    answer = variant.answers[position]
    return results(answer.part.answer_text(variant, answer, _ENGLISH)) <= results(solution.answer)


def printed_precision(variant: Variant, printed: Problem) -> Precision:
    closing = plain_text(printed.closing)
    prompts = [
        " ".join(plain_text(b.text) for b in part.prompt if isinstance(b, Paragraph))
        for part in printed.parts
    ]
    places = list(variant.precision.places)
    for at, prompt in enumerate(prompts if len(prompts) == len(places) else ()):
        if places[at] is not None and (said := _PLACES.findall(f"{closing} {prompt}")):
            places[at] = int(said[-1] or 0)
    keep = _KEEP.search(closing)
    return Precision(int(keep[1]) if keep else 0, tuple(places))


def printed_marking(
    variant: Variant,
    form: FormName | tuple[FormName, ...] | None,
    form_seed: str,
    printed: Problem,
    solution: Solution,
) -> Marking | None:
    """None if the exam now asks other parts, or asks them in other forms."""
    fresh = pose(variant, form, form_seed, _ENGLISH)
    if list(map(_outline, fresh.problem.parts)) != list(map(_outline, printed.parts)):
        return None
    schemes, form_data = [], []
    fresh_data = marking_of(fresh).form_data
    for at, (part, solved) in enumerate(zip(printed.parts, solution.parts, strict=True)):
        new, data = fresh.scheme[at], fresh_data[at]
        same_working = numbers_in(_steps(solved)) == numbers_in(_steps(fresh.solution.parts[at]))
        answers = tuple(
            _expected(variant, one, solved, same_working and new.form in _CLAIMS) for one in new.answers
        )
        scheme = structs.replace(new, points=part.points, answers=answers)
        if part.options:
            known = dict(zip(fresh.problem.parts[at].options, new.options, strict=True))
            if new.form == "true-false" and part.prompt != fresh.problem.parts[at].prompt:
                known = {}  # the claim is in the prompt, so "True" says something else
            scheme = _with_options(variant, scheme, part, solved, known)
            data = _option_data(scheme, part)
        elif part.prompt != fresh.problem.parts[at].prompt:
            scheme, data = _with_working(scheme, solved), {}
        schemes.append(scheme)
        form_data.append(data)
    return Marking(tuple(schemes), tuple(form_data))


def _outline(part: Part) -> object:
    return part.label, part.response, any(isinstance(block, Working) for block in part.prompt)


def _steps(solution: PartSolution) -> list[Block]:
    workings = (block for block in solution.blocks if isinstance(block, Working))
    return [block for working in workings for step in working.steps for block in step.blocks]


def _expected(variant: Variant, now: Expected, solved: PartSolution, is_known: bool) -> Expected:
    """An answer that was another is left empty, since the key is corrected straight after."""
    if not (is_known or now.kind == "concept" or _states(solved, variant, now.position)):
        return Expected(now.position, now.kind, now.shape)
    listed = {note.name for note in solved.slips}
    return structs.replace(now, mistakes=tuple(mistake for mistake in now.mistakes if mistake.name in listed))


def _with_options(
    variant: Variant, scheme: PartScheme, part: Part, solved: PartSolution, known: dict[Text, OptionScheme]
) -> PartScheme:
    options = []
    for at, text in enumerate(part.options):
        option = known.get(text) or OptionScheme(False, _assertion(variant, scheme, part, at))
        options.append(structs.replace(option, right=at in solved.correct))
    return structs.replace(scheme, options=tuple(options))


def _assertion(variant: Variant, scheme: PartScheme, part: Part, at: int) -> Assertion | None:
    """What an option says, where its text is enough to tell."""
    text, (expected,) = plain_text(part.options[at]), scheme.answers
    if scheme.form == "choice":
        numbers = _NUMBER.findall(text)
        is_plain = (
            expected.kind == "decimal" and len(numbers) == prod(expected.shape) and r"\times" not in text
        )
        return IsAnswer(tuple(numbers)) if is_plain else None
    if text in ("False", "None of these."):
        return Otherwise()
    if text == "True" and isinstance(claimed := part.prompt[-1], Paragraph):
        text = plain_text(claimed.text)
    wordings = (says for claim in variant.plan.content.claim for says in (claim.says, claim.opposite) if says)
    for says in wordings:
        if text.endswith(plain_text(placeholders.sentence(variant, read_prose(says), _ENGLISH))):
            return Written(says)
    return None


def _option_data(scheme: PartScheme, part: Part) -> dict[str, Any]:
    """The JSON of the options, or nothing if it cannot be told from their text."""
    (expected,) = scheme.answers
    if expected.kind == "concept" or scheme.form in _CLAIMS:
        return {"options": list(map(plain_text, part.options))}
    values = [option.asserts.value for option in scheme.options if isinstance(option.asserts, IsAnswer)]
    is_known = expected.kind == "decimal" and len(values) == len(part.options)
    return {"options": [nest(list(value), expected.shape) for value in values]} if is_known else {}


def _with_working(scheme: PartScheme, solved: PartSolution) -> PartScheme:
    if wrong := _WRONG_STEP.match(plain_text(solved.answer)):
        return structs.replace(scheme, wrong_step=int(wrong[1]))
    filled = solved.blocks[-1] if scheme.form == "gaps" else None
    if not isinstance(filled, Bullets):
        return scheme
    gaps = (
        Gap(
            int(_NUMBER.findall(plain_text(item))[0]), latex=_RELATION.split(plain_text(item).rstrip("$"))[-1]
        )
        for item in filled.items
    )
    return structs.replace(scheme, gaps=tuple(gaps))
