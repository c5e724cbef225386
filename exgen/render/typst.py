"""Typst markup, compiled to PDF. The functions used here are defined in preamble.typ.j2."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from exgen import document as d
from exgen.drawing import Drawing
from exgen.render.breaking import ChainRows, table_columns, table_pages
from exgen.render.pdf import can_print, to_pdf
from exgen.render.speech import to_speech
from exgen.render.typst_maths import inline, quoted, to_typst
from exgen.render.writer import Writer, alignment, breakable, displayed, stopped

_SPECIAL = re.compile(r"""[\\#$*_`<>@\[\]~/+="'-]|(?<=[0-9.])\.|^\.""")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_STYLES = {"emphasis": "emph", "strong": "strong", "code": "code-text"}
_UNBROKEN_ROWS = 3  # a longer display may go on over the page
_ALIGN = {"l": "left", "c": "center", "r": "right"}


@lru_cache(maxsize=4096)
def _escape(text: str) -> str:
    return breakable(_CONTROL.sub(" ", text), lambda piece: _SPECIAL.sub(r"\\\g<0>", piece), "#box();")


def drawing(shapes: Drawing, localised: Callable[[str], str]) -> str:
    from exgen.figures.typst import to_typst as draw

    return draw(shapes, lambda tex: inline(localised(tex)))


class TypstWriter(Writer):
    layout_suffix = "typ"
    file_suffix = ".pdf"

    def files(self, source: str) -> dict[str, bytes]:
        return {self.stem + self.file_suffix: to_pdf(source)}

    @staticmethod
    def can_print(text: str) -> bool:
        return can_print(text)

    def string(self, text: str) -> str:
        """Text as a Typst string, for where markup can't go."""
        return quoted(_CONTROL.sub(" ", text))

    def escape(self, text: str) -> str:
        return _escape(text)

    def styled(self, span: d.Styled) -> str:
        return f"#{_STYLES[span.style]}[{self.text(span.text)}];"

    def inline(self, tex: str) -> str:
        if _NUMBER.fullmatch(tex):  # as text it looks the same, reads aloud as well and sets faster
            return f'#"{tex.replace("-", "−")}";'
        equation = f"eq(alt:{quoted(to_speech(tex, self.words))},${to_typst(tex)}$.body)"
        return f"#tall({equation});" if "\\\\" in tex or r"\displaystyle" in tex else f"#{equation};"

    def fit(self, markup: str) -> str:
        return f"#box(fit[{markup}]);"

    def display(self, rows: ChainRows) -> str:
        alt = " ".join([to_speech(piece, self.words) for row in rows for piece in row if piece]) or to_speech(
            "", self.words
        )
        body = " \\ ".join([" & ".join(map(to_typst, row)) for row in rows])
        equation = f"eq(block:true,alt:{quoted(alt)},${body}$.body)"
        whole = "breakable:false," if len(rows) <= _UNBROKEN_ROWS else ""
        return f"#indented({whole}{f'fit({equation})' if self.overfull(rows) else equation})\n\n"

    def heading(self, level: int, markup: str) -> str:
        return f"#heading(level:{level})[{markup}]\n\n"

    def label(self, text: str) -> str:
        return f"#lead-in[{_escape(text)}]\n\n"

    def small(self, markup: str) -> str:
        return f"#small[{markup}]\n\n"

    def under(self, markup: str) -> str:
        return f"#indented(small[{markup}])\n\n"

    def item(self, label: str, lead: str, rest: str) -> str:
        return f"#hang([{label}],[{lead}],{_optional(rest)})\n\n"

    def options(self, options: list[tuple[str, str]]) -> str:
        return f"#options({','.join(f'[{markup}]' for _, markup in options)})\n\n"

    def step(self, number: int, title: str, lead: str, rest: str) -> str:
        return f"#step({number},[{title}],[{lead}],{_optional(rest)})\n\n"

    def why(self, markup: str) -> str:
        return f"#why[{markup}]\n\n"

    def answer(self, answer: d.Text, accept: d.Text = ()) -> str:
        return f"#answer([{self.text(answer)}],{_optional(self.text(accept))})\n\n"

    def verify(self, text: d.Text) -> str:
        return f"#verify[{self.text(text)}]\n\n"

    def note(self, label: str, text: d.Text) -> str:
        return f"#note[{_escape(stopped(label))}][{self.text(text)}]\n\n"

    def bullets(self, bullets: d.Bullets) -> str:
        return f"#{'enum' if bullets.numbered else 'list'}({self._cells(bullets.items)})\n\n"

    def _cells(self, cells: Sequence[d.Text]) -> str:
        return "".join([f"[{self.text(cell)}]," for cell in cells])

    def table(self, table: d.Table) -> str:
        table, available = (displayed(table), self.width) if self.in_step else (table, self.width + 2)
        wrapped, width = table_columns(table, available)
        columns = "".join(f"{em + 1.1:.1f}em," if em else "auto," for em in wrapped)
        align = "".join(f"{_ALIGN[kind]}," for kind in alignment(table))
        scaled = width > available
        out = ""
        for rows in table_pages(table, wrapped) if scaled else [list(table.rows)]:
            cells = "\n".join(map(self._cells, rows))
            ruled = f"ruled(({columns}),({align}),({self._cells(table.header)}),\n{cells})"
            wrapper = f"{'indented' if self.in_step else 'centred'}(breakable:{str(len(rows) > 8).lower()}"
            out += f"#{wrapper},{f'fit({ruled})' if scaled else ruled})\n\n"
        return out

    def figure(self, figure: d.Figure) -> str:
        picture = f"[{drawing(figure.drawing, self.localised)}]"
        if figure.drawing.width > self.width * 11:
            picture = f"fit({picture})"
        alt = self.string(figure.alt or self.words["figure"])
        return f"#illustration({picture},{alt},{_optional(self.caption(figure))})\n\n"


def _optional(markup: str) -> str:
    return f"[{markup}]" if markup else "none"
