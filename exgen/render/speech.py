"""Maths in words, for a screen reader."""

from exgen.markup import vocabulary as v
from exgen.markup.maths import SLOT, MathNode, MathRow, grid
from exgen.markup.numbers import DROPPED, by_skeleton
from exgen.render.latex_maths import to_source

_WORDS = {
    "+": "plus",
    "-": "minus",
    "=": "equals",
    "<": "is less than",
    ">": "is greater than",
    "≤": "is at most",
    "≥": "is at least",
    "≠": "is not equal to",
    "≈": "is approximately",
    "⋅": "times",
    "×": "times",
    "⊙": "elementwise times",
    "±": "plus or minus",
    "/": "over",
    "'": "prime",
    "∞": "infinity",
    "→": "tends to",
    "∣": "given",
    "∂": "partial",
    "∑": "sum",
    "∏": "product",
    "∫": "integral",
    "□": "blank",
    "&": "",
    "\\\\": ";",
}
_WORDS |= {name: _WORDS.get(char, char) for name, char in v.SYMBOLS.items()} | {r"\&": "and"}
_WORDS |= {name: name[1:].removeprefix("var") for name in (*v.GREEK, *v.FUNCTIONS)}
_WORDS |= dict.fromkeys((*v.SPACES, *v.STYLES, *v.LIMITS, r"\hspace"), "")
_POWERS = {"2": "squared", "3": "cubed", "⊤": "transposed"}
_PHRASES = {
    "_": "sub {}",
    "^": "to the power {}",
    r"\frac": "{} over {}",
    r"\dfrac": "{} over {}",
    r"\tfrac": "{} over {}",
    r"\binom": "{} choose {}",
    r"\sqrt": "square root of {}",
    r"\cancel": "cancelled {}",
    r"\overline": "{} bar",
}
_PHRASES = {name: "{} " + name[1:].removeprefix("wide") for name in v.ACCENTS} | _PHRASES


def _row(row: MathRow) -> str:
    return " ".join(filter(None, map(_atom, row)))


def _atom(node: MathNode) -> str:
    name = node.name
    if name in _WORDS:
        return _WORDS[name]
    if name in v.TEXTS:
        return node.text.strip()
    if not node.args:
        word = _WORDS.get(node.text, node.text.strip("."))
        return f"not {word}" if name == r"\not" else word if node.text else name.replace("{,}", ",")
    if name == r"\phantom":
        return "blank" + DROPPED * to_source(node.args[0]).count(SLOT)
    if name == r"\begin":
        rows = "; ".join(", ".join(map(_row, cells)) for cells in grid(node.args[0]))
        return rows if node.text in ("aligned", "gathered") else _listing(node.text, rows)
    args = [_row(arg) for arg in node.args]
    if name == "^" and args[0] in _POWERS:
        return _POWERS[args[0]]
    if name == r"\sqrt" and len(args) == 2:
        return f"root {args[0]} of ({args[1]})"
    if name in _PHRASES:
        return _PHRASES[name].format(*(f"({arg})" if " " in arg else arg for arg in args))
    if name in (r"\mathrm", *v.NAMED) and all(len(child.name) == 1 for child in node.args[0]):
        return args[0].replace(" ", "")
    return " ".join(arg for arg in args if arg != ".") or ("blank" if name == r"\underline" else "")


def _listing(environment: str, rows: str) -> str:
    return (
        f"cases: {rows}; end of cases"
        if environment == "cases"
        else f"matrix with rows {rows}; end of matrix"
    )


to_speech = by_skeleton(lambda row: _row(row) or "blank", ",")
