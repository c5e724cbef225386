"""The lines that work one quantity: a scalar, the examples of a batch, or chosen entries of an array."""

from collections.abc import Iterator, Mapping

from msgspec import structs

from exgen.formula.indexed import entrywise
from exgen.formula.latex import prints_as_cases
from exgen.formula.printed import Printed
from exgen.formula.tree import Node, name, position
from exgen.memo import memoised
from exgen.narrate.numbers import unit_of
from exgen.narrate.steps.branch_notes import branch_note
from exgen.narrate.steps.calculus import lists_entries
from exgen.narrate.steps.chains import Chain
from exgen.narrate.steps.lines import (
    ArrayValue,
    ExampleRow,
    ExampleTable,
    LineNote,
    MatrixSize,
    ResultList,
    Side,
    SideKind,
    StepItem,
    WithUnit,
    WorkedLine,
    formula_sides,
)
from exgen.narrate.steps.sections import Work
from exgen.narrate.steps.writer import without_repeats
from exgen.plan.plan import Plan
from exgen.variant.variant import Variant
from exgen.words import Sentence

# How many entries each get a line. Past these, one line shows how the rest go.
_MOST_OF_A_VECTOR = 4
_MOST_PICKED = 8  # of an array that is needed only in part, and so is not printed whole afterwards
_MOST_COFACTORS = 9  # those of a 3 × 3 matrix, since no two have the same formula
_MOST_BRANCHES = 4  # entries that get a line for taking another branch, counting the first

_REST_LIKEWISE = Sentence("note.rest_likewise")


class WorkLines:
    """The lines of one `Work`, with a variant's numbers."""

    def __init__(self, variant: Variant, chains: Mapping[str, Chain], work: Work) -> None:
        self.variant, self.plan, self.chains = variant, variant.plan, chains
        self.work, self.quantity = work, work.quantity

    def items(self) -> list[StepItem]:
        work = self.work
        if not work.entries:
            return [self._formula_line()] if work.forms else []
        if not self.quantity.shape:
            return self._scalar()
        return [self._table()] if work.tabular else list(self._array())

    def _formula_line(self, *more: Side) -> WorkedLine:
        return WorkedLine(
            self.work.left, formula_sides(self.work.forms) + more, self.work.note or self._size()
        )

    def _size(self) -> LineNote | None:
        """A gradient states its size, to show that it is that of the weights. With no matrix about, none does."""
        shape, printer = self.quantity.shape, self.plan.printer
        if self.quantity.role != "gradient" or not shape or printer.lists:
            return None
        if len(shape) == 2:
            return MatrixSize(*shape)
        return MatrixSize(1, shape[0]) if printer.rows else MatrixSize(shape[0], 1)

    def _sides(self, entry: str, with_formula: bool, brief: bool = False) -> list[Side]:
        """A `brief` line has no stage, unless that is needed to show what is left after striking out."""
        chain = self.chains[entry]
        left_out = [] if with_formula else [SideKind.FORMULA]
        if brief and not chain.has_struck_terms:
            left_out.append(SideKind.STAGE)
        return [side for side in chain.sides if side.kind not in left_out]

    def _note(self, entry: str) -> LineNote | None:
        tests = self.chains[entry].tests
        return branch_note(self.variant, tests) if tests else None

    def _scalar(self) -> list[StepItem]:
        work, (entry,) = self.work, self.work.entries
        forms, numbers = formula_sides(work.forms), self._sides(entry, with_formula=not work.forms)
        if unit := unit_of(self.plan, self.quantity.node):
            numbers[-1] = structs.replace(numbers[-1], expression=WithUnit(numbers[-1].expression, unit))
        note = self._note(entry) or work.note
        if forms and prints_as_cases(work.forms[-1]):  # the branch taken gets a line of its own
            return [WorkedLine(work.left, forms), WorkedLine(work.left, tuple(numbers), note)]
        line = WorkedLine(work.left, (*forms, *numbers), note)
        # With no symbol, its left side is its formula. If that is a plain number, there is nothing to say.
        return [line] if self.quantity.symbol or without_repeats(self.variant, line).sides else []

    def _table(self) -> ExampleTable:
        rows = []
        for entry in self.work.entries:
            sides, note = self._sides(entry, with_formula=False), self._note(entry)
            if note and len(sides) > 2:  # the note names the branch, so a cell starts with the next side
                del sides[0]
            rows.append(ExampleRow(position(entry), tuple(sides), note))
        return ExampleTable(_general_entry(self.plan, self.quantity.name), tuple(rows))

    def _array(self) -> Iterator[StepItem]:
        work, quantity, entries = self.work, self.quantity, self.work.entries
        is_whole = len(entries) == len(quantity.entry_names)
        approximate = any(map(self.variant.working.is_rounded, entries))
        values = tuple([self.chains[entry].result for entry in entries])
        result = Side(SideKind.RESULT, ArrayValue(values, quantity.shape), approximate)
        if is_whole and work.left == quantity.node and self._only_copies():
            yield self._formula_line(result)
            return
        works_all = self._works_every_entry(is_whole)
        # Where each entry's formula says it all, the vector's would only repeat it.
        is_said_by_entries = works_all and quantity.entrywise and self.plan.printer.lists
        if len(work.forms) > 1 or (work.forms and not is_said_by_entries):
            yield self._formula_line()
        example = entries[0] if works_all else self._example()
        shown = entries if works_all else self._one_for_each_branch(example)
        # Entries that the author has listed one by one share no formula.
        are_alike = quantity.formula is not None and not lists_entries(quantity.formula)
        for entry in shown:
            sides = self._sides(entry, with_formula=entry == example or not are_alike, brief=entry != example)
            yield WorkedLine(name(entry), tuple(sides), self._note(entry))
        if len(shown) < len(entries) and is_whole:
            yield WorkedLine(quantity.node, (result,), _REST_LIKEWISE)
        elif len(shown) < len(entries):
            yield ResultList(tuple(zip(entries, values, strict=True)), approximate)
        elif is_whole and quantity.role == "stage":
            yield WorkedLine(quantity.node, (result,))

    def _only_copies(self) -> bool:
        lines = self.plan.correct_lines
        formulas = (lines[entry].formula for entry in self.work.entries)
        return all(formula.is_name or formula.is_number for formula in formulas)

    def _works_every_entry(self, is_whole: bool) -> bool:
        quantity, count = self.quantity, len(self.work.entries)
        if quantity.role == "stage" and count <= _MOST_COFACTORS:
            return True
        if not is_whole:
            return count <= _MOST_PICKED
        has_columns = len(quantity.shape) > 1 and quantity.shape[1] > 1
        # These read better as one array after one example.
        if has_columns or (quantity.role == "gradient" and not self.plan.printer.lists):
            return count == 1
        return count <= _MOST_OF_A_VECTOR

    def _example(self) -> str:
        """The first entry that is not plainly 0. To pass over a hidden one would show that it is."""
        for entry in self.work.entries:
            result = self.chains[entry].result
            if not isinstance(result, Printed) or result.value:
                return entry
        return self.work.entries[0]

    def _one_for_each_branch(self, example: str) -> tuple[str, ...]:
        """The example, and the first entry on each other branch, since that does not go likewise."""
        branches, shown = {self.chains[example].branch}, []
        for entry in self.work.entries:
            branch = self.chains[entry].branch
            if entry == example or (branch not in branches and len(branches) < _MOST_BRANCHES):
                branches.add(branch)
                shown.append(entry)
        return tuple(shown)


@memoised
def _general_entry(plan: Plan, vector: str) -> tuple[Node, Node]:
    quantity = plan.model[vector]
    assert quantity.formula
    return entrywise(quantity.node, "i"), entrywise(quantity.formula, "i")
