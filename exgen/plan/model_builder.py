"""Making a model. Made-up names and letters are handed out in order, so the order of adding shows in the output."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager

from msgspec import structs

from exgen.errors import ExgenError
from exgen.formula.dimensions import Shape
from exgen.formula.naming import gradient_name, made_up_name
from exgen.formula.notation import Symbol, custom, guess
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, name, rewrite, widened
from exgen.plan.model import Model, Naming
from exgen.plan.quantity import Gradient, Origin, Quantity, Role

MAX_QUANTITIES = 2000
_LOSS_NAME = re.compile(r"[LJ](\b|_|\d)|.*loss")

Edits = Mapping[str, Callable[[Node], Node]]  # for some quantities, the wrong formula from the right one


class ModelBuilder(Model):
    """A model that is still growing. It starts as a copy of `start`, which it leaves alone.

    It is the `Namer` that an operation's rules are given.
    """

    def __init__(self, edits: Edits, one_hot: Collection[str], start: Model | None = None) -> None:
        super().__init__(start)
        self.edits = edits
        self.one_hot = one_hot  # the givens that have a single 1 in each row
        self._origins: list[Origin] = []

    def frozen(self) -> Model:
        return Model(self)

    @property
    def naming(self) -> Naming:
        return self._naming

    @property
    def origin(self) -> Origin:
        """What is being read."""
        return self._origins[-1]

    @contextmanager
    def reading(self, origin: Origin) -> Iterator[None]:
        """Any name that is made up meanwhile belongs to this origin."""
        self._origins.append(origin)
        try:
            yield
        finally:
            self._origins.pop()

    def add(self, quantity: Quantity) -> Node:
        if len(self) >= MAX_QUANTITIES:
            raise ExgenError(f"the working has over {MAX_QUANTITIES} named values", "Split the question.")
        if quantity.formula and quantity.name in self.edits:
            changed = widened(self.edits[quantity.name](quantity.formula), quantity.shape)
            quantity = structs.replace(quantity, formula=changed, defining_formula=None)
            if lost := [used for used in quantity.value_inputs if used not in self]:
                raise ExgenError(
                    f"the change needs {lost[0]}, which it has itself removed", "Make it in one place."
                )
        if (call := quantity.formula) and (steps := operation_of(call).teaching.steps):
            defining = call if steps.differentiated_whole else quantity.defining_formula
            quantity = structs.replace(
                quantity, formula=steps.expand(call, self), defining_formula=defining, call=call
            )
        if quantity.formula and not quantity.defining_formula and quantity.role != "given":
            written = self._with_terms(quantity.formula)
            if written != quantity.formula:
                quantity = structs.replace(quantity, defining_formula=written)
        self._order[quantity.name] = len(self)
        self._quantities[quantity.name] = quantity
        if quantity.derivative and quantity.role in ("local", "gradient"):
            self._gradients[quantity.name] = quantity.derivative
        return quantity.node

    def add_derivative(
        self, derivative: Gradient, role: Role, origin: Origin, symbol: Symbol, formula: Node
    ) -> Node:
        """Its name and scopes follow from its two ends."""
        of, by = self[derivative.of], self[derivative.by]
        at_scopes = [end.at_scope for end in (of, by) if end.at_scope]
        return self.add(
            Quantity(
                gradient_name(of.name, by.name, derivative.direct),
                formula.shape,
                role,
                origin,
                symbol,
                formula,
                derivative=derivative,
                at_scope=min(at_scopes, key=lambda scope: scope.number, default=None),
                assumed_scope=of.assumed_scope or by.assumed_scope,
            )
        )

    def request(self, gradient: str) -> None:
        self._requested[gradient] = self._gradients[gradient]

    def terms(self, formula: Node, letters: str) -> Node:
        """Name the terms of a sum so as to list their values. The calculus still sees the sum as written."""
        named = self.named(formula, letters)
        if named != formula:
            self.naming.terms[named] = self._with_terms(formula)
        return named

    def _with_terms(self, formula: Node) -> Node:
        terms = self.naming.terms
        return rewrite(formula, lambda node: terms.get(node, node) if node.is_name else node)

    def named(self, formula: Node, letters: str = "uvsqr", role: Role = "inner") -> Node:
        """Give part of a formula a name, so that it gets a line of its own. A power such as A² needs no letter."""
        if formula.is_name:
            return formula
        steps = operation_of(formula).teaching.steps
        prints_as_itself = role == "unlettered" or (steps and not steps.letters)
        return self._make_up(formula, role, "" if prints_as_itself else letters)

    def shift(self, formula: Node, letters: str) -> Node:
        return self.named(formula, letters, "shift")

    def stage(self, call: Node, formula: Node, letters: str) -> Node:
        return self._make_up(formula, "stage", letters, call)

    def is_one_hot(self, node: Node) -> bool:
        return node.is_name and node.value in self.one_hot

    def is_in_a_loss(self) -> bool:
        return bool(_LOSS_NAME.match(self.origin.text))

    def _make_up(self, formula: Node, role: Role, letters: str, call: Node | None = None) -> Node:
        """The same formula always gets the same name. It takes the first free one of the `letters`, if any."""
        inner, written = self.naming.inner, call or formula
        if (written, role) not in inner:
            made_up, shape = made_up_name(len(inner)), written.shape
            inner[written, role] = name(made_up, shape)
            symbol = self._fresh(letters, shape) if letters else None
            self.add(Quantity(made_up, shape, role, self.origin, symbol, formula, call=call, made_up=True))
        return inner[written, role]

    def _fresh(self, letters: str, shape: Shape) -> Symbol:
        words = ["ell" if letter == "ℓ" else letter for letter in letters]
        if len(shape) == 2:
            words = [word.upper() for word in words if word != "ell"]
        numbered = (f"{words[0]}{k}" for k in range(2, MAX_QUANTITIES + 3))
        word = next(word for group in (words, numbered) for word in group if word not in self.naming.letters)
        self.naming.letters.add(word)
        return custom(r"\ell") if word == "ell" and not shape else guess(word, shape)
