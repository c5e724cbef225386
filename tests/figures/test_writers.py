"""Both writers, and the label sizes, checked against the typesetters themselves."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
import typst

from exgen.drawing import Drawing, Label
from exgen.figures.measure import measure
from exgen.figures.tikz import to_tikz
from exgen.figures.typst import to_typst
from exgen.render.typst_maths import inline
from tests.figures.cases import GALLERY
from tests.oracles.drawings import of

DRAWINGS = [draw() for draw in GALLERY.values()]
LABELS = sorted(
    {(label.tex, label.size) for drawing in DRAWINGS for label in of(Label, drawing)}
    | {
        (tex, size)
        for size in (8, 9)
        for tex in [
            r"W^{(1)} = W^\top \delta \odot \sigma'(z)",
            r"w_{\text{new}} = w - \eta \frac{\partial L}{\partial w}",
            r"\sqrt{\hat{v}_t} + \epsilon",
            r"\frac{1}{1 + e^{-z}}",
            r"\max(0, 1 - m)",
            r"\mathbf{W}\mathbf{x}",
            r"\left(\frac{a}{b}\right)^2",
            r"\begin{bmatrix} 0.5 & -1 \\ 2 & -0.25 \end{bmatrix}",
            r"\text{Mean WWW (50\%)}",
            "-0{,}25",
            "M",
            "fff",
        ]
    }
)


def latex(program, folder, body):
    preamble = r"\documentclass{article}\usepackage{amsmath,tikz}\parindent0pt\pagestyle{empty}"
    (folder / "a.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def assert_estimates(real):
    wrong = [
        (tex, size, estimate, width, height)
        for (tex, size), (width, height) in zip(LABELS, real, strict=True)
        if not (width - 0.5 <= (estimate := measure(tex, size)).width <= 1.4 * width + 3)
        or estimate.height < height - 0.5
    ]
    assert not wrong


def test_estimates_hold_what_typst_sets(tmp_path):
    sizes = ", ".join(f"measure(text({size}pt, {inline(tex)}))" for tex, size in LABELS)
    (tmp_path / "a.typ").write_text(
        '#set text(top-edge: "bounds", bottom-edge: "bounds")\n'
        f"#context [#metadata(({sizes}).map(s => (s.width.pt(), s.height.pt()))) <sizes>]",
        encoding="utf-8",
    )
    assert_estimates(json.loads(typst.query(str(tmp_path / "a.typ"), "<sizes>", field="value", one=True)))


def test_estimates_hold_what_latex_sets(program, tmp_path):
    report = r"\typeout{size \the\wd0,\the\dimexpr\ht0+\dp0}"
    body = "\n".join(
        rf"\sbox0{{\fontsize{{{size}}}{{11}}\selectfont${tex}$}}{report}" for tex, size in LABELS
    )
    sizes = re.findall(r"size ([\d.]+)pt,([\d.]+)pt", latex(program, tmp_path, body))
    assert_estimates([(float(width), float(height)) for width, height in sizes])


def test_the_gallery_compiles_in_typst():
    source = "\n\n".join(to_typst(drawing, inline) for drawing in DRAWINGS)
    assert typst.compile(source.encode()).startswith(b"%PDF")


def test_the_gallery_compiles_in_latex(program, tmp_path):
    body = "\n\n".join(to_tikz(drawing, "${}$".format) for drawing in DRAWINGS)
    assert "Output written" in latex(program, tmp_path, body)


@pytest.mark.parametrize("writer", ["typst", "tikz"])
def test_labels_land_on_their_anchors(writer, program, tmp_path):
    labels = Label(20, 20, "111", 8, "left"), Label(120, 50, "222", 8), Label(220, 90, "333", 8, "right")
    drawing = Drawing(240, 100, labels)
    if writer == "typst":
        (tmp_path / "a.pdf").write_bytes(typst.compile(to_typst(drawing, inline).encode()))
    else:
        latex(program, tmp_path, to_tikz(drawing, "${}$".format))
    page = subprocess.check_output([program("pdftotext"), "-bbox", tmp_path / "a.pdf", "-"])
    words = {
        word.text: {key: float(value) for key, value in word.items()}
        for word in ElementTree.fromstring(page).findall(".//{*}word")
    }
    first, second, third = words["111"], words["222"], words["333"]
    assert (second["xMin"] + second["xMax"]) / 2 - first["xMin"] == pytest.approx(100, abs=1)
    assert third["xMax"] - first["xMin"] == pytest.approx(200, abs=1)
    assert third["yMax"] - first["yMax"] == pytest.approx(70, abs=1)
