"""The lines that compute some entries, with a check of every gradient among them."""

from collections.abc import Collection, Iterable

from exgen.errors import CheckFailed
from exgen.formula.evaluate import Values, run
from exgen.formula.numbers import DomainError, Doubt, at_most_precision, precisely
from exgen.formula.tree import owner
from exgen.plan.crosscheck import GradientCheck, gradient_check
from exgen.plan.model import Model
from exgen.question.scenario import Scenario


class Computation:
    """Called with values, it returns them with its entries added. `known` names those that they already hold."""

    def __init__(
        self, scenario: Scenario, model: Model, names: Iterable[str], known: Collection[str] = ()
    ) -> None:
        self.entry_names = list(names)
        requested = model.requested_gradients
        checks: dict[str, GradientCheck] = {}
        wanted, checked = list(self.entry_names), set(known)
        while True:  # a check needs the forward pass, which may hold gradients of its own
            self.lines = model.lines(wanted)
            unchecked = [line.name for line in self.lines if line.name not in checked]
            gradients = dict.fromkeys(owner(entry) for entry in unchecked if owner(entry) in requested)
            if not gradients:
                break
            checked.update(unchecked)
            for name in gradients:
                of, by = requested[name].of, requested[name].by
                live = [line.name for line in self.lines if owner(line.name) == name]
                checks[name] = gradient_check(model, of, by, live, scenario.relu_slope_at_zero)
                wanted += checks[name].inputs
        self.gradient_checks = list(checks.values())
        self.fresh = [line for line in self.lines if line.name not in known]
        # For errors. The model is not kept, since it may still be a builder.
        self._scenario = scenario
        self._origins = {name: model[name].origin for name in {owner(line.name) for line in self.lines}}

    def __call__(self, start: Values) -> Values:
        if not self.fresh:
            return start
        try:
            values: Values = precisely(self._run, start)
        except DomainError as error:
            raise self._explained(error) from None
        return values

    def _run(self, start: Values) -> Values:
        values = run(self.lines if at_most_precision() else self.fresh, start)
        for check in self.gradient_checks:
            try:
                agrees = check.agrees(values)
            except DomainError as error:
                error.cause, error.field = f"there is no derivative here, since {error.cause}", check.gradient
                raise
            if not agrees and not at_most_precision():
                raise Doubt
            if not agrees:
                raise CheckFailed(
                    f"{self._origins[check.gradient].text} disagrees with a finite difference",
                    "The model may have no derivative here, or a pinned value that its formula cannot give.",
                    self._scenario.question.file,
                )
        return values

    def _explained(self, error: DomainError) -> DomainError:
        origin = self._origins[owner(error.field)]
        field = self._scenario.fields.get(origin.name, origin.text)
        return DomainError(error.cause, error.remedy, self._scenario.question.file, field)
