"""Maths in words, for a screen reader."""

from collections.abc import Callable
from functools import lru_cache

from exgen.markup import vocabulary as v
from exgen.markup.maths import SLOT, MathNode, MathRow, grid, parse_maths
from exgen.markup.numbers import DROPPED, by_skeleton
from exgen.render.latex_maths import to_source
from exgen.words import BUILT_IN_WORDS, Words

_SIGNS = {
    "+": "speech.plus",
    "-": "speech.minus",
    "=": "speech.equals",
    "<": "speech.less",
    ">": "speech.greater",
    "≤": "speech.at_most",
    "≥": "speech.at_least",
    "≠": "speech.unequal",
    "≈": "speech.about",
    "⋅": "speech.times",
    "×": "speech.times",
    "⊙": "speech.elementwise_times",
    "±": "speech.plus_or_minus",
    "/": "speech.slash",
    "'": "speech.prime",
    "∞": "speech.infinity",
    "→": "speech.tends_to",
    "∣": "speech.given",
    "∂": "speech.partial",
    "∑": "speech.sum",
    "∏": "speech.product",
    "∫": "speech.integral",
    "□": "speech.blank",
}
_POWERS = {"2": "speech.squared", "3": "speech.cubed", "⊤": "speech.transposed"}
# A command's first argument fills {x}, and its second {y}.
_PHRASES = {
    "_": "speech.subscript",
    "^": "speech.power",
    r"\frac": "speech.fraction",
    r"\dfrac": "speech.fraction",
    r"\tfrac": "speech.fraction",
    r"\binom": "speech.binomial",
    r"\sqrt": "speech.square_root",
    r"\cancel": "speech.cancelled",
    r"\hat": "speech.hat",
    r"\widehat": "speech.hat",
    r"\bar": "speech.bar",
    r"\overline": "speech.bar",
    r"\tilde": "speech.tilde",
    r"\widetilde": "speech.tilde",
}


class _Speaker:
    def __init__(self, words: Words) -> None:
        self._say = words.plain
        signs = {sign: words.plain(id) for sign, id in _SIGNS.items()} | {"&": "", "\\\\": ";"}
        self._atoms = signs | {name: signs.get(char, char) for name, char in v.SYMBOLS.items()}
        self._atoms[r"\&"] = words.plain("speech.and")
        self._atoms |= {name: name[1:].removeprefix("var") for name in (*v.GREEK, *v.FUNCTIONS)}
        self._atoms |= dict.fromkeys((*v.SPACES, *v.STYLES, *v.LIMITS, r"\hspace"), "")

    def formula(self, row: MathRow) -> str:
        return self._row(row) or self._say("speech.blank")

    def _row(self, row: MathRow) -> str:
        return " ".join(filter(None, map(self._atom, row)))

    def _atom(self, node: MathNode) -> str:
        name = node.name
        if name in self._atoms:
            return self._atoms[name]
        if name in v.TEXTS:
            return node.text.strip()
        if not node.args:
            word = self._atoms.get(node.text, node.text.strip("."))
            if name == r"\not":
                return self._say("speech.not", relation=word)
            return word if node.text else name.replace("{,}", ",")
        if name == r"\phantom":
            return self._say("speech.blank") + DROPPED * to_source(node.args[0]).count(SLOT)
        return self._environment(node) if name == r"\begin" else self._command(node)

    def _environment(self, node: MathNode) -> str:
        rows = "; ".join(", ".join(map(self._row, cells)) for cells in grid(node.args[0]))
        if node.text in ("aligned", "gathered"):
            return rows
        return self._say("speech.cases" if node.text == "cases" else "speech.matrix", rows=rows)

    def _command(self, node: MathNode) -> str:
        name, args = node.name, [self._row(arg) for arg in node.args]
        grouped = [f"({arg})" if " " in arg else arg for arg in args]
        if name == "^" and args[0] in _POWERS:
            return self._say(_POWERS[args[0]])
        if name == r"\sqrt" and len(args) == 2:
            return self._say("speech.root", degree=args[0], x=args[1])
        if name in _PHRASES:
            return self._say(_PHRASES[name], **dict(zip("xy", grouped, strict=False)))
        if name in v.ACCENTS:
            return self._say("speech.accent", x=grouped[0], accent=name[1:])
        if name in (r"\mathrm", *v.NAMED) and all(len(child.name) == 1 for child in node.args[0]):
            return args[0].replace(" ", "")
        if spoken := " ".join(arg for arg in args if arg != "."):
            return spoken
        return self._say("speech.blank") if name == r"\underline" else ""


@lru_cache(maxsize=4)  # a program seldom has more words files than that
def _converter(words: Words) -> Callable[[str], str]:
    speaker = _Speaker(words)
    if words.changes("speech"):  # a user's phrase may swap its numbers, which a skeleton cannot follow
        return lambda tex: speaker.formula(parse_maths(tex))
    return by_skeleton(speaker.formula, ",")


def to_speech(tex: str, words: Words = BUILT_IN_WORDS) -> str:
    return _converter(words)(tex)
