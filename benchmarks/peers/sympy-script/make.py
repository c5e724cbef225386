"""Do-it-yourself baseline: SymPy diff + subs + evalf + latex per instance, then Jinja2.

usage: make.py N MODE OUTDIR
  md      exam + solution Markdown per version
  pdf     exam + solution PDF per version (2N pdflatex runs)
  solpdf  solution PDF per version (N pdflatex runs)
  onetex  one LaTeX file with all N exams and solutions
  onepdf  onetex, then one pdflatex run
"""

import random
import subprocess
import sys
from pathlib import Path

import jinja2
import sympy as sp

from questions import QUESTIONS

n, mode, out = int(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
env = jinja2.Environment(
    "<%",
    "%>",
    "<<",
    ">>",
    "<#",
    "#>",
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
)
env.filters["f"] = f = lambda x: f"{round(x, 4):g}"
env.filters["fp"] = lambda x: f"({f(x)})" if x < 0 else f(x)
HEAD = r"\documentclass[a4paper]{article}\usepackage{amsmath,a4wide}\begin{document}" + "\n"


def instance(build, ranges):
    symbols = {name: sp.Symbol(name) for name in ranges}
    given = {name: random.randint(lo, hi) / div for name, (lo, hi, div) in ranges.items()}
    numeric, shown = build(**symbols)
    at = {symbols[name]: value for name, value in given.items()}
    values = {name: float(e.subs(at).evalf()) for name, e in numeric.items()}
    choices = [values[k] for k in ("ans", "d1", "d2", "d3")] if "d1" in values else []
    random.shuffle(choices)
    tex = {name: sp.latex(e) for name, e in shown.items()}
    return build.__name__ + ".j2", {**given, **values, "tex": tex, "choices": choices}


def render(version, solution):
    base, item = ("base.md", "1.") if mode == "md" else ("base.tex", r"\item")
    return "\n".join(
        env.get_template(name).render(data, base=base, item=item, number=i, solution=solution)
        for i, (name, data) in enumerate(version, 1)
    )


def latex(name, body, compile=True):
    (out / f"{name}.tex").write_text(HEAD + body + "\n\\end{document}\n")
    if compile:
        subprocess.run(
            ["pdflatex", "-interaction=batchmode", "-halt-on-error", name],
            cwd=out,
            check=True,
            stdout=subprocess.DEVNULL,
        )


random.seed(1)
pages = []
for v in range(1, n + 1):
    version = [instance(*q) for q in QUESTIONS]
    for kind in ("solution",) if mode == "solpdf" else ("exam", "solution"):
        text = render(version, kind == "solution")
        if mode == "md":
            (out / f"{kind}{v}.md").write_text(text)
        elif mode in ("pdf", "solpdf"):
            latex(f"{kind}{v}", text)
        else:
            pages.append(text)
if pages:
    latex("all", "\n\\clearpage\n".join(pages), compile=mode == "onepdf")
