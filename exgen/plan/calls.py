"""Reading a call by its operation's signature, and deciding when part of a formula gets a line of its own."""

from functools import partial
from string import ascii_lowercase

from exgen.errors import ExgenError, suggest
from exgen.formula.dimensions import describe, printable
from exgen.formula.evaluate import calculator
from exgen.formula.lower import lower
from exgen.formula.numbers import precisely, settle
from exgen.formula.operations import registry
from exgen.formula.operations.constructors import ACTIVATION_LETTERS, SCORE_LETTERS
from exgen.formula.operations.contexts import Arguments, Namer
from exgen.formula.operations.record import Signature
from exgen.formula.operations.registry import operation_of, rebuilt
from exgen.formula.orientation import as_meant
from exgen.formula.tree import TWO, Node, constant, names, nesting, walk
from exgen.question import conventions

MAX_POWER = 1000
_MOST_REPEATS = 3  # in one line, of operations that each double its length
_ALSO_SUGGESTED = (
    "log",
    "grad",
    "at",
    "limit",
)  # the alias that the docs give, and what the resolver reads itself


def apply(namer: Namer, function: str, args: list[Node], keywords: dict[str, Node], first_class: int) -> Node:
    if not (found := registry.called(function)):
        known = [*registry.functions(), *_ALSO_SUGGESTED, *conventions.functions()]
        raise ExgenError(f"unknown function '{function}'", suggest(function, known))
    op, signature = found
    if signature.with_several and len(args) > 1 and not keywords:
        return combine(namer, Node(signature.with_several, tuple(args)))
    options = _options(signature.name or op, signature, args, keywords)
    call = Arguments(op, tuple(args[: signature.operands]), options, first_class, partial(combine, namer))
    return signature.read(call) if signature.read else call.with_options(None)


def signature_of(function: str) -> Signature | None:
    found = registry.called(function)
    return found[1] if found else None


def better_square(parsed: Node) -> Node | None:
    """Another way to write the square of a call, if this is one and its function has such a way."""
    if not parsed.is_power or parsed.args[1] != TWO or not (base := parsed.args[0]).is_call:
        return None
    signature = signature_of(base.options.function)
    if signature and signature.when_squared and not base.options.keywords:
        return signature.when_squared(base)
    return None


def _options(
    function: str, signature: Signature, args: list[Node], keywords: dict[str, Node]
) -> dict[str, int | None]:
    count, defaults = signature.operands, signature.options
    if not count <= len(args) <= count + len(defaults):
        usage = ", ".join([*ascii_lowercase[:count], *(f"{option}=…" for option in defaults)])
        raise ExgenError(f"{function} cannot take {len(args)} arguments", f"Write {function}({usage}).")
    options = dict(defaults)
    for option, node in (dict(zip(defaults, args[count:], strict=False)) | keywords).items():
        if option not in defaults:
            raise ExgenError(f"{function} has no option '{option}'", suggest(option, defaults))
        if (value := constant(node)) is None or value.denominator != 1:
            raise ExgenError(
                f"{function}'s {option} must be a plain whole number", f"Write, say, {option}=1."
            )
        options[option] = int(value)
    return options


def combine(namer: Namer, written: Node) -> Node:
    """Build one operation, first naming any operand that a person would work out separately."""
    meant = as_meant(written)
    node = rebuilt(meant, *meant.args)
    printable(node.shape)
    if operation_of(node).grows_fast:
        _check_power(node)
    return node.with_args([_operand(namer, node, position) for position in range(len(node.args))])


def _operand(namer: Namer, parent: Node, position: int) -> Node:
    """An operand, or a name for it if it should have a line of its own."""
    operand = parent.args[position]
    inner, outer = operation_of(operand).teaching, operation_of(parent).teaching
    if _repeats_operands(parent) and nesting(operand, _repeats_operands) >= _MOST_REPEATS:
        return namer.named(operand)
    if inner.steps:
        return namer.named(operand, inner.steps.letters)
    if inner.is_activation and operand.args[0].args and not parent.is_conditional:
        return namer.named(operand, ACTIVATION_LETTERS)
    if outer.operand and (decided := outer.operand(parent, position, namer)):
        return decided
    is_costly = any(operation_of(node).teaching.is_costly for node in walk(operand))
    if is_costly and (outer.sets_costly_apart or operand.shape != parent.shape):
        is_score = any(node.is_matrix_product for node in walk(operand))
        return namer.named(operand, SCORE_LETTERS) if is_score else namer.named(operand)
    return operand


def _repeats_operands(node: Node) -> bool:
    return operation_of(node).repeats_operands


def _check_power(node: Node) -> None:
    """SymPy would work 9^9^9^9 out in full, so constant powers are tried here first, within limits."""
    for part in (node, *node.args[1:]):
        if not names(part) and not part.shape:
            value = precisely(lambda scalar: settle(calculator(scalar)({})), lower(part))
            if part is not node and abs(value) > MAX_POWER:
                raise ExgenError(f"an exponent is beyond ±{MAX_POWER}", "Use a smaller power.")


def require_scalar(node: Node, what: str) -> Node:
    if node.shape:
        raise ExgenError(
            f"{what} is {describe(node.shape)}", "Use a single number, or one entry such as p[1]."
        )
    return node
