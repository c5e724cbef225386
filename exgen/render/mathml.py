"""Maths trees as MathML Core, which browsers draw with no script and screen readers speak.

What Core lacks (cancelling, boxes, the alignment of cells) is drawn by page.css.
"""

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from html import escape
from itertools import count, cycle, groupby
from typing import NamedTuple

from exgen.markup import vocabulary as v
from exgen.markup.maths import SLOT, MathNode, MathRow, grid, parse_maths
from exgen.markup.numbers import split

_CHARACTERS = v.SYMBOLS | {"-": "−", "*": "∗", "'": "′"}
_INFIX = frozenset([*v.RELATIONS, *v.BINARY, *"+-*=<>:"])
_OPENS = frozenset([*v.OPENING, *"(["])
_BRACKETS = frozenset([*_OPENS, *v.CLOSING, *v.FENCES, *")]|"])
_SEPARATORS = frozenset([",", ";", r"\colon"])
_BEFORE_SIGN = _INFIX | _OPENS | _SEPARATORS | {"", *v.LARGE, *(size for size in v.SIZES if size[-1] == "l")}
_FUNCTIONS = frozenset([*v.FUNCTIONS, *v.NAMED, r"\mathop"])
_WITH_LIMITS = frozenset(
    [r"\max", r"\min", r"\sup", r"\inf", r"\lim", r"\limsup", r"\liminf", r"\operatorname*", r"\mathop"]
    + [name for name in v.LARGE if not name.endswith("int")]
)
_ACCENTS = dict(zip(v.ACCENTS, "ˆ^ˉ‾˜~→→˙¨ˇ˘ˊˋ", strict=True))
_ALPHABETS = {
    r"\mathbf": "BOLD",
    r"\boldsymbol": "BOLD ITALIC",
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathcal": "SCRIPT",
    r"\mathfrak": "FRAKTUR",
    r"\mathit": "ITALIC",
    r"\mathsf": "SANS-SERIF",
    r"\mathtt": "MONOSPACE",
}
_HEIGHTS = {r"\big": 1.2, r"\Big": 1.8, r"\bigg": 2.4, r"\Bigg": 3}
_FENCES = {"(": "()", "[": "[]", "{": "{}", "|": "||", "‖": "‖‖", "": ".."}
_COLUMNS = {"l": "left", "c": "center", "r": "right"}
_TIGHT = ' lspace="0" rspace="0"'
_THIN = '<mspace width="0.17em"></mspace>'
# The arguments of each command, in their source order, go where the numbers say.
_FORMS = {
    "{": "{0}",
    r"\frac": "<mfrac>{0}{1}</mfrac>",
    r"\dfrac": '<mfrac displaystyle="true">{0}{1}</mfrac>',
    r"\tfrac": '<mfrac displaystyle="false">{0}{1}</mfrac>',
    r"\binom": '<mrow><mo>(</mo><mfrac linethickness="0">{0}{1}</mfrac><mo>)</mo></mrow>',
    r"\overset": "<mover>{1}{0}</mover>",
    r"\stackrel": "<mover>{1}{0}</mover>",
    r"\underset": "<munder>{1}{0}</munder>",
    r"\sqrt": "<msqrt>{0}</msqrt>",
    r"\underline": '<menclose notation="bottom">{0}</menclose>',
    r"\overline": '<menclose notation="top">{0}</menclose>',
    r"\underbrace": '<munder>{0}<mo stretchy="true">⏟</mo></munder>',
    r"\overbrace": '<mover>{0}<mo stretchy="true">⏞</mo></mover>',
    r"\cancel": '<menclose notation="updiagonalstrike">{0}</menclose>',
    r"\boxed": '<menclose notation="box">{0}</menclose>',
    r"\phantom": "<mphantom>{0}</mphantom>",
    r"\pmod": f'<mrow><mspace width="1em"></mspace><mo>(</mo><mi>mod</mi>{_THIN}{{0}}<mo>)</mo></mrow>',
    r"\xrightarrow": '<mover><mo stretchy="true">→</mo>{0}</mover>',
    r"\xleftarrow": '<mover><mo stretchy="true">←</mo>{0}</mover>',
    r"\mathbin": f"<mrow>{_THIN}{{0}}{_THIN}</mrow>",
    r"\mathrel": f"<mrow>{_THIN}{{0}}{_THIN}</mrow>",
}


class _Style(NamedTuple):
    font: str = ""
    script: bool = False  # TeX leaves no space round an operator in a script


@lru_cache(maxsize=8192)
def to_mathml(tex: str) -> str:
    """The content of a `math` element."""
    skeleton, numbers = split(tex)
    return _template(skeleton).format(*[number.replace("{,}", ",") for number in numbers])


@lru_cache(maxsize=8192)
def _template(skeleton: str) -> str:
    # Slots are numbered, since MathML puts a subscript before a superscript whatever the source did.
    markup = _Converter().row(parse_maths(skeleton), _Style())
    return re.sub(f"{SLOT}([0-9]+){SLOT}", r"{\1}", markup.replace("{", "{{").replace("}", "}}"))


class _Converter:
    def __init__(self) -> None:
        self.slots = count()

    def numbered(self, text: str) -> str:
        return re.sub(SLOT, lambda _: f"{SLOT}{next(self.slots)}{SLOT}", escape(text, quote=False))

    def group(self, row: MathRow, style: _Style) -> str:
        markup = self.row(row, style)
        return markup if len(row) == 1 and row[0].name.isalnum() else f"<mrow>{markup}</mrow>"

    def row(self, row: MathRow, style: _Style) -> str:
        bases = _with_scripts(_words(row) if style.font == r"\mathrm" else row)
        out, previous, closing = "", "", ""
        for index, (node, scripts) in enumerate(bases):
            name = node.name
            if name in v.STYLES:
                display = str(name == r"\displaystyle").lower()
                level = int(name == r"\scriptstyle")
                out += f'<mstyle displaystyle="{display}" scriptlevel="{level}">'
                closing += "</mstyle>"
                continue
            markup = self.scripted(node, scripts, style, previous)
            if name in _FUNCTIONS:
                following = bases[index + 1][0].name if index + 1 < len(bases) else "("
                gap = "0" if following in (*_BRACKETS, r"\left") else "0.17em"
                before = "" if previous in _BEFORE_SIGN or previous in _FUNCTIONS else _THIN
                markup = f'{before}{markup}<mo lspace="0" rspace="{gap}">\u2061</mo>'
            out += markup
            if name not in v.SPACES:
                previous = "(" if name in ("|", *v.FENCES) and previous in _BEFORE_SIGN else name
        return out + closing

    def scripted(self, node: MathNode, scripts: list[MathNode], style: _Style, previous: str) -> str:
        names = [script.name for script in scripts]
        forced = r"\limits" in names or node.name in (r"\underbrace", r"\overbrace")
        stacked = forced or (node.name in _WITH_LIMITS and r"\nolimits" not in names)
        base = self.atom(node, style, previous)
        small = style._replace(script=True)
        found = {script.name: self.group(script.args[0], small) for script in scripts if script.args}
        if not found:
            return base
        if stacked and (word := re.fullmatch(r"(?:<mrow>)?<m[io][^>]*>([^<]*)</m[io]>(?:</mrow>)?", base)):
            spacing = _TIGHT if node.name in _FUNCTIONS else ""
            base = f'<mo movablelimits="{str(not forced).lower()}"{spacing}>{word[1]}</mo>'
        below, above = ("under", "over") if stacked else ("sub", "sup")
        tag = "m" + below * ("_" in found) + above * ("^" in found)
        return f"<{tag}>{base}{found.get('_', '')}{found.get('^', '')}</{tag}>"

    def atom(self, node: MathNode, style: _Style, previous: str) -> str:
        """Exactly one element."""
        name = node.name
        if node.args:
            return self.compound(node, style)
        if name in v.TEXTS:
            kind = f' class="{name[1:]}"' if name not in (r"\text", r"\textrm") else ""
            return f"<mtext{kind}>{self.numbered(node.text).replace(' ', chr(0xA0))}</mtext>"
        if name == SLOT or name[0].isdigit():
            bold = ' class="textbf"' * (style.font in (r"\mathbf", r"\boldsymbol", r"\mathbb"))
            return f"<mn{bold}>{self.numbered(name.replace('{,}', ','))}</mn>"
        if name in v.SPACES or name == r"\hspace":
            width = node.text or f"{v.SPACES[name]}em"
            return f'<mspace width="{"0" if width[0] == "-" else width}"></mspace>'
        if name in v.SIZES:
            height = _HEIGHTS[name.rstrip("lrm")]
            return _fence(node.text, f' symmetric="true" minsize="{height}em" maxsize="{height}em"')
        if name == r"\middle":
            return _fence(node.text)
        if name == r"\not":
            return f"<mo>{_character(node.text)}\u0338</mo>"
        return _symbol(name, style, previous)

    def compound(self, node: MathNode, style: _Style) -> str:
        name = node.name
        if name == r"\left":
            (opening,), body, (closing,) = node.args
            return f"<mrow>{_fence(opening.name)}{self.group(body, style)}{_fence(closing.name)}</mrow>"
        if name in (r"\begin", r"\substack"):
            return self.table(node, style)
        if name in v.FONTS or name in v.NAMED:
            style = style._replace(font=name if name in v.FONTS else r"\mathrm")
        args = [self.group(arg, style) for arg in node.args]
        if name == r"\sqrt" and len(args) == 2:
            return f"<mroot>{args[1]}{args[0]}</mroot>"
        if name in _ACCENTS and name not in _FORMS:
            wide = str(name.startswith((r"\wide", r"\over"))).lower()
            return f'<mover accent="true">{args[0]}<mo stretchy="{wide}">{_ACCENTS[name]}</mo></mover>'
        return _FORMS.get(name, "{0}").format(*args)

    def table(self, node: MathNode, style: _Style) -> str:
        kind = node.text or "substack"
        letters = "".join(column.name for column in node.args[1]) if kind == "array" else ""
        columns = re.findall(r"[lcr]\|?", letters or {"aligned": "rl", "cases": "l"}.get(kind, "c"))
        rows = ""
        for cells in grid(node.args[0]):
            rows += "<mtr>"
            for cell, column in zip(cells, cycle(columns)):
                # The empty group makes a leading = or − an infix, as it is in TeX's alignments.
                lead = (MathNode("{", ((),)),) if kind == "aligned" and column == "l" else ()
                side = _COLUMNS[column[0]]
                marks = f' columnalign="{side}"' * (side != "center") + ' class="ruled"' * ("|" in column)
                rows += f"<mtd{marks}>{self.row(lead + cell, style)}</mtd>"
            rows += "</mtr>"
        display = ' displaystyle="true"' * (kind in ("aligned", "gathered"))
        fences = "{." if kind == "cases" else _FENCES[v.MATRICES.get(kind, "")]
        table = f"<mtable{display}>{rows}</mtable>"
        return f'<mrow class="{kind}">{_fence(fences[0])}{table}{_fence(fences[1])}</mrow>'


def _with_scripts(row: MathRow) -> list[tuple[MathNode, list[MathNode]]]:
    bases: list[tuple[MathNode, list[MathNode]]] = []
    for node in row:
        if node.name not in ("^", "_", *v.LIMITS):
            bases.append((node, []))
            continue
        if not bases or bases[-1][0].name in v.STYLES:
            bases.append((MathNode("{", ((),)), []))
        bases[-1][1].append(node)
    return bases


def _words(row: MathRow) -> MathRow:
    """Join upright letters, so that ReLU is read as one name."""
    out: list[MathNode] = []
    for is_letter, run in groupby(row, lambda node: node.name.isalpha() or node.name == r"\,"):
        nodes = list(run)
        word = "".join(node.name for node in nodes).replace(r"\,", "\u202f")
        out += [MathNode(word)] if is_letter and word[0].isalpha() else nodes
    return tuple(out)


def _character(name: str) -> str:
    return escape(_CHARACTERS.get(name, name), quote=False)


def _fence(name: str, size: str = "") -> str:
    if name == ".":
        return "<mrow></mrow>"
    return f'<mo stretchy="true"{size}{_TIGHT}>{_character(name)}</mo>'


def _symbol(name: str, style: _Style, previous: str) -> str:
    char = _character(name)
    if name in v.FUNCTIONS:
        return f"<mi>{name[1:]}</mi>"
    if name in _INFIX:
        if name not in v.RELATIONS and name not in "=<>" and previous in _BEFORE_SIGN:
            return f'<mo form="prefix"{_TIGHT}>{char}</mo>'
        rigid = ' stretchy="false"' * ("←" <= char <= "⇿")  # an arrow would grow to its neighbours' height
        return f"<mo{rigid}{_TIGHT * style.script}>{char}</mo>"
    if name in _BRACKETS:
        return f'<mo stretchy="false"{_TIGHT}>{char}</mo>'
    if name in _SEPARATORS or name in v.LARGE:
        return f"<mo>{char}</mo>"
    if name in "/.!?@'":
        return f"<mo{_TIGHT}>{char}</mo>"
    char = _lettered(char, style.font)
    upright = len(char) == 1 and (style.font == r"\mathrm" or "Α" <= char <= "Ω" or char == "∇")
    return f'<mi mathvariant="normal">{char}</mi>' if upright else f"<mi>{char}</mi>"


@cache
def _lettered(char: str, font: str) -> str:
    """A letter in one of Unicode's mathematical alphabets, some of whose letters have older names."""
    if font not in _ALPHABETS or len(char) != 1:
        return char
    letter = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(char, ""))
    alphabet = _ALPHABETS[font]
    for prefix in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {letter}")
    return char
