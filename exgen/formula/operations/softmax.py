"""Softmax, which acts along the last axis."""

from exgen.document import Math
from exgen.formula.dimensions import Index
from exgen.formula.latex import Printer
from exgen.formula.lower import last_axis, taking_in
from exgen.formula.operations.arrays import chosen_entry
from exgen.formula.operations.constructors import COSTLY, array_function, operand_named, same_shape
from exgen.formula.operations.contexts import Derivation, Namer, WorkedGradient
from exgen.formula.operations.functions import exponential
from exgen.formula.operations.logic import equal, greater
from exgen.formula.operations.record import RowEntry, Steps, Title, Usage, Wording
from exgen.formula.operations.reductions import largest, summed
from exgen.formula.operations.registry import build, operation_of
from exgen.formula.options import QUIET, WHOLE, Along
from exgen.formula.tree import (
    ZERO,
    Node,
    conditional,
    minus,
    negation,
    number,
    product_of,
    quotient,
    sum_of,
    times,
    total,
    unsigned,
    widened,
)
from exgen.words import Sentence

SHIFT_ABOVE = 20  # the largest logit is subtracted once any is this large
_SHIFT_LETTERS, _DENOMINATOR_LETTERS, _AVERAGE_LETTERS = "mcMk", "STRQ", "sqr"


def _each_row(array: Node) -> Along:
    return Along(len(array.shape) - 1, keep=True) if len(array.shape) > 1 else WHOLE


def _entry(node: Node, index: Index) -> Node:
    powers = [exponential(logit) for logit in last_axis(node.args[0], index[:-1])]
    return quotient(powers[index[-1]], sum_of(*powers))


def _by_hand(node: Node, namer: Namer) -> Node:
    """Exponentiate, add up, divide."""
    (logits,) = node.args
    rows = _each_row(logits)
    huge = greater(largest(build("abs", logits)), number(SHIFT_ABOVE))
    shift = namer.shift(conditional(huge, largest(logits, rows), ZERO, QUIET), _SHIFT_LETTERS)
    shifted = exponential(sum_of(logits, negation(shift)))
    powers = namer.named(conditional(equal(shift, ZERO), exponential(logits), shifted, QUIET))
    return quotient(powers, namer.named(summed(powers, rows), _DENOMINATOR_LETTERS))


def _gradient(p: Node, upstream: Node, written_out: Node, context: Derivation) -> WorkedGradient:
    """Every probability depends on every logit: the gradient is g⊙p − p·Σ(g⊙p)."""

    def row_sums(weighted: Node) -> Node:
        weighted = widened(weighted, p.shape)
        return minus(row_sums(weighted.args[0])) if weighted.is_negation else summed(weighted, _each_row(p))

    def through(weighted: Node, sums: Node | None = None) -> Node:
        return total([weighted, minus(times(p, sums or row_sums(weighted)))])

    if operation_of(written_out).marks_class:  # the gradient of one probability is a row of the Jacobian
        chosen = chosen_entry(p, written_out, context.first_class)
        return WorkedGradient(times(chosen, total([written_out, minus(p)])))
    general = through(times(upstream, p))
    if not (found := context.cancel(written_out, p)):
        average = context.named(row_sums(times(upstream, p)), _AVERAGE_LETTERS)
        return WorkedGradient(times(p, total([upstream, minus(average)])), (general,))
    stages = (general, through(product_of(found.left, found.right)), through(found.product))
    for k, labels in context.multiples_of_distributions(found.product):
        if k.shape[-1:] in ((), (1,)):  # the same all along a row, so Σ k·y is k
            ends = [p, minus(labels)] if k.is_negation else [labels, minus(p)]
            return WorkedGradient(context.scaled(unsigned(k), total(ends)), stages, found.factor, labels)
    sums = context.named(row_sums(found.product), _AVERAGE_LETTERS)
    return WorkedGradient(through(found.product, sums), stages, found.factor)


def _defined(node: Node, usage: Usage) -> Sentence | None:
    return Sentence("definitions.softmax_rows") if len(node.shape) > 1 else None


def _why_entries_interact(node: Node, p: Node, in_stages: bool, printer: Printer) -> Sentence | None:
    if not in_stages:
        return None
    return Sentence("reason.shared_denominator", output=Math(printer(p)), input=Math(printer(node.args[0])))


def _jacobian(of: RowEntry, by: RowEntry) -> tuple[str, Sentence]:
    return rf"{of.tex}(\mathbf{{1}}[{of.letter} = {by.letter}] - {by.tex})", Sentence("note.quotient_rule")


OPERATIONS = [
    array_function(
        "softmax",
        same_shape,
        _entry,
        teaching=COSTLY._replace(steps=Steps(_by_hand, "pqr", gradient=_gradient), operand=operand_named),
        wording=Wording(
            _defined,
            title=Title("title.softmax", "title.iteration.compute"),
            gradient_reason=_why_entries_interact,
            jacobian=_jacobian,
        ),
        length=taking_in(lambda node: 2 * node.shape[-1]),
        value_range=(0, 1),
        inverse="ln(x)",
        normalises=True,
    ),
]
