"""How much room a LaTeX label needs, without typesetting it.

Widths follow Computer Modern and err on the large side, as one layout must serve both Typst and LaTeX.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from exgen.drawing import Label


class Size(NamedTuple):
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent


def _table(groups: dict[float, str]) -> dict[str, float]:
    return {token: width for width, tokens in groups.items() for token in tokens.split()}


# In ems. A sign's width includes the space round it.
_UPRIGHT = _table(
    {
        0.28: "i l . , : ; ! ' [ ] |",
        0.39: "f j r s t I ( )",
        0.5: "a c e g o z 0 1 2 3 4 5 6 7 8 9 / ? * °",
        0.56: "b d h k n p q u v x y J S",
        0.78: "w A B C D E F G H K L N O P Q R T U V X Y Z",
    }
) | {" ": 0.34, "-": 0.34}
_MATHS = _table(
    {
        0.0: r"\displaystyle \textstyle \limits \!",
        0.2: r"\left \right \big \Big \bigl \bigr",
        0.28: r". ' [ ] | \, \: \; \prime \lvert \rvert \vert",
        0.39: r"i l t ( ) \iota",
        0.46: r", ; \lfloor \rfloor \lceil \rceil \ell",
        0.5: r"0 1 2 3 4 5 6 7 8 9 / c e j o r s \{ \} \| \lVert \rVert \epsilon \varepsilon \theta",
        0.6: r"a b d f g h k n p q u v x y z I \partial \alpha \beta \gamma \delta \eta \lambda \mu \sigma",
        0.75: r"w J L S \cdot \phi \varphi \pi \rho \tau \omega \psi \nu \xi \zeta \kappa \chi",
        0.92: r"m A B C D E F G H K N O P Q R T U V X Y Z : \top \nabla \Delta \Sigma \mid \circ \ast *",
        1.23: r"+ - \times \odot \pm \sum \prod \div",
        1.34: r"= < > \approx \le \ge \leq \geq \ne \neq \in \sim \dots \ldots \cdots",
        1.56: r"\to \gets \leftarrow \rightarrow",
        2.0: r"\qquad",
    }
) | {" ": 0.0, "\\ ": 0.34, "~": 0.34}
_UNKNOWN = 1.1
_MARGIN = 1.07  # LaTeX's 8 pt fonts are this much wider than 10 pt ones scaled down
_SCRIPT = 0.82
_WORDS = {r"\text", r"\textrm", r"\mathrm", r"\operatorname"}
_BOLD = {r"\mathbf", r"\boldsymbol", r"\bm", r"\textbf", r"\mathcal", r"\mathbb"}
_FONTS = {r"\mathit", r"\mathsf", r"\textit", r"\mathord"}
_ACCENTS = {r"\hat", r"\bar", r"\tilde", r"\vec", r"\dot", r"\widehat", r"\overline"}
_FUNCTIONS = {rf"\{name}" for name in re.split(" ", "ln log exp max min sin cos tan sinh cosh tanh arg lim")}
_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\?.", re.DOTALL)
_NOTHING = Size(0, 0, 0)


@lru_cache(maxsize=4096)
def measure(tex: str, size: float) -> Size:
    tokens, total = _TOKEN.findall(tex)[::-1], _NOTHING
    while tokens:
        total = _beside(total, _row(tokens, words=False))
        del tokens[-1:]
    return Size(total.width * size * _MARGIN, total.ascent * size, total.descent * size)


def centred(
    x: float, y: float, tex: str, size: float, anchor: Literal["left", "centre", "right"] = "centre"
) -> Label:
    """A label whose middle, rather than its baseline, is at height y."""
    room = measure(tex, size)
    return Label(x, y + (room.ascent - room.descent) / 2, tex, size, anchor)


def _beside(a: Size, b: Size) -> Size:
    return Size(a.width + b.width, max(a.ascent, b.ascent), max(a.descent, b.descent))


def _row(tokens: list[str], words: bool) -> Size:
    """Consume tokens, last first, up to the end of the group or matrix cell."""
    total, base, script, previous = _NOTHING, _NOTHING, 0.0, "("
    while tokens and tokens[-1] not in ("}", "&", r"\\") and not tokens[-1].startswith(r"\end{"):
        token = tokens[-1]
        if token in ("^", "_") and not words:
            tokens.pop()
            small = Size(*(length * _SCRIPT for length in _atom(tokens, words)))
            more = max(small.width + 0.06 - script, 0)  # a subscript and a superscript share their room
            script += more
            if token == "^":
                piece = Size(more, max(0.42, base.ascent - 0.3) + small.ascent, 0)
            else:
                piece = Size(more, 0, max(0.22, base.descent - 0.05) + small.descent)
        else:
            piece = base = _atom(tokens, words)
            script = 0
            if token == "-" and previous in ("(", "=") and not words:
                piece = piece._replace(width=0.78)  # a negative sign has no space round it
        total, previous = _beside(total, piece), previous if token == " " else token
    return total


def _atom(tokens: list[str], words: bool) -> Size:
    token = tokens.pop() if tokens else " "
    if token == "{":
        inner = _row(tokens, words)
        del tokens[-1:]
        return inner
    if token.startswith(r"\begin{"):
        return _matrix(tokens)
    if token in _WORDS or token in _FUNCTIONS:
        inner = _atom(tokens, True) if token in _WORDS else _row(list(token[1:]), True)
        return inner._replace(width=inner.width + (0.25 if token in {r"\operatorname", *_FUNCTIONS} else 0))
    if token in _BOLD or token in _FONTS:
        inner = _argument(tokens, words or token.startswith(r"\text"))
        return inner._replace(width=inner.width * (1.2 if token in _BOLD else 1.05))
    if token in _ACCENTS:
        inner = _argument(tokens, words)
        return inner._replace(ascent=inner.ascent + 0.12)
    if token == r"\sqrt":
        inner = _argument(tokens, words)
        return Size(inner.width + 1, inner.ascent + 0.3, inner.descent + 0.15)
    if token in (r"\frac", r"\tfrac", r"\dfrac"):
        above, below = _argument(tokens, words), _argument(tokens, words)
        scale = 1.1 if token == r"\dfrac" else _SCRIPT
        width = max(above.width, below.width) * scale + 0.25
        return Size(width, 0.35 + above.height * scale, below.height * scale - 0.1)
    if east_asian_width(token[0]) == "W":
        return Size(1, 0.9, 0.25)
    return Size((_UPRIGHT if words else _MATHS).get(token, _UNKNOWN), 0.76, 0.26)


def _argument(tokens: list[str], words: bool) -> Size:
    while tokens[-1:] == [" "]:
        tokens.pop()
    return _atom(tokens, words)


def _matrix(tokens: list[str]) -> Size:
    rows: list[list[Size]] = [[]]
    while tokens:
        rows[-1].append(_row(tokens, words=False))
        ending = tokens.pop() if tokens else ""
        if ending == r"\\":
            rows.append([])
        elif ending != "&":
            break
    columns = range(max(map(len, rows)))
    width = sum(max(row[column].width for row in rows if column < len(row)) + 1 for column in columns)
    height = sum(max((cell.height for cell in row), default=0) + 0.45 for row in rows)
    return Size(width + 0.6, height / 2 + 0.3, height / 2 - 0.2)
