"""HTML for a platform: LaTeX for its MathJax, PNG figures, and no style sheet."""

import re
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from html import escape

from exgen import document as d
from exgen.drawing import Drawing
from exgen.render.html import HtmlWriter, printable
from exgen.render.latex_maths import to_github
from exgen.words import Words

# MathJax would take these for the start of maths, unless each has an element to itself.
_OPENS_MATHS = r"[\\$]|@(?=@)"
_OPENS_LINK = r":(?=//)|(?<=www)\."  # which Moodle would turn into a link, an image or a player
_SET_APART = re.compile(f"{_OPENS_MATHS}|{_OPENS_LINK}", re.IGNORECASE)
_IMAGE = re.compile(r'<img src="[^"]*/(figure-[0-9a-f]+\.png)"')
# In characters of LaTeX: sides that surely fit on a line together, and a side that is worth measuring.
_SHORT, _LONG = 45, 150


@lru_cache(maxsize=4096)
def _text(text: str) -> str:
    return _SET_APART.sub(r"<span>\g<0></span>", escape(printable(text), quote=False))


def _maths(tex: str, style: str = "") -> str:
    tex = to_github(tex)
    # MathJax 2 does not load this extension by itself.
    needs = r"\require{cancel}" if r"\cancel" in tex else ""
    return rf"\({needs}{style}{escape(tex, quote=False)}\)"


class PlatformWriter(HtmlWriter):
    width = 36

    def __init__(self, words: Words, folder: str, decimal_comma: bool) -> None:
        super().__init__(words, decimal_comma=decimal_comma)
        self.folder = folder
        self.images: dict[str, bytes] = {}
        self._names: dict[Drawing, str] = {}
        # Most of a solution is the same in every version.
        cache = lru_cache(maxsize=2048)
        self._maths = cache(lambda tex: _maths(self.localised(tex)))
        self._text = cache(self._spans)
        self._piece = cache(lambda tex: self.side(self.localised(tex)))
        self._by_type[d.Paragraph] = cache(self._by_type[d.Paragraph])
        self._by_type[d.Equation] = cache(self.equation)

    def images_in(self, markup: str) -> list[str]:
        return list(dict.fromkeys(_IMAGE.findall(markup))) if self.images else []

    def escape(self, text: str) -> str:
        return _text(text)

    def text(self, text: d.Text | str) -> str:
        return _text(text) if isinstance(text, str) else self._text(text)

    def _spans(self, text: d.Text) -> str:
        maths = self._maths
        return "".join(
            [
                _text(span)
                if isinstance(span, str)
                else maths(span.tex)
                if isinstance(span, d.Math)
                else self.styled(span)
                for span in text
            ]
        )

    def maths(self, tex: str) -> str:
        return self._maths(tex)

    def inline(self, tex: str) -> str:
        return _maths(tex)

    def equation(self, equation: d.Equation) -> str:
        """In inline pieces, which wrap in a narrow feedback box where a display would be cut off."""
        pieces = [equation.left]
        for relation, side in equation.chain:
            if len(pieces[-1]) + len(side) < _SHORT:
                pieces[-1] += f" {relation} {side}"
            else:
                pieces.append(f"{relation} {side}")
        note = [self.aside(self.text(equation.note))] if equation.note else []
        return self.line([*map(self._piece, pieces), *note])

    def side(self, tex: str) -> str:
        if len(tex) < _LONG or not self.tight(tex):
            return _maths(tex, r"\displaystyle ")
        return " ".join([_maths(piece, r"\displaystyle ") for piece in self.pieces(tex)])

    def line(self, sides: Sequence[str]) -> str:
        return f'<p style="margin-left:2em;line-height:2.2">{" ".join(sides)}</p>'

    def aside(self, markup: str) -> str:
        return f"\u2003<small>{markup}</small>"

    def item(self, label: str, lead: str, rest: str) -> str:
        return f"<p><strong>{label}</strong> {lead}</p>{rest}"

    def boxed(self, markup: str) -> str:
        return f'<div style="border-left:3px solid #999;padding-left:0.8em">{markup}</div>'

    def heading(self, level: int, markup: str) -> str:
        return f"<p><strong>{markup}</strong></p>"  # the platform's page has the headings

    def cell_style(self, side: str) -> str:
        return f'style="text-align:{side};padding:0.2em 0.6em;border-bottom:1px solid #ccc"'

    def scrolling(self, markup: str) -> str:
        return f'<div style="overflow-x:auto">{markup}</div>'

    def caption(self, figure: d.Figure) -> str:
        return self.text(figure.caption)

    def illustration(self, image: str, caption: str) -> str:
        return self.scrolling(image) + (self.small(caption) if caption else "")

    def source(self, shapes: Drawing) -> str:
        if shapes not in self._names:
            from exgen.render.pdf import to_png
            from exgen.render.typst import drawing

            image = to_png(drawing(shapes, self.localised))
            # Named by content, so that importing another exam replaces none of this one's figures.
            self._names[shapes] = name = f"figure-{sha256(image).hexdigest()[:16]}.png"
            self.images[name] = image
        return f'src="{self.folder}/{self._names[shapes]}"'
