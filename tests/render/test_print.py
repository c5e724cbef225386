"""PDF and LaTeX, read back from the printed page."""

import re
import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from exgen import document as d
from exgen.errors import ExgenError
from exgen.markup.maths import check_maths
from exgen.render import render
from exgen.render.pdf import can_print
from tests.render.sample_pages import FIGURE, PAGE, WIDE, chain, every_command, t

HOSTILE = (
    "hw_1 & 50%",
    r"#f(1) @a <b> $x$ \relax {a} [b] ~ ^ `c` *d* // e",
    'O\'Brien "Jo" -- x << y',
    "1. = + - / a: b",
)


def squeezed(text):
    return re.sub(r"\s", "", text)


def test_the_page_reads_in_order(typeset):
    order = ["Losses", "Definitions", "Example A: One step", "(a)", "B. Down", "Forecast.", "Solution (a)"]
    order += ["1. Logit.", "Why this step?", "Answer.", "Accept", "Verify.", "Common mistake (a)."]
    text = squeezed(typeset(PAGE, "-layout"))
    assert re.search(".*".join(re.escape(squeezed(words)) for words in order), text)
    assert "points" not in text


def test_every_command_prints(typeset):
    uses = list(every_command())
    for tex in uses:
        check_maths(tex)
    text = typeset(d.Page("All", (*map(d.Equation, uses), d.Paragraph(("The end",)))))
    assert "The end" in text and "U+" not in text


def test_text_stays_text(typeset):
    for_each = [
        (d.Paragraph((text,)), d.Heading((text,)), d.Bullets(((text,),)), d.Table(((text,),), (((text,),),)))
        for text in HOSTILE
    ]
    steps = d.Working(tuple(d.Step(text, (d.Equation("x", note=(text,)),)) for text in HOSTILE))
    text = squeezed(typeset(d.Page(HOSTILE[0], (*sum(for_each, ()), steps)), "-raw"))
    assert [text.count(squeezed(each)) for each in HOSTILE] == [8, 7, 7, 7]


def test_typed_unicode_prints(typeset):
    text = typeset(d.Page("Zoë", (d.Paragraph(("ŷ σ °C² ½ − ≈ 1\u202f000 Łukasz Nguyễn Ștefan x̄ → ✓",)),)))
    assert "U+" not in text
    assert all(char in text for char in "ëσ½−≈Ł→")


def test_nothing_runs_off_the_page(typeset):
    edges = [float(edge) for edge in re.findall(r'xMax="([\d.]+)"', typeset(WIDE, "-bbox"))]
    assert 500 < max(edges) <= 595.3 - 68 + 1  # A4 less a margin of 24 mm


def test_a_long_table_loses_no_row(typeset):
    rows = tuple((t(f"row{i}x"),) * 14 for i in range(120))
    text = typeset(
        d.Page("T", (d.Table((t("h"),) * 14, rows), d.Table((t("h"),), tuple(r[:1] for r in rows))))
    )
    assert {text.count(f"row{i}x") for i in range(120)} == {15}


def test_no_title_is_stranded(typeset):
    bodies = ((chain("x", "1"),), (d.Bullets((t("item"),)),), (d.Table((t("h"),), ((t("cell"),),)),))
    body = []
    for i in range(90):
        body += [d.Paragraph(("filler",))] * (i % 4) + [d.Heading(("Title",))] * (i % 2)
        body.append(d.Working((d.Step("Title", bodies[i % 3]),)))
    pages = typeset(d.Page("T", tuple(body)), "-layout").split("\f")[:-1]
    assert len(pages) > 8
    assert not [page for page in pages if "Title" in page.split()[-2]]


def test_decimal_commas(typeset):
    page = d.Page(
        "T", (d.Equation(r"(4.4, 0) + \begin{bmatrix}1.5 & 2.25\end{bmatrix}"),), decimal_comma=True
    )
    text = typeset(page, "-raw")
    assert "(4,4;0)" in squeezed(text) and "1,5" in text and "2,25" in text


def test_a_figure_has_its_labels_and_caption(typeset):
    text = typeset(d.Page("T", (FIGURE,)))
    assert "0.75" in text and "Figure 1. The loss" in text


def test_the_pdf_is_tagged_undated_and_repeatable(tmp_path, program):
    (pdf,) = render(PAGE, "pdf").values()
    assert pdf == render(PAGE, "pdf")["page.pdf"]
    (tmp_path / "a.pdf").write_bytes(pdf)
    info = subprocess.check_output([program("pdfinfo"), tmp_path / "a.pdf"], text=True)
    assert re.search(r"Tagged: +yes", info) and "Date" not in info
    assert b"z equals w x plus b equals 1.5" in pdf


def test_a_character_without_a_font_is_refused():
    assert can_print("Zoë σ Иван") and not can_print("a\u0378")
    with pytest.raises(ExgenError, match=r"U\+0378"):
        render(d.Page("a\u0378", ()), "pdf")


def test_pdflatex_shows_other_scripts_by_number():
    assert rb"\codepoint{4E2D}" in render(d.Page("中", ()), "tex")["page.tex"]


_ATOMS = [
    *"ab1()[],;.|'-+=</!:*@~",
    "2.5",
    r"\,",
    r"\sum",
    r"\ln",
    r"\text{a 1}",
    r"\{",
    "{}",
    "°",
    r"\bigl(",
]
_ATOMS += [r"\limits", r"\displaystyle", r"\hspace{1em}", r"\prime", r"\%", r"\not="]
_FORMS = ["P Q", "P^{Q}", "P_{Q}", "{P}Q", r"\frac{P}{Q}", r"\sqrt[P]{Q}", r"\left(P\right.Q", r"\hat{P}Q"]
_FORMS += [r"\mathbf{P}Q", r"\boxed{P}Q", r"\operatorname{P}Q", r"\overset{P}{Q}", r"\underbrace{P}Q"]
_FORMS += [rf"\begin{{{name}}}P&Q\\ Q\end{{{name}}}" for name in ("bmatrix", "cases", "aligned")]
_FORMS += [r"\cancel{P}Q", r"\xrightarrow{P}Q", r"\phantom{P}Q", r"\mathrm{P}Q"]
MATHS = st.recursive(
    st.sampled_from(_ATOMS).map("{} ".format),
    lambda inner: st.builds(
        lambda form, p, q: form.replace("P", p).replace("Q", q), st.sampled_from(_FORMS), inner, inner
    ),
    max_leaves=8,
)


def accepted(tex):
    try:
        check_maths(tex)
    except ExgenError:
        return False
    return True


@settings(max_examples=4, suppress_health_check=list(HealthCheck))
@given(formulas=st.lists(MATHS.filter(accepted), min_size=60, max_size=60))
def test_whatever_is_accepted_prints(typeset, formulas):
    assert "The end" in typeset(d.Page("T", (*map(d.Equation, formulas), d.Paragraph(("The end",)))))
