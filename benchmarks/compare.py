"""Times exgen beside its peers on the same exam. Run: python benchmarks/compare.py [RUNS]

Each run is a whole process in a fresh folder, with no record or cache. The peers need pdflatex and text2qti.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from timing import EXGEN, Timing, once, typical

HERE = Path(__file__).parent
JOBS = [  # versions, exgen's format, the peer, and the peer's format
    (100, "pdf", "sympy-script", "onepdf"),
    (100, "md", "sympy-script", "md"),
    (300, "canvas", "text2qti", "qti"),
    (1, "pdf", "sympy-script", "onepdf"),
]


def fresh(command: list[str]) -> Timing:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(HERE / "exam.toml", scratch)
        shutil.copytree(HERE / "questions", Path(scratch, "questions"))
        return once(command, Path(scratch))


def build(versions: int, format: str) -> Timing:
    return fresh([EXGEN, "build", "exam.toml", "--versions", str(versions), "--format", format])


def shown(timing: Timing) -> str:
    return f"{timing.wall:6.2f} s wall {timing.cpu:6.2f} s CPU {timing.megabytes:4.0f} MB"


def main(runs: int) -> None:
    for versions, format, peer, mode in JOBS:
        script = ["sh", str(HERE.resolve() / "peers" / peer / "run.sh"), str(versions), mode, "out"]
        pairs = [(build(versions, format), fresh(script)) for _ in range(runs)]  # in turn, to share any noise
        ours, theirs = (typical(list(timings)) for timings in zip(*pairs, strict=True))
        print(
            f"{versions:4} {format:7} exgen {shown(ours)} | {peer:12} {shown(theirs)} | {theirs.wall / ours.wall:.2f}×"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
