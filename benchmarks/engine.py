"""Times the engine against SymPy itself. Run: python benchmarks/engine.py"""

import random
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import sympy
from timing import EXGEN, timed

LOGISTIC = """
[given]
w = { from = -2, to = 2, step = 0.1 }
b = { from = -1, to = 1, step = 0.1 }
x = { from = -3, to = 3, step = 0.5 }
y = { choose = [0, 1] }
[model]
z = "w*x + b"
y_hat = "sigmoid(z)"
L = "-(y*ln(y_hat) + (1 - y)*ln(1 - y_hat))"
[[ask]]
find = "grad(L, w)"
"""


def network(*sizes: int) -> str:
    """A tanh network with softmax and cross-entropy, asking for the gradient of every weight matrix."""

    def drawn(*shape: int) -> str:
        return f"{{ from = -1, to = 1, step = 0.1, shape = {list(shape)} }}"

    given, model, asks = [f"h0 = {drawn(sizes[0])}", f"y = {{ one_hot = {sizes[-1]} }}"], [], []
    for k, (before, after) in enumerate(pairwise(sizes), 1):
        given += [f"W{k} = {drawn(after, before)}", f"b{k} = {drawn(after)}"]
        activation = "tanh" if k < len(sizes) - 1 else "softmax"
        model += [f'z{k} = "W{k} @ h{k - 1} + b{k}"', f'h{k} = "{activation}(z{k})"']
        asks += ["[[ask]]", f'find = "grad(L, W{k})"']
    return "\n".join(["[given]", *given, "[model]", *model, f'L = "-sum(y*ln(h{len(sizes) - 1}))"', *asks])


def sympy_pass(written_out: bool) -> float:
    """Seconds for subs().evalf() over the solution's four lines: in the givens alone, or each from the last."""
    w, b, x, y, z, p, d, g = sympy.symbols("w b x y z p d g")
    lines = {z: w * x + b, p: 1 / (1 + sympy.exp(-z)), d: p - y, g: d * x}
    for symbol in lines if written_out else ():
        lines[symbol] = lines[symbol].subs(lines)
    sympy.core.cache.clear_cache()  # or a repeat would find its own results there
    draw, start = random.Random(0), time.process_time()
    for _ in range(300):
        values = {
            w: draw.randint(-20, 20) / 10,
            b: draw.randint(-10, 10) / 10,
            x: draw.randint(-6, 6) / 2,
            y: 1,
        }
        for symbol, line in lines.items():
            result = line.subs(values).evalf()
            values |= {} if written_out else {symbol: result}
    return (time.process_time() - start) / 300


def main(folder: Path) -> None:
    def solve(source: str, *options: str) -> float:
        (folder / "question.toml").write_text(source)
        return timed([EXGEN, "solve", str(folder / "question.toml"), *options]).wall

    unit = timed([sys.executable, "-c", "import sympy"]).wall
    jobs = {
        "import sympy": unit,
        "exgen --help": timed([EXGEN, "--help"]).wall,
        "solve, logistic step": solve(LOGISTIC),
        "solve, 4-8-8-3 network": solve(network(4, 8, 8, 3)),
        "examples losses": timed([EXGEN, "examples", "losses", "--out", str(folder)]).wall,
    }
    for job, seconds in jobs.items():
        print(f"{job:26} {seconds:5.2f} s  {seconds / unit:4.1f} × import sympy")

    passes = {
        how: min(sympy_pass(how == "written out") for _ in range(3))
        for how in ("each from the last", "written out")
    }
    print(
        "\n" + "; ".join(f"subs().evalf(), {how}: {seconds * 1e3:.1f} ms" for how, seconds in passes.items())
    )
    for format in ("json", "md"):
        few, many = (solve(LOGISTIC, "--count", str(count), "--format", format) for count in (1, 3001))
        each = (many - few) / 3000
        shares = " and ".join(f"1/{seconds / each:.0f}" for seconds in passes.values())
        print(f"a further variant, {format:4}: {each * 1e6:4.0f} µs, {shares} of those")

    print("\nweights  seconds  ms a weight, beyond the smallest")
    smallest = solve(network(2, 2, 2, 3))
    for sizes in ((4, 8, 8, 3), (8, 16, 16, 3), (20, 20, 20, 3), (20, 20, 20, 20, 20, 3)):
        weights, seconds = sum(a * b for a, b in pairwise(sizes)), solve(network(*sizes))
        print(f"{weights:7}  {seconds:7.2f}  {(seconds - smallest) / weights * 1e3:5.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
