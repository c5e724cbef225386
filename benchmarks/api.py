"""Times the Python API as a notebook uses it, in one process. Run: python benchmarks/api.py

A call's first time includes whatever it is the first to import. The second has another seed.
"""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import exgen


def main(folder: Path) -> None:
    exam = folder / "final.toml"
    calls: dict[str, Callable[[int], object]] = {
        '`solve("logistic-step").text()`': lambda n: exgen.solve("logistic-step", seed=n).text(),
        '`solve("backprop-fan-out")` shown in Jupyter, with diagrams': lambda n: exgen.solve(
            "backprop-fan-out", seed=n
        )._repr_markdown_(),
        '`solve("adam-steps", count=300).variants`': lambda n: (
            exgen.solve("adam-steps", seed=n, count=300).variants
        ),
        '`examples("softmax").files("pdf")`': lambda n: exgen.examples("softmax", seed=n).files("pdf"),
        '`check("focal-loss", count=100)`': lambda n: exgen.check("focal-loss", seed=n, count=100),
        '`preview("final.toml")`': lambda n: exgen.preview(exam, version=n),
        '`build("final.toml", versions=20)`': lambda n: exgen.build(exam, versions=20, out=folder / str(n)),
        '`key("final.toml", code)`': lambda n: exgen.key(
            exam, sorted((folder / "final.record/papers").iterdir())[n].name.partition(".")[0]
        ),
    }
    for name, call in calls.items():
        seconds = []
        for number in (1, 2):
            start = time.perf_counter()
            call(number)
            seconds.append(time.perf_counter() - start)
        print(f"| {name} | {seconds[0]:.2f} | {seconds[1]:.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        examples, records = Path(__file__).parent.parent / "examples", shutil.ignore_patterns("*.record")
        main(Path(shutil.copytree(examples, Path(scratch, "course"), ignore=records)))
