"""Students who follow the printed working, but keep only so many significant figures.

They take exgen's lines, and are independent of its evaluator and of its estimates of rounding error.
"""

from functools import reduce
from math import prod

from tests.oracles.calculator import MORE_FUNCTIONS, Undefined, add, divide, mp, power, same, to_figures

_ORDERS = {"lt": [-1], "le": [-1, 0], "gt": [1], "ge": [0, 1], "eq": [0], "ne": [-1, 1]}


def _number(value):
    top, bottom = value.as_integer_ratio()
    return mp.mpf(int(top)) / int(bottom)


def work(lines, givens, figures=0, every_operation=False):
    """The value of each line. With no `figures`, nothing is rounded."""
    values = {key: _number(value) for key, value in givens.items()}

    def keep(x):
        # Nobody rounds an exact value of up to six digits.
        return to_figures(x, figures) if figures and not same(x, to_figures(x, 6)) else x

    step = keep if every_operation else lambda x: x

    def value(node):
        args = node.args
        match node.op:
            case "num":
                return _number(node.value)
            case "name":
                return values[node.value]
            case "if":
                return value(args[1] if value(args[0]) else args[2])
            case "pick":
                return value(args[1 + int(value(args[0])) - node.options.first])
            case "mul":
                return product(args)
        items = list(map(value, args))
        match node.op:
            case "neg":
                return -items[0]
            case "add":
                return reduce(lambda a, b: step(add(a, b)), items)
            case "div":
                return step(divide(*items)) if items[0] else items[0]
            case "pow":
                return step(power(*items))
            case "which":
                return mp.mpf(node.options.first + [same(item, items[0]) for item in items[1:]].index(True))
            case "and" | "or" | "not":
                return {"and": all(items), "or": any(items), "not": not items[0]}[node.op]
            case op if op in _ORDERS:
                return (0 if same(*items) else mp.sign(items[0] - items[1])) in _ORDERS[op]
        return step(MORE_FUNCTIONS[node.op](*items))

    def product(factors):
        items = []
        for factor in factors:
            try:
                items.append(value(factor))
            except Undefined:
                continue
        if len(items) < len(factors) and prod(items):
            raise Undefined
        return reduce(lambda a, b: step(a * b), items)

    for line in lines:
        values[line.name] = keep(value(line.formula))
    return values


def results(variant):
    """What each kind of student gets for each part: rounding by line or by operation, cancelling or not."""
    plan = variant.plan
    givens = {key: value for key, value in variant.values.items() if plan.model.worked(key) is None}
    routes = {"cancelling": (plan.working, plan.parts)}
    if plan.uncancelled:
        routes["not cancelling"] = (plan.uncancelled.lines, plan.uncancelled.parts)
    for route, (lines, parts) in routes.items():
        for every_operation in (False, True):
            try:
                values = work(lines, givens, variant.significant_figures, every_operation)
            except (Undefined, KeyError):
                if route == "cancelling":
                    raise
                continue  # 0/0, which only cancelling gets round
            name = f"{route}, rounding each {'operation' if every_operation else 'line'}"
            yield name, [[values.get(key) for key in part.entry_names] for part in parts]
