"""Estimated widths in em, a little on the wide side, so that lines can be broken without typesetting them."""

from collections.abc import Iterator
from functools import lru_cache

from exgen.document import Math, Text
from exgen.markup import vocabulary as v
from exgen.markup.maths import SLOT, MathNode, MathRow, grid, parse_maths
from exgen.markup.numbers import split

_ATOMS = dict.fromkeys((*v.RELATIONS, *"=<>"), 1.35) | dict.fromkeys((*v.BINARY, *"+-*"), 1.23)
_ATOMS |= dict.fromkeys((*v.OPENING, *v.CLOSING, *v.FENCES, *"()[]|,;.'!ijlt"), 0.42)
_ATOMS |= dict.fromkeys((*v.LARGE, *(name for name, char in v.RELATIONS.items() if char >= "⟵")), 1.9)
_ATOMS |= dict.fromkeys((*"ABCDEFGHIJKLNOPQRSTUVXYZmw", *v.ORDINARY), 0.82) | dict.fromkeys("MW", 1.1)
_ATOMS |= {name: 0.5 * len(name) - 0.35 for name in v.FUNCTIONS} | dict.fromkeys((*v.STYLES, *v.LIMITS), 0)
_ATOMS |= v.SPACES | {r"\cdot": 0.73, r"\partial": 0.58, r"\cdots": 1.4, r"\ldots": 1.4, r"\dots": 1.4}
_PADDING = dict.fromkeys(v.FRACTIONS, 0.25) | {r"\sqrt": 1, r"\boxed": 0.7, r"\binom": 1.5, r"\pmod": 4}
_SCALES = {r"\mathbf": 1.15, r"\boldsymbol": 1.15, r"\tfrac": 0.82}
_EM_PER_UNIT = {"em": 1, "ex": 0.45, "pt": 0.1, "mm": 0.27, "cm": 2.7}
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_LETTERS = dict.fromkeys(" fijlrtI.,;:!'()[]-", 0.34) | dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZw+=<>&#@", 0.77)
_LETTERS |= dict.fromkeys("mMW%—…", 0.95)


def maths_width(tex: str) -> float:
    # All digits are equally wide, so lines that differ only in them share an entry in the cache.
    return _width(tex if r"\hspace" in tex else tex.encode().translate(_ZEROS).decode())


def text_width(text: Text) -> float:
    return sum(
        _letters(span)
        if isinstance(span, str)
        else maths_width(span.tex)
        if isinstance(span, Math)
        else 1.2 * text_width(span.text)
        for span in text
    )


def row_width(row: MathRow) -> float:
    return _row(row, iter(()))


@lru_cache(maxsize=16384)
def _width(tex: str) -> float:
    skeleton, numbers = split(tex)
    return _row(parse_maths(skeleton), iter(numbers))


@lru_cache(maxsize=4096)
def _letters(text: str) -> float:
    return sum(_LETTERS.get(char, 0.53 if char < "\u2000" else 1) for char in text)


def _row(row: MathRow, numbers: Iterator[str]) -> float:
    total, previous = 0.0, "("
    for node in row:
        name = node.name
        if name == "-" and previous in "([=,":
            total += 0.78  # a sign has no space round it
        else:
            total += _ATOMS[name] if name in _ATOMS else _atom(node, numbers)
        previous = name
    return total


def _atom(node: MathNode, numbers: Iterator[str]) -> float:
    name = node.name
    if name == SLOT or name[0].isdigit():
        digits = next(numbers) if name == SLOT else name
        return 0.5 * len(digits) - 0.2 * digits.count(".") - 1.2 * digits.count(",")
    if name in v.TEXTS:
        return _letters(node.text) + sum(0.5 * len(next(numbers)) - 0.5 for _ in range(node.text.count(SLOT)))
    if name == r"\hspace":
        return float(node.text[:-2]) * _EM_PER_UNIT[node.text[-2:]]
    if not node.args:
        return 0.6
    if name in (r"\begin", r"\substack"):
        columns: dict[int, float] = {}
        for cells in grid(node.args[0]):
            for index, cell in enumerate(cells):
                columns[index] = max(columns.get(index, 0), _row(cell, numbers))
        return sum(columns.values()) + len(columns) + 0.5
    widths = [_row(arg, numbers) for arg in node.args]
    if name in "^_":
        return 0.75 * widths[0] + 0.05
    if name == r"\left":
        return widths[1] + 1.4
    return max(widths) * _SCALES.get(name, 1) + _PADDING.get(name, 0)
