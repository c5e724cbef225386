"""A variant as an exam's question: posed in its form, with what the record keeps of it."""

from collections.abc import Callable, Iterator

import msgspec
from msgspec import structs

from exgen.errors import CheckFailed, ExgenError
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.issuing.assigning import AssignedNumbers
from exgen.exam.issuing.kept_numbers import givens_of
from exgen.exam.issuing.variant_store import StoredQuestion
from exgen.exam.record.issued import Asked, IssuedQuestion, Marking
from exgen.exam.record.store import Record
from exgen.narrate.solution import Posed
from exgen.traps.forms import FORMS
from exgen.traps.posing import forms_of, pose
from exgen.traps.reissue import reprinted
from exgen.variant.stream import Stream
from exgen.variant.variant import Variant

_PILOT = 3  # variants, or one for each setting


def pose_question(exam_question: ExamQuestion, variant: Variant, form_seed: str, exam: str) -> Posed:
    try:
        posed = pose(variant, exam_question.form, form_seed, exam_question.words)
    except ExgenError as error:
        if exam_question.form and not isinstance(error, CheckFailed):
            error.cause = ", ".join(filter(None, (exam_question.name, error.field))) + f": {error.cause}"
            error.file, error.field = exam, f"{exam_question.field}.form"
        raise
    if exam_question.title is None:
        return posed
    return structs.replace(posed, problem=structs.replace(posed.problem, title=exam_question.title))


def pilot(
    exam_question: ExamQuestion, stream: Stream, variant_of: Callable[[int], Variant], exam: str
) -> Iterator[Posed]:
    """The variants by which pages are laid out. They are the same whoever sits the exam."""
    for slot in range(max(_PILOT, len(exam_question.options))):
        yield pose_question(exam_question, variant_of(slot), stream.form_seed(slot), exam)


def issuable(
    exam_question: ExamQuestion, numbers: AssignedNumbers, new_form_seed: str, record: Record, exam: str
) -> StoredQuestion:
    """Numbers that were issued before keep their options, claims and gaps too, as far as those still fit."""
    variant, earlier = numbers
    form_seed = earlier.question.form_seed if earlier else new_form_seed
    posed = pose_question(exam_question, variant, form_seed, exam)
    can_be_kept = any(FORMS[part.form].data_fields for part in posed.scheme)
    if earlier and can_be_kept and (printed := record.paper(earlier.code).posed(earlier.position)):
        posed = reprinted(
            variant, posed, printed, earlier.question.wording == exam_question.wording, exam_question.words
        )
    data = msgspec.Raw(msgspec.json.encode(posed.data))
    return StoredQuestion(
        posed.problem,
        posed.solution,
        data,
        posed.scheme,
        issued_question(exam_question, variant, form_seed),
        marking_of(posed).form_data,
    )


def issued_question(exam_question: ExamQuestion, variant: Variant, form_seed: str) -> IssuedQuestion:
    scenario, forms = variant.plan.scenario, forms_of(variant.plan, exam_question.form)
    asked = (
        Asked(
            form.name,
            ask.id,
            ask.find,
            ask.text,
            answer.part.name,
            ask.in_terms_of,
            answer.asked_places,
            ask.figures,
        )
        for form, ask, answer in zip(forms, scenario.asks, variant.answers, strict=True)
    )
    return IssuedQuestion(
        identity=exam_question.identity,
        use=exam_question.use,
        field=exam_question.field,
        setting=scenario.setting,
        conventions=dict(scenario.options.conventions),
        givens=givens_of(variant),
        asked=tuple(asked),
        keep_figures=variant.significant_figures,
        form_seed=form_seed,
        source=exam_question.question.digest,
        recipe=exam_question.recipe,
        wording=exam_question.wording,
    )


def marking_of(posed: Posed) -> Marking:
    form_data = (
        {field: data[field] for field in FORMS[scheme.form].data_fields if field in data}
        for scheme, data in zip(posed.scheme, posed.data["answers"], strict=True)
    )
    return Marking(posed.scheme, tuple(form_data))
