"""The symbolic lines of a solution: the chain rule, local derivatives, cancelling, and why."""

from collections.abc import Callable, Collection

from exgen.document import Block, Equation, Math, Paragraph, Text
from exgen.formula import notation
from exgen.formula.indexed import entrywise
from exgen.formula.lower import QUIET
from exgen.formula.naming import gradient_name
from exgen.formula.shapes import total
from exgen.formula.tree import ONE, WINDOWS, Node, constant, contains, replace, size, walk
from exgen.narrate import inverses
from exgen.narrate.numbers import EQUAL
from exgen.plan import calculus
from exgen.plan.model import widened
from exgen.plan.parts import Part
from exgen.plan.plan import Plan
from exgen.plan.quantity import Gradient, Link, Quantity
from exgen.words import BUILT_IN_WORDS, listed

_MOST_PATHS, _MOST_FACTORS = 4, 16
_LONGEST_ARRAY = 40  # nodes in a matrix of formulas that is still worth printing


def forms(plan: Plan, quantity: Quantity, brief: bool, numeric: bool, whole: bool) -> list[Node]:
    """What a quantity's line goes through before any numbers."""
    formula = quantity.formula
    assert formula
    gradient = plan.gradients.get(quantity.name)
    if (
        (brief and gradient and quantity.shape and not whole)
        or formula.value == QUIET
        or (formula.op == "if" and numeric and not gradient and not quantity.shape)
    ):
        return []  # the line shows the branch taken
    if quantity.role == "inverting" and quantity.shape:
        return []  # each cofactor has a line of its own
    if not gradient:
        call = quantity.call
        return [call, formula] if call and call.op == "inv" and quantity.symbol else [formula]
    if contains(formula, ["array"]) and size(formula) > _LONGEST_ARRAY:
        return []
    links, found = gradient.links, []
    if links and not brief:
        if all(link.local for link in links):
            found.append(total(_product(plan, link) for link in links))
        for place in range(max(len(link.stages) for link in links)):
            found.append(
                total(link.stages[place] if place < len(link.stages) else link.term for link in links)
            )
    found.append(formula)
    if len(links) == 1 and links[0].upstream.shape and not brief and not links[0].slope:
        upstream = links[0].upstream  # show δxᵀ as (p − y)xᵀ too, where δ has such a short form
        if any(link.cancelled for link in plan.gradients[upstream.value].links):
            found.append(replace(formula, {upstream: plan.model[upstream.value].formula or upstream}))
    if not numeric and not quantity.shape:
        # Over one denominator, ready to cancel.
        found.append(plan.model.with_local_derivatives(quantity.node) if links else calculus.tidy(formula))
    return found


def sides(plan: Plan, quantity: Quantity, equal: list[Node]) -> tuple[str, ...]:
    """A quantity's symbol, then the forms that are `equal` to it."""
    texs = plan.printer.equation(quantity.node, *(widened(form, quantity.shape) for form in equal))
    is_gradient = quantity.name in plan.gradients
    return tuple(dict.fromkeys(texs) if is_gradient else texs)


def meaning(plan: Plan, quantity: Quantity) -> Node:
    """Its formula, without the names that the working adds."""
    return plan.as_written(quantity.call or quantity.formula_to_differentiate or quantity.node)


def general_definition(plan: Plan, quantity: Quantity) -> str:
    sides = [quantity.node, meaning(plan, quantity)]
    if quantity.entrywise and not quantity.defining_formula:
        sides = [entrywise(side, "ij"[: len(quantity.shape)]) for side in sides]
    return " = ".join(plan.printer.equation(*sides))


def _product(plan: Plan, link: Link) -> Node:
    local = plan.model[link.local or ""].node
    return local if link.upstream == ONE else Node("mul", (link.upstream, local))


def _symbols(plan: Plan, keys: list[str]) -> list[Text]:
    return [(Math(plan.symbol(key).whole),) for key in keys]


def chain_rule(plan: Plan, request: Gradient, known: Collection[str]) -> list[Block]:
    """The routes from the input to the output, or as far as the gradients that are already `known`."""
    model, gradients = plan.model, plan.gradients
    between = model.between(request.by, request.of)
    paths: dict[str, list[list[str]]] = {request.of: [[]]}
    counts = {request.of: 1}
    reached: dict[str, None] = {}
    for value in reversed(between[:-1]):
        key = gradient_name(request.of, value)
        edges = [(link.consumer, link.local or "") for link in gradients[key].links] or [(request.of, key)]
        if key in known:
            edges = [(request.of, key)]
        else:
            reached |= dict.fromkeys(gradient_name(request.of, consumer) for consumer, _ in edges)
        counts[value] = sum(counts[consumer] for consumer, _ in edges)
        paths[value] = [[*path, local] for consumer, local in edges for path in paths[consumer]][
            : _MOST_PATHS + 1
        ]
    (by,), (of,) = _symbols(plan, [request.by, request.of])
    count, products = counts[request.by], paths[request.by]
    through = BUILT_IN_WORDS.spans(listed(_symbols(plan, between[1:-1])))
    route: Text = (
        by,
        " reaches ",
        of,
        *((" only through ", *through) if count == 1 else (f" along {count} paths",)),
    )
    starts = [key for key in reached if key in known]
    if starts:
        route = (
            "Carry on from ",
            *BUILT_IN_WORDS.spans(listed(_symbols(plan, starts))),
            *[f" along {count} paths"] * (count > 1),
        )
    too_long = count > _MOST_PATHS or sum(map(len, products)) > _MOST_FACTORS
    if too_long or any(model[key].shape for key in between) or not all(map(all, products)):
        rest: Text = (*((", through ", *through) if count > 1 else ()), ". Work back from ", of)
        return [Paragraph((*route, *(() if starts else rest), "."))]
    terms = [Node("mul", tuple(model[local].node for local in path)) for path in products]
    left = plan.printer(model[gradient_name(request.of, request.by)].node)
    ending = ", and each adds a product:" if count > 1 else ":" if starts else ", so"
    return [Paragraph((*route, ending)), Equation(left, ((EQUAL, plan.printer(total(terms))),))]


def entrywise_slopes(plan: Plan, gradient: Gradient) -> list[Block]:
    """Between arrays, the local derivative of a general entry."""
    blocks: list[Block] = []
    for link in gradient.links:
        consumer, value = plan.model[link.consumer], plan.model[gradient.by]
        if consumer.formula_to_differentiate and consumer.formula_to_differentiate.op == "softmax":
            blocks += _softmax_slopes(plan, gradient, consumer)[: 2 if link.stages else 1]
        elif link.slope and not link.local and constant(link.slope) is None and consumer.shape == value.shape:
            letters = "ij"[: len(value.shape)]
            of, by = (plan.symbol(quantity.name).entry(letters) for quantity in (consumer, value))
            forms = [link.slope, *([calculus.tidy(link.slope)] if link.cancelled else [])]
            texs = dict.fromkeys(plan.printer(entrywise(form, letters)) for form in forms)
            blocks.append(
                Equation(
                    notation.derivative(of, notation.custom(by)).whole, tuple((EQUAL, tex) for tex in texs)
                )
            )
    return blocks


def _softmax_slopes(plan: Plan, gradient: Gradient, softmax: Quantity) -> list[Block]:
    row = "i" if len(softmax.shape) == 2 else ""
    mine, other = ("j", "k") if row else ("i", "j")
    p, z, loss = (plan.symbol(key) for key in (softmax.name, gradient.by, gradient.of))

    def slope(of: str, by: str) -> str:
        return notation.derivative(of, notation.custom(by)).whole

    p_mine, p_other, z_mine = p.entry(row + mine), p.entry(row + other), z.entry(row + mine)
    jacobian = rf"{p_other}(\mathbf{{1}}[{other} = {mine}] - {p_mine})"
    paths = rf"\sum_{{{other}}} {slope(loss.whole, p_other)} \cdot {slope(p_other, z_mine)}"
    blocks: list[Block] = [
        Equation(slope(p_other, z_mine), ((EQUAL, jacobian),), ("(by the quotient rule)",))
    ]
    return blocks + [Equation(slope(loss.whole, z_mine), ((EQUAL, paths),))] * (len(gradient.links) == 1)


def remark(plan: Plan, quantity: Quantity) -> Text:
    """What a gradient's last form rests on."""
    gradient = plan.gradients.get(quantity.name)
    if gradient and gradient.direct:
        return ("(with the formula’s other inputs held still)",)
    for labels in (link.distribution for link in (gradient.links if gradient else ())):
        if labels:
            row = Node("sum", (labels,), (1, False), labels.shape[:1]) if len(labels.shape) == 2 else None
            total_ = entrywise(row, "i") if row else Node("sum", (labels,), (None, False))
            return ("(since ", Math(f"{plan.printer(total_)} = 1"), ")")
    return ()


def reason(plan: Plan, gradient: Gradient) -> Text:
    """Something true of this very step, or nothing."""
    (by,), (of,) = _symbols(plan, [gradient.by, gradient.of])
    model, links = plan.model, gradient.links
    if not model.between(gradient.by, gradient.of):
        return ("No path leads from ", by, " to ", of, ".")
    for link in links:
        consumer = Math(plan.symbol(link.consumer).whole)
        rule = model[link.consumer].formula_to_differentiate
        if rule and rule.op == "softmax" and link.stages:
            shared: Text = (
                "All entries of ",
                consumer,
                " share one denominator, so each entry of ",
                by,
                " moves them all. ",
            )
            return (*shared, "The chain rule therefore sums over them.")
        if rule and rule.op == "inv":
            return inverses.slope_reason(plan, model[link.consumer])
        if link.cancelled:
            remains = link.cancelled in walk(link.term)  # as one T does of T²/T
            result = "it cancels" if remains else "its size no longer affects the gradient"
            factor = Math(plan.printer(link.cancelled))
            return ("The factor ", factor, f" stands both above and below the line, so {result}.")
    if len(links) > 1:
        return (
            by,
            " feeds ",
            *BUILT_IN_WORDS.spans(listed(_symbols(plan, [link.consumer for link in links]))),
            ", and a change in it travels along every route.",
        )
    if links and (formula := model[gradient_name(gradient.of, gradient.by)].formula):
        if (rule := model[links[0].consumer].formula_to_differentiate) and contains(rule, WINDOWS):
            return (
                "Each entry of ",
                by,
                " collects a term from every entry of ",
                *_symbols(plan, [links[0].consumer])[0],
                " that it helps to make.",
            )
        if formula.op == "sum" and links[0].slope:
            return (
                by,
                " is used in several entries of ",
                *_symbols(plan, [links[0].consumer])[0],
                ", so their gradients add up.",
            )
    return ()


def conclusion(plan: Plan, part: Part, is_known: Callable[[Node], bool]) -> list[str]:
    """The sides that lead from a part's symbol to its formula answer. Its own formula is one if `is_known`."""
    formula = plan.model[part.node.value].formula if part.node.op == "name" else None
    last = [formula] if formula and not contains(formula, ["array"]) and is_known(formula) else []
    return list(dict.fromkeys(plan.printer.equation(part.node, *last, *part.final_formulas)))
