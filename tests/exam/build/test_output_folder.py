import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import exgen
from exgen import ExgenError
from tests.exam.samples import CLASS, RETITLED, python


def test_files_that_exgen_did_not_write_are_kept(course):
    course.build(versions=2)
    (course.out / "staff/keys/scans").mkdir()
    mine = ["student/notes.txt", "staff/keys/scans/1.txt", "student/version-002.md", "student/version-003.md"]
    for name in mine:
        (course.out / name).write_text(name)
    course.build(RETITLED, versions=3)
    course.build(versions=1)
    kept = {
        content.decode(): name
        for name, content in course.files().items()
        if content.decode("latin-1") in mine
    }
    assert kept == {name: name.replace(".md", ".yours.md") for name in mine}
    assert not (course.out / "student/version-002.md").exists()


def test_other_formats_stay_only_while_they_show_the_same_papers(course):
    course.build(formats=["tex"])
    course.build(formats=["md"])
    assert {"student/version-001.tex", "student/version-001.md"} <= set(course.files())
    report = course.build(RETITLED)
    assert not [name for name in course.files() if name.endswith(".tex")] and "tex" in report.notes[0]


def test_a_folder_that_holds_another_exam_is_refused(course, other_course):
    course.build()
    before = course.files()
    with pytest.raises(ExgenError, match="holds another exam"):
        other_course.build(out=course.out)
    assert course.files() == before


def test_a_second_build_is_refused_while_one_runs(course, other_course):
    refused = []

    def meanwhile(stage, done, total):
        if stage == "Writing papers" and not done:
            for second in (course, other_course):
                with pytest.raises(ExgenError, match="another build") as caught:
                    second.build(out=course.out)
                refused.append(caught.value.cause.split()[-1])

    course.build(progress=meanwhile)
    assert refused == ["record", "folder"]


@pytest.mark.parametrize("fail_at", range(1, 5))
def test_a_swap_that_fails_is_undone(course, monkeypatch, fail_at):
    course.build(versions=2)
    before, rename, calls = course.files(), Path.rename, []

    def failing(path, target):
        calls.append(path)
        if len(calls) == fail_at:
            raise PermissionError(13, "Permission denied")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(ExgenError, match="Permission denied"):
        course.build(RETITLED, versions=3)
    assert course.files() == before
    report = course.build(versions=3)
    assert report.changed == ["version 1", "version 2"] and not report.notes


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_build_leaves_the_output_whole_and_blocks_nothing(course):
    course.build(versions=9)
    before = course.files()
    course.write("quiz.toml", RETITLED)
    kill = (
        "lambda stage, done, _: stage == 'Writing papers' and done and os.kill(os.getpid(), signal.SIGKILL)"
    )
    # This returns only once the workers have gone too, since they share its pipes.
    run = python(
        course, f"exgen.build('quiz.toml', versions=9, formats=['md'], out='out', workers=2, progress={kill})"
    )
    assert run.returncode == -signal.SIGKILL and course.files() == before
    assert len(course.build(versions=9).changed) == 9
    assert set(course.files()) == set(before)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_build_killed_within_the_swap_is_mended_by_the_next(course):
    course.build(versions=2)
    (course.out / "student/notes.txt").write_text("mine")
    script = """
rename = Path.rename
def dying(path, target):
    rename(path, target)
    if path == Path('out/student'):
        os.kill(os.getpid(), signal.SIGKILL)
Path.rename = dying
exgen.build('quiz.toml', versions=3, formats=['md'], out='out', workers=1)
"""
    assert python(course, script).returncode == -signal.SIGKILL
    course.build(versions=1)
    assert sorted(name for name in course.files() if name.startswith("student")) == [
        "student/notes.txt",
        "student/version-001.md",
    ]


def test_papers_whose_record_is_missing_are_not_replaced(course):
    report = course.build(roster=course.roster(*CLASS))
    before = course.files()
    shutil.rmtree(report.record)
    with pytest.raises(ExgenError, match="record of the papers"):
        course.build(roster=course.roster(*reversed(CLASS)))
    assert course.files() == before


@pytest.mark.parametrize("room", [100, 3000])
def test_a_full_disk_loses_nothing(course, room):
    resource = pytest.importorskip("resource")
    (paper,) = course.build().papers
    before = course.files()
    options = ["--versions", "30", "--format", "md", "--out", course.out]
    done = subprocess.run(
        [sys.executable, "-m", "exgen", "build", course.exam, *options],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert "Nothing was lost" in done.stderr
    assert course.files() == before
    assert exgen.key(course.exam, paper.code)
