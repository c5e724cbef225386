"""The greatest and least of several values, and where they stand. Of equals, the first wins."""

from collections.abc import Callable, Sequence

from gmpy2 import mpq

from exgen.document import Math
from exgen.formula import latex, plain
from exgen.formula.dimensions import Index
from exgen.formula.error_bounds import Estimate, exact, propagated
from exgen.formula.evaluate import Calculator, Values, calculator, calculators
from exgen.formula.latex import Printer
from exgen.formula.lower import last_axis, taking_in
from exgen.formula.numbers import Number, cleaned, difference
from exgen.formula.operations.constructors import COSTLY, array_function, entrywise, same_shape
from exgen.formula.operations.logic import JUMPS, as_masked_sum, greater, less, picked
from exgen.formula.operations.record import (
    Branches,
    BranchKind,
    Fragment,
    Notation,
    Operation,
    Signature,
    Slope,
    Teaching,
    Usage,
    Wording,
    flat,
)
from exgen.formula.operations.registry import build
from exgen.formula.options import FROM_ONE, Numbering
from exgen.formula.tree import Node, conditional, constant
from exgen.words import Sentence


def greater_of(*items: Node) -> Node:
    return build("max", *items) if len(items) > 1 else items[0]


def lesser_of(*items: Node) -> Node:
    return build("min", *items) if len(items) > 1 else items[0]


def is_contest(node: Node) -> bool:
    """Whether it is one entry of an argmax or argmin. Its operands are the best value, and then the candidates."""
    return node.op == "which"


def classes_of(node: Node) -> Sequence[int]:
    """The numbers that a scalar formula can give if it is a contest, and otherwise none."""
    if not is_contest(node):
        return ()
    return range(node.options.first, node.options.first + len(node.args) - 1)


def _winner(best: Node, candidates: Sequence[Node], numbering: Numbering = FROM_ONE) -> Node:
    return build("which", best, *candidates, options=numbering)


def tie_in_gradient(node: Node, usage: Usage) -> Sentence | None:
    return Sentence("definitions.tie_in_gradient") if usage.differentiated else None


def _kink_or_tie(node: Node, usage: Usage) -> Sentence | None:
    if usage.differentiated and len(node.args) == 2 and any(constant(arg) is not None for arg in node.args):
        id = "definitions.kink_sloping" if usage.kink else "definitions.kink_flat"
        return Sentence(id, function=Math(rf"\{node.op}"))
    return tie_in_gradient(node, usage)


def _extreme(
    op: str, best: Callable[..., Number], beats: Callable[[Node, Node, bool], Node], other: str, mistake: str
) -> Operation:
    """`mistake` is the id of the sentence which says that the `other` extreme was taken."""

    def compute(node: Node) -> Calculator:
        items = calculators(node)
        return lambda values: best([item(values) for item in items])

    def estimate(*items: Estimate) -> Estimate:
        return best(value for value, _ in items), max(error for _, error in items)

    def as_conditional(node: Node, kink: int) -> Node:
        """A tie goes to the first operand, except that max(0, z) follows ReLU's convention."""
        if len(node.args) > 2:
            return as_masked_sum(_winner(node, node.args), node.args, FROM_ONE)
        a, b = node.args[::-1] if constant(node.args[0]) is not None else node.args
        wins_a_tie = constant(b) is None or bool(kink)
        return conditional(beats(a, b, wins_a_tie), a, b)

    return entrywise(
        op,
        Notation(latex.labelled(rf"\{op}"), plain.as_call),
        teaching=Teaching(mistakes=lambda node, printer: [(node._replace(op=other), Sentence(mistake))]),
        wording=Wording(definition=_kink_or_tie),
        repeats_operands=True,
        compute=compute,
        branches=Branches(BranchKind.KINK, _first_best, _as_choice),
        error=propagated(estimate),
        derivative=Slope(as_conditional=as_conditional),
    )


def _first_best(node: Node, values: Values) -> Node:
    best = calculator(node)(values)
    return next(arg for arg in node.args if calculator(arg)(values) == best)


def _as_choice(node: Node, kink: int) -> Node:
    """Against a constant, the side that the convention at a kink takes is put first, so that it wins a tie."""
    items = list(node.args)
    if len(items) == 2:
        items.sort(key=lambda item: (constant(item) is None) != bool(kink))
    return picked(_winner(node, items), items, FROM_ONE)


def _which(node: Node) -> Calculator:
    extreme, *candidates = calculators(node)
    numbered = list(enumerate(candidates, node.options.first))

    def compute(values: Values) -> Number:
        best = extreme(values)
        return mpq(next(k for k, candidate in numbered if not cleaned(difference(candidate(values), best))))

    return compute


def _contest(node: Node, printer: Printer) -> Fragment:
    return printer.call(rf"\mathrm{{arg{node.args[0].op}}}", node.args[1:])


def _plain_contest(node: Node) -> Fragment:
    return f"arg{node.args[0].op}({plain.listed(node.args[1:])})", plain.ATOM


def _position_of(op: str, extreme: str) -> Operation:
    """The `extreme` is kept even of one candidate, since a contest takes its name from it."""

    def lower(node: Node, index: Index) -> Node:
        candidates = last_axis(node.args[0], index)
        return _winner(build(extreme, *candidates), candidates, node.options)

    return array_function(
        op,
        lambda node: same_shape(node)[:-1],
        lower,
        signature=Signature(read=lambda call: call.with_options(Numbering(call.first_class))),
        teaching=COSTLY,
        wording=Wording(definition=lambda node, usage: Sentence("definitions.tie")),
        length=taking_in(lambda node: 2 * node.args[0].shape[-1]),
        derivative=flat,
        gives_class=True,
    )


OPERATIONS = [
    _extreme("max", max, greater, other="min", mistake="formula_mistakes.min_for_max"),
    _extreme("min", min, less, other="max", mistake="formula_mistakes.max_for_min"),
    _position_of("argmax", "max"),
    _position_of("argmin", "min"),
    entrywise(
        "which",
        Notation(_contest, _plain_contest),
        teaching=Teaching(fallible_operands=slice(0)),
        compute=_which,
        branches=JUMPS,
        error=exact,
        close_calls=lambda node: [(node.args[0], candidate) for candidate in node.args[1:]],
        derivative=flat,
    ),
]
