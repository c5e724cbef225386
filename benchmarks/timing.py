"""Timing whole processes."""

import compileall
import os
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path
from statistics import median
from typing import NamedTuple

EXGEN = str(Path(sys.executable).with_name("exgen"))
# As pip does for the peers. An editable install with PYTHONDONTWRITEBYTECODE would compile at every run.
compileall.compile_dir(str(files("exgen")), quiet=1)


class Timing(NamedTuple):
    wall: float
    cpu: float  # with all its child processes
    megabytes: float  # the peak of its largest process


def once(command: list[str], folder: Path | None = None) -> Timing:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | {"PATH": path}, stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Timing(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def typical(timings: list[Timing]) -> Timing:
    return Timing(*map(median, zip(*timings, strict=True)))


def timed(command: list[str], runs: int = 5) -> Timing:
    """The quickest run, which is the one least disturbed."""
    return min(once(command) for _ in range(runs))
