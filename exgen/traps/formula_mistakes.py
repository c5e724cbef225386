"""A formula with one small thing wrong, and words that say what."""

from collections.abc import Iterator

from exgen.formula.latex import Printer
from exgen.formula.operations.registry import is_test, operation_of
from exgen.formula.tree import TWO, Node, minus, quotient, times
from exgen.words import Sentence

FormulaMistake = tuple[Node, Sentence]


def formula_mistakes(node: Node, printer: Printer) -> Iterator[FormulaMistake]:
    """Mistakes inside the formula. Each keeps its shape, and leaves conditions and subscripts alone."""
    teaching = operation_of(node).teaching
    if teaching.mistakes:
        yield from (
            (changed, says)
            for changed, says in teaching.mistakes(node, printer)
            if changed.shape == node.shape
        )
    for position, arg in list(enumerate(node.args))[teaching.fallible_operands]:
        if not is_test(arg):
            for changed, says in formula_mistakes(arg, printer):
                yield minus(changed) if node.is_negation else node.with_arg(position, changed), says


def rescalings(node: Node) -> Iterator[FormulaMistake]:
    """Mistakes that fit any formula."""
    yield minus(node), Sentence("formula_mistakes.sign")
    yield times(TWO, node), Sentence("formula_mistakes.doubled")
    yield quotient(node, TWO), Sentence("formula_mistakes.halved")
