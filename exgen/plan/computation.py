"""The lines that compute some entries, with a check of every gradient among them."""

from collections.abc import Collection, Iterable

from exgen.errors import CheckFailed
from exgen.formula.evaluate import Values, run
from exgen.formula.numbers import DomainError, Doubt, at_most_precision, precisely
from exgen.formula.tree import owner
from exgen.plan.crosscheck import GradientCheck, gradient_check
from exgen.plan.resolve import Resolver


class Computation:
    """`known` are keys that the starting values already hold."""

    def __init__(self, resolver: Resolver, keys: Iterable[str], known: Collection[str] = ()) -> None:
        self.resolver, self.keys = resolver, list(keys)
        model, backward = resolver.model, resolver.backward
        checks: dict[str, GradientCheck] = {}
        wanted, checked = list(self.keys), set(known)
        while True:  # a check needs the forward pass, which may hold gradients of its own
            self.lines = model.lines(wanted)
            unchecked = [line.key for line in self.lines if line.key not in checked]
            gradients = dict.fromkeys(owner(key) for key in unchecked if owner(key) in backward.requests)
            if not gradients:
                break
            checked.update(unchecked)
            for gradient in gradients:
                of, by, _ = backward.requests[gradient]
                live = [line.key for line in self.lines if owner(line.key) == gradient]
                checks[gradient] = gradient_check(model, of, by, live, backward.kink)
                wanted += checks[gradient].inputs
        self.gradient_checks = list(checks.values())
        self.fresh = [line for line in self.lines if line.key not in known]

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
                    f"{self.resolver.model[check.gradient].origin} disagrees with a finite difference",
                    "The model may have no derivative here, or a pinned value that its formula cannot give.",
                    self.resolver.scenario.question.file,
                )
        return values

    def _explained(self, error: DomainError) -> DomainError:
        scenario, origin = self.resolver.scenario, self.resolver.model[owner(error.field)].origin
        return DomainError(
            error.cause, error.remedy, scenario.question.file, scenario.fields.get(origin, origin)
        )
