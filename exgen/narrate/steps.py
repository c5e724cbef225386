"""An outline's steps, with one variant's numbers in them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exgen.document import Block, Equation, Math, Paragraph, Step, Table, Text
from exgen.formula.indexed import entrywise
from exgen.formula.latex import Printer
from exgen.formula.notation import upright
from exgen.formula.plain import plain
from exgen.formula.tree import COMPARISONS, ZERO, Node, contains, names, position
from exgen.memo import memoised
from exgen.narrate import placeholders
from exgen.narrate.arithmetic import Sum, substitute
from exgen.narrate.introductions import Introduction, sentence
from exgen.narrate.numbers import ABOUT, EQUAL, quoted, unit_of, worked_tex
from exgen.narrate.outline import works
from exgen.narrate.sections import Item, Section, Work
from exgen.plan.quantity import Quantity
from exgen.question.prose import read_prose
from exgen.variant.variant import Variant
from exgen.words import Words

Chain = list[tuple[str, str]]
_IN_FULL = 4  # a vector of up to this many entries has each one worked
_COFACTORS_IN_FULL = 9
_MOST_REASONS = 3
_SHIFTED: Text = (
    "Subtracting the largest logit from all of them changes no probability, and keeps the exponentials small.",
)


class Calculation(NamedTuple):
    """A line as the JSON has it."""

    calc: str
    relation: str
    result: str


class StepWriter:
    def __init__(self, variant: Variant, words: Words) -> None:
        self.words = words
        self.variant, self.plan, self.working = variant, variant.plan, variant.working
        self.printer = variant.plan.printer
        self.answers = {
            key: shown for answer in variant.answers for key, shown in answer.rounded_entries().items()
        }
        self._remark: Text = ()
        self._sums: dict[str, Sum] = {}

    def step(self, section: Section) -> Step:
        self._remark = ()
        blocks: list[Block] = []
        for item in section.items:
            for block in self._written(item):
                last = blocks[-1] if blocks else None
                if (
                    isinstance(block, Table)
                    and isinstance(last, Table)
                    and (joined := _side_by_side(last, block))
                ):
                    blocks[-1] = joined
                else:
                    blocks.append(block)
        why = placeholders.sentence(self.variant, read_prose(section.why), self.words) if section.why else ()
        return Step(section.title, tuple(blocks), why or section.reason or self._remark)

    def _written(self, item: Item) -> Iterable[Block]:
        if isinstance(item, Introduction):
            return [Paragraph(sentence(self.variant, item, self.words))]
        return self._blocks(item) if isinstance(item, Work) else [item]

    def _blocks(self, work: Work) -> Iterator[Block]:
        quantity, keys = work.quantity, work.keys
        left, sides = work.sides[0], [(EQUAL, side) for side in work.sides[1:]]
        if self._is_idle(work):
            return
        if quantity.role == "shift":
            self._remark = _SHIFTED
        if not keys:
            yield from [_equation(left, sides, self._shape(work))] if sides else []
        elif not quantity.shape:
            yield from self._scalar(work, left, sides)
        elif work.tabular:
            yield self._table(work)
        else:
            yield from self._array(work, left, sides)

    def _scalar(self, work: Work, left: str, sides: Chain) -> Iterator[Block]:
        chain, note = self.line(work.keys[0], not sides)
        if unit := unit_of(self.plan, work.quantity.node):
            chain[-1] = (chain[-1][0], rf"{chain[-1][1]}\ {upright(unit)}")
        if sides and sides[-1][1].endswith(r"\end{cases}"):  # the branch taken gets a line of its own
            yield _equation(left, sides)
            sides = []
        if (equation := _equation(left, sides + chain, note or work.note)).chain:
            yield equation

    def _array(self, work: Work, general: str, sides: Chain) -> Iterator[Block]:
        quantity, keys = work.quantity, work.keys
        left, whole = self.printer(quantity.node), len(keys) == len(quantity.keys)
        relation = ABOUT if any(map(self.working.is_rounded, keys)) else EQUAL
        cells = [worked_tex(self.variant, key) for key in keys]
        result = [(relation, self.printer.array(cells, quantity.shape))] if whole else []
        if (
            whole
            and general == left
            and all(self.plan.correct_lines[key].formula.op in ("name", "num") for key in keys)
        ):
            yield _equation(left, sides + result, self._shape(work))
            return
        is_matrix = quantity.shape[1:] > (1,) or (quantity.role == "gradient" and not self.printer.lists)
        all_shown = len(keys) <= (_IN_FULL if whole else 2 * _IN_FULL) and not (
            whole and is_matrix and keys[1:]
        )
        all_shown |= quantity.role == "inverting" and len(keys) <= _COFACTORS_IN_FULL
        first = keys[0] if all_shown else next(filter(self._is_worth_showing, keys), keys[0])
        # Where the first entry's formula says it all, the vector's would only repeat it.
        if len(sides) > 1 or (sides and not (self.printer.lists and quantity.entrywise and all_shown)):
            yield _equation(general, sides, self._shape(work))
        branches = {self._branches(first)}
        shown = 0
        for key in keys:
            chain, note = self.line(key, key == first or not _same_pattern(quantity), brief=key != first)
            if (
                all_shown
                or key == first
                or (self._branches(key) not in branches and len(branches) < _IN_FULL)
            ):
                branches.add(self._branches(key))  # an entry on another branch is not "likewise"
                shown += 1
                yield _equation(self.printer.key(key), chain, note)
        if shown < len(keys) and whole:
            yield _equation(left, result, ("(the rest likewise)",))
        elif whole and quantity.role == "inverting":
            yield _equation(left, result)
        elif shown < len(keys):
            rest = [
                f"{self.printer.key(key)} {relation} {cell}" for key, cell in zip(keys, cells, strict=True)
            ]
            yield from (
                Equation(r",\quad ".join(rest[i : i + _IN_FULL])) for i in range(0, len(rest), _IN_FULL)
            )

    def _is_worth_showing(self, key: str) -> bool:
        return bool(self.working.values[key])

    def _branches(self, key: str) -> tuple[bool, ...]:
        return tuple(holds for _, holds in self.sum(key).tests)

    def sum(self, key: str) -> Sum:
        if key not in self._sums:
            self._sums[key] = substitute(self.plan.correct_lines[key].formula, self.working, self.printer)
        return self._sums[key]

    def _table(self, work: Work) -> Table:
        quantity = work.quantity
        assert quantity.formula
        header = _general_entry(self.printer, quantity.node, quantity.formula)
        rows = []
        for key in work.keys:
            chain, note = self.line(key, False)
            chain = chain[1:] if note and len(chain) > 2 else chain
            tex = _equation(chain[0][1], chain[1:]).tex
            rows.append(
                (
                    (Math(self.printer.subscripts(position(key))),),
                    (Math(tex), *((" ", *note) if note else ())),
                )
            )
        return Table(((Math("i"),), (Math(" = ".join(dict.fromkeys(header))),)), tuple(rows))

    def _shape(self, work: Work) -> Text:
        shape = work.quantity.shape
        if work.note:
            return work.note
        if work.quantity.role != "gradient" or not shape or self.printer.lists:
            return ()
        sizes = shape if len(shape) == 2 else (1, shape[0]) if self.printer.rows else (shape[0], 1)
        return (Math(rf"({sizes[0]} \times {sizes[1]})"),)

    def line(self, key: str, with_formula: bool, brief: bool = False) -> tuple[Chain, Text]:
        working, line = self.working, self.plan.correct_lines[key]
        done, result = self.sum(key), working.results[key]
        inherited = any(map(working.is_rounded, line.inputs))
        symbolic = (with_formula and line.inputs) if done.formula is line.formula else names(done.formula)
        chain: Chain = [(EQUAL, self.printer(done.formula))] if symbolic else []
        chain.append((ABOUT if inherited else EQUAL, done.substitution))
        if done.stage and (done.vanishes or not brief):
            chain.append((EQUAL, done.stage))
        chain.append((EQUAL if result.equal else ABOUT, worked_tex(self.variant, key)))
        if key in self.answers and self.answers[key].value != working.values[key]:
            chain.append((ABOUT, self.answers[key].tex))
        if done.vanishes:
            self._remark = self._remark or ("What is struck out has a factor of zero, so it drops out.",)
        return chain, self._since(done)

    @property
    def calculations(self) -> list[Calculation]:
        """Every scalar calculation in the steps, in their order."""
        working, lines = self.working, []
        for work in works(self.plan):
            for key in () if self._is_idle(work) else work.keys:
                calcs = [self.sum(key).calc]
                if key in working.closed:
                    relation, result = "≈", quoted(working.values[key]).text
                    calcs.append(plain(working.closed[key]))
                else:
                    relation, result = "=" if working.results[key].equal else "≈", working.printed(key).text
                lines += [
                    Calculation(calc, relation, result)
                    for calc in dict.fromkeys(calcs)
                    if calc and calc != result
                ]
        return lines

    def _is_idle(self, work: Work) -> bool:
        """Softmax shifts its logits only when they are huge."""
        return work.quantity.role == "shift" and not any(self.working.values[key] for key in work.keys)

    def _since(self, done: Sum) -> Text:
        """Why this branch: since z = −1.2 ≤ 0."""
        if not done.tests:
            return ()
        # The test that held says it all, after others of the same value that failed.
        needed = [
            (test, holds)
            for test, holds in done.tests
            if holds or not any(other.args[:1] == test.args[:1] and true for other, true in done.tests)
        ]
        reasons = dict.fromkeys(self._fact(test, holds) for test, holds in needed[:_MOST_REASONS])
        end = ", and so on)" if needed[_MOST_REASONS:] else ")"
        return ("(since ", Math(r"\text{ and }".join(reasons)), end)

    def _fact(self, test: Node, holds: bool) -> str:
        if test.op not in COMPARISONS:
            return self.printer(test if holds else Node("not", (test,)))
        test = test if holds else test._replace(op=COMPARISONS[test.op])
        left, right = test.args
        if (test.op == "eq" and not names(right)) or contains(test, ["which", "pick", "if"]):
            return self.printer(test)
        numbers = substitute(test, self.working, self.printer).substitution
        if (
            left.op == "name"
            and test.op in ("le", "ge")
            and right == ZERO
            and not self.working.values[left.value]
        ):
            return f"{self.printer(left)} = 0"
        if left.op == "name" and not names(right):
            return f"{self.printer(left)} {ABOUT if self.working.is_rounded(left.value) else EQUAL} {numbers}"
        return rf"{self.printer(test)}\text{{, as }}{{{numbers}}}"


@memoised
def _general_entry(printer: Printer, *sides: Node) -> list[str]:
    return [printer(entrywise(side, "i")) for side in sides]


def _same_pattern(quantity: Quantity) -> bool:
    """Whether one entry's formula shows how the others go."""
    return quantity.formula is not None and not contains(quantity.formula, ["array"])


def _equation(left: str, chain: Chain, note: Text = ()) -> Equation:
    """Drops a side that only repeats the one before it."""
    kept: Chain = []
    for relation, side in chain:
        if side != (kept[-1][1] if kept else left):
            kept.append((relation, side))
    return Equation(left, tuple(kept), note)


def _side_by_side(first: Table, second: Table) -> Table | None:
    """Two short columns about the same examples share a table."""
    if len(first.rows) != len(second.rows):
        return None
    rows = tuple(a + b[1:] for a, b in zip(first.rows, second.rows, strict=True))
    width = max(sum(len(span.tex) for cell in row for span in cell if isinstance(span, Math)) for row in rows)
    return Table(first.header + second.header[1:], rows) if width < 90 else None
