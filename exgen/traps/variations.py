"""A formula with one small thing wrong, and words that say what."""

from collections.abc import Iterator

from exgen.document import Math
from exgen.formula.latex import Printer
from exgen.formula.shapes import build, minus, times, total
from exgen.formula.tree import ONE, TESTS, Node, constant, number
from exgen.words import Sentence

Variation = tuple[Node, Sentence]
_TWO = number(2)


def variations(node: Node, printer: Printer) -> Iterator[Variation]:
    """Slips inside the formula. Each keeps its shape, and leaves conditions and subscripts alone."""
    yield from ((changed, says) for changed, says in _here(node, printer) if changed.shape == node.shape)
    for place, arg in enumerate(node.args):
        selects = (node.op in ("if", "pick") and not place) or (node.op in ("index", "pow") and place)
        if not selects and arg.op not in TESTS and node.op not in ("which", "onehot"):
            for changed, says in variations(arg, printer):
                yield _with(node, place, changed), says


def rescalings(node: Node) -> Iterator[Variation]:
    """Slips that fit any formula."""
    yield minus(node), Sentence("formula_mistakes.sign")
    yield times(_TWO, node), Sentence("formula_mistakes.doubled")
    yield build("div", node, _TWO), Sentence("formula_mistakes.halved")


def _with(node: Node, place: int, arg: Node) -> Node:
    if node.op == "neg":
        return minus(arg)
    return node._replace(args=(*node.args[:place], arg, *node.args[place + 1 :]))


def _here(node: Node, printer: Printer) -> Iterator[Variation]:
    args = node.args
    for place, arg in enumerate(args if node.op in ("add", "mul") else ()):
        rest = [*args[:place], *args[place + 1 :]]
        named = Math(printer(arg.args[0] if arg.op == "neg" and node.op == "add" else arg))
        if node.op == "add":
            yield _with(node, place, minus(arg)), Sentence("formula_mistakes.sign_of_term", term=named)
            yield total(rest), Sentence("formula_mistakes.term_left_out", term=named)
        elif arg != ONE:
            yield times(*rest), Sentence("formula_mistakes.factor_left_out", factor=named)
    if node.op == "div":
        yield args[0], Sentence("formula_mistakes.division_left_out", divisor=Math(printer(args[1])))
    elif node.op == "pow" and constant(args[1]) == 2:
        yield args[0], Sentence("formula_mistakes.not_squared", base=Math(printer(args[0])))
        yield (
            times(_TWO, args[0]),
            Sentence("formula_mistakes.doubled_for_squared", base=Math(printer(args[0]))),
        )
    elif node.op in ("exp", "sigmoid", "tanh"):
        yield (
            _with(node, 0, minus(args[0])),
            Sentence("formula_mistakes.sign_inside", call=Math(printer(node))),
        )
    elif node.op == "ln":
        yield node._replace(op="log10"), Sentence("formula_mistakes.log10_for_ln")
    elif node.op == "sqrt":
        yield args[0], Sentence("formula_mistakes.root_left_out")
    elif node.op in ("relu", "abs"):
        yield args[0], Sentence("formula_mistakes.negative_unchanged", call=Math(printer(node)))
    elif node.op == "max":
        yield node._replace(op="min"), Sentence("formula_mistakes.min_for_max")
    elif node.op == "min":
        yield node._replace(op="max"), Sentence("formula_mistakes.max_for_min")
