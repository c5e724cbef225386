"""Worked steps as the document's steps. Here their trees become LaTeX, and their headings and notes words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import compress, pairwise
from typing import assert_never

from exgen.document import Block, Equation, Math, Paragraph, Step, Table, Text
from exgen.formula import notation
from exgen.formula.latex import PRODUCT, Printer
from exgen.formula.printed import Printed
from exgen.formula.tree import Node, name, replace, typeset
from exgen.memo import memoised
from exgen.narrate import introductions, placeholders
from exgen.narrate.introductions import Introduction
from exgen.narrate.numbers import ABOUT, EQUAL, limit_sign, limit_value
from exgen.narrate.steps.kinds import StepHeading
from exgen.narrate.steps.lines import (
    AnyBox,
    Appearance,
    ArrayValue,
    BranchFact,
    ComparedFormulas,
    ComparedValue,
    EveryBranch,
    ExampleTable,
    Expression,
    GapBox,
    LimitOf,
    LimitValue,
    LineNote,
    MatrixSize,
    PartBox,
    PartSymbol,
    ResultList,
    Side,
    SlopeSymbol,
    Substitution,
    SymbolBox,
    WithUnit,
    WorkedLine,
    WorkedStep,
)
from exgen.narrate.steps.patterns import format_string
from exgen.question.prose import read_prose
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words

_RESULTS_IN_A_ROW = 4  # a list of results is not broken to fit the page, so it is cut here
_WIDEST_ROW = 90  # characters of LaTeX that fit across a page, in a table of several columns
_STROKES_AND_GROUPING = re.compile(r"\\cancel|[{} ]")
_TITLES_KEPT = 1024  # every variant asks for the same few


def write_steps(variant: Variant, words: Words, steps: Iterable[WorkedStep]) -> tuple[Step, ...]:
    return tuple([_step(variant, words, step) for step in steps])


def appearance(variant: Variant, expression: Expression) -> Appearance:
    """Equal for two expressions that a reader cannot tell apart, as the quotient 1/3 and the fraction ⅓.

    That depends on the notation, so it cannot be read off the trees.
    """
    return Appearance(latex(variant, expression))


def unstruck_appearance(variant: Variant, expression: Expression) -> Appearance:
    """The same, to a reader who looks through the strokes that strike a factor out."""
    return Appearance(_STROKES_AND_GROUPING.sub("", latex(variant, expression)))


def without_repeats(variant: Variant, line: WorkedLine) -> WorkedLine:
    """The line with just the sides that would be printed."""
    texs = [latex(variant, line.left), *(latex(variant, side.expression) for side in line.sides)]
    is_new = [tex != previous for previous, tex in pairwise(texs)]
    return WorkedLine(line.left, tuple(compress(line.sides, is_new)), line.note)


def inline(variant: Variant, line: WorkedLine) -> Math:
    """A line with all its sides, to stand in a sentence."""
    chain = tuple((_relation(side.approximate), latex(variant, side.expression)) for side in line.sides)
    return Math(Equation(latex(variant, line.left), chain).tex)


def latex(variant: Variant, expression: Expression) -> str:
    printer = variant.plan.printer
    match expression:
        case Node():
            return printer(expression)
        case Printed():
            return expression.tex
        case Substitution():
            digits = [n.unsigned if isinstance(n, Printed) else n and _box(n) for n in expression.numbers]
            return _format_string(printer, expression.tree).format(*digits)
        case ArrayValue(entries, shape):
            return printer.array([latex(variant, entry) for entry in entries], shape)
        case GapBox() | SymbolBox() | PartBox():
            return _box(expression)
        case EveryBranch(tree, boxes):
            return printer(replace(tree, {name(entry): typeset(_box(box)) for entry, box in boxes}))
        case WithUnit(amount, unit):
            return rf"{latex(variant, amount)}\ {notation.upright(unit)}"
        case SlopeSymbol(of, by):
            return notation.derivative(printer(of), notation.custom(printer(by))).whole
        case PartSymbol(part):
            return part.symbol(variant)
        case LimitOf(limit, tree):
            return f"{limit_sign(variant.plan, limit, variant.values)} {printer.operand(tree, PRODUCT)}"
        case LimitValue(tree):
            return limit_value(tree)
    assert_never(expression)


@memoised
def _format_string(printer: Printer, pattern: Node) -> str:
    return format_string(printer(pattern))


def _box(box: AnyBox) -> str:
    if isinstance(box, GapBox):
        label = f"?_{{{box.number}}}"
    else:
        sign = "-" if box.negated else ""
        label = sign + (box.symbol if isinstance(box, SymbolBox) else rf"\text{{({box.label})}}")
    return rf"{{\,\boxed{{{label}}}\,}}"


def _relation(approximate: bool) -> str:
    return ABOUT if approximate else EQUAL


def _step(variant: Variant, words: Words, step: WorkedStep) -> Step:
    blocks: list[Block] = []
    for item in step.items:
        match item:
            case WorkedLine():
                note = _note(variant, words, item.note) if item.note else ()
                blocks.append(_equation(variant, item.left, item.sides, note))
            case Sentence():
                blocks.append(Paragraph(item.text(words)))
            case Introduction():
                blocks.append(Paragraph(introductions.sentence(variant, item, words)))
            case ResultList():
                blocks += _result_rows(variant, item)
            case ExampleTable():
                table = _table(variant, words, item)
                if blocks and (shared := _side_by_side(blocks[-1], table)):
                    blocks[-1] = shared
                else:
                    blocks.append(table)
            case _:
                assert_never(item)
    why = placeholders.sentence(variant, read_prose(" ".join(step.why)), words) if step.why else ()
    if not why and step.reason:
        why = step.reason.text(words)
    return Step(_title(words, step.heading), tuple(blocks), why)


@lru_cache(_TITLES_KEPT)
def _title(words: Words, heading: StepHeading) -> str:
    if heading.iteration is None:
        title = words.plain(heading.kind.title, subject=heading.subject)
    else:
        title = words.plain(
            heading.kind.title_in_iteration, subject=heading.subject, number=heading.iteration
        )
    return words.plain("title.continued", title=title) if heading.continued else title


def _equation(variant: Variant, left: Expression, sides: Sequence[Side], note: Text = ()) -> Equation:
    """A side that looks like the one before it is left out."""
    first = previous = latex(variant, left)
    chain = []
    for side in sides:
        if (tex := latex(variant, side.expression)) != previous:
            chain.append((ABOUT if side.approximate else EQUAL, tex))
            previous = tex
    return Equation(first, tuple(chain), note)


def _result_rows(variant: Variant, item: ResultList) -> Iterator[Equation]:
    printer, relation = variant.plan.printer, _relation(item.approximate)
    results = [f"{printer.entry(entry)} {relation} {latex(variant, value)}" for entry, value in item.results]
    for start in range(0, len(results), _RESULTS_IN_A_ROW):
        yield Equation(r",\quad ".join(results[start : start + _RESULTS_IN_A_ROW]))


def _table(variant: Variant, words: Words, table: ExampleTable) -> Table:
    printer, rows = variant.plan.printer, []
    for row in table.rows:
        cell: Text = (Math(_equation(variant, row.sides[0].expression, row.sides[1:]).tex),)
        if row.note:
            cell += (" ", *_note(variant, words, row.note))
        rows.append(((Math(printer.subscripts(row.position)),), cell))
    header = " = ".join(dict.fromkeys(map(printer, table.general_entry)))
    return Table(((Math("i"),), (Math(header),)), tuple(rows))


def _side_by_side(first: Block, second: Table) -> Table | None:
    """Two short columns about the same examples share a table."""
    if not isinstance(first, Table) or len(first.rows) != len(second.rows):
        return None
    rows = tuple(a + b[1:] for a, b in zip(first.rows, second.rows, strict=True))
    width = max(sum(len(span.tex) for cell in row for span in cell if isinstance(span, Math)) for row in rows)
    return Table(first.header + second.header[1:], rows) if width < _WIDEST_ROW else None


def _note(variant: Variant, words: Words, note: LineNote) -> Text:
    if isinstance(note, Sentence):
        return note.text(words)
    if isinstance(note, MatrixSize):
        return (Math(rf"({note.rows} \times {note.columns})"),)
    facts = dict.fromkeys(_fact(variant, words, fact) for fact in note.facts)
    together = reduce(
        lambda earlier, fact: _as_maths(words.text("note.facts", earlier=earlier, fact=fact)), facts
    )
    return words.text("note.since_and_so_on" if note.has_more else "note.since", facts=together)


def _fact(variant: Variant, words: Words, fact: BranchFact) -> Math:
    match fact:
        case ComparedValue(value, approximate, comparison):
            return Math(f"{latex(variant, value)} {_relation(approximate)} {latex(variant, comparison)}")
        case ComparedFormulas(condition, comparison):
            numbers = Math(f"{{{latex(variant, comparison)}}}")  # braced, so that a leading minus is a sign
            return _as_maths(
                words.text("note.fact", condition=Math(latex(variant, condition)), numbers=numbers)
            )
        case _:
            return Math(latex(variant, fact))


def _as_maths(text: Text) -> Math:
    """Words and formulas as one formula."""
    return Math(
        "".join([span.tex if isinstance(span, Math) else notation.upright(str(span)) for span in text])
    )
