import re
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exgen
from exgen import document as d
from exgen.render import render
from exgen.render.mathml import to_mathml
from tests.export.samples import HOSTILE
from tests.oracles.browser import LAPTOP, PHONE, chromium, opened, overflows, violations
from tests.oracles.platforms import Markup
from tests.render.sample_pages import FIGURE, PAGE, WIDE, every_command

CHILDREN = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2) | {
    "msubsup": 3,
    "munderover": 3,
}


def tree(tex):
    return ElementTree.fromstring(f"<math>{to_mathml(tex)}</math>")


def outline(element):
    """msubsup(x 1 2) for x_1^2."""
    if not len(element):
        return (element.text or "").strip("\u2061")
    inside = " ".join(filter(None, map(outline, element)))
    return inside if element.tag in ("math", "mrow", "mtd") else f"{element.tag}({inside})"


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"W^{(1)}_{23} - 4.5", "msubsup(W 23 ( 1 )) − 4.5"),
        (r"\overset{1}{2} \sqrt[3]{4} \frac12 x^23", "mover(2 1) mroot(4 3) mfrac(1 2) msup(x 2) 3"),
        (r"\sum_{i=1}^{n} \max_k \log_2 8", "munderover(∑ i = 1 n) munder(max k) msub(log 2) 8"),
        (r"\mathbf{W} \boldsymbol{\delta} \mathbb{R} \mathcal{L} \mathrm{ReLU}", "𝐖 𝜹 ℝ ℒ ReLU"),
        (r"\begin{bmatrix} 1 & -2 \\ 3 & 4{,}5 \end{bmatrix}", "[ mtable(mtr(1 − 2) mtr(3 4,5)) ]"),
        (r"\begin{aligned} a &= 1 \\ &= 2 \end{aligned}", "mtable(mtr(a = 1) mtr(= 2))"),
        (r"0 < z \text{<b>\&\{7\}} \{\hat{y}\}", "0 < z <b>&{7} { mover(y ˆ) }"),
        (r"\cancel{0 \cdot \ln 0}", "menclose(0 ⋅ ln 0)"),
    ],
)
def test_mathml_says_what_the_latex_does(tex, expected):
    assert outline(tree(tex)) == expected


def test_only_a_sign_is_a_prefix():
    signs = [mo.get("form") for mo in tree("-1 - (-2) = |-3| - 4").iter("mo") if mo.text == "−"]
    assert signs == ["prefix", None, "prefix", "prefix", None]


def test_every_command_gives_well_formed_mathml():
    for tex in every_command():
        math = tree(tex)
        assert all(len(element) == CHILDREN.get(element.tag, len(element)) for element in math.iter()), tex
        assert "\\" not in "".join(math.itertext()), tex


def html(page):
    return render(page, "html")["page.html"]


@given(st.lists(st.integers(-(10**6), 10**6), min_size=1, max_size=30))
def test_a_long_line_keeps_every_number_in_order(values):
    side = " + ".join(f"({value})^2" for value in values)
    source = html(d.Page("T", (d.Equation("L", (("=", rf"\left({side}\right)"),)),))).decode()
    shown = re.sub("<[^>]*>", "", source.partition("</h1>")[2]).strip().replace("−", "-")
    assert shown == f"L=({side})".replace(" ", "").replace("^", "")


@given(st.just(HOSTILE) | st.text("<>&\"'/ab ", min_size=1))
def test_text_stays_text(text):
    body = (
        d.Paragraph((text,)),
        d.Note("N", (d.Styled("code", (text,)),)),
        d.Table(((text,),), (((text,),),)),
    )
    main = Markup(re.search("<main>.*</main>", html(d.Page(text, body)).decode(), re.DOTALL)[0])
    assert main.text.count(text) >= 5 and not main.tags & {"script", "a", "b"}


@pytest.fixture(scope="module")
def browser(program):
    with chromium(program) as browser:
        yield browser


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "dark"), (LAPTOP, "light")])
def test_a_page_is_accessible_and_fits(browser, tmp_path, viewport, scheme):
    content = html(d.Page("Everything", (*PAGE.body, FIGURE, *WIDE.body)))
    with opened(browser, tmp_path / "page.html", content, viewport, color_scheme=scheme) as page:
        assert not violations(page) and not overflows(page)
        assert page.evaluate("document.images[0].naturalWidth")


def test_a_topic_page_fits_a_phone_and_prints(browser, tmp_path, program):
    ((name, content),) = exgen.examples("losses").files("html").items()
    with opened(browser, tmp_path / name, content, PHONE) as page:
        assert not overflows(page)
        printed = subprocess.check_output(
            [program("pdftotext"), "-", "-"], input=page.pdf(format="A4")
        ).decode()
    assert printed.count("Answer.") == content.count(b'class="answer"') > 10
