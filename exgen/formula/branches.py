"""Following a piecewise scalar formula down the branches that given numbers take."""

from exgen.formula.evaluate import Values, calculator
from exgen.formula.tree import ZERO, Node, number


def smooth(node: Node, values: Values) -> Node:
    """The formula near these values, with no kinks, steps or conditions left in it."""
    args = node.args
    match node.op:
        case "if":
            return smooth(args[1] if calculator(args[0])(values) else args[2], values)
        case "pick":
            return smooth(args[1 + int(calculator(args[0])(values)) - node.value], values)
        case "max" | "min":
            best = calculator(node)(values)
            return smooth(next(arg for arg in args if calculator(arg)(values) == best), values)
        case "relu" | "abs" if calculator(args[0])(values) <= 0:
            return ZERO if node.op == "relu" else Node("neg", (smooth(args[0], values),))
        case "relu" | "abs":
            return smooth(args[0], values)
        case "floor" | "ceil" | "which":
            return number(calculator(node)(values))
    return node._replace(args=tuple(smooth(arg, values) for arg in args))
