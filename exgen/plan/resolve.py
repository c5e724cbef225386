"""From the formulas as written to a shaped model with no `grad` left in it."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from exgen.errors import ExgenError, located, suggest
from exgen.formula import notation
from exgen.formula.dimensions import describe, indices
from exgen.formula.lower import lower
from exgen.formula.naming import gradient_name, stand_in_name
from exgen.formula.operations.functions import as_sigmoid
from exgen.formula.operations.logic import is_equation
from exgen.formula.operations.reductions import summed
from exgen.formula.operations.registry import operation_of
from exgen.formula.options import Numbering
from exgen.formula.orientation import unturned
from exgen.formula.tree import (
    EVERY,
    ONE,
    Node,
    array_of,
    constant_named,
    entry_names,
    minus,
    name,
    names,
    number,
    owner,
    product_of,
    subscripted,
    total,
    transposed,
    widened,
)
from exgen.plan import calls
from exgen.plan.gradient import Backpropagation
from exgen.plan.model import Model
from exgen.plan.model_builder import Edits, ModelBuilder
from exgen.plan.order import in_order, upstream
from exgen.plan.quantity import Gradient, Origin, Quantity, Role
from exgen.plan.scope import AssumedScope, AtScope, Scope
from exgen.plan.symbols import Symbols
from exgen.question.scenario import Scenario, is_matrix

MAX_SCOPES = 40


class Patch(NamedTuple):
    """How a student's model differs from the right one."""

    changes: Mapping[str, str]  # formulas as an author writes them, by the name that each replaces
    edits: Edits  # changes to the model's own formulas
    cancels: bool = True  # whether a factor that two derivatives share is struck out


NO_PATCH = Patch({}, {})


class Resolver:
    """Reads formulas into its own `model`. With `start`, that begins as a copy of a finished one."""

    def __init__(self, scenario: Scenario, patch: Patch = NO_PATCH, start: Model | None = None) -> None:
        self.scenario = scenario
        self._is_strict = not patch.changes and not patch.edits  # a mistake may cut a path that is needed
        # What the author wrote can be read again. A gradient, or one step of a repeat, is changed as it is added.
        rewritten = {name: text for name, text in patch.changes.items() if name in scenario.written}
        edits = {
            name: partial(self._changed, name, text)
            for name, text in patch.changes.items()
            if name not in rewritten
        }
        self._formulas = scenario.formulas_with(rewritten) if rewritten else scenario.formulas
        one_hot = {name for name, given in scenario.givens.items() if given.is_one_hot()}
        self.model = ModelBuilder({**edits, **patch.edits}, one_hot, start)
        # The letter of w_old is w, so the working must not use that either.
        self.model.naming.letters.update(scenario.names, (name.split("_")[0] for name in scenario.names))
        self.parts = self.model.naming.parts  # earlier parts, by id
        self.symbols = Symbols(scenario, self.model)
        self._backpropagation = Backpropagation(
            self.model,
            self.symbols.symbol,
            scenario.relu_slope_at_zero,
            scenario.first_class,
            self._sums_to_one,
            patch.cancels,
        )
        self._before_change: dict[str, Node] = {}  # while a name is being changed, its right formula
        self._upstream = upstream(scenario.names, self._formulas, scenario)

    def _changed(self, name: str, text: str, right: Node) -> Node:
        """A mistake's formula for `name`, in which `name` itself means the right one."""
        self._before_change[name] = right
        changed = self.read(text)
        del self._before_change[name]
        return changed

    def define_all(self) -> None:
        for written in in_order(self.scenario.names, self._upstream):
            self._lookup(written, None)

    def read(self, text: str, scope: Scope | None = None) -> Node:
        """Call it within `model.reading`, as it may make names up."""
        return self.whole(self.scenario.read(text), scope)

    def whole(self, node: Node, scope: Scope | None = None) -> Node:
        return unturned(self._resolve(node, scope))

    def assuming(self, position: int) -> AssumedScope | None:
        """The scope of a part's formulas, if it assumes anything."""
        if not (assumptions := self.scenario.assumed_in(position)):
            return None
        values = [assumption.name for assumption in assumptions if not assumption.gradient]
        gradients = tuple(assumption.gradient for assumption in assumptions if assumption.gradient)
        scope = AssumedScope(position, values=dict.fromkeys(values), gradients=gradients)
        for assumed in values:
            self._lookup(assumed, scope)
        for of, by in gradients:
            self._assume_gradient(Gradient(of, by), scope)
        return scope

    def _assume_gradient(self, gradient: Gradient, scope: AssumedScope) -> None:
        written = gradient_name(gradient.of, gradient.by)
        if (name := scope.name_for(written)) in self.model:
            return
        loss, value = self._lookup(gradient.of, None), self._lookup(gradient.by, None)
        given = self.scenario.givens.get(name)
        if loss.shape or not given or given.shape != value.shape:
            raise ExgenError(f"this does not fit {written}", f"Give numbers in the shape of {gradient.by}.")
        symbol = notation.derivative(self.symbols.symbol(gradient.of).whole, self.symbols.symbol(gradient.by))
        origin = Origin("gradient", written)
        self.model.add(
            Quantity(name, value.shape, "given", origin, symbol, derivative=gradient, assumed_scope=scope)
        )

    def _stand_in_loss(self, of: str, by: str, scope: AssumedScope) -> Node:
        """Told that ∂L/∂h is g, the chain rule goes on just as it would for the loss g·h."""
        model = self.model
        told = {  # each h, with its g
            self._lookup(value, scope): model[scope.name_for(gradient_name(loss, value))].node
            for loss, value in scope.gradients
            if loss == of
        }
        loss = model[self._lookup(of, scope).value]
        stops = {value.value for value in told}
        reached = model.ancestors([loss.name], lambda q: [] if q.name in stops else q.gradient_inputs)
        if by in reached and by not in stops:
            raise ExgenError(
                f"{model[by].origin.text} also reaches {loss.origin.text} by a path whose gradient is not assumed",
                "Assume a gradient on every path, or none.",
            )
        if (name := stand_in_name(scope.name_for(of))) not in model:
            terms = [product_of(gradient, value) for value, gradient in told.items()]
            formula = total(summed(term) if term.shape else term for term in terms)
            model.add(Quantity(name, (), "stand_in", loss.origin, loss.symbol, formula, assumed_scope=scope))
        return model[name].node

    def _resolve(self, node: Node, scope: Scope | None) -> Node:
        if node.is_number or node == EVERY:
            return node
        if node.is_name:
            return self._lookup(node.value, scope)
        if node.is_call:
            return self._call(node, scope)
        if square := calls.better_square(node):
            return self._resolve(square, scope)
        args = [self._resolve(arg, scope) for arg in node.args]
        if not node.is_index:
            return calls.combine(self.model, node.with_args(args))
        if self.scenario.rows and len(args[0].shape) == 2:  # the same weight, in the transposed matrix
            args = [args[0], args[2] if len(args) > 2 else EVERY, args[1], *args[3:]]
        return calls.combine(self.model, Node(node.op, tuple(args), Numbering(self.scenario.first_class)))

    def _call(self, node: Node, scope: Scope | None) -> Node:
        function, labels = node.options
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
            return self._resolve(node.args[0], self._at_scope(keywords, scope))
        if function != "grad":
            args = [self._resolve(arg, scope) for arg in node.args[:split]]
            if (signature := calls.signature_of(function)) and signature.fixed_option:
                fixed = partial(self._as_number, function, signature.fixed_option)
                args[signature.operands :] = map(fixed, args[signature.operands :])
                keywords = {label: fixed(arg) for label, arg in keywords.items()}
            return calls.apply(self.model, function, args, keywords, self.scenario.first_class)
        args = [self.whole(arg, scope) for arg in node.args[:split]]
        if len(args) != 2 or keywords:
            raise ExgenError("grad takes two arguments", "Write grad(L, w) for the derivative of L by w.")
        if isinstance(scope, AssumedScope) and node.args[0].value in dict(scope.gradients) and names(args[1]):
            args[0] = self._stand_in_loss(node.args[0].value, names(args[1])[0], scope)
        return self._gradient(*args)

    def _as_number(self, function: str, option: str, value: Node) -> Node:
        """An option such as a matrix power decides the steps, so it cannot change from draw to draw."""
        if value.is_negation:
            return minus(self._as_number(function, option, value.args[0]))
        given = self.scenario.givens.get(value.value) if value.is_name else None
        if given and given.size > 1:
            raise ExgenError(
                f"{function}'s {option} {value.value} is drawn, but each {option} needs its own steps",
                f"Fix {value.value}, and give each other value a cell.",
            )
        return number(given.value(0)[0]) if given and not given.shape else value

    def _gradient(self, of: Node, by: Node) -> Node:
        if by.is_index and not self.model[by.args[0].value].made_up:
            whole = self._gradient(of, by.args[0])
            return subscripted(whole, *[EVERY] * len(of.shape), *by.args[1:], numbering=by.options)
        if not by.is_name or self.model[by.value].made_up:
            raise ExgenError(
                "grad differentiates by a name", "Name this formula under [model], and use the name."
            )
        if not of.shape:
            return self._before_change.get(gradient_name(of.value, by.value)) or self._scalar_gradient(of, by)
        if len(of.shape) + len(by.shape) > 2 or len(of.shape) > 1:
            raise ExgenError(
                f"cannot differentiate {describe(of.shape)} by {describe(by.shape)}",
                "Differentiate a single number, such as a sum or one entry.",
            )
        array = self.model.named(of)
        rows = [subscripted(array, number(k + 1)) for k in range(of.shape[0])]
        jacobian = array_of(self._scalar_gradient(row, by) for row in rows)
        if (name := gradient_name(array.value, by.value)) not in self.model:
            symbol = notation.derivative(self.symbols.printer(array), self.symbols.symbol(by.value))
            derivative = Gradient(array.value, by.value)
            self.model.add_derivative(
                derivative, "formula", Origin("gradient", name), notation.custom(symbol.whole), jacobian
            )
        return self.model[name].node

    def _scalar_gradient(self, of: Node, by: Node) -> Node:
        alias = self.model[of.value].formula_to_differentiate if of.is_name else None
        if alias and alias.is_name and alias.value in self.model.gradients:
            of = alias  # with g = grad(L, w), the slope of g is a second derivative of L
        named = self.model.named(of, "fFgG", "unlettered" if of.is_index else "inner")
        if self._is_strict:
            self._require_path(named.value, by.value)
        return self._backpropagation.gradient(named.value, by.value)

    def _require_path(self, of: str, by: str) -> None:
        """Refuse a gradient that is 0 only because its author overlooked something."""
        model = self.model
        first, second = model[of].origin.text, model[by].origin.text
        if model.origin.step and not model.between(by, of):
            raise ExgenError(
                f"in {model.origin.text}, {first} does not depend on {second}",
                "Under [repeat.each], compute the loss again after each update that comes before its gradient.",
            )
        if len(model.between(of, by)) > 1:
            raise ExgenError(
                f"{second} is computed from {first}, not the reverse", f"Write grad({second}, {first})."
            )

    def _at_scope(self, values: dict[str, Node], outer: Scope | None) -> AtScope:
        scopes, key = self.model.naming.at_scopes, (tuple(values.items()), outer)
        if key not in scopes:
            if len(scopes) >= MAX_SCOPES:
                raise ExgenError(f"the question uses at() over {MAX_SCOPES} times", "Split the question.")
            shaped = {k: widened(value, self._lookup(k, outer).shape) for k, value in values.items()}
            scopes[key] = AtScope(len(scopes) + 1, values=shaped, outer=outer)
        return scopes[key]

    def _lookup(self, name: str, scope: Scope | None) -> Node:
        if name not in self.scenario.names:
            if name in self.parts:
                return self.parts[name]
            if builtin := constant_named(name):
                return builtin
            raise ExgenError(f"unknown name '{name}'", _meant(name, [*self.scenario.names, *self.parts]))
        if scope and self._upstream[name].isdisjoint({*scope.values, *dict(scope.gradients).keys() - {name}}):
            return self._lookup(name, scope.outer)
        if scope and name not in scope.values and name not in self._formulas:
            return self._lookup(name, scope.outer)  # a given that is computed from others stays as it is
        full = scope.name_for(name) if scope else name
        if full in self._before_change:
            return self._before_change[full]
        if full not in self.model:
            origin = Origin("name", name, self.scenario.steps.get(name))
            with self.model.reading(origin), located(self.scenario.question.file, self.scenario.fields[name]):
                self.model.add(self._define(name, full, scope))
        return self.model[full].node

    def _define(self, name: str, full: str, scope: Scope | None) -> Quantity:
        """The quantity called `full`, which stands for the author's `name` in this scope."""
        written = self.whole(self._formulas[name], scope) if name in self._formulas else None
        role: Role
        if full in self.scenario.givens or full in self.scenario.computed:
            role, formula = "given", self._computed_given(full)
            shape = formula.shape if formula else self.scenario.givens[full].shape
            if (other := self._lookup(name, None) if scope else written) and other.shape != shape:
                raise ExgenError(
                    f"{name} is {describe(other.shape)}, not {describe(shape)}", "Give it that shape."
                )
            replaced = written
        else:
            fixed = self._fixed_value(name, scope) if scope else None
            role, formula = "formula", fixed or written
            assert formula
            shape, replaced = formula.shape, written if fixed else None
        symbol = self.symbols.for_name(name, shape)
        return Quantity(
            full,
            shape,
            role,
            self.model.origin,
            notation.marked(symbol, scope.mark) if isinstance(scope, AtScope) else symbol,
            formula,
            defining_formula=as_sigmoid(written if role == "given" else written or formula) or replaced,
            pinned=replaced is not None,
            at_scope=scope if isinstance(scope, AtScope) else None,
            assumed_scope=scope if isinstance(scope, AssumedScope) else None,
        )

    def _computed_given(self, name: str) -> Node | None:
        if (written := self.scenario.computed.get(name)) is None:
            return None
        formula = self.whole(written)
        return transposed(formula) if self.scenario.rows and is_matrix(written) else formula

    def _fixed_value(self, name: str, scope: Scope) -> Node | None:
        """The value that a scope gives a name, or the pin that the name keeps from outside."""
        if value := scope.values.get(name):
            return value
        outside = self._lookup(name, scope.outer)
        return outside if self.model[outside.value].pinned else None

    def _sums_to_one(self, node: Node) -> bool:
        if not node.is_name:
            return operation_of(node).marks_class
        quantity = self.model[owner(node.value)]
        for test in map(self.scenario.read, self.scenario.content.where):  # such as sum(t) == 1
            if is_equation(test) and test.args[1] == ONE and test.args[0].args[:1] == (name(node.value),):
                by_row = test.args[0].args[1:] == (ONE,) or len(node.shape) == 1
                if test.args[0].calls("sum") and by_row:
                    return True
        if node.value in self.scenario.givens:
            return self.scenario.givens[node.value].rows_sum_to_one()
        formula = quantity.formula if quantity.pinned else quantity.defining_formula or quantity.formula
        return formula is not None and (operation_of(formula).normalises or self._sums_to_one(formula))

    def entries(self, node: Node) -> list[str]:
        """The keys that hold a formula's value. Picking entries of a name needs no new line."""
        picked = (
            [lower(node, index) for index in indices(node.shape)] if node.is_index or node.is_array else []
        )
        if picked and all(entry.is_name for entry in picked):
            return [entry.value for entry in picked]
        named = self.model.named(node, role="unlettered")
        return entry_names(named.value, named.shape)


def _meant(unknown: str, known: list[str]) -> str:
    """The nearest name is a poor guess for the mistakes that come from writing formulas by hand."""
    if unknown == "e":
        return "For a power of e, write exp(x)."
    if unknown[0] == "d" and unknown[1:] in known:
        return "For a derivative, write grad(of, by), as in grad(L, w)."
    for cut in range(1, len(unknown)):
        if unknown[:cut] in known and unknown[cut:] in known and unknown[:cut] != unknown[cut:]:
            return f"For a product, write {unknown[:cut]}*{unknown[cut:]}."
    return suggest(unknown, known)
