"""Under a pseudo-translation of the words file, the only English left on a page is the author's."""

import base64
import html
import io
import json
import re
import zipfile
import zlib
from pathlib import Path

import pytest

import exgen
from exgen.errors import ExgenError
from tests.words.pseudo import write_translation

TEMPLATES = Path(__file__).parents[2] / "templates"
FORMS = ("open", "choice", "error", "gaps", "true-false", "select-all")
# With no prose, so that no word of exgen's can pass for the author's.
NEURON = """
title = "Q"
diagram = "graph"
given = { w = { from = 0.2, to = 1.9, step = 0.1 }, x = { from = 2, to = 9 }, y = 0.5, eta = 0.1 }
model = { z = "w*x", a = "z if z > 0 and x > 1 else z/2", L = "ln(1 + (a - y)^2) + w^2", v = "w - eta*grad(L, w)" }
ask = [{ find = "L", figures = 3 }, { find = "grad(L, w)" }, { find = "v", decimals = 3 }]
plot = [{ x = "w", curves = ["L", "z"], from = 0, to = 2 }]
"""
LAYER = """
title = "Q"
given = { W = { from = -2, to = 2, shape = [2, 2] }, x = { from = 1, to = 3, shape = [2] } }
model = { z = "W @ x", p = "softmax(z)", L = "-ln(p[1])" }
ask = [{ find = "p" }, { find = "grad(L, W)" }]
"""
BANK = ["logistic-step", "conv-by-hand", "momentum-steps", "saturated-sigmoid"]


@pytest.fixture(scope="module")
def layouts(tmp_path_factory):
    return write_translation(tmp_path_factory.mktemp("layouts"))


def english(text, *sources):
    """The plain words that the author's files do not have. Of maths, only its `\\text` counts."""

    def text_in(maths):
        return " ".join(["", *re.findall(r"\\text\{([^{}]*)\}", maths[0]), ""])

    def plain_words(text):
        return set(re.findall(r"\b[a-z]{2,}\b", text.lower()))

    prose = re.sub(r"(?s)```math.*?```|\$`.*?`\$|\\\(.*?\\\)|\\\[.*?\\\]|\]\([^()]*\.svg\)", text_in, text)
    prose = re.sub(r"\b[0-9A-Z]{4}-[0-9A-Z]{4}\b|</?sub>", "", prose)  # a paper's code, and small print
    return plain_words(prose) - plain_words(" ".join(sources).replace("_", " "))


def without_tags(markup):
    return html.unescape(re.sub(r"(?s)<(style|script|math)\b.*?</\1>|<[^>]*>", " ", markup))


def source_of(question):
    return next(TEMPLATES.glob(f"**/{question}.toml")).read_text(encoding="utf-8")


def pages(question, layouts):
    """Each form and kind of answer that the question can take, with its variant's data."""
    for form, answer in [
        *((form, None) for form in FORMS),
        ("open", "exact"),
        ("open", "formula"),
        ("choice", "formula"),
    ]:
        try:
            original = exgen.solve(question, form=form, answer=answer, count=2)
        except ExgenError:
            continue
        yield original, exgen.solve(question, form=form, answer=answer, count=2, layouts=layouts)


def marking(result):
    """What the words must not change."""
    kept = ("value", "accept", "correct", "gaps", "error")
    return [
        [{key: a.get(key) for key in kept if a["find"] or key != "value"} for a in v["answers"]]
        for v in result.variants
    ]


@pytest.mark.parametrize("question", [NEURON, LAYER, *BANK], ids=["neuron", "layer", *BANK])
def test_a_question_in_every_form(question, layouts, tmp_path):
    if question in BANK:
        source = source_of(question)
    else:
        source, question = question, tmp_path / "q.toml"
        question.write_text(source)
    pairs = list(pages(question, layouts))
    assert len(pairs) >= 4
    for original, translation in pairs:
        assert len(english(original.text(), source)) > 5
        assert not english(translation.text(), source)
        assert marking(translation) == marking(original)


def test_a_topic_page(layouts):
    topic = source_of("activations")
    questions = set(re.findall(r'"([a-z-]+)[:"]', " ".join(re.findall(r"(?s)examples = \[.*?\]", topic))))
    text = exgen.examples("activations", layouts=layouts).text()
    assert "Éxàm tràp" in text
    assert not english(text, topic, *map(source_of, questions))


def test_an_exam_with_its_exports(layouts, tmp_path):
    (tmp_path / "n.toml").write_text(NEURON)
    (tmp_path / "l.toml").write_text(LAYER)
    entries = [f'[[question]]\nuse = "n.toml"\nform = "{form}"\n' for form in FORMS]
    exam = tmp_path / "e.toml"
    exam.write_text('seed = 1\nduration = 50\n[[question]]\nuse = "l.toml"\n' + "".join(entries))
    out, formats = tmp_path / "out", ["md", "html", "moodle", "canvas", "practice"]
    exgen.build(exam, versions=2, formats=formats, out=out, layouts=layouts, workers=2)
    texts = {path.name: path.read_text(encoding="utf-8") for path in out.glob("staff/*.md")}
    texts |= {str(path): path.read_text(encoding="utf-8") for path in out.glob("st*/**/version*.md")}
    texts |= {str(path): without_tags(path.read_text(encoding="utf-8")) for path in out.glob("st*/**/*.html")}
    texts |= dict(exported_texts(out / "staff"))
    assert {"moodle", "canvas", "practice"} < texts.keys()
    assert not {name: left for name, text in texts.items() if (left := english(text, NEURON, LAYER))}


def exported_texts(staff):
    """What a student reads in each export."""
    (moodle,) = staff.glob("*moodle*.xml")
    fields = re.findall(
        r"(?s)<(?:questiontext|\w*feedback)[^>]*>\s*<text>(.*?)</text>", moodle.read_text("utf-8")
    )
    yield "moodle", re.sub(r"\{\d+:[A-Z_]+:", "", without_tags(html.unescape(" ".join(fields))))
    (canvas,) = staff.glob("*canvas*.zip")
    with zipfile.ZipFile(io.BytesIO(canvas.read_bytes())) as archive:
        xml = " ".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml"))
    yield (
        "canvas",
        without_tags(html.unescape(" ".join(re.findall(r"(?s)<mattext[^>]*>(.*?)</mattext>", xml)))),
    )
    data = json.loads(
        re.search(r'id="data"[^>]*>(.*?)</script>', (staff / "practice.html").read_text("utf-8"))[1]
    )
    packed = (variant for question in data["questions"] for variant in question)
    yield (
        "practice",
        without_tags(" ".join(zlib.decompress(base64.b64decode(one)).decode() for one in packed)),
    )
