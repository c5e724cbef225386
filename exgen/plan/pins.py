"""A pinned value must not contradict the other numbers on its page.

"The unit outputs p = 0.02" is fine while w stays unstated, since some w would give it.
Beside w = 2 and x = 2 it is false.
"""

from collections.abc import Collection, Iterator
from math import inf
from typing import NamedTuple

from gmpy2 import mpq

from exgen.formula.evaluate import Line, Values, make_line, run
from exgen.formula.lower import lower
from exgen.formula.numbers import DomainError, Number, difference, precisely
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import owner, position
from exgen.plan.computation import Computation
from exgen.plan.model import Model
from exgen.plan.statement import StatementContents
from exgen.question.scenario import Scenario

_TRIALS = 32  # points at which to try the unstated inputs, before deciding that they make no difference
_STRIDE, _PRIME = 618, 997  # their ratio is near the golden one, whose multiples spread most evenly
_SCALES = (mpq(1), mpq(-1), mpq(1000), mpq(-1000))  # large enough to leave the flat side of a ReLU


class _Pin(NamedTuple):
    """One pinned entry."""

    name: str
    lines: list[Line]  # its formula, from the numbers on the page and the unstated ones
    stated: list[str]
    unstated: list[str]


class Pins:
    """`known` are the entries that are computed before the pins are checked."""

    def __init__(
        self, scenario: Scenario, model: Model, statement: StatementContents, known: Collection[str]
    ) -> None:
        self._scenario, self._model = scenario, model
        numbers = statement.entries
        # An author's own text may describe any formula. The displayed model has only those that a student needs.
        formulas = {
            name
            for name, quantity in model.items()
            if scenario.content.text or quantity.origin.name in statement.formulas
        }
        # A part that assumes a value says that it leaves the model.
        pinned = [
            entry for entry in numbers if model[owner(entry)].pinned and not model[owner(entry)].assumed_scope
        ]
        self._pins = [
            _trace(model, entry, set(numbers), formulas) for entry in pinned if owner(entry) in formulas
        ]
        self._stated = Computation(
            scenario, model, [entry for pin in self._pins for entry in (pin.name, *pin.stated)], known
        )

    def check(self, values: Values) -> None:
        """Raises a `DomainError`, so that other numbers are drawn if there are any."""
        values = self._stated(values)
        for pin in self._pins:
            self._check_range(pin.name, values[pin.name])
            if pin.stated or not pin.unstated:
                self._check_formula(pin, values)

    def _check_range(self, name: str, value: Number) -> None:
        formula = self._model[owner(name)].defining_formula
        assert formula
        low, high = operation_of(formula).value_range
        if not low <= value <= high:
            span = f"of at least {low:.3g}" if high == inf else f"from {low:.3g} to {high:.3g}"
            raise self._error(name, f"a value that {formula.op} never gives", f"Pin it to a value {span}.")

    def _check_formula(self, pin: _Pin, values: Values) -> None:
        """It is contradicted if the formula has one other value whatever is unstated, as w·0 + b has."""
        first = None
        for result in _results(pin, values):
            if not difference(result, values[pin.name]) or (first is not None and difference(result, first)):
                return
            first = result
        if first is None and pin.unstated:
            return
        stated = (
            ", ".join(dict.fromkeys(self._model[owner(name)].origin.text for name in pin.stated))
            or "its constants"
        )
        raise self._error(
            pin.name,
            f"a value that its formula does not give from {stated}, which the page also states",
            "Drop the pin and choose those givens instead, or keep one of them out of the text and the answers. "
            f"To let one part take the value regardless, give it assume = {{ {owner(pin.name)} = … }}.",
        )

    def _error(self, entry: str, what: str, remedy: str) -> DomainError:
        scenario, name = self._scenario, owner(entry)
        return DomainError(
            f"{name} is pinned to {what}", remedy, scenario.question.file, scenario.fields[name]
        )


def _trace(model: Model, name: str, numbers: Collection[str], formulas: Collection[str]) -> _Pin:
    """Follow the pinned formula back as far as the page lets a student."""

    def source(other: str) -> Line | None:
        return model.worked(other) if other not in numbers and owner(other) in formulas else None

    formula = model[owner(name)].defining_formula
    assert formula
    last = make_line(name, lower(formula, position(name)))
    lines = [*model.lines(last.inputs, source), last]
    worked = {line.name for line in lines}
    inputs = dict.fromkeys(used for line in lines for used in line.inputs if used not in worked)
    return _Pin(name, lines, [k for k in inputs if k in numbers], [k for k in inputs if k not in numbers])


def _results(pin: _Pin, values: Values) -> Iterator[Number]:
    """The formula's value, with the unstated inputs at scattered points."""
    stated = {name: values[name] for name in pin.stated}
    for trial in range(_TRIALS if pin.unstated else 1):
        scale = _SCALES[trial % len(_SCALES)]
        guesses = {name: scale * _scattered(trial, position) for position, name in enumerate(pin.unstated)}
        try:
            yield precisely(run, pin.lines, stated | guesses)[pin.name]
        except DomainError:
            continue


def _scattered(trial: int, position: int) -> Number:
    """Between −1 and 2. The first trials are whole and positive, in case the input is a class or under a root."""
    if trial < 2 * len(_SCALES):
        return mpq(1 + trial // len(_SCALES))
    return mpq((trial + 1) * (position + 1) * _STRIDE % _PRIME * 3, _PRIME) - 1
