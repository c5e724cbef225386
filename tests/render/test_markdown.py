"""Markdown, read back by pandoc."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

from exgen import document as d
from exgen.render import render, to_markdown
from tests.render.sample_pages import FIGURE, PAGE, WIDE, t


@pytest.fixture(params=[("md", "gfm"), ("jupyter", "markdown-smart")], ids=["md", "jupyter"])
def read(request, program):
    format, reader = request.param

    def convert(page, to):
        command = [program("pandoc"), "--from", reader, "--to", to, "--wrap=none"]
        return subprocess.check_output(command, input=to_markdown(page, format), encoding="utf-8")

    return convert


def test_text_stays_text(read):
    texts = [
        "hw_1 & 50% &amp;",
        r"$5 $x$ *a* _b_ `c` <b> [d](e) \f ~~g~~ ^h^ @i",
        "1. one",
        "- two",
        "# three",
        "---",
    ]
    plain = read(d.Page("T", tuple(d.Paragraph((text,)) for text in texts)), "plain")
    assert plain.strip().split("\n\n") == ["T", *texts]


def test_a_table_keeps_its_cells(read):
    table = d.Table((t("a"), t("b")), ((t("$|x|$"), ("p|q",)),))
    html = read(d.Page("T", (table,)), "html")
    assert html.count("<td") == 2 and "p|q" in html


def test_pandoc_finds_all_the_maths(program):
    page = d.Page("T", (d.Paragraph((d.Math("a"), d.Math("b"), "5", d.Math(r"c\ "))), *PAGE.body, *WIDE.body))
    command = [program("pandoc"), "--from", "markdown", "--to", "json"]
    tree = subprocess.check_output(command, input=to_markdown(page, "jupyter"), encoding="utf-8")
    assert "$" not in tree and "RawBlock" not in tree
    assert sum(node["t"] == "Math" for node in json.loads(tree)["blocks"][1]["c"]) == 3


@pytest.mark.parametrize(
    ("tex", "written"),
    [
        ("0 < z > 1", r"0 \lt z \gt 1"),
        (r"\operatorname*{top}", r"\mathop{\mathrm{top}}"),
        (r"\text{50\% of}", r"\text{50}\%\text{ of}"),
        ("σ(ŷ)", r"\sigma(\hat{y})"),
    ],
)
def test_maths_for_github(tex, written):
    assert to_markdown(d.Page("T", (d.Paragraph((d.Math(tex),)),))) == f"# T\n\n$`{written}`$\n"


def test_figures_as_files_inline_or_words():
    page = d.Page("T", (FIGURE,))
    files = render(page, "md", stem="my page")
    assert list(files) == ["my page.md", "my page-figure-1.svg"]
    assert b"![A rising line](my%20page-figure-1.svg)" in files["my page.md"]
    assert ElementTree.fromstring(files["my page-figure-1.svg"]).tag.endswith("svg")
    assert "](data:image/svg+xml;base64," in to_markdown(page, "jupyter", "inline")
    assert "A rising line" in to_markdown(page) and "![" not in to_markdown(page)
