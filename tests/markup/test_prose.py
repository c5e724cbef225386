import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exgen.document import Bullets, Equation, Heading, Math, Paragraph, Styled, Table
from exgen.errors import ExgenError
from exgen.markup.prose import parse_prose, parse_text


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "from $5 to $ ten",
        "<b>bold</b> &amp; <script>",
        "[a](b) ![c](d) <http://e>",
        "hw_1 & 50% of y_hat",
        "2 * 3 * 4",
        "\ue000 and \ue7ff",
    ],
)
def test_text_stays_text(text):
    assert parse_text(text) == (text,)
    assert parse_prose(text) == (Paragraph((text,)),)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("a *b* **c**", ("a ", Styled("emphasis", ("b",)), " ", Styled("strong", ("c",)))),
        ("`$x$`", (Styled("code", ("$x$",)),)),
        ("$a*b*c$", (Math("a*b*c"),)),
        (r"3$\times$", ("3", Math(r"\times"))),
        (r"\$x\$", ("$x$",)),
        ("$x^\ue000$\nnext", (Math("x^\ue000"), " next")),
        ("- 1", ("- 1",)),
    ],
)
def test_inline_markup(source, text):
    assert parse_text(source) == text


def test_blocks():
    source = "## Top\nLet\n$$\na\n- b\n$$\nhold.\n\n1. x\n2. y\n\n| p | q |\n|---|--:|\n| $|x|$ | 2 |\n"
    assert parse_prose(source) == (
        Heading(("Top",), 1),
        Paragraph(("Let",)),
        Equation("a - b"),
        Paragraph(("hold.",)),
        Bullets((("x",), ("y",)), numbered=True),
        Table((("p",), ("q",)), (((Math(r"\vert x\vert"),), ("2",)),), "lr"),
    )


def test_a_number_that_starts_a_line_is_kept():
    assert parse_prose("300. That many.") == (Paragraph(("300. That many.",)),)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (r"$\alpah$", "Did you mean"),
        (r"$$\alpah$$", "Did you mean"),
        ("$\theta$", "single quotes"),
        ("$$a\nabla$$", "single quotes"),
        ("$\frac12$", "single quotes"),
        (r"$ \alpha $", "outside maths"),
        (r"\(x\)", "outside maths"),
        ("- a\n  - b", "list item"),
        ("| a |\n|---|\n| 1 | 2 |", "more cells"),
        ("*" * 3000 + "a" + "*" * 3000, "nested"),
        ("a" * 50_001, "characters long"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(source, message):
    with pytest.raises(ExgenError, match=message):
        parse_prose(source)


@given(st.text("ab1 \n$*_`|-#.\\{}^"))
def test_any_text_is_read_or_explained(source):
    try:
        assert "ab" not in source or "b" in repr(parse_prose(source))
    except ExgenError as error:
        assert error.remedy


def test_plain_text_needs_no_markdown_parser():
    code = "import sys, exgen.markup.prose as p; p.parse_prose('One.'); print('markdown_it' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
