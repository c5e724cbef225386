"""A scalar tree as plain text that a calculator or a script can read."""

from exgen.formula.functions import FUNCTIONS, STEPS
from exgen.formula.parse import instantiate
from exgen.formula.printed import literal
from exgen.formula.tree import ONE, ZERO, Node

_SUM, _SIGN, _PRODUCT, _POWER, _ATOM = range(5)
_INFIX = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!=", "and": "and", "or": "or"}
_REDUCTIONS = {"largest": "max", "smallest": "min"}


def plain(node: Node, tightness: int = _SUM) -> str:
    text, binds = _piece(node)
    return f"({text})" if binds < tightness else text


def plain_name(name: str) -> str:
    """The value that one part assumes for w is `w@2` inside the engine, which would read as a product."""
    return name.replace("@", "_in_part_")


def _piece(node: Node) -> tuple[str, int]:
    args = node.args
    match node.op:
        case "name":
            return plain_name(node.value), _ATOM
        case "num":
            text = literal(node.value).text
            return text, _SIGN if "/" in text else _ATOM
        case "pi":
            return "pi", _ATOM
        case "slot":
            return f"\x00{node.value[0]}\x01", _SIGN if node.value[1] == "fraction" else _ATOM
        case "neg" if args[0] == ZERO:
            return "0", _ATOM
        case "neg":
            return f"-{plain(args[0], _PRODUCT)}", _SIGN
        case "add":
            rest = [
                f"- {plain(a.args[0], _PRODUCT)}" if a.op == "neg" else f"+ {plain(a, _PRODUCT)}"
                for a in args[1:]
            ]
            return " ".join([plain(args[0], _SIGN), *rest]), _SUM
        case "mul" | "matmul":
            sign = "*" if node.op == "mul" else " @ "
            return sign.join(plain(arg, _POWER if i else _PRODUCT) for i, arg in enumerate(args)), _PRODUCT
        case "div":
            return f"{plain(args[0], _PRODUCT)}/{plain(args[1], _POWER)}", _PRODUCT
        case "pow":
            return f"{plain(args[0], _ATOM)}^{plain(args[1], _ATOM)}", _POWER
        case "if":
            return f"({plain(args[1])} if {plain(args[0])} else {plain(args[2])})", _ATOM
        case "array":
            return f"[{', '.join(map(plain, args))}]", _ATOM
        case "index":
            subscripts = ", ".join(":" if arg.op == "every" else plain(arg) for arg in args[1:])
            return f"{plain(args[0], _ATOM)}[{subscripts}]", _ATOM
        case "which":
            return f"arg{args[0].op}([{', '.join(map(plain, args[1:]))}])", _ATOM
        case "pick":
            return f"[{', '.join(map(plain, args[1:]))}][{plain(args[0])}]", _ATOM
        case "spread":
            ones = ONE
            for side in reversed(node.shape):
                ones = Node("array", (ones,) * side)
            return _piece(ones if args[0] == ONE else Node("mul", (args[0], ones)))
    if node.op in _INFIX:
        return f" {_INFIX[node.op]} ".join(plain(arg, _SIGN) for arg in args), _SUM
    if node.op in FUNCTIONS and node.op != "sigmoid" and FUNCTIONS[node.op].spelt_out:
        return _piece(instantiate(FUNCTIONS[node.op].spelt_out, x=args[0]))
    if node.op in STEPS and node.op != "sign":
        return _piece(instantiate(STEPS[node.op][1], x=args[0]))
    if node.op == "column":
        return f"transpose([{plain(args[0])}])", _ATOM
    words = list(map(plain, args))
    if node.op in ("sum", "mean", "prod", *_REDUCTIONS) and node.value[0] is not None:
        words += [f"axis={node.value[0]}", *["keepdims=1"] * node.value[1]]
    if node.op == "conv":
        words += map(str, node.value)
    if node.op in ("maxpool", "avgpool"):
        words += map(str, (node.value[2], node.value[0]))
    if node.op == "matpow":
        words.append(str(node.value))
    if node.op == "onehot":
        words.append(str(node.value[0]))
    return f"{_REDUCTIONS.get(node.op, node.op)}({', '.join(words)})", _ATOM
