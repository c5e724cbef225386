"""The order of a solution: which values each step of each part shows. It is the same for every variant."""

from collections.abc import Iterator

from exgen.document import Equation
from exgen.formula.naming import gradient_name
from exgen.formula.tree import ZERO, names, owner
from exgen.memo import memoised
from exgen.narrate import calculus, inverses
from exgen.narrate.batches import is_batch
from exgen.narrate.definitions import called
from exgen.narrate.introductions import Introduction, vocabulary_after_the_statement
from exgen.narrate.numbers import EQUAL
from exgen.narrate.sections import Item, Section, Work, merged
from exgen.plan.parts import Part
from exgen.plan.plan import Plan
from exgen.plan.quantity import Gradient, Origin, Quantity


@memoised
def outline(plan: Plan) -> list[list[Section]]:
    outliner = _Outliner(plan)
    return [outliner.sections(part) for part in plan.parts]


@memoised
def works(plan: Plan) -> list[Work]:
    items = (item for sections in outline(plan) for section in sections for item in section.items)
    return [item for item in items if isinstance(item, Work) and item.keys]


class _Outliner:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.model = plan, plan.model
        self.worked: set[str] = set()  # entries whose number has been shown
        self.derived: set[str] = set()  # gradients whose formula has been shown
        self.explained: set[str] = set()  # the same, by origin: a repeat need not be explained again
        self.vocabulary = vocabulary_after_the_statement(plan)
        self.live: dict[str, list[str]] = {}
        self.numeric = {owner(line.key) for line in plan.working}
        self.involved = [self.model[key] for key in plan.involved()]
        self.inputs = set(
            self.model.ancestors(
                (g.of for g in self.plan.requested_gradients.values()), lambda q: q.value_inputs
            )
        )

    def sections(self, part: Part) -> list[Section]:
        self.live = {}
        for line in self.model.lines(part.worked_entries, self.model.worked):
            if line.key not in self.worked:
                self.live.setdefault(owner(line.key), []).append(line.key)
        needed = self.model.ancestors(part.quantities, lambda quantity: quantity.value_inputs)
        if part.worked_entries:
            needed = [
                key
                for key in needed
                if key in self.live or (key in part.quantities and key not in self.derived)
            ]
        requests = [
            self.plan.requested_gradients[key] for key in needed if key in self.plan.requested_gradients
        ]
        sections: list[Section] = []
        for key in needed:
            if mine := [request for request in requests if self._belongs(key, request)]:
                request = max(mine, key=lambda r: len(self._path(r)))
                requests = [r for r in requests if gradient_name(r.of, r.by) not in self._path(request)]
                sections += self._backward(request)
            if key in self.live:
                sections.append(self._forward(self.model[key]))
        if part.final_formulas:
            self._conclude(sections, part)
        return merged(sections)

    def _conclude(self, sections: list[Section], part: Part) -> None:
        """End on the formula answer: in the same line, if the last one is about the same value."""
        sides = calculus.conclusion(self.plan, part, self.vocabulary.knows)
        last = sections[-1].items[-1] if sections and sections[-1].items else None
        if isinstance(last, Work) and not last.keys and last.sides[0] == sides[0]:
            sections[-1].items[-1] = last._replace(sides=tuple(dict.fromkeys([*last.sides, *sides[1:]])))
        else:
            line = Equation(sides[0], tuple((EQUAL, side) for side in sides[1:]))
            items: list[Item] = [*self.vocabulary.introduce(names(part.node)), line]
            sections.append(Section("Put it together", items, self._why(self.model[part.quantities[0]])))

    def _path(self, request: Gradient) -> list[str]:
        """Its gradients, from the output back."""
        path = self.model.between(request.by, request.of)[-2::-1] or [request.by]
        formula = self.model[request.of].formula
        if (
            len(path) > 1
            and formula
            and formula.op == "index"
            and gradient_name(request.of, path[0]) not in self.numeric
        ):
            path = path[1:]  # that p₁ picks the first entry of p goes without saying
        return [gradient_name(request.of, value) for value in path]

    def _locals(self, gradient: str) -> list[str]:
        return [link.local for link in self.plan.gradients[gradient].links if link.local]

    def _belongs(self, key: str, request: Gradient) -> bool:
        model = self.model
        return any(
            key in (step, *self._locals(step))
            or (key in model[step].value_inputs and model[key].origin == model[step].origin)
            for step in self._path(request)
        )

    def _work(self, key: str, again: bool = False) -> list[Item]:
        """A quantity with the inner values that it needs. Nothing, if there is nothing new to show."""
        quantity = self.model[key]
        keys = self.live.pop(key, [])
        self.worked.update(keys)
        known = key in self.derived or (again and not keys)
        self.derived.add(key)
        if known and not keys:
            return []
        inner = [
            used
            for used in quantity.value_inputs
            if self.model[used].origin == quantity.origin and self.model[used].made_up
        ]
        works = [work for used in inner if used in self.live for work in self._work(used)]
        note = () if known or again else calculus.remark(self.plan, quantity)
        forms = calculus.forms(
            self.plan, quantity, brief=known or again, numeric=bool(keys), whole=keys == quantity.keys
        )
        used = [name for form in forms for name in names(form)]
        used += [name for entry in keys for name in self.plan.correct_lines[entry].inputs]
        if key in self.plan.gradients:
            used.append(key)
        works += self.vocabulary.introduce(used)
        self.vocabulary.meet(key)
        sides = calculus.sides(self.plan, quantity, forms)
        tabular = keys == quantity.keys and is_batch(quantity, self.involved, self.plan.printer.lists)
        return [*works, Work(quantity, tuple(keys), sides, note, tabular)]

    def _why(self, quantity: Quantity) -> str:
        origin = self._stem(quantity)
        if origin in self.explained:
            return ""
        self.explained.add(origin)
        return self.plan.commentary.why.get(origin) or self.plan.commentary.why.get(quantity.origin.text, "")

    def _stem(self, quantity: Quantity) -> str:
        if gradient := self.plan.gradients.get(quantity.name):
            of, by = (self.model[key].origin.text_without_step for key in (gradient.of, gradient.by))
            return gradient_name(of, by, gradient.direct)
        return quantity.origin.text_without_step

    def _titled(self, title: str, origin: Origin) -> str:
        if not origin.step:
            return title
        return f"Iteration {origin.step.number}" + (f": {title[0].lower()}{title[1:]}" if title else "")

    def _forward(self, quantity: Quantity) -> Section:
        if step := inverses.step(self.plan, quantity):
            title, reason = step
            why = self._why(quantity) if quantity.role == "formula" else ""
            return Section(self._titled(title, quantity.origin), [*self._work(quantity.name)], why, reason)
        why = self._why(quantity)
        origin = quantity.origin
        words = self.plan.content.names.get(origin.stem, "")
        formula = quantity.formula
        if formula and formula.op == "name" and not why:
            return Section("", [*self._work(quantity.name)])  # another name for a value joins the step before
        updates = (
            formula
            and formula.op == "add"
            and any(
                g in self.plan.gradients
                for g in self.model.ancestors([quantity.name], lambda q: q.value_inputs)
            )
        )
        plain = "Update" if updates else "Forward pass" if quantity.name in self.inputs else "Compute"
        if (
            origin.name in self.model
            and (law := self.model[origin.name].defining_formula)
            and law.op == "softmax"
        ):
            plain = "Softmax"
        repeated = origin.step is not None
        title = self._titled(
            words * bool(why) if repeated else words[:1].upper() + words[1:] or plain, origin
        )
        return Section(
            title,
            [*self._work(quantity.name)],
            why,
            group=origin.text if words and not repeated else title,
            origin=origin.text,
        )

    def _backward(self, request: Gradient) -> Iterator[Section]:
        path, model = self._path(request), self.model
        origin = model[request.of].origin
        if self._stem(model[path[-1]]) in self.explained and path[-1] not in self.derived:
            items = [
                work for step in path for key in (*self._locals(step), step) for work in self._work(key, True)
            ]
            title = self._titled("Gradient", origin)
            yield Section(title, [*items], group=title)
            return
        fresh = [step for step in path if step not in self.derived]
        scalar = not any(model[step].shape for step in path)
        forks = len(self.plan.gradients[path[-1]].links) > 1
        if len(fresh) > 1 or (fresh and forks and scalar):
            chain: list[Item] = [
                *self._on_the_way(request),
                *calculus.chain_rule(self.plan, request, self.derived),
            ]
            # Between arrays the chain is only a sentence, so the first derivative follows in the same step.
            first = None if len(chain) > 1 and scalar else self._step(fresh[0], False, origin)
            section = first or Section("")
            section.title, section.group = self._titled("Chain rule", origin), ""
            section.items[:0] = chain
            yield section
        if len(fresh) > 1 and scalar:
            keys = [
                key
                for step in fresh
                for key in ([step] if model[step].role == "local" else self._locals(step))
            ]
            why = " ".join(filter(None, (self._why(model[key]) for key in keys)))
            if items := [work for key in keys for work in self._work(key)]:
                yield Section(self._titled("Local derivatives", origin), [*items], why)
        for step in path:
            if later := self._step(step, step == path[-1], origin):
                yield later

    def _on_the_way(self, request: Gradient) -> list[Introduction]:
        """Define the values on the path that the solution has not had to compute."""
        return self.vocabulary.introduce(self.model.between(request.by, request.of))

    def _step(self, step: str, last: bool, origin: Origin) -> Section | None:
        gradient, first_time = self.plan.gradients[step], step not in self.derived
        slopes = calculus.entrywise_slopes(self.plan, gradient) if first_time else []
        mentioned = [
            key for link in gradient.links for key in (link.consumer, step, *names(link.slope or ZERO))
        ]
        introductions = self.vocabulary.introduce(mentioned) if slopes else []
        works = [work for key in (*self._locals(step), step) for work in self._work(key)]
        if not works:
            return None
        words = called(self.plan, gradient.by)
        title = (f"Reach the {words}" if last else f"Back to the {words}") if words else "Backward pass"
        if not first_time:
            title = "Put in the numbers"
        elif any(link.cancelled for link in gradient.links):
            title = "Cancel"
        elif len(gradient.links) > 1:
            title = "Sum over paths"
        elif not gradient.links and last:
            title = "Differentiate"
        elif last and not words and not self.model[step].shape:
            symbol = self.plan.symbol(gradient.by).whole
            title = f"Reach {symbol}" if len(symbol) == 1 else "Multiply"
        why = " ".join(filter(None, (self._why(work.quantity) for work in works if isinstance(work, Work))))
        reason = calculus.reason(self.plan, gradient) if first_time and not why else ()
        group = title if not why and not reason and title != "Cancel" else ""
        return Section(self._titled(title, origin), [*introductions, *slopes, *works], why, reason, group)
