"""Reads a page's symbolic lines, and fails unless each is true, conforms in shape, and uses only defined symbols.

    assert check_question(load_question("logistic-step"), answer="formula") >= 3

Only the givens' values come from outside. Every other symbol has the value of the line that defines it, and a
formula answer must come to the key. So it is independent of exgen's calculus, its algebra and its printer.
"""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import exgen
from exgen.answers import make_plan
from exgen.document import Bullets, Equation, Math, Paragraph, Styled, Table, Working
from exgen.question.scenario import Options, Scenario
from tests.oracles.calculator import Undefined, calculate, mp, places_of, same
from tests.oracles.latex_parser import Unreadable, parse, tokens
from tests.oracles.numeric_lines import split_chain
from tests.oracles.printed_arrays import (
    INDICES,
    Algebra,
    Array,
    NoSuchEntry,
    are_equal,
    array,
    plain_name,
    split_entry,
)
from tests.oracles.printed_scalars import Unknown

_CONSTANTS = {"e", r"\pi", r"\infty", "0", "1", *INDICES}
_NOISE = mp.mpf(10) ** -15  # an irrational given arrives with 20 places


class Course(NamedTuple):
    rows: bool = False
    first: int = 1
    kink: int = 0
    softmax_by_rows: bool = False


def spans(text):
    for span in text:
        if isinstance(span, Math):
            yield span.tex
        elif isinstance(span, Styled):
            yield from spans(span.text)


def lines(blocks):
    """The LaTeX in these blocks, chain by chain."""
    for block in blocks:
        if isinstance(block, Working):
            for step in block.steps:
                yield from lines(step.blocks)
        elif isinstance(block, Equation):
            yield from (
                tex for tex in re.split(r",\s*\\quad|\\quad\s*\\text\{\s*and\s*\}\s*\\quad", block.tex)
            )
        elif isinstance(block, Paragraph):
            # "Write z for the logit" defines z in words.
            worded = [a for a, b in pairwise(block.text) if isinstance(b, str) and b.startswith(" for the ")]
            yield from (f"{tex} = {tex}" for tex in spans(worded))
            yield from (tex for tex in spans(block.text))
        elif isinstance(block, Bullets):
            yield from (tex for item in block.items for tex in spans(item))
        elif isinstance(block, Table):
            yield from (tex for cell in block.header for tex in spans(cell))


def symbols(tex):
    """The names in some LaTeX. A derivative needs no definition if what it is of and by have one."""
    for kind, text in tokens(tex):
        if kind != "symbol":
            continue
        if text.startswith((r"\frac{\partial", r"\left.")):
            inside = re.sub(r"\\frac|\\partial(\^\{2\})?|\\left\.|\\right(\||\\vert)_", " ", text)
            given_here = {plain_name(name) for name in re.findall(r"[{,]([^{,=]+)=", inside)}
            yield from (name for name in symbols(inside) if name not in given_here)
        else:
            yield plain_name(text)


def _stems(name):
    """A name, the array that it may be an entry of, and what it may be a step or a what-if value of."""
    yield name
    if entry := split_entry(name):
        yield from _stems(entry[0])
    if (bare := re.sub(r"\^\{(\(.*\)|(\\ast)+|\[\d+\])\}$", "", name)) != name:
        yield from _stems(bare)


class Page:
    def __init__(self, givens, course):
        self.givens, self.course = givens, course
        self.defined = set(_CONSTANTS)
        self.definitions = {}  # for each name, its letters if it is defined for a general entry, and its tree
        self.compared = 0
        self.assume({})

    def assume(self, values):
        self.values, self._open = self.givens | values, set()

    def lookup(self, name):
        if name not in self.values:
            letters, tree = self.definitions[name]
            if name in self._open:
                raise Unknown
            self._open.add(name)
            try:
                self.values[name] = self.algebra.over(letters, tree) if letters else self.algebra(tree)
            finally:
                self._open.remove(name)
        return self.values[name]

    @property
    def algebra(self):
        return Algebra(self.lookup, self.course)

    def introduce(self, tex):
        """The statement may bring in a symbol in any way. A general step h_t brings in every step."""
        for name in symbols(tex):
            self.defined |= {name, *(stem for stem in _stems(name) if re.search(r"[_^]\{?\(?[tijk]|:", name))}

    def require_defined(self, tex):
        for name in symbols(tex):
            assert not self.defined.isdisjoint(_stems(name)), f"{name} is not defined, in {tex}"

    def read(self, tex, solving):
        """Take in what a line defines. Returns its letters and its sides, as far as they are exactly equal."""
        (_, left), *rest = split_chain(tex)
        name, letters = _defined_by(left)
        if solving:
            for _, side in rest:
                if side != left:
                    self.require_defined(side)
            if rest and name and not name.startswith(r"\frac"):
                self.defined |= {name, (split_entry(name) or [name])[0]}
            self.require_defined(left)
        trees = []
        for relation, side in [("=", left), *rest]:
            if relation != "=":
                break
            trees.append(parse(side))
        if name and len(trees) > 1 and self._is_new(name, trees[1]):
            self.definitions[name] = letters, trees[1]
        return letters, trees

    def _is_new(self, name, tree):
        if name in self.definitions or name in self.givens:
            return False
        whole = split_entry(name)
        return not (
            whole and whole[1][0].isdigit() and (whole[0] in self.definitions or whole[0] in self.givens)
        )

    def value(self, letters, tree):
        try:
            return self.algebra.over(letters, tree) if letters else self.algebra(tree)
        except (Unknown, Undefined, NoSuchEntry, ZeroDivisionError):
            return None

    def compare(self, letters, trees):
        values = [value for tree in trees if (value := self.value(letters, tree)) is not None]
        for other in values[1:]:
            assert are_equal(values[0], other, _close), "the sides differ"
        self.compared += max(len(values) - 1, 0)


def _close(a, b):
    return same(a, b, _NOISE)


def _defined_by(left):
    """The name that a left side is, and the letters if it is a general entry."""
    try:
        kind, *rest = parse(left)
    except Unreadable:
        return None, ""
    general = re.search(rf"_\{{?([{INDICES}]{{1,2}})\}}?\}}?$", plain_name(left))
    letters = general[1] if general else ""
    if kind != "symbol":  # [aᵢⱼ]ᵢⱼ is a whole matrix
        return None, "" if kind == "labelled" and rest[1][0] == "general" else letters
    if general and re.search(rf"_\{{?[{INDICES}]+\}}?\}}\{{\\partial", plain_name(left)):
        return None, letters  # the slope of one entry by another
    return (split_entry(left)[0] if general else plain_name(left)), letters


def as_value(texts, course):
    """A number or array from the JSON."""
    if isinstance(texts, str):
        return calculate(texts)
    cells = np.frompyfunc(calculate, 1, 1)(np.array(texts, dtype=object))
    return Array(cells) if cells.ndim == 2 else array([cells] if course.rows else cells[:, None])


def check_question(question, cell=None, answer=None, conventions=None):
    result = exgen.solve(question, cell=cell, seed=3, answer=answer, conventions=conventions)
    options = Options(cell, conventions=conventions or {}, answer=answer)
    return check_meaning(result, make_plan(Scenario(question, options, result.variants[0].get("setting"))))


def check_meaning(result, plan):
    """How many pairs of sides were compared. The plan tells only how each given is spelt, and the conventions."""
    scenario, (exercise,), (data,) = plan.scenario, result.page.body, result.variants
    by_rows = "Softmax acts on each row." in exercise.problem.closing
    course = Course(scenario.rows, scenario.first_class, int(scenario.conventions["relu_at_zero"]), by_rows)

    def values(suffix):
        keys = {key.replace("@", "_in_part_"): key for key in plan.model if key.partition("@")[2] == suffix}
        return {
            plain_name(plan.printer.entry(keys[key])): as_value(texts, course)
            for key, texts in data["given"].items()
            if key in keys
        }

    page, problem = Page(values(""), course), exercise.problem
    statement = [
        *problem.statement,
        *(b for part in problem.parts for b in part.prompt),
        Paragraph(problem.closing),
    ]
    for tex in lines(statement):
        page.introduce(re.sub(r"\\text\{ for (every|some) \}", " ", tex))
        try:
            for step in _steps(tex) if scenario.content.repeat else [tex]:
                page.read(step, solving=False)
        except Unreadable:
            if not (scenario.content.text or tex.startswith("t = 1,") or tex in (r"\max", r"\min")):
                raise
    for part in problem.parts:
        page.introduce(part.symbol)
    for place, solution in enumerate(exercise.solution.parts):
        page.assume(values(str(place + 1)))
        _check_part(page, solution, data["answers"][place], bool(scenario.content.notation))
    return page.compared


def _steps(tex):
    """A formula for a general step t, for each of the first few."""
    for t in (1, 2, 3):
        yield re.sub(r"(?<=[_^]\{)(\(?)t(-1)?(?=\)?\})", lambda m, t=t: f"{m[1]}{t - bool(m[2])}", tex)


def _check_part(page, solution, answer, own_notation):
    chains = []
    ending = list(spans(solution.answer))[:1] if "formula" in answer else []
    for tex in [*lines(solution.blocks), *ending]:
        try:
            chains.append((tex, *page.read(tex, solving=True)))
        except Unreadable:
            if not own_notation:
                raise
    for tex, letters, trees in chains:  # only now, since the chain rule comes before its factors
        try:
            page.compare(letters, trees)
        except AssertionError as error:
            raise type(error)(f"{error}, in {tex}") from error
    if ending and chains and (meant := page.value("", chains[-1][2][-1])) is not None:
        key = as_value(answer["value"], page.course)
        half = mp.mpf(10) ** -min(map(places_of, np.ravel(answer["value"]))) / 2
        assert are_equal(meant, key, lambda a, b: abs(a - b) <= half + _NOISE), (
            f"{chains[-1][0]} is not the key"
        )
