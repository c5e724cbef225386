"""The array and scalar functions that a formula may call, and when part of a formula gets a line of its own."""

import re

from exgen.errors import ExgenError, suggest
from exgen.formula import matrices
from exgen.formula.evaluate import calculator
from exgen.formula.functions import FUNCTIONS
from exgen.formula.lower import REPEATING, lower
from exgen.formula.numbers import precisely, settle
from exgen.formula.shapes import build, describe
from exgen.formula.tree import REDUCTIONS, WINDOWS, Node, constant, contains, names, nesting, number, size
from exgen.plan.model_builder import IN_STEPS, INVERSE_LETTERS, ModelBuilder
from exgen.question import conventions

MAX_POWER = 1000
_ALIASES = {"log": "ln", "ReLU": "relu", "dot": "matmul", "ceiling": "ceil"}
_COSTLY = {"matmul", "outer", "softmax", "argmax", "argmin", *REDUCTIONS, *WINDOWS}
_ACTIVATIONS = {"sigmoid", "tanh", "relu"}
_MOST_REPEATS = 3  # in one line
# Each function's operands, then its options, which are whole numbers known when the file is read.
_SIGNATURES: dict[str, tuple[int, dict[str, int | None]]] = {
    **{
        function: (1, {})
        for function in [*FUNCTIONS, "sign", "softmax", "transpose", "flatten", "len", "norm", "inv"]
    },
    **{
        function: (1, {"axis": None, "keepdims": 0})
        for function in ("sum", "mean", "prod", "max", "min", "all", "any")
    },
    **{function: (1, {"size": 2, "stride": None}) for function in ("maxpool", "avgpool")},
    **{function: (1, {}) for function in ("argmax", "argmin")},
    **{function: (2, {}) for function in ("outer", "matmul")},
    "matpow": (1, {"k": None}),
    "onehot": (1, {"classes": None}),
    "conv": (2, {"stride": 1, "padding": 0}),
}


def apply(
    model: ModelBuilder, function: str, args: list[Node], keywords: dict[str, Node], first_class: int
) -> Node:
    op = _ALIASES.get(function, function)
    if op not in _SIGNATURES:
        known = [*_SIGNATURES, "log", "grad", "at", "limit", *conventions.functions()]
        raise ExgenError(f"unknown function '{function}'", suggest(function, known))
    if op in ("max", "min") and len(args) > 1 and not keywords:
        return combine(model, op, args)
    count, options = _SIGNATURES[op][0], _options(op, args, keywords)
    first = args[0]
    match op:
        case "norm":
            squares = combine(model, "pow", [first, number(2)])
            return combine(
                model, "sqrt", [combine(model, "sum", [squares], (None, False)) if first.shape else squares]
            )
        case "inv":
            return _matrix_power(model, op, first, -1)
        case "matpow":
            return _matrix_power(model, op, first, options["k"])
        case "len":
            return number(first.shape[0] if first.shape else 1)
        case "sum" | "mean" | "prod" | "max" | "min" | "all" | "any":
            reduction = {"max": "largest", "min": "smallest"}.get(op, op)
            how = (options["axis"], bool(options["keepdims"]))
            if how[0] == -1:
                how = (len(first.shape) - 1, how[1])
            return combine(model, reduction, [first], how) if first.shape else first
        case "argmax" | "argmin":
            return combine(model, op, [first], first_class)
        case "onehot":
            return combine(model, op, [first], (options["classes"] or 0, first_class))
        case "conv":
            return combine(model, op, args[:2], (options["stride"], options["padding"]))
        case "maxpool" | "avgpool":
            return combine(model, op, [first], (options["stride"] or options["size"], 0, options["size"]))
    return combine(model, op, args[:count])


def _matrix_power(model: ModelBuilder, function: str, matrix: Node, power: int | None) -> Node:
    matrices.require_square(function, matrix)
    if power is None or abs(power) > matrices.MAX_MATRIX_POWER:
        raise ExgenError(
            f"matpow needs a whole power within ±{matrices.MAX_MATRIX_POWER}", "Write, say, matpow(A, 3)."
        )
    if power < 0 and matrix.shape[0] > (most := matrices.MAX_INVERSE_SIDE):
        raise ExgenError(
            f"{describe(matrix.shape)} is too large to invert by hand",
            f"Use up to {most}×{most}, or state the inverse under [given].",
        )
    if power == 1:
        return matrix
    return combine(model, "inv", [matrix]) if power == -1 else combine(model, "matpow", [matrix], power)


def _options(op: str, args: list[Node], keywords: dict[str, Node]) -> dict[str, int | None]:
    count, defaults = _SIGNATURES[op]
    if not count <= len(args) <= count + len(defaults):
        usage = ", ".join([*"ab"[:count], *(f"{option}=…" for option in defaults)])
        raise ExgenError(f"{op} cannot take {len(args)} arguments", f"Write {op}({usage}).")
    options = dict(defaults)
    for option, node in (dict(zip(defaults, args[count:], strict=False)) | keywords).items():
        if option not in defaults:
            raise ExgenError(f"{op} has no option '{option}'", suggest(option, defaults))
        if (value := constant(node)) is None or value.denominator != 1:
            raise ExgenError(f"{op}'s {option} must be a plain whole number", f"Write, say, {option}=1.")
        options[option] = int(value)
    return options


def combine(model: ModelBuilder, op: str, args: list[Node], value: object = None) -> Node:
    """Build one operation, first naming any operand that a person would work out separately."""
    if op == "transpose" and args[0].op == "lying":
        return args[0].args[0]
    if op == "transpose" and len(args[0].shape) < 2:
        return Node("lying", (args[0],), shape=args[0].shape) if args[0].shape else args[0]
    if op == "matmul" and args[1].op == "lying" and len(args[0].shape) == 1:
        op = "outer"
    args = [arg.args[0] if arg.op == "lying" else arg for arg in args]
    node = build(op, *args, value=value)
    if op in ("pow", "exp", "cosh", "sinh"):
        _check_power(node)
    return node._replace(args=tuple(_separately(model, node, arg, not i) for i, arg in enumerate(args)))


def _separately(model: ModelBuilder, parent: Node, arg: Node, first: bool) -> Node:
    op = parent.op
    if op in REPEATING and nesting(arg, REPEATING) >= _MOST_REPEATS:
        return model.named(arg)
    if arg.op == "softmax":
        return model.named(arg, "pqr")
    if arg.op in ("inv", "matpow"):
        return model.named(arg, INVERSE_LETTERS)
    if arg.op in _ACTIVATIONS and arg.args[0].args and op != "if":
        return model.named(arg, "ahuvs")
    if op == "mean" or (op == "sum" and _has_long_terms(model, arg)):
        is_loss = re.match(r"[LJ](\b|_|\d)|.*loss", model.origin.text)
        return model.terms(arg, "ℓquvs" if op == "mean" and is_loss else "quvs")
    if op in IN_STEPS or op in WINDOWS or (op == "index" and first):
        return model.named(arg, "zsuv")
    if op in ("matmul", "outer") and contains(arg, FUNCTIONS):
        return model.named(arg, "ahuvs")
    nested = op in _COSTLY or op in FUNCTIONS or op in ("pow", "transpose") or arg.shape != parent.shape
    if nested and op not in ("if", "array") and contains(arg, _COSTLY):
        return model.named(arg, "zsuv" if contains(arg, ["matmul"]) else "uvsqr")
    return arg


def _has_long_terms(model: ModelBuilder, terms: Node) -> bool:
    """Terms that need a calculator are worth listing, unless a one-hot factor leaves only one of them."""
    if terms.op == "mul" and any(f.op == "onehot" or f.value in model.one_hot for f in terms.args):
        return False
    return contains(terms, {*FUNCTIONS} - {"abs", "relu"}) or (size(terms) > 6 and terms.op != "mul")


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
