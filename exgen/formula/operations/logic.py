"""Comparisons, the logic that joins them, and the two ways to choose among values."""

import operator
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

from exgen.formula import latex, plain
from exgen.formula.dimensions import Index, before_broadcast
from exgen.formula.error_bounds import Follower, follower
from exgen.formula.evaluate import Calculator, Values, calculator, calculators
from exgen.formula.latex import Printer, fence
from exgen.formula.lower import entry, truth
from exgen.formula.numbers import DomainError, Number, brief, cleaned, difference
from exgen.formula.operations.constructors import entrywise, operand_in_place
from exgen.formula.operations.record import (
    Branches,
    BranchKind,
    Fragment,
    Notation,
    Operation,
    Slope,
    Teaching,
    flat,
)
from exgen.formula.operations.registry import build, is_comparison, operation_of
from exgen.formula.options import Numbering
from exgen.formula.tree import ONE, ZERO, Node, conditional, constant, number, sum_of

# The branches of an operation that is constant between jumps.
JUMPS = Branches(BranchKind.STEP, lambda node, values: number(calculator(node)(values)))

_AFTER_THE_SELECTOR = slice(1, None)
_RELATIONS = {"lt": "<", "le": r"\le", "gt": ">", "ge": r"\ge", "eq": "=", "ne": r"\ne"}


def equal(left: Node, right: Node) -> Node:
    return build("eq", left, right)


def greater(left: Node, right: Node, or_equal: bool = False) -> Node:
    return build("ge" if or_equal else "gt", left, right)


def less(left: Node, right: Node, or_equal: bool = False) -> Node:
    return build("le" if or_equal else "lt", left, right)


def denied(test: Node) -> Node:
    """The test that holds whenever this one does not."""
    opposite = operation_of(test).opposite
    return test._replace(op=opposite) if opposite else Node("not", (test,))


def is_equation(test: Node) -> bool:
    return test.op == "eq"


def tests_equality(test: Node) -> bool:
    return test.op in ("eq", "ne")


def allows_equality(test: Node) -> bool:
    """Whether it is ≤ or ≥."""
    return test.op in ("le", "ge")


def picked(selector: Node, choices: Iterable[Node], numbering: Numbering) -> Node:
    """The scalar choice that has the selector's number."""
    options = tuple(choices)
    if (at := constant(selector)) is not None and 1 <= at <= len(options):
        return options[int(at) - 1]
    return Node("pick", (selector, *options), numbering)


def as_masked_sum(selector: Node, choices: Iterable[Node], numbering: Numbering) -> Node:
    """A choice as a sum in which every term but one is zero."""
    numbered = enumerate(choices, numbering.first)
    return sum_of(*(conditional(equal(selector, number(k)), choice, ZERO) for k, choice in numbered))


def _infix(sign: str) -> Callable[[Node], Fragment]:
    return lambda node: (f" {sign} ".join(plain.plain(arg, plain.SIGN) for arg in node.args), plain.SUM)


def _comparison(op: str, sign: str, opposite: str, gap: Callable[..., Number] = operator.sub) -> Operation:
    holds = getattr(operator, op)

    def compute(node: Node) -> Calculator:
        left, right = calculators(node)
        return lambda values: holds(cleaned(gap(left(values), right(values))), 0)

    def tex(node: Node, printer: Printer) -> Fragment:
        return f" {_RELATIONS[op]} ".join(printer.operand(arg, latex.SUM) for arg in node.args), latex.TEST

    return entrywise(
        op,
        Notation(tex, _infix(sign)),
        compute=compute,
        close_calls=lambda node: [node.args],
        derivative=flat,
        gives_truth=True,
        opposite=opposite,
    )


def _connective(op: str, combine: Callable[[Any], bool], notation: Notation) -> Operation:
    def compute(node: Node) -> Calculator:
        tests = calculators(node)
        return lambda values: combine(test(values) for test in tests)

    def lower(node: Node, index: Index) -> Node:
        return Node(op, tuple(truth(arg, before_broadcast(index, arg.shape)) for arg in node.args))

    return entrywise(op, notation, lower=lower, compute=compute, derivative=flat, gives_truth=True)


def _joined_in_words(node: Node, printer: Printer) -> Fragment:
    tests = [fence(tex) if binds == latex.LOGIC else tex for tex, binds in map(printer.piece, node.args)]
    return rf"\text{{ {node.op} }}".join(tests), latex.LOGIC


def _conjunction(node: Node, printer: Printer) -> Fragment:
    """Comparisons that share their ends run together: 0 < w < 1."""
    tests = node.args
    if not all(map(is_comparison, tests)) or any(a.args[1] != b.args[0] for a, b in pairwise(tests)):
        return _joined_in_words(node, printer)
    rest = (f"{_RELATIONS[test.op]} {printer.operand(test.args[1], latex.SUM)}" for test in tests[1:])
    return " ".join([printer(tests[0]), *rest]), latex.TEST


def _denial(node: Node, printer: Printer) -> Fragment:
    return rf"\text{{not }}{fence(printer(node.args[0]))}", latex.TEST


def _choice(op: str, selects: Callable[[Node], Callable[[Values], int]], **fields: Any) -> Operation:
    """`selects` finds the position, among the operands, of the one that is chosen. No other is evaluated."""

    def error(node: Node) -> Follower:
        position, branches = selects(node), [follower(arg) for arg in node.args[1:]]
        return lambda values, errors: branches[position(values) - 1](values, errors)

    branches = Branches(BranchKind.CHOICE, lambda node, values: node.args[selects(node)(values)])
    return entrywise(op, branches=branches, error=error, **fields)


def _then_or_otherwise(node: Node) -> Callable[[Values], int]:
    test = calculator(node.args[0])
    return lambda values: 1 if test(values) else 2


def _conditional(node: Node) -> Calculator:
    test, then, otherwise = calculators(node)
    return lambda values: then(values) if test(values) else otherwise(values)


def _conditional_entry(node: Node, index: Index) -> Node:
    test, *branches = node.args
    scalars = [truth(test, before_broadcast(index, test.shape))]
    scalars += [entry(branch, before_broadcast(index, branch.shape)) for branch in branches]
    return Node(node.op, tuple(scalars), node.options)


def _cases(node: Node, printer: Printer) -> Fragment:
    if not latex.prints_as_cases(node):
        return latex.indicator(printer(node.args[0])), latex.CALL
    rows = []
    while node.is_conditional:
        test, value, node = node.args
        rows.append(rf"{printer(value)} & \text{{if }} {printer(test)}")
    rows.append(rf"{printer(node)} & \text{{otherwise}}")
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", latex.SUM


def _plain_conditional(node: Node) -> Fragment:
    test, then, otherwise = map(plain.plain, node.args)
    return f"({then} if {test} else {otherwise})", plain.ATOM


def _numbered(node: Node) -> Callable[[Values], int]:
    selector, first, count = calculator(node.args[0]), node.options.first, len(node.args) - 1

    def position(values: Values) -> int:
        at = selector(values)
        if at != int(at) or not 0 <= at - first < count:
            raise DomainError(
                f"there is no entry {brief(at)}", f"Entries are numbered {first} to {first + count - 1}."
            )
        return int(1 + int(at) - first)

    return position


def _pick(node: Node) -> Calculator:
    position, operands = _numbered(node), calculators(node)
    return lambda values: operands[position(values)](values)


def _list_with_subscript(node: Node, printer: Printer) -> Fragment:
    selector, *choices = node.args
    if set(choices) <= {ZERO, ONE} and choices.count(ONE) == 1:
        return rf"\mathbf{{1}}[{printer(selector)} = {choices.index(ONE) + node.options.first}]", latex.CALL
    return f"{fence(', '.join(map(printer, choices)))}_{{{printer(selector)}}}", latex.ATOM


def _plain_pick(node: Node) -> Fragment:
    return f"{plain.listed(node.args[1:])}[{plain.plain(node.args[0])}]", plain.ATOM


OPERATIONS = [
    _comparison("lt", "<", opposite="ge"),
    _comparison("le", "<=", opposite="gt"),
    _comparison("gt", ">", opposite="le"),
    _comparison("ge", ">=", opposite="lt"),
    # A check that two routes agree need not look past the usual precision.
    _comparison("eq", "==", opposite="ne", gap=difference),
    _comparison("ne", "!=", opposite="eq", gap=difference),
    _connective("and", all, Notation(_conjunction, _infix("and"))),
    _connective("or", any, Notation(_joined_in_words, _infix("or"))),
    _connective("not", lambda tests: not any(tests), Notation(_denial, plain.as_call)),
    _choice(
        "if",
        _then_or_otherwise,
        notation=Notation(_cases, _plain_conditional),
        teaching=Teaching(operand=operand_in_place, fallible_operands=_AFTER_THE_SELECTOR),
        lower=_conditional_entry,
        compute=_conditional,
        derivative=Slope(),
    ),
    # An entry whose subscript is not known until the numbers are drawn.
    _choice(
        "pick",
        _numbered,
        notation=Notation(_list_with_subscript, _plain_pick),
        teaching=Teaching(fallible_operands=_AFTER_THE_SELECTOR),
        compute=_pick,
        derivative=Slope(
            as_conditional=lambda node, kink: as_masked_sum(node.args[0], node.args[1:], node.options)
        ),
    ),
]
