"""A formula with one small thing wrong, and words that say what."""

from collections.abc import Iterator

from exgen.document import Math, Text
from exgen.formula.latex import Printer
from exgen.formula.shapes import build, minus, times, total
from exgen.formula.tree import ONE, TESTS, Node, constant, number

Variation = tuple[Node, Text]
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
    yield minus(node), ("The sign is wrong.",)
    yield times(_TWO, node), ("There is a factor of 2 too many.",)
    yield build("div", node, _TWO), ("A factor of 2 is lost.",)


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
            yield _with(node, place, minus(arg)), ("The term ", named, " has the wrong sign.")
            yield total(rest), ("The term ", named, " is left out.")
        elif arg != ONE:
            yield times(*rest), ("The factor ", named, " is left out.")
    if node.op == "div":
        yield args[0], ("The division by ", Math(printer(args[1])), " is left out.")
    elif node.op == "pow" and constant(args[1]) == 2:
        yield args[0], (Math(printer(args[0])), " is not squared.")
        yield times(_TWO, args[0]), (Math(printer(args[0])), " is doubled, where it should be squared.")
    elif node.op in ("exp", "sigmoid", "tanh"):
        yield _with(node, 0, minus(args[0])), ("A sign is lost inside ", Math(printer(node)), ".")
    elif node.op == "ln":
        yield node._replace(op="log10"), ("The base-10 logarithm is used for the natural one.",)
    elif node.op == "sqrt":
        yield args[0], ("The square root is not taken.",)
    elif node.op in ("relu", "abs"):
        yield args[0], ("A negative value is passed through ", Math(printer(node)), " unchanged.")
    elif node.op in ("max", "min"):
        swapped = "min" if node.op == "max" else "max"
        yield node._replace(op=swapped), (f"The {swapped}imum is taken in place of the {node.op}imum.",)
