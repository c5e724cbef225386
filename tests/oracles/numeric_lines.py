"""Reads a printed solution as a student with a calculator would, and fails on a false or ugly line.

    tally = check_result(exgen.solve("logistic-step"))
    assert tally.numeric >= 4

`=` must be exact, and `≈` the left side rounded once to the printed places. Symbols take the values that the
page gave them. A display or table cell that cannot be read is a failure. Formulas over whole arrays are left to
`symbolic_lines.py`. It sees only the output, so it is independent of all of exgen.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from tests.oracles.calculator import Undefined, check_lines, mp, places_of, rounded, rounds_to, same
from tests.oracles.latex_parser import Unreadable, parse
from tests.oracles.printed_scalars import Evaluation, Unknown, entry_name, has_symbols

ABOUT = r"\approx"
UGLY = {
    "two signs meet": r"(?:[-+]|\\cdot|\\times)\s*[-+](?!\})",
    "a negative zero": r"(?:^|[=({&,]|\\approx|\\\\)\s*-0(?:\.0+)?\s*(?:$|[=)}&,+-]|\\approx|\\\\|\\end)",
    "a factor of 1": r"(?<![\w.^])1\s*(?:[a-zA-Z]|\\(?:hat|mathbf|boldsymbol|eta|lambda|ln|sigma|tanh)\b)",
    "a computer's exponent": r"\d[eE][-+]?\d",
}
_STRAY = re.compile(r"[\x00-\x08]|\b(?:nan|inf|None|mpq|mpfr)\b")
_WORDS = re.compile(r"\\text\{[^{}]*\}")
# A subscript is not arithmetic: z_{1i} has no factor of 1.
_SUBSCRIPT = re.compile(r"_\{(?:[^{}]|\{[^{}]*\})*\}")
_INLINE = re.compile(r"\$`(.*?)`\$")
_NOTE = re.compile(r"\\qquad(?:\\text\{\(.*|\{\(\d+ \\times \d+\)\})$")
_UNIT = re.compile(r"\\ \\text\{(?:[^{}\\]|\\.)*\}\s*$")
_NESTING = re.compile(r"\\begin|\\end|\\approx|\\\\(?:\[\d+pt\])?|\\[a-zA-Z]+|\\.|.", re.S)


@dataclass
class Tally:
    numeric: int = 0  # pairs of adjacent sides, both numbers
    symbolic: int = 0  # pairs with symbols, which took their printed values
    unknown: int = 0  # pairs with a side that has no printed value
    lines: int = 0  # lines of the JSON
    meant: int = 0  # pairs that `symbolic_lines.py` compared


class Side(NamedTuple):
    tree: tuple | None
    value: object = None  # a number, rows of numbers, or None if unknown
    symbolic: bool = True
    rounded: bool = False


def check_result(result, own_notation=False):
    """Check the Markdown and the JSON lines of what `exgen.solve` or `exgen.examples` returned."""
    tally = check_markdown(result.text("md"), own_notation)
    tally.lines = sum(map(check_lines, result.variants))
    return tally


def check_markdown(text, own_notation=False):
    """With `own_notation`, a side with an author's LaTeX in it may be unreadable. A side of numbers never may."""
    if "{,}" in text:
        text = text.replace("{,}", ".").replace(";", ",")
    page = _Page(own_notation, first=0 if "numbered from 0" in text else 1)
    for block in re.findall(r"```math\n.*?\n```|(?:^\|[^\n]*\n)+|[^\n]+", text, re.S | re.M):
        try:
            page.read(block)
        except AssertionError as error:
            raise type(error)(f"{error}\nin: {block}") from None
    return page.tally


def check_form(tex):
    maths = _WORDS.sub("…", tex)
    assert not _STRAY.search(maths), "ugly form: a stray character"
    arithmetic = _SUBSCRIPT.sub("_{…}", maths)
    for fault, pattern in UGLY.items():
        assert not re.search(pattern, arithmetic), f"ugly form: {fault}"


def split_chain(tex):
    """The (relation, side) pairs of a chain, less the marks that break it over lines."""
    links, depth, grids = [["", ""]], 0, 0
    for token in _NESTING.findall(
        re.sub(r"\\(?:begin|end)\{aligned\}|\\(?:quad)\s*\{\}|\\qquad\s*(?:\{\})?", " ", tex)
    ):
        depth += (token in ("{", "(", "[", r"\begin")) - (token in ("}", ")", "]", r"\end"))
        grids += (token == r"\begin") - (token == r"\end")
        if not depth and token in ("=", ABOUT):
            links.append([token, ""])
        elif grids or not (token == "&" or token.startswith("\\\\")):
            links[-1][1] += token
    return [(relation, _UNIT.sub("", side.strip()).strip()) for relation, side in links]


def _literal(tree):
    """For a number as it is printed, a test of whether a value rounds to it."""
    match tree:
        case ("number", text):
            return lambda value: rounds_to(value, text)
        case ("neg", inner) if test := _literal(inner):
            return lambda value: test(-value)
        case ("bracket", ("add", *_) as inner):
            return _literal(inner)
        case ("mul", ("number", text), ("pow", ("number", "10"), exponent)) if not has_symbols(exponent):
            scale = 10 ** Evaluation({})(exponent)
            return lambda value: same(rounded(value / scale, places_of(text)), mp.mpf(text))
        case ("add", ("number", "1"), ("mul", _, ("pow", ("number", "10"), _)) as gap) | (
            "add",
            ("number", "1"),
            ("neg", ("mul", _, ("pow", ("number", "10"), _))) as gap,
        ) if test := _literal(gap):
            return lambda value: test(value - 1)
    return None


def _cells(side):
    if not isinstance(side.value, list):
        return [(side.tree, side.value)]
    tree = side.tree[2] if side.tree[0] == "labelled" else side.tree  # a column, written as a row transposed
    trees = [cell for row in tree[1] for cell in row] if tree[0] == "array" else None
    trees = tree[1] if tree[0] == "list" else trees
    values = [value for row in side.value for value in row]
    return list(zip(trees or [side.tree] * len(values), values, strict=True))


def _is_result(side):
    return side.value is not None and all(_literal(tree) for tree, _ in _cells(side))


def _is_carried(side, tex):
    """A number, or a small fraction in lowest terms, which the working keeps."""
    fraction = re.fullmatch(r"\s*-?\\frac\{(\d\d?)\}\{(\d\d?)\}\s*", tex)
    return _is_result(side) or bool(fraction and gcd(*map(int, fraction.groups())) == 1)


class _Page:
    def __init__(self, own_notation, first):
        self.own_notation, self.first, self.tally = own_notation, first, Tally()
        self.restart()

    def restart(self):
        self.known, self.assumed, self.apart, self.outside, self.solving = {}, {}, set(), None, False

    def read(self, block):
        display = block.startswith("```")
        maths = [block[8:-4].replace("\n", " ")] if display else _INLINE.findall(block)
        for tex in maths:
            check_form(tex)
        if block.startswith("#"):
            self.restart()
        elif heading := re.match(r"\*\*Solution(?: \((\w)\))?", block):
            self.begin(heading[1])
        elif not self.solving:
            self.statement(block, maths)
        elif display:
            self.display(maths[0])
        elif block.startswith("|"):
            self.table(block)
        elif block.startswith("(since"):
            self.since(maths[0])
        elif block.startswith("> **Answer.**"):
            self.chain(split_chain(maths[0]), bind=False) if maths else None
        else:
            for tex in maths:
                self.prose(tex)

    def begin(self, label):
        """What a part assumes, and all that follows from it, lasts for that part."""
        self.known, self.outside, self.solving = self.outside or self.known, None, True
        stated = self.assumed.get(label, {})
        self.outside = self.known if stated.keys() & self.known.keys() or label in self.apart else None
        self.known = self.known | stated

    def statement(self, block, maths):
        part = re.match(r"\*\*\((\w)\)\*\*", block)
        if part and "this part" in block:
            self.apart.add(part[1])
        for tex in maths if not block.startswith(("|", ">")) else ():
            self.prose(tex)
            links = split_chain(tex)
            last = self.side(links[-1][1], {}, lenient=True)
            if len(links) > 1 and last.value is not None and not last.symbolic:
                into = self.assumed.setdefault(part[1], {}) if part else self.known
                self.bind(links[0][1], last.value, links[-1][0] == ABOUT, into)

    def prose(self, tex):
        """An author's maths may be anything, but where it is all numbers it must be true."""
        links = split_chain(tex)
        sides = [
            self.side(side, {}, lenient=True) if not re.search(r"\be\b", side) else Side(None)
            for _, side in links
        ]
        for (relation, _), (left, right) in zip(links[1:], pairwise(sides), strict=True):
            if not (
                left.symbolic or right.symbolic or left.tree[0] == "compare" or right.tree[0] == "compare"
            ):
                self.compare(left, relation, right)

    def display(self, tex):
        if note := _NOTE.search(tex):
            tex = tex[: note.start()]
        for chain in re.split(r",\s*\\quad", tex):
            self.chain(split_chain(chain))
        if note and (since := re.fullmatch(r"\\qquad\\text\{\(since \}\{(.*)\}\\text\{\)\}", note[0])):
            self.since(since[1])

    def since(self, tex):
        side = self.side(tex.replace(r"\text{, as }", r"\text{ and }"), self.known)
        assert side.value is None or side.value or side.rounded, f"a false reason: {tex}"

    def table(self, block):
        header, _, *rows = [
            [_INLINE.findall(cell) for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            for line in block.splitlines()
        ]
        for row in rows:
            index = {"i": row[0][0]} if header[0] == ["i"] else {}
            for heading, cell in list(zip(header, row, strict=True))[bool(index) :]:
                if not index:
                    [self.chain(split_chain(tex), bind=False) for tex in cell]
                    continue
                (_, start), *rest = split_chain(cell[0])
                self.chain([*split_chain(heading[0]), ("", start), *rest], index)
                for reason in cell[1:]:
                    self.since(reason)

    def side(self, tex, known, index=None, lenient=False):
        try:
            tree = parse(tex)
        except Unreadable:
            numeric = not re.search(r"[a-df-zA-Z]", re.sub(r"\\[a-zA-Z]+|\{(ReLU|bmatrix)\}", "", tex))
            if lenient or (self.own_notation and not numeric):
                return Side(None)
            raise
        evaluate = Evaluation(known, index, self.first)
        try:
            value = evaluate(tree)
        except (Unknown, Undefined) as error:
            assert lenient or has_symbols(tree), f"no value: {tex} ({error})"
            return Side(tree)
        return Side(tree, value, evaluate.symbolic, evaluate.rounded)

    def chain(self, links, index=None, bind=True):
        sides, known = [], self.known
        for _, tex in links:
            sides.append(self.side(tex, known, index))
            if (
                "e" in known
                and len(sides) > 1
                and (not sides[-1].symbolic or re.search(r"\\exp|\\sigma\(", tex))
            ):
                known = {key: value for key, value in known.items() if key != "e"}  # from here e is 2.718…
        if bind and (sides[0].symbolic or links[0][1] == "e"):
            sides[0] = Side(sides[0].tree)  # it is being defined
        for (relation, _), (left, right) in zip(links[1:], pairwise(sides), strict=True):
            self.compare(left, relation, right, answer=not bind)
        if bind and len(links) > 1:
            # In `= 0.24243 ≈ 0.2424` the working carries the first, and the second is the answer.
            last = len(sides) - 1
            last -= last > 1 and _is_result(sides[last]) and _is_carried(sides[last - 1], links[last - 1][1])
            inexact = any(relation == ABOUT for relation, _ in links[: last + 1])
            inexact |= any(side.rounded for side in sides)
            self.bind(links[0][1], sides[last].value, inexact, self.known, index)

    def compare(self, left, relation, right, answer=False):
        # Rounded values satisfy an identity, such as a cancellation, only roughly.
        if left.value is None or right.value is None or (right.symbolic and (left.rounded or right.rounded)):
            self.tally.unknown += 1
            return
        before, after = _cells(left), _cells(right)
        assert len(before) == len(after), "the sides have different sizes"
        for (_, a), (tree, b) in zip(before, after, strict=True):
            test = _literal(tree) if relation == ABOUT or (answer and left.rounded) else None
            assert same(a, b) or (test and test(a)), (
                f"false line: {mp.nstr(a, 15)} {relation} {mp.nstr(b, 15)}"
            )
        if left.symbolic or right.symbolic:
            self.tally.symbolic += 1
        else:
            self.tally.numeric += 1

    def bind(self, tex, value, inexact, known, index=None):
        symbol = Evaluation({}, index).name(re.sub(r"\s", "", tex))
        if value is None:
            known.pop(symbol, None)
        elif not isinstance(value, list):
            known[symbol] = (value, inexact)
        else:
            for i, row in enumerate(value):
                for j, entry in enumerate(row):
                    known[entry_name(symbol, [str(i + self.first), str(j + self.first)])] = (entry, inexact)
                    if len(value) == 1 or len(row) == 1:
                        known[entry_name(symbol, [str(i + j + self.first)])] = (entry, inexact)
