"""The practice page. Each variant and figure is packed apart, so a phone unpacks only what it shows."""

import zlib
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

import msgspec

from exgen.document import Figure
from exgen.drawing import Drawing
from exgen.export.groups import checked
from exgen.export.model import Pool
from exgen.practice.variant import variant_html
from exgen.render.html import HtmlWriter
from exgen.render.layouts import fill
from exgen.words import Words, load_words


class _Writer(HtmlWriter):
    def __init__(self, words: Words, decimal_comma: bool) -> None:
        super().__init__(words, decimal_comma=decimal_comma)
        self.drawings: dict[Drawing, int] = {}

    def source(self, shapes: Drawing) -> str:
        return f'data-figure="{self.drawings.setdefault(shapes, len(self.drawings))}"'

    def caption(self, figure: Figure) -> str:
        return self.text(figure.caption)  # with no number, since figures come and go

    def heading(self, level: int, markup: str) -> str:
        return super().heading(2, markup)  # under its question's


def page(title: str, pools: Sequence[Pool], decimal_comma: bool, layouts: Path | None) -> bytes:
    w = _Writer(load_words(layouts), decimal_comma)
    questions = []
    for number, (_, variants) in enumerate(checked(pools), 1):
        packed = (_packed(variant_html(w, posed, f"q{number}").encode()) for posed in variants)
        questions.append(list(dict.fromkeys(packed)))
    data = {
        "questions": questions,
        "figures": [_packed(w.svg(shapes)) for shapes in w.drawings],
        "comma": decimal_comma,
        "words": {
            **{
                key: w.word(key)
                for key in ("correct", "incorrect", "entries_right", "numbers_count", "pick_first")
            },
            "unreadable": w.sentence("unreadable", example="-0,25" if decimal_comma else "-0.25"),
        },
    }
    # Only base64 and escaped text, so nothing in it can close the script element.
    context = {"w": w, "title": title, "pools": pools, "data": msgspec.json.encode(data).decode()}
    return fill("practice.html.j2", context, layouts).encode()


def _packed(content: bytes) -> str:
    return b64encode(zlib.compress(content)).decode()
