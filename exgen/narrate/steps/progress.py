"""What an outline has shown so far, so that nothing is worked, derived or explained twice."""

from collections.abc import Iterable

from exgen.formula.naming import gradient_name
from exgen.formula.tree import Node, names, owner
from exgen.narrate.introductions import vocabulary_after_the_statement
from exgen.narrate.steps import calculus, reasons
from exgen.narrate.steps.batches import is_batch
from exgen.narrate.steps.sections import SectionItem, Work
from exgen.plan.parts import PlannedPart
from exgen.plan.plan import Plan
from exgen.plan.quantity import Quantity


class WorkingProgress:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.model = plan, plan.model
        self.vocabulary = vocabulary_after_the_statement(plan)
        self.derived: set[str] = set()  # quantities whose formula has been shown
        self.pending: dict[str, list[str]] = {}  # each quantity's entries that this part has still to work
        self._worked: set[str] = set()  # entries whose number has been shown
        self._explained: set[str] = set()  # subjects whose reason has been given
        self._involved = [self.model[name] for name in plan.involved()]

    def start(self, part: PlannedPart) -> None:
        self.pending = {}
        for line in self.model.lines(part.worked_entries, self.model.worked):
            if line.name not in self._worked:
                self.pending.setdefault(owner(line.name), []).append(line.name)

    def work(self, name: str, again: bool = False) -> list[SectionItem]:
        """A quantity, after the inner values and the definitions that it needs. Nothing, if nothing is new.

        It is worked `again` if an earlier iteration has shown how its formula is found.
        """
        quantity, entries = self.model[name], self.pending.pop(name, [])
        is_familiar = again or name in self.derived
        self._worked.update(entries)
        self.derived.add(name)
        if is_familiar and not entries:
            return []
        items = [
            item for inner in self._inner(quantity) if inner in self.pending for item in self.work(inner)
        ]
        is_whole = entries == quantity.entry_names
        forms = calculus.forms(self.plan, quantity, brief=is_familiar, numeric=bool(entries), whole=is_whole)
        items += self.vocabulary.introduce(self._mentioned(name, forms, entries))
        self.vocabulary.meet(name)
        left, *right = calculus.equation(self.plan, quantity, forms)
        note = None if is_familiar else reasons.formula_note(self.plan, quantity)
        tabular = is_whole and is_batch(quantity, self._involved, self.plan.printer.lists)
        return [*items, Work(quantity, tuple(entries), left, tuple(right), note, tabular)]

    def _inner(self, quantity: Quantity) -> list[str]:
        """The values that the engine has named inside its formula."""
        return [
            used
            for used in quantity.value_inputs
            if self.model[used].origin == quantity.origin and self.model[used].made_up
        ]

    def _mentioned(self, name: str, forms: list[Node], entries: list[str]) -> list[str]:
        mentioned = [used for form in forms for used in names(form)]
        mentioned += [used for entry in entries for used in self.plan.correct_lines[entry].inputs]
        if name in self.plan.gradients:  # its symbol mentions two other quantities
            mentioned.append(name)
        return mentioned

    def explain(self, quantities: Iterable[Quantity]) -> tuple[str, ...]:
        """The author's reasons for these, but for those that have been given."""
        why, found = self.plan.commentary.why, []
        for quantity in quantities:
            subject = self._subject(quantity)
            if subject not in self._explained:
                self._explained.add(subject)
                found.append(why.get(subject) or why.get(quantity.origin.text))
        return tuple(filter(None, found))

    def is_explained(self, quantity: Quantity) -> bool:
        return self._subject(quantity) in self._explained

    def _subject(self, quantity: Quantity) -> str:
        """What the author files its reason under, which is the same in every iteration."""
        if gradient := self.plan.gradients.get(quantity.name):
            of, by = (self.model[name].origin.text_without_step for name in (gradient.of, gradient.by))
            return gradient_name(of, by, gradient.direct)
        return quantity.origin.text_without_step
