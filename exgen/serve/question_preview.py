"""A preview of a question, perhaps from text that is not yet saved."""

from msgspec import Struct

from exgen.api.solving import solve
from exgen.errors import ExgenError
from exgen.question.load import parse_question
from exgen.question.schema import QuestionFile
from exgen.scheme import AnswerKind, FormName
from exgen.serve.catalogue import question_text
from exgen.serve.course_folder import Course, within_limit
from exgen.serve.error_info import ErrorInfo
from exgen.serve.toml_positions import line_of


class QuestionPreview(Struct, frozen=True):
    """A page of HTML, or else the error."""

    html: str | None
    trouble: ErrorInfo | None = None
    cells: dict[str, str] | None = None  # their titles; None if the file could not be read
    cell: str | None = None
    notes: tuple[str, ...] = ()


def show(
    course: Course,
    use: str,
    text: str | None = None,
    *,
    cell: str | None = None,
    seed: int = 0,
    form: FormName | None = None,
    answer: AnswerKind | None = None,
) -> QuestionPreview:
    """A variant with its solution. `text` stands in for the file's, and a cell that it lacks is left out."""
    text = question_text(course, use) if text is None else within_limit(text)
    cells = None
    try:
        question = parse_question(text, use)
        cells = {name: overlay.title for name, overlay in question.content.cells.items()}
        cell = cell if cell in cells else None
        result = solve(question, cell=cell, seed=seed, form=form, answer=answer)
        return QuestionPreview(result.text("html"), None, cells, cell, result.notes)
    except ExgenError as error:
        return QuestionPreview(
            None, ErrorInfo.of(error, course, line_of(error, text, QuestionFile, cell)), cells, cell
        )
