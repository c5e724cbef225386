"""Where an exam's builds go, and the files that they have left there."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from exgen.exam.build.output_folder import SIDES, OutputFolder
from exgen.exam.record.store import Record
from exgen.files import IGNORE_ALL
from exgen.serve.course_folder import Course


def exam_path(course: Course, name: str) -> Path:
    """Refuses an exam whose record or output is linked to somewhere outside the course."""
    path = course.path(name)
    for folder in (Record(path).folder, output_folder(course, name)):
        for entry in course.inside(folder).glob("*"):
            course.inside(entry)
    return path


def output_folder(course: Course, name: str) -> Path:
    return course.root / "output" / PurePosixPath(name).stem


def on_side(course: Course, name: str, side: str) -> dict[str, Path]:
    """The files that an exam's builds have left for students or for staff, by their path from that side."""
    out = output_folder(course, name)
    OutputFolder(out, exam_path(course, name)).manifest()
    paths = sorted((out / side).rglob("*")) if side in SIDES else []
    # A link might lead anywhere, even from the students' side to a key.
    plain = [
        path for path in paths if path.is_file() and not path.is_symlink() and path.name not in IGNORE_ALL
    ]
    return {path.relative_to(out / side).as_posix(): course.inside(path) for path in plain}


def zipped(files: Mapping[str, Path]) -> bytes:
    with io.BytesIO() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for name, path in files.items():
                archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED, 1)
        return file.getvalue()
