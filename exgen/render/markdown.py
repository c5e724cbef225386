"""Markdown, in GitHub's flavour and in the one for Jupyter, pandoc and Obsidian."""

import re
from base64 import b64encode
from functools import lru_cache
from itertools import groupby
from typing import Literal
from urllib.parse import quote

from exgen import document as d
from exgen.render.breaking import ChainRows
from exgen.render.latex_maths import to_github, to_jupyter
from exgen.render.writer import Writer, alignment, stopped
from exgen.words import Words

FigureMode = Literal["files", "inline", "alt"]

_SPECIAL = re.compile(r"[\\`*\[\]<>|~#$^@{]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|[\x00-\x1f]")
_OPENS_LIST = re.compile(r"(?:[0-9]+(?=[.)](?: |$))|(?=[-+:](?: |$)|[-=]+ *$|---))")
_RULES = {"l": ":--", "c": ":-:", "r": "--:"}


def _escaped(found: re.Match[str]) -> str:
    char = found[0]
    # In an element of its own, a dollar can't pair with another when the page is searched for maths.
    return r"<span>\$</span>" if char == "$" else " " if char < " " else "\\" + char


@lru_cache(maxsize=4096)
def _escape(text: str) -> str:
    return _SPECIAL.sub(_escaped, text)


class GitHubWriter(Writer):
    layout_suffix = "md"
    file_suffix = ".md"
    width = 46

    def __init__(self, words: Words, stem: str = "page", decimal_comma: bool = False) -> None:
        super().__init__(words, stem, decimal_comma)
        self.show_figures: FigureMode = "files"
        self._images: dict[str, bytes] = {}

    def files(self, source: str) -> dict[str, bytes]:
        return super().files(source.rstrip("\n") + "\n") | self._images

    def escape(self, text: str) -> str:
        return _escape(text)

    def text(self, text: d.Text | str) -> str:
        if isinstance(text, str):
            return _escape(text)
        out = ""
        for span in text:
            markup = _escape(span) if isinstance(span, str) else self.span(span)
            if out and (out[-1] == "$" or markup[:1] == "$"):
                out += self.joint(out[-1], markup[:1])
            out += markup
        return out

    def joint(self, before: str, after: str) -> str:
        """What must stand between maths and its neighbour for the maths to be found."""
        return " " if before == after or before.isalnum() or after.isalnum() else ""

    def styled(self, span: d.Styled) -> str:
        if span.style == "code":
            code = "".join(piece for piece in span.text if isinstance(piece, str)).replace("\n", " ")
            fence = "`" * (1 + max(map(len, re.findall("`+", code)), default=0))
            return f"{fence} {code} {fence}" if "`" in code else f"`{code}`"
        mark = "*" if span.style == "emphasis" else "**"
        out = ""
        # GitHub misses maths inside emphasis, and a mark must touch its word.
        for is_maths, run in groupby(span.text, lambda piece: isinstance(piece, d.Math)):
            markup = self.text(tuple(run))
            words = markup.strip()
            out += markup if is_maths or not words else markup.replace(words, mark + words + mark, 1)
        return out

    def maths(self, tex: str) -> str:
        return self.inline(self.localised(tex))

    def fits(self, tex: str) -> bool:
        # A page on screen scrolls, so a short line is not worth measuring.
        return len(tex) <= 100 or super().fits(tex)

    def convert(self, tex: str) -> str:
        return to_github(tex)

    def inline(self, tex: str) -> str:
        return f"$`{to_github(tex) or '{}'}`$"

    def display(self, rows: ChainRows) -> str:
        if len(rows) == 1:
            return self.fenced(self.convert(rows[0][0]))
        lines = " \\\\\n".join(
            f"{self.convert(left)} &{self.convert(right)}".lstrip() for left, right in rows
        )
        return self.fenced(f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}")

    def fenced(self, tex: str) -> str:
        return f"```math\n{tex}\n```\n\n"

    def paragraph(self, markup: str) -> str:
        return _unlisted(markup) + "\n\n"

    def heading(self, level: int, markup: str) -> str:
        return f"{'#' * min(level + 1, 6)} {markup}\n\n"

    def label(self, text: str) -> str:
        return f"**{_escape(text)}**\n\n"

    def small(self, markup: str) -> str:
        return self.paragraph(markup)

    def item(self, label: str, lead: str, rest: str) -> str:
        return f"**{label}** {lead}".rstrip() + f"\n\n{rest}"

    def options(self, options: list[tuple[str, str]]) -> str:
        return "".join(f"- **{letter}.** {markup}\n" for letter, markup in options) + "\n"

    def step(self, number: int, title: str, lead: str, rest: str) -> str:
        # Not a list, since display maths inside one is not reliably found.
        return self.item(f"{number}. {title}".rstrip(), lead, rest)

    def why(self, markup: str) -> str:
        return f"*{self.word('why')}* {markup}\n\n"

    def answer(self, answer: d.Text, accept: d.Text = ()) -> str:
        accepted = f">\n> <sub>{self.text(accept)}</sub>\n" if accept else ""
        return f"> **{_escape(stopped(self.words['answer']))}** {self.text(answer)}\n{accepted}\n"

    def verify(self, text: d.Text) -> str:
        return f"**{_escape(stopped(self.words['verify']))}** {self.text(text)} ✓\n\n"

    def note(self, label: str, text: d.Text) -> str:
        lead = f"**{_escape(stopped(label))}** " if label else ""
        return f"> {_unlisted(lead + self.text(text))}\n\n"

    def bullets(self, bullets: d.Bullets) -> str:
        lines = (
            f"{f'{number}.' if bullets.numbered else '-'} {_unlisted(self.text(item))}\n"
            for number, item in enumerate(bullets.items, 1)
        )
        return "".join(lines) + "\n"

    def table(self, table: d.Table) -> str:
        rules = [_RULES[kind] for kind in alignment(table)]
        header, *rows = (
            [re.sub(r"(?<!\\)\|", r"\\|", self.text(cell)) for cell in row]
            for row in (table.header or [()] * len(rules), *table.rows)
        )
        return "".join(f"| {' | '.join(row)} |\n" for row in (header, rules, *rows)) + "\n"

    def figure(self, figure: d.Figure) -> str:
        alt, caption = _escape(figure.alt), self.caption(figure)
        caption = self.paragraph(caption) if caption else ""
        if self.show_figures == "alt":
            return f"*\\[{alt}\\]*\n\n{caption}"
        from exgen.render.pdf import to_svg
        from exgen.render.typst import drawing

        image = to_svg(drawing(figure.drawing, self.localised))
        if self.show_figures == "inline":
            return f"![{alt}](data:image/svg+xml;base64,{b64encode(image).decode()})\n\n{caption}"
        name = f"{self.stem}-figure-{len(self._images) + 1}.svg"
        self._images[name] = image
        return f"![{alt}]({quote(name)})\n\n{caption}"


class JupyterWriter(GitHubWriter):
    file_suffix = ".jupyter.md"

    def joint(self, before: str, after: str) -> str:
        return "<!-- -->" if before == after or after.isdigit() else ""

    def convert(self, tex: str) -> str:
        return to_jupyter(tex)

    def inline(self, tex: str) -> str:
        return f"${to_jupyter(tex) or '{}'}$"

    def fenced(self, tex: str) -> str:
        return f"$$\n{tex or '{}'}\n$$\n\n"


def _unlisted(markup: str) -> str:
    """Keep a line that starts with "1." or "-" from being read as a list."""
    markup = markup.lstrip(" ")
    found = _OPENS_LIST.match(markup)
    return f"{found[0]}\\{markup[found.end() :]}" if found else markup
