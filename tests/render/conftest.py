import subprocess

import pytest

from exgen.render import render


@pytest.fixture(params=["pdf", "tex"])
def typeset(request, tmp_path, program):
    """Print a page by Typst, then by pdflatex, and read it back with poppler."""

    def read(page, *options):
        for name, content in render(page, request.param).items():
            (tmp_path / name).write_bytes(content)
        if request.param == "tex":
            command = [program("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", "page.tex"]
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
            assert run.returncode == 0, run.stdout[-3000:]
            assert "Missing character" not in (tmp_path / "page.log").read_text(errors="replace")
        command = [program("pdftotext"), *options, "page.pdf", "-"]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    return read
