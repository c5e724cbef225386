"""The process behind a job. It reads one request, and writes a line of JSON for each step and for the outcome."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec import structs

import exgen
from exgen.errors import ExgenError
from exgen.question.load import parse_question
from exgen.serve.built_files import exam_path, output_folder
from exgen.serve.course_folder import Course
from exgen.serve.error_info import ErrorInfo


class Cancelled(Exception):
    pass


def _tell(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def _progress(stage: str, done: int, total: int) -> None:
    """Waits for leave to go on, so the work also stops cleanly if the server has gone."""
    _tell(stage=stage, done=done, total=total)
    if sys.stdin.readline() != "go\n":
        raise Cancelled


def build(course: Course, name: str, formats: list[str], spares: int) -> dict[str, Any]:
    path, out = exam_path(course, name), output_folder(course, name)
    report = exgen.build(path, formats=formats, spares=spares, out=out, progress=_progress)
    return {
        "headline": report.headline,
        "out": course.name(report.out),
        "record": course.name(report.record),
        "changes": report.changes(),
        "notes": report.notes,
    }


def check(course: Course, name: str, text: str) -> dict[str, Any]:
    question = parse_question(text, name)
    report = exgen.check(question, progress=lambda done, total: _progress("Checking cells", done, total))
    *_, summary = report.text().splitlines()
    return {
        "ok": report.ok,
        "summary": summary,
        "text": report.text(),
        "faults": [f.says for f in report.faults],
    }


def main() -> None:
    request = json.loads(sys.stdin.readline())
    work: Callable[..., object] = build if request.pop("verb") == "build" else check
    course = Course(request.pop("folder"))
    try:
        _tell(result=work(course, **request))
    except Cancelled:
        _tell(cancelled=True)
    except ExgenError as error:
        _tell(trouble=structs.asdict(ErrorInfo.of(error, course)))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):  # the server was stopped
        main()
