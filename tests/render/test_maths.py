import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exgen.markup.numbers import with_decimal_comma
from exgen.render.breaking import break_chain, break_side
from exgen.render.latex_maths import to_pdflatex
from exgen.render.speech import to_speech
from exgen.render.typst_maths import to_typst


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("(4.4, 0)", "(4{,}4; 0)"),
        (r"W_{1,2}\,\text{v1.2, a} \hspace{1.5em}", r"W_{1,2}\,\text{v1.2, a} \hspace{1.5em}"),
        (r"0.5, & x > 0", r"0{,}5, & x > 0"),
        ("x = 1.5,", "x = 1{,}5,"),
    ],
)
def test_decimal_comma(tex, expected):
    assert with_decimal_comma(tex) == expected


@pytest.mark.parametrize(
    ("tex", "words"),
    [
        (r"\frac{\partial L}{\partial \hat{y}}", "(partial L) over (partial y hat)"),
        (r"(-3)^2 \approx 9.0", "( minus 3 ) squared is approximately 9.0"),
        (r"\begin{bmatrix}1 & 2\\3 & 4\end{bmatrix}", "matrix with rows 1, 2; 3, 4; end of matrix"),
        (r"\phantom{42} 7", "blank 7"),
    ],
)
def test_speech(tex, words):
    assert to_speech(tex) == words


@pytest.mark.parametrize(
    ("tex", "expected"), [("x^23", "x^{2}3"), (r"\frac 12 5", r"\frac{1}{2}5"), (r"\log_2 8", r"\log_{2}8")]
)
def test_digits_are_read_as_tex_reads_them(tex, expected):
    assert to_pdflatex(tex) == expected


@given(st.lists(st.integers(100, 999).map("{}.5".format), min_size=6, max_size=6))
def test_numbers_keep_their_places(numbers):
    tex = r"\overset{%s}{%s} \sqrt[%s]{%s} \text{ %s} x^{%s}" % tuple(numbers)  # noqa: UP031
    for convert in (to_typst, to_pdflatex, to_speech):
        assert re.findall(r"\d+\.5", convert(tex)) == numbers


def test_a_chain_aligns_on_its_relations():
    assert break_chain("z", [("=", "a + b"), (r"\approx", "2")], 6) == [("z", "= a + b"), ("", r"\approx 2")]
    chain = [("=", "a + b + c + d"), ("=", "1 + 2"), (r"\approx", "3")]
    assert break_chain("z", chain, 11) == [("z", "= a + b + c + d"), ("", r"= 1 + 2 \approx 3")]


def value(tex):
    python = re.sub(r"\\(?:left|right|Bigl|Bigr)|\{\}", "", tex).replace(r"\cdot", "*")
    python = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", python)
    return eval(python.replace(")(", ")*("))


@given(
    st.lists(st.integers(-999, 999), min_size=20, max_size=40),
    st.sampled_from(["S", r"2 \cdot \left(S\right) - 1", "5 - (S)", r"1 - \frac{S}{4}"]),
)
def test_a_broken_side_keeps_its_value(numbers, form):
    tex = form.replace("S", " - ".join(rf"({number}) \cdot 2" for number in numbers))
    lines = break_side(tex, 20)
    assert len(lines) > 2 and max(map(len, lines)) < 90
    assert value(" ".join(lines)) == value(tex)
