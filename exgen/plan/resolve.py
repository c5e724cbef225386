"""From the formulas as written to a shaped model with no `grad` left in it."""

from collections.abc import Mapping

from exgen.errors import ExgenError, located, suggest
from exgen.formula import notation
from exgen.formula.lower import lower
from exgen.formula.parse import parse
from exgen.formula.shapes import build, describe, minus
from exgen.formula.tree import ONE, PI, Node, entry_keys, indices, name, names, number, owner
from exgen.plan import calls
from exgen.plan.gradient import Backpropagation, gradient_name
from exgen.plan.model import Model, Patch, Quantity, widened
from exgen.plan.order import in_order, upstream
from exgen.plan.scope import Scope, stand_in_loss
from exgen.plan.symbols import Symbols
from exgen.question.scenario import Scenario, assumed, is_matrix

MAX_SCOPES = 40


class Resolver:
    def __init__(
        self,
        scenario: Scenario,
        changes: Mapping[str, str] | None = None,
        patch: Patch | None = None,
        cancels: bool = True,
    ) -> None:
        self.scenario = scenario
        self.strict = not changes and not patch  # a mistake may cut a path that the question needs
        self.formulas = scenario.formulas_with(changes) if changes else scenario.formulas
        self.known = list(dict.fromkeys([*(key for key in scenario.order if "@" not in key), *self.formulas]))
        self.model = Model(
            [*self.known, *(key.split("_")[0] for key in self.known)], {} if patch is None else patch
        )
        self.model.one_hot = {key for key, given in scenario.givens.items() if given.is_one_hot()}
        self._scopes: dict[object, Scope] = {}
        self._symbols = symbols = Symbols(scenario, self.model, self.known, self._scopes.values())
        self.printer, self.symbol, self.as_written = symbols.printer, symbols.symbol, symbols.as_written
        kink = int(scenario.conventions["relu_at_zero"])
        self.backward = Backpropagation(
            self.model, self.symbol, kink, scenario.first_class, self._sums_to_one, cancels
        )
        self.parts: dict[str, Node] = {}  # earlier parts, by id
        self.standing_in: dict[str, Node] = {}  # while a name is patched, its right formula
        self._upstream = upstream(self.known, self.formulas, scenario)

    def define_all(self) -> None:
        for key in in_order(self.known, self._upstream):
            self._lookup(key, None)

    def read(self, text: str, origin: str = "", scope: Scope | None = None) -> Node:
        self.model.origin = origin
        return self.whole(self.scenario.read(text), scope)

    def whole(self, node: Node, scope: Scope | None = None) -> Node:
        result = self._resolve(node, scope)
        return result.args[0] if result.op == "lying" else result

    def assuming(self, place: int) -> Scope | None:
        assumptions = self.scenario.asks[place].assume
        values = [key for key in assumptions if not key.startswith("grad(")]
        pairs = (parse(key).args for key in assumptions if key not in values)
        gradients = tuple((of.value, by.value) for of, by in pairs)
        scope = Scope(assumed("", place), dict.fromkeys(values), gradients=gradients)
        for key in values:
            self._lookup(key, scope)
        for of, by in gradients:
            if (key := gradient_name(of, by) + scope.tag) not in self.model:
                loss, value = self._lookup(of, None), self._lookup(by, None)
                if (
                    loss.shape
                    or key not in self.scenario.givens
                    or self.scenario.givens[key].shape != value.shape
                ):
                    raise ExgenError(
                        f"this does not fit {gradient_name(of, by)}", f"Give numbers in the shape of {by}."
                    )
                symbol = notation.derivative(self.symbol(of).whole, self.symbol(by))
                self.model.add(Quantity(key, value.shape, "given", symbol, origin=gradient_name(of, by)))
        return scope if assumptions else None

    def _stand_in_loss(self, of: str, by: Node, scope: Scope) -> Node:
        told = {
            self._lookup(value, scope): self.model[gradient_name(loss, value) + scope.tag].node
            for loss, value in scope.gradients
            if loss == of
        }
        loss = self.model[self._lookup(of, scope).value]
        return stand_in_loss(self.model, f"{of}{scope.tag}~", loss, names(by)[0], told)

    def _resolve(self, node: Node, scope: Scope | None) -> Node:
        if node.op in ("num", "every"):
            return node
        if node.op == "name":
            return self._lookup(node.value, scope)
        if node.op == "call":
            return self._call(node, scope)
        if node.op == "pow" and node.args[0].value == ("norm", ()) and node.args[1] == number(2):
            # No root is taken only to be squared, and so there is a slope at 0.
            squares = [Node("pow", (arg, number(2))) for arg in node.args[0].args]
            return self._call(Node("call", tuple(squares), ("sum", ())), scope)
        args = [self._resolve(arg, scope) for arg in node.args]
        if node.op != "index":
            return calls.combine(self.model, node.op, args)
        if self.scenario.rows and len(args[0].shape) == 2:  # the same weight, in the transposed matrix
            args = [args[0], args[2] if len(args) > 2 else Node("every"), args[1], *args[3:]]
        return calls.combine(self.model, "index", args, self.scenario.first_class)

    def _call(self, node: Node, scope: Scope | None) -> Node:
        function, labels = node.value
        split = len(node.args) - len(labels)
        if function == "limit":
            raise ExgenError(
                "a limit cannot be part of a formula", "Use it alone, in `find` or a placeholder."
            )
        keywords = {
            label: ONE if arg == name("True") else self.whole(arg, scope)
            for label, arg in zip(labels, node.args[split:], strict=True)
        }
        if function == "at":
            if split != 1 or not keywords:
                raise ExgenError("at takes a formula and new values", "Write at(L, w=0).")
            return self._resolve(node.args[0], self._scope(keywords, scope))
        if function != "grad":
            args = [self._resolve(arg, scope) for arg in node.args[:split]]
            if function == "matpow":
                args[1:] = map(self._as_number, args[1:])
                keywords = {label: self._as_number(arg) for label, arg in keywords.items()}
            return calls.apply(self.model, function, args, keywords, self.scenario.first_class)
        args = [self.whole(arg, scope) for arg in node.args[:split]]
        if len(args) != 2 or keywords:
            raise ExgenError("grad takes two arguments", "Write grad(L, w) for the derivative of L by w.")
        if scope and node.args[0].value in dict(scope.gradients) and names(args[1]):
            args[0] = self._stand_in_loss(node.args[0].value, args[1], scope)
        return self._gradient(*args)

    def _as_number(self, power: Node) -> Node:
        """A matrix power decides the steps, so it cannot change from draw to draw."""
        if power.op == "neg":
            return minus(self._as_number(power.args[0]))
        given = self.scenario.givens.get(power.value) if power.op == "name" else None
        if given and given.size > 1:
            raise ExgenError(
                f"matpow's power {power.value} is drawn, but each power needs its own steps",
                f"Fix {power.value}, and give each other value a cell.",
            )
        return number(given.value(0)[0]) if given and not given.shape else power

    def _gradient(self, of: Node, by: Node) -> Node:
        if by.op == "index" and not self.model[by.args[0].value].name.startswith("#"):
            whole = self._gradient(of, by.args[0])
            return build("index", whole, *[Node("every")] * len(of.shape), *by.args[1:], value=by.value)
        if by.op != "name" or by.value.startswith("#"):
            raise ExgenError(
                "grad differentiates by a name", "Name this formula under [model], and use the name."
            )
        if not of.shape:
            return self.standing_in.get(gradient_name(of.value, by.value)) or self._scalar_gradient(of, by)
        if len(of.shape) + len(by.shape) > 2 or len(of.shape) > 1:
            raise ExgenError(
                f"cannot differentiate {describe(of.shape)} by {describe(by.shape)}",
                "Differentiate a single number, such as a sum or one entry.",
            )
        array = self.model.named(of)
        rows = [build("index", array, number(k + 1), value=1) for k in range(of.shape[0])]
        jacobian = build("array", *(self._scalar_gradient(row, by) for row in rows))
        if (key := gradient_name(array.value, by.value)) not in self.model:
            symbol = notation.derivative(self.printer(array), self.symbol(by.value))
            self.model.add(
                Quantity(key, jacobian.shape, "formula", notation.custom(symbol.whole), jacobian, origin=key)
            )
        return self.model[key].node

    def _scalar_gradient(self, of: Node, by: Node) -> Node:
        origin = self.model.origin
        alias = self.model[of.value].formula_to_differentiate if of.op == "name" else None
        if alias and alias.op == "name" and alias.value in self.backward.gradients:
            of = alias  # with g = grad(L, w), the slope of g is a second derivative of L
        named = self.model.named(of, "fFgG", "unlettered" if of.op == "index" else "inner")
        if (
            self.scenario.stem(origin) != origin
            and self.strict
            and not self.model.between(by.value, named.value)
        ):
            raise ExgenError(
                f"in {origin}, {self.model[named.value].origin} does not depend on {self.model[by.value].origin}",
                "Under [repeat.each], compute the loss again after each update that comes before its gradient.",
            )
        if self.strict and len(self.model.between(named.value, by.value)) > 1:
            first, second = self.model[named.value].origin, self.model[by.value].origin
            raise ExgenError(
                f"{second} is computed from {first}, not the reverse", f"Write grad({second}, {first})."
            )
        gradient = self.backward.gradient(named.value, by.value)
        self.model.origin = origin
        return gradient

    def _scope(self, values: dict[str, Node], outer: Scope | None) -> Scope:
        key = (tuple(values.items()), outer and outer.tag)
        if key not in self._scopes:
            if len(self._scopes) >= MAX_SCOPES:
                raise ExgenError(f"the question uses at() over {MAX_SCOPES} times", "Split the question.")
            shaped = {k: widened(value, self._lookup(k, outer).shape) for k, value in values.items()}
            count = len(self._scopes) + 1
            self._scopes[key] = Scope(
                f"*{count}", shaped, outer, r"\ast" * count if count < 3 else f"[{count}]"
            )
        return self._scopes[key]

    def _lookup(self, key: str, scope: Scope | None) -> Node:
        if key not in self.known:
            if key in self.parts:
                return self.parts[key]
            if key in ("pi", "π"):
                return PI
            raise ExgenError(f"unknown name '{key}'", _meant(key, [*self.known, *self.parts]))
        if scope and self._upstream[key].isdisjoint({*scope.values, *dict(scope.gradients).keys() - {key}}):
            return self._lookup(key, scope.outer)
        if (
            scope and key not in scope.values and key not in self.formulas
        ):  # a given computed from others stays
            return self._lookup(key, scope.outer)
        full = key + (scope.tag if scope else "")
        if full in self.standing_in:
            return self.standing_in[full]
        if full not in self.model:
            outer_origin, self.model.origin = self.model.origin, key
            with located(self.scenario.question.file, self.scenario.fields[key]):
                self.model.add(self._define(key, full, scope))
            self.model.origin = outer_origin
        return self.model[full].node

    def _define(self, key: str, full: str, scope: Scope | None) -> Quantity:
        scenario = self.scenario
        law = self.whole(self.formulas[key], scope) if key in self.formulas else None
        pinned = law is not None
        if full in scenario.givens or full in scenario.computed:
            formula = self.whole(scenario.computed[full]) if full in scenario.computed else None
            if formula and scenario.rows and is_matrix(scenario.computed[full]):
                formula = build("transpose", formula)
            shape = formula.shape if formula else scenario.givens[full].shape
            if (other := self._lookup(key, None) if scope else law) and other.shape != shape:
                raise ExgenError(
                    f"{key} is {describe(other.shape)}, not {describe(shape)}", "Give it that shape."
                )
            return Quantity(
                full,
                shape,
                "given",
                self._symbols.for_name(key, shape),
                formula,
                _as_sigmoid(law) or law,
                pinned,
                key,
            )
        formula = scope.values.get(key) if scope else None
        if formula is None and scope and self.model[(outside := self._lookup(key, scope.outer)).value].pinned:
            formula = outside
        if formula is None:
            formula, law, pinned = law, None, False
        assert formula
        symbol = self._symbols.for_name(key, formula.shape)
        symbol = notation.marked(symbol, scope.mark) if scope and scope.mark else symbol
        return Quantity(
            full, formula.shape, "formula", symbol, formula, _as_sigmoid(law or formula) or law, pinned, key
        )

    def _sums_to_one(self, node: Node) -> bool:
        if node.op != "name":
            return node.op == "onehot"
        quantity = self.model[owner(node.value)]
        for test in map(self.scenario.read, self.scenario.content.where):  # such as sum(t) == 1
            if test.op == "eq" and test.args[1] == ONE and test.args[0].args[:1] == (name(node.value),):
                by_row = test.args[0].args[1:] == (ONE,) or len(node.shape) == 1
                if test.args[0].op == "call" and test.args[0].value[0] == "sum" and by_row:
                    return True
        if node.value in self.scenario.givens:
            return self.scenario.givens[node.value].rows_sum_to_one()
        formula = quantity.formula if quantity.pinned else quantity.defining_formula or quantity.formula
        return formula is not None and (formula.op == "softmax" or self._sums_to_one(formula))

    def entries(self, node: Node) -> list[str]:
        """The keys that hold a formula's value. Picking entries of a name needs no new line."""
        picked = (
            [lower(node, index) for index in indices(node.shape)] if node.op in ("index", "array") else []
        )
        if picked and all(entry.op == "name" for entry in picked):
            return [entry.value for entry in picked]
        named = self.model.named(node, role="unlettered")
        return entry_keys(named.value, named.shape)


def _meant(unknown: str, known: list[str]) -> str:
    """The nearest name is a poor guess for the slips that come from writing formulas by hand."""
    if unknown == "e":
        return "For a power of e, write exp(x)."
    if unknown[0] == "d" and unknown[1:] in known:
        return "For a derivative, write grad(of, by), as in grad(L, w)."
    for cut in range(1, len(unknown)):
        if unknown[:cut] in known and unknown[cut:] in known and unknown[:cut] != unknown[cut:]:
            return f"For a product, write {unknown[:cut]}*{unknown[cut:]}."
    return suggest(unknown, known)


def _as_sigmoid(formula: Node | None) -> Node | None:
    """1/(1 + exp(−z)) typed out is still the sigmoid, with its neat slope."""
    if formula and formula.op == "div" and formula.args[0] == ONE and (bottom := formula.args[1]).op == "add":
        power = bottom.args[bottom.args[0] == ONE]
        if len(bottom.args) == 2 and ONE in bottom.args and power.op == "exp" and power.args[0].op == "neg":
            return build("sigmoid", power.args[0].args[0])
    return None
