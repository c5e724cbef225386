"""No command loses a file that the user edited, or that exgen never wrote."""

import errno
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import exgen
from exgen.cli.building import key
from exgen.cli.solving import examples, solve
from exgen.saving import save_files

LIST = ".exgen-written.json"
TOPIC = 'title = "T"\ntrap = false\n[[section]]\ntitle = "S"\nexamples = ["squared-error"]'


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != LIST}


@pytest.fixture(params=["examples", "solve to a file", "solve to a folder", "key"])
def write(request, tmp_path, monkeypatch):
    """A command that writes out/page.tex with the first or second set of numbers, and returns its notes."""
    monkeypatch.chdir(tmp_path)
    if request.param == "key":
        Path("exam.toml").write_text('title = "E"\nseed = 1\n[[question]]\nuse = "squared-error"')
        codes = [
            paper.code for paper in exgen.build("exam.toml", versions=2, formats=["md"], workers=1).papers
        ]
    elif request.param == "examples":
        Path("page.toml").write_text(TOPIC)
    else:
        exgen.new(Path("page.toml"), source="squared-error")

    def run(numbers):
        out = "out" if request.param in ("examples", "solve to a folder") else "out/page.tex"
        if request.param == "key":
            command, args = key, ["exam.toml", codes[numbers]]
        else:
            command = examples if request.param == "examples" else solve
            args = ["page.toml", "--seed", str(numbers)]
        done = CliRunner().invoke(command, [*args, "--format", "tex", "--out", out], catch_exceptions=False)
        assert done.stdout == f"wrote {Path('out/page.tex')}\n"
        return done.stderr

    return run


def test_each_command_replaces_its_own_file_and_keeps_the_users(write):
    out, page = Path("out"), Path("out/page.tex")
    out.mkdir()
    page.write_bytes(b"never from exgen")
    assert "kept as page.yours.tex" in write(0)
    first = page.read_bytes()
    assert write(1) == ""
    assert page.read_bytes() != first
    page.write_bytes(edited := page.read_bytes() + b"% my remark")
    assert "kept as page.yours2.tex" in write(0)
    assert contents(out) == {
        "page.tex": first,
        "page.yours.tex": b"never from exgen",
        "page.yours2.tex": edited,
    }


def test_python_returns_the_paths_and_keeps_an_edited_figure(tmp_path):
    result = exgen.solve("misclassification-penalty")
    page, figure = paths = result.save_as(tmp_path / "a.md", "md")
    assert (paths, paths.notes) == ([tmp_path / "a.md", tmp_path / "a-figure-1.svg"], ())
    before = contents(tmp_path)
    figure.write_bytes(b"recoloured")
    (note,) = result.save_as(page, "md").notes
    assert "a-figure-1.yours.svg" in note
    assert contents(tmp_path) == before | {"a-figure-1.yours.svg": b"recoloured"}


@pytest.mark.parametrize("damage", [b"", b"\xff", b"[1]", b'{"a.md": 1}'])
def test_a_damaged_list_loses_nothing(tmp_path, damage):
    save_files(tmp_path, {"a.md": b"old", "b.md": b"same"})
    (tmp_path / LIST).write_bytes(damage)
    save_files(tmp_path, {"a.md": b"new", "b.md": b"same"})
    assert contents(tmp_path) == {"a.md": b"new", "a.yours.md": b"old", "b.md": b"same"}


def test_a_link_is_kept_and_not_followed(tmp_path):
    (tmp_path / "notes.md").write_bytes(b"mine")
    (tmp_path / "a.md").symlink_to("notes.md")
    save_files(tmp_path, {"a.md": b"new"})
    assert (tmp_path / "a.yours.md").is_symlink()
    assert contents(tmp_path) == {"a.md": b"new", "a.yours.md": b"mine", "notes.md": b"mine"}


def test_a_full_disk_changes_nothing(tmp_path, monkeypatch):
    save_files(tmp_path, {"a.md": b"ours"})
    (tmp_path / "b.md").write_bytes(b"mine")
    write_bytes = Path.write_bytes

    def fill_up(path, content):
        if content == b"too much":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(exgen.ExgenError, match="No space left"):
        save_files(tmp_path, {"a.md": b"new", "b.md": b"too much"})
    assert contents(tmp_path) == {"a.md": b"ours", "b.md": b"mine"}


def test_a_folder_in_the_way_changes_nothing(tmp_path):
    (tmp_path / "a.md").write_bytes(b"mine")
    (tmp_path / "b.md").mkdir()
    with pytest.raises(exgen.ExgenError, match="this is a folder"):
        save_files(tmp_path, {"a.md": b"new", "b.md": b"new"})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.md", "b.md"]
    assert (tmp_path / "a.md").read_bytes() == b"mine"


@given(
    st.lists(st.tuples(st.sampled_from(["edit", "save"]), st.sampled_from(["a.md", "b.md", "a.yours.md"])))
)
def test_only_the_users_work_is_kept_and_all_of_it(actions):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for step, (action, file) in enumerate(actions):
            content = f"{action} {step}".encode()
            if action == "edit":
                (folder / file).write_bytes(content)
                continue
            before = contents(folder)
            save_files(folder, {file: content})
            kept = [text for name, text in before.items() if name != file or text.startswith(b"edit")]
            assert sorted(contents(folder).values()) == sorted([*kept, content])
