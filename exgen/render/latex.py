"""LaTeX for pdflatex. The commands and environments used here are defined in preamble.tex.j2."""

from collections.abc import Sequence

from exgen import document as d
from exgen.render import latex_text
from exgen.render.breaking import ChainRows, table_columns, table_pages
from exgen.render.latex_maths import to_pdflatex
from exgen.render.writer import Writer, alignment, breakable, displayed, stopped

_STYLES = {"emphasis": "emph", "strong": "textbf", "code": "texttt"}
_DISPLAYS = ("\\[", "\\begin{align*}")
_HEADINGS = ("section", "subsection", "subsubsection")


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{body.rstrip()}\n\\end{{{name}}}\n\n"


class LatexWriter(Writer):
    layout_suffix = "tex"
    file_suffix = ".tex"

    def files(self, source: str) -> dict[str, bytes]:
        # After a blank line, a display would stand under an empty line of its own.
        for opening in _DISPLAYS:
            for closing in ("\\]", "\\end{align*}"):
                source = source.replace(f"{closing}\n\n{opening}", f"{closing}\n{opening}")
            source = source.replace(f"\n\n{opening}", f"\n{opening}")
        return super().files(source)

    @staticmethod
    def can_print(text: str) -> bool:
        return r"\codepoint{" not in latex_text.escape(text)

    def escape(self, text: str) -> str:
        return breakable(text.replace("\0", " "), latex_text.escape, r"\allowbreak{}")

    def styled(self, span: d.Styled) -> str:
        return f"\\{_STYLES[span.style]}{{{self.text(span.text)}}}"

    def inline(self, tex: str) -> str:
        return f"${to_pdflatex(tex) or '{}'}$"

    def fit(self, markup: str) -> str:
        return rf"\fit{{{markup}}}"

    def display(self, rows: ChainRows) -> str:
        body = " \\\\\n".join("  " + " &".join(map(to_pdflatex, row)).strip() for row in rows)
        if self.overfull(rows):
            body = f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}" if len(rows) > 1 else body.strip()
            return f"\\[ \\fitmaths{{{body}}} \\]\n\n"
        return _environment("align*", body) if len(rows) > 1 else f"\\[ {body.strip()} \\]\n\n"

    def heading(self, level: int, markup: str) -> str:
        return f"\\{_HEADINGS[min(level, 3) - 1]}*{{{markup}}}\n\n"

    def label(self, text: str) -> str:
        return f"\\leadin{{{self.escape(text)}}}\n\n"

    def small(self, markup: str) -> str:
        return f"{{\\small {markup}\\par}}\n\n"

    def under(self, markup: str) -> str:
        return f"\\eqnote{{{markup}}}\n\n"

    def item(self, label: str, lead: str, rest: str) -> str:
        return _environment("hang", f"{lead}\n\n{rest}", f"{{{label}}}")

    def options(self, options: list[tuple[str, str]]) -> str:
        return _environment("options", "".join(f"\\item[{letter}.] {markup}\n" for letter, markup in options))

    def step(self, number: int, title: str, lead: str, rest: str) -> str:
        # A display stays with the line above it, but a list or a table must be told to.
        glue = "\n\n" if not rest or rest.startswith(_DISPLAYS) else "\\stay\n\n"
        return _environment("step", f"{lead}{glue}{rest}".lstrip(), f"{{{number}}}{{{title}}}")

    def why(self, markup: str) -> str:
        return f"\\why{{{markup}}}\n\n"

    def answer(self, answer: d.Text, accept: d.Text = ()) -> str:
        accepted = f"\\accept{{{self.text(accept)}}}" if accept else ""
        return f"\\answer{{{self.text(answer)}{accepted}}}\n\n"

    def verify(self, text: d.Text) -> str:
        return f"\\verify{{{self.text(text)}}}\n\n"

    def note(self, label: str, text: d.Text) -> str:
        return f"\\note{{{self.escape(stopped(label))}}}{{{self.text(text)}}}\n\n"

    def bullets(self, bullets: d.Bullets) -> str:
        items = "".join(f"\\item {self.text(item)}\n" for item in bullets.items)
        return _environment("enumerate" if bullets.numbered else "itemize", items) if items else ""

    def table(self, table: d.Table) -> str:
        table, available = (displayed(table), self.width) if self.in_step else (table, self.width + 2)
        wrapped, width = table_columns(table, available)
        kinds = zip(alignment(table), wrapped, strict=True)
        columns = "{" + "".join(f"L{{{em}em}}" if em else kind for kind, em in kinds) + "}"
        head = "\\toprule\n" + (self._rows([table.header]) + "\\midrule\n" if table.header else "")
        out, environment = "", "flushleft" if self.in_step else "center"
        for rows in table_pages(table, wrapped):
            tabular = _environment("tabular", f"{head}{self._rows(rows)}\\bottomrule", columns).rstrip()
            out += _environment(environment, self.fit(tabular) if width > self.width * 0.7 else tabular)
        return out

    def _rows(self, rows: Sequence[Sequence[d.Text]]) -> str:
        lines = (" & ".join(map(self.text, row)) for row in rows)
        gap = "\\addlinespace[0.4em]"
        return "".join(f"{line} \\\\{gap * ('displaystyle' in line)}\n" for line in lines)

    def figure(self, figure: d.Figure) -> str:
        from exgen.figures.tikz import to_tikz

        picture = to_tikz(figure.drawing, lambda tex: self.inline(self.localised(tex))).strip()
        return f"\\illustration{{%\n{picture}%\n}}{{{self.caption(figure)}}}\n\n"
