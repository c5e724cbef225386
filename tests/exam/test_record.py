import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import exgen
from exgen import ExgenError

LINE = '[[question]]\nuse = "line.toml"\n'
RETITLED = f'seed = 1\ntitle = "Other"\n{LINE}'
CLASS = ("Ann Lee,007", "Bo Chan,008", "Cy Diaz,009")


def python(course, script):
    start = "import os, signal, exgen\nfrom pathlib import Path\n"
    return subprocess.run(
        [sys.executable, "-c", start + script], cwd=course.folder, capture_output=True, text=True, timeout=300
    )


def test_a_secret_seed_is_drawn_once_and_survives_cleaning_the_output(course, other_course):
    course.build(LINE, versions=3)
    first = course.files()
    shutil.rmtree(course.out)
    assert not course.build(versions=3).changed
    assert course.files() == first
    other_course.build(LINE, versions=3)
    assert other_course.givens() != course.givens()


def test_late_leaving_and_redrawn_students_change_nobody_else(course):
    course.build(roster=course.roster(*CLASS))
    before, files = course.givens(), course.files()
    report = course.build(roster=course.roster("Di Eze,001", CLASS[2], CLASS[0]), redraw=["009"], spares=1)
    assert (report.changed, report.removed) == (["Cy Diaz (009)"], ["Bo Chan (008)"])
    assert report.added == ["Di Eze (001)", "version 1"]
    after = course.givens()
    assert course.files()["student/007-Ann-Lee.md"] == files["student/007-Ann-Lee.md"]
    assert all(after[who] not in before.values() for who in ("001", "009", 1))
    assert not [name for name in course.files() if "008" in name]
    course.build(roster=course.roster(*CLASS))
    assert course.givens() == before | {"009": after["009"]}


@pytest.mark.parametrize("edit", [f'title = "Final"\n{LINE}', f"{LINE}points = 7", f"{LINE}space = 3"])
def test_the_code_changes_with_the_paper(course, edit):
    (old,) = course.build().papers
    report = course.build(f"seed = 1\n{edit}")
    assert report.papers[0].code != old.code and report.changed == ["version 1"]


def test_any_key_can_be_printed_after_its_files_are_edited_or_gone(course):
    old = course.build(roster=course.roster(*CLASS)).papers[0]
    key = course.files()["staff/keys/007-Ann-Lee.md"]
    course.write(
        "line.toml", (course.folder / "line.toml").read_text().replace("101, to = 199", "201, to = 299")
    )
    course.build(roster=course.roster(*CLASS))
    latest = course.files()["staff/keys/007-Ann-Lee.md"]
    for path in course.folder.glob("*.toml"):
        path.unlink()
    assert exgen.key(course.exam, old.code.lower().replace("-", "")) == {f"key-{old.code}.md": key}
    assert latest != key
    with pytest.raises(ExgenError, match=f"007 has had 2 papers, from first to latest: {old.code}, "):
        exgen.key(course.exam, "007")
    with pytest.raises(ExgenError, match=f"Did you mean '{old.code}'"):
        exgen.key(course.exam, old.code[:-1])


def test_a_corrected_key_supersedes_the_old_one_which_is_kept(course):
    (paper,) = course.build().papers
    course.write(
        "line.toml", (course.folder / "line.toml").read_text().replace("is left out", "is forgotten")
    )
    report = course.build()
    assert report.papers == [paper] and len(list((report.record / "papers").iterdir())) == 2
    assert b"is forgotten" in exgen.key(course.exam, paper.code)[f"key-{paper.code}.md"]


def test_a_record_of_format_1_still_prints_its_key():
    (text,) = exgen.key(Path(__file__).with_name("stored.toml"), "007", alone=True).values()
    assert b"Ann Lee" in text and b"z = 6.25" in text  # 2 × 3 + 0.25


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 99}', "has format 99"), ("{", "cannot be read"), (None, "missing")]
)
def test_a_newer_or_damaged_record_is_left_alone(course, content, message):
    path = course.build().record / "record.json"
    assert json.loads(path.read_text())["format"] == 2
    path.write_text(content) if content else path.unlink()
    with pytest.raises(ExgenError, match=message):
        course.build()
    assert (path.read_text() if path.exists() else None) == content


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


def test_workers_and_their_start_method_change_no_byte(course):
    roster = course.roster(*(f"Student {number},{number}" for number in range(6)))
    course.build(f'seed = 1\n{LINE}[[question]]\nuse = "cases.toml"', roster=roster, formats=["pdf", "md"])
    alone = course.files()
    for method, count in (("None", 2), ("'spawn'", 3)):
        shutil.rmtree(course.out)
        shutil.rmtree(course.folder / "quiz.record")
        run = python(
            course,
            f"import multiprocessing\nmultiprocessing.set_start_method({method}, force=True)\n"
            f"exgen.build('quiz.toml', roster='class.csv', formats=['pdf', 'md'], out='out', workers={count})",
        )
        assert run.returncode == 0, run.stderr
        assert course.files() == alone


def test_papers_whose_record_is_missing_are_not_replaced(course):
    report = course.build(roster=course.roster(*CLASS))
    before = course.files()
    shutil.rmtree(report.record)
    with pytest.raises(ExgenError, match="record of the papers"):
        course.build(roster=course.roster(*reversed(CLASS)))
    assert course.files() == before


def test_a_forgotten_roster_or_lost_zeros_do_not_replace_the_class(course):
    course.build(roster=course.roster(*CLASS))
    before = course.files()
    with pytest.raises(ExgenError, match="--roster again"):
        course.build()
    with pytest.raises(ExgenError, match="leading zeros"):
        course.build(roster=course.roster(*(row.replace("007", "7") for row in CLASS)))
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


def test_a_rebuild_says_whether_the_answers_stayed(course):
    course.build(versions=3)
    source = (course.folder / "line.toml").read_text()
    course.write("line.toml", source.replace("A line has", "The line has"))
    reworded = course.build(versions=3)
    course.write("line.toml", source.replace('"z^2"', '"z^3"'))
    assert len(reworded.changed) == 3 and reworded.same_answers
    assert not course.build(versions=3).same_answers
    course.write("line.toml", source.replace('"z^2"', '"z^3"').replace("points = 2", "points = 3"))
    assert not course.build(versions=3).same_answers


def test_a_key_is_found_by_a_name_that_only_one_student_has(course):
    report = course.build(roster=course.roster("Ann Lee,1", "Bo Li,2", "Ann Lee,3"))
    assert list(exgen.key(course.exam, "bo li")) == [f"key-{report.papers[1].code}.md"]
    with pytest.raises(ExgenError, match="Give an ID: 1, 3"):
        exgen.key(course.exam, "Ann Lee")
