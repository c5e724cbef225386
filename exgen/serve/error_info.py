"""An error as the page shows it."""

from msgspec import Struct

from exgen.errors import ExgenError
from exgen.serve.course_folder import Course


class ErrorInfo(Struct, frozen=True):
    """An error, with its line if it lies in the text at hand."""

    cause: str
    remedy: str
    file: str
    field: str
    line: int | None = None

    @classmethod
    def of(cls, error: ExgenError, course: Course, line: int | None = None) -> "ErrorInfo":
        return cls(error.cause, error.remedy, course.name(error.file), error.field, line)
