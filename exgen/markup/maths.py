r"""LaTeX maths, read into a small tree. Whatever is outside the vocabulary is refused.

`x^2 + \frac{1}{n}` is the row x, ^(2), +, \frac(1, n): a script is a node that follows its base.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from exgen.errors import ExgenError, suggest
from exgen.markup import vocabulary as v

MAX_LENGTH = 4000
MAX_DEPTH = 32
MAX_COLUMNS = 40
# Writers put this where they took a number out; no author can, since control characters are refused.
SLOT = "\0"


class MathNode(NamedTuple):
    r"""`name` is a character, a command, `{` for a group, or a run of digits.

    `text` is the content of \text, the length of \hspace, the name of an environment or a delimiter.
    The arguments of \left are its opening delimiter, its body and its closing delimiter. Those of \begin are
    its body, in which `&` and `\\` are nodes, and for an array the column letters.
    """

    name: str
    args: tuple[MathRow, ...] = ()
    text: str = ""


MathRow = tuple[MathNode, ...]

_TOKEN = re.compile(r"[ \t\r\n]*(\\operatorname\*|\\[a-zA-Z]+|\\.|.|$)", re.DOTALL)
_DIGITS = re.compile(r"[0-9]*(?:(?:\.|\{,\})[0-9]+)?")
_TEXT = re.compile(r"\s*\{((?:[^{}\\]|\\.)*)\}", re.DOTALL)
_TEXT_PIECE = re.compile(r"\\[a-zA-Z]+|\\.|[$%#&~]", re.DOTALL)
_TEXT_ESCAPES = {"\\" + char: char for char in "%#&$_{} "} | {"~": "\u00a0", r"\,": "\u202f"}
_LENGTH = re.compile(r"\s*\{\s*(-?(?:[0-9]{1,2}(?:\.[0-9]+)?|\.[0-9]+)(?:em|ex|pt|mm|cm))\s*\}")
_ROW_GAP = re.compile(r"\[[0-9.]+(?:em|ex|pt|mm)\]")
_SCRIPT_RUN = re.compile(f"[{''.join(v.SUPERSCRIPTS)}]+|[{''.join(v.SUBSCRIPTS)}]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)")
# A tab or a new line is legal, so it counts only where it completes a command: \theta, \nabla.
_EATEN = re.compile(
    r"\t(?:heta|au|imes|ext[a-z]*|ilde|op|anh?|frac|riangleq?|o)(?![a-zA-Z])|\n(?:abla|eq|otin)(?![a-zA-Z])"
)
_EATEN_IN_PROSE = re.compile(rf"(?<=\$)(?:{_EATEN.pattern})|\theta\b|\nabla\b")
_PLAIN = frozenset([*v.SYMBOLS, *v.FUNCTIONS, *v.SPACES, *v.STYLES, *v.LIMITS, *"+-*/=<>()[]|,.;:!?@'"])
_CLOSERS = {"}": "{", r"\right": r"\left", r"\end": r"\begin"}
_OPERATORS = frozenset([*v.LARGE, *v.FUNCTIONS, *v.NAMED, r"\mathop"])
COMMANDS = sorted(
    {name for name in _PLAIN if name[0] == "\\"}
    | {*v.ARGUMENTS, *v.TEXTS, *v.SIZES, *v.SYNONYMS, *v.SHORTHANDS}
    | {r"\left", r"\middle", r"\right", r"\begin", r"\end", r"\hspace", r"\not", r"\substack"}
)


def as_text(words: str) -> str:
    """Plain words inside maths. The signs that LaTeX would read as commands are left out."""
    return r"\text{" + re.sub(r"[\\{}$&#%^_~]", "", words) + "}"


def check_maths(tex: str) -> None:
    """Raise ExgenError unless every format can print this maths, which is given without its dollars."""
    if len(tex) > MAX_LENGTH:
        raise ExgenError(
            f"this maths is over {MAX_LENGTH} characters long", "Split it into several formulas."
        )
    check_escapes(tex, maths=True)
    try:
        parse_maths(tex)
    except ExgenError as error:
        shown = tex if len(tex) <= 60 else tex[:60] + "…"
        shown = re.sub("[\ue000-\ue7ff]", "…", shown)
        raise ExgenError(f"{error.cause} in ${shown}$", error.remedy) from None


def check_escapes(source: str, maths: bool = False) -> None:
    r"""Refuse control characters, which is what TOML makes of "\frac" and "\beta"."""
    if found := _CONTROL.search(source) or (_EATEN if maths else _EATEN_IN_PROSE).search(source):
        piece = source[found.start() :][:12].encode("unicode_escape").decode()
        raise ExgenError(
            "there is a control character at " + piece.replace(r"\x0c", r"\f").replace(r"\x08", r"\b"),
            r"In double quotes TOML reads \f, \b, \t, \n and \r as control characters. "
            r"Put LaTeX in single quotes: '$\frac{1}{2}$'.",
        )


@lru_cache(maxsize=8192)
def parse_maths(tex: str) -> MathRow:
    return _Parser(unicodedata.normalize("NFC", tex)).row("")


class _Parser:
    def __init__(self, source: str) -> None:
        self.source, self.at, self.depth = source, 0, 0

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.source, self.at):
            self.at = found.end()
        return found

    def token(self) -> str:
        """The next token, with other spellings replaced by the usual one; empty at the end."""
        found = self.match(_TOKEN)
        token = found[1] if found else ""
        if spelling := v.SHORTHANDS.get(token) or self.spell(token):
            self.source, self.at = f"{spelling} {self.source[self.at :]}", 0
            return self.token()
        return "\\ " if token[1:].isspace() else v.SYNONYMS.get(token, token)

    def spell(self, char: str) -> str:
        """LaTeX for a character that stands for some: σ, ², ŷ."""
        if len(char) != 1:
            return ""
        if (mark := self.source[self.at : self.at + 1]) in v.COMBINING and char.isalpha():
            self.at += 1
            return f"{v.COMBINING[mark]}{{{char}}}"
        if char.isascii():
            return ""
        if run := _SCRIPT_RUN.match(self.source, self.at - 1):
            self.at = run.end()
            sign, table = ("^", v.SUPERSCRIPTS) if char in v.SUPERSCRIPTS else ("_", v.SUBSCRIPTS)
            return f"{sign}{{{''.join(table[each] for each in run[0])}}}"
        letter, *marks = list(unicodedata.normalize("NFD", char))
        if len(marks) == 1 and marks[0] in v.COMBINING:
            return f"{v.COMBINING[marks[0]]}{{{letter}}}"
        return v.CHARACTERS.get(char, "")

    def row(self, closer: str) -> MathRow:
        nodes: list[MathNode] = []
        scripts = ""  # those that the current base already has
        while (token := self.token()) != closer:
            if not token:
                opener = _CLOSERS.get(closer, "[")
                raise ExgenError(f"{opener} is never closed", f"Add the missing {closer}.")
            if token in ("^", "_", "'"):
                primed = token != "_" and scripts.endswith("'")
                sign = "_" if token == "_" else "^"
                if sign in scripts and not primed:
                    raise ExgenError("a double superscript or subscript", "Group with braces: {x^a}^b.")
                scripts += sign + token
                if token == "'":
                    # x_1' is x'_1, which is the order that Typst needs.
                    nodes.insert(len(nodes) - ("_" in scripts), MathNode(token))
                else:
                    nodes.append(MathNode(token, (self.argument(token),)))
                continue
            scripts = ""
            if token in v.LIMITS and not (nodes and nodes[-1].name in _OPERATORS):
                raise ExgenError(f"{token} follows no operator", r"Put it straight after \sum or the like.")
            if token in ("&", "\\\\") and closer == r"\end":
                self.match(_ROW_GAP)
                nodes.append(MathNode(token))
            elif token == r"\middle" and closer == r"\right":
                nodes.append(MathNode(token, text=self.delimiter(token)))
            elif token in "0123456789" and (digits := self.match(_DIGITS)):
                nodes.append(MathNode(token + digits[0]))
            else:
                nodes.append(self.atom(token))
        return tuple(nodes)

    def argument(self, command: str) -> MathRow:
        token = self.token()
        if token in ("", "^", "_", "'", "&", SLOT, *_CLOSERS, *v.LIMITS):
            raise ExgenError(f"{command} lacks an argument", "Give each argument in braces.")
        node = self.atom(token)
        return node.args[0] if token == "{" else (node,)

    def delimiter(self, command: str) -> str:
        token = self.token()
        token = {"<": r"\langle", ">": r"\rangle"}.get(token, token)
        if token not in v.DELIMITERS:
            raise ExgenError(f"{command} lacks a bracket", rf"Write {command}(, {command}\{{ or the like.")
        return token

    def atom(self, token: str) -> MathNode:
        if token in _PLAIN or (len(token) == 1 and token.isascii() and token.isalnum()):
            return MathNode(token)
        if token == SLOT or "\ue000" <= token <= "\ue7ff":
            return MathNode(token)
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ExgenError(f"nesting deeper than {MAX_DEPTH} levels", "Name a part and define it apart.")
        node = self.compound(token)
        self.depth -= 1
        return node

    def compound(self, token: str) -> MathNode:
        if token == "{":
            return MathNode(token, (self.row("}"),))
        if token == r"\sqrt" and self.source.startswith("[", self.at):
            self.at += 1
            index = self.row("]")
            if any(node.args for node in index):
                raise ExgenError("the index of a root is too involved", r"Write it as in \sqrt[3]{x}.")
            return MathNode(token, (index, self.argument(token)))
        if token in v.ARGUMENTS:
            return MathNode(token, tuple(self.argument(token) for _ in range(v.ARGUMENTS[token])))
        if token in v.TEXTS:
            return MathNode(token, text=_TEXT_PIECE.sub(_text_piece, self.braced(token)))
        if token in v.SIZES:
            return MathNode(token, text=self.delimiter(token))
        if token == r"\left":
            opening, body = self.delimiter(token), self.row(r"\right")
            return MathNode(token, ((MathNode(opening),), body, (MathNode(self.delimiter(r"\right")),)))
        if token == r"\begin":
            return self.environment()
        if token == r"\substack":
            rows = self.braced(token)
            return MathNode(token, (_Parser(rows + r"\end").row(r"\end"),))
        if token == r"\not" and (negated := self.token()) in (*v.RELATIONS, *"=<>"):
            return MathNode(token, text=negated)
        if token == r"\hspace" and (length := self.match(_LENGTH)):
            return MathNode(token, text=length[1])
        if not token.isascii() and len(token) == 1 and unicodedata.category(token)[0] in "LNPS":
            return MathNode(r"\text", text=token)
        raise _unknown(token)

    def braced(self, command: str) -> str:
        if found := self.match(_TEXT):
            return found[1]
        raise ExgenError(
            f"{command} needs plain text in braces", f"Write {command}{{words}}, with no braces inside."
        )

    def environment(self) -> MathNode:
        name = self.braced(r"\begin")
        if name not in v.ENVIRONMENTS:
            raise ExgenError(f"unknown environment '{name}'", suggest(name, v.ENVIRONMENTS))
        columns = self.braced("array").replace(" ", "") if name == "array" else ""
        if name == "array" and not re.fullmatch(r"[lcr](\|?[lcr])*", columns):
            raise ExgenError(f"unknown array columns '{columns}'", "Use l, c and r, with | between them.")
        body = self.row(r"\end")
        if (end := self.braced(r"\end")) != name:
            raise ExgenError(rf"\begin{{{name}}} is closed by \end{{{end}}}", rf"Write \end{{{name}}}.")
        most = {"cases": 2, "gathered": 1, "array": len(columns.replace("|", ""))}.get(name, MAX_COLUMNS)
        if any(len(cells) > most for cells in grid(body)):
            raise ExgenError(f"a row of {name} has too many cells", f"It holds at most {most}.")
        return MathNode(r"\begin", (body, tuple(map(MathNode, columns))), name)


def grid(body: MathRow) -> list[list[MathRow]]:
    """The cells of an environment, by rows."""
    rows: list[list[MathRow]] = [[()]]
    for node in body:
        if node.name == "\\\\":
            rows.append([()])
        elif node.name == "&":
            rows[-1].append(())
        else:
            rows[-1][-1] += (node,)
    return rows[:-1] if len(rows) > 1 and rows[-1] == [()] else rows


def _text_piece(found: re.Match[str]) -> str:
    if found[0] in _TEXT_ESCAPES:
        return _TEXT_ESCAPES[found[0]]
    if found[0][0] != "\\":
        raise _unknown(found[0])
    raise ExgenError(rf"{found[0]} stands inside \text", r"Close the \text{…} before it.")


def _unknown(token: str) -> ExgenError:
    if token in _CLOSERS:
        return ExgenError(f"{token} has no matching {_CLOSERS[token]}", "Check the brackets and braces.")
    if token in ("%", "#", "$", "&"):
        lining_up = r" To line up rows, use \begin{aligned} … \end{aligned}." if token == "&" else ""
        return ExgenError(f"a bare {token}", f"Write \\{token} to print it.{lining_up}")
    misused = {
        "\\\\": r"For several lines, use \begin{aligned} … \end{aligned}.",
        r"\middle": r"It belongs between \left and \right.",
        r"\not": r"Put a relation after it, as in \not\equiv.",
        r"\hspace": r"Give a length under 100, as in \hspace{2em}.",
    }
    if token in misused:
        return ExgenError(f"{token} can't be used like this", misused[token])
    if token[0] != "\\" or len(token) == 1:
        return ExgenError(f"the character {token!r} can't be printed", r"Remove it, or put it in \text{…}.")
    remedy = suggest(token, COMMANDS)
    if not remedy.startswith("Did"):
        remedy = r"For a function's name write \operatorname{name}. Macros can't be defined."
    return ExgenError(f"unknown LaTeX command {token}", remedy)
