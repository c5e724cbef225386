"""The routes. Each decodes a request, calls the Python API and encodes what it returns."""

import io
import mimetypes
import threading
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any, Literal, TypeVar, get_args

import msgspec
from flask import Flask, abort, redirect, request, send_file
from msgspec import Struct, structs
from werkzeug import Response
from werkzeug.exceptions import HTTPException

import exgen
from exgen.errors import ExgenError
from exgen.exam.build.output_folder import SIDES
from exgen.exam.roster.table import MAX_MEGABYTES
from exgen.scheme import AnswerKind, FormName
from exgen.serve import built_files, catalogue, exam_outline, pdf_pages, question_preview
from exgen.serve.access_guard import Guard
from exgen.serve.background_job import BackgroundJob
from exgen.serve.course_folder import Conflict, Course, within_limit
from exgen.serve.error_info import ErrorInfo
from exgen.serve.exam_edits import Add, Edit, edit_exam

T = TypeVar("T")
MAX_REQUEST = MAX_MEGABYTES * 10**6  # the largest roster
MAX_RUNNING = 4
KEPT_PDFS = 16
_USUAL_WIDTH = 1200  # pixels, of a page
# The engine's caches, Typst's compiler and PDFium each expect one caller at a time.
_engine = threading.Lock()


class FileRequest(Struct):
    name: str
    text: str
    stamp: str | None = None


class NewFileRequest(Struct):
    name: str
    kind: Literal["question", "exam"]
    copy: str | None = None


class QuestionDraft(Struct):
    use: str
    text: str | None = None
    cell: str | None = None
    seed: int = 0
    form: FormName | None = None
    answer: AnswerKind | None = None


class ExamDraft(FileRequest):
    edits: list[Edit] = []
    version: int = 1


class StartBuildRequest(Struct):
    name: str
    stamp: str
    formats: list[str]
    spares: int = 0


def warm_up(course: Course) -> None:
    """Load SymPy and the layouts while the browser is still opening."""
    with _engine:
        question_preview.show(course, "logistic-step")


def make_app(course: Course, guard: Guard) -> Flask:
    # Windows may say otherwise, and browsers then refuse a module.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    guard.protect(app)

    @app.get("/")
    def home() -> Response:
        if guard.redeem():
            return redirect(f"/?token={guard.token}")
        return app.send_static_file("index.html" if guard.has_token() else "locked.html")

    @app.errorhandler(ExgenError)
    def refused(error: ExgenError) -> Response:
        return _json({"trouble": ErrorInfo.of(error, course)}, 409 if isinstance(error, Conflict) else 400)

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> Response:
        cause = "exgen met a fault of its own, which the terminal shows" if error.code == 500 else None
        return _json({"trouble": {"cause": cause or error.description}}, error.code or 500)

    for add_routes in (_files, _questions, _exams, _jobs):
        add_routes(app, course)
    return app


def _files(app: Flask, course: Course) -> None:
    @app.get("/api/course")
    def describe() -> Response:
        files = course.files()
        return _json(
            {
                "folder": course.root.name,
                "files": files,
                "cards": catalogue.entries(course, files["question"]),
                "topics": catalogue.topic_titles(),
                "conventions": exam_outline.convention_choices(),
                "forms": get_args(FormName),
                "answers": get_args(AnswerKind),
            }
        )

    @app.get("/api/file")
    def open_file() -> Response:
        return _json(course.open(request.args["name"]))

    @app.post("/api/save")
    def save() -> Response:
        file = _body(FileRequest)
        return _json(course.save(file.name, file.text, file.stamp))

    @app.post("/api/new")
    def new() -> Response:
        file = _body(NewFileRequest)
        if file.kind == "exam":
            return _json(exam_outline.start_exam(course, file.name))
        return _json(catalogue.start_question(course, file.name, file.copy))

    @app.post("/api/roster")
    def roster() -> Response:
        exam = request.args["exam"]
        name = course.add_roster(str(PurePosixPath(exam).parent / request.args["name"]), request.get_data())
        return _json({"roster": exam_outline.beside(exam, name)})


def _questions(app: Flask, course: Course) -> None:
    @app.post("/api/show")
    def show() -> Response:
        draft = _body(QuestionDraft)
        with _engine:
            return _json(question_preview.show(course, **structs.asdict(draft)))


def _exams(app: Flask, course: Course) -> None:
    pdfs: dict[str, bytes] = {}  # the latest previews, by digest

    def keep(pdf: bytes) -> dict[str, Any]:
        digest = sha256(pdf).hexdigest()
        pdfs[digest] = pdfs.pop(digest, pdf)
        if len(pdfs) > KEPT_PDFS:
            del pdfs[next(iter(pdfs))]
        return {"digest": digest, "sizes": pdf_pages.page_sizes(pdf)}

    def kept(digest: str) -> bytes:
        return pdfs.get(digest) or abort(404, "this preview is out of date")

    @app.post("/api/exam")
    def edit() -> Response:
        exam = _body(ExamDraft)
        edits = [
            structs.replace(one, use=exam_outline.beside(exam.name, one.use)) if isinstance(one, Add) else one
            for one in exam.edits
        ]
        text = edit_exam(within_limit(exam.text), *edits) if edits else exam.text
        return _json({"text": text, "outline": exam_outline.outline(course, exam.name, text)})

    @app.post("/api/pages")
    def pages() -> Response:
        exam = _body(ExamDraft)
        path = built_files.exam_path(course, exam.name)
        with _engine:
            try:
                preview = exgen.preview(path, text=within_limit(exam.text), version=exam.version)
            except ExgenError as error:
                return _json({"trouble": exam_outline.exam_error(error, course, exam.name, exam.text)})
            return _json({"paper": keep(preview.paper), "key": keep(preview.key), "notes": preview.notes})

    @app.get("/api/pages/<digest>/<int:index>.png")
    def image(digest: str, index: int) -> Response:
        with _engine:
            if index >= len(pdf_pages.page_sizes(kept(digest))):
                abort(404, "there is no such page")
            width = request.args.get("width", _USUAL_WIDTH, int)
            return Response(pdf_pages.page_image(kept(digest), index, width), mimetype="image/png")

    @app.get("/api/pages/<digest>.pdf")
    def pdf(digest: str) -> Response:
        return _download(kept(digest), "preview.pdf")

    @app.get("/api/built")
    def built() -> Response:
        return _json({side: list(built_files.on_side(course, request.args["exam"], side)) for side in SIDES})

    @app.get("/api/built/<side>")
    def download(side: str) -> Response:
        exam, file = request.args["exam"], request.args.get("file")
        files = built_files.on_side(course, exam, side)
        if not files or (file and file not in files):
            abort(404, "this has not been built")
        if file:
            return _download(files[file].read_bytes(), files[file].name)
        return _download(built_files.zipped(files), f"{PurePosixPath(exam).stem}-{side}.zip")


def _jobs(app: Flask, course: Course) -> None:
    jobs: list[BackgroundJob] = []

    def start(verb: str, **arguments: Any) -> Response:
        if sum(not job.finished for job in jobs) >= MAX_RUNNING:
            raise ExgenError(
                f"{MAX_RUNNING} builds and checks are already running", "Wait for one to finish."
            )
        jobs.append(job := BackgroundJob(verb, folder=str(course.root), **arguments))
        return _json({"job": jobs.index(job)})

    @app.post("/api/build")
    def build() -> Response:
        wanted = _body(StartBuildRequest)
        if course.open(wanted.name).stamp != wanted.stamp:
            raise Conflict("the file on disk is not the one shown here", "Load it, then build.", wanted.name)
        return start("build", name=wanted.name, formats=wanted.formats, spares=wanted.spares)

    @app.post("/api/check")
    def check() -> Response:
        file = _body(FileRequest)
        return start("check", name=file.name, text=within_limit(file.text))

    @app.route("/api/jobs/<int:number>", methods=["GET", "DELETE"])
    def follow(number: int) -> Response:
        job = jobs[number] if number < len(jobs) else abort(404, "there is no such job")
        job.cancelled |= request.method == "DELETE"
        return _json(job.state)


def _body(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        abort(400, f"the request cannot be read: {error}")


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _download(content: bytes, name: str) -> Response:
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)
