"""Writes the whole bank's output into a folder, so that two commits can be compared with `diff -r`.

    python benchmarks/snapshot.py /tmp/before    # then change the code
    python benchmarks/snapshot.py /tmp/after
    diff -r /tmp/before /tmp/after

It calls only the documented Python functions. A refusal is written down as refused.txt, and a fault as crashed.txt.
"""

import argparse
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import exgen

EXAMPLES = Path(__file__).parent.parent / "examples"
FORMS = ("open", "choice", "error", "gaps", "true-false", "select-all")
ANSWERS = (None, "exact", "formula")
PAGE_FORMATS = ("md", "json", "jupyter", "tex", "html", "pdf")
EXAM_FORMATS = ("md", "jupyter", "tex", "html", "pdf", "moodle", "canvas", "practice")
SEED = 7
VERSIONS = 3

Files = dict[str, bytes]
Job = Callable[[], Files]


def failure(name: str, error: Exception) -> Files:
    if isinstance(error, exgen.ExgenError):
        return {f"{name}/refused.txt": f"{error.field}\n{error.cause}\n{error.remedy}\n".encode()}
    return {f"{name}/crashed.txt": repr(error).encode()}


def page(name: str, make: Callable[[], exgen.Result], formats: tuple[str, ...]) -> Files:
    try:
        result = make()
        files = {file: data for form in formats for file, data in result.files(form, form).items()}
    except Exception as error:
        return failure(name, error)
    files["notes.txt"] = "\n".join(result.notes).encode()
    return {f"{name}/{file}": data for file, data in files.items()}


def question(source: str, cells: list[str], quick: bool) -> Files:
    """Every cell in every form and kind of answer. Quickly, only the open form has every cell."""
    files: Files = {}
    for answer in ANSWERS:
        for form in FORMS:
            is_plain = (answer, form) == (None, "open")
            for cell in (cells[:1] if quick and not is_plain else cells) or [None]:
                solve = partial(exgen.solve, source, cell=cell, seed=SEED, answer=answer, form=form)
                in_every_format = not quick and answer is None
                name = f"questions/{Path(source).stem}/{cell}/{answer}-{form}"
                files |= page(name, solve, PAGE_FORMATS if in_every_format else ("md", "json"))
    return files


def topic(name: str, quick: bool) -> Files:
    formats = ("md",) if quick else tuple(format for format in PAGE_FORMATS if format != "json")
    return page(f"topics/{name}", partial(exgen.examples, name, seed=SEED), formats)


def exam(name: str, text: str, quick: bool) -> Files:
    """Its papers, keys, exports and record."""
    formats = ("md", "moodle", "canvas", "practice") if quick else EXAM_FORMATS
    with TemporaryDirectory() as folder, chdir(folder):
        shutil.copy(EXAMPLES / "roster.csv", folder)
        Path("exam.toml").write_text(f"seed = {SEED}\n{text}", encoding="utf-8")
        try:
            exgen.build("exam.toml", versions=VERSIONS, formats=formats, workers=1)
        except Exception as error:
            return failure(f"exams/{name}", error)
        return {f"exams/{name}/{path}": path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def jobs(own_files: list[str], quick: bool) -> Iterator[Job]:
    for path in sorted(EXAMPLES.glob("*.toml")):
        yield partial(exam, path.stem, path.read_text(encoding="utf-8"), quick)
    for listing in exgen.list_questions():
        yield partial(question, listing.id, list(listing.cells), quick)
        for form in FORMS:
            text = f'title = "Exam"\n[[question]]\nuse = "{listing.id}"\nform = "{form}"\n'
            yield partial(exam, f"{listing.id}-{form}", text, quick)
    yield from (partial(topic, name, quick) for name in exgen.list_topics())
    yield from (partial(question, file, [], quick) for file in own_files)


def run(job: Job) -> Files:
    return job()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path, help="a folder that does not exist yet")
    parser.add_argument("questions", nargs="*", help="question files to solve beside the bank")
    parser.add_argument("--quick", action="store_true", help="fewer cells and formats")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run only every Nth job")
    parser.add_argument("--first", type=int, default=0, metavar="K", help="start at job K")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    options.out.mkdir(parents=True)
    chosen = list(jobs(options.questions, options.quick))[options.first :: options.every]
    with ProcessPoolExecutor(options.workers) as pool:
        for files in pool.map(run, chosen):
            for name, content in files.items():
                (options.out / name).parent.mkdir(parents=True, exist_ok=True)
                (options.out / name).write_bytes(content)


if __name__ == "__main__":
    main()
