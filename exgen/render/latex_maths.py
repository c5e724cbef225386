"""Maths trees as LaTeX again, in the spelling that each reader understands."""

import re
from collections.abc import Callable

from exgen.markup import vocabulary as v
from exgen.markup.maths import SLOT, MathNode, MathRow
from exgen.markup.numbers import by_skeleton
from exgen.render import latex_text

_SPACED = frozenset([*v.RELATIONS, *v.BINARY, *"+-=<>&", "\\\\"])
_BEFORE_SIGN = _SPACED | {*v.OPENING, *"([,;", ""}
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")
# MathJax prints the backslash of \text{\%}, so these step out of the text.
_NOT_TEXT = {char: "\\" + char for char in "%#&$_{}"} | {
    "<": "{<}",
    ">": "{>}",
    "|": r"\vert{}",
    "`": r"\text{‘}",
}
_NOT_TEXT_PATTERN = re.compile(f"([{re.escape(''.join(_NOT_TEXT))}])")


class Dialect:
    """`spelling` replaces commands and characters; `text` writes a text command and its literal content."""

    def __init__(
        self, spelling: dict[str, str], text: Callable[[str, str], str], operators: bool = True
    ) -> None:
        self.spelling, self.text, self.operators = spelling, text, operators

    def row(self, row: MathRow) -> str:
        out, previous = "", ""
        for node in row:
            atom = self.atom(node)
            if node.name in _SPACED and not (node.name in "+-" and previous in _BEFORE_SIGN):
                out += f"{atom} " if out[-1:] in ("", " ") else f" {atom} "
            elif previous == "\\\\" and node.name in "[*":
                out += "{}" + atom  # or it would be an option of \\
            else:
                gap = (atom[:1].isalnum() or atom[:1] == SLOT) and _ENDS_IN_COMMAND.search(out[-20:])
                out += " " * bool(gap) + atom + " " * (node.name in ",;")
            previous = node.name
        return out + "{}" if previous == "\\ " else out.rstrip(" ")

    def atom(self, node: MathNode) -> str:
        name = node.name
        if name in v.TEXTS:
            return self.text(name, node.text)
        if not node.args:
            if name == r"\hspace":
                return f"{name}{{{node.text}}}"
            return self.spelling.get(name, name) + self.spelling.get(node.text, node.text)
        args = [self.row(arg) for arg in node.args]
        if name == r"\left":
            return rf"\left{args[0]} {args[1]} \right{args[2]}"
        if name == r"\begin":
            columns = "".join(column.name for column in node.args[1])
            start = f"{{{columns}}}" if columns else "{}" * args[0].startswith("[")
            return rf"\begin{{{node.text}}}{start} {args[0]} \end{{{node.text}}}"
        if name == r"\sqrt" and len(args) == 2:
            return rf"\sqrt[{{{args[0]}}}]{{{args[1]}}}"
        if name in v.NAMED and not self.operators:
            return rf"\mathop{{\mathrm{{{args[0]}}}}}" + ("" if name.endswith("*") else r"\nolimits ")
        if name in (r"\mathbb", r"\mathcal") and not re.fullmatch("[A-Z]+", args[0]):
            name = r"\mathbf" if name == r"\mathbb" else r"\mathit"  # TeX has these in capitals only
        if name == r"\mathbf" and any(child.name in v.GREEK for child in node.args[0]):
            name = r"\boldsymbol"
        return name.removeprefix("{") + "".join(f"{{{arg}}}" for arg in args)


def source_text(command: str, text: str) -> str:
    """A text command as `parse_maths` reads it."""
    return command + "{" + re.sub("[%#&$_{}]", r"\\\g<0>", text) + "}"


def _pdflatex_text(command: str, text: str) -> str:
    return f"{command}{{{latex_text.escape(text)}}}"


def _mathjax_text(command: str, text: str) -> str:
    pieces = [piece for piece in _NOT_TEXT_PATTERN.split(text) if piece] or [""]
    return "".join(_NOT_TEXT.get(piece) or f"{command}{{{piece}}}" for piece in pieces)


_SIGNS = {r"\lt": "<", r"\gt": ">"}
_BARS = {"|": r"\vert", r"\|": r"\Vert"}  # a bar would end a table's cell

to_source = Dialect({}, source_text).row
to_pdflatex = by_skeleton(Dialect(_SIGNS, _pdflatex_text).row, "{,}")
to_jupyter = by_skeleton(Dialect(_SIGNS | _BARS, _mathjax_text).row, "{,}")
to_github = by_skeleton(
    Dialect({"<": r"\lt", ">": r"\gt"} | _BARS, _mathjax_text, operators=False).row, "{,}"
)
