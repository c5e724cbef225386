"""The model: every named value, the author's and the derived, in an order that can be computed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from exgen.errors import ExgenError
from exgen.formula.evaluate import Line, make_line
from exgen.formula.lower import lower
from exgen.formula.tree import Node, names, owner, position, replace, size
from exgen.plan.quantity import Gradient, Quantity, Role
from exgen.plan.scope import AtScope

MAX_OPERATIONS = 100_000


@dataclass
class Naming:
    """What has been given a name so far. A builder that carries on from a model reuses these, and adds to a copy."""

    letters: set[str] = field(default_factory=set)  # those that are taken
    inner: dict[tuple[Node, Role], Node] = field(default_factory=dict)  # each made-up name, by its formula
    terms: dict[Node, Node] = field(default_factory=dict)  # the formula behind each name for a sum's terms
    at_scopes: dict[object, AtScope] = field(default_factory=dict)  # by their values and outer scope
    parts: dict[str, Node] = field(default_factory=dict)  # what each part with an id finds

    def copy(self) -> "Naming":
        return Naming(**{table: content.copy() for table, content in vars(self).items()})


class Model(Mapping[str, Quantity]):
    """Quantities by name. It can only be read: a `ModelBuilder` makes it."""

    def __init__(self, source: "Model | None" = None) -> None:
        """An empty model, or a copy of `source`."""
        self._quantities: dict[str, Quantity] = {}
        self._order: dict[str, int] = {}
        self._gradients: dict[str, Gradient] = {}
        self._requested: dict[str, Gradient] = {}
        self._naming = Naming()
        # Formulas are lowered only when asked for, since most entries of most arrays never are.
        self._lines: dict[str, Line] = {}
        self._operations = 0
        if source is not None:
            self._quantities, self._order = source._quantities.copy(), source._order.copy()
            self._gradients, self._requested = source._gradients.copy(), source._requested.copy()
            self._naming = source._naming.copy()
            self._lines, self._operations = source._lines.copy(), source._operations

    def __getitem__(self, name: str) -> Quantity:
        return self._quantities[name]

    def __contains__(self, name: object) -> bool:
        return name in self._quantities

    def __iter__(self) -> Iterator[str]:
        return iter(self._quantities)

    def __len__(self) -> int:
        return len(self._quantities)

    @property
    def gradients(self) -> Mapping[str, Gradient]:
        """Every derivative that backpropagation found, by name."""
        return self._gradients

    @property
    def requested_gradients(self) -> Mapping[str, Gradient]:
        """Those that a formula asks for with `grad`, as against the steps on the way to them."""
        return self._requested

    def mentions_made_up(self, name: str) -> bool:
        """Whether the working made this quantity up, or an end of it if it is a derivative."""
        quantity = self[name]
        if derivative := quantity.derivative:
            return self.mentions_made_up(derivative.of) or self.mentions_made_up(derivative.by)
        return quantity.made_up

    def with_local_derivatives(self, gradient: Node) -> Node:
        """A gradient's formula with its local derivatives in full, which is where a shared factor can be seen."""
        if not gradient.is_name:
            return gradient
        formula = self[gradient.value].formula
        assert formula
        used = [self[name] for name in names(formula) if name in self]
        return replace(formula, {q.node: q.formula for q in used if q.role == "local" and q.formula})

    def ancestors(self, starts: Iterable[str], of: Callable[[Quantity], list[str]]) -> list[str]:
        """These names and all that they come from, in computing order."""
        found, stack = set(), list(starts)
        while stack:
            if (current := stack.pop()) not in found:
                found.add(current)
                stack += of(self._quantities[current])
        return sorted(found, key=self._order.__getitem__)

    def between(self, start: str, end: str) -> list[str]:
        """The names on some path from `start` to `end`, both included; none if there is no path."""
        reached = {}
        for current in self.ancestors([end], lambda quantity: quantity.gradient_inputs):
            if current == start or any(
                source in reached for source in self._quantities[current].gradient_inputs
            ):
                reached[current] = True
        return list(reached)

    def line(self, name: str) -> Line | None:
        if name not in self._lines:
            formula = self._quantities[owner(name)].formula
            if formula is None:
                return None
            self._lines[name] = make_line(name, lower(formula, position(name)))
            self._operations += size(self._lines[name].formula)
            if self._operations > MAX_OPERATIONS:
                raise ExgenError(f"the working has over {MAX_OPERATIONS:,} operations", "Use smaller arrays.")
        return self._lines[name]

    def worked(self, name: str) -> Line | None:
        """A line of the working. A given has none, even if it was computed."""
        return None if self._quantities[owner(name)].role == "given" else self.line(name)

    def lines(self, names: Iterable[str], source: Callable[[str], Line | None] | None = None) -> list[Line]:
        """The scalar lines that these entries need, and no others, in computing order."""
        found: dict[str, Line] = {}
        stack = list(names)
        while stack:
            if (name := stack.pop()) not in found and (line := (source or self.line)(name)):
                found[name] = line
                stack += line.inputs
        return sorted(found.values(), key=lambda line: (self._order[owner(line.name)], position(line.name)))
