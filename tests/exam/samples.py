"""A small exam and class, and a way to build in another process."""

import subprocess
import sys

LINE = '[[question]]\nuse = "line.toml"\n'
RETITLED = f'seed = 1\ntitle = "Other"\n{LINE}'
CLASS = ("Ann Lee,007", "Bo Chan,008", "Cy Diaz,009")


def python(course, script):
    start = "import os, signal, exgen\nfrom pathlib import Path\n"
    return subprocess.run(
        [sys.executable, "-c", start + script], cwd=course.folder, capture_output=True, text=True, timeout=300
    )
