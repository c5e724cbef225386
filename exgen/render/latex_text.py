"""Literal text as LaTeX that pdflatex sets with no further package."""

import re
import unicodedata
from functools import lru_cache

from exgen.markup import vocabulary as v

_REPLACEMENTS = {char: "\\" + char for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    # After \item or \\ these would be read as options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\u00a0": "~",
    "\u2009": r"\,",
    "\u202f": r"\,",
    "\u2011": r"\mbox{-}",
    "\u200b": r"\allowbreak{}",
    "−": r"\ensuremath{-}",
    "′": r"\ensuremath{'}",
    "√": r"\ensuremath{\surd}",
    "✔": r"\ensuremath{\checkmark}",
    "✗": r"\ensuremath{\times}",
    "⁄": "/",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        "`'^~=u.\"rHvdck",
        strict=True,
    )
)
# What LaTeX's own UTF-8 input knows in the T1 encoding.
_NATIVE = re.compile("(?![ĦħĸĿŀŉŦŧſ])[ -~¡-ſȘ-ț–—‘’‚“”„†‡•…‰‹›€™№]")
_SPECIAL = re.compile(r"[^\u0300-\u036f][\u0300-\u036f]+|[^ -~]|[#$%&_{}\\^~`'\"\[\]*]|([-<>,])(?=\1)")


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    return _SPECIAL.sub(_replacement, unicodedata.normalize("NFC", text))


def _replacement(found: re.Match[str]) -> str:
    char = found[0]
    if found[1]:
        return char + "{}"  # or -- would be a dash
    if char in _REPLACEMENTS:
        return _REPLACEMENTS[char]
    if char == "\0" or _NATIVE.fullmatch(char):
        return char
    if char.isspace():
        return " "
    if char in v.SUPERSCRIPTS or char == "ᵀ":
        return rf"\textsuperscript{{{escape(unicodedata.normalize('NFKC', char))}}}"
    if char in v.SUBSCRIPTS:
        return rf"\textsubscript{{{escape(unicodedata.normalize('NFKC', char))}}}"
    if char in v.CHARACTERS:
        command = v.CHARACTERS[char].replace(r"\mathbb{1}", r"\mathbf{1}").replace(r"\coloneqq", ":=")
        return rf"\ensuremath{{{command}}}"
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if marks and letter in v.GREEK.values() and marks[0] in v.COMBINING:
        return rf"\ensuremath{{{v.COMBINING[marks[0]]}{{{v.CHARACTERS[letter]}}}}}"
    if marks and _NATIVE.match(letter) and all(mark in _ACCENTS for mark in marks):
        return "".join(f"\\{_ACCENTS[mark]}{{" for mark in marks[::-1]) + escape(letter) + "}" * len(marks)
    if (plain := unicodedata.normalize("NFKC", char)) != char:
        return escape(plain)  # ⅓, ﬁ, ℃
    return "".join(
        each if each.isalnum() and each.isascii() else rf"\codepoint{{{ord(each):04X}}}" for each in char
    )
