r"""How a name prints: `y_hat` as ŷ, `w_new` with a subscript, a matrix `W1` in bold with its layer on top."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from exgen.formula.dimensions import Shape

_GREEK_LETTERS = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi varphi chi "
    "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell"
)
_GREEK = {word: rf"\{word}" for word in _GREEK_LETTERS.split()} | {"eps": r"\epsilon", "lam": r"\lambda"}
_ACCENTS = {"hat": r"\hat", "bar": r"\bar", "tilde": r"\tilde"}
_LOOKALIKES = str.maketrans({"\\": "/", "^": "ˆ", "~": "˜"})
_MARKS = {"star": r"\ast", "prime": r"\prime"}


class Symbol(NamedTuple):
    """An entry prints as `before`, its subscripts, then `after`."""

    whole: str
    before: str
    after: str = "}"
    column: bool = False  # a matrix of one column needs only one subscript
    binds: int | None = None  # how tightly, if it stands for a whole formula

    @property
    def is_derivative(self) -> bool:
        """An author may choose such a symbol for any name, so only the symbol itself can tell."""
        return r"\partial" in self.whole

    def entry(self, subscripts: str) -> str:
        return f"{self.before}{subscripts}{self.after}" if subscripts else self.whole


def custom(tex: str) -> Symbol:
    """The symbol for LaTeX that an author chose, or that has no entries of its own."""
    plain = re.sub(r"\\(mathbf|boldsymbol)\b", "", tex)
    simple = "_" not in tex and not re.search(r"[ +-]", re.sub(r"\{[^{}]*\}", "", tex))
    return Symbol(tex, f"{plain}_{{" if simple else rf"\left({tex}\right)_{{")


def for_formula(tex: str, binds: int) -> Symbol:
    """An entry of A² is (A²)₁₂, since A²₁₂ is the square of an entry."""
    return Symbol(tex, rf"\left({tex}\right)_{{", binds=binds)


def derivative(of: str, by: Symbol) -> Symbol:
    start = rf"\frac{{\partial {of}}}{{\partial "
    return Symbol(f"{start}{by.whole}}}", start + by.before, by.after + "}")


def second_derivative(of: str, first: str, second: str) -> Symbol:
    below = rf"{{{first}}}^{{2}}" if first == second else rf"{second} \, \partial {first}"
    return custom(rf"\frac{{\partial^{{2}} {of}}}{{\partial {below}}}")


def marked(symbol: Symbol, mark: str) -> Symbol:
    """The symbol with one more superscript."""

    def add(tex: str, tail: str = "") -> str:
        return rf"({tex})^{{{mark}}}{tail}" if "^" in tex or "'" in tex else f"{tex}^{{{mark}}}{tail}"

    return Symbol(add(symbol.whole), add(symbol.before.removesuffix("_{"), "_{"))


def for_name(name: str, shape: Shape, chosen: str | None, step: str = "") -> Symbol:
    """`chosen` is the author's LaTeX, and `step` numbers a repeated value: 2, or t-1."""
    symbol = custom(chosen) if chosen else guess(name, shape)
    if not step:
        return symbol
    return (
        marked(symbol, f"({step})") if shape or "_" in symbol.whole else custom(f"{symbol.whole}_{{{step}}}")
    )


@lru_cache(maxsize=4096)  # every patched model asks again
def guess(name: str, shape: Shape = ()) -> Symbol:
    head, *rest = re.findall(r"\d+|[^\W\d_]+", name) or ["u"]
    if glued := re.fullmatch(r"(\w)(hat|bar|tilde)", head):
        head, rest = glued[1], [glued[2], *rest]
    plain = _word(head, r"\mathrm")
    bold = rf"\boldsymbol{{{plain}}}" if head in _GREEK else _word(head, r"\mathbf", always=True)
    for accent in (_ACCENTS[word] for word in rest if word in _ACCENTS):
        plain, bold = f"{accent}{{{plain}}}", f"{accent}{{{bold}}}"
    marks = [_MARKS[word] for word in rest if word in _MARKS]
    tags = [word for word in rest if word not in _ACCENTS and word not in _MARKS]
    if not shape:
        scalar = plain + _script("_", [_word(tag, r"\text") for tag in tags]) + _script("^", marks)
        return custom(scalar)
    # An array keeps its subscript free for entries.
    above = _script("^", [f"({tag})" if tag.isdigit() else _word(tag, r"\text") for tag in tags] + marks)
    return Symbol(bold + above, f"{plain}{above}_{{")


def _word(word: str, font: str, always: bool = False) -> str:
    if word in _GREEK:
        return _GREEK[word]
    if not word.isascii():
        return word if len(word) == 1 and "GREEK" in unicodedata.name(word, "") else rf"\text{{{word}}}"
    return word if (len(word) == 1 or word.isdigit()) and not always else f"{font}{{{word}}}"


def _script(sign: str, pieces: list[str]) -> str:
    return f"{sign}{{{','.join(pieces)}}}" if pieces else ""


def upright(text: str) -> str:
    """Anyone's text, such as a unit, safe inside maths."""
    escaped = re.sub(r"[#$%&_{}]", r"\\\g<0>", text.translate(_LOOKALIKES))
    return rf"\text{{{escaped}}}"
