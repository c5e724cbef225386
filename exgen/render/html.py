"""HTML in one file, with MathML. The markup reads well without its style sheet, which is page.css."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from exgen import document as d
from exgen.drawing import Drawing
from exgen.markup.maths import MathRow, parse_maths
from exgen.render.breaking import ChainRows, break_side
from exgen.render.latex_maths import to_source
from exgen.render.mathml import to_mathml
from exgen.render.writer import TRUSTED, Writer, alignment, displayed, stopped

# Neither HTML nor XML can hold these.
_ILLEGAL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_CLINGING = re.compile(r"[.,;:?!)]{1,3}|\u00a0\S{1,12}(?!\S)")
_APART = (r"\quad", r"\qquad")
_TAGS = {"emphasis": "em", "strong": "strong", "code": "code"}
_SIDES = {"l": "left", "c": "center", "r": "right"}
_PIXELS_PER_POINT = 1.6


def printable(text: str) -> str:
    return _ILLEGAL.sub(" ", text)


@lru_cache(maxsize=4096)
def _escape(text: str) -> str:
    return escape(printable(text))


@lru_cache(maxsize=4096)
def _pieces(tex: str, width: float) -> tuple[str, ...]:
    """Formulas that stand side by side are parted before any of them is broken."""
    formulas: list[MathRow] = [()]
    for node in parse_maths(tex):
        if formulas[-1] and formulas[-1][-1].name in _APART and node.name not in ("^", "_", "'", *_APART):
            formulas.append(())
        formulas[-1] += (node,)
    return tuple(piece for row in formulas for piece in break_side(to_source(row), width))


class HtmlWriter(Writer):
    """Browsers can't break MathML, so a long formula is written as pieces that wrap like words."""

    layout_suffix = "html"
    file_suffix = ".html"
    width = 17  # what a phone has

    def escape(self, text: str) -> str:
        return _escape(text)

    def attribute(self, text: str) -> str:
        return _escape(text)

    def text(self, text: d.Text | str) -> str:
        if isinstance(text, str):
            return self.escape(text)
        out = ""
        for span in text:
            # A browser would break the line between maths and the comma or unit after it.
            if isinstance(span, str) and out.endswith("</math>") and (clinging := _CLINGING.match(span)):
                before, opening, maths = out.rpartition("<math>")
                out = f'{before}<span class="whole">{opening}{maths}{self.escape(clinging[0])}</span>'
                span = span[clinging.end() :]
            out += self.span(span)
        return out

    def styled(self, span: d.Styled) -> str:
        return f"<{_TAGS[span.style]}>{self.text(span.text)}</{_TAGS[span.style]}>"

    def inline(self, tex: str) -> str:
        return f"<math>{to_mathml(tex)}</math>"

    def large(self, tex: str) -> str:
        """A piece of a display."""
        markup = f'<math displaystyle="true">{to_mathml(tex)}</math>'
        return self.fit(markup) if self.tight(tex) else markup

    def fit(self, markup: str) -> str:
        # What scrolls must take the focus, or a keyboard could not scroll it.
        return f'<span class="wide" tabindex="0">{markup}</span>'

    def pieces(self, tex: str) -> Sequence[str]:
        return _pieces(tex, self.width * TRUSTED) if self.tight(tex) else (tex,)

    def equation(self, equation: d.Equation) -> str:
        sides = [equation.left, *[f"{{}} {relation} {side}" for relation, side in equation.chain]]
        shown = [self.side(self.localised(side)) for side in sides if side]
        if equation.note:
            shown.append(self.aside(self.text(equation.note)))
        return self.line(shown)

    def aside(self, markup: str) -> str:
        return f'<small class="aside">{markup}</small>'

    def side(self, tex: str) -> str:
        pieces = [self.large(piece) for piece in self.pieces(tex)]
        return pieces[0] if len(pieces) == 1 else f'<span class="side">{"".join(pieces)}</span>'

    def line(self, sides: Sequence[str]) -> str:
        return f'<div class="equation">{"".join(sides)}</div>\n'

    def display(self, rows: ChainRows) -> str:
        return "".join(self.line([self.side(" ".join(row))]) for row in rows)

    def paragraph(self, markup: str) -> str:
        return f"<p>{markup}</p>\n"

    def heading(self, level: int, markup: str) -> str:
        return f"<h{min(level + 1, 6)}>{markup}</h{min(level + 1, 6)}>\n"

    def label(self, text: str) -> str:
        return f'<p class="label"><strong>{self.escape(text)}</strong></p>\n'

    def small(self, markup: str) -> str:
        return f"<p><small>{markup}</small></p>\n"

    def item(self, label: str, lead: str, rest: str) -> str:
        return f'<div class="item"><p><strong class="mark">{label}</strong> {lead}</p>\n{rest}</div>\n'

    def options(self, options: list[tuple[str, str]]) -> str:
        items = "".join(f"<li><strong>{letter}.</strong> {markup}</li>" for letter, markup in options)
        return f'<ul class="options">{items}</ul>\n'

    def step(self, number: int, title: str, lead: str, rest: str) -> str:
        return self.item(f"{number}.", f"<strong>{title}</strong> {lead}", rest)

    def why(self, markup: str) -> str:
        return f'<p class="why"><em>{self.word("why")}</em> {markup}</p>\n'

    def run_in(self, label: str, markup: str) -> str:
        return f"<strong>{self.escape(stopped(label))}</strong> {markup}" if label else markup

    def answer(self, answer: d.Text, accept: d.Text = ()) -> str:
        shown = self.paragraph(self.run_in(self.words["answer"], self.text(answer)))
        return self.boxed(shown + (self.small(self.text(accept)) if accept else ""))

    def boxed(self, markup: str) -> str:
        return f'<div class="answer">{markup}</div>\n'

    def verify(self, text: d.Text) -> str:
        return self.paragraph(self.run_in(self.words["verify"], self.text(text) + "\u00a0✓"))

    def note(self, label: str, text: d.Text) -> str:
        return f'<p class="note">{self.run_in(label, self.text(text))}</p>\n'

    def bullets(self, bullets: d.Bullets) -> str:
        tag = "ol" if bullets.numbered else "ul"
        return f"<{tag}>{''.join(f'<li>{self.text(item)}</li>' for item in bullets.items)}</{tag}>\n"

    def table(self, table: d.Table) -> str:
        table = displayed(table) if self.in_step else table
        sides = [_SIDES[kind] for kind in alignment(table)]

        def row(cells: Sequence[d.Text], header: bool) -> str:
            pairs = zip(cells, sides, strict=False)
            return f"<tr>{''.join(self.cell(self.text(cell), side, header) for cell, side in pairs)}</tr>\n"

        head = f"<thead>{row(table.header, True)}</thead>" if table.header else ""
        body = "".join(row(cells, False) for cells in table.rows)
        return self.scrolling(f"<table>{head}<tbody>{body}</tbody></table>")

    def cell(self, markup: str, side: str, header: bool) -> str:
        if header and markup:
            return f'<th scope="col" {self.cell_style(side)}>{markup}</th>'
        return f"<td {self.cell_style(side)}>{markup}</td>"

    def cell_style(self, side: str) -> str:
        return f'class="{side}"'

    def scrolling(self, markup: str) -> str:
        return f'<div class="scroll" tabindex="0">{markup}</div>\n'

    def figure(self, figure: d.Figure) -> str:
        alt = self.attribute(figure.alt or self.words["figure"])
        width = round(figure.drawing.width * _PIXELS_PER_POINT)
        image = f'<img {self.source(figure.drawing)} alt="{alt}" width="{width}">'
        return self.illustration(image, self.caption(figure))

    def illustration(self, image: str, caption: str) -> str:
        below = f"<figcaption>{caption}</figcaption>" if caption else ""
        return f"<figure>{image}{below}</figure>\n"

    def source(self, shapes: Drawing) -> str:
        """The attribute that says where an image is."""
        return f'src="data:image/svg+xml;base64,{b64encode(self.svg(shapes)).decode()}"'

    def svg(self, shapes: Drawing) -> bytes:
        from exgen.render.pdf import to_svg
        from exgen.render.typst import drawing

        return to_svg(drawing(shapes, self.localised))
