"""Nodes that exist only to be printed. They have no value, so evaluating one raises."""

from exgen.formula import latex, plain
from exgen.formula.latex import FRACTION_SLOT, SLOT_END, SLOT_START, Printer
from exgen.formula.operations.arithmetic_notation import NUMBER_BINDS, ends_open
from exgen.formula.operations.constructors import entrywise
from exgen.formula.operations.record import Fragment, Notation, Operation, always
from exgen.formula.tree import Node


def _slot(node: Node, printer: Printer) -> Fragment:
    position, form = node.value
    mark = f"{SLOT_START}{position}{SLOT_END}"
    return (FRACTION_SLOT + mark if form == "fraction" else mark), NUMBER_BINDS[form]


def _plain_slot(node: Node) -> Fragment:
    position, form = node.value
    return f"{SLOT_START}{position}{SLOT_END}", plain.SIGN if form == "fraction" else plain.ATOM


def _under_big_sign(node: Node, printer: Printer) -> Fragment:
    sign = node.options
    tex = f"{sign.tex}_{{{sign.letters}}} {printer.operand(node.args[0], latex.PRODUCT)}"
    return (rf"\frac{{1}}{{{sign.divisor}}} {tex}" if sign.divisor else tex), latex.PRODUCT


OPERATIONS = [
    Operation("tex", notation=Notation(lambda node, printer: (node.value, latex.POWER))),
    Operation("slot", notation=Notation(_slot, _plain_slot)),
    entrywise(
        "struck",
        Notation(
            lambda node, printer: (printer.operand(node, latex.SUM), latex.POWER), is_open_ended=ends_open
        ),
    ),
    # A general entry of an array, and a reduction of such entries.
    Operation(
        "entry",
        notation=Notation(lambda node, printer: printer.with_subscript(node.args[0], node.options.text)),
    ),
    Operation("over", notation=Notation(_under_big_sign, is_open_ended=always)),
]
